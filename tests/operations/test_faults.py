"""Kills, Ctrl-C, a full disk, and two runs on one home."""

import os
import shutil
import signal
import subprocess
import sys
import uuid

import pytest

from plainly.errors import PlainlyError
from plainly.storage.cleanup import remove_temp_files
from plainly.storage.home import create_home
from plainly.storage.lineage import BuildState
from plainly.storage.locks import list_live_runs, lock_home
from tests.helpers import query_rows, run_plainly
from tests.operations.helpers import (
    DECEMBER,
    NOVEMBER,
    build_snapshot_files,
    get_shard_mtimes,
    get_status,
    hash_tables,
    list_session_processes,
    publish_snapshots,
    run_mine,
    start_command,
    wait_until,
)


def test_after_kills_a_run_gives_the_same_tables_and_repeats_no_shard(november, mirror, tmp_path):
    home = create_home(tmp_path / "home")
    stalled = min(build_snapshot_files("simple", NOVEMBER))
    mirror.faults[stalled] = ["stall"]
    partial = home.root / f"downloads/simplewiki/{NOVEMBER}/{stalled}.part"
    points = {
        "in a download": lambda: partial.exists() and partial.stat().st_size,
        "in a shard's draft": lambda: any(home.tables_directory.glob("*/simple/.*.tmp")),
        "after the titles": home.get_table_path("simple_titles").exists,
        "among the rankings": home.get_table_path("topic_counts").exists,
        "after the lexicon": home.get_table_path("lexicon").exists,
    }
    finished = {}
    for point, is_reached in points.items():
        with start_command("mine", "--home", home.root, *mirror.options) as process:
            wait_until(lambda: is_reached() or process.poll() is not None)  # noqa: B023
            assert process.poll() is None, point
            process.kill()
            process.wait()
            wait_until(lambda: not list_session_processes(process), 30)
        missing = BuildState(home).list_missing_shards()
        for path, written in get_shard_mtimes(home.root).items():
            if f"{path.parent.name}/{path.stem}" not in missing:
                finished.setdefault(path, written)

    assert run_mine(home.root)["shards_read"] == []
    assert get_shard_mtimes(home.root) == finished
    assert hash_tables(home) == hash_tables(november)
    assert list(home.root.rglob(".*.tmp")) == []
    requested = [request.get("Range") for request in mirror.requests if request["name"] == stalled]
    assert [bool(range) for range in requested] == [False, True]


def test_spilled_data_is_cleared_unless_a_query_is_using_it(tmp_path):
    home = create_home(tmp_path)
    remaining, in_use = (home.scratch_directory / uuid.uuid4().hex / "spill" for _ in range(2))
    for file in (remaining, in_use):
        file.parent.mkdir()
        file.touch()
    with in_use.open():
        remove_temp_files(home)
        assert (remaining.parent.exists(), in_use.exists()) == (False, True)


def test_a_second_command_is_refused_and_ctrl_c_leaves_nothing_running(home, mirror):
    publish_snapshots(mirror, DECEMBER)
    files = build_snapshot_files("simple", DECEMBER)
    mirror.faults[min(files, key=lambda name: len(files[name]))] = ["stall"]
    before = len(get_shard_mtimes(home))
    with start_command("mine", "--home", home, *mirror.options, stderr=subprocess.PIPE) as process:
        wait_until(lambda: len(get_shard_mtimes(home)) == before + 5)
        with pytest.raises(PlainlyError, match="another plainly command is working"):
            run_mine(home)
        wait_until(
            lambda: "running" in [shard["state"] for shard in get_status(home)["shards"].values()]
        )
        assert len(list_session_processes(process)) > 1
        os.killpg(process.pid, signal.SIGINT)
        _, errors = process.communicate(timeout=20)
        wait_until(lambda: not list_session_processes(process), 20)
    assert process.returncode == 130
    assert "Traceback" not in errors
    assert sorted(shard["state"] for shard in get_status(home)["shards"].values()) == [
        "done",
        "missing",
        "missing",
    ]


def test_dagster_runs_and_commands_are_mutually_exclusive(tmp_path):
    home = create_home(tmp_path)
    script = (
        "import sys; from plainly.storage import home, locks\n"
        "with locks.lock_run(home.open_home(sys.argv[1]), 'a-run'): open(sys.argv[2], 'w'); input()"
    )
    working = tmp_path / "working"
    with lock_home(home):
        run = subprocess.Popen(
            [sys.executable, "-c", script, home.root, working], stdin=subprocess.PIPE
        )
        wait_until(lambda: list_live_runs(home))
        with pytest.raises(subprocess.TimeoutExpired):
            run.wait(0.5)
        assert not working.exists()
    wait_until(working.exists)
    with pytest.raises(PlainlyError, match="a Dagster run is working"), lock_home(home):
        pass
    run.kill()
    run.communicate()
    with lock_home(home):
        assert list_live_runs(home) == set()


@pytest.fixture
def small_disk(tmp_path):
    disk = tmp_path / "disk"
    disk.mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=32m", "tmpfs", disk]
    if sys.platform != "linux" or subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("this user cannot mount a small file system")
    yield disk
    subprocess.run(["umount", "--lazy", disk], check=True)


def test_a_full_disk_is_named_and_loses_nothing(november, small_disk):
    home = shutil.copytree(november, small_disk / "home")
    before = query_rows(home, "FROM lexicon")
    filler_file = small_disk / "ballast"
    # Too little for the settings, and then too little for Dagster's database.
    for free_bytes in (0, 300_000):
        filler_file.unlink(missing_ok=True)
        filler_file.write_bytes(bytes(shutil.disk_usage(small_disk).free - free_bytes))
        result = run_plainly("mine", "--home", home, "--paper")
        assert result.returncode == 1
        [message] = [line for line in result.stderr.splitlines() if "ranking with" not in line]
        assert str(home) in message and ("disk is full" in message or "No space left" in message)
        assert query_rows(home, "FROM lexicon") == before
    filler_file.unlink()
    assert run_mine(home, "--reset-settings")["shards_read"] == []
    assert hash_tables(home) == hash_tables(november)
