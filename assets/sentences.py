"""The parallel corpus of rewritten sentences."""

import polars as pl

from plainly.lexicon.attribution import format_attribution
from plainly.ranking.sentences import score_sentences
from plainly.storage.database import Database
from plainly.storage.settings import Settings
from plainly.tables.extraction import ALIGNED_SENTENCES, DUMP, REVISIONS
from plainly.tables.lexicon import CANDIDATE_PAIRS, SUBSTITUTIONS
from plainly.tables.refinements import EDIT_FATES
from plainly.tables.sentences import MIN_SENTENCE_SCORE, SENTENCE_PAIRS

from .factory import BuildResult, define_table_asset

BATCH_ROWS = 30_000


@define_table_asset(
    SENTENCE_PAIRS,
    inputs=[ALIGNED_SENTENCES, REVISIONS, DUMP, EDIT_FATES, SUBSTITUTIONS, CANDIDATE_PAIRS],
    group="sentences",
    kind="polars",
)
def build_sentence_pairs(database: Database, _: Settings) -> BuildResult:
    for name in ("standing_sentences", "sentence_substitutions", "index_pages"):
        database.cache_query(name)
    # A connection can stream only one result, so a second one stores the rows that are kept.
    writer, evidence = database.connection.cursor(), database.run_query("sentence_evidence")
    writer.from_arrow(score_sentences(evidence.limit(0).pl())).create("scored_sentences")
    low_count = 0
    for batch in evidence.to_arrow_reader(BATCH_ROWS):
        kept = score_sentences(pl.DataFrame(batch)).filter(pl.col("score") >= MIN_SENTENCE_SCORE)
        writer.from_arrow(kept).insert_into("scored_sentences")
        low_count += len(batch) - len(kept)
    wikis = database.get_rows(DUMP).select("wiki").distinct().pl()
    texts = pl.Series([format_attribution([wiki]) for wiki in wikis["wiki"]], dtype=pl.String)
    rows = database.run_query("sentence_pairs", attributions=wikis.with_columns(attribution=texts))
    return BuildResult(rows, {"dropped/low_score": low_count})
