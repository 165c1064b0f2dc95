"""Several machines: Dagster's Celery launcher, with Redis and PostgreSQL, over a shared home."""

import importlib
import logging
import os
import uuid
from pathlib import Path

from plainly.errors import PlainlyError
from plainly.storage.home import Home, create_home

from .instance import (
    CORE_COUNT,
    POSTGRES_VARIABLE,
    REDIS_VARIABLE,
    configure_instance,
    is_cluster,
    open_instance,
    require_cluster,
    set_instance_environment,
)

# The addresses stay in the environment, so that no password is stored in the shared directory.
_REDIS = {"env": REDIS_VARIABLE}


def configure_cluster(root: Path, runs: int) -> None:
    """Configure the home at `root` for `runs` concurrent runs, or raise `PlainlyError`."""
    require_cluster()
    config = {
        "storage": {"postgres": {"postgres_url": {"env": POSTGRES_VARIABLE}}},
        "run_launcher": {
            "module": "dagster_celery.launcher",
            "class": "CeleryRunLauncher",
            "config": {"broker": dict(_REDIS), "backend": dict(_REDIS)},
        },
        # Retry only when a worker dies. An invalid file would fail again.
        "run_retries": {"enabled": True, "max_retries": 3, "retry_on_asset_or_op_failure": False},
        "concurrency": {"runs": {"max_concurrent_runs": runs}},
    }
    home = create_home(root)
    configure_instance(home, config)
    with open_instance(home):  # Tests the connection, and creates the tables.
        pass


def run_worker(home: Home, runs: int | None) -> None:
    """Execute up to `runs` runs at a time, until this process is stopped."""
    if not is_cluster(home):
        raise PlainlyError(f"{home.root} is not set up for a cluster: run `plainly cluster setup`")
    set_instance_environment(home)
    app = importlib.import_module("dagster_celery.app").app
    app.conf.update(
        broker_url=os.environ[REDIS_VARIABLE],
        result_backend=os.environ[REDIS_VARIABLE],
        # Once a task's state expires (after a day, by default), Dagster's monitor fails its run.
        result_expires=None,
        # A busy worker must not hold a run that an idle one could start.
        worker_disable_prefetch=True,
        # A new process for each run reloads the settings and releases its memory.
        worker_max_tasks_per_child=1,
    )
    # Forked processes inherit this slow import.
    os.environ["GX_ANALYTICS_ENABLED"] = "false"
    importlib.import_module("great_expectations")
    logging.getLogger("great_expectations").setLevel(logging.WARNING)
    name = f"plainly-{uuid.uuid4().hex[:8]}@%h"
    concurrency = runs or CORE_COUNT
    app.worker_main(["worker", f"-c{concurrency}", f"--hostname={name}", "--loglevel=INFO"])
