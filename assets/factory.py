"""Definition of assets from table declarations, and the one path that validates and publishes."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import dagster as dg
import pyarrow.parquet as pq

from plainly.errors import PlainlyError
from plainly.files import write_atomically
from plainly.ranking.diagnostics import require_distinct_roles
from plainly.storage.database import Database, Rows
from plainly.storage.lineage import (
    FOOTER_NOTICES_KEY,
    PROVENANCE_KEY,
    RECORD_KEY,
    SHARD_TABLE_NAMES,
    BuildRecord,
    BuildState,
    compute_fingerprint,
    get_code_version,
)
from plainly.storage.settings import Settings
from plainly.tables.schema import Table

from ..resources.storage import DuckDBResource, RankingResource, StorageResource, TableWriter
from ..resources.validation import ValidationResource, ValidationResult

CHECK_NAME = "expectations"
INPUTS_KEY, SETTINGS_KEY, NOTICES_KEY = "inputs", "settings", "notices"
PREVIEW_ROWS, PREVIEW_CELL_LENGTH = 10, 200

type Event = dg.MaterializeResult[Any] | dg.AssetCheckResult


@dataclass(frozen=True)
class BuildResult:
    """Rows of a table, with `metadata` for Dagster and other `files` to publish with them."""

    rows: Rows
    metadata: Mapping[str, Any] = field(default_factory=dict)
    files: Mapping[Path, bytes] = field(default_factory=dict)


type BuildFunction = Callable[[Database, Settings], Rows | BuildResult]


def define_table_asset(
    table: Table,
    *,
    inputs: Sequence[Table],
    group: str,
    settings: Sequence[str] = (),
    kind: str = "duckdb",
) -> Callable[[BuildFunction], dg.AssetsDefinition]:
    """Return a decorator that turns a function that builds rows into a validated asset.

    Args:
        table: The declaration of the output.
        inputs: The only tables in the function's database. Each must be current.
        group: The asset's group in Dagster.
        settings: The settings that it reads, such as `ranking.alpha`. A change outdates the table.
        kind: The technology that Dagster shows.
    """
    names = [upstream.name for upstream in inputs]

    def create_asset(build_function: BuildFunction) -> dg.AssetsDefinition:
        @dg.multi_asset(
            name=table.name,
            specs=[build_asset_spec(table, inputs, group, kind, settings)],
            check_specs=[build_check_spec(table)],
        )
        def materialize_table(
            storage: StorageResource,
            duckdb: DuckDBResource,
            validation: ValidationResource,
            ranking: RankingResource,
        ) -> Iterator[Event]:
            with report_failure(table.name, ""):
                ranking.store_options(storage.home)
            state = BuildState(storage.home)
            with (
                report_failure(table.name, state.target_fingerprint),
                duckdb.connect_database() as database,
            ):
                record = state.build_table_record(table.name, names, settings)
                database.register_tables(names, state.list_input_shards(table.name))
                if SHARD_TABLE_NAMES.intersection(names):
                    require_distinct_roles(database)
                database.set_variables(record.settings)
                result = build_function(database, state.settings)
                part = result if isinstance(result, BuildResult) else BuildResult(result)
                footer = {PROVENANCE_KEY: json.dumps(state.describe_provenance(record))}
                if notices := part.metadata.get(NOTICES_KEY):
                    footer[FOOTER_NOTICES_KEY] = json.dumps(notices)
                yield from publish_tables(
                    [table], [(table, part)], record, storage, validation, database, footer=footer
                )

        return materialize_table

    return create_asset


def define_sql_asset(
    table: Table, *, inputs: Sequence[Table], group: str, settings: Sequence[str] = ()
) -> dg.AssetsDefinition:
    """Return an asset whose rows are those of sql/NAME.sql. See `define_table_asset`."""
    create_asset = define_table_asset(table, inputs=inputs, group=group, settings=settings)
    return create_asset(lambda database, _: database.run_query(table.name))


def build_asset_spec(
    table: Table, inputs: Iterable[Table], group: str, kind: str, settings: Iterable[str] = ()
) -> dg.AssetSpec:
    names = [upstream.name for upstream in inputs]
    schema = dg.TableSchema(
        [
            dg.TableColumn(c.name, c.type, c.description, dg.TableColumnConstraints(c.nullable))
            for c in table.columns
        ]
    )
    metadata = {"dagster/column_schema": schema, INPUTS_KEY: names, SETTINGS_KEY: list(settings)}
    return dg.AssetSpec(
        table.name,
        description=table.description,
        deps=names,
        group_name=group,
        kinds={kind},
        metadata=metadata,
    )


def build_check_spec(
    table: Table, partitions: dg.PartitionsDefinition | None = None
) -> dg.AssetCheckSpec:
    description = "Great Expectations, over every row. A table that fails is not published."
    return dg.AssetCheckSpec(
        CHECK_NAME,
        asset=table.name,
        description=description,
        blocking=True,
        partitions_def=partitions,
    )


def compute_code_version(table: str, settings: Mapping[str, Any]) -> str:
    """Return the asset's Dagster version. It covers settings, so a change shows as stale."""
    return compute_fingerprint([get_code_version(table), settings])


@contextmanager
def report_failure(name: str, fingerprint: str) -> Iterator[None]:
    """Raise any error as a `dg.Failure` that names the shard or table, for `plainly status`."""
    try:
        yield
    except Exception as error:
        prefix = "" if isinstance(error, PlainlyError) else f"{name} could not be built: "
        raise dg.Failure(f"{prefix}{error}", {"name": name, "fingerprint": fingerprint}) from error


def publish_tables(
    tables: Sequence[Table],
    parts: Iterable[tuple[Table, BuildResult]],
    record: BuildRecord,
    storage: StorageResource,
    validation: ValidationResource,
    database: Database,
    *,
    shard: str | None = None,
    footer: Mapping[str, str] | None = None,
) -> Iterator[Event]:
    """Write `parts` to temporary files, validate them, and publish all of `tables` or none.

    Yields:
        A materialization for each table, or else the failed checks.

    Raises:
        PlainlyError: A check failed. A blocking check alone would stop only its own run.
    """
    footer = {RECORD_KEY: json.dumps(vars(record)), **(footer or {})}
    metadata: dict[Table, dict[str, Any]] = {table: dict(record.settings) for table in tables}
    files: dict[Path, bytes] = {}
    with ExitStack() as staged:
        paths = {table: staged.enter_context(storage.stage_table(table, shard)) for table in tables}
        with ExitStack() as stack:
            writers = {
                table: stack.enter_context(closing(TableWriter(database, table, path, footer)))
                for table, path in paths.items()
            }
            for table, part in parts:
                writers[table].append_rows(part.rows)
                metadata[table] |= part.metadata
                files |= part.files
        for table, path in paths.items():
            database.register_file(table.name, path)
        results = {t: validation.validate_table(t, path, database) for t, path in paths.items()}
        if failed := {table: result for table, result in results.items() if result.failures}:
            yield from map(_build_check_result, failed, failed.values())
            raise PlainlyError(
                "\n".join(
                    f"{table.name} failed its checks and was not published: "
                    + "; ".join(result.failures)
                    for table, result in failed.items()
                )
            )
        for path, content in files.items():
            staged.enter_context(write_atomically(path)).write_bytes(content)
        previews = {table: _read_preview(path) for table, path in paths.items()}
    row_count_key = "dagster/partition_row_count" if shard else "dagster/row_count"
    for table, result in results.items():
        yield dg.MaterializeResult(
            asset_key=table.name,
            data_version=dg.DataVersion(record.fingerprint),
            check_results=[_build_check_result(table, result)],
            metadata={
                row_count_key: result.row_count,
                "preview": previews[table],
                **metadata[table],
            },
            # Settings from the Launchpad may differ from those with which the code was loaded.
            tags={"dagster/code_version": compute_code_version(table.name, record.settings)},
        )


def _build_check_result(table: Table, result: ValidationResult) -> dg.AssetCheckResult:
    rows = [
        {"expectation": name, "passed": outcome.passed, "observed": outcome.observed}
        for name, outcome in sorted(result.expectations.items(), key=lambda item: item[1].passed)
    ]
    expectations = _to_metadata_table(rows, ["expectation", "passed", "observed"])
    return dg.AssetCheckResult(
        asset_key=table.name,
        check_name=CHECK_NAME,
        passed=not result.failures,
        metadata={"rows checked": result.row_count, "expectations": expectations},
    )


def _read_preview(path: Path) -> dg.TableMetadataValue:
    with pq.ParquetFile(path) as parquet:
        first = next(parquet.iter_batches(PREVIEW_ROWS), None)
        return _to_metadata_table(first.to_pylist() if first else [], parquet.schema_arrow.names)


def _to_metadata_table(rows: list[dict[str, Any]], columns: list[str]) -> dg.TableMetadataValue:
    """Return a table of plain values. In Markdown, wiki text could act as markup."""

    def format_cell(value: object) -> str:
        text = f"{value:.4g}" if isinstance(value, float) else str(value)
        return "" if value is None else text[:PREVIEW_CELL_LENGTH]

    records = [dg.TableRecord({name: format_cell(row[name]) for name in columns}) for row in rows]
    return dg.MetadataValue.table(records, dg.TableSchema(list(map(dg.TableColumn, columns))))
