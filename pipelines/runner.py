"""Execution of the planner's runs in this process.

A process for each run would cost more than a small shard, and Dagster's logging deadlocks in
threads. The runs are therefore sequential, while a pool of workers extracts ahead of them.
"""

from collections.abc import Sequence
from typing import NamedTuple

import dagster as dg

from plainly.errors import PlainlyError
from plainly.storage.cleanup import remove_superseded_inputs, remove_temp_files
from plainly.storage.home import Home
from plainly.storage.lineage import BuildState
from plainly.storage.memory import compute_max_workers

from ..assets.factory import NOTICES_KEY
from ..resources.validation import load_batch_definition
from .definitions import build_definitions
from .instance import CORE_COUNT, open_instance, sync_partitions
from .planning import plan_runs
from .prefetch import PrefetchingShardSource
from .progress import ProgressDisplay
from .status import describe_retained_shards

_RUN_CONFIG = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}


class RunSummary(NamedTuple):
    """The shards that were extracted, and the tables that were built."""

    shards: list[str]
    tables: list[str]


def materialize_tables(
    home: Home, targets: Sequence[str] = (), workers: int | None = None
) -> RunSummary:
    """Bring tables up to date. Call it under `lock_home`.

    Args:
        home: The home, with its manifest and settings in place.
        targets: The tables to build, with their inputs. The default is all.
        workers: The number of extraction processes. The default is one for each core. With 0,
            this process does the extraction.

    Raises:
        PlainlyError: A shard or a table failed. Other shards that were ready have been published.
    """
    remove_temp_files(home)
    state, tables, previous = BuildState(home), set[str](), None
    shards = state.list_missing_shards()
    with ProgressDisplay() as progress, open_instance(home) as instance:
        if retained := state.list_retained_shards():
            progress.log_notice(describe_retained_shards(retained))
        sync_partitions(instance, home)
        while requests := plan_runs(state, instance, targets):
            if requests == previous:
                raise PlainlyError(f"{home.root}: the new tables are not readable. Check the disk.")
            if keys := [request.partition_key for request in requests if request.partition_key]:
                count = CORE_COUNT if workers is None else workers
                if budget_mb := state.settings.memory_budget_mb:
                    count = min(count, compute_max_workers(budget_mb))
                with PrefetchingShardSource(state, keys, count, progress) as dumps:
                    load_batch_definition()  # Overlaps its slow import with the first extraction.
                    definitions = build_definitions(home, dumps=dumps)
                    _execute_runs(definitions, instance, requests, progress)
            else:
                names = [key.path[0] for key in requests[0].asset_selection or ()]
                progress.add_task(f"Making {len(names)} tables")
                _execute_runs(build_definitions(home), instance, requests, progress)
                tables.update(names)
            state, previous = BuildState(home), requests
    if not targets:
        remove_superseded_inputs(home)
    return RunSummary(shards, sorted(tables))


def _execute_runs(
    definitions: dg.Definitions,
    instance: dg.DagsterInstance,
    requests: Sequence[dg.RunRequest],
    progress: ProgressDisplay,
) -> None:
    job = definitions.resolve_job_def(requests[0].job_name or "")
    failures: list[dg.Failure] = []
    for request in requests:
        try:
            result = job.execute_in_process(
                _RUN_CONFIG,
                instance,
                request.partition_key,
                asset_selection=request.asset_selection,
                tags=request.tags,
            )
        except dg.Failure as failure:
            failures.append(failure)
            continue
        # A derived table stores its notices, which callers read with `read_notices`.
        for event in result.get_asset_materialization_events() if request.partition_key else ():
            notices = event.materialization.metadata.get(NOTICES_KEY)
            if isinstance(notices, dg.JsonMetadataValue):
                for notice in notices.data or []:
                    progress.log_notice(notice)
    if failures:
        messages = sorted({failure.description or "" for failure in failures})
        raise PlainlyError("\n".join(messages)) from failures[-1]
