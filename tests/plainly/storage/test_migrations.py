"""A format 1 home, made by commit e802e03 with scripts/build_format_1_home.py."""

import json
import shutil
import tarfile
from itertools import count
from pathlib import Path

import duckdb
import pytest

from plainly import lookup
from plainly.demo.histories import build_demo_dump
from plainly.extraction.privacy import hash_contributor, key_contributor
from plainly.storage.home import open_home
from tests.helpers import query_rows, run_plainly
from tests.operations.helpers import get_status, invoke_command, run_mine

ARCHIVE = Path(__file__).parents[2] / "fixtures/format-1-home.tar.xz"
UNKEYED_ADDRESS = hash_contributor("wiki.example", "192.0.2.7")
PERSONAL_COLUMNS = ("contributor", "comment", "editor_comment")


def unpack_home(directory):
    with tarfile.open(ARCHIVE) as archive:
        archive.extractall(directory)
    return directory / "home"


def read_stored_tables(home):
    """Return the rows of every Parquet file, without the columns that the migration rewrites."""
    columns = f"COLUMNS(lambda name: name NOT IN {PERSONAL_COLUMNS})"
    return {
        path.relative_to(home): duckdb.sql(f"SELECT {columns} FROM '{path}'").fetchall()
        for path in home.rglob("*.parquet")
    }


def assert_keyed_once(home):
    expected = key_contributor(UNKEYED_ADDRESS, (home / "secret").read_bytes())
    for table in ("revisions", "counted_edits", "edit_fates"):
        query = f"SELECT contributor FROM {table} WHERE wiki = 'wiki.example' AND revision_id = 2"
        assert query_rows(home, query) == [(expected,)]


@pytest.fixture
def old_home(tmp_path):
    return unpack_home(tmp_path)


def test_the_migration_removes_personal_data_and_nothing_else(old_home):
    before = read_stored_tables(old_home)

    def read_event_log():
        return b"".join(path.read_bytes() for path in old_home.glob("dagster/history/runs/*"))

    assert UNKEYED_ADDRESS.encode() in read_event_log()
    assert lookup("utilize", old_home)[0].target == "use"
    assert (old_home / "plainly-format").read_text() == "2\n"
    assert (old_home / "secret").stat().st_mode & 0o777 == 0o600
    assert read_stored_tables(old_home) == before
    assert_keyed_once(old_home)
    query = "SELECT {} FROM {} WHERE wiki = 'wiki.example' AND revision_id > 1 ORDER BY revision_id"
    assert query_rows(old_home, query.format("comment", "revisions")) == [
        ("simpler, [user]",),
        ("ask [user]",),
    ]
    assert query_rows(old_home, query.format("editor_comment", "edit_fates")) == [
        ("simpler",),
        ("ask",),
    ]
    for personal in (UNKEYED_ADDRESS, "ann_lee", "mail.example"):
        assert personal.encode() not in read_event_log()


def test_an_interruption_at_any_rename_leaves_a_home_that_migrates(tmp_path, monkeypatch):
    import os

    replace = os.replace
    for allowed in count():
        home, remaining = unpack_home(tmp_path / str(allowed)), iter(range(allowed))

        def replace_or_interrupt(source, target, remaining=remaining):
            if next(remaining, None) is None:
                raise KeyboardInterrupt
            replace(source, target)

        with monkeypatch.context() as patch:
            patch.setattr(os, "replace", replace_or_interrupt)
            try:
                open_home(home)
                break
            except KeyboardInterrupt:
                pass
        open_home(home)
        assert_keyed_once(home)
        assert not (home / "migration").exists()
    assert allowed > 10


def test_every_command_works_and_nothing_is_lost(old_home, tmp_path, monkeypatch):
    monkeypatch.setenv("PLAINLY_HOME", str(old_home))
    monkeypatch.chdir(tmp_path)
    settings = json.loads((old_home / "settings.json").read_text())
    settings["articles"]["model"] = "FacebookAI/roberta-base"
    settings["memory_budget_mb"] = None
    kept = ("edit_model_estimates", "random_ranking", "tagged_sentences")
    pairs = "SELECT source, target, instances FROM lexicon"
    old_pairs = set(query_rows(old_home, pairs))
    before = {
        name: duckdb.sql(f"FROM '{old_home}/tables/{name}.parquet'").fetchall() for name in kept
    }
    Path("notes.txt").write_text("We utilize water.")
    Path("marked.txt").write_text("## army wanted bread.")
    Path("corpus.txt").write_text("The mayor wanted an umbrella.")

    def assert_commands_work():
        assert "utilize → use" in invoke_command("lookup", "utilize")
        assert "nothing simpler" in invoke_command("lookup", "frequently"), "the judgment is kept"
        assert "utilize → use" in invoke_command("suggest", "notes.txt")
        assert "utilize,use" in invoke_command("export")
        assert "The lists hold 2 pairs" in invoke_command("evaluate")
        assert invoke_command("sql", "SELECT count(DISTINCT shard) AS n FROM revisions") == "n\n3\n"
        assert (
            invoke_command("articles", "restore", "marked.txt", "--unmarked")
            == "The army wanted some bread."
        )
        assert "accuracy 100.00% of 2" in invoke_command("articles", "evaluate", "corpus.txt")
        assert {shard["state"] for shard in get_status(old_home)["shards"].values()} == {"done"}
        invoke_command("sheets", "export", "round")
        shutil.rmtree("round")
        invoke_command("follow", "--off")

    assert_commands_work()
    result = run_plainly("mine")
    assert result.returncode == 0, result.stderr
    assert "simple/personal" in result.stderr and "stay in use" in result.stderr
    assert "alpha=0.5, random_seed=7" in result.stderr
    assert get_status(old_home)["up_to_date"]
    assert {name: query_rows(old_home, f"FROM {name}") for name in kept} == before
    assert old_pairs <= set(query_rows(old_home, pairs))
    assert json.loads((old_home / "settings.json").read_text()) == settings
    assert_commands_work()
    invoke_command("sheets", "forget")
    assert "frequently → often" in invoke_command("lookup", "frequently")
    assert "always the" in invoke_command("articles", "train", "--wikis")


def test_a_dump_that_still_exists_is_extracted_again_with_the_same_keys(old_home, tmp_path):
    query = (
        "SELECT revision_id, contributor FROM revisions WHERE shard = 'simple/simple' ORDER BY 1"
    )
    migrated = query_rows(old_home, query)
    (dump := tmp_path / "simple.xml").write_text(build_demo_dump("simple"), encoding="utf-8")
    manifest = old_home / "manifest.json"
    manifest.write_text(manifest.read_text().replace("/srv/example/simple.xml", str(dump)))
    assert run_mine(old_home)["shards_read"] == ["simple/simple"]
    assert query_rows(old_home, query) == migrated


def test_a_stored_setting_that_could_never_work_is_dropped(old_home):
    path = old_home / "settings.json"
    path.write_text(path.read_text().replace('"random_seed": 7', f'"random_seed": {"9" * 42}'))
    assert get_status(old_home)["lexicon"]["settings"]["ranking.alpha"] == 0.5
