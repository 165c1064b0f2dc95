import csv
import json
import os
import shutil
import sqlite3
import subprocess
from contextlib import closing

import duckdb
import polars as pl
import pytest

from plainly import PlainlyError, export_lexicon, read_lexicon
from tests.helpers import PLAINLY, run_failing, run_plainly
from tests.synthetic_lexicons import build_pair, create_lexicon_home

FORMATS = ["csv", "tsv", "json", "jsonl", "parquet", "duckdb"]


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    pairs = [
        build_pair('They said, "we {utilize>use} the café".', 0.95),
        build_pair("They {utilize>work with} it.", 0.9),
        build_pair("It was {prior to>before} then.", 0.88),
        build_pair("{=1+1>@two} is a sum.", 0.86, title="-Sums"),
        build_pair("It is {so (sic) u.s>no} more.", 0.85),
        build_pair("{Additionally>add} this.", 0.84),
        build_pair("They {ne’er>never} came.", 0.83),
        build_pair("It costs {one dollar>$1} now.", 0.82),
        build_pair("A {domicile>home} is here.", 0.2, url=None),
    ]
    return create_lexicon_home(tmp_path_factory.mktemp("home"), pairs)


def is_credit(text):
    return "contributors to simple.example," in text and "/licenses/by-sa/4.0/" in text


@pytest.mark.parametrize(
    ("name", "read"),
    [("a.json", pl.read_json), ("a.JSONL", pl.read_ndjson), ("a.parquet", pl.read_parquet)],
)
def test_nested_formats_hold_every_value_and_the_credit(home, tmp_path, name, read):
    assert export_lexicon(tmp_path / name, home) == 8
    rows = read(tmp_path / name)
    assert rows.drop("attribution").to_dicts() == read_lexicon(home, min_confidence=0.5).to_dicts()
    assert all(map(is_credit, rows["attribution"]))


@pytest.mark.parametrize(("name", "separator"), [("a.csv", ","), ("a.tsv", "\t")])
def test_sheets_keep_text_as_text(home, tmp_path, name, separator):
    export_lexicon(tmp_path / name, home, min_confidence=0.86)
    with (tmp_path / name).open(encoding="utf-8", newline="") as file:
        first, _, _, last = csv.DictReader(file, delimiter=separator)
    assert first["example_old_sentence"] == 'They said, "we utilize the café".'
    assert (first["score"], first["example_url"]) == ("0.95", "https://simple.example/w?diff=7")
    assert (last["source"], last["target"], last["example_title"]) == ("'=1+1", "'@two", "'-Sums")
    assert last["example_old_sentence"] == "'=1+1 is a sum."
    assert is_credit(last["attribution"])


def test_a_duckdb_file_stands_alone_and_replaces_an_older_one(home, tmp_path):
    copy = shutil.copytree(home, tmp_path / "home")
    path = tmp_path / "out" / "it's.duckdb"
    export_lexicon(path, copy)
    export_lexicon(path, copy, min_confidence=0.92)
    shutil.rmtree(copy)
    assert list(path.parent.iterdir()) == [path]
    with duckdb.connect(path, read_only=True) as database:
        rows = database.sql("SELECT target, examples[1].title FROM lexicon").fetchall()
        assert rows == [("use", "Alder Ferry")]
        assert is_credit(database.sql("FROM attribution").fetchall()[0][0])


def test_an_existing_database_keeps_its_other_tables(home, tmp_path):
    with duckdb.connect(path := tmp_path / "work.duckdb") as database:
        database.execute("CREATE TABLE notes AS SELECT 7; CREATE TABLE lexicon AS SELECT 1")
    export_lexicon(path, home)
    with duckdb.connect(path, read_only=True) as database:
        assert database.sql("SELECT (FROM notes), count(*) FROM lexicon").fetchall() == [(7, 8)]


def test_a_file_that_is_not_a_duckdb_database_is_not_replaced(home, tmp_path):
    with closing(sqlite3.connect(path := tmp_path / "work.db")) as database:
        database.execute("CREATE TABLE notes (text)")
    before = path.read_bytes()
    assert "work.db" in run_failing("export", path, "--home", home)
    assert path.read_bytes() == before


@pytest.mark.parametrize("format", FORMATS)
def test_an_export_keeps_the_mode_of_the_file(home, tmp_path, format):
    (path := tmp_path / "private").touch(0o640)
    for _ in range(2):
        export_lexicon(path, home, format=format)
        assert path.stat().st_mode & 0o777 == 0o640


@pytest.mark.parametrize("name", ["tables/lexicon.parquet", "settings.json", "copies/a.csv"])
def test_an_export_never_replaces_the_files_of_any_home(home, tmp_path, name):
    other = shutil.copytree(home, tmp_path / "other")
    (link := tmp_path / "link.csv").symlink_to(home / name)
    for path in (home / name, other / name, link):
        with pytest.raises(PlainlyError, match="home's own files"):
            export_lexicon(path, home)
    assert export_lexicon(other / "lexicon.csv", other) == 8


@pytest.mark.parametrize("format", FORMATS)
def test_an_empty_lexicon_is_exported(home, tmp_path, format):
    assert export_lexicon(tmp_path / "empty", home, format=format, min_confidence=1) == 0
    assert (tmp_path / "empty").is_file()


def test_unlikely_pairs_are_exported_only_on_request(home, tmp_path):
    assert export_lexicon(tmp_path / "all.csv", home, min_confidence=0) == 9


def test_only_files_are_replaced(home, tmp_path):
    os.mkfifo(tmp_path / "pipe.csv")
    (tmp_path / "directory.csv").mkdir()
    for name in ("pipe.csv", "directory.csv"):
        with pytest.raises(PlainlyError, match=f"{name} is not a file"):
            export_lexicon(tmp_path / name, home)
    with pytest.raises(PlainlyError, match="its name gives no format"):
        export_lexicon(tmp_path / "a.xlsx", home)


def test_the_command_prints_text_formats_only(home):
    result = run_plainly("export", "--home", home, "--format", "json", "--min-confidence", "0.9")
    assert [row["target"] for row in json.loads(result.stdout)] == ["use", "work with"]
    result = run_plainly("export", "--home", home, "--format", "parquet")
    assert (result.returncode, result.stdout) == (1, "")
    assert "parquet cannot be printed" in result.stderr


def test_the_command_is_quiet_when_its_reader_stops(tmp_path):
    home = create_lexicon_home(
        tmp_path, [build_pair(f"A {{word{n}>w}} here.") for n in range(2000)]
    )
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*PLAINLY, "export", "--home", home], **pipes) as process:
        assert process.stdout.readline().startswith(b"rank,source,target,score,")
        process.stdout.close()
        assert process.stderr.read() == b""


def run_vale(directory, text):
    vale = shutil.which("vale") or pytest.skip("Vale is not on PATH")
    settings = "StylesPath = styles\nMinAlertLevel = suggestion\n[*.md]\nBasedOnStyles = Plainly\n"
    (directory / ".vale.ini").write_text(settings)
    (directory / "a.md").write_text(text, encoding="utf-8")
    command = [vale, "--no-global", "--output", "JSON", "a.md"]
    result = subprocess.run(command, cwd=directory, capture_output=True, timeout=60, check=True)
    alerts = json.loads(result.stdout).get("a.md", [])
    return [(alert["Match"], alert["Action"]["Params"]) for alert in alerts]


def test_vale_fires_only_where_a_pair_needs_no_context(tmp_path):
    edits = [
        "They {utilize>use} it.",
        "They {utilize>work with} it.",
        "It was {prior to>before} then.",
        "They {form>make} it.",
        "The {satellite>moon} rose.",
        "They have {numerous>many} boats.",
        "It costs {one dollar>$1} now.",
    ]
    home, style = (
        create_lexicon_home(tmp_path / "home", map(build_pair, edits)),
        tmp_path / "styles/Plainly",
    )
    assert run_plainly("export", style, "--format", "vale", "--home", home).returncode == 0
    assert is_credit((style / "Simpler.yml").read_text(encoding="utf-8").splitlines()[0])
    text = (
        "Prior to that we utilize a form, not `utilize` or under-utilize.\n\n"
        "The most numerous birds and a numerous flock saw numerous boats and a satellite.\n"
    )
    assert run_vale(tmp_path, text) == [
        ("Prior to", ["Before"]),
        ("utilize", ["use"]),
        ("numerous", ["many"]),
    ]


def test_an_empty_vale_style_never_fires(home, tmp_path):
    export_lexicon(tmp_path / "styles" / "Plainly", home, format="vale", min_confidence=1)
    assert run_vale(tmp_path, "We utilize it.\n") == []
