import polars as pl
import pytest

from plainly.articles.corpus import read_corpus
from plainly.articles.heuristic import build_contexts
from plainly.articles.passage import to_passage
from plainly.pipelines.runner import materialize_tables
from plainly.resources.validation import ValidationResource
from plainly.storage.copies import store_copy
from plainly.storage.database import connect_database
from plainly.storage.home import create_home, open_home
from plainly.storage.settings import ArticleSettings, update_settings
from plainly.tables import articles as tables
from tests.helpers import query_rows
from tests.synthetic_dumps import build_history, write_dump
from tests.synthetic_wikis import activate_dumps

TARGET = [tables.ARTICLE_EVALUATION.name]


def mine_pages(directory, *pages, **settings):
    home = create_home(directory / "home")
    activate_dumps(home, [write_dump(directory / "simple.xml", *pages)], [])
    update_settings(home, articles=ArticleSettings(**settings))
    materialize_tables(home, TARGET, workers=1)
    return home


def read_table(home, declared):
    return pl.read_parquet(home.get_table_path(declared.name))


@pytest.fixture(scope="module")
def small_home(tmp_path_factory):
    """Four sentences, of which the third is held out."""
    directory = tmp_path_factory.mktemp("by_hand")
    (corpus := directory / "corpus.txt").write_text(
        "Up/RB from/IN a/DT year/NN earlier/RBR ./.\n"
        "A/DT year/NN earlier/RBR the/DT sun/NN rose/VBD ./.\n"
        "It/PRP hid/VBD the/DT moon/NN and/CC a/DT star/NN ./.\n"
        "In/IN the/DT year/NN earlier/RBR\n"
    )
    home = create_home(directory / "home")
    name = store_copy(home, "corpus", read_corpus([corpus]))
    update_settings(home, articles=ArticleSettings(corpus=name, held_out_share=0.2))
    materialize_tables(home, TARGET)
    return home


def test_contexts_are_counted_as_by_hand(small_home):
    assert read_table(small_home, tables.TAGGED_SENTENCES)["split"].to_list().index("held_out") == 2
    counts = {row[:2]: row[2:] for row in query_rows(small_home, "FROM article_contexts")}
    assert counts["ART W W", "year earlier"] == (2, 1, pytest.approx(2 / 3))
    assert counts["ART W", "sun"] == (0, 1, 0)
    assert counts["W W ART", "<s> <s>"] == (1, 0, 1)
    assert counts["W _ ART", "up"] == (1, 0, 1)
    assert counts["T ART T", "IN NN"] == (1, 1, 0.5)
    assert ("ART W", "moon") not in counts


def test_the_held_out_sentence_is_scored(small_home):
    scores = read_table(small_home, tables.ARTICLE_EVALUATION)
    assert scores["articles"].to_list() == [2] * 8
    assert scores.filter(method="always the")["accuracy"].item() == 0.5
    assert scores.filter(method="heuristic").height == 6
    assert query_rows(
        small_home, "SELECT value FROM article_model WHERE name = 'articles_seen'"
    ) == [(4,)]


def test_sql_and_the_heuristic_format_contexts_identically(demo_home):
    home = open_home(demo_home)
    masked, answers, _ = to_passage(
        read_table(home, tables.TAGGED_SENTENCES).filter(split="train")
    ).masked
    lookup_counts = build_contexts(masked, pl.Series(list(answers)).to_numpy())
    counted = "SELECT context_class, context, a_count + the_count FROM article_contexts"
    assert len(answers) > 50
    assert set(lookup_counts.group_by("context_class", "context").len().rows()) == set(
        query_rows(home, counted)
    )


def test_only_the_last_good_version_counts_and_a_sentence_once(tmp_path):
    valid = "The river is very long. It has a very old bridge."
    home = mine_pages(
        tmp_path,
        build_history(1, "The river was once short.", valid, "The river is a silly thing.", valid),
        build_history(2, "It has a very old bridge. It has a {{mystery}} of sorts there."),
    )
    sentences = query_rows(
        home, "SELECT array_to_string(words, ' '), tags[1] FROM tagged_sentences"
    )
    assert sorted(sentences) == [
        ("It has a very old bridge .", "PRP"),
        ("The river is very long .", "DT"),
    ]


@pytest.mark.parametrize(("cap", "words"), [(3, "Dogs bark at"), (3, "The dogs ate"), (0, "A dog")])
def test_the_word_limit_holds_and_degenerate_wikis_do_not_fail(tmp_path, cap, words):
    pages = (build_history(n, f"{words} {n} of them.") for n in range(1, 9))
    home = mine_pages(tmp_path, *pages, max_sentences=cap)
    assert read_table(home, tables.TAGGED_SENTENCES).height == cap
    assert read_table(home, tables.ARTICLE_EVALUATION)["accuracy"].null_count() == 8


@pytest.mark.parametrize(
    ("declared", "change", "failure"),
    [
        (tables.TAGGED_SENTENCES, {"tags": pl.col("tags").list.head(1)}, "every word has one tag"),
        (tables.TAGGED_SENTENCES, {"document": pl.lit("one")}, "a document is in one split"),
        (tables.ARTICLE_CONTEXTS, {"p_a": 1 - pl.col("p_a")}, "p_a follows"),
        (tables.ARTICLE_CONTEXTS, {"the_count": pl.col("the_count") + 1}, "article once"),
        (tables.ARTICLE_MODEL, {"value": pl.col("value") / 0}, "finite"),
        (tables.ARTICLE_MODEL, {"value": pl.col("value") + 2}, "and no others"),
        (tables.ARTICLE_EVALUATION, {"correct": pl.col("articles") + 1}, "no more are correct"),
        (tables.ARTICLE_EVALUATION, {"articles": pl.col("articles") + 4}, "every held-out"),
    ],
)
def test_the_suites_catch_bad_rows(small_home, tmp_path, declared, change, failure):
    read_table(small_home, declared).with_columns(**change).write_parquet(
        invalid := tmp_path / "bad.parquet"
    )
    with connect_database(small_home) as database:
        database.register_published_tables()
        assert failure in str(
            ValidationResource().validate_table(declared, invalid, database).failures
        )
