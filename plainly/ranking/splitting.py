"""Division of an edit into its substitutions, without the determiners at its ends."""

from collections.abc import Container, Iterator
from itertools import product
from typing import NamedTuple

import polars as pl

from . import grammar

# Phrases in which the article belongs to the meaning, besides those that end in "of" or "as".
_ARTICLE_PHRASES = frozenset(["a lot", "a few", "a little", "a bit", "the same", "the most"])
_LINKING_WORDS = grammar.FUNCTION_WORDS | grammar.PARTICLES
# A substitution that was made on its own this often is evidence for a cut.
MIN_KNOWN_INSTANCES = 2
_BATCH_PAIRS = 50_000
_PART_SCHEMA = {
    **dict.fromkeys(["source", "target", "source_part", "target_part"], pl.String),
    **dict.fromkeys(["source_offset", "target_offset"], pl.Int64),
    "derivation": pl.String,
}


class Words(NamedTuple):
    """Consecutive words of a phrase, and the offset of the first in it."""

    words: list[str]
    offset: int = 0

    @property
    def text(self) -> str:
        return " ".join(self.words)

    def slice_words(self, start: int, end: int | None = None) -> Words:
        skipped = sum(len(word) + 1 for word in self.words[:start])
        return Words(self.words[start:end], self.offset + skipped)


def split_pairs(pairs: pl.DataFrame) -> pl.DataFrame:
    """Return the parts of each pair that has any, given rows of `source`, `target`, `instances`."""
    recurring = pairs.filter(pl.col("instances") >= MIN_KNOWN_INSTANCES)
    known = {_get_family(source, target) for source, target, _ in recurring.iter_rows()}
    is_phrase = pl.concat_str("source", "target").str.contains(r"^[a-z'-]+ [a-z' -]+$")
    batches = pairs.filter(is_phrase).iter_slices(_BATCH_PAIRS)
    frames = (
        pl.DataFrame(_iter_part_rows(rows, known), _PART_SCHEMA, orient="row") for rows in batches
    )
    return pl.concat([pl.DataFrame(schema=_PART_SCHEMA), *frames])


def _iter_part_rows(
    pairs: pl.DataFrame, known: Container[tuple[str, str]]
) -> Iterator[tuple[str | int, ...]]:
    for source, target, instances in pairs.iter_rows():
        parts = list(iter_parts(source, target, known, instances >= MIN_KNOWN_INSTANCES))
        if [(old.text, new.text) for old, new in parts] != [(source, target)]:
            derivation = "split" if len(parts) > 1 else "trimmed"
            for old, new in parts:
                yield source, target, old.text, new.text, old.offset, new.offset, derivation


def iter_parts(
    source: str, target: str, known: Container[tuple[str, str]] = (), is_recurring: bool = False
) -> Iterator[tuple[Words, Words]]:
    """Yield the substitutions in an edit: "utilize numerous" → "use many" has two.

    Args:
        source: The old phrase.
        target: The new phrase.
        known: Lemmatized pairs that are edits in themselves.
        is_recurring: Whether the edit is one of these. A recurring noun phrase is a term, such as
            "adverse events" → "side effects", and stays whole.
    """
    old, new = (_trim_determiners(Words(phrase.split(" "))) for phrase in (source, target))
    is_term = (
        is_recurring and grammar.is_noun_phrase(old.text) and not grammar.is_verb(old.words[0])
    )
    yield from [(old, new)] if is_term else _split_words(old, new, known)


def _split_words(
    old: Words, new: Words, known: Container[tuple[str, str]]
) -> list[tuple[Words, Words]]:
    for i, j in product(range(1, len(old.words)), range(1, len(new.words))):
        first = old.slice_words(0, i), new.slice_words(0, j)
        rest = _trim_determiners(old.slice_words(i)), _trim_determiners(new.slice_words(j))
        # A particle or preposition belongs to the word before it: "carry out", "prior to".
        if any(side.words[0] in _LINKING_WORDS for side in (*first, *rest)):
            continue
        is_parallel = all(
            len(a.words) == 1 == len(b.words) and grammar.score_fit(a.text, b.text)
            for a, b in (first, rest)
        )
        if is_parallel or any(_get_family(a.text, b.text) in known for a, b in (first, rest)):
            return [*_split_words(*first, known), *_split_words(*rest, known)]
    return [(old, new)]


def _trim_determiners(phrase: Words) -> Words:
    if len(phrase.words) > 1 and phrase.words[-1] in grammar.DETERMINERS:
        phrase = phrase.slice_words(0, -1)
    is_fixed = phrase.words[-1] in ("of", "as") or phrase.text in _ARTICLE_PHRASES
    if len(phrase.words) > 1 and phrase.words[0] in grammar.DETERMINERS and not is_fixed:
        return phrase.slice_words(1)
    return phrase


def _get_family(source: str, target: str) -> tuple[str, str]:
    return grammar.lemmatize_phrase(source), grammar.lemmatize_phrase(target)
