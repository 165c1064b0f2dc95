"""Made-up text pairs through the whole pipeline, alone and with dumps."""

import csv
import json
import shutil

import duckdb
import polars as pl
import pytest

from plainly import PlainlyError, export_lexicon, lookup, mine_sources, read_table
from plainly.pipelines.planning import list_derived_tables
from plainly.storage.lineage import SHARD_TABLE_NAMES
from tests.helpers import query_rows, run_failing, run_plainly

GROUPS = ["Farmers", "Sailors", "Bakers", "Miners", "Weavers", "Nurses"]
THINGS = ["maps", "bells", "nets", "ropes", "lamps", "drums"]
EDITS = [
    "In the old town {0} [utilize numerous>use many] {1} at the quiet harbour.",
    "The guild called its {0} [in order to>to] count {1} in the hall.",
    "{0} store their {1} [in accordance with>in line with] the rules of the port.",
    "After that [decade>ten years] {1} were sold by the {0} of the valley.",
    "The {0} stay at home [unless {1} arrive>if {1} do not arrive] before the winter.",
    "Near the well {0} saw [an enormous>a huge] {1} cart from the hills.",
]


def build_rows():
    for edit in EDITS:
        for group, thing in zip(GROUPS, THINGS, strict=True):
            name = group if edit.startswith("{0}") else group.lower()
            before, change, after = edit.format(name, thing).replace("]", "[").split("[")
            yield [before + side + after for side in change.split(">")]
    yield [
        "The ferry, which was constructed in 1920, carries approximately forty people to the isle.",
        "The ferry was built in 1920. It carries about forty people to the isle.",
    ]
    yield ["The mill had 12 workers in the spring.", "The mill had 40 Danish owners in the spring."]


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    path = tmp_path_factory.mktemp("pairs") / "port.csv"
    pl.DataFrame(list(build_rows()), ["complex", "simple"], orient="row").write_csv(path)
    return path


@pytest.fixture(scope="module")
def home(table):
    mine_sources(pairs=table, home=table.parent / "home")
    return table.parent / "home"


def test_phrases_get_their_own_boundaries_and_full_support(home):
    query = "SELECT source, target, support, contributors FROM lexicon WHERE instances > 1"
    assert sorted(query_rows(home, query + " AND score >= 0.5")) == [
        ("decade", "ten years", 6, 0),
        ("enormous", "huge", 6, 0),
        ("in accordance with", "in line with", 6, 0),
        ("in order to", "to", 6, 0),
        ("numerous", "many", 6, 0),
        ("utilize", "use", 6, 0),
    ]
    assert query_rows(home, "FROM lexicon WHERE source IN ('unless', 'accordance')") == []
    query = "SELECT DISTINCT derivation FROM substitutions WHERE source = '{}'"
    sources = ("utilize", "enormous", "in order to", "decade")
    derivations = [query_rows(home, query.format(source))[0][0] for source in sources]
    assert derivations == ["split", "trimmed", "set phrase", "whole"]


def test_evidence_names_its_file_and_exports_claim_no_license(home, tmp_path):
    example = lookup("numerous", home)[0].examples[0]
    assert (example.origin, example.url) == ("pairs:port.csv", None)
    assert example.old_sentence[example.source_start :].startswith("numerous ")
    for table in ("lexicon", "sentence_pairs"):
        export_lexicon(path := tmp_path / "out.csv", home, table=table)
        assert "port.csv" in path.read_text() and "CC BY" not in path.read_text()
    assert "CC BY" not in (home / "report.html").read_text()


def test_sentence_pairs_keep_simplifications_and_drop_changed_facts(home):
    rows = read_table("sentence_pairs", home)
    assert rows.filter(pl.col("complex").str.contains("mill")).is_empty()
    [ferry] = rows.filter(operation="split").to_dicts()
    # 73 letters in 14 words and one sentence, then 56 in 14 and two.
    assert ferry["complex_grade"] == round(4.71 * 73 / 14 + 0.5 * 14 - 21.43, 1)
    assert ferry["simple_grade"] == round(4.71 * 56 / 14 + 0.5 * 14 / 2 - 21.43, 1)
    assert (ferry["title"], ferry["url"]) == ("row 38", None)


@pytest.mark.parametrize("format", ["csv", "json", "jsonl", "parquet", "duckdb"])
def test_every_table_is_exported_whole(demo_home, tmp_path, format):
    readers = {
        "csv": lambda path: list(csv.DictReader(path.read_text().splitlines(keepends=True))),
        "json": lambda path: json.loads(path.read_text()),
        "jsonl": lambda path: path.read_bytes().splitlines(),
        "parquet": pl.read_parquet,
        "duckdb": lambda path: duckdb.connect(path).table(path.stem.removeprefix("x_")),
    }
    for name in [*SHARD_TABLE_NAMES, *list_derived_tables()]:
        count = export_lexicon(path := tmp_path / f"x_{name}.{format}", demo_home, table=name)
        assert len(readers[format](path)) == count
        assert name == "lexicon" or count == len(read_table(name, demo_home))


def test_unknown_names_are_refused(home):
    assert "Choose from" in run_failing("export", "--table", "pairs", "--home", home)
    assert "has no score" in run_failing(
        "export", "--table", "dump", "--min-confidence", "0.5", "--home", home
    )
    with pytest.raises(PlainlyError, match="'beta' is not a setting"):
        mine_sources(home=home, beta=1)


def test_pairs_join_a_homes_dumps_and_a_bad_file_changes_nothing(demo_home, table, tmp_path):
    dump = shutil.copy(demo_home / "demo/simple-demo.xml", tmp_path / "wiki.xml")
    mine_sources(dump, home=(home := tmp_path / "home"))
    result = run_plainly("mine", "--pairs", table, "--home", home, "--format", "json")
    summary = json.loads(result.stdout)
    assert summary["shards_read"] == ["simple/pairs-port.csv"]
    [(appeared_count,)] = query_rows(
        home, "SELECT count_if(change = 'appeared') FROM lexicon_changes"
    )
    assert summary["changes"]["appeared"] == appeared_count > 0
    export_lexicon(path := tmp_path / "out.jsonl", home)
    credits = dict(pl.read_ndjson(path).select("source", "attribution").rows())
    assert "CC BY" in credits["frequently"] and "CC BY" not in credits["decade"]

    (bad := tmp_path / "bad.csv").write_text("before,after\nx,y\n")
    assert "bad.csv: it needs a header" in run_failing("mine", "--pairs", bad, "--home", home)
    assert json.loads(run_plainly("status", "--home", home, "--format=json").stdout)["up_to_date"]


def test_a_new_document_in_a_directory_is_mined_by_a_bare_call(tmp_path):
    def add_document(name, texts):
        for side, text in zip(("complex", "simple"), texts, strict=True):
            (directory := tmp_path / "texts" / side).mkdir(parents=True, exist_ok=True)
            (directory / name).write_text(text)

    first, *_, last, _ = build_rows()
    add_document("a.txt", first)
    mine_sources(pairs=tmp_path / "texts", home=tmp_path / "home")
    add_document("b.txt", last)
    assert "approximately" in mine_sources(home=tmp_path / "home")["source"]


def test_the_edits_command_takes_pairs(table):
    lines = run_plainly("edits", "--pairs", table).stdout.splitlines()
    assert lines[1].split("\t")[2:4] == ["utilize numerous", "use many"]
    assert run_plainly("edits", table).stdout.splitlines() == lines
