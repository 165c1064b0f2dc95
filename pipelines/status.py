"""The state of a home's shards and tables. It takes no lock, so it is safe during a run."""

import os
from collections.abc import Container, Sequence
from contextlib import suppress
from dataclasses import asdict
from typing import Any

import dagster as dg

from plainly.errors import PlainlyError
from plainly.storage.home import Home
from plainly.storage.lineage import BuildState, read_notices, read_provenance
from plainly.storage.locks import get_shard_lock_path, is_busy, is_locked
from plainly.storage.manifest import find_changed_shards, read_manifest
from plainly.storage.parquet import is_intact
from plainly.storage.sources import read_sources

from ..resources.dumps import PARTITION_TAG
from .instance import open_instance
from .planning import list_derived_tables

_MAX_NAMED_SHARDS = 5


def get_status(home: Home) -> dict[str, Any]:
    """Return the object that `plainly status --format json` prints."""
    manifest = read_manifest(home)
    manifest.shards |= find_changed_shards(home, manifest, manifest.shards)
    state = BuildState(home, manifest)
    missing, retained = set(state.list_missing_shards()), state.list_retained_shards()
    tables = list_derived_tables()
    outdated = {name for name in tables if not state.is_current(name)}
    failures = _read_failures(home, missing) if missing or outdated else {}

    def describe_shard(key: str) -> dict[str, str]:
        if key not in missing:
            return {"state": "done"}
        if is_locked(get_shard_lock_path(home, key)):
            return {"state": "running"}
        error = failures.get((key, state.build_shard_record(key).fingerprint))
        return {"state": "failed", "error": error} if error else {"state": "missing"}

    def describe_table(name: str) -> dict[str, str]:
        if name not in outdated:
            return {"state": "done"}
        if error := failures.get((name, state.target_fingerprint)):
            return {"state": "failed", "error": error}
        if not (path := home.get_table_path(name)).exists():
            return {"state": "missing"}
        return {"state": "out of date" if is_intact(home, path) else "damaged"}

    return {
        "up_to_date": not (missing or outdated),
        "working": is_busy(home),
        "follow": read_sources(home).follow,
        "snapshots": {role: asdict(snapshot) for role, snapshot in manifest.snapshots.items()},
        "shards": {key: describe_shard(key) for key in state.shards},
        "tables": {name: describe_table(name) for name in tables},
        "lexicon": read_provenance(home, home.get_table_path("lexicon")),
        "notices": [describe_retained_shards(retained)] * bool(retained)
        + read_notices(home, "lexicon"),
    }


def describe_retained_shards(keys: Sequence[str]) -> str:
    """Return the notice about shards whose dumps are gone."""
    names = ", ".join(keys[:_MAX_NAMED_SHARDS]) + ", …" * (len(keys) > _MAX_NAMED_SHARDS)
    return f"the dumps of {len(keys)} shards are gone, so their stored tables stay in use: {names}"


def _read_failures(home: Home, missing_shards: Container[str]) -> dict[tuple[str, str], str]:
    """Return the errors of the latest runs, by the name and fingerprint that they failed to build.

    The event log is unavailable in a read-only home, or without a cluster's database.
    """
    failures: dict[Any, str] = {}
    if not os.access(home.dagster_directory / "dagster.yaml", os.W_OK):
        return failures
    with suppress(PlainlyError), open_instance(home) as instance:
        latest = {
            (run.job_name, run.tags.get(PARTITION_TAG)): run
            for run in instance.get_runs(ascending=True)
        }
        for (_, key), run in latest.items():
            if run.is_failure and (key is None or key in missing_shards):
                step_failure = dg.DagsterEventType.STEP_FAILURE
                events = instance.get_records_for_run(run.run_id, of_type=step_failure)
                for record in events.records:
                    event = record.event_log_entry.get_dagster_event()
                    failure = event.step_failure_data.user_failure_data
                    if failure and "fingerprint" in (metadata := failure.metadata):
                        failures[metadata["name"].value, metadata["fingerprint"].value] = (
                            failure.description or ""
                        )
    return failures
