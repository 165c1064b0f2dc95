"""The schedule and the sensors, tick by tick. test_daemon.py has the real daemon run them."""

import time

import dagster as dg
import pytest

from plainly.pipelines import sensors
from plainly.pipelines.definitions import build_definitions
from plainly.pipelines.instance import open_instance
from plainly.storage.home import open_home
from plainly.storage.locks import lock_run
from plainly.storage.manifest import read_manifest
from tests.operations.dagster_ui import set_short_poll_intervals
from tests.operations.helpers import (
    DECEMBER,
    NOVEMBER,
    build_snapshot_files,
    get_status,
    invoke_command,
    publish_snapshots,
)


class TickRunner:
    def __init__(self, home, instance):
        self.home, self.instance = home, instance
        self.definitions = build_definitions(home)
        self.cursors = {}

    def evaluate_sensor(self, name):
        context = dg.build_sensor_context(
            cursor=self.cursors.get(name),
            definitions=self.definitions,
            resources=self.definitions.resources,
            instance_ref=self.instance.get_ref(),
        )
        with context:
            result = self.definitions.resolve_sensor_def(name).evaluate_tick(context)
        self.cursors[name] = result.cursor
        for request in result.dynamic_partitions_requests:
            if isinstance(request, dg.AddDynamicPartitionsRequest):
                self.instance.add_dynamic_partitions("shards", request.partition_keys)
        return result.run_requests

    def evaluate_schedule(self):
        schedule = self.definitions.resolve_schedule_def("monthly_snapshots")
        with dg.build_schedule_context(
            self.instance, resources=self.definitions.resources
        ) as context:
            return schedule.evaluate_tick(context).run_requests

    def execute_run(self, request, job=None):
        return (
            self.definitions.resolve_job_def(job or request.job_name)
            .execute_in_process(
                instance=self.instance,
                partition_key=request.partition_key,
                asset_selection=request.asset_selection,
                tags=request.tags,
                raise_on_error=False,
            )
            .success
        )

    def run_backfill(self):
        return {
            request.partition_key: self.execute_run(request)
            for request in self.evaluate_sensor("catch_up")
        }


@pytest.fixture
def tick_runner(home):
    set_short_poll_intervals(home)
    with open_instance(open_home(home)) as instance:
        yield TickRunner(open_home(home), instance)


def get_snapshot_dates(home):
    return [snapshot.date for snapshot in read_manifest(home).snapshots.values()]


def test_nothing_starts_until_it_is_turned_on(tick_runner, mirror, home):
    invoke_command("follow", "--home", home, *mirror.options)
    invoke_command("follow", "--home", home, "--off")
    tick_runner.home.get_table_path("lexicon").unlink()
    assert not any(
        map(tick_runner.evaluate_sensor, ["new_snapshots", "watched_folders", "catch_up"])
    )
    assert not tick_runner.evaluate_schedule()
    assert not tick_runner.execute_run(dg.RunRequest(), "register_snapshots")
    assert mirror.requests == []


def test_the_sensor_waits_for_both_wikis_and_the_schedule_does_not(tick_runner, mirror, home):
    invoke_command("follow", "--home", home, *mirror.options)
    assert tick_runner.evaluate_sensor("new_snapshots")
    requested = len(mirror.requests)
    assert not tick_runner.evaluate_sensor("new_snapshots") and len(mirror.requests) == requested

    publish_snapshots(mirror, DECEMBER, ["simple"])
    time.sleep(1)
    assert not tick_runner.evaluate_sensor("new_snapshots") and len(mirror.requests) > requested
    publish_snapshots(mirror, DECEMBER, ["complex"])
    time.sleep(1)
    assert tick_runner.evaluate_sensor("new_snapshots")

    del mirror.files[mirror.add_export("enwiki", DECEMBER, {}) + "SHA256SUMS"]
    [request] = tick_runner.evaluate_schedule()
    assert tick_runner.execute_run(request, "register_snapshots")
    assert get_snapshot_dates(tick_runner.home) == [DECEMBER, NOVEMBER]
    assert tick_runner.instance.get_dynamic_partitions("shards") != []
    assert set(tick_runner.instance.get_dynamic_partitions("shards")) == set(
        get_status(home)["shards"]
    )


def test_dropped_files_are_mined_and_a_failed_one_is_retried_alone(tick_runner, home, tmp_path):
    directory = tmp_path / "dropped"
    directory.mkdir()
    invoke_command("follow", "--home", home, "--simple", directory)
    (first, good), (second, repaired) = build_snapshot_files("simple", DECEMBER).items()
    first_file, second_file = (
        f"simple/{name.removesuffix('.xml.bz2')}" for name in (first, second)
    )

    for name, content in [(first, good), (second, repaired[:100])]:
        (directory / name).write_bytes(content)
        tick_runner.evaluate_sensor("watched_folders")
        assert get_snapshot_dates(tick_runner.home) == [NOVEMBER, NOVEMBER], (
            "the directory is still changing"
        )
    tick_runner.evaluate_sensor("watched_folders")
    assert tick_runner.run_backfill() == {first_file: True, second_file: False}
    assert tick_runner.run_backfill() == {second_file: False}
    assert tick_runner.run_backfill() == {}, "the third attempt waits"
    assert second in get_status(home)["shards"][second_file]["error"]
    assert get_status(home)["lexicon"]["snapshots"], "the last good lexicon stays"

    (directory / second).write_bytes(repaired)
    tick_runner.evaluate_sensor("watched_folders")
    tick_runner.evaluate_sensor("watched_folders")
    assert tick_runner.run_backfill() == {second_file: True}
    [rankings] = tick_runner.evaluate_sensor("catch_up")
    assert dg.AssetKey("lexicon") in rankings.asset_selection
    assert [path.read_bytes() for path in sorted(directory.iterdir())] == [good, repaired]


def test_a_watched_directory_waits_for_the_files_that_its_list_names(tick_runner, home, tmp_path):
    directory = tmp_path / "dropped"
    directory.mkdir()
    invoke_command("follow", "--home", home, "--simple", directory)
    (directory / "SHA256SUMS").write_text("".join(f"{'0' * 64}  {letter}.xml\n" for letter in "ab"))
    for name in "ab":
        assert get_snapshot_dates(tick_runner.home) == [NOVEMBER, NOVEMBER]
        (directory / f"{name}.xml").touch()
        tick_runner.evaluate_sensor("watched_folders")
        tick_runner.evaluate_sensor("watched_folders")
    assert list(read_manifest(tick_runner.home).shards) == ["simple/a", "simple/b"]


def test_a_complex_shard_refuses_to_run_before_the_titles(tick_runner, mirror, home):
    invoke_command("follow", "--home", home, *mirror.options)
    publish_snapshots(mirror, DECEMBER)
    assert tick_runner.execute_run(dg.RunRequest(), "register_snapshots")
    job = tick_runner.definitions.resolve_job_def("extract")
    with pytest.raises(dg.Failure, match="simple_titles is missing or out of date"):
        job.execute_in_process(
            instance=tick_runner.instance, partition_key=f"complex/complexwiki-{DECEMBER}-p1p1"
        )
    assert mirror.list_downloads() == []


def test_only_a_run_whose_process_has_died_is_failed(tick_runner, monkeypatch):
    job = tick_runner.definitions.resolve_job_def("derive")
    dead, alive = (
        tick_runner.instance.create_run_for_job(job, status=dg.DagsterRunStatus.STARTED)
        for _ in range(2)
    )
    for run in (dead, alive):
        tick_runner.instance.report_engine_event("Started.", run)
    tick_runner.evaluate_sensor("fail_dead_runs")
    assert not tick_runner.instance.get_run_by_id(dead.run_id).is_finished
    monkeypatch.setattr(sensors, "GRACE_SECONDS", 0)
    with lock_run(tick_runner.home, alive.run_id):
        tick_runner.evaluate_sensor("fail_dead_runs")
    statuses = [
        tick_runner.instance.get_run_by_id(run.run_id).status.value for run in (dead, alive)
    ]
    assert statuses == ["FAILURE", "STARTED"]


def test_a_setting_outdates_just_the_tables_that_follow_from_it(home):
    def get_versions():
        specs = build_definitions(open_home(home)).resolve_all_asset_specs()
        return {spec.key.to_user_string(): spec.code_version for spec in specs}

    before, file = get_versions(), home / "settings.json"
    file.write_text(file.read_text().replace('"random_seed": 0', '"random_seed": 1'))
    assert {name for name, version in get_versions().items() if version != before[name]} == {
        "random_ranking"
    }
    report = get_status(home)
    graph = build_definitions(open_home(home)).resolve_asset_graph()
    following = dg.AssetSelection.assets("random_ranking").downstream().resolve(graph)
    stale = {name for name, table in report["tables"].items() if table["state"] == "out of date"}
    assert stale == {key.to_user_string() for key in following}
    assert "topic_counts" not in stale
    assert all(shard["state"] == "done" for shard in report["shards"].values())


def test_dagster_reads_its_configuration_from_a_path_with_special_characters(tick_runner, home):
    assert not tick_runner.instance.telemetry_enabled
    assert tick_runner.instance.get_runs_count() > 0
    assert [path.name for path in home.parent.iterdir()] == [home.name]
