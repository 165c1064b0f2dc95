"""The Dagster instance in a home."""

import errno
import hashlib
import io
import os
import re
import shutil
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, redirect_stderr, suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import dagster as dg
import yaml
from platformdirs import user_state_path
from sqlalchemy.exc import DBAPIError

from plainly.errors import PlainlyError, list_causes
from plainly.files import write_text
from plainly.storage.home import HOME_VARIABLE, Home
from plainly.storage.locks import is_busy
from plainly.storage.manifest import read_manifest

from ..assets.extraction import SHARD_PARTITIONS, SHARD_PARTITIONS_NAME

POSTGRES_VARIABLE, REDIS_VARIABLE = "PLAINLY_POSTGRES_URL", "PLAINLY_REDIS_URL"
CORE_COUNT = os.process_cpu_count() or 1

_DEFAULT_CONFIG = {
    "telemetry": {"enabled": False},
    "nux": {"enabled": False},
    "concurrency": {"runs": {"max_concurrent_runs": CORE_COUNT}},
    # A run that never starts would occupy its queue slot indefinitely.
    "run_monitoring": {"enabled": True, "start_timeout_seconds": 600},
    "retention": {"sensor": {"purge_after_days": {"skipped": 1}}},
}
# Capturing a step's output starts two processes and hides the progress bar. Dagster has no public
# module for this class.
_NO_COMPUTE_LOGS = {
    "module": "dagster._core.storage.noop_compute_log_manager",
    "class": "NoOpComputeLogManager",
}
_UNSAFE_PATH_CHARACTER = re.compile(r"[][*?%]")
_MIN_FREE_BYTES = 1 << 20


def configure_instance(home: Home, changes: Mapping[str, Any] | None = None) -> Path:
    """Create dagster.yaml if it is absent, apply `changes`, and return a path for DAGSTER_HOME.

    Dagster puts that path into glob patterns and SQLite URLs without escaping it. A path with their
    special characters is therefore replaced by a symbolic link in the user's state directory.
    """
    directory = home.dagster_directory
    if not (file := directory / "dagster.yaml").exists():
        write_text(file, yaml.safe_dump(_DEFAULT_CONFIG))
    if changes:
        write_text(file, yaml.safe_dump(yaml.safe_load(file.read_bytes()) | dict(changes)))
    if is_cluster(home):
        require_cluster()
    if not _UNSAFE_PATH_CHARACTER.search(str(directory)):
        return directory
    link = user_state_path("plainly") / hashlib.sha256(bytes(directory)).hexdigest()[:16]
    if _UNSAFE_PATH_CHARACTER.search(str(link)):
        raise PlainlyError(
            f"{home.root}: Dagster cannot use a path that contains [, ], *, ? or %. "
            "Move the home, or set XDG_STATE_HOME to a directory without them."
        )
    link.parent.mkdir(parents=True, exist_ok=True)
    with suppress(FileExistsError):
        link.symlink_to(directory, target_is_directory=True)
    return link


def is_cluster(home: Home) -> bool:
    file = home.dagster_directory / "dagster.yaml"
    return file.exists() and REDIS_VARIABLE.encode() in file.read_bytes()


def require_cluster() -> None:
    """Raise `PlainlyError` unless the cluster extra and its environment variables are present."""
    if not all(map(find_spec, ["dagster_celery", "dagster_postgres", "redis"])):
        raise PlainlyError("a cluster needs the cluster extra: pip install '.[cluster]'")
    for name in (POSTGRES_VARIABLE, REDIS_VARIABLE):
        if not os.environ.get(name):
            raise PlainlyError(f"a cluster's home needs the environment variable {name}")
    # SQLAlchemy's default driver is not the one that Dagster installs.
    url = os.environ[POSTGRES_VARIABLE]
    os.environ[POSTGRES_VARIABLE] = re.sub("^postgres(ql)?://", "postgresql+psycopg2://", url)


def set_instance_environment(home: Home) -> None:
    """Point this process and its children at the home's instance, and create its tables."""
    # Otherwise, several processes would try to create the tables at once.
    with open_instance(home):
        pass
    os.environ |= {HOME_VARIABLE: str(home.root), "DAGSTER_HOME": str(configure_instance(home))}
    # Dagster would load a .env file and modules from the user's working directory.
    os.chdir(home.dagster_directory)


@contextmanager
def open_instance(home: Home) -> Iterator[dg.DagsterInstance]:
    """Yield the instance, for runs in this process.

    Raises:
        KeyboardInterrupt: Dagster wrapped an interrupt.
        PlainlyError: The disk is full, or Dagster's database failed.
    """
    # Dagster prints every event that it cannot store, with its SQL, before it raises the error.
    output = io.StringIO()
    try:
        directory = configure_instance(home)
        overrides = {"compute_logs": _NO_COMPUTE_LOGS} | _configure_pooled_storage(directory)
        with (
            redirect_stderr(output),
            dg.DagsterInstance.local_temp(str(directory), overrides) as instance,
        ):
            yield instance
    except (Exception, dg.DagsterExecutionInterruptedError) as error:
        if translated := _translate_error(home, error):
            output.truncate(0)
            raise translated from None
        raise
    finally:
        sys.stderr.write(output.getvalue())


def _configure_pooled_storage(directory: Path) -> dict[str, Any]:
    """Return Dagster's default storage with the pooled event log, unless another is configured."""
    if any(
        "storage" in key for key in yaml.safe_load((directory / "dagster.yaml").read_bytes()) or ()
    ):
        return {}
    classes = {
        "event_log": (f"{__package__}.event_log", "PooledEventLogStorage", "history/runs"),
        "run": ("dagster._core.storage.runs", "SqliteRunStorage", "history"),
        "schedule": ("dagster._core.storage.schedules", "SqliteScheduleStorage", "schedules"),
    }
    return {
        f"{kind}_storage": {
            "module": module,
            "class": name,
            "config": {"base_dir": f"{directory / path}/"},
        }
        for kind, (module, name, path) in classes.items()
    }


def _translate_error(home: Home, error: BaseException) -> BaseException | None:
    causes = list_causes(error)
    if any(
        isinstance(cause, KeyboardInterrupt | dg.DagsterExecutionInterruptedError)
        for cause in causes
    ):
        return KeyboardInterrupt()
    if shutil.disk_usage(home.root).free < _MIN_FREE_BYTES or any(
        isinstance(cause, OSError) and cause.errno == errno.ENOSPC for cause in causes
    ):
        return PlainlyError(f"{home.root}: the disk is full. Free some space, and run again.")
    for cause in causes:
        if isinstance(cause, DBAPIError):
            return PlainlyError(f"{home.dagster_directory}: Dagster's database: {cause.orig}")
    return None


def has_active_runs(instance: dg.DagsterInstance, home: Home) -> bool:
    """Return whether a run is queued or unfinished, or a command holds the home."""
    status = dg.DagsterRunStatus
    unfinished = [status.QUEUED, status.STARTING, status.STARTED, status.CANCELING]
    return instance.get_runs_count(dg.RunsFilter(statuses=unfinished)) > 0 or is_busy(home)


def plan_partitions(
    instance: dg.DagsterInstance, home: Home
) -> list[dg.AddDynamicPartitionsRequest | dg.DeleteDynamicPartitionsRequest]:
    """Return the requests that make the partitions equal to the manifest's shards."""
    shards = read_manifest(home).shards
    registered = set(instance.get_dynamic_partitions(SHARD_PARTITIONS_NAME))
    requests = [
        SHARD_PARTITIONS.build_add_request([key for key in shards if key not in registered]),
        SHARD_PARTITIONS.build_delete_request(sorted(registered - shards.keys())),
    ]
    return [request for request in requests if request.partition_keys]


def sync_partitions(instance: dg.DagsterInstance, home: Home) -> None:
    """Apply `plan_partitions` directly, where no sensor daemon does."""
    for request in plan_partitions(instance, home):
        if isinstance(request, dg.AddDynamicPartitionsRequest):
            instance.add_dynamic_partitions(SHARD_PARTITIONS_NAME, request.partition_keys)
        else:
            for key in request.partition_keys:
                instance.delete_dynamic_partition(SHARD_PARTITIONS_NAME, key)


class PerCoreRunCoordinator(dg.QueuedRunCoordinator):
    """Allows one run for each core. The checkout's static dagster.yaml cannot express that."""

    def __init__(self, max_concurrent_runs: int | None = None, **options: Any) -> None:
        super().__init__(max_concurrent_runs or CORE_COUNT, **options)
