"""One pass over a shard builds its five tables, which are published together."""

import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

import dagster as dg
import polars as pl
from filelock import FileLock

from plainly.drop_reasons import DropReason
from plainly.extraction.batches import Batch
from plainly.storage.cleanup import remove_downloads
from plainly.storage.locks import get_shard_lock_path
from plainly.storage.manifest import Role
from plainly.storage.sources import read_sources
from plainly.tables.extraction import (
    ALIGNED_SENTENCES,
    DUMP,
    EDIT_INSTANCES,
    REVISIONS,
    SHARD_TABLES,
    SIMPLE_TITLES,
    TOPIC_SENTENCES,
)
from plainly.tables.schema import Table, add_shard_columns

from ..resources.dumps import ShardSource
from ..resources.storage import DuckDBResource, StorageResource
from ..resources.validation import ValidationResource
from .factory import (
    NOTICES_KEY,
    BuildResult,
    Event,
    build_asset_spec,
    build_check_spec,
    define_sql_asset,
    publish_tables,
    report_failure,
)

SHARD_PARTITIONS_NAME = "shards"
SHARD_PARTITIONS = dg.DynamicPartitionsDefinition(name=SHARD_PARTITIONS_NAME)

# Partitioned checks are a preview feature. Without them, one shard's pass hides another's failure.
warnings.filterwarnings("ignore", ".*partitions_def.*", dg.PreviewWarning)

_STORED_TABLES = {table.name: add_shard_columns(table) for table in SHARD_TABLES}
_INPUTS = {
    DUMP: [],
    REVISIONS: [DUMP],
    TOPIC_SENTENCES: [REVISIONS],
    ALIGNED_SENTENCES: [TOPIC_SENTENCES],
    EDIT_INSTANCES: [ALIGNED_SENTENCES],
}


@dg.multi_asset(
    specs=[
        build_asset_spec(_STORED_TABLES[table.name], inputs, "extraction", "python")
        for table, inputs in _INPUTS.items()
    ],
    check_specs=[build_check_spec(table, SHARD_PARTITIONS) for table in SHARD_TABLES],
    partitions_def=SHARD_PARTITIONS,
)
def extract_shard(
    context: dg.AssetExecutionContext,
    dumps: dg.ResourceParam[ShardSource],
    storage: StorageResource,
    duckdb: DuckDBResource,
    validation: ValidationResource,
) -> Iterator[Event]:
    key, home = context.partition_key, storage.home
    if not (shard := dumps.state.shards.get(key)):
        raise dg.Failure(f"{home.manifest_file} no longer lists the shard {key}")
    record, tables = dumps.state.build_shard_record(key), list(_STORED_TABLES.values())
    with (
        report_failure(key, record.fingerprint),
        FileLock(get_shard_lock_path(home, key)),
        duckdb.connect_database() as database,
    ):
        parts = _iter_parts(dumps.read_shard(key), shard.role, key)
        yield from publish_tables(tables, parts, record, storage, validation, database, shard=key)
        if read_sources(home).download.drop_downloads:
            remove_downloads(home, shard)


def _iter_parts(
    batches: Iterable[Batch], role: Role, key: str
) -> Iterator[tuple[Table, BuildResult]]:
    """Yield each batch's rows with the shard's columns, and each table's own counts so far."""
    counts: Counter[str] = Counter()
    for batch in batches:
        counts.update(batch.counts)
        for name, frame in batch.frames.items():
            frame = frame.with_columns(role=pl.lit(role), shard=pl.lit(key))
            metadata: dict[str, Any] = {
                f"dropped/{reason.name.lower()}": counts[reason]
                for reason in DropReason
                if reason.table == name
            }
            # The `dump` rows come last, when the counts are complete.
            if name == DUMP.name:
                maps = [{str(label): counts[label] for label in sorted(counts)}]
                maps += [{}] * (frame.height - 1)
                frame = frame.with_columns(pl.Series("counts", maps, pl.Map(pl.String, pl.Int64)))
                metadata |= {label: n for label, n in counts.items() if label not in DropReason}
                metadata |= {NOTICES_KEY: batch.notices} if batch.notices else {}
            yield _STORED_TABLES[name], BuildResult(frame, metadata)


simple_titles = define_sql_asset(SIMPLE_TITLES, inputs=[REVISIONS], group="extraction")
