"""The lexicon of a made-up wiki with each kind of misleading edit."""

from itertools import count

import polars as pl
import pytest
from pytest import approx

from plainly.demo.dump_writer import SyntheticPage, SyntheticRevision
from plainly.pipelines.runner import materialize_tables
from plainly.ranking.ranker import score_pairs
from plainly.storage.database import connect_database
from plainly.storage.home import create_home
from tests.helpers import query_rows
from tests.synthetic_wikis import activate_dumps, write_wiki

NEIGHBOURS = ["maps", "bells", "nets", "ropes", "lamps", "drums", "carts", "kites", "oars", "tents"]
TOPIC_IDS = count(1)


def build_pages(count, *words, comments=(), editor=None, same_context=False, suffix=""):
    """Return topics in which one phrase takes each of `words`. `suffix` ends the last version."""
    for number in range(count):
        page_id = next(TOPIC_IDS)
        context = NEIGHBOURS[0 if same_context else number % len(NEIGHBOURS)]
        texts = [
            f"People in that old town {word} {context} near their quiet harbour." for word in words
        ]
        texts[-1] += suffix
        revisions = [
            SyntheticRevision(
                page_id * 10 + n, text, dict(enumerate(comments, 1)).get(n), editor or f"E{page_id}"
            )
            for n, text in enumerate(texts)
        ]
        yield SyntheticPage(page_id, f"Topic {page_id}", revisions)


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    simple = [
        *build_pages(6, "purchase", "buy", comments=["simplify"]),
        *build_pages(8, "purchase", "buy", comments=["easier"]),
        *build_pages(3, "purchase", "get"),
        *build_pages(4, "construct", "build", comments=["simplify"]),
        *build_pages(4, "require", "need"),
        *build_pages(1, "required", "needed"),
        *build_pages(40, "donate", "give", same_context=True),
        *build_pages(40, "retain", "keep", editor="Habit"),
        *build_pages(5, "obtain", "take"),
        *build_pages(5, "take", "obtain"),
        *build_pages(8, "repair", "eat", "repair"),
        *build_pages(1, "repair", "eat"),
        *build_pages(3, "examine", "kiss", "examine", suffix=" Another sentence came in too."),
        *build_pages(2, "display", "smell", "exhibit", comments=[None, "rv vandalism"]),
        *build_pages(6, "visit Fenwick", "visit Thorn"),
        *build_pages(6, "own 12", "own 15"),
        *build_pages(6, "fix a", "fix the", comments=["simplify"]),
        *build_pages(4, "goalkeeper", "player"),
        *build_pages(80, "goalkeeper"),
    ]
    complex = [*build_pages(9, "fix a", "fix the"), *build_pages(3, "purchase")]
    directory = tmp_path_factory.mktemp("traps")
    home = create_home(directory / "home")
    dumps = (
        write_wiki(directory / "s.xml", simple),
        write_wiki(directory / "c.xml", complex, "c.example"),
    )
    activate_dumps(home, dumps[:1], dumps[1:])
    materialize_tables(home, ["method_overlap"], workers=1)
    return home


@pytest.fixture(scope="module")
def scores(home):
    return dict(query_rows(home, "SELECT source || '>' || target, score FROM lexicon"))


@pytest.fixture(scope="module")
def signals(home):
    with connect_database(home) as database:
        database.register_published_tables()
        return database.run_query("pair_signals").pl()


def test_only_simplifications_are_confident(scores):
    assert set(list(scores)[:3]) == {"purchase>buy", "require>need", "construct>build"}
    assert min(scores["construct>build"], scores["purchase>get"]) > 0.6
    assert max(scores.get("donate>give", 0), scores.get("retain>keep", 0)) < 0.4
    assert scores["goalkeeper>player"] < scores["construct>build"] - 0.05
    sources = {pair.partition(">")[0] for pair in scores}
    assert sources <= {
        "purchase",
        "construct",
        "require",
        "required",
        "donate",
        "retain",
        "goalkeeper",
    }


def test_a_row_has_its_counts_and_examples(home):
    query = """SELECT instances, topics, contributors, contexts, examples
        FROM lexicon WHERE target = 'buy'"""
    ((*counts, examples),) = query_rows(home, query)
    assert counts == [14, 14, 14, 8]
    assert len({example["title"] for example in examples}) == 5
    first = examples[0]
    assert first["old_sentence"][first["source_start"] :].startswith("purchase ")
    assert first["url"] == f"https://simple.example/index.php?diff={first['revision_id']}"


def test_support_is_the_least_count_and_inflections_pool_it(home):
    query = """SELECT source, instances, support, family_support, reverse_support
        FROM candidate_pairs WHERE source IN ('donate', 'retain', 'required', 'obtain')"""
    assert query_rows(home, query) == [
        ("donate", 40, 1, 1, 0),
        ("obtain", 5, 5, 5, 5),
        ("required", 1, 1, 5, 0),
        ("retain", 40, 1, 1, 0),
    ]


def test_short_lived_edits_are_discounted(home):
    query = (
        "SELECT source, target, fate, count(*) FROM edit_fates WHERE fate <> 'stood' GROUP BY ALL"
    )
    assert sorted(query_rows(home, query)) == [
        ("display", "smell", "changed back", 2),
        ("eat", "repair", "restoring", 8),
        ("examine", "kiss", "changed back", 3),
        ("kiss", "examine", "restoring", 3),
        ("repair", "eat", "reverted", 8),
        ("smell", "exhibit", "restoring", 2),
    ]
    # 8 of 9 were undone, and so were 8 of the target's 9 + 1.
    assert query_rows(home, "FROM spam_estimates WHERE target = 'eat'") == [
        approx(("repair", "eat", 9, 8, 0, (8 + 2 * 0.8) / 11))
    ]


def test_em_separates_the_three_operations(home):
    query = """SELECT target,
            list_position([fix_share > 0.7, simplify_share > 0.7, spam_share > 0.7], true)
        FROM em_ranking WHERE target IN ('the', 'buy', 'kiss')"""
    assert dict(query_rows(home, query)) == {"the": 1, "buy": 2, "kiss": 3}


def test_the_bootstraps_grow_and_leave_out_common_fixes(home):
    assert query_rows(home, "SELECT word, round, revisions FROM trusted_comments") == [
        ("easier", 1, 8)
    ]
    assert query_rows(home, "SELECT count(*) FROM trusted_revisions") == [(18,)]
    assert query_rows(home, "SELECT count(*) FROM simpl_ranking WHERE source = 'a'") == [(1,)]
    for table in ("comment_bootstrap_ranking", "revision_bootstrap_ranking"):
        assert sorted(query_rows(home, f"SELECT source, instances FROM {table}")) == [
            ("construct", 4),
            ("purchase", 14),
        ]


def test_the_complexity_prior(home):
    query = """SELECT phrase, letters, syllables, simple_ever, simple_now, complex_ever
        FROM phrase_complexity WHERE phrase IN ('purchase', 'buy') ORDER BY complexity"""
    assert query_rows(home, query) == [("buy", 3, 1, 14, 14, 0), ("purchase", 8, 2, 17, 0, 3)]


def test_the_methods_overlap(home):
    query = """SELECT shared FROM method_overlap
        WHERE k = 100 AND method = 'simpl_ranking' AND other = '{}'"""
    assert [query_rows(home, query.format(table)) for table in ("simpl_ranking", "lexicon")] == [
        [(3,)],
        [(2,)],
    ]


def test_the_weight_of_comments_is_learned_from_the_corpus(signals):
    many = pl.concat([signals] * 30)
    good = pl.col("target").is_in(["buy", "build", "need"])
    weights = [
        score_pairs(many.with_columns(seed_comment=marked.cast(pl.Float64))).metadata[
            "learned weights"
        ]
        for marked in (good, ~good)
    ]
    assert weights[0]["seed_comment"] > 1 > -1 > weights[1]["seed_comment"]


def test_judgments_decide_their_pairs_and_move_similar_ones(signals):
    many = pl.concat(
        signals.with_columns(pl.col("source") + (str(n) if n else "")) for n in range(200)
    )
    judgments = (
        many.filter(pl.col("source").str.contains(r"^(goalkeeper|retain)\d"))
        .select("source", "target", is_simplification=pl.col("target") == "keep")
    )  # fmt: skip
    before, after = (
        dict(score_pairs(many, labels).pairs.select("source", "score").iter_rows())
        for labels in (None, judgments)
    )
    assert "goalkeeper1" not in after
    assert after["retain1"] >= 0.9
    assert after.get("goalkeeper", 0) < before["goalkeeper"] - 0.2
    assert after["retain"] > before.get("retain", 0.2) + 0.2
