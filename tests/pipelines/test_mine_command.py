import json
import shutil

import pytest

from plainly.demo.histories import build_demo_dump
from tests.helpers import query_rows, run_plainly
from tests.operations.helpers import hash_tables, invoke_command, run_mine
from tests.synthetic_wikis import SIMPLE, build_topic, write_wiki


def test_the_demos_methods_beat_its_baselines(demo_home):
    def count_top_ten_fixes(table):
        fixed = "SELECT source FROM counted_edits WHERE role = 'complex'"
        return query_rows(
            demo_home, f"SELECT count(*) FROM {table} WHERE rank <= 10 AND source IN ({fixed})"
        )[0][0]

    assert [
        count_top_ten_fixes(table) for table in ("lexicon", "edit_model_estimates", "simpl_ranking")
    ] == [0] * 3
    assert min(map(count_top_ten_fixes, ("frequent_ranking", "random_ranking"))) >= 2


def test_a_moved_home_has_nothing_to_redo_until_a_table_is_lost(demo_copy):
    output = invoke_command("mine", "--demo", "--home", demo_copy)
    assert "Read 0 of 2 shards and made 0 tables" in output
    assert "→" in output
    (demo_copy / "tables/topic_counts.parquet").write_bytes(b"cut off")
    outcome = run_mine(demo_copy)
    assert outcome["shards_read"] == []
    assert "topic_counts" in outcome["tables_made"]
    assert "simpl_ranking" not in outcome["tables_made"]


def test_one_worker_gives_the_same_tables_as_several(demo_home, tmp_path):
    run_mine(tmp_path, "--demo", "--workers", 1)
    assert hash_tables(tmp_path) == hash_tables(demo_home)


def test_a_bad_file_is_named_and_valid_shards_and_the_lexicon_are_kept(demo_copy, tmp_path):
    lexicon = query_rows(demo_copy, "FROM lexicon")
    write_wiki(tmp_path / "dumps" / "good.xml", SIMPLE)
    truncated = tmp_path / "dumps" / "cut.xml"
    truncated.write_text(build_demo_dump("simple")[:5000])
    result = run_plainly("mine", "--simple", truncated.parent, "--home", demo_copy)
    assert (result.returncode, result.stdout) == (1, "")
    assert "cut.xml" in result.stderr
    assert "Traceback" not in result.stderr
    assert query_rows(demo_copy, "FROM lexicon") == lexicon
    assert query_rows(demo_copy, "SELECT count(DISTINCT shard) FROM revisions") == [(2,)]
    assert run_mine(demo_copy)["tables_made"] == []

    truncated.write_text(build_demo_dump("simple"))
    assert run_mine(demo_copy, "--simple", truncated.parent)["shards_read"] == ["simple/cut"]


def test_a_wiki_without_edits_gives_empty_tables(tmp_path):
    dump = write_wiki(tmp_path / "still.xml", [build_topic(1, {"verb": "buy"})])
    other = write_wiki(tmp_path / "other.xml", [build_topic(2, {"verb": "buy"})])
    assert run_mine(tmp_path / "home", "--simple", dump, "--complex", other)["pairs"] == 0


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--simple", "missing.xml"], "missing.xml"),
        ([], "--simple"),
        (["--demo", "--random-seed", "9" * 42], "random_seed must have at most 38 digits"),
        (["--demo", "--alpha", "2"], "alpha must be between 0 and 1"),
        (["--demo", "--seed-pattern", "*simpl*"], "not a regular expression"),
    ],
)
def test_an_invalid_call_reports_the_cause(tmp_path, arguments, cause):
    result = run_plainly("mine", "--home", tmp_path / "home", *arguments)
    assert (result.returncode, len(result.stderr.splitlines())) == (1, 1)
    assert cause in result.stderr


def test_sql_prints_csv_that_stays_text_in_a_spreadsheet(demo_home):
    query = """SELECT '=1+1' AS "text", -1 AS n, NULL AS n, 'a,"b"' AS quoted, true AS flag"""
    assert invoke_command("sql", "--home", demo_home, query) == (
        'text,n,n,quoted,flag\n\'=1+1,-1,,"a,""b""",true\n'
    )
    query = "SELECT rank, source FROM frequent_ranking LIMIT 1"
    assert json.loads(invoke_command("sql", "--home", demo_home, query, "--format", "json")) == [
        {"rank": 1, "source": "a"}
    ]


def test_output_is_utf_8_whatever_the_locale(demo_home, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    result = run_plainly("lookup", "utilize", "--home", demo_home, encoding="utf-8")
    assert result.stdout.startswith("utilize → use")


def test_sql_refuses_a_bad_query_no_home_and_a_newer_format(demo_copy):
    def get_error(query="FROM lexicon"):
        result = run_plainly("sql", "--home", demo_copy, query)
        assert (result.returncode, result.stdout, "Traceback" in result.stderr) == (1, "", False)
        return result.stderr

    assert "lexicn" in get_error("FROM lexicn")
    assert "convert" in get_error("SELECT source::INT FROM lexicon")
    (demo_copy / "plainly-format").write_text("99")
    assert "Upgrade plainly" in get_error()
    shutil.rmtree(demo_copy)
    assert "is not a plainly home" in get_error()


def test_the_replay_with_real_histories(reference_data, tmp_path):
    replay, gold = reference_data / "replay", reference_data / "gold"
    sides = ["--complex", replay / "complex", "--complex", reference_data / "histories"]
    result = run_plainly(
        "mine", "--simple", replay / "simple", *sides, "--home", tmp_path, timeout=900
    )
    assert result.returncode == 0, result.stderr
    assert query_rows(tmp_path, "SELECT count(*) FROM revisions WHERE role = 'simple'") == [
        (146_968,)
    ]
    names = ("splist_2014", "plainlanguage_gov", "retext_simplify", "benchls")
    lists = [f"--list={gold / name}.tsv" for name in names]
    report = json.loads(invoke_command("evaluate", "--home", tmp_path, *lists, "--format", "json"))
    attested = {(row["method"], row["k"]): row["attested"] for row in report["methods"]}
    assert attested["lexicon", 100] >= 60
    assert attested["lexicon", 1000] >= 300
    assert attested["edit_model_estimates", 100] > attested["frequent_ranking", 100]
