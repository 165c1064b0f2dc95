"""The source of a home's dumps, and whether the daemon follows it: sources.json."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from plainly.errors import PlainlyError

from .home import Home
from .json_files import get_adapter, read_json, write_json


@dataclass(frozen=True)
class DownloadSettings:
    contact: str | None = None
    mirror: str = "https://dumps.wikimedia.org"
    simple_wiki: str = "simplewiki"
    complex_wiki: str = "enwiki"
    # A size such as "5GB", or "all".
    complex_budget: str = "5GB"
    # Mine the complex wiki's other articles too, not only those that the simple wiki has.
    all_topics: bool = False
    drop_downloads: bool = False

    def __post_init__(self) -> None:
        if self.contact is not None and not (
            re.fullmatch("[ -~]+", self.contact) and re.search(r"\S@\S|https?://\S", self.contact)
        ):
            raise PlainlyError(f"the contact must be an email address or URL, not {self.contact!r}")
        if not re.fullmatch(r"https?://[^\s/?#]+[^\s?#]*", self.mirror, re.IGNORECASE):
            raise PlainlyError(f"the mirror must be an http(s) address, not {self.mirror!r}")
        for wiki in (self.simple_wiki, self.complex_wiki):
            if not re.fullmatch("[a-z][a-z0-9_]*", wiki):
                raise PlainlyError(f"a wiki must be a database name such as enwiki, not {wiki!r}")
        self.parse_budget()

    def parse_budget(self) -> float:
        """Return `complex_budget` in bytes, or raise `PlainlyError`."""
        if self.complex_budget.lower() == "all":
            return float("inf")
        from pydantic import ByteSize

        try:
            return int(get_adapter(ByteSize).validate_python(self.complex_budget))
        except ValueError:
            raise PlainlyError(
                f"the budget must be a size such as 5GB, or all, not {self.complex_budget!r}"
            ) from None


@dataclass(frozen=True)
class WatchedDirectories:
    simple: tuple[Path, ...] = ()
    complex: tuple[Path, ...] = ()


@dataclass(frozen=True)
class Sources:
    # The source that Dagster's daemon follows.
    follow: Literal["nothing", "downloads", "folders"] = "nothing"
    download: DownloadSettings = field(default_factory=DownloadSettings)
    folders: WatchedDirectories = field(default_factory=WatchedDirectories)
    # The sensors' tick interval, and the interval between requests to the mirror.
    poll_seconds: int = 30
    mirror_poll_hours: float = 6

    def __post_init__(self) -> None:
        if self.poll_seconds < 1:
            raise PlainlyError(f"poll_seconds must be 1 or more, not {self.poll_seconds}")


def read_sources(home: Home) -> Sources:
    return read_json(home.sources_file, Sources)


def write_sources(home: Home, sources: Sources) -> None:
    write_json(home.sources_file, sources)
