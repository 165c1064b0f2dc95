"""Dagster's SQLite event log, in the same files, with connections that stay open.

Dagster creates an engine for every statement. That discards SQLAlchemy's compiled SQL and
checkpoints the write-ahead log each time, which was most of the cost of a small shard's run.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Self, override

import sqlalchemy as sa
from dagster._core.storage.event_log.sqlite.sqlite_event_log import (
    INDEX_SHARD_NAME,
    SqliteEventLogStorage,
)

_BUSY_TIMEOUT_SECONDS = 30


class PooledEventLogStorage(SqliteEventLogStorage):
    """Keeps the engines of the index and of the latest run."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        self._engines: dict[str, sa.Engine] = {}
        super().__init__(*arguments, **options)

    @classmethod
    @override
    def from_config_value(cls, inst_data: Any, config_value: Any) -> Self:
        return cls(inst_data=inst_data, **config_value)

    @override
    def has_table(self, table_name: str) -> bool:
        # Callers may hold the lock of `_connect`.
        engine = self._engines.get(INDEX_SHARD_NAME)
        return sa.inspect(engine).has_table(table_name) if engine else super().has_table(table_name)

    @override
    def dispose(self) -> None:
        for engine in self._engines.values():
            engine.dispose()
        super().dispose()

    @override
    @contextmanager
    def _connect(self, shard: str) -> Iterator[sa.Connection]:
        with self._db_lock:
            if shard not in self._engines:
                for name in self._engines.keys() - {INDEX_SHARD_NAME}:
                    self._engines.pop(name).dispose()
                url, options = self.conn_string_for_shard(shard), {"timeout": _BUSY_TIMEOUT_SECONDS}
                self._initdb(engine := sa.create_engine(url, connect_args=options))
                self._engines[shard] = engine
            with self._engines[shard].begin() as connection:
                yield connection
