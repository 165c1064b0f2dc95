"""The paper's Simpl method, and the two bootstraps that its section 2.2 proposes."""

from functools import partial

import polars as pl

from plainly.storage.database import Database, Relation, Rows
from plainly.storage.settings import Settings
from plainly.tables.paper import COUNTED_EDITS, SIMPL_RANKING
from plainly.tables.refinements import (
    COMMENT_BOOTSTRAP_RANKING,
    REVISION_BOOTSTRAP_RANKING,
    TRUSTED_COMMENTS,
    TRUSTED_REVISIONS,
)

from .factory import define_table_asset

ROUND_COUNT = 4
# Each round trusts this many more of the top pairs.
PAIRS_PER_ROUND = 100

_NO_REVISIONS = pl.DataFrame(schema={"wiki": pl.String, "revision_id": pl.Int64})
_define_asset = partial(
    define_table_asset, group="simpl", settings=["ranking.seed_pattern", "ranking.min_pair_count"]
)


def _rank_pairs(database: Database, added_revisions: Rows) -> Relation:
    return database.run_query("weighted_ranking", added_revisions=added_revisions)


def _select_top_pairs(database: Database, added_revisions: Rows, round_number: int) -> pl.DataFrame:
    top = _rank_pairs(database, added_revisions).limit(round_number * PAIRS_PER_ROUND)
    return top.select("source, target").pl()


@_define_asset(SIMPL_RANKING, inputs=[COUNTED_EDITS])
def build_simpl_ranking(database: Database, _: Settings) -> Rows:
    return database.run_query("simpl_ranking", trusted_edits=database.run_query("trusted_edits"))


@_define_asset(TRUSTED_COMMENTS, inputs=[COUNTED_EDITS])
def build_trusted_comments(database: Database, _: Settings) -> Rows:
    database.cache_query("weighted_edits")
    added, rounds = _NO_REVISIONS, []
    for round_number in range(1, ROUND_COUNT + 1):
        top_pairs = _select_top_pairs(database, added, round_number)
        words = database.run_query("promising_comments", top_pairs=top_pairs).pl()
        rounds.append(words.with_columns(round=round_number))
        if words.is_empty():
            break
        trusted = pl.concat(rounds)
        added = database.run_query("revisions_with_comments", trusted_comments=trusted).pl()
    return pl.concat(rounds)


@_define_asset(COMMENT_BOOTSTRAP_RANKING, inputs=[COUNTED_EDITS, TRUSTED_COMMENTS])
def build_comment_bootstrap_ranking(database: Database, _: Settings) -> Rows:
    database.cache_query("weighted_edits")
    return _rank_pairs(database, database.run_query("revisions_with_comments"))


@_define_asset(TRUSTED_REVISIONS, inputs=[COUNTED_EDITS])
def build_trusted_revisions(database: Database, _: Settings) -> Rows:
    database.cache_query("weighted_edits")
    added = _NO_REVISIONS
    for round_number in range(1, ROUND_COUNT + 1):
        top_pairs = _select_top_pairs(database, added, round_number)
        added = database.run_query("revisions_with_pairs", top_pairs=top_pairs).pl()
    return added


@_define_asset(REVISION_BOOTSTRAP_RANKING, inputs=[COUNTED_EDITS, TRUSTED_REVISIONS])
def build_revision_bootstrap_ranking(database: Database, _: Settings) -> Rows:
    database.cache_query("weighted_edits")
    return _rank_pairs(database, database.get_rows(TRUSTED_REVISIONS))
