"""Streaming of edit instances directly from dump files and text pairs."""

import os
import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from plainly.errors import NoticeLogger
from plainly.sources.dumps.shards import find_shards
from plainly.sources.pair_paths import find_pair_shards, is_pair_source

from .jobs import DumpReader
from .topics import Topic

if TYPE_CHECKING:
    from .text_pairs import TextPairReader


class Edit(NamedTuple):
    """A lexical edit instance, with the sentences and the revision that it comes from."""

    page_id: int
    revision_id: int
    source: str
    target: str
    is_reverted: bool
    is_revert: bool
    wiki: str
    title: str
    timestamp: datetime | None
    comment: str | None
    old_sentence: str
    new_sentence: str
    similarity: float
    source_text: str
    target_text: str
    source_start: int
    target_start: int


def iter_edits(
    paths: Iterable[str | os.PathLike[str]] | str | os.PathLike[str] = (),
    *,
    pairs: Iterable[str | os.PathLike[str]] = (),
    on_notice: NoticeLogger | None = None,
) -> Iterator[Edit]:
    """Stream the lexical edits in history dumps and text pairs.

    Args:
        paths: Dump files, or directories of them. A revision in several files counts once.
            Text pairs are recognized here too, by a table's suffix or by their subdirectories.
        pairs: Tables or directories of text pairs, whatever their names.
        on_notice: Receives warnings, such as that a dump has no history.

    Yields:
        Edits page by page, in time order within a page.

    Raises:
        PlainlyError: A path is missing, unreadable or malformed.
    """
    if isinstance(paths, str | os.PathLike):
        paths = [paths]
    # A temporary database spills to disk, which bounds the memory for a whole wiki.
    with closing(sqlite3.connect("", check_same_thread=False)) as seen:
        seen.execute("CREATE TABLE seen (id, wiki, PRIMARY KEY (id, wiki)) WITHOUT ROWID")
        for reader in _create_readers(list(map(Path, paths)), list(map(Path, pairs))):
            counts = Counter[str]()
            for job in reader.iter_jobs():
                for topic in job.iter_topics(counts):
                    yield from _iter_topic_edits(topic, seen)
            if on_notice:
                for notice in reader.list_notices(counts):
                    on_notice(notice)


def _create_readers(paths: list[Path], pairs: list[Path]) -> list[DumpReader | TextPairReader]:
    dumps = find_shards(path for path in paths if not is_pair_source(path))
    readers: list[DumpReader | TextPairReader] = [DumpReader(shard.files) for shard in dumps]
    if pair_shards := find_pair_shards([*filter(is_pair_source, paths), *pairs]):
        from .text_pairs import TextPairReader  # Polars is slow to import.

        readers += (TextPairReader(shard.files[0]) for shard in pair_shards)
    return readers


def _iter_topic_edits(topic: Topic, seen: sqlite3.Connection) -> Iterator[Edit]:
    wiki, page_id, title, _ = topic.identity
    for step in topic.steps:
        revision = step.revision
        if not (step.rewrites and any(rewrite.edits for rewrite in step.rewrites)):
            continue
        insertion = seen.execute("INSERT OR IGNORE INTO seen VALUES (?, ?)", (revision.id, wiki))
        if not insertion.rowcount:
            continue
        origin = wiki, title, revision.known_timestamp, topic.get_comment(revision)
        for rewrite in step.rewrites:
            pair = rewrite.pair
            sentences = " ".join(pair.old), " ".join(pair.new), pair.similarity
            for edit in rewrite.edits:
                yield Edit(
                    *(page_id, revision.id, edit.source, edit.target),
                    *(step.is_reverted, step.is_revert, *origin, *sentences),
                    *(edit.source_text, edit.target_text, edit.source_start, edit.target_start),
                )
