import csv
import re
from collections import Counter
from datetime import datetime

import duckdb
import polars as pl
import pytest

from plainly.errors import PlainlyError
from plainly.extraction import jobs
from plainly.extraction.batches import extract_batches
from plainly.extraction.edits import iter_edits
from plainly.extraction.parallel import create_worker_pool
from plainly.sources.dumps.pages import DumpFile
from plainly.sources.dumps.revisions import iter_revisions
from plainly.tables.extraction import SHARD_TABLES
from tests.synthetic_dumps import HIDDEN, build_history, build_page, build_revision, write_dump

HUGE, BIG, VANDALIZED = (f"The old river is {word} in spring." for word in ("huge", "big", "rude"))
OTHER = "Owls hunt mice."
WIKI = "wiki.example"


def extract_tables(*files, **options):
    """Return the shard's tables, after asserting their declared columns, keys and rules."""
    batches = list(extract_batches(files, secret=b"key", **options))
    found, database = {}, duckdb.connect()
    for table in SHARD_TABLES:
        frame = pl.concat(b.frames[table.name] for b in batches if table.name in b.frames)
        assert frame.columns == table.column_names
        assert not frame.select(table.key).is_duplicated().any()
        database.register(table.name, frame)
        for rule, holds in table.rules.items():
            broken = database.sql(f"FROM {table.name} AS this WHERE NOT ({holds})").fetchall()
            assert broken == [], rule
        found[table.name] = frame
    return found | {"counts": sum((batch.counts for batch in batches), Counter())}


def list_edits(found):
    return found["edit_instances"].select("revision_id", "source", "target").rows()


@pytest.fixture
def file(tmp_path):
    return lambda *pages, name="dump.xml": write_dump(tmp_path / name, *pages)


@pytest.fixture
def small_jobs(monkeypatch):
    monkeypatch.setattr(jobs, "JOB_XML_BYTES", 1)


def test_every_row_of_a_small_history(file):
    path = file(
        build_page(
            1,
            build_revision(1, f"{OTHER} {HUGE}"),
            build_revision(2, f"{OTHER} {BIG}", user="Bo", comment="/* Size */ simpler than Ann's"),
            build_revision(3, f"{OTHER} {VANDALIZED}"),
            build_revision(4, f"{OTHER} {BIG}"),
        ),
        build_history(2, HUGE, BIG, ns=1),
    )
    found = extract_tables(path)
    base = f"https://{WIKI}/wiki/Main"
    assert found["dump"].rows() == [("dump.xml", WIKI, base, path.stat().st_size, 2, 6)]
    ann, bo, *others = found["revisions"]["contributor"]
    assert others == [ann, ann] != [bo, bo]
    assert found["revisions"].row(1) == (
        *(WIKI, 1, "Page 1", 2, 1, 1, datetime(2020, 1, 1, 0, 2), bo),
        *("/* Size */ simpler than [user]'s", "simpler than 's", False, False),
    )
    assert found["topic_sentences"].select("sentence", "final_position").rows() == [
        (OTHER, 0),
        (HUGE, None),
        (BIG, 1),
        (VANDALIZED, None),
    ]
    assert found["aligned_sentences"].drop("similarity").rows() == [
        (WIKI, 1, 2, 0, HUGE, BIG, None),
        (WIKI, 1, 3, 0, BIG, VANDALIZED, 0),
        (WIKI, 1, 4, 0, VANDALIZED, BIG, None),
    ]
    assert found["edit_instances"].rows() == [
        (WIKI, 1, 2, 0, "huge", "big", "huge", "big", 17, 17, False, False),
        (WIKI, 1, 3, 0, "big", "rude", "big", "rude", 17, 17, True, False),
        (WIKI, 1, 4, 0, "rude", "big", "rude", "big", 17, 17, False, True),
    ]
    assert found["counts"] == {
        "pages read": 2,
        "revisions read": 6,
        "pages dropped: not an article": 1,
    }


def test_survival_counts_standing_revisions(file):
    kept = f"{BIG} {OTHER}"
    found = extract_tables(
        file(build_history(1, HUGE, BIG, kept, "", kept, f"{OTHER} {BIG}", OTHER))
    )
    assert found["aligned_sentences"]["revisions_survived"].to_list() == [3]


@pytest.mark.parametrize("last", [HIDDEN, "", "#REDIRECT [[Sea]]"])
def test_the_last_good_version(file, last):
    found = extract_tables(file(build_history(1, HUGE, BIG, last)))
    assert found["topic_sentences"]["final_position"].to_list() == [None, 0]


@pytest.mark.parametrize(
    ("middle", "reason"),
    [(HIDDEN, "text hidden"), ("{{" * 50_000, "too much unclosed or nested markup")],
    ids=["hidden", "past a limit"],
)
def test_an_unreadable_revision_is_not_a_blanking(file, middle, reason):
    found = extract_tables(file(build_history(1, HUGE, middle, BIG)))
    assert list_edits(found) == [(103, "huge", "big")]
    assert found["revisions"]["previous_revision_id"].to_list() == [None, None, 101]
    assert found["counts"][f"revisions skipped: {reason}"] == 1


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("It is 12 miles (19 km) long.", "It is {{convert|12|mi|km}} long."),
        ("It is twelve km long.", "It is {{length|12}} long."),
        ("It is a big cat.", "It is a [[Felis catus|big cat."),
        ("It is a cat.<ref>An old book</ref>", "It is a cat.<ref>A new book"),
        ("It is a cat’s toy.", "It is a cat&#39;s toy."),
        (f"{BIG}\n\n{OTHER}", f"{OTHER}\n\n{BIG}"),
        (f"[[File:A.png|{HUGE}]] {OTHER}", f"[[File:A.png|{BIG}]] {OTHER}"),
    ],
)
def test_markup_alone_gives_no_edit(file, old, new):
    assert list(iter_edits(file(build_history(1, old, new), build_history(2, new, old)))) == []


def test_revisions_are_compared_in_time_order(file):
    path = file(build_page(1, build_revision(1, BIG, minute=9), build_revision(2, HUGE, minute=5)))
    assert list_edits(extract_tables(path)) == [(1, "huge", "big")]


def test_the_pair_across_continuation_files_is_kept(file, tmp_path, small_jobs):
    first = file(build_page(1, build_revision(1, HUGE)), name="w-p1r1r1.xml")
    second = file(build_page(1, build_revision(2, BIG)), name="w-p1r2r2.xml")
    assert list_edits(extract_tables(first, second)) == [(2, "huge", "big")]
    assert [edit[1:4] for edit in iter_edits(tmp_path)] == [(2, "huge", "big")]


@pytest.mark.parametrize("job_bytes", [1, 10**6])
def test_a_scattered_page_is_one_topic(file, monkeypatch, job_bytes):
    monkeypatch.setattr(jobs, "JOB_XML_BYTES", job_bytes)
    one, two, three = (
        build_revision(1, HUGE),
        build_revision(2, VANDALIZED),
        build_revision(3, HUGE),
    )
    between = build_history(2, HUGE, BIG), build_history(3, HUGE, BIG)
    path = file(build_page(1, one, two), *between, build_page(1, three, two))
    scattered, whole = (
        extract_tables(path),
        extract_tables(file(build_page(1, one, two, three), *between, name="b.xml")),
    )
    for table in SHARD_TABLES[1:]:
        assert scattered[table.name].sort(table.key).equals(whole[table.name].sort(table.key))
    assert scattered["counts"]["revisions dropped: repeated"] == 1
    assert sorted(edit.revision_id for edit in iter_edits(path)) == [2, 3, 202, 302]


def test_titles(file):
    path = file(
        build_history(1, HUGE, BIG), build_history(2, HUGE, BIG).replace("huge", "<never parsed")
    )
    found = extract_tables(path, titles={"Page 1"})
    assert list_edits(found) == [(102, "huge", "big")]
    assert found["counts"]["pages dropped: title not wanted"] == 1


def test_a_pool_gives_the_same_rows_and_errors(file, small_jobs, monkeypatch):
    monkeypatch.setattr("plainly.extraction.batches.BATCH_BYTES", 2000)
    pages = [build_history(id, f"{HUGE} {OTHER}", f"{BIG} Owls eat mice.") for id in range(1, 40)]
    path, bad = (
        file(*pages),
        file(*pages, build_history(50, "BAD").replace("BAD", "&"), name="bad.xml"),
    )
    with create_worker_pool(2) as pool:
        pooled = extract_tables(path, pool=pool)
        with pytest.raises(PlainlyError, match=r"bad\.xml.*Page 50"):
            next(extract_batches([bad], pool=pool))
    alone = extract_tables(path)
    assert len(list_edits(alone)) == 78
    assert len(list(extract_batches([path]))) > 3
    assert all(pooled[table.name].equals(alone[table.name]) for table in SHARD_TABLES)


def test_swipe_recall(reference_data):
    found = [edit[:4] for edit in iter_edits(reference_data / "gold" / "swipe.xml")]
    triples = {(str(page_id), source, target) for page_id, _, source, target in found}
    with (reference_data / "gold" / "swipe_lexical_edits.tsv").open(encoding="utf-8") as file:
        _, *gold = csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
    assert sum(tuple(map(str.lower, row)) in triples for row in gold) / len(gold) >= 0.82
    assert len(found) <= 1700


def test_real_histories_satisfy_the_table_rules(reference_data):
    found = extract_tables(reference_data / "histories" / "ewg-history-1.xml.bz2")
    assert len(found["revisions"]) == 608
    assert not found["revisions"]["comment"].str.contains(r"(?i)user:|\d+\.\d+\.\d+\.\d").any()


@pytest.mark.parametrize(
    "name", ["ewg-history-0.xml.bz2", "ewg-history-1.xml.bz2", "westchester-tornado.xml.bz2"]
)
def test_no_contributor_is_named_in_the_comments_of_a_real_page(reference_data, name):
    path = reference_data / "histories" / name
    revisions = extract_tables(path)["revisions"]
    for article in DumpFile(path).iter_articles():
        comments = revisions.filter(page_id=article.id)["comment"].drop_nulls()
        text = "\n".join(comments).lower().replace("_", " ").replace("[user]", "")
        names = {
            entry.user.lower() for entry, _ in iter_revisions(article, Counter()) if entry.user
        }
        assert [name for name in names if re.search(rf"\b{re.escape(name)}\b", text)] == []
