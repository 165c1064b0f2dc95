"""A Vale rule from the lexicon. Vale sees no context, so it gets only pairs that need none."""

import re

import polars as pl
import yaml

from plainly.suggestions.constraints import DEGREE_WORDS, QUANTIFIERS
from plainly.suggestions.grades import is_context_free, list_set_phrases
from plainly.text.indefinite_article import choose_indefinite_article

MAX_TARGETS = 3


def select_vale_pairs(lexicon: pl.DataFrame) -> pl.DataFrame:
    """Return the rows of the lexicon that are safe in any sentence."""
    is_safe = pl.Series(
        map(is_context_free, lexicon["source"], lexicon["target"]), dtype=pl.Boolean
    )
    return lexicon.filter(is_safe)


def format_vale_rule(pairs: pl.DataFrame) -> str:
    """Return the YAML of a substitution rule for the result of `select_vale_pairs`."""
    groups = pairs.group_by("source", maintain_order=True).agg(pl.col("target").head(MAX_TARGETS))
    swap = {_build_pattern(source, targets): "|".join(targets) for source, targets in groups.rows()}
    rule = {
        "extends": "substitution",
        "message": "Consider %s instead of '%s'.",
        "level": "suggestion",
        "ignorecase": True,
        "capitalize": True,
        "nonword": True,
        "action": {"name": "replace"},
        # An empty mapping would match everywhere.
        "swap": swap or {r"[^\s\S]": "nothing"},
    }
    return yaml.safe_dump(rule, allow_unicode=True, sort_keys=False, width=1000)


def _build_pattern(source: str, targets: list[str]) -> str:
    """Match `source`, except in set phrases and after words with which a target would not agree."""
    preceding, following = list[str](DEGREE_WORDS), list[str]()
    if len({*map(choose_indefinite_article, [source, *targets])}) > 1 or QUANTIFIERS & {*targets}:
        preceding += "a", "an"
    for before, after in list_set_phrases(source):
        if before:
            preceding.append(" ".join(before))
        else:
            following.append(" ".join(after))
    not_after = "".join(rf"(?<!\b{_escape_phrase(words)}\s)" for words in preceding)
    not_before = "".join(rf"(?!\s+{_escape_phrase(words)}s?\b)" for words in following)
    return rf"(?<![\w-]){not_after}{_escape_phrase(source)}(?![\w-]){not_before}"


def _escape_phrase(phrase: str) -> str:
    """Graded phrases hold only letters, spaces, hyphens and apostrophes."""
    return re.sub("['’]", "['’]", phrase).replace(" ", r"\s")
