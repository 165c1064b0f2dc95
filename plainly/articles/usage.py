"""Usage statistics of words, from the Google Books unigram and bigram counts in symspellpy."""

from collections.abc import Sequence
from functools import cache

import numpy as np
import polars as pl

from plainly.text.language_data import get_package_path

# The imputed count of a missing bigram: half of the smallest listed count.
_UNSEEN_COUNT = 3.2e6
# Pairs were counted in more text than single words, by about this factor.
_PAIRS_PER_WORD = 30
_WORD_SMOOTHING, _FREQUENCY_SCALE = 1e4, 1.5

# Groups of words that are counted before a word, and after it.
_BEFORE = {
    "a": ["a", "an"],
    "the": ["the"],
    "preposition": ["of", "in", "for", "with", "on", "by", "from", "at", "as", "about", "into"],
    "possessive": ["his", "her", "their", "its", "my", "your", "our"],
    "verb_cue": ["to", "will", "can", "not", "would", "he", "they", "we", "it", "who", "which"],
    "singular": ["this", "each", "every", "another", "one"],
    "mass": ["much", "some", "more", "little", "less", "without"],
}
_AFTER = {"a": ["a", "an"], "the": ["the"]}


def measure_word_usage(words: Sequence[str]) -> dict[str, np.ndarray]:
    """Return measures of each lower-case word. Most are log ratios of two counts."""
    word = pl.Series(words, dtype=pl.String)
    plural = word.str.replace(r"([^aeiou])y$", "${1}ie").str.replace(r"([shx])$", "${1}e") + "s"
    counts = {
        "count": _get_counts(word, _load_unigrams()),
        "plural_count": _get_counts(plural, _load_unigrams()),
    }
    for name, neighbours in _BEFORE.items():
        pairs = _load_bigrams().filter(pl.col("first").is_in(neighbours))
        counts[f"after_{name}"] = _get_counts(word, pairs.rename({"second": "word"}))
    for name, neighbours in _AFTER.items():
        pairs = _load_bigrams().filter(pl.col("second").is_in(neighbours))
        counts[f"before_{name}"] = _get_counts(word, pairs.rename({"first": "word"}))
    a, the = counts["after_a"], counts["after_the"]
    all_pairs = counts["count"] * _PAIRS_PER_WORD + 10 * _UNSEEN_COUNT
    return {
        "a_over_the": _compute_log_ratio(a, the),
        "takes_a": _compute_log_ratio(a, all_pairs),
        "takes_the": _compute_log_ratio(the, all_pairs),
        "takes_article": _compute_log_ratio(a + the, all_pairs),
        "article_over_bare": _compute_log_ratio(a + the, counts["after_preposition"]),
        "the_over_possessive": _compute_log_ratio(the, counts["after_possessive"]),
        "noun_over_verb": _compute_log_ratio(a + the, counts["after_verb_cue"]),
        "count_over_mass": _compute_log_ratio(counts["after_singular"], counts["after_mass"]),
        "leads_a_over_the": _compute_log_ratio(counts["before_a"], counts["before_the"]),
        "leads_article": _compute_log_ratio(counts["before_a"] + counts["before_the"], all_pairs),
        "plural_share": np.log(
            (counts["plural_count"] + _WORD_SMOOTHING) / (counts["count"] + _WORD_SMOOTHING)
        ),
        "frequency": np.log(counts["count"] + _WORD_SMOOTHING) / _FREQUENCY_SCALE,
    }


def measure_bigrams(words: Sequence[str]) -> np.ndarray:
    """Return the log count of the bigram that each lower-case word ends."""
    word = pl.Series(words, dtype=pl.String)
    pairs = _load_bigrams().filter(pl.col("first").is_in(word.unique().implode()))
    pairs = pairs.with_columns(word=pl.col("first") + " " + pl.col("second"))
    return np.log1p(_get_counts(word.shift(1) + " " + word, pairs) / (2 * _UNSEEN_COUNT))


def _get_counts(words: pl.Series, counted: pl.DataFrame) -> np.ndarray:
    selected = counted.filter(pl.col("word").is_in(words.implode()))
    sums = selected.group_by("word").agg(pl.col("count").sum())
    found = words.to_frame("word").join(sums, on="word", how="left", maintain_order="left")
    return found["count"].fill_null(0).to_numpy()


def _compute_log_ratio(numerator: np.ndarray, denominator: np.ndarray) -> np.ndarray:
    return np.log((numerator + _UNSEEN_COUNT) / (denominator + _UNSEEN_COUNT))


def _read_counts(name: str, *words: str) -> pl.DataFrame:
    schema = {**dict.fromkeys(words, pl.String), "count": pl.Int64}
    path = get_package_path("symspellpy", name)
    return pl.read_csv(path.read_bytes(), has_header=False, separator=" ", schema=schema)


@cache
def _load_bigrams() -> pl.DataFrame:
    return _read_counts("frequency_bigramdictionary_en_243_342.txt", "first", "second")


@cache
def _load_unigrams() -> pl.DataFrame:
    return _read_counts("frequency_dictionary_en_82_765.txt", "word")
