"""Mutual exclusion in a home: one command, or any number of Dagster runs.

The operating system releases a dead process's locks, so a free run lock means that the run is dead.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from plainly.errors import PlainlyError

from .home import Home

# Runs and sensors hold the home's lock only briefly.
_LOCK_TIMEOUT_SECONDS = 2


class HomeBusyError(PlainlyError):
    """Another command or run is active in the home."""


@contextmanager
def lock_home(home: Home) -> Iterator[None]:
    """Hold the home exclusively, to change its inputs or settings, or raise `HomeBusyError`."""
    lock = _get_home_lock(home)
    try:
        if lock.is_locked:
            raise Timeout(lock.lock_file)
        acquired = lock.acquire(timeout=_LOCK_TIMEOUT_SECONDS)
    except Timeout:
        raise HomeBusyError(f"another plainly command is working in {home.root}") from None
    with acquired:
        if list_live_runs(home):
            raise HomeBusyError(
                f"a Dagster run is working in {home.root}. Wait for it, or stop it in the UI."
            )
        yield


@contextmanager
def lock_run(home: Home, run_id: str) -> Iterator[None]:
    """Mark a run as live, and wait until no command in another process holds the home."""
    path = get_run_lock_path(home, run_id)
    try:
        with FileLock(path):
            with _get_home_lock(home):
                pass
            yield
    finally:
        path.unlink(missing_ok=True)


def list_live_runs(home: Home) -> set[str]:
    """Return the ids of the runs that hold their lock."""
    return {path.stem for path in home.scratch_directory.glob("runs/*.lock") if is_locked(path)}


def is_busy(home: Home) -> bool:
    """Return whether a command or a run is active."""
    return is_locked(home.scratch_directory / "run.lock") or bool(list_live_runs(home))


def get_run_lock_path(home: Home, run_id: str) -> Path:
    return home.scratch_directory / "runs" / f"{run_id}.lock"


def get_shard_lock_path(home: Home, key: str) -> Path:
    """Return the lock that is held while a shard is downloaded and extracted."""
    return home.scratch_directory / "shards" / f"{key}.lock"


def is_locked(path: Path) -> bool:
    """Return whether a process holds the lock. In a read-only home, this is always false."""
    try:
        if path.exists():
            FileLock(path, blocking=False).acquire().lock.release()
    except OSError as error:
        return isinstance(error, Timeout)
    return False


def _get_home_lock(home: Home) -> BaseFileLock:
    # A singleton, so that a command's own runs can acquire it again.
    return FileLock(home.scratch_directory / "run.lock", is_singleton=True)
