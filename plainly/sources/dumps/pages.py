"""Page-by-page reading of a dump file. Revisions stay unparsed until a worker mines them."""

import re
from collections import Counter, deque
from collections.abc import Container, Iterator
from compression import zstd
from contextlib import suppress
from itertools import chain, groupby, islice
from operator import attrgetter
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import mwxml
from mwxml.errors import MalformedXML

from plainly.drop_reasons import DropReason
from plainly.errors import PlainlyError

from .containers import BLOCK_BYTES, MalformedDumpError, ProgressCallback, iter_xml_blocks
from .normalization import NonCanonicalXmlError, normalize_xml, require_canonical_xml
from .scanner import TagScanner, count_tags, find_tag, remove_invalid_characters

MAX_HEADER_BYTES = 1 << 20
MAX_ID = 2**63 - 1
HISTORY_DUMP_ADVICE = "Use a pages-meta-history or mediawiki_content_history dump."

_PAGE_START = re.compile(rb"\s*+(?=<page[\s>])")
_HEADER_END = re.compile(rb"<revision[\s>]|<upload[\s>]|</page>")
_PAGE_FIELD = re.compile(rb"<(title|ns|id)\b[^<]*+</\1>")
_MWXML_ERRORS = (
    AssertionError,
    AttributeError,
    StopIteration,
    SyntaxError,
    TypeError,
    ValueError,
    MalformedXML,
)
# A stub dump gives a text's size or storage id instead of the text.
_STUB_TEXT = re.compile(
    rb'<text(?![^<>]*deleted=)[^<>]* (?:bytes="[1-9]|id=")[^<>]*(?:/>|></text>)'
)
_TEXT_END = re.compile(rb"</text>(?<!></text>)")
_STUB_CHECK_PAGE_COUNT = 100
# The window and hash table are large enough to match each revision against the previous one.
_COMPRESSION_OPTIONS: dict[int, int] = {
    zstd.CompressionParameter.compression_level: 1,
    zstd.CompressionParameter.window_log: 22,
    zstd.CompressionParameter.hash_log: 17,
}


class Site(NamedTuple):
    wiki: str
    base_url: str | None
    namespaces: tuple[tuple[int, str], ...]


class Page(NamedTuple):
    """Consecutive <page> elements with one ID. A gigabyte of revisions compresses to megabytes."""

    site: Site
    id: int
    title: str
    location: str
    xml_size: int
    compressed_xml: bytes

    def iter_blocks(self) -> Iterator[bytes]:
        """Yield the XML of the page's revisions."""
        decompressor = zstd.ZstdDecompressor()
        yield decompressor.decompress(self.compressed_xml, BLOCK_BYTES)
        while not decompressor.eof:
            yield decompressor.decompress(b"", BLOCK_BYTES)


class _PageElement(NamedTuple):
    id: int
    namespace: int
    title: str
    location: str
    chunks: Iterator[bytes]


class DumpFile:
    """A dump file, and counts of what has been read from it. `page_count` counts elements."""

    def __init__(self, path: Path, on_progress: ProgressCallback | None = None) -> None:
        self.path = path
        self.site = Site("", None, ())
        self.page_count = 0
        self.revision_count = 0
        # Whether several revisions of one page have been read in a row.
        self.has_history = False
        self.drop_counts: Counter[str] = Counter()
        self._on_progress = on_progress
        self._position = self._reported_position = 0
        self._location = str(path)
        self._has_text = self._has_stubs = False

    def iter_articles(self, titles: Container[str] | None = None) -> Iterator[Page]:
        """Yield the articles, or only those with `titles`. Other pages are skipped unparsed.

        Raises:
            PlainlyError: The file is unreadable, malformed or a stub dump.
        """
        try:
            try:
                yield from self._read_articles(require_canonical_xml(self._open_file()), titles)
            except NonCanonicalXmlError:
                blocks = normalize_xml(self._open_file(), self.drop_counts)
                yield from self._read_articles(blocks, titles)
        except MalformedDumpError as error:
            raise PlainlyError(f"{self._location}: {error}") from None

    def _open_file(self) -> Iterator[bytes]:
        self._position, self._location = 0, str(self.path)
        return iter_xml_blocks(self.path, self._report_progress)

    def _report_progress(self, size: int) -> None:
        """Report each byte once, even if the file is read again."""
        self._position += size
        if self._on_progress:
            self._on_progress(max(self._position - self._reported_position, 0))
        self._reported_position = max(self._position, self._reported_position)

    def _read_articles(
        self, blocks: Iterator[bytes], titles: Container[str] | None
    ) -> Iterator[Page]:
        """Continue after the pages that have been counted."""
        compressor = zstd.ZstdCompressor(options=_COMPRESSION_OPTIONS)
        elements = islice(self._iter_elements(TagScanner(blocks)), self.page_count, None)
        # WikiTeam's archives repeat the <page> element for each revision.
        for key, group in groupby(elements, attrgetter("id", "namespace", "title")):
            page_id, namespace, title = key
            is_selected = namespace == 0 and (titles is None or title in titles)
            parts, size, location, element_count, revision_count = [], 0, "", 0, 0
            for element in group:
                location, element_count = location or element.location, element_count + 1
                for chunk in element.chunks:
                    revision_count += count_tags(chunk, b"</revision>")
                    size += len(chunk)
                    if is_selected:
                        parts.append(compressor.compress(chunk))
            self.page_count += element_count
            self.revision_count += revision_count
            self.has_history |= revision_count > 1
            if is_selected:
                compressed = b"".join([*parts, compressor.flush()])
                yield Page(self.site, page_id, title, location, size, compressed)
            else:
                reason = DropReason.NOT_ARTICLE if namespace else DropReason.TITLE_FILTERED
                self.drop_counts[reason] += 1
            if self.page_count >= _STUB_CHECK_PAGE_COUNT:
                self._reject_stub_dump()
        self._reject_stub_dump()

    def _iter_elements(self, scanner: TagScanner) -> Iterator[_PageElement]:
        headers = _HeaderReader(scanner, self.drop_counts)
        self.site = headers.site
        while start := self._read_page_start(scanner):
            page, chunks = headers.read_page(start[0]), self._check_chunks(start[1], scanner)
            self._location += f", page {page.title!r}"
            yield _PageElement(page.id, page.namespace, page.title, self._location, chunks)
            deque(chunks, 0)

    def _read_page_start(self, scanner: TagScanner) -> tuple[bytes, Iterator[bytes]] | None:
        """Return the next page's header and its remaining chunks, or None after the last page."""
        self._location = f"{self.path}, at byte {scanner.offset:,} of its XML"
        chunks = scanner.iter_chunks(b"</page>")
        xml = b""
        for chunk in chunks:
            xml += chunk
            if (end := _HEADER_END.search(xml)) or len(xml) > MAX_HEADER_BYTES:
                start = _PAGE_START.match(xml)
                if not (start and end):
                    raise MalformedDumpError("malformed XML (expected a <page>)")
                header = xml[start.end() : end.start()]
                return header, chain([xml[end.start() :]], chunks)
        if xml.strip() == b"</mediawiki>":
            return None
        if b"</mediawiki>" in xml:
            raise MalformedDumpError("malformed XML (expected a <page> or the dump's end)")
        raise MalformedDumpError("the file is cut off: it ends before </mediawiki>")

    def _check_chunks(self, chunks: Iterator[bytes], scanner: TagScanner) -> Iterator[bytes]:
        """Yield a page's content without its end tag, and note whether it has text or stubs."""
        for chunk in chunks:
            if find_tag(chunk, b"<page>", 0) >= 0:
                raise MalformedDumpError("malformed XML (a <page> starts inside it)")
            if not self._has_text:
                self._has_text = _TEXT_END.search(chunk) is not None
                self._has_stubs |= _STUB_TEXT.search(chunk) is not None
            yield chunk.removesuffix(b"</page>")
        if not scanner.found:
            raise MalformedDumpError("the file is cut off: it ends before </page>")

    def _reject_stub_dump(self) -> None:
        if self._has_stubs and not self._has_text:
            raise PlainlyError(f"{self.path}: a stub dump holds no text. {HISTORY_DUMP_ADVICE}")


class _HeaderReader:
    """Reads <siteinfo> and page headers with `mwxml.Dump`, to which it acts as the input file."""

    def __init__(self, scanner: TagScanner, counts: Counter[str]) -> None:
        self._counts, xml = counts, b""
        for chunk in scanner.iter_chunks(b"</siteinfo>"):
            xml += chunk
            if len(xml) > MAX_HEADER_BYTES:
                break
        start = xml.find(b"<siteinfo")
        if start < 0 or not scanner.found:
            raise MalformedDumpError("the dump's <siteinfo> is missing or cut off")
        # mwxml reads ahead to the first page, so it is given a dummy one.
        self._input = b"<mediawiki>%b<page><title>-</title><id>0</id></page>" % xml[start:]
        try:
            self._dump: Any = mwxml.Dump.from_file(self)
            next(self._dump)
            info = self._dump.site_info
            host = urlsplit(info.base or "").hostname
        except _MWXML_ERRORS:
            raise MalformedDumpError("the dump's <siteinfo> is malformed") from None
        namespaces = tuple((namespace.id, namespace.name) for namespace in info.namespaces or ())
        self.site = Site(host or info.dbname or info.name or "unknown", info.base, namespaces)

    def read(self, _size: int) -> bytes:
        xml, self._input = remove_invalid_characters(self._input, self._counts), b""
        return xml

    def read_page(self, header: bytes) -> Any:
        """Return an `mwxml.Page`. mwxml rejects unknown tags, so it sees only three elements."""
        fields = b"".join(match[0] for match in _PAGE_FIELD.finditer(header))
        self._input = b"<page>%b</page>" % fields
        with suppress(*_MWXML_ERRORS):
            if 0 <= (page := next(self._dump)).id <= MAX_ID:
                return page
        raise MalformedDumpError("a <page> has no valid <title>, <ns> or <id>")
