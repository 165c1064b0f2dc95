"""`plainly mine --download`, from one month to the next."""

import hashlib
import subprocess
import sys

import pytest

from plainly.errors import PlainlyError
from plainly.storage.home import open_home
from plainly.storage.lineage import BuildState
from plainly.storage.manifest import activate_manifest
from tests.helpers import query_rows, run_plainly
from tests.operations.helpers import (
    DECEMBER,
    NOVEMBER,
    UNSHARED_TITLE,
    build_snapshot_files,
    get_shard_mtimes,
    get_status,
    invoke_command,
    publish_snapshots,
    run_mine,
)

SCORES = "SELECT source || ' → ' || target, score FROM lexicon"


def test_the_complex_wiki_keeps_only_the_simple_wikis_topics(november):
    titles = set(query_rows(november, "FROM simple_titles"))
    assert titles == set(query_rows(november, "SELECT title FROM revisions WHERE role = 'simple'"))
    complex = set(query_rows(november, "SELECT title FROM revisions WHERE role = 'complex'"))
    assert complex and complex <= titles
    [(pages,)] = query_rows(november, "SELECT pages FROM dump WHERE role = 'complex'")
    assert pages > len(complex)


def test_the_lexicon_records_its_inputs_and_settings(november):
    record = get_status(november)["lexicon"]
    [(name, content)] = build_snapshot_files("complex", NOVEMBER).items()
    assert record["shards"][f"complex/complexwiki-{NOVEMBER}-p1p1"] == {
        name: f"sha256:{hashlib.sha256(content).hexdigest()}"
    }
    assert record["snapshots"]["simple"]["date"] == NOVEMBER
    assert record["settings"]["ranking.count_reverts"] is False
    assert not any(name.startswith("articles") for name in record["settings"])


def test_every_likely_pair_of_a_first_lexicon_has_appeared(november):
    changes = query_rows(november, "SELECT change, count(*) FROM lexicon_changes GROUP BY ALL")
    assert changes == [("appeared", len(query_rows(november, "FROM lexicon WHERE score >= 0.5")))]


def test_the_same_snapshots_are_not_fetched_again(home, mirror):
    created = run_mine(home, *mirror.options)
    assert (created["shards_read"], created["tables_made"], mirror.list_downloads()) == ([], [], [])


def test_a_new_month_replaces_the_old_only_when_it_is_whole(home, mirror):
    before = dict(query_rows(home, SCORES))
    own_file = home / f"downloads/simplewiki/{NOVEMBER}/my-own.xml"
    own_file.write_text("mine")
    publish_snapshots(mirror, DECEMBER)
    bad, good = sorted(build_snapshot_files("simple", DECEMBER))
    mirror.faults[bad] = ["other bytes"] * 2
    mirror.faults[good] = ["drop", (429, {"Retry-After": "1"})]

    with pytest.raises(PlainlyError, match=f"{bad}: the mirror sent a file that does not"):
        run_mine(home, *mirror.options, "--drop-downloads")
    assert dict(query_rows(home, SCORES)) == before
    report = invoke_command("status", "--home", home)
    assert "Shards     1 done, 1 failed, 1 missing" in report
    assert f"failed       simple/simplewiki-{DECEMBER}-p1p1: {mirror.url}" in report
    assert f"made from 3 shards of simplewiki {NOVEMBER} and enwiki {NOVEMBER}" in report

    created = run_mine(home)
    assert created["shards_read"] == [
        f"simple/simplewiki-{DECEMBER}-p1p1",
        f"complex/complexwiki-{DECEMBER}-p1p1",
    ]
    assert get_status(home)["up_to_date"]
    assert query_rows(home, f"FROM revisions WHERE shard NOT LIKE '%{DECEMBER}%'") == []
    assert query_rows(home, f"FROM revisions WHERE title = '{UNSHARED_TITLE}'") == []
    assert all(DECEMBER in path.name for path in get_shard_mtimes(home))
    assert [path for path in (home / "downloads").rglob("*") if path.is_file()] == [own_file]
    assert run_mine(home)["shards_read"] == []

    after = dict(query_rows(home, SCORES))
    moved = {
        pair: (before.get(pair), after.get(pair))
        for pair in before | after
        if max(scores := (before.get(pair, 0), after.get(pair, 0))) >= 0.5
        and max(scores) - min(scores) >= 0.05
    }
    query = "SELECT source || ' → ' || target, (previous_score, score) FROM lexicon_changes"
    assert moved and dict(query_rows(home, query)) == moved


def test_other_titles_mean_reading_the_complex_shards_again(home, mirror):
    from plainly.sources.downloads.planning import plan_downloads
    from plainly.storage.sources import DownloadSettings

    location, complex = open_home(home), f"complex/complexwiki-{NOVEMBER}-p1p1"
    activate_manifest(
        location,
        plan_downloads(
            location, DownloadSettings("a@example.org", mirror.url, all_topics=True), print
        ),
    )
    assert BuildState(location).list_missing_shards() == [complex]
    publish_snapshots(mirror, DECEMBER, ["simple"])
    activate_manifest(
        location, plan_downloads(location, DownloadSettings("a@example.org", mirror.url), print)
    )
    assert complex in BuildState(location).list_missing_shards()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("mine --simple missing.xml", "missing.xml: no such file"),
        ("mine", "name the simple wiki's dump"),
        ("mine --download --mirror MIRROR", "add --contact"),
        ("mine --download --mirror MIRROR --contact a@example.org --date May", "--date must be"),
        ("mine --download --mirror MIRROR --contact a@example.org --demo", "choose one of"),
        ("mine --demo --drop-downloads", "--drop-downloads goes with --download"),
        ("follow --simple missing", "missing: no such directory"),
        ("status", "is not a plainly home"),
    ],
)
def test_an_invalid_call_creates_no_home(tmp_path, mirror, arguments, cause):
    result = run_plainly(*arguments.replace("MIRROR", mirror.url).split(), cwd=tmp_path)
    assert result.returncode == 1
    assert cause in result.stderr and "Traceback" not in result.stderr
    assert (list(tmp_path.iterdir()), mirror.requests) == ([], [])


def test_dropped_downloads_of_an_earlier_extraction_version_are_not_fetched_again(tmp_path, mirror):
    script = "from plainly.storage import lineage; lineage.EXTRACTION_VERSION = 'older'; " + (
        "from plainly.pipelines.cli import main; main()"
    )
    options = ["--home", tmp_path, *mirror.options, "--drop-downloads"]
    subprocess.run([sys.executable, "-c", script, "mine", *options], check=True)
    mirror.requests.clear()
    result = run_plainly("mine", *options)
    assert "Read 0 of 3 shards" in result.stdout and "stay in use" in result.stderr
    assert mirror.list_downloads() == [] and get_status(tmp_path)["up_to_date"]
