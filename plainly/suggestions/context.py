"""An occurrence of a phrase: its surrounding words, its form, and their collocations."""

import re
from collections.abc import Mapping, Sequence
from math import log
from typing import NamedTuple

import polars as pl

from plainly.text.morphology import get_paradigms, resolve_form
from plainly.text.tagger import BOUNDARY, get_usual_tag, tag_words
from plainly.text.tokenizer import FILLER, PLACEHOLDER, TOKEN_PATTERN

# The token before a sentence's first word and after its last.
STOP = "."
# The words on each side that the language model reads.
WORDS_BEFORE, WORDS_AFTER = 10, 9
# No window of that many ordinary words is longer.
MAX_WINDOW_LENGTH = 200
_NEIGHBOUR_COUNT = 3

_BEFORE_IMPERATIVE = frozenset([*".!?:,-#>)", "and", "or", "please"])
_find_tokens = re.compile(TOKEN_PATTERN).findall
_MASKS = str.maketrans({FILLER: None, PLACEHOLDER: "X", "\ufeff": None})


class Occurrence(NamedTuple):
    """A phrase's `text` between the nearest words of its sentence, with single spaces.

    `phrase` and the nearest tokens `before` and `after` it are in lower case.
    """

    left: str
    text: str
    right: str
    phrase: str
    before: tuple[str, ...]
    after: tuple[str, ...]


def build_occurrence(left: str, text: str, right: str) -> Occurrence:
    """Return the occurrence of `text`, given the prose of its sentence on each side."""
    left_words = f"{left.translate(_MASKS)}|".split()[-WORDS_BEFORE - 1 :]
    right_words = f"|{right.translate(_MASKS)}".split()[: WORDS_AFTER + 1]
    left, right, text = " ".join(left_words)[:-1], " ".join(right_words)[1:], " ".join(text.split())
    before = _find_tokens(" ".join(left_words[-_NEIGHBOUR_COUNT - 1 :])[:-1].lower())
    after = _find_tokens(" ".join(right_words[: _NEIGHBOUR_COUNT + 1])[1:].lower())
    return Occurrence(
        *(left, text, right, text.lower()),
        before=(STOP, *before)[-_NEIGHBOUR_COUNT:],
        after=(*after, STOP)[:_NEIGHBOUR_COUNT],
    )


def tag_forms(occurrences: Sequence[Occurrence]) -> list[str]:
    """Return the form of each phrase's first word. Only ambiguous words are tagged."""
    windows = list(map(_build_window, occurrences))
    ambiguous: list[tuple[str, ...]] = [item for item in dict.fromkeys(windows) if len(item) > 1]
    tags = tag_words([word for window in ambiguous for word in (*window, BOUNDARY)])[1::4]
    forms = {item: resolve_form(item[1], tag) for item, tag in zip(ambiguous, tags, strict=True)}
    return [forms.get(window) or resolve_form(window[0], "JJ") for window in windows]


def _build_window(occurrence: Occurrence) -> tuple[str, ...]:
    """Return the phrase's first word, between two informative tokens if it is ambiguous."""
    head, _, rest = occurrence.phrase.partition(" ")
    if len(get_paradigms(head)) < 2:
        return (head,)
    following, word = rest.partition(" ")[0] or occurrence.after[0], STOP
    for word in reversed(occurrence.before):
        if get_usual_tag(word) != "RB":  # An adverb is skipped: "was also seen" is passive.
            break
    if word in _BEFORE_IMPERATIVE and is_object_start(following):
        word = "to"
    return BOUNDARY if word == STOP else word, head, following


def is_object_start(word: str) -> bool:
    return get_usual_tag(word) in ("DT", "PRP$", "PRP")


def count_words(sentences: pl.Series) -> pl.DataFrame:
    """Return `word_counts`: unigrams and bigrams, and the total under the empty string."""
    tokens = (f"{STOP} " + sentences).str.to_lowercase().str.extract_all(TOKEN_PATTERN).explode()
    words = tokens.replace("an", "a").cast(pl.Categorical).to_frame("first").lazy()
    unigrams = words.group_by("first").len().select("len", words=pl.col("first").cast(pl.String))
    bigrams = (
        words.group_by("first", second=pl.col("first").shift(-1))
        .len()
        .filter(pl.col("len") > 1)
        .select("len", words=pl.format("{} {}", "first", "second"))
    )
    total = words.select(pl.len(), words=pl.lit(""))
    counts = pl.concat([total, unigrams, bigrams]).filter(pl.col("len") > 1).drop_nulls()
    return counts.select("words", count="len").sort("words").collect()


class Collocations:
    """Bigram statistics of the simple wiki, from the rows of `word_counts`."""

    def __init__(self, counts: Mapping[str, int]) -> None:
        self._get_count = counts.get
        self._total = counts.get("", 1)

    def compute_log_lift(self, first: str, second: str) -> float:
        """Return the log of a bigram's observed over expected count. Rare words get about 0."""
        get_count, first = self._get_count, "a" if first == "an" else first
        second = "a" if second == "an" else second
        expected = get_count(first, 0) * get_count(second, 0) / self._total
        return log((get_count(f"{first} {second}", 0) + 1) / (expected + 1))
