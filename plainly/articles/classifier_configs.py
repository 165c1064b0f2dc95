"""Each classifier's features and regularization, chosen by cross-validation on training text."""

from collections.abc import Sequence
from dataclasses import dataclass

FOLD_COUNT = 5
A_OR_THE_PRIOR = "prior@a_or_the"


@dataclass(frozen=True)
class ClassifierConfig:
    templates: Sequence[str]
    measures: Sequence[str]
    inverse_regularization: float
    # The occurrences that a key needs in each tagging to get a weight.
    min_count: int = 1
    # How many folds are held out in turn, to calibrate on.
    calibration_folds: int = FOLD_COUNT


def _split_names(text: str) -> list[str]:
    return text.split(", ")


A_OR_THE = ClassifierConfig(
    templates=_split_names(
        "a_over_the@1 pair@head, a_over_the@1 pair@head+1, a_over_the@1 tag@1, "
        "a_over_the@head kind@head+1, frequency@head, kind@-1 kind@head+1, kind@-2 kind@-1, "
        "kind@head+1 kind@head+2, kind@head+1 kind@head+2 kind@head+3, kind@head+1 tag@head, "
        "kind@head+1 tag@next_head, kind@head+3 lower_tag@1, leads_article@-1 shape@1, "
        "mentioned@1, mentioned@head kind@head+1, mentioned@head tag@head, number tag@head, "
        "pair@2 tag@1 word@head, pair@2 word@next_head, pair_mentioned@1, "
        "plural_share@head tag@head, shape@1, shape@head, stem@head, stem@verb, suffix@1, "
        "suffix@head, superlative, tag@1 tag@2, tag@1 word@2, tag@head length, "
        "tag@head usual_tag@2 word@-1, tag@head+1, takes_a@head, word@-1 word@1, "
        "word@-1 word@head, word@-2, word@-2 kind@-1, word@-2 word@-1, word@1 word@2, word@2, "
        "word@head, word@head length, word@head tag@-1, word@head tag@1, word@head tag@head+1, "
        "word@head word@head+1, word@head+1, word@head+1 word@head+2, word@head-1, "
        "word@head-1 word@head, word@noun kind@-1, word@verb kind@-1"
    ),
    measures=_split_names(
        "prior@a_or_the, a_over_the@1, a_over_the@2, a_over_the@head, a_over_the@head-1, "
        "article_over_bare@head, count_over_mass@head, leads_a_over_the@-1, plural_share@head, "
        "takes_a@1, takes_a@head, takes_article@head, takes_the@1, takes_the@head, "
        "the_over_possessive@1, the_over_possessive@head"
    ),
    inverse_regularization=0.4,
)

# Rejects obviously empty gaps before `IS_FILLED`, which costs ten times as much.
SCREEN = ClassifierConfig(
    templates=_split_names(
        "inside tag@head, kind@-1 tag@1, shape@-1 shape@1, tag@-1 word@1, tag@1 tag@2 tag@head, "
        "word@-1, word@1"
    ),
    measures=(),
    inverse_regularization=0.5,
    min_count=3,
    calibration_folds=0,
)

IS_FILLED = ClassifierConfig(
    templates=_split_names(
        "article_over_bare@1 kind@-1, article_over_bare@1 tag@1 inside, "
        "article_over_bare@head length inside, article_over_bare@head tag@head inside, "
        "frequency@head tag@head inside, inside name tag@head, inside tag@head tag@1, "
        "kind@-1 kind@1 kind@2 kind@3, kind@-1 tag@1, kind@-1 tag@1 tag@head, "
        "kind@-1 tag@head kind@head+1, kind@-2 kind@-1 tag@1, kind@-3 kind@-2 kind@-1, "
        "kind@head+1 tag@head, leads_article@-1 tag@-1, leads_article@-1 takes_article@1, "
        "lower_tag@head tag@head inside, mentioned@head tag@head inside, "
        "noun_over_verb@-1 tag@-1, noun_over_verb@1 tag@-1, pair@1, pair@1 tag@-1 tag@1, "
        "pair_mentioned@1 inside, plural_share@head tag@head inside, shape@-1 shape@1 shape@2, "
        "shape@2 tag@head+2, shape@head tag@head, stem@verb inside, suffix@-1, suffix@1, "
        "suffix@head inside, superlative inside, tag@-1, tag@-1 tag@1, tag@-1 word@1, "
        "tag@-2 tag@-1, tag@-2 tag@-1 tag@1 tag@2, tag@1, tag@1 tag@2, tag@1 word@2, tag@head, "
        "tags kind@-1, tags kind@head+1, takes_a@head tag@head inside, takes_article@-1 tag@-1, "
        "takes_article@1 inside, takes_article@1 tag@1, takes_article@head tag@head inside, "
        "usual_tag@-1 usual_tag@1 usual_tag@2, word@-1, word@-1 tag@1, word@-1 tag@head, "
        "word@-1 word@1, word@-1 word@head, word@-2, word@-2 word@-1, word@1, word@1 inside, "
        "word@1 tag@2, word@1 tag@head, word@1 word@2, word@2, word@head, word@head inside, "
        "word@head kind@head+1, word@head length, word@head tag@-1, word@head tag@1, "
        "word@head word@head+1, word@noun kind@-1 tag@1"
    ),
    measures=_split_names(
        "prior@is_filled, article_over_bare@1, article_over_bare@head, count_over_mass@head, "
        "leads_article@-1, noun_over_verb@-1, noun_over_verb@1, pair@1, plural_share@head, "
        "takes_a@1, takes_a@head, takes_article@-1, takes_article@1, takes_article@head, "
        "the_over_possessive@head"
    ),
    inverse_regularization=0.5,
    min_count=2,
    calibration_folds=1,
)
