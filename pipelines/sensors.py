"""The schedule and sensors that keep a home up to date while Dagster's daemon runs.

Each tick starts from the stored build records, so no work is lost if the daemon dies.
"""

import json
import time
from collections import defaultdict
from dataclasses import asdict
from functools import partial

import dagster as dg

from plainly.errors import PlainlyError
from plainly.sources.downloads.client import Client
from plainly.sources.downloads.listings import CHECKSUMS_FILE, Mirror, parse_checksums
from plainly.sources.downloads.snapshots import find_listings
from plainly.storage.cleanup import remove_superseded_inputs, remove_temp_files
from plainly.storage.lineage import BuildState, compute_fingerprint
from plainly.storage.locks import HomeBusyError, get_run_lock_path, list_live_runs, lock_home
from plainly.storage.manifest import (
    activate_manifest,
    add_active_pairs,
    build_local_manifest,
    read_manifest,
)
from plainly.storage.sources import read_sources

from ..resources.dumps import PARTITION_TAG
from ..resources.storage import StorageResource
from .instance import has_active_runs, plan_partitions
from .jobs import DERIVE_JOB, EXTRACT_JOB, register_snapshots
from .planning import TARGET_TAG, plan_runs

# The delays before the second attempt, the third, and so on. The last one repeats.
RETRY_DELAY_MINUTES = (0, 5, 30, 120, 24 * 60)
# A run acquires its lock just after it starts, and releases it just before it ends.
GRACE_SECONDS = 15

_NOT_DOWNLOADING = dg.SkipReason("Off. `plainly follow --download` turns it on.")
_BUSY = dg.SkipReason("A command or a run is active in the home.")

type _Tick = dg.SensorResult | dg.RunRequest | dg.SkipReason


def build_sensors(interval_seconds: int) -> list[dg.SensorDefinition]:
    """Return the sensors. Each is running by default, and idle until `plainly follow` applies."""
    define_sensor = partial(
        dg.sensor,
        minimum_interval_seconds=interval_seconds,
        default_status=dg.DefaultSensorStatus.RUNNING,
    )
    return [
        define_sensor(name="register_shards")(register_shards),
        define_sensor(name="fail_dead_runs")(fail_dead_runs),
        define_sensor(name="new_snapshots", job=register_snapshots)(poll_mirror),
        define_sensor(name="watched_folders")(poll_directories),
        define_sensor(name="catch_up", jobs=[EXTRACT_JOB, DERIVE_JOB])(request_planned_runs),
    ]


@dg.schedule(
    "0 3 20 * *",
    name="monthly_snapshots",
    job=register_snapshots,
    execution_timezone="UTC",
    default_status=dg.DefaultScheduleStatus.RUNNING,
)
def schedule_snapshots(storage: StorageResource) -> dg.RunRequest | dg.SkipReason:
    """Registers each wiki's newest snapshot, even if the other wiki's is late."""
    return dg.RunRequest() if read_sources(storage.home).follow == "downloads" else _NOT_DOWNLOADING


def register_shards(context: dg.SensorEvaluationContext, storage: StorageResource) -> _Tick:
    """Keeps the partitions equal to the manifest's shards."""
    requests = plan_partitions(context.instance, storage.home)
    return dg.SensorResult(dynamic_partitions_requests=requests)


def fail_dead_runs(context: dg.SensorEvaluationContext, storage: StorageResource) -> _Tick:
    """Fails the runs whose process or machine has died, which Dagster cannot detect."""
    instance, failed_count = context.instance, 0
    started = instance.get_runs(dg.RunsFilter(statuses=[dg.DagsterRunStatus.STARTED]))
    live_ids = list_live_runs(storage.home)
    for run in (run for run in started if run.run_id not in live_ids):
        events = instance.get_records_for_run(run.run_id, limit=1, ascending=False).records
        if all(time.time() - event.timestamp > GRACE_SECONDS for event in events):
            instance.report_run_failed(run, "The run's process or machine has died.")
            get_run_lock_path(storage.home, run.run_id).unlink(missing_ok=True)
            failed_count += 1
    return dg.SkipReason(f"{failed_count} runs had died.")


def poll_mirror(context: dg.SensorEvaluationContext, storage: StorageResource) -> _Tick:
    """Polls the mirror, and registers snapshots once every wiki has a newer one."""
    home, sources = storage.home, read_sources(storage.home)
    if sources.follow != "downloads":
        return _NOT_DOWNLOADING
    fingerprint = compute_fingerprint(asdict(sources.download))
    last_time, last_fingerprint = json.loads(context.cursor or "[0, null]")
    if (
        last_fingerprint == fingerprint
        and time.time() - last_time < sources.mirror_poll_hours * 3600
    ):
        return dg.SkipReason("The mirror was polled recently.")
    if has_active_runs(context.instance, home):
        return _BUSY
    context.update_cursor(json.dumps([time.time(), fingerprint]))
    client = Client(home, sources.download.contact, context.log.info, can_wait=False)
    mirror, manifest = Mirror(client, sources.download.mirror), read_manifest(home)
    try:
        checksums = manifest.list_checksums()
        listings = find_listings(mirror, sources.download, context.log.info, checksums)
    except PlainlyError as error:
        # A failed tick loses its cursor, and would poll again within seconds.
        context.log.warning(str(error))
        return dg.SkipReason(str(error))
    active = manifest.snapshots
    # New titles require extracting the complex shards again, so wait until both wikis are newer.
    if last_fingerprint != fingerprint or all(
        role not in active or active[role].date < listing.date for role, listing in listings.items()
    ):
        return dg.RunRequest()
    return dg.SkipReason("Not every wiki has a newer snapshot.")


def poll_directories(context: dg.SensorEvaluationContext, storage: StorageResource) -> _Tick:
    """Registers the files of the watched directories, once they have stopped changing."""
    home, sources = storage.home, read_sources(storage.home)
    if sources.follow != "folders":
        return dg.SkipReason("Off. `plainly follow --simple DIRECTORY` turns it on.")
    watched = sources.folders
    try:
        for path in (directory / CHECKSUMS_FILE for directory in watched.simple + watched.complex):
            names = parse_checksums(str(path), path.read_bytes()) if path.exists() else {}
            if absent := [name for name in names if not path.with_name(name).exists()]:
                return dg.SkipReason(f"Waiting for {len(absent)} files in {path}: {absent[0]}, …")
        manifest = build_local_manifest(home, watched.simple, watched.complex)
        manifest = add_active_pairs(home, manifest)
        if manifest.shards == read_manifest(home).shards:
            return dg.SkipReason("Nothing has changed.")
        if (fingerprint := compute_fingerprint(asdict(manifest))) != context.cursor:
            return dg.SensorResult(skip_reason="The files are still changing.", cursor=fingerprint)
        with lock_home(home):
            activate_manifest(home, manifest)
    except PlainlyError as error:
        return dg.SkipReason(str(error))
    return register_shards(context, storage)


def request_planned_runs(context: dg.SensorEvaluationContext, storage: StorageResource) -> _Tick:
    """Backfills the missing shards, retries failed ones, and then builds the derived tables."""
    instance, home = context.instance, storage.home
    if read_sources(home).follow == "nothing":
        return dg.SkipReason("Off. `plainly follow` turns it on.")
    if has_active_runs(instance, home):
        return _BUSY
    state = BuildState(home)
    if not state.shards:
        return dg.SkipReason("The manifest has no shards yet.")
    if planned := plan_runs(state, instance):
        if requests := _filter_retryable_requests(planned, instance, state.target_fingerprint):
            partitions = plan_partitions(instance, home)
            return dg.SensorResult(requests, dynamic_partitions_requests=partitions)
        return dg.SkipReason("Waiting to retry. `plainly status` says what failed.")
    if context.cursor != state.target_fingerprint:
        try:
            with lock_home(home):
                remove_temp_files(home)
                remove_superseded_inputs(home)
        except HomeBusyError:
            return _BUSY
    return dg.SensorResult(skip_reason="Everything is up to date.", cursor=state.target_fingerprint)


def _filter_retryable_requests(
    requests: list[dg.RunRequest], instance: dg.DagsterInstance, target: str
) -> list[dg.RunRequest]:
    """Return the requests that have not failed for `target`, or whose retry delay has passed."""
    statuses = [dg.DagsterRunStatus.FAILURE, dg.DagsterRunStatus.CANCELED]
    failure_times: defaultdict[str | None, list[float]] = defaultdict(list)
    failed_runs = dg.RunsFilter(statuses=statuses, tags={TARGET_TAG: target})
    for record in instance.get_run_records(failed_runs):
        partition = record.dagster_run.tags.get(PARTITION_TAG)
        failure_times[partition].append(record.update_timestamp.timestamp())
    return [
        request
        for request in requests
        if not (times := failure_times[request.partition_key])
        or time.time() >= max(times) + 60 * RETRY_DELAY_MINUTES[: len(times)][-1]
    ]
