"""The article tables: from sentences to an evaluated model of a, an and the."""

import polars as pl

from plainly.articles.corpus import assign_splits, tag_sentences
from plainly.articles.evaluation import score_all_methods
from plainly.articles.model import deserialize_model
from plainly.articles.passage import to_passage
from plainly.storage.copies import load_copy
from plainly.storage.database import Database, Rows, format_empty_table
from plainly.storage.settings import Settings
from plainly.tables.articles import (
    ARTICLE_CONTEXTS,
    ARTICLE_EVALUATION,
    ARTICLE_MODEL,
    ARTICLE_USAGE,
    CORRECTION_EVALUATION,
    TAGGED_SENTENCES,
)
from plainly.tables.extraction import REVISIONS, TOPIC_SENTENCES

from .factory import BuildResult, define_sql_asset, define_table_asset

GROUP = "articles"
# The language model reads these four times.
MAX_EVALUATED_WORDS = 4_000


@define_table_asset(
    TAGGED_SENTENCES,
    inputs=[TOPIC_SENTENCES, REVISIONS],
    group=GROUP,
    settings=["articles.corpus", "articles.max_sentences", "articles.held_out_share"],
    kind="polars",
)
def build_tagged_sentences(database: Database, settings: Settings) -> BuildResult:
    if settings.articles.corpus:
        source, sentences = "your corpus", load_copy(database.home, settings.articles.corpus)
    else:
        source, sentences = "the wikis", tag_sentences(database.run_query("article_sentences").pl())
    rows = assign_splits(sentences, settings.articles.held_out_share)
    return BuildResult(rows, {"source": source, "documents": rows["document"].n_unique()})


article_contexts = define_sql_asset(ARTICLE_CONTEXTS, inputs=[TAGGED_SENTENCES], group=GROUP)
article_usage = define_sql_asset(ARTICLE_USAGE, inputs=[TAGGED_SENTENCES], group=GROUP)


@define_table_asset(
    ARTICLE_MODEL,
    inputs=[TAGGED_SENTENCES, ARTICLE_CONTEXTS],
    group=GROUP,
    settings=["articles.some_any"],
    kind="scikitlearn",
)
def build_article_model(database: Database, settings: Settings) -> BuildResult:
    # scikit-learn takes a second to import, and most runs train nothing.
    from plainly.articles.training import train_model

    passage = to_passage(_read_sentences(database, "train"))
    contexts = database.get_rows(ARTICLE_CONTEXTS).pl()
    model = train_model(passage, contexts, settings.articles.some_any)
    return BuildResult(model.to_table(), {"articles seen": model.articles_seen})


@define_table_asset(
    ARTICLE_EVALUATION,
    inputs=[TAGGED_SENTENCES, ARTICLE_CONTEXTS, ARTICLE_MODEL],
    group=GROUP,
    kind="polars",
)
def build_article_evaluation(database: Database, _: Settings) -> Rows:
    passage = to_passage(_read_sentences(database, "held_out"))
    model = deserialize_model(database.get_rows(ARTICLE_MODEL).pl())
    return pl.DataFrame(score_all_methods(passage, model, database.get_rows(ARTICLE_CONTEXTS).pl()))


@define_table_asset(
    CORRECTION_EVALUATION,
    inputs=[TAGGED_SENTENCES, ARTICLE_USAGE],
    group=GROUP,
    settings=["articles.model"],
    kind="python",
)
def build_correction_evaluation(database: Database, settings: Settings) -> Rows:
    if not settings.articles.corpus:  # Nothing was adapted, so the model is not downloaded.
        return database.connection.sql(f"FROM {format_empty_table(CORRECTION_EVALUATION)}")
    from plainly.articles.correction_evaluation import score_corrections
    from plainly.articles.slot_scoring import SlotScorer

    words = _read_sentences(database, "held_out")["words"]
    sentences = words.filter(words.list.len().cum_sum() <= MAX_EVALUATED_WORDS).to_list()
    usages = {"general": None, "adapted": database.get_rows(ARTICLE_USAGE).pl()}
    rows = [
        (variant, *score_corrections(sentences, SlotScorer(settings.articles.model, usage)))
        for variant, usage in usages.items()
    ]
    return pl.DataFrame(rows, CORRECTION_EVALUATION.column_names, orient="row")


def _read_sentences(database: Database, split: str) -> pl.DataFrame:
    return database.get_rows(TAGGED_SENTENCES).pl().filter(split=split).sort("position")
