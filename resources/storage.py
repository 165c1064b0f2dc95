"""Resources for the home, its tables and its ranking settings."""

from collections.abc import Generator, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import Any, Self, override

import dagster as dg
import pyarrow as pa
from pydantic import Field

from plainly.files import write_atomically
from plainly.storage.database import Database, Rows, connect_database, format_empty_table
from plainly.storage.home import Home
from plainly.storage.locks import lock_run
from plainly.storage.parquet import open_parquet_writer
from plainly.storage.settings import RANKING_DESCRIPTIONS, read_settings, update_settings
from plainly.tables.schema import Table

ROW_GROUP_BYTES = 16_000_000
_BATCH_ROWS = 100_000


class HomeResource(dg.ConfigurableResource):
    """The base of the resources that work in a home."""

    home_directory: str = Field(description="The directory of the plainly home.")

    @property
    def home(self) -> Home:
        return Home(self.home_directory)


class StorageResource(HomeResource):
    """The home's Parquet files. A run holds its run lock for as long as it has this resource."""

    @override
    @contextmanager
    def yield_for_execution(self, context: dg.InitResourceContext) -> Generator[Self]:
        with lock_run(self.home, context.run.run_id) if context.run else nullcontext():
            yield self

    @contextmanager
    def stage_table(self, table: Table, shard: str | None = None) -> Iterator[Path]:
        """Yield a temporary path, which becomes the file of `table` if the block succeeds."""
        path = self.home.get_table_path(table.name, shard)
        path.parent.mkdir(parents=True, exist_ok=True)
        with write_atomically(path) as temp_path:
            yield temp_path


class DuckDBResource(HomeResource):
    """In-memory DuckDB over the home's files, with the home's memory limit."""

    def connect_database(self) -> AbstractContextManager[Database]:
        """Return a context manager for a new connection that has no tables registered."""
        return connect_database(self.home)


def _declare_option(name: str) -> Any:
    return Field(default=None, description=f"{RANKING_DESCRIPTIONS[name]} The home remembers it.")


class RankingResource(dg.ConfigurableResource):
    """The ranking options of `plainly mine`. An option that is not set keeps its stored value."""

    alpha: float | None = _declare_option("alpha")
    count_reverts: bool | None = _declare_option("count_reverts")
    min_editing_topics: int | None = _declare_option("min_editing_topics")
    min_containing_topics: int | None = _declare_option("min_containing_topics")
    seed_pattern: str | None = _declare_option("seed_pattern")
    min_pair_count: int | None = _declare_option("min_pair_count")
    random_seed: int | None = _declare_option("random_seed")
    reset_settings: bool = Field(default=False, description=RANKING_DESCRIPTIONS["reset_settings"])

    def store_options(self, home: Home) -> None:
        """Save the options as the settings of `home`, or raise `PlainlyError` if one is invalid."""
        stored = read_settings(home).ranking
        if (ranking := stored.apply_options(self.model_dump())) != stored:
            update_settings(home, ranking=ranking)


class TableWriter:
    """Writes the declared columns of `table` to `path`, holding one row group in memory."""

    def __init__(
        self, database: Database, table: Table, path: Path, footer: Mapping[str, str]
    ) -> None:
        self._connection, self._table = database.connection, table
        empty = self._connection.sql(f"FROM {format_empty_table(table)}")
        self._schema = empty.to_arrow_table().schema
        self._writer = open_parquet_writer(path, self._schema, footer)
        self._buffer: list[pa.RecordBatch] = []
        self._buffer_bytes = 0

    def append_rows(self, rows: Rows) -> None:
        """Append `rows`, cast to the declared types."""
        columns = ", ".join(f'"{c.name}"::{c.type} AS "{c.name}"' for c in self._table.columns)
        self._connection.register("new_rows", rows)
        relation = self._connection.sql(f"SELECT {columns} FROM new_rows")
        for batch in relation.to_arrow_reader(_BATCH_ROWS):
            self._buffer.append(batch)
            self._buffer_bytes += batch.nbytes
            if self._buffer_bytes > ROW_GROUP_BYTES:
                self._flush_buffer()

    def close(self) -> None:
        with self._writer:
            self._flush_buffer()

    def _flush_buffer(self) -> None:
        if self._buffer:
            self._writer.write_table(pa.Table.from_batches(self._buffer))
        self._buffer, self._buffer_bytes = [], 0
