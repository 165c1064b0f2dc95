"""Download and extraction of the next shards, while sequential runs publish the earlier ones."""

import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import chain, islice
from typing import Self, override

from plainly.errors import PlainlyError
from plainly.extraction.batches import Batch
from plainly.extraction.parallel import create_worker_pool
from plainly.sources.downloads.client import MAX_CONNECTIONS
from plainly.sources.downloads.planning import MAX_SHARDS_ON_DISK
from plainly.storage.lineage import BuildState

from ..resources.dumps import ShardSource
from .progress import ProgressDisplay


class PrefetchingShardSource(ShardSource):
    """A context manager that reads ahead. The shards must be read in the order of `keys`."""

    def __init__(
        self, state: BuildState, keys: Sequence[str], workers: int, progress: ProgressDisplay
    ) -> None:
        super().__init__(state, progress.log_notice)
        shards = [state.shards[key] for key in keys]
        download_bytes = sum(shard.size for shard in shards if shard.downloads)
        self._active_client = self.client if download_bytes else None
        self._on_downloaded = (
            progress.add_task("Downloading", download_bytes) if download_bytes else lambda _: None
        )
        self._on_read = progress.add_task("Reading dumps", sum(shard.size for shard in shards))
        self._pending_keys = iter(keys)
        self._futures: dict[str, Future[Iterator[Batch]]] = {}
        # Each prefetched shard may hold a download on disk.
        self._max_futures = MAX_SHARDS_ON_DISK - 1 if download_bytes else 2 * workers + 2
        self._connections = threading.Semaphore(MAX_CONNECTIONS)
        self._pool = create_worker_pool(workers) if workers else None
        self._readers = ThreadPoolExecutor(workers or 1)
        self._is_stopping = False

    def __enter__(self) -> Self:
        self._start_prefetches()
        return self

    def __exit__(self, error_type: type | None, *_: object) -> None:
        self._is_stopping = True
        if self._active_client:
            self._active_client.stop_transfers()
        self._readers.shutdown(wait=False, cancel_futures=True)
        if self._pool:
            if error_type:
                self._pool.kill_workers()  # A worker can take minutes to finish one page.
            self._pool.shutdown(cancel_futures=True)
        self._readers.shutdown()

    @override
    def read_shard(self, key: str) -> Iterator[Batch]:
        future = self._futures.pop(key)
        self._start_prefetches()
        return future.result()

    def _start_prefetches(self) -> None:
        for key in islice(self._pending_keys, self._max_futures - len(self._futures)):
            self._futures[key] = future = Future()
            # A daemon thread, so that Ctrl-C does not wait for an unresponsive server.
            threading.Thread(target=self._prefetch_shard, args=(key, future), daemon=True).start()

    def _prefetch_shard(self, key: str, future: Future[Iterator[Batch]]) -> None:
        try:
            with self._connections:
                self._download_shard(key, self._on_downloaded)
            future.set_result(self._readers.submit(self._extract_eagerly, key).result())
        except BaseException as error:
            future.set_exception(error)

    def _extract_eagerly(self, key: str) -> Iterator[Batch]:
        """Wait for the first batch, which comes when the whole shard has been mined."""
        batches = self._extract_shard(key, self._pool, self._report_progress)
        return chain([next(batches)], batches)

    def _report_progress(self, size: int) -> None:
        if self._is_stopping:
            raise PlainlyError("stopped")
        self._on_read(size)
