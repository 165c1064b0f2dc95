"""Parsing of a mirror's listings: Content File Exports, and legacy dumps."""

import datetime
import re
from collections.abc import Iterator
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from functools import cache
from urllib.parse import unquote

from pydantic import ValidationError

from plainly.errors import PlainlyError
from plainly.sources.dumps.shards import is_dump_name
from plainly.storage.json_files import get_adapter
from plainly.text.encoding import decode_text

from .client import Client, NotFoundError

CHECKSUMS_FILE = "SHA256SUMS"
MAX_ATTEMPTS = 5
MAX_LISTING_BYTES = 32_000_000

_DATED_DIRECTORY = re.compile(
    r"""href=["']?(?:[^"'\s>]*/)?(\d{4})-?(\d\d)-?(\d\d)/?["'\s>]""", re.I
)
_CHECKSUM_LINE = re.compile(r"([0-9a-fA-F]{64})\s+\*?(\S.*)")
# A line of nginx's index: the link, a date, a time, and the size in bytes.
_INDEX_LINE = re.compile(r'href="([^"]+)">[^<]*</a> +[\w-]+ +[\d:]+ +(\d+)\s*$', re.MULTILINE)
_LINK = re.compile(r'href="([^"]+)"')
_PLAIN_NAME = re.compile(r"\w[\w.-]{0,199}", re.ASCII)


@dataclass(frozen=True)
class Listing:
    """The files of a snapshot in one format. The mirror may not have all of them yet."""

    wiki: str
    date: str
    directory_url: str
    checksums: dict[str, str]
    # Empty where the listing does not give them.
    sizes: dict[str, int]

    @property
    def format(self) -> str:
        """The files' extension, such as "7z" or "bz2"."""
        return min(self.checksums).rpartition(".")[2].lower()


@dataclass
class _LegacyFile:
    size: int = 0
    sha1: str = ""


@dataclass
class _LegacyJob:
    status: str
    files: dict[str, _LegacyFile] | None = None


@dataclass
class _LegacyStatus:
    jobs: dict[str, _LegacyJob]


class Mirror:
    """A mirror at `url`. Its methods raise `PlainlyError` if it is unreachable or not a mirror."""

    def __init__(self, client: Client, url: str) -> None:
        self.url = url.rstrip("/")
        self._client = client
        self._get_index = cache(self._fetch_index)
        self._get_size = cache(self._fetch_size)

    def iter_listings(self, wiki: str, date: str | None = None) -> Iterator[list[Listing]]:
        """Yield the listings of `date`, or of each date from the newest, with exports first."""
        export_dates = {date} if date else self._list_dates(self._get_exports_url(wiki))
        legacy_dates = set[str]()
        # A mirror of the exports may forbid the legacy directories.
        with suppress(PlainlyError) if export_dates else nullcontext():
            legacy_dates = {date} if date else self._list_dates(f"{self.url}/{wiki}/")
        for day in sorted(export_dates | legacy_dates, reverse=True):
            listings = list(self._iter_export_listings(wiki, day)) if day in export_dates else []
            if day in legacy_dates:
                with suppress(PlainlyError) if listings else nullcontext():
                    listings += self._iter_legacy_listings(wiki, day)
            yield listings

    def find_missing_file(self, listing: Listing) -> str | None:
        """Return a listed file that the mirror lacks. A listing may be copied before its files."""
        index = self._get_index(listing.directory_url)
        for name in sorted(listing.checksums, reverse=True):  # Files are copied in name order.
            try:
                size = (
                    index[name] if name in index else self._get_size(listing.directory_url + name)
                )
            except NotFoundError:
                return name
            if size is not None and size < listing.sizes.get(name, 1):
                return name
        return None

    def fetch_sizes(self, listing: Listing) -> dict[str, int]:
        """Return file sizes from the listing, else the directory's index, else HEAD requests."""
        known = listing.sizes or self._get_index(listing.directory_url)
        return {
            name: known.get(name) or self._get_size(listing.directory_url + name)
            for name in listing.checksums
        }

    def _fetch_index(self, directory_url: str) -> dict[str, int | None]:
        """Return a directory's files, with their sizes if its index has them."""
        try:
            page = decode_text(self._fetch_body(directory_url))
        except PlainlyError:  # Some mirrors forbid the index.
            return {}
        sizes = {link: int(size) for link, size in _INDEX_LINE.findall(page)}
        return {unquote(link).rpartition("/")[2]: sizes.get(link) for link in _LINK.findall(page)}

    def _get_exports_url(self, wiki: str) -> str:
        return f"{self.url}/other/mediawiki_content_history/{wiki}/"

    def _list_dates(self, index_url: str) -> set[str]:
        dates = set[str]()
        for parts in _DATED_DIRECTORY.findall(decode_text(self._fetch_body(index_url))):
            with suppress(ValueError):
                dates.add(datetime.date(*map(int, parts)).isoformat())
        return dates

    def _iter_export_listings(self, wiki: str, date: str) -> Iterator[Listing]:
        for format in ("7z", "bzip2"):
            directory = f"{self._get_exports_url(wiki)}{date}/xml/{format}/"
            url = directory + CHECKSUMS_FILE
            if checksums := parse_checksums(url, self._fetch_body(url)):
                yield Listing(wiki, date, directory, checksums, {})

    def _iter_legacy_listings(self, wiki: str, date: str) -> Iterator[Listing]:
        directory = f"{self.url}/{wiki}/{date.replace('-', '')}/"
        url = directory + "dumpstatus.json"
        try:
            jobs = (
                get_adapter(_LegacyStatus)
                .validate_json(self._fetch_body(url) or '{"jobs": {}}')
                .jobs
            )
        except ValidationError:
            raise PlainlyError(f"{url}: this is not a listing of dump files") from None
        for job in filter(None, map(jobs.get, ["metahistory7zdump", "metahistorybz2dump"])):
            if job.status == "done" and job.files and all(file.sha1 for file in job.files.values()):
                checksums = {name: f"sha1:{file.sha1.lower()}" for name, file in job.files.items()}
                sizes = {name: file.size for name, file in job.files.items()}
                if checksums := _filter_dump_files(url, checksums):
                    yield Listing(wiki, date, directory, checksums, sizes)

    def _fetch_body(self, url: str) -> bytes:
        """Return the body at `url`, or no bytes if it is not found."""

        def fetch_once() -> bytes:
            with self._client.send_request("GET", url) as response:
                content = bytearray()
                for block in response.iter_content(1 << 20):
                    content += block
                    if len(content) > MAX_LISTING_BYTES:
                        raise PlainlyError(f"{url}: this is too large to be a listing")
                return bytes(content)

        try:
            return self._client.call_with_retries(url, fetch_once, MAX_ATTEMPTS)
        except NotFoundError:
            return b""

    def _fetch_size(self, url: str) -> int:
        def fetch_once() -> str:
            with self._client.send_request("HEAD", url) as response:
                return response.headers.get("Content-Length", "")

        if not (size := self._client.call_with_retries(url, fetch_once, MAX_ATTEMPTS)).isdecimal():
            raise PlainlyError(f"{url}: the mirror does not say how large this file is")
        return int(size)


def parse_checksums(location: str, content: bytes) -> dict[str, str]:
    """Return the checksum of each dump file in a SHA256SUMS text, or raise `PlainlyError`."""
    checksums = {}
    lines = decode_text(content).removeprefix("\ufeff").splitlines()
    for line in filter(None, map(str.strip, lines)):
        if not (match := _CHECKSUM_LINE.fullmatch(line)):
            raise PlainlyError(f"{location}: {line[:80]!r} is not a checksum and a name")
        checksums[match[2].removeprefix("./")] = f"sha256:{match[1].lower()}"
    return _filter_dump_files(location, checksums)


def _filter_dump_files(url: str, checksums: dict[str, str]) -> dict[str, str]:
    for name in checksums:
        if not _PLAIN_NAME.fullmatch(name):
            raise PlainlyError(f"{url} lists {name[:80]!r}, which is not a plain file name")
    return {name: checksum for name, checksum in checksums.items() if is_dump_name(name)}
