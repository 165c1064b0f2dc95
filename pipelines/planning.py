"""The planner, which decides what runs next for both `plainly mine` and the `catch_up` sensor."""

from collections.abc import Sequence

import dagster as dg

from plainly.storage.lineage import SHARD_TABLE_NAMES, TITLES, BuildState
from plainly.tables.articles import CORRECTION_EVALUATION
from plainly.tables.extraction import REVISIONS

from .jobs import CORRECTOR_JOB, DERIVE_JOB, EXTRACT_JOB, load_assets

TARGET_TAG = "plainly/goal"


def plan_runs(
    state: BuildState, instance: dg.DagsterInstance, targets: Sequence[str] = ()
) -> list[dg.RunRequest]:
    """Return the runs that can start now. Call it again when they have ended.

    Args:
        state: The home's current state.
        instance: The home's Dagster instance.
        targets: The tables to bring up to date, with their inputs. The default is all.

    Returns:
        A run for each extractable shard, largest first; else one for the titles that the remaining
        shards wait for; else one for the outdated tables; else none.
    """
    # The caller retries failed runs itself.
    tags = {"dagster/max_retries": "0", TARGET_TAG: state.target_fingerprint}
    missing, has_titles = state.list_missing_shards(), state.is_current(TITLES)
    if ready := [key for key in missing if has_titles or not state.shards[key].only_simple_titles]:
        ready.sort(key=lambda key: -state.shards[key].size)
        return [dg.RunRequest(job_name=EXTRACT_JOB.name, partition_key=k, tags=tags) for k in ready]
    tables = (
        {TITLES}
        if missing
        else {name for name in list_derived_tables(targets) if not state.is_current(name)}
    )
    if not tables:
        return []
    if tables == {CORRECTION_EVALUATION.name}:
        selection = [dg.AssetKey(CORRECTION_EVALUATION.name)]
        return [dg.RunRequest(job_name=CORRECTOR_JOB.name, asset_selection=selection, tags=tags)]
    tables.discard(CORRECTION_EVALUATION.name)
    # Dagster shows the titles as stale after any newer shard, even a complex one.
    titles, revisions = (
        instance.get_latest_materialization_event(dg.AssetKey(name))
        for name in (TITLES, REVISIONS.name)
    )
    if titles and revisions and titles.timestamp < revisions.timestamp:
        tables.add(TITLES)
    selection = list(map(dg.AssetKey, sorted(tables)))
    return [dg.RunRequest(job_name=DERIVE_JOB.name, asset_selection=selection, tags=tags)]


def list_derived_tables(targets: Sequence[str] = ()) -> list[str]:
    """Return the derived tables among `targets` and their ancestors, or those of `derive`."""
    selection = dg.AssetSelection.assets(*targets).upstream() if targets else DERIVE_JOB.selection
    return sorted({key.path[0] for key in selection.resolve(load_assets())} - SHARD_TABLE_NAMES)
