"""Homes with a made-up lexicon, written directly so that a test can choose every pair."""

import polars as pl

from plainly.storage.home import create_home
from plainly.suggestions.context import count_words

EXAMPLE = {
    "title": pl.String,
    "revision_id": pl.Int64,
    "url": pl.String,
    "old_sentence": pl.String,
    "new_sentence": pl.String,
    "source_start": pl.Int64,
    "target_start": pl.Int64,
}
SCHEMA = {
    "rank": pl.Int64,
    "source": pl.String,
    "target": pl.String,
    "score": pl.Float64,
    "instances": pl.Int64,
    "topics": pl.Int64,
    "contributors": pl.Int64,
    "support": pl.Int64,
    "examples": pl.List(pl.Struct(EXAMPLE)),
}


def build_pair(
    edit, score=0.9, topics=5, title="Alder Ferry", url="https://simple.example/w?diff=7"
):
    """Return a lexicon row for an edit written as "They {utilize>use} it."."""
    before, _, rest = edit.partition("{")
    change, _, after = rest.rpartition("}")
    source, _, target = change.partition(">")
    sentences = (before + source + after, before + target + after)
    example = dict(zip(EXAMPLE, (title, 7, url, *sentences, len(before), len(before)), strict=True))
    return source.lower(), target.lower(), score, topics + 1, topics, topics, topics, [example]


def build_lexicon(pairs):
    ranked = enumerate(sorted(pairs, key=lambda row: -row[2]), 1)
    return pl.DataFrame([(rank, *row) for rank, row in ranked], SCHEMA, orient="row")


def create_lexicon_home(directory, pairs, sentences=()):
    home = create_home(directory)
    build_lexicon(pairs).write_parquet(home.get_table_path("lexicon"))
    counts = count_words(pl.Series(list(sentences), dtype=pl.String))
    counts.write_parquet(home.get_table_path("word_counts"))
    return home.root
