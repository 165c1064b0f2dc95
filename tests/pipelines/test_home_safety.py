"""Mistakes and faults, through the command line: none may lose or hide anything."""

import json
import resource
import socket
import subprocess
import sys

import pyarrow.parquet as pq
import pytest

from plainly.demo.histories import build_demo_dump
from tests.helpers import query_rows, run_failing, run_plainly
from tests.operations.helpers import get_status, hash_tables, invoke_command, run_mine
from tests.synthetic_wikis import SIMPLE, write_wiki

PATCHED_COMMAND = """
import sys
from plainly.storage import database
from plainly.pipelines.cli import main
read, old, new = database.read_sql, sys.argv.pop(1), sys.argv.pop(1)
database.read_sql = lambda name: read(name).replace(old, new)
main()
"""


def read_files(directory):
    return {path: path.read_bytes() for path in directory.rglob("*") if path.is_file()}


def corrupt_data_page(path):
    """Flip one bit at the end of the first column's data, and leave the footer valid."""
    column = pq.read_metadata(path).row_group(0).column(0)
    start = column.dictionary_page_offset or column.data_page_offset
    content = bytearray(path.read_bytes())
    content[start + column.total_compressed_size - 2] ^= 1
    path.write_bytes(content)


def limit_memory():
    resource.setrlimit(resource.RLIMIT_DATA, (4 << 30, 4 << 30))


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("max(draw) AS score", "2 AS score", "random_ranking failed its checks"),
        ("max(draw) AS score", "min(source)::INT AS score", "Could not convert"),
    ],
)
def test_an_error_in_a_derived_table_is_reported(demo_copy, old, new, cause):
    before = query_rows(demo_copy, "FROM random_ranking")
    command = [sys.executable, "-c", PATCHED_COMMAND, old, new, "mine", "--random-seed=1"]
    result = subprocess.run(
        [*command, "--home", demo_copy],
        capture_output=True,
        text=True,
        timeout=200,
        preexec_fn=limit_memory,
    )
    assert (result.returncode, "Traceback" in result.stderr) == (1, False), result.stderr
    assert "random_ranking" in result.stderr and cause in result.stderr
    assert cause in get_status(demo_copy)["tables"]["random_ranking"]["error"]
    assert query_rows(demo_copy, "FROM random_ranking") == before


@pytest.mark.parametrize("command", ["mine --demo", "follow --simple .", "articles train a.txt"])
def test_a_directory_with_other_files_is_not_made_a_home(tmp_path, command):
    (tmp_path / "report.html").write_text("My own report.")
    (tmp_path / "a.txt").write_text("The dog saw a cat.")
    before = read_files(tmp_path)
    assert "not empty and is not a plainly home" in run_failing(
        *command.split(), "--home=.", cwd=tmp_path
    )
    assert read_files(tmp_path) == before


def test_real_dumps_survive_the_demo_a_failed_call_and_their_own_deletion(tmp_path):
    home, dump = tmp_path / "home", write_wiki(tmp_path / "old" / "wiki.xml", SIMPLE)
    run_mine(home, "--simple", dump)
    before = hash_tables(home)
    dump.unlink()
    assert "the demo would replace their lexicon" in run_failing("mine", "--demo", "--home", home)

    # The new directory's valid file has the same name as the deleted dump.
    write_wiki(tmp_path / "new" / "wiki.xml", SIMPLE[:1])
    (tmp_path / "new" / "bad.xml").write_text(build_demo_dump("simple")[:5000])
    errors = run_failing("mine", "--simple", tmp_path / "new", "--alpha=0.2", "--home", home)
    assert "bad.xml" in errors and "still uses its previous inputs" in errors
    assert hash_tables(home) == before
    assert get_status(home)["up_to_date"]
    result = run_plainly("mine", "--home", home, "--paper")
    assert (
        result.returncode == 0 and "simple/wiki" in result.stderr and "stay in use" in result.stderr
    )


def test_a_first_call_that_fails_names_the_shard_in_status_and_sql(tmp_path):
    (bad := tmp_path / "bad.xml").write_text("<html>")
    run_failing("mine", "--simple", bad, "--home", tmp_path / "home")
    assert "not a MediaWiki" in get_status(tmp_path / "home")["shards"]["simple/bad"]["error"]
    assert "simple/bad" in run_failing("sql", "FROM revisions", "--home", tmp_path / "home")


def test_ranking_settings_are_remembered_until_they_are_reset(demo_copy):
    def read_ranking():
        stored = json.loads((demo_copy / "settings.json").read_text())["ranking"]
        return stored["alpha"], stored["random_seed"]

    run_mine(demo_copy, "--alpha", 0.5)
    result = run_plainly("mine", "--home", demo_copy)
    assert "made 0 tables" in result.stdout and "alpha=0.5;" in result.stderr
    run_mine(demo_copy, "--random-seed", 3)
    assert read_ranking() == (0.5, 3)
    run_mine(demo_copy, "--reset-settings", "--random-seed", 4)
    assert read_ranking() == (1, 4)


def test_damaged_files_are_reported_and_repaired(demo_copy):
    before = hash_tables(demo_copy)
    (page := demo_copy / "report.html").unlink()
    assert not get_status(demo_copy)["up_to_date"]
    assert run_mine(demo_copy)["tables_made"] == ["report"]
    assert page.exists()

    for name in ("tables/lexicon", "tables/article_model", "lexicons/latest"):
        corrupt_data_page(demo_copy / f"{name}.parquet")
    assert get_status(demo_copy)["tables"]["lexicon"]["state"] == "damaged"
    for command in (["lookup", "utilize"], ["export"], ["evaluate"], ["sql", "FROM lexicon"]):
        assert "lexicon.parquet is damaged" in run_failing(*command, "--home", demo_copy)
    assert "damaged" in run_failing("articles", "restore", "--home", demo_copy, input="")
    corrupt_data_page(demo_copy / "tables/revisions/simple/simple-demo.parquet")
    assert "simple/simple-demo" in run_failing("sql", "FROM revisions", "--home", demo_copy)
    assert run_mine(demo_copy)["shards_read"] == ["simple/simple-demo"]
    assert hash_tables(demo_copy) == before


def test_a_lost_secret_is_never_replaced_silently(demo_copy):
    (demo_copy / "secret").unlink()
    (demo_copy / "tables/dump/simple/simple-demo.parquet").unlink()
    assert "secret is missing" in run_failing("mine", "--home", demo_copy)


def test_ui_refuses_a_port_that_is_in_use(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as server:
        port = server.getsockname()[1]
        errors = run_failing("ui", "--port", port, "--home", tmp_path / "home", timeout=60)
    assert f"127.0.0.1:{port}: Address already in use" in errors
    assert not (tmp_path / "home").exists()


def test_a_read_only_home_can_be_read(demo_copy):
    (demo_copy / "tables/report.parquet").unlink()
    if subprocess.run(
        ["mount", "-o", "bind,ro", demo_copy, demo_copy], capture_output=True
    ).returncode:
        pytest.skip("this user cannot mount a read-only file system")
    try:
        assert "missing      report" in invoke_command("status", "--home", demo_copy)
        assert "utilize → use" in invoke_command("lookup", "utilize", "--home", demo_copy)
        assert (
            invoke_command("sql", "SELECT count(*) > 0 AS n FROM revisions", "--home", demo_copy)
            == "n\ntrue\n"
        )
        assert "Read-only" in run_failing("mine", "--home", demo_copy)
    finally:
        subprocess.run(["umount", "--lazy", demo_copy], check=True)


def test_a_memory_budget_below_the_floor_is_refused_before_a_home_is_made(tmp_path):
    errors = run_failing("mine", "--demo", "--memory-mb", 250, "--home", tmp_path / "home")
    assert "must be at least 1,800" in errors and not (tmp_path / "home").exists()
