"""Counts of the topics that contain a phrase: on word boundaries, in one sentence, in any case."""

from collections.abc import Iterable, Iterator, Mapping

import numpy as np
import polars as pl

from plainly.text.tokenizer import WORD_PATTERN

_TOPIC = ("role", "wiki", "page_id")
# With punctuation kept, "large, city" does not hold the phrase "large city".
_TOKEN_OR_MARK = f"{WORD_PATTERN}|[^ ]"
_COUNTS = {"role": pl.String, "ngram": pl.UInt64, "topics": pl.Int64, "final_topics": pl.Int64}
# An odd multiplier, by which the 64-bit hashes of consecutive tokens are combined.
_HASH_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


def count_containing_topics(sentences: Iterable[pl.DataFrame], phrases: pl.Series) -> pl.DataFrame:
    """Return, by `role` and `phrase`, the `topics` and `final_topics` that contain the phrase.

    `sentences` are batches of the rows of sql/sentences_by_topic.sql. Hashed n-grams keep the time
    linear, where a search automaton would be built again for every batch.
    """
    patterns = _hash_phrases(phrases.unique())
    by_length = {n: rows["ngram"].implode() for (n,), rows in patterns.group_by("length")}
    totals, parts = pl.DataFrame(schema=_COUNTS), []
    for batch in _iter_whole_topics(sentences) if by_length else ():
        parts.append(_count_batch(batch, by_length))
        if sum(map(len, parts)) > len(totals):
            totals, parts = _sum_counts([totals, *parts]), []
    counts = _sum_counts([totals, *parts])
    return counts.join(patterns.drop("length"), on="ngram").drop("ngram")


def _count_batch(batch: pl.DataFrame, by_length: Mapping[int, pl.Series]) -> pl.DataFrame:
    # No phrase holds a line break, so none is found across two sentences.
    tokens = _hash_tokens(batch["sentence"] + "\n")
    rows = np.repeat(np.arange(len(batch)), tokens.list.len().to_numpy())
    found = [
        pl.DataFrame({"row": rows, "ngram": ngrams}).filter(
            pl.col("ngram").is_in(by_length[length])
        )
        for length, ngrams in _iter_ngrams(tokens, max(by_length))
        if length in by_length
    ]
    matches = pl.concat(found)
    topics = batch.select(
        "is_final", topic=pl.struct(_TOPIC).rle_id(), is_simple=pl.col("role") == "simple"
    )
    return (
        topics[matches["row"]]
        .with_columns(matches["ngram"])
        .lazy()
        .group_by("is_simple", "topic", "ngram")
        .agg(pl.col("is_final").any())
        .group_by("is_simple", "ngram")
        .agg(topics=pl.len(), final_topics=pl.col("is_final").sum())
        .with_columns(role=pl.when("is_simple").then(pl.lit("simple")).otherwise(pl.lit("complex")))
        .select(list(_COUNTS))
        .collect()
    )


def _hash_phrases(phrases: pl.Series) -> pl.DataFrame:
    tokens = _hash_tokens(phrases)
    lengths = tokens.list.len().to_numpy().astype(int)
    starts, hashes = np.cumsum(lengths) - lengths, np.zeros(len(phrases), np.uint64)
    for length, ngrams in _iter_ngrams(tokens, lengths.max(initial=0)):
        hashes[lengths == length] = ngrams[starts[lengths == length]]
    return pl.DataFrame({"phrase": phrases, "ngram": hashes, "length": lengths})


def _hash_tokens(texts: pl.Series) -> pl.Series:
    tokens = pl.first().str.to_lowercase().str.extract_all(_TOKEN_OR_MARK)
    return texts.to_frame().lazy().select(tokens.list.eval(pl.element().hash())).collect()[:, 0]


def _iter_ngrams(tokens: pl.Series, max_length: int) -> Iterator[tuple[int, np.ndarray]]:
    """Yield each length, with the hash of the n-gram that starts at each token."""
    ngrams = hashes = tokens.explode().drop_nulls().to_numpy()
    for length in range(1, max_length + 1):
        yield length, ngrams
        ngrams = ngrams * _HASH_MULTIPLIER + np.roll(hashes, -length)


def _sum_counts(parts: list[pl.DataFrame]) -> pl.DataFrame:
    return pl.concat(parts, how="vertical_relaxed").group_by("role", "ngram").sum()


def _iter_whole_topics(batches: Iterable[pl.DataFrame]) -> Iterator[pl.DataFrame]:
    """Split the batches again, so that no topic spans two."""
    unfinished: list[pl.DataFrame] = []
    for batch in batches:
        rows = pl.concat([*unfinished, batch])
        in_last_topic = pl.all_horizontal(pl.col(name) == pl.col(name).last() for name in _TOPIC)
        yield rows.filter(~in_last_topic)
        unfinished = [rows.filter(in_last_topic)]
    yield from unfinished
