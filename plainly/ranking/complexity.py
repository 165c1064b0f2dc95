"""A prior from inherent complexity: frequency, length, syllables and use in the two wikis."""

import re

import polars as pl

from .grammar import FUNCTION_WORDS, PARTICLES

# Tuned, like the weights in `signals`. The unit is one Zipf step.
_LETTER_WEIGHT, _SYLLABLE_WEIGHT, _WORD_WEIGHT, _AVOIDANCE_WEIGHT = 0.05, 0.15, 0.1, 0.5
_MAX_ZIPF = 5.8
_PRIOR_TOPICS = 20
_VOWEL_GROUP = re.compile(r"[aeiouy]+")
_SILENT_ENDING = re.compile(r"(?:[^aeiouyl]e|[aeiouy]le|[^aeiouytd]ed|[^aeiouyscxzghl]es)$")


def count_syllables(word: str) -> int:
    """Estimate the syllables of a lower-case word from its spelling."""
    return max(1, len(_VOWEL_GROUP.findall(word)) - bool(_SILENT_ENDING.search(word)))


def measure_phrases(usage: pl.DataFrame) -> pl.DataFrame:
    """Return `phrase_complexity`, given the rows of sql/phrase_usage.sql."""
    schema = {"zipf": pl.Float64, "letters": pl.Int64, "syllables": pl.Int64, "words": pl.Int64}
    inherent = pl.DataFrame(list(map(_measure_phrase, usage["phrase"])), schema, orient="row")
    now, complex = pl.col("simple_now"), pl.col("complex_ever")
    # The simple topics that would use the phrase at the complex wiki's rate.
    expected = complex * now.sum() / complex.sum().clip(1)
    avoided = (
        pl.when(complex.sum() > 0)
        .then(((expected + _PRIOR_TOPICS) / (now + _PRIOR_TOPICS)).log())
        .otherwise(0)
    )
    complexity = (
        -pl.col("zipf").clip(upper_bound=_MAX_ZIPF)
        + _LETTER_WEIGHT * pl.col("letters")
        + _SYLLABLE_WEIGHT * pl.col("syllables")
        + _WORD_WEIGHT * pl.col("words")
        + _AVOIDANCE_WEIGHT * avoided.clip(-1, 1)
    )
    return usage.hstack(inherent).with_columns(complexity=complexity.round(6)).sort("phrase")


def _measure_phrase(phrase: str) -> tuple[float, int, int, int]:
    """Return the hardest word's Zipf frequency, letters and syllables, and the content words."""
    words = re.split("[ -]", phrase)
    content = sum(word not in FUNCTION_WORDS and word not in PARTICLES for word in words)
    return (
        min(map(get_zipf_frequency, words)),
        max(map(len, words)),
        max(map(count_syllables, words)),
        content,
    )


def get_zipf_frequency(word: str) -> float:
    """Return wordfreq's log10 of a lower-case word's uses in 10⁹ words."""
    from wordfreq import freq_to_zipf, get_frequency_dict, zipf_frequency

    if not (word.isascii() and word.isalpha()):
        return zipf_frequency(word, "en")
    # This skips wordfreq's tokenizer, which costs 20 times as much.
    return round(freq_to_zipf(get_frequency_dict("en").get(word, 1e-9)), 2)
