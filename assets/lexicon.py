"""The lexicon: its candidates, their complexity, the ranking, and the tables that accompany it."""

import polars as pl

from plainly.ranking.candidates import select_candidates
from plainly.ranking.complexity import measure_phrases
from plainly.ranking.diagnostics import list_corpus_notices
from plainly.ranking.ranker import score_pairs
from plainly.ranking.splitting import split_pairs
from plainly.storage.copies import archive_lexicon, load_copy
from plainly.storage.database import Database, Rows, format_parquet_scan
from plainly.storage.settings import Settings
from plainly.suggestions.context import count_words
from plainly.tables.extraction import (
    ALIGNED_SENTENCES,
    DUMP,
    EDIT_INSTANCES,
    REVISIONS,
    TOPIC_SENTENCES,
)
from plainly.tables.lexicon import (
    CANDIDATE_PAIRS,
    LEXICON,
    LEXICON_CHANGES,
    LIKELY_SCORE,
    MIN_SCORE_CHANGE,
    SUBSTITUTIONS,
    WORD_COUNTS,
)
from plainly.tables.refinements import (
    EDIT_FATES,
    EM_RANKING,
    PHRASE_COMPLEXITY,
    SPAM_ESTIMATES,
    TRUSTED_COMMENTS,
    TRUSTED_REVISIONS,
)

from .counts import count_topics
from .factory import NOTICES_KEY, BuildResult, define_table_asset

GROUP = "lexicon"
_EDITS = [SUBSTITUTIONS, ALIGNED_SENTENCES, REVISIONS]
_SIGNALS = [CANDIDATE_PAIRS, PHRASE_COMPLEXITY, SPAM_ESTIMATES, EM_RANKING]


@define_table_asset(
    SUBSTITUTIONS, inputs=[EDIT_FATES, EDIT_INSTANCES, ALIGNED_SENTENCES, REVISIONS], group=GROUP
)
def build_substitutions(database: Database, _: Settings) -> Rows:
    database.cache_query("standing_edits")
    database.cache_query("set_phrase_edits")
    pairs = database.connection.table("standing_edits").aggregate(
        "source, target, count(*) AS instances"
    )
    return database.run_query("substitutions", pair_parts=split_pairs(pairs.pl()))


@define_table_asset(
    CANDIDATE_PAIRS,
    inputs=[*_EDITS, TRUSTED_COMMENTS, TRUSTED_REVISIONS],
    group=GROUP,
    settings=["ranking.seed_pattern"],
    kind="polars",
)
def build_candidate_pairs(database: Database, _: Settings) -> BuildResult:
    pairs, drop_counts = select_candidates(database.run_query("pair_evidence").pl())
    return BuildResult(pairs, {f"dropped/{reason}": n for reason, n in drop_counts.items()})


@define_table_asset(
    PHRASE_COMPLEXITY, inputs=[CANDIDATE_PAIRS, TOPIC_SENTENCES], group=GROUP, kind="polars"
)
def build_phrase_complexity(database: Database, _: Settings) -> Rows:
    pairs = database.get_rows(CANDIDATE_PAIRS).select("source, target").pl()
    containing = count_topics(database, pl.concat(pairs.get_columns()))
    return measure_phrases(database.run_query("phrase_usage", containing_topics=containing).pl())


@define_table_asset(
    LEXICON,
    inputs=[*_SIGNALS, *_EDITS, DUMP, TOPIC_SENTENCES],
    group=GROUP,
    settings=["judgments"],
    kind="scikitlearn",
)
def build_lexicon(database: Database, settings: Settings) -> BuildResult:
    judgments = load_copy(database.home, settings.judgments) if settings.judgments else None
    scored = score_pairs(database.run_query("pair_signals").pl(), judgments)
    database.cache_query("index_pages")
    rows = database.run_query("lexicon", scored_pairs=scored.pairs).pl()
    notices = list_corpus_notices(database, rows.is_empty())
    return BuildResult(rows, scored.metadata | ({NOTICES_KEY: notices} if notices else {}))


@define_table_asset(LEXICON_CHANGES, inputs=[LEXICON], group=GROUP)
def build_lexicon_changes(database: Database, _: Settings) -> BuildResult:
    path = archive_lexicon(database.home)
    source = format_parquet_scan([path]) if path else "lexicon LIMIT 0"
    previous = database.connection.sql(f"FROM {source}")
    database.set_variables({"likely_score": LIKELY_SCORE, "min_score_change": MIN_SCORE_CHANGE})
    changes = database.run_query("lexicon_changes", previous_lexicon=previous)
    return BuildResult(changes, dict(changes.aggregate("change, count(*)").fetchall()))


@define_table_asset(WORD_COUNTS, inputs=[TOPIC_SENTENCES], group="suggestions", kind="polars")
def build_word_counts(database: Database, _: Settings) -> Rows:
    return count_words(database.run_query("simple_sentences").pl()["sentence"])
