"""A table that fails its checks is not published, and nothing downstream goes on without it."""

import os
import shutil
import sys
from pathlib import Path

import dagster as dg
import pytest

from plainly.demo import write_demo
from plainly.pipelines.definitions import build_definitions
from plainly.pipelines.instance import open_instance, sync_partitions
from plainly.pipelines.jobs import load_assets
from plainly.storage import database
from plainly.storage.home import create_home, open_home
from plainly.storage.manifest import activate_manifest
from plainly.storage.settings import RankingSettings, read_settings, update_settings
from tests.assets.invalid_location import build_invalid_definitions
from tests.helpers import find_free_port
from tests.operations.dagster_ui import DagsterUI, set_short_poll_intervals
from tests.operations.helpers import hash_tables, run_mine, start_command, wait_until

SIMPLE, COMPLEX = "simple/simple-demo", "complex/complex-demo"


def execute_assets(definitions, home, job, *assets, partition=None):
    with open_instance(home) as instance:
        sync_partitions(instance, home)
        return definitions.resolve_job_def(job).execute_in_process(
            instance=instance,
            partition_key=partition,
            asset_selection=list(map(dg.AssetKey, assets)) or None,
            raise_on_error=False,
        )


def list_materialized(result):
    return [event.asset_key.path[0] for event in result.get_asset_materialization_events()]


def list_failed_checks(result):
    return [
        check.asset_key.path[0]
        for check in result.get_asset_check_evaluations()
        if not check.passed
    ]


def get_error(result):
    return result.get_step_failure_events()[0].step_failure_data.error.to_string()


def read_files(home):
    return {path: path.read_bytes() for path in home.tables_directory.rglob("*") if path.is_file()}


@pytest.fixture
def unmined_home(tmp_path):
    home = create_home(tmp_path / "home")
    activate_manifest(home, write_demo(home))
    return home


def test_a_failed_check_blocks_downstream_assets_in_the_same_and_later_runs(demo_copy, monkeypatch):
    home = open_home(demo_copy)
    before = read_files(home)
    update_settings(home, ranking=RankingSettings(min_editing_topics=3))
    real = database.read_sql
    swapped = ("coalesce(in_simple, 0) AS", "1 AS")
    monkeypatch.setattr(database, "read_sql", lambda name: real(name).replace(*swapped))

    same = execute_assets(
        build_definitions(home), home, "derive", "topic_counts", "edit_probabilities"
    )
    assert (list_materialized(same), list_failed_checks(same)) == ([], ["topic_counts"])
    assert "no more simple topics edit A than contain it" in get_error(same)

    later = execute_assets(build_definitions(home), home, "derive", "edit_probabilities")
    assert list_materialized(later) == []
    assert "topic_counts is missing or out of date" in get_error(later)
    assert read_files(home) == before


def test_a_failed_shard_publishes_none_of_its_tables_and_is_named_downstream(unmined_home):
    definitions = build_invalid_definitions(unmined_home)
    good = execute_assets(definitions, unmined_home, "extract", partition=SIMPLE)
    events = good.get_asset_materialization_events()
    metadata = {event.asset_key.path[0]: event.materialization.metadata for event in events}
    assert metadata["dump"]["revisions read"].value == 220
    assert metadata["dump"]["preview"].records
    assert [name for name in metadata if "dropped/not_article" in metadata[name]] == ["dump"]
    assert [name for name in metadata if "dropped/reordering" in metadata[name]] == [
        "edit_instances"
    ]
    [check] = (c for c in good.get_asset_check_evaluations() if c.asset_key.path == ["dump"])
    assert {"expectation": "revisions is at least 0", "passed": "True", "observed": "220"} in [
        record.data for record in check.metadata["expectations"].records
    ]
    before = read_files(unmined_home)

    bad = execute_assets(definitions, unmined_home, "extract", partition=COMPLEX)
    assert (list_materialized(bad), list_failed_checks(bad)) == ([], ["edit_instances"])
    downstream = execute_assets(definitions, unmined_home, "derive", "counted_edits")
    assert f"out of date for {COMPLEX}" in get_error(downstream)
    assert read_files(unmined_home) == before


def test_a_failed_check_blocks_downstream_assets_in_a_backfill(unmined_home, tmp_path):
    set_short_poll_intervals(unmined_home.root)
    with open_instance(unmined_home) as instance:
        sync_partitions(instance, unmined_home)
    port = find_free_port()
    ui = DagsterUI(port)
    location = ["-m", "tests.assets.invalid_location", "-a", "load_definitions"]
    environment = {
        "PLAINLY_HOME": str(unmined_home.root),
        "DAGSTER_HOME": str(unmined_home.dagster_directory),
    }
    log = (tmp_path / "log").open("w")
    options = {
        "env": os.environ | environment,
        "cwd": Path(__file__).parents[2],
        "stdout": log,
        "stderr": log,
    }
    scripts = Path(sys.executable).parent
    with (
        log,
        start_command(
            "--port", port, *location, command=[scripts / "dagster-webserver"], **options
        ),
        start_command("run", *location, command=[scripts / "dagster-daemon"], **options),
    ):
        wait_until(ui.is_up, interval=0.5)
        assets = "dump revisions topic_sentences aligned_sentences edit_instances counted_edits"
        backfill = ui.execute_query(
            """mutation ($assets: [AssetKeyInput!]) {
                launchPartitionBackfill(
                    backfillParams: {assetSelection: $assets, allPartitions: true}
                ) { ... on LaunchBackfillSuccess { backfillId } }
            }""",
            assets=[{"path": [name]} for name in assets.split()],
        )["launchPartitionBackfill"]["backfillId"]

        def get_outcome():
            query = """query ($id: String!) {
                partitionBackfillOrError(backfillId: $id) { ... on PartitionBackfill { status } }
            }"""
            status = ui.execute_query(query, id=backfill)["partitionBackfillOrError"]["status"]
            return status.startswith("COMPLETED") and status

        assert wait_until(get_outcome, interval=1) == "COMPLETED_FAILED"
    assert {path.stem for path in read_files(unmined_home)} == {"simple-demo"}


def test_launchpad_settings_have_the_effect_of_command_line_options(demo_copy, tmp_path):
    run_mine(other := shutil.copytree(demo_copy, tmp_path / "other"), "--alpha", 0.25, "--paper")
    home = open_home(demo_copy)

    def launch_run(**options):
        with open_instance(home) as instance:
            job = build_definitions(home).resolve_job_def("derive")
            return job.execute_in_process({"resources": {"ranking": {"config": options}}}, instance)

    with pytest.raises(dg.Failure, match="alpha must be between 0 and 1"):
        launch_run(alpha=2.0)
    result = launch_run(alpha=0.25, count_reverts=True)
    assert hash_tables(home) == hash_tables(other)
    assert read_settings(home) == read_settings(open_home(other))
    assert run_mine(demo_copy)["tables_made"] == []
    versions = {
        spec.key: spec.code_version for spec in build_definitions(home).resolve_all_asset_specs()
    }
    for event in result.get_asset_materialization_events():
        assert event.materialization.tags["dagster/code_version"] == versions[event.asset_key]


def test_the_graph_has_no_implied_edge_and_still_orders_every_input():
    specs = [spec for asset in load_assets() for spec in asset.specs]
    parents = {spec.key.path[0]: {dep.asset_key.path[0] for dep in spec.deps} for spec in specs}
    assert parents["report"] == {"evaluation", "article_evaluation"}
    assert parents["lexicon"] == {"phrase_complexity", "spam_estimates", "em_ranking"}
    for spec in specs:
        upstream = dg.AssetSelection.assets(spec.key).upstream().resolve(load_assets())
        assert set(spec.metadata["inputs"]) <= {key.path[0] for key in upstream}
