"""Selection of the edit pairs that might be simplifications."""

import re
from collections import Counter
from enum import StrEnum, auto
from typing import NamedTuple

import polars as pl
from rapidfuzz.distance import OSA, Prefix

from plainly.text.morphology import get_all_lemmas, is_known_word
from plainly.text.thesaurus import compute_relations

from . import grammar

MAX_CAPITALIZED_SHARE = 0.5
# "Unless it rains" becomes "if it does not rain", so "if" alone would reverse the meaning.
MAX_NEGATED_SHARE = 0.5
# A pair with more words than this, on both sides together, must occur more than once.
MAX_SINGLETON_WORDS = 4
# Two words are variants of each other at this edit similarity, or with this much common prefix.
MIN_SPELLING_SIMILARITY = 0.72
MIN_PREFIX_LENGTH, MIN_PREFIX_SHARE = 4, 0.7

_BATCH_PAIRS = 100_000
_ALPHABETIC_PHRASE = r"^[a-z]+(?:[ '-][a-z]+)*$"
# Replacing one of these changes a fact.
_NUMBER_OR_DIRECTION = re.compile(
    r"\b(?:two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|(?:twen|thir|fou?r|fif|six"
    r"|seven|eigh|nine)(?:teen|ty)|hundred|thousand|[mb]illion|third|(?:four|fif|six|seven|eigh"
    r"|nin|ten)th|(?:north|south|east|west)(?:east|west)?(?:ern|erly|wards?)?)\b"
)
# A number may spell out a word that means it.
_NUMBER_WORDS = {
    "two": "couple pair both twice double dual fortnight biennial",
    "three": "trio triple thrice",
    "four": "quartet quarterly",
    "ten": "decade",
    "twelve": "dozen",
    "hundred": "century centenary",
    "thousand": "millennium",
}
# Vandalism can survive for years on a small wiki, and these words score as short and frequent.
_OBSCENITY = re.compile(
    r"fuck|\b(?:(?:bull)?shit|cunt|bitch|nigg[ae]|fag|wank|whore|slut|asshole|arsehole|retard)"
    r"|\b(?:ass|dick|cock|tits|crap(?:py)?|sucks?|pussy)\b"
)
_EMPTY_TARGETS = grammar.DETERMINERS | grammar.PRONOUNS | grammar.COPULAS
_NEGATED_WORD = re.compile(r"(?:un|in|im|il|ir|non-?|dis)(\w{4,})")


class ExclusionReason(StrEnum):
    """Why a pair is not a candidate."""

    NOT_ALPHABETIC = auto()
    PROPER_NAME = auto()
    LONG_SINGLETON = auto()
    NEGATION = auto()
    OBSCENITY = auto()
    NUMBER_OR_DIRECTION = auto()
    FUNCTION_WORDS = auto()
    BROKEN_BOUNDARY = auto()
    UNKNOWN_WORD = auto()
    INFLECTION = auto()
    SPELLING_VARIANT = auto()
    GRAMMAR_MISMATCH = auto()


class CandidateSelection(NamedTuple):
    pairs: pl.DataFrame
    drop_counts: Counter[ExclusionReason]


def select_candidates(evidence: pl.DataFrame) -> CandidateSelection:
    """Return the rows of `candidate_pairs`, given those of sql/pair_evidence.sql."""
    drop_counts = Counter(dict.fromkeys(ExclusionReason, 0))
    batches = list(evidence.iter_slices(_BATCH_PAIRS)) or [evidence]
    kept, families = zip(*(_filter_batch(batch, drop_counts) for batch in batches), strict=True)
    pairs = _add_family_support(pl.concat(kept), pl.concat(families))
    return CandidateSelection(compute_relations(pairs), drop_counts)


def _filter_batch(
    pairs: pl.DataFrame, drop_counts: Counter[ExclusionReason]
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Return the candidates, and the hashed lemmas and support of all pairs of common words."""

    def keep_rows(reason: ExclusionReason, condition: pl.Expr) -> pl.DataFrame:
        kept = pairs.filter(condition)
        drop_counts[reason] += len(pairs) - len(kept)
        return kept

    source, target = pl.col("source"), pl.col("target")
    is_alphabetic = source.str.contains(_ALPHABETIC_PHRASE) & target.str.contains(
        _ALPHABETIC_PHRASE
    )
    pairs = keep_rows(ExclusionReason.NOT_ALPHABETIC, is_alphabetic)
    pairs = keep_rows(ExclusionReason.PROPER_NAME, pl.col("capitalized") <= MAX_CAPITALIZED_SHARE)
    pairs = pairs.with_columns(
        pl.Series(name, map(grammar.lemmatize_phrase, pairs[column]), pl.String).hash()
        for name, column in (("old", "source"), ("new", "target"))
    )
    families = pairs.select("old", "new", "support")
    word_count = source.str.count_matches(" ") + target.str.count_matches(" ") + 2
    is_likely = (word_count <= MAX_SINGLETON_WORDS) | (pl.col("instances") > 1)
    pairs = keep_rows(ExclusionReason.LONG_SINGLETON, is_likely)
    pairs = keep_rows(ExclusionReason.NEGATION, pl.col("negated") <= MAX_NEGATED_SHARE)
    reasons = list(map(find_exclusion_reason, pairs["source"], pairs["target"]))
    drop_counts.update(filter(None, reasons))
    kept = pairs.filter(pl.Series([reason is None for reason in reasons], dtype=pl.Boolean))
    fits = pl.Series(map(grammar.score_fit, kept["source"], kept["target"]), dtype=pl.Float64)
    is_noun = pl.Series(map(grammar.is_noun_phrase, kept["source"]), dtype=pl.Boolean)
    return kept.with_columns(grammar_fit=fits, is_noun=is_noun), families


def find_exclusion_reason(source: str, target: str) -> ExclusionReason | None:
    """Return why `source` → `target` cannot be a simplification, or None if it can."""
    if _OBSCENITY.search(target):
        return ExclusionReason.OBSCENITY
    if _NUMBER_OR_DIRECTION.search(source) or any(
        {*_NUMBER_WORDS.get(number, "").split()}.isdisjoint(source.split())
        for number in _NUMBER_OR_DIRECTION.findall(target)
    ):
        return ExclusionReason.NUMBER_OR_DIRECTION
    old, new = (
        [word for word in phrase.split() if word not in grammar.FUNCTION_WORDS]
        for phrase in (source, target)
    )
    if not old or target in _EMPTY_TARGETS:
        return ExclusionReason.FUNCTION_WORDS
    if grammar.is_compound_preposition(source) and grammar.is_preposition_like(target):
        return None
    if grammar.has_broken_boundary(source, target):
        return ExclusionReason.BROKEN_BOUNDARY
    if not all(len(word) > 1 and is_known_word(word) for word in old + new):
        return ExclusionReason.UNKNOWN_WORD
    if any(get_all_lemmas(a) & get_all_lemmas(b) for a in old for b in new):
        return ExclusionReason.INFLECTION
    if len(new) <= len(old) and any(_is_variant(a, b) for a in old for b in new):
        return ExclusionReason.SPELLING_VARIANT
    return None if grammar.score_fit(source, target) else ExclusionReason.GRAMMAR_MISMATCH


def _is_variant(a: str, b: str) -> bool:
    return (
        OSA.normalized_similarity(a, b) >= MIN_SPELLING_SIMILARITY
        or Prefix.similarity(a, b) >= max(MIN_PREFIX_LENGTH, MIN_PREFIX_SHARE * min(len(a), len(b)))
        or any(match and match[1] in (a, b) for match in map(_NEGATED_WORD.fullmatch, (a, b)))
    )


def _add_family_support(pairs: pl.DataFrame, families: pl.DataFrame) -> pl.DataFrame:
    """Pool support over inflections: "requires" → "needs" also supports "required" → "needed"."""
    support = pl.col("support").sum()
    forward = families.filter(pl.col("old") != pl.col("new")).group_by("old", "new").agg(support)
    backward = forward.rename({"old": "new", "new": "old"})
    either = pl.concat([forward, backward], how="diagonal").group_by("old").agg(support)
    for name, counts in (("family", forward), ("reverse", backward), ("source", either)):
        on = [column for column in ("old", "new") if column in counts.columns]
        counts = counts.rename({"support": f"{name}_support"})
        pairs = pairs.join(counts, on, "left", maintain_order="left")
    return pairs.with_columns(pl.col("^.*_support$").fill_null(0)).drop("old", "new")
