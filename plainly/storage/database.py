"""DuckDB over a home's Parquet files.

Connections are in memory, because concurrent runs cannot share a database file.
"""

import re
import uuid
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from importlib.resources import files
from pathlib import Path
from typing import Any

import duckdb
import polars as pl

from plainly.errors import PlainlyError
from plainly.tables.extraction import SHARD_TABLES
from plainly.tables.schema import Table, add_shard_columns

from .home import Home
from .lineage import SHARD_TABLE_NAMES
from .manifest import read_manifest
from .parquet import clear_verification_cache, is_intact, require_table
from .settings import read_settings

type Relation = duckdb.DuckDBPyRelation
type Rows = Relation | pl.DataFrame

DEFAULT_DEPTHS = (100, 1000)


def read_sql(name: str) -> str:
    """Return the text of sql/NAME.sql."""
    return files("plainly.sql").joinpath(f"{name}.sql").read_text(encoding="utf-8")


def quote_literal(value: object) -> str:
    return "'" + str(value).replace("'", "''") + "'"


def format_parquet_scan(paths: Iterable[Path]) -> str:
    """Return SQL that reads exactly `paths`, with no globbing or partition inference."""
    names = (quote_literal(re.sub(r"[*?[]", r"[\g<0>]", str(path))) for path in paths)
    return f"read_parquet([{', '.join(names)}], hive_partitioning = false)"


def format_empty_table(table: Table) -> str:
    """Return a subquery with the columns of `table` and no rows."""
    columns = (f'NULL::{column.type} AS "{column.name}"' for column in table.columns)
    return f"(SELECT {', '.join(columns)} LIMIT 0)"


class Database:
    """One connection, in which tables are views under their assets' names."""

    def __init__(self, connection: duckdb.DuckDBPyConnection, home: Home) -> None:
        self.connection = connection
        self.home = home

    def run_query(self, name: str, **tables: Rows) -> Relation:
        """Return the rows of sql/NAME.sql, which can read `tables` by their keywords."""
        for alias, rows in tables.items():
            self.connection.register(alias, rows)
        return self.connection.sql(read_sql(name))

    def cache_query(self, name: str) -> None:
        """Store the rows of sql/NAME.sql in a temporary table of that name."""
        self.connection.execute(f"CREATE TEMP TABLE {name} AS {read_sql(name)}")

    def get_rows(self, table: Table) -> Relation:
        return self.connection.view(table.name)

    def set_variables(self, values: Mapping[str, Any]) -> None:
        """Expose a setting such as `ranking.alpha` to SQL as getvariable('alpha')."""
        for name, value in values.items():
            self.connection.execute(f'SET VARIABLE "{name.rpartition(".")[2]}" = ?', [value])

    def register_file(self, name: str, path: Path) -> None:
        scan = format_parquet_scan([path])
        self.connection.execute(f'CREATE OR REPLACE VIEW "{name}" AS FROM {scan}')

    def register_tables(self, names: Collection[str], shards: Collection[str] = ()) -> None:
        """Register published tables. A sharded table is the deduplicated union of `shards`."""
        if SHARD_TABLE_NAMES.intersection(names):
            self.connection.execute("CREATE SCHEMA shards; CREATE SCHEMA corpus")
            for table in map(add_shard_columns, SHARD_TABLES):
                paths = [self.home.get_table_path(table.name, shard) for shard in sorted(shards)]
                rows = format_parquet_scan(paths) if paths else format_empty_table(table)
                self.connection.execute(f"CREATE VIEW shards.{table.name} AS FROM {rows}")
            self.connection.execute(read_sql("shard_views") + read_sql("macros"))
        for name in names:
            if name in SHARD_TABLE_NAMES:
                self.connection.execute(f"CREATE VIEW {name} AS FROM corpus.{name}")
            else:
                self.register_file(name, require_table(self.home, name))

    def register_published_tables(self) -> dict[str, str]:
        """Register every complete table, current or not. Return why each other one is unusable."""
        home, shards = self.home, read_manifest(self.home).shards
        paths = {path.stem: path for path in home.tables_directory.glob("*.parquet")}
        errors = {name: f"{p} is damaged" for name, p in paths.items() if not is_intact(home, p)}
        if missing := [
            key
            for key in shards
            if not all(is_intact(home, home.get_table_path(t, key)) for t in SHARD_TABLE_NAMES)
        ]:
            cause = (
                f"that table is incomplete: {', '.join(missing)} has not been read, or is damaged"
            )
            errors |= dict.fromkeys(SHARD_TABLE_NAMES, cause)
        self.register_tables((paths.keys() | SHARD_TABLE_NAMES) - errors.keys(), shards)
        return errors

    def register_rankings(
        self,
        tables: Sequence[str],
        frames: Mapping[str, pl.DataFrame] | None = None,
        depths: Sequence[int] = DEFAULT_DEPTHS,
    ) -> None:
        """Register `rankings`, `methods` and `depths` from `tables` and `frames`."""
        views = {name: name for name in tables}
        for index, (name, rows) in enumerate((frames or {}).items()):
            views[name] = f"ranking_file_{index}"
            self.connection.register(views[name], rows)
        parts = (
            f"SELECT {quote_literal(name)} AS method, rank, source, target FROM {view}"
            for name, view in views.items()
        )
        self.connection.execute(f"CREATE TEMP VIEW rankings AS {' UNION ALL '.join(parts)}")
        methods = pl.DataFrame({"method": list(views)}).with_row_index("position")
        self.connection.register("methods", methods)
        self.connection.register("depths", pl.DataFrame({"k": sorted(set(depths))}))


@contextmanager
def connect_database(home: Home) -> Iterator[Database]:
    """Yield a connection that spills to `home` above the home's memory limit.

    Raises:
        PlainlyError: DuckDB runs out of memory, or cannot read or write a file.
    """
    config: dict[str, Any] = {
        "memory_limit": f"{read_settings(home).memory_limit_mb}MB",
        "temp_directory": str(home.scratch_directory / uuid.uuid4().hex),
        "autoinstall_known_extensions": False,
    }
    try:
        with duckdb.connect(config=config) as connection:
            connection.execute("SET enable_progress_bar = false")
            connection.execute("SET python_enable_replacements = false")
            yield Database(connection, home)
    except duckdb.OutOfMemoryException as error:
        cause = str(error).splitlines()[0]
        raise PlainlyError(f"{cause}. Allow more with `plainly mine --memory-mb`.") from error
    except (duckdb.IOException, duckdb.InvalidInputException) as error:
        clear_verification_cache(home)
        raise PlainlyError(str(error)) from error
