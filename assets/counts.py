"""The edits that rankings count, and the topics that contain and edit each phrase."""

import polars as pl

from plainly.ranking.occurrences import count_containing_topics
from plainly.storage.database import Database, Rows
from plainly.storage.settings import Settings
from plainly.tables.extraction import ALIGNED_SENTENCES, EDIT_INSTANCES, REVISIONS, TOPIC_SENTENCES
from plainly.tables.paper import COUNTED_EDITS, TOPIC_COUNTS
from plainly.tables.refinements import EDIT_FATES

from .factory import BuildResult, define_sql_asset, define_table_asset

GROUP = "counts"
SENTENCE_BATCH_ROWS = 100_000


def count_topics(database: Database, phrases: pl.Series) -> pl.DataFrame:
    """Return `count_containing_topics` for `phrases`, over the database's `topic_sentences`."""
    batches = database.run_query("sentences_by_topic").to_arrow_reader(SENTENCE_BATCH_ROWS)
    return count_containing_topics(map(pl.DataFrame, batches), phrases)


@define_table_asset(
    COUNTED_EDITS,
    inputs=[EDIT_INSTANCES, REVISIONS],
    group=GROUP,
    settings=["ranking.count_reverts"],
)
def build_counted_edits(database: Database, _: Settings) -> BuildResult:
    drop_counts = database.run_query("edit_drops").pl().row(0, named=True)
    return BuildResult(database.run_query("counted_edits"), drop_counts)


@define_table_asset(
    TOPIC_COUNTS,
    inputs=[COUNTED_EDITS, TOPIC_SENTENCES],
    group=GROUP,
    settings=["ranking.min_editing_topics"],
)
def build_topic_counts(database: Database, _: Settings) -> Rows:
    editing = database.run_query("editing_topics").pl()
    containing = count_topics(database, editing["source"])
    return database.run_query("topic_counts", editing_topics=editing, containing_topics=containing)


edit_fates = define_sql_asset(
    EDIT_FATES, inputs=[EDIT_INSTANCES, ALIGNED_SENTENCES, REVISIONS], group=GROUP
)
