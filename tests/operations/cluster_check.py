"""Real PostgreSQL and Redis, two workers and a kill. `make cluster-test` runs this file."""

import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import ExitStack, suppress
from pathlib import Path

import psutil
import pytest
from redis import Redis

from plainly.storage.home import open_home
from plainly.storage.locks import list_live_runs
from plainly.storage.manifest import read_manifest
from tests.helpers import find_free_port, query_rows
from tests.operations.dagster_ui import set_short_poll_intervals, start_dagster_ui
from tests.operations.helpers import (
    DECEMBER,
    build_snapshot_files,
    get_status,
    hash_tables,
    invoke_command,
    kill_session,
    list_session_processes,
    start_command,
    wait_until,
)
from tests.synthetic_wikis import activate_dumps

BACKFILL = """mutation ($selection: LaunchBackfillParams!) {
    launchPartitionBackfill(backfillParams: $selection) {
        ... on LaunchBackfillSuccess { backfillId }
    }
}"""
STATE = """query ($id: String!) {
    partitionBackfillOrError(backfillId: $id) { ... on PartitionBackfill { status } }
}"""


def find_program(name):
    debian = sorted(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"))
    return shutil.which(name) or (debian and debian[-1]) or pytest.fail(f"install {name} first")


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture
def servers(monkeypatch):
    postgres, redis = find_free_port(), find_free_port()
    with tempfile.TemporaryDirectory() as directory, ExitStack() as stack:
        options = {"cwd": directory, "stdout": subprocess.DEVNULL}
        if os.getuid() == 0:
            # PostgreSQL refuses to run as root.
            shutil.chown(directory, "nobody")
            options["user"] = "nobody"
        initdb = [
            find_program("initdb"),
            "-D",
            "data",
            "-U",
            "plainly",
            "-A",
            "trust",
            "-E",
            "UTF8",
        ]
        subprocess.run([*initdb, "--no-sync"], check=True, **options)
        commands = {
            postgres: [
                find_program("postgres"),
                "-D",
                "data",
                "-h",
                "127.0.0.1",
                "-k",
                "",
                "-F",
                "-p",
            ],
            redis: [find_program("redis-server"), "--bind", "127.0.0.1", "--save", "", "--port"],
        }
        for port, command in commands.items():
            stack.enter_context(start_command(port, command=command, **options))
            wait_until(lambda: is_listening(port), 60)  # noqa: B023
        url = f"postgresql://plainly@127.0.0.1:{postgres}/postgres"
        monkeypatch.setenv("PLAINLY_POSTGRES_URL", url)
        monkeypatch.setenv("PLAINLY_REDIS_URL", f"redis://127.0.0.1:{redis}/0")
        yield


@pytest.fixture(params=["small", "replay"])
def dumps(request, tmp_path):
    if request.param == "replay":
        return request.getfixturevalue("reference_data") / "replay"
    for role in ("simple", "complex"):
        (tmp_path / role).mkdir()
        for name, content in build_snapshot_files(role, DECEMBER).items():
            (tmp_path / role / name).write_bytes(content)
    return tmp_path


def is_in_a_shard(worker):
    for process in list_session_processes(worker):
        with suppress(psutil.Error):
            if any("/scratch/shards/" in file.path for file in process.open_files()):
                return True
    return False


def test_a_backfill_that_loses_a_worker_gives_one_machines_tables(dumps, servers, tmp_path):
    single_machine, shared = tmp_path / "alone", tmp_path / "shared"
    invoke_command("cluster", "setup", "--home", shared, "--runs", 2)
    home = open_home(shared)
    activate_dumps(home, [dumps / "simple"], [dumps / "complex"])
    set_short_poll_intervals(shared)
    shards = list(read_manifest(home).shards)

    with ExitStack() as stack:
        log = stack.enter_context((tmp_path / "workers.log").open("w"))
        worker = ("cluster", "worker", "--home", shared, "--runs", 1)
        killed_worker, _ = (
            stack.enter_context(start_command(*worker, stdout=log, stderr=log)) for _ in "12"
        )
        ui = stack.enter_context(start_dagster_ui(shared, tmp_path / "ui.log"))
        assets = ui.execute_query("{ assetNodes { assetKey { path } partitionKeys } }")[
            "assetNodes"
        ]
        wait_until(
            lambda: "'" + shards[0] in str(ui.execute_query("{ assetNodes { partitionKeys } }")),
            interval=1,
        )
        selection = {
            "assetSelection": [asset["assetKey"] for asset in assets],
            "partitionNames": shards,
        }
        backfill = ui.execute_query(BACKFILL, selection=selection)["launchPartitionBackfill"][
            "backfillId"
        ]

        wait_until(lambda: list_live_runs(home) and is_in_a_shard(killed_worker), interval=0.1)
        kill_session(killed_worker)
        # If a task's state expired, Dagster's run monitor would fail a long run.
        backend = Redis.from_url(os.environ["PLAINLY_REDIS_URL"])
        assert {backend.ttl(key) for key in backend.keys("celery-task-meta-*")} == {-1}
        invoke_command(
            "mine",
            "--home",
            single_machine,
            "--simple",
            dumps / "simple",
            "--complex",
            dumps / "complex",
        )

        def get_state():
            return ui.execute_query(STATE, id=backfill)["partitionBackfillOrError"]["status"]

        wait_until(lambda: get_state() != "REQUESTED", 3000, 1)
        assert get_state() == "COMPLETED_SUCCESS"
        [interrupted] = [key for _, key, end in ui.list_runs() if end == "FAILURE"]
        assert sorted(key for _, key, _ in ui.list_runs() if key) == sorted([*shards, interrupted])

    assert get_status(shared)["up_to_date"]
    assert query_rows(shared, "FROM correction_evaluation") == []
    home.get_table_path("correction_evaluation").unlink()  # `mine` does not build it.
    assert hash_tables(shared) == hash_tables(single_machine)
