"""Division of a shard's pages into jobs, such that all parts of a page are in one job."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from collections.abc import Set as AbstractSet
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from plainly.drop_reasons import DropReason
from plainly.sources.dumps.containers import ProgressCallback
from plainly.sources.dumps.pages import HISTORY_DUMP_ADVICE, DumpFile, Page

from .histories import read_page_topic
from .parallel import BytesLoader, open_spool
from .topics import Topic

JOB_XML_BYTES = 2 << 20


class TopicKey(NamedTuple):
    wiki: str
    page_id: int


class DumpJob(dict[TopicKey, list[Page]]):
    """The <page> elements of each topic."""

    def iter_topics(self, counts: Counter[str]) -> Iterator[Topic]:
        return (read_page_topic(parts, counts) for parts in self.values())


class FileSummary(NamedTuple):
    """A row of the `dump` table, and the file's drops."""

    name: str
    wiki: str
    base_url: str | None
    size: int
    page_count: int
    revision_count: int
    drop_counts: Counter[str]


class DumpReader:
    """Reads a shard once, and a second time only if a page recurs after its job was yielded."""

    def __init__(
        self,
        files: Sequence[Path],
        titles: AbstractSet[str] | None = None,
        on_progress: ProgressCallback | None = None,
        temp_directory: Path | None = None,
    ) -> None:
        self._temp_directory = temp_directory
        self.dumps = [DumpFile(file, on_progress) for file in files]
        # The indexes of the jobs that held only a part of some page.
        self.incomplete_jobs: set[int] = set()
        self._titles = titles
        self._has_split_page = False
        self._job_indexes: dict[TopicKey, int] = {}

    def iter_jobs(self) -> Iterator[DumpJob]:
        """Yield jobs in file order, then the pages of the incomplete jobs with all their parts."""
        for index, job in enumerate(_group_pages(self._iter_first_parts())):
            self._job_indexes.update(dict.fromkeys(job, index))
            self._has_split_page |= any(len(parts) > 1 for parts in job.values())
            yield job
        if self.incomplete_jobs:
            yield from self._iter_repeated_jobs()

    def list_files(self) -> list[FileSummary]:
        """Describe the files that have been read."""
        return [
            FileSummary(
                *(dump.path.name, dump.site.wiki, dump.site.base_url, dump.path.stat().st_size),
                *(dump.page_count, dump.revision_count, dump.drop_counts),
            )
            for dump in self.dumps
        ]

    def _iter_repeated_jobs(self) -> Iterator[DumpJob]:
        parts: dict[TopicKey, list[tuple[Page, BytesLoader]]] = {}
        with open_spool(self._temp_directory) as store_bytes:
            for dump in self.dumps:
                for page in DumpFile(dump.path).iter_articles(self._titles):
                    if self._job_indexes.get(_get_key(page)) in self.incomplete_jobs:
                        part = page._replace(compressed_xml=b""), store_bytes(page.compressed_xml)
                        parts.setdefault(_get_key(page), []).append(part)
            ordered = chain.from_iterable(parts.values())
            yield from _group_pages(page._replace(compressed_xml=load()) for page, load in ordered)

    def list_notices(self, counts: Counter[str]) -> list[str]:
        """Return warnings about the files that have been read, given the `counts` from mining."""
        notices, first = [], self.dumps[0]
        if not any(dump.page_count for dump in self.dumps):
            notices.append(f"{first.path} holds no pages. {HISTORY_DUMP_ADVICE}")
        elif len(self.dumps) == 1 and not (first.has_history or self._has_split_page):
            notices.append(
                f"{first.path} holds no history: each page has one revision, so there are no "
                f"edits. {HISTORY_DUMP_ADVICE}"
            )
        counts = sum((dump.drop_counts for dump in self.dumps), counts)
        if count := counts[DropReason.INVALID_CHARACTER]:
            notices.append(f"{first.path}: dropped invalid XML characters: {count:,}")
        return notices

    def _iter_first_parts(self) -> Iterator[Page]:
        for dump in self.dumps:
            for page in dump.iter_articles(self._titles):
                if (index := self._job_indexes.get(_get_key(page))) is None:
                    yield page
                else:
                    self.incomplete_jobs.add(index)
                    self._has_split_page = True


def _get_key(page: Page) -> TopicKey:
    return TopicKey(page.site.wiki, page.id)


def _group_pages(pages: Iterable[Page]) -> Iterator[DumpJob]:
    job = DumpJob()
    size = 0
    for page in pages:
        if size >= JOB_XML_BYTES and _get_key(page) not in job:
            yield job
            job, size = DumpJob(), 0
        job.setdefault(_get_key(page), []).append(page)
        size += page.xml_size
    if job:
        yield job
