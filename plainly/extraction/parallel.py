"""Worker processes, and bounded-memory handling of their jobs and results."""

import io
import multiprocessing
import os
import signal
import sys
import tempfile
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ProcessPoolExecutor, wait
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from plainly.runtime import reduce_gc_frequency

# `wait` does not wake for a job that a shutdown has cancelled.
_POLL_SECONDS = 0.5


def create_worker_pool(workers: int) -> ProcessPoolExecutor:
    """Return a pool whose workers ignore SIGINT and exit with their parent."""
    return _SignalSafePool(workers, multiprocessing.get_context("spawn"), _start_worker)


def map_unordered[Job, Result](
    function: Callable[[Job], Result], jobs: Iterable[Job], pool: Executor | None
) -> Iterator[tuple[int, Result]]:
    """Yield each job's index and result as it completes, submitting only a few jobs ahead."""
    if pool is None:
        yield from enumerate(map(function, jobs))
        return
    max_pending = 2 * (os.cpu_count() or 1)
    pending: dict[Future[Result], int] = {}
    try:
        for index, job in enumerate(jobs):
            pending[pool.submit(function, job)] = index
            while len(pending) > max_pending:
                wait(pending, _POLL_SECONDS, FIRST_COMPLETED)
                for future in [future for future in pending if future.done()]:
                    yield pending.pop(future), future.result()
        while pending:
            future = next(iter(pending))
            yield pending.pop(future), future.result()
    finally:
        for future in pending:
            future.cancel()


class _SignalSafePool(ProcessPoolExecutor):
    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        """Block SIGINT while a worker may be spawned, so that it inherits the signal mask."""
        if sys.platform == "win32":
            return super().submit(fn, *args, **kwargs)
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        try:
            return super().submit(fn, *args, **kwargs)
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)


def _start_worker() -> None:
    reduce_gc_frequency()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.environ["POLARS_MAX_THREADS"] = "1"
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


type BytesLoader = Callable[[], bytes]


@contextmanager
def open_spool(directory: Path | None) -> Iterator[Callable[[bytes], BytesLoader]]:
    """Yield a function that stores bytes in an anonymous temporary file and returns a loader."""
    with tempfile.TemporaryFile(dir=directory) as file:

        def load_bytes(offset: int, size: int) -> bytes:
            file.seek(offset)
            return file.read(size)

        yield lambda data: partial(load_bytes, file.seek(0, io.SEEK_END), file.write(data))
