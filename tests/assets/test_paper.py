"""The paper's formulas, through the assets, against values worked out by hand."""

from math import log2

import pytest
from pytest import approx

from plainly.demo.dump_writer import SyntheticPage
from plainly.pipelines.runner import materialize_tables
from plainly.storage.home import create_home
from plainly.storage.settings import RankingSettings, update_settings
from tests.helpers import query_rows
from tests.synthetic_wikis import COMPLEX, SIMPLE, activate_dumps, write_wiki

PAPER = ["edit_model_estimates", "simpl_ranking", "frequent_ranking", "random_ranking"]
TARGETS_OF_PURCHASE = """
    SELECT target, p_fix, p_simplify, p_target, p_target_given_fix, p_target_given_simplify_raw,
        p_target_given_simplify
    FROM edit_probabilities WHERE source = 'purchase' ORDER BY target"""


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    directory = tmp_path_factory.mktemp("it's [odd] role=x")
    home = create_home(directory / "home")
    simple = write_wiki(directory / "simple.xml", SIMPLE)
    activate_dumps(
        home, [simple], [write_wiki(directory / "complex.xml", COMPLEX, "complex.example")]
    )
    return home


def read_ranking(home, *targets, **settings):
    update_settings(home, ranking=RankingSettings(**settings))
    return materialize_tables(home, targets or PAPER, workers=1)


def approx_rows(*expected):
    return [approx(row) for row in expected]


def test_em_ranks_no_source_that_too_few_topics_contain(home):
    query = "SELECT score > 0, simplify_rate > 0 FROM em_ranking WHERE target = 'buy'"
    read_ranking(home, "em_ranking", min_containing_topics=1)
    assert set(query_rows(home, query)) == {(True, True)}
    read_ranking(home, "em_ranking", min_containing_topics=6)
    assert set(query_rows(home, query)) == {(False, True)}


def test_an_edit_leads_to_its_sentences_revision_and_comment(home):
    read_ranking(home)
    assert query_rows(
        home,
        """SELECT title, source_text, target, old_sentence, comment, editor_comment
        FROM edit_instances
        JOIN aligned_sentences USING (role, wiki, revision_id, pair_index)
        JOIN revisions USING (role, wiki, revision_id)
        WHERE target = 'get'""",
    ) == [
        (
            *("Topic 2", "PURCHASE", "get"),
            "The farmers PURCHASE grain from local mills near that river.",
            *("/* Trade */ simpler words", "simpler words"),
        )
    ]
    assert query_rows(home, "SELECT role, pages, revisions FROM dump ORDER BY role") == [
        ("complex", 3, 6),
        ("simple", 5, 14),
    ]
    flagged = (
        "SELECT revision_id, is_reverted, is_revert FROM revisions WHERE is_reverted OR is_revert"
    )
    assert sorted(query_rows(home, flagged)) == [(401, True, False), (402, False, True)]
    assert query_rows(home, "SELECT count(*) FROM topic_sentences WHERE page_id = 4") == [(3,)]
    assert query_rows(home, "SELECT count(*) FROM counted_edits WHERE role = 'simple'") == [(8,)]


def test_topics_are_counted_not_versions_or_parts_of_words(home):
    read_ranking(home)
    assert query_rows(home, "FROM topic_counts ORDER BY source") == approx_rows(
        ("a", 2, 2, 1, 1, 1, 1),
        ("annually", 2, 3, 0, 1, 2 / 3, 0),
        ("purchase", 3, 4, 1, 3, 3 / 4, 1 / 3),
    )


def test_the_edit_model(home):
    read_ranking(home)
    assert query_rows(home, TARGETS_OF_PURCHASE) == approx_rows(
        ("buy", 1 / 3, 5 / 12, 1 / 2, 0, 1.2, 2 / 3),
        ("get", 1 / 3, 5 / 12, 1 / 4, 0, 0.6, 1 / 3),
        ("sell", 1 / 3, 5 / 12, 1 / 4, 1, -0.2, 0),
    )
    assert query_rows(
        home, "SELECT rank, source, target, score FROM edit_model_estimates"
    ) == approx_rows((1, "annually", "every year", 2 / 3), (2, "purchase", "buy", 5 / 12))


def test_simpl_trusts_only_what_the_simple_wikis_editors_wrote(home):
    read_ranking(home)
    assert query_rows(home, "FROM simpl_ranking") == approx_rows(
        (1, "annually", "every year", log2(2 * 5 / (2 * 2)), 2),
        (2, "purchase", "buy", log2(2 * 5 / (3 * 2)), 2),
    )
    read_ranking(home, "simpl_ranking", seed_pattern="gramm|words$", min_pair_count=1)
    assert query_rows(home, "SELECT source, target, score FROM simpl_ranking") == approx_rows(
        ("a", "the", log2(3)), ("annually", "every year", log2(3)), ("purchase", "get", log2(3))
    )


def test_the_baselines(home):
    read_ranking(home)
    frequent = query_rows(home, "FROM frequent_ranking")
    assert frequent == [
        (1, "a", "the", 2),
        (2, "annually", "every year", 2),
        (3, "purchase", "buy", 2),
        (4, "purchase", "get", 1),
        (5, "purchase", "sell", 1),
    ]
    orders = []
    for seed in (0, 1, 0):
        read_ranking(home, "random_ranking", random_seed=seed)
        orders.append(query_rows(home, "SELECT source, target FROM random_ranking"))
    assert orders[0] == orders[2] != orders[1]
    assert sorted(orders[1]) == [row[1:3] for row in frequent]


def test_alpha_discounts_fixes_and_reads_no_dump(home):
    read_ranking(home)
    outcome = read_ranking(home, alpha=0.5)
    assert (outcome.shards, outcome.tables) == ([], ["edit_model_estimates", "edit_probabilities"])
    assert query_rows(home, TARGETS_OF_PURCHASE) == approx_rows(
        ("buy", 1 / 6, 7 / 12, 1 / 2, 0, 6 / 7, 0.6),
        ("get", 1 / 6, 7 / 12, 1 / 4, 0, 3 / 7, 0.3),
        ("sell", 1 / 6, 7 / 12, 1 / 4, 1, 1 / 7, 0.1),
    )


def test_a_source_needs_enough_topics_on_both_sides(home):
    read_ranking(home, "edit_model_estimates", min_containing_topics=2)
    assert query_rows(home, "SELECT source FROM edit_model_estimates") == [("purchase",)]


def test_the_paper_counts_reverts_but_the_lexicon_never_does(home):
    read_ranking(home, *PAPER, "lexicon", count_reverts=True)
    assert query_rows(home, TARGETS_OF_PURCHASE)[0] == approx(
        ("buy", 1 / 3, 2 / 3, 0.4, 0, 0.6, 0.5)
    )
    vandalism = "SELECT count(*) FROM {} WHERE 'poop' IN (source, target)"
    assert query_rows(home, vandalism.format("frequent_ranking")) == [(2,)]
    assert query_rows(home, vandalism.format("lexicon")) == [(0,)]


def test_overlapping_files_count_once_and_files_left_out_do_not_count(home, tmp_path):
    read_ranking(home)
    tables = [*PAPER, "topic_counts", "revisions", "edit_instances", "topic_sentences"]
    query = "SELECT COLUMNS(lambda name: name <> 'shard') FROM {} ORDER BY ALL"
    alone = [query_rows(home, query.format(table)) for table in tables]

    # An older dump that has not seen the revert, and a later one that starts with it.
    early = [SyntheticPage(page.id, page.title, page.revisions[:2]) for page in SIMPLE]
    late = [SyntheticPage(page.id, page.title, page.revisions[1:]) for page in SIMPLE]
    whole, complex = home.root.parent / "simple.xml", home.root.parent / "complex.xml"
    parts = [
        write_wiki(tmp_path / n / "a.xml", page_list)
        for n, page_list in (("early", early), ("late", late))
    ]
    activate_dumps(home, [*parts, whole], [complex])
    assert len(read_ranking(home).shards) == 2
    assert [query_rows(home, query.format(table)) for table in tables] == alone

    activate_dumps(home, [whole], [])
    assert read_ranking(home).shards == []
    assert query_rows(home, "SELECT DISTINCT shard FROM revisions") == [("simple/simple",)]
    assert query_rows(home, "FROM edit_model_estimates") == []
    activate_dumps(home, [whole], [complex])
