"""Tests of whether one phrase can grammatically replace another."""

import re
from functools import lru_cache

from plainly.text.morphology import get_lemma, get_possible_tags
from plainly.text.tagger import get_usual_tag


def _split_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


ARTICLES = _split_set("a an the")
DETERMINERS = ARTICLES | _split_set("this that these those its his her their our my your")
PRONOUNS = _split_set("i you he she it we they him them us me there who whom which whose what")
COPULAS = _split_set("be is are was were been being am")
AUXILIARIES = COPULAS | _split_set("has have had having do does did can could will would may might")
CONJUNCTIONS = _split_set("and or but nor")
PREPOSITIONS = _split_set("of in on at to for by with from as into")
PARTICLES = _split_set("up down out off over back away apart together about around through after")
FUNCTION_WORDS = DETERMINERS | PRONOUNS | AUXILIARIES | CONJUNCTIONS | PREPOSITIONS

_PARTICIPLE_PREPOSITIONS = _split_set(
    "concerning excluding following including preceding regarding"
)
_QUANTIFIERS = _split_set("some many several various numerous multiple certain") | {
    f"a {noun} of" for noun in ("lot", "number", "variety", "range", "multitude")
}


@lru_cache(100_000)
def lemmatize_phrase(phrase: str) -> str:
    """Return the form that "requires", "required" and "to require" share."""
    bare = re.sub(r"^(?:(?:an?|the|to|is|are|was|were|and|it|he|she|they) )+", "", phrase)
    return " ".join(map(get_lemma, bare.split()))


def has_broken_boundary(source: str, target: str) -> bool:
    """Return whether a side includes a word of the adjacent phrase: "attained" → "reached its"."""
    old, new = source.split(), target.split()
    for words, other in ((old, new), (new, old)):
        first, last = words[0], words[-1]
        if len(words) > 1 and (
            last in DETERMINERS | PRONOUNS | CONJUNCTIONS | COPULAS
            or first in PRONOUNS | CONJUNCTIONS | (DETERMINERS - ARTICLES)
            or (first in ARTICLES and not _is_set_phrase(words, other))
            or (first in AUXILIARIES | {"to"} and not _is_verb_like(words, other))
            or (first in PREPOSITIONS and not _is_adverb_like(other))
        ):
            return True
    return False


def score_fit(source: str, target: str) -> float:
    """Return 1 if the phrases usually have the same form, 0.5 if they can, and otherwise 0."""
    if is_compound_preposition(source) and is_preposition_like(target):
        return 1
    old, new = source.split(), target.split()
    a, b = _find_head(old), _find_head(new)
    if _get_usual_form(a) == _get_usual_form(b) or {source, target} <= _QUANTIFIERS:
        return 1
    if len(new) > 1 and get_usual_tag(new[0]) == "CD" and is_noun_phrase(source):
        return 1  # "decade" → "ten years"
    if _is_adverb_like(old) and _is_adverb_like(new):
        return 1 if len(old) + len(new) > 2 or source in _PARTICIPLE_PREPOSITIONS else 0.5
    as_adjective = {_get_usual_form(a), _get_usual_form(b)} in ({"JJ", "VBN"}, {"JJ", "VBG"})
    return 0.5 if as_adjective or get_possible_tags(a) & get_possible_tags(b) else 0


def is_noun_phrase(phrase: str) -> bool:
    """Return whether the phrase's head is usually a noun."""
    return get_usual_tag(_find_head(phrase.split())).startswith("N")


def is_compound_preposition(phrase: str) -> bool:
    """Return whether the phrase is like "in order to" or "for the purpose of"."""
    first, *rest = phrase.split()
    return len(rest) > 1 and first in PREPOSITIONS | {"so"} and rest[-1] in PREPOSITIONS | {"that"}


def is_preposition_like(phrase: str) -> bool:
    """Return whether the phrase is like "under", "near", "because of" or "in line with"."""
    words = phrase.split()
    return _is_adverb_like(words) and (len(words) == 1 or words[-1] in PREPOSITIONS | {"that"})


def is_verb(word: str) -> bool:
    """Return whether `word` is usually a verb."""
    return get_usual_tag(word).startswith("V")


def _get_usual_form(word: str) -> str:
    tag = get_usual_tag(word)
    return {"VBD": "VBN", "VBP": "VB", "TO": "IN", "JJS": "JJ", "JJR": "JJ"}.get(tag, tag)


def _find_head(words: list[str]) -> str:
    """Return the inflected word: the first of a verb phrase, the last of a noun phrase."""
    if len(words) > 1 and words[0] in ("not", "very", "more", "most"):
        return _find_head(words[1:])
    if words[-1] in PREPOSITIONS | PARTICLES or is_verb(words[0]):
        return words[0]
    return words[-1]


def _is_set_phrase(words: list[str], other: list[str]) -> bool:
    """Accept "a number of" for "many", and "a lot" for "greatly"."""
    if other[0] in ARTICLES:
        return words[-1] == other[-1] == "of"
    return words[-1] in ("of", "as") or (len(other) == 1 and get_usual_tag(other[0]) == "RB")


def _is_verb_like(words: list[str], other: list[str]) -> bool:
    """Accept "is made of" for "comprises", but not "was built" for "constructed"."""
    if words[0] == "to" or (other[0] in AUXILIARIES and len(other) > 1):
        return False
    return get_usual_tag(words[0]) == get_usual_tag(other[0]) and (
        words[-1] in PREPOSITIONS or get_usual_tag(words[0]) == "VBZ"
    )


def _is_adverb_like(words: list[str]) -> bool:
    """Return whether the phrase functions as an adverb or a preposition."""
    if len(words) == 1:
        word = words[0]
        return (
            get_usual_tag(word) in ("RB", "IN", "TO", "WRB", "CC")
            or word in _PARTICIPLE_PREPOSITIONS
        )
    return (
        (
            get_usual_tag(words[0]) in ("IN", "TO", "RB")
            and not get_usual_tag(words[-1]).startswith(("V", "J"))
        )
        or words[0] in ("every", "each", "due", "prior", "such", "a")
        or words[-1] == "than"
    )
