"""The resource that downloads and extracts the manifest's shards."""

from collections.abc import Iterator
from concurrent.futures import Executor
from functools import cached_property
from typing import override

import dagster as dg

from plainly.errors import NoticeLogger, PlainlyError
from plainly.extraction.batches import Batch, extract_batches
from plainly.sources.downloads.client import Client
from plainly.sources.downloads.fetch import fetch_file
from plainly.sources.dumps.containers import ProgressCallback
from plainly.storage.lineage import TITLES, BuildState
from plainly.storage.manifest import refresh_manifest
from plainly.storage.parquet import read_table
from plainly.storage.secret import load_secret
from plainly.storage.sources import read_sources

from .storage import HomeResource

PARTITION_TAG = "dagster/partition"


class ShardSource:
    """Reads the shards of one `BuildState`, so that the rows match the state's records.

    Args:
        state: The manifest and settings to read by.
        log_notice: Receives messages about downloads.
    """

    def __init__(self, state: BuildState, log_notice: NoticeLogger) -> None:
        self.state = state
        self._home = state.home
        self._log_notice = log_notice

    @cached_property
    def client(self) -> Client:
        return Client(self._home, read_sources(self._home).download.contact, self._log_notice)

    def read_shard(self, key: str) -> Iterator[Batch]:
        """Download the shard if necessary, and return its batches, or raise `PlainlyError`."""
        self._download_shard(key)
        return self._extract_shard(key)

    def _download_shard(self, key: str, on_bytes: ProgressCallback = lambda _: None) -> None:
        self._get_titles(key)  # Fails before a large download, rather than after it.
        for file in self.state.shards[key].downloads:
            fetch_file(self.client, self._home, file, on_bytes)

    def _extract_shard(
        self, key: str, pool: Executor | None = None, on_bytes: ProgressCallback | None = None
    ) -> Iterator[Batch]:
        return extract_batches(
            self.state.shards[key].get_paths(self._home),
            is_pairs=self.state.shards[key].is_pairs,
            pool=pool,
            titles=self._get_titles(key),
            on_progress=on_bytes,
            temp_directory=self._home.scratch_directory,
            secret=load_secret(self._home),
        )

    def _get_titles(self, key: str) -> frozenset[str] | None:
        return self._titles if self.state.shards[key].only_simple_titles else None

    @cached_property
    def _titles(self) -> frozenset[str]:
        if not self.state.is_current(TITLES):
            raise PlainlyError(
                f"this shard keeps the simple wiki's topics, and {TITLES} is missing or out of "
                "date. Materialize the simple shards and then that table, or run `plainly mine`."
            )
        return frozenset(read_table(self._home, TITLES)["title"])


class DumpResource(HomeResource):
    """The manifest's dump files. Assets receive a `ShardSource` for the run's partition."""

    @override
    def create_resource(self, context: dg.InitResourceContext) -> ShardSource:
        key = context.run and context.run.tags.get(PARTITION_TAG)
        manifest = refresh_manifest(self.home, [key] if key else None)
        return ShardSource(BuildState(self.home, manifest), dg.get_dagster_logger().warning)
