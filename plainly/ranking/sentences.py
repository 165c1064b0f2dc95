"""The score of a rewritten sentence: the probability that it is simpler, with the same meaning."""

import numpy as np
import polars as pl
from polars import col
from rapidfuzz.distance import LCSseq
from scipy.special import expit

from plainly.models.network import load_network
from plainly.text.sentences import split_sentences

from .complexity import get_zipf_frequency
from .grammar import FUNCTION_WORDS

SIDES = ("complex", "simple")
# Words are compared by this many letters, which makes most inflections equal.
_STEM_LETTERS, _LONG_WORD_LETTERS = 5, 8
_PLAIN_ZIPF, _MAX_RARITY = 5, 2.5
# Punctuation that is left where a template or a word was lost.
_DEBRIS = r" [,.;)]|\( | - |' [.,]|\(\)"


def score_sentences(rows: pl.DataFrame) -> pl.DataFrame:
    """Add `score` and each side's `_sentences` count to rows of sql/sentence_evidence.sql."""
    rows = count_sentences(rows)
    logits = load_network("plainly.ranking", "sentence_network").compute_logits(
        compute_features(rows)
    )
    return rows.with_columns(score=pl.Series(expit(logits), dtype=pl.Float64).round(4))


def count_sentences(rows: pl.DataFrame) -> pl.DataFrame:
    return rows.with_columns(
        pl.Series(f"{side}_sentences", [len(split_sentences(t)) for t in rows[side]], pl.Int64)
        for side in SIDES
    )


def compute_features(rows: pl.DataFrame) -> np.ndarray:
    """Return the network's inputs, given the result of `count_sentences`."""
    words = (
        rows.lazy()
        .with_columns(
            col(side).str.to_lowercase().str.extract_all(r"\w+").alias(f"{side}_words")
            for side in SIDES
        )
        .collect()
        .lazy()
    )
    stem = pl.element().filter(~pl.element().is_in(sorted(FUNCTION_WORDS))).str.head(_STEM_LETTERS)
    words = words.with_columns(
        old=col("complex_words").list.eval(stem).list.unique(maintain_order=True),
        new=col("simple_words").list.eval(stem).list.unique(maintain_order=True),
    )
    vocabulary = words.select(pl.concat_list("complex_words", "simple_words").explode().unique())
    known = vocabulary.collect().to_series().drop_nulls()
    known = known.filter(known.str.contains("^[a-z]+$"))
    rarities = pl.Series(
        [max(_PLAIN_ZIPF - get_zipf_frequency(w), 0) for w in known], dtype=pl.Float64
    )
    rarity = pl.element().replace_strict(known, rarities.clip(upper_bound=_MAX_RARITY), default=0)
    words = words.with_columns(
        col(f"{side}_words")
        .list.set_difference(f"{other}_words")
        .list.eval(rarity)
        .alias(f"{side}_rarity")
        for side, other in (SIDES, SIDES[::-1])
    )
    removed_rarity, added_rarity = col("complex_rarity"), col("simple_rarity")
    texts = [rows[side].str.to_lowercase().str.split(" ").to_list() for side in SIDES]
    shared = pl.lit(pl.Series(map(LCSseq.similarity, *texts), dtype=pl.Int64))
    added = col("new").list.set_difference("old").list.len()
    removed = col("old").list.set_difference("new").list.len()
    old_measures, new_measures = map(_measure_side, SIDES)
    features = [
        *old_measures,
        *(new - old for old, new in zip(old_measures, new_measures, strict=True)),
        added.log1p(),
        removed.log1p(),
        added / col("new").list.len().clip(1),
        removed / col("old").list.len().clip(1),
        (added.cast(pl.Int64) - col("listed_score")).clip(0).log1p(),
        *(col("old").list.get(i, null_on_oob=True).is_in(col("new")) for i in (0, 2, -1)),
        *(col("new").list.get(i, null_on_oob=True).is_in(col("old")) for i in (0, -1)),
        *(
            _count_new_matches(pattern, *sides)
            for pattern in (r"\d+", r"\b\p{Lu}\p{Ll}{3,}")
            for sides in (SIDES, SIDES[::-1])
        ),
        *(values.list.sum().log1p() for values in (removed_rarity, added_rarity)),
        *(values.list.max() for values in (removed_rarity, added_rarity)),
        *(shared / col(f"{side}_words").list.len().clip(1) for side in SIDES),
        *(col(side).str.count_matches(_DEBRIS).log1p() for side in SIDES),
        col("similarity"),
        col("changes_negation"),
        col("listed_score", "unlisted_count").log1p(),
    ]
    named = (value.name.prefix(f"{index} ") for index, value in enumerate(features))
    return words.select(named).cast(pl.Float32).fill_null(0).collect().to_numpy()


def _measure_side(side: str) -> list[pl.Expr]:
    text, word_count = col(side), col(f"{side}_words").list.len().clip(1)
    sentence_count = col(f"{side}_sentences")
    counts = (
        text.str.count_matches(pattern).log1p()
        for pattern in (
            rf"\b\p{{Ll}}{{{_LONG_WORD_LETTERS},}}",
            "[,;:]",
            r"\(",
            r"\b(?:which|who|whose|where|while|although)\b",
            r"^(?:It|He|She|They|This)\b",
        )
    )
    return [word_count.log(), sentence_count.log(), text.str.len_chars() / word_count, *counts]


def _count_new_matches(pattern: str, old: str, new: str) -> pl.Expr:
    old_matches, new_matches = (col(side).str.extract_all(pattern) for side in (old, new))
    return new_matches.list.set_difference(old_matches).list.len().log1p()
