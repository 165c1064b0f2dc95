"""Extraction of a shard's five tables, as Polars frames of bounded size."""

import io
import secrets
from collections import Counter
from collections.abc import Iterator, Sequence
from collections.abc import Set as AbstractSet
from concurrent.futures import BrokenExecutor, Executor
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl

from plainly.errors import PlainlyError
from plainly.sources.dumps.containers import ProgressCallback
from plainly.tables.extraction import DUMP, SHARD_TABLES
from plainly.tables.schema import Table

from .comments import extract_editor_comment
from .jobs import DumpJob, DumpReader
from .parallel import map_unordered, open_spool
from .privacy import hash_contributor, key_contributor
from .text_pairs import PairJob, TextPairReader
from .topics import Topic

BATCH_BYTES = 32 << 20

_POLARS_TYPES = {
    "VARCHAR": pl.String,
    "BIGINT": pl.Int64,
    "DOUBLE": pl.Float64,
    "BOOLEAN": pl.Boolean,
    "TIMESTAMP": pl.Datetime("us"),
}

# Values in the order of a table's declared columns.
type _Row = tuple[Any, ...]


class _JobResult(NamedTuple):
    tables: dict[str, bytes]  # in Arrow's IPC format
    counts: Counter[str]


@dataclass
class Batch:
    """Rows by table name, with counts by label and notices for the user."""

    frames: dict[str, pl.DataFrame] = field(default_factory=dict)
    counts: Counter[str] = field(default_factory=Counter)
    notices: list[str] = field(default_factory=list)


def extract_batches(
    files: Sequence[Path],
    *,
    is_pairs: bool = False,
    pool: Executor | None = None,
    titles: AbstractSet[str] | None = None,
    on_progress: ProgressCallback | None = None,
    temp_directory: Path | None = None,
    secret: bytes | None = None,
) -> Iterator[Batch]:
    """Mine one shard.

    Args:
        files: The shard's dump files, in order.
        is_pairs: Whether it has one table or directory of text pairs instead.
        pool: Workers from `create_worker_pool`. Without it, this process does the mining.
        titles: If given, articles with other titles are dropped.
        on_progress: Receives increments of the bytes read from disk.
        temp_directory: Where rows wait until all is read, since any page may continue later.
        secret: The key of the `contributor` column. The default is a random one.

    Yields:
        Batches of rows. The last one holds the `dump` table.

    Raises:
        PlainlyError: A file is unreadable or malformed, or a worker was killed.
    """
    reader = (
        TextPairReader(files[0], on_progress)
        if is_pairs
        else DumpReader(files, titles, on_progress, temp_directory)
    )
    mine_job = partial(_mine_job, secret=secret or secrets.token_bytes())
    with open_spool(temp_directory) as store_bytes:
        try:
            results = {
                index: ({name: store_bytes(data) for name, data in tables.items()}, counts)
                for index, (tables, counts) in map_unordered(mine_job, reader.iter_jobs(), pool)
            }
        except BrokenExecutor:
            cause = "a worker process was killed, perhaps for lack of memory"
            raise PlainlyError(f"{files[0]}: {cause}") from None
        batch, size, total_counts = Batch(), 0, Counter[str]()
        for index in sorted(results.keys() - reader.incomplete_jobs):
            loaders, counts = results[index]
            batch.counts += counts
            total_counts += counts
            for name, load_bytes in loaders.items():
                frame = pl.read_ipc(load_bytes())
                size += frame.estimated_size()
                batch.frames[name] = batch.frames.get(name, frame.clear()).vstack(frame)
            if size > BATCH_BYTES:
                yield batch
                batch, size = Batch(), 0
        if batch.frames:
            yield batch
    yield _build_dump_batch(reader, total_counts)


def _mine_job(job: DumpJob | PairJob, secret: bytes) -> _JobResult:
    counts: Counter[str] = Counter()
    rows: dict[Table, list[_Row]] = {table: [] for table in SHARD_TABLES if table is not DUMP}
    revisions, sentences, pairs, edits = rows.values()
    for topic in job.iter_topics(counts):
        key = topic.identity.wiki, topic.identity.page_id
        topic.measure_survival()
        revisions += _iter_revision_rows(topic, secret)
        final = reversed(list(enumerate(topic.list_final_sentences())))
        positions = {sentence: index for index, sentence in final}
        sentences += ((*key, sentence, positions.get(sentence)) for sentence in topic.sentences)
        for step in topic.steps:
            for index, rewrite in enumerate(step.rewrites):
                pair_key, pair = (*key, step.revision.id, index), rewrite.pair
                texts = " ".join(pair.old), " ".join(pair.new)
                pairs.append((*pair_key, *texts, pair.similarity, rewrite.revisions_survived))
                edits += ((*pair_key, *e, step.is_reverted, step.is_revert) for e in rewrite.edits)
    tables = {}
    for table, table_rows in rows.items():
        _build_frame(table, table_rows).write_ipc(buffer := io.BytesIO(), compression="lz4")
        tables[table.name] = buffer.getvalue()
    return _JobResult(tables, +counts)


def _iter_revision_rows(topic: Topic, secret: bytes) -> Iterator[_Row]:
    wiki, page_id, title, _ = topic.identity
    for position, step in enumerate(topic.steps):
        revision = step.revision
        comment = topic.get_comment(revision)
        yield (
            *(wiki, page_id, title, revision.id, step.previous_id, position),
            revision.known_timestamp,
            revision.user and key_contributor(hash_contributor(wiki, revision.user), secret),
            comment,
            comment and extract_editor_comment(comment),
            *(step.is_reverted, step.is_revert),
        )


def _build_dump_batch(reader: DumpReader | TextPairReader, counts: Counter[str]) -> Batch:
    batch = Batch(notices=reader.list_notices(counts))
    rows: list[_Row] = []
    for dump in reader.list_files():
        rows.append(dump[:-1])
        batch.counts.update({"pages read": dump.page_count, "revisions read": dump.revision_count})
        batch.counts.update(dump.drop_counts)
    batch.frames[DUMP.name] = _build_frame(DUMP, rows)
    return batch


def _build_frame(table: Table, rows: list[_Row]) -> pl.DataFrame:
    schema = {column.name: _POLARS_TYPES[column.type] for column in table.columns}
    return pl.DataFrame(rows, schema, orient="row")
