"""Part-of-speech tagging with Penn tags: each word's most frequent tag, then contextual rules.

The rules also hold in text without articles. Each is applied to the whole text at once.
"""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from .language_data import load_tag_lexicon
from .tokenizer import PLACEHOLDER

# Separates sentences, in lists of words and of tags.
BOUNDARY = ""

_TAGS = """CC CD DT EX FW IN JJ JJR JJS LS MD NN NNS NNP NNPS PDT POS PRP PRP$ RB RBR RBS RP SYM
    TO UH VB VBD VBG VBN VBP VBZ WDT WP WP$ WRB # $ . , : ( ) `` ''"""
PENN_TAGS = (BOUNDARY, *_TAGS.split())
TAG_IDS = {tag: tag_id for tag_id, tag in enumerate(PENN_TAGS)}

# The tag of a word that the lexicon lacks is that of the first pattern to match.
_GUESSES = {
    r"[-+]?[\d.,:/-]*\d(?:s|st|nd|rd|th)?": "CD",
    r"[A-Z]*[$£€¥]": "$",
    r".+-[a-z][^-]*": "JJ",
    rf"[A-ZÀ-Þ].*|{PLACEHOLDER}": "NNP",
    r"\W+": ":",
    r".*(?:ous|al|ble|ic|ive|ful|less|ish|ary)": "JJ",
    r".*[^su]s": "NNS",
    r".*ed": "VBN",
    r".*ing": "VBG",
    r".*ly": "RB",
}
_MAX_GUESS_LENGTH = 50
_GUESS = re.compile("|".join(f"({pattern})" for pattern in _GUESSES))
_GUESSED_TAGS = ("NN", *_GUESSES.values())


class _Rule(NamedTuple):
    """Retag `old` as `new`. Each field lists tags or lower-case words; "^" is a boundary."""

    old: str
    new: str
    after: str = ""
    before: str = ""


_AUXILIARY = "be is are was were been being am has have had having 've 're"
_DETERMINER = "a an the PRP$ POS each every another no"
_PREPOSITION = "of in for with on by from at into"
_SUBJECT = "i we you they who"
_RULES = (
    _Rule("'s", "VBZ", after="PRP EX WP that here"),
    _Rule("that", "WDT", after="NN NNS NNP ,", before="MD VBZ VBP VBD VB VBN"),
    _Rule("that", "DT", after="IN TO ^ `` But but VB", before="NN JJ VBZ VBD MD . ,"),
    _Rule("that", "DT", before=". ,"),
    _Rule("VB VBP", "NN", after=f"{_DETERMINER} JJ {_PREPOSITION}"),
    _Rule("VBZ", "NNS", after=f"{_DETERMINER} JJ {_PREPOSITION} TO ^"),
    _Rule("VBD", "VBN", after=f"{_AUXILIARY} {_DETERMINER} {_PREPOSITION}"),
    _Rule("VBD", "VBN", before="by"),
    _Rule("VBN", "VBD", after=",", before="DT PRP$ PRP NN JJ"),
    _Rule("VBN", "VBD", after="PRP WDT WP"),
    _Rule("VBN", "VBD", after="NNP NN NNS", before="DT PRP$ PRP CD $ NNP NN NNS JJ that"),
    _Rule("VBP", "VB", after="TO MD n't not"),
    _Rule("NN", "VB", after="MD n't help"),
    _Rule("NN", "VB", after="TO", before="DT PRP PRP$ NN NNS NNP JJ CD $ RP RB"),
    _Rule("VB", "NN", after="TO", before="of POS"),
    _Rule("NN VB", "VBP", after=f"{_SUBJECT} WDT"),
    _Rule("VB", "VBP", after="NNS"),
    _Rule("NNS", "VBZ", after="he she it who WDT"),
    _Rule("NNS", "VBZ", after="NNP NN RB", before="DT PRP$ PRP"),
    _Rule("VB VBP", "NN", after="NN", before="of VBD VBZ MD . ,"),
    _Rule("VBG", "NN", after=f"{_DETERMINER} JJ", before="IN . , VBD VBZ"),
    _Rule("JJ", "NN", after=_DETERMINER, before="of . VBD VBZ MD POS"),
    _Rule("MD", "NN", after=_DETERMINER),
    _Rule("more less", "RBR", before="JJ RB"),
    _Rule("most least", "RBS", before="JJ RB"),
)


def tag_words(words: Sequence[str]) -> list[str]:
    """Return a tag for each word. For speed, pass many sentences, separated by `BOUNDARY`."""
    return [PENN_TAGS[tag_id] for tag_id in compute_tag_ids(words).tolist()]


def compute_tag_ids(words: Sequence[str]) -> np.ndarray:
    """Return the index in `PENN_TAGS` of each word's tag."""
    truecased = truecase_words(words)
    word_ids = {word: n for n, word in enumerate(dict.fromkeys((BOUNDARY, *truecased)))}
    ids = np.array([0, *(word_ids[word] for word in truecased), 0])
    tags = np.array([TAG_IDS[get_usual_tag(word)] for word in word_ids], np.int8)[ids]
    vocabulary = list(word_ids)

    def match_field(indexes: np.ndarray, field: str) -> np.ndarray:
        names = [BOUNDARY if name == "^" else name for name in field.split()]
        is_listed_tag = np.array([name in names for name in PENN_TAGS])
        is_listed_word = np.zeros(len(vocabulary), bool)
        is_listed_word[[word_ids[name] for name in names if name in word_ids]] = True
        return is_listed_tag[tags[indexes]] | is_listed_word[ids[indexes]]

    all_indexes = np.arange(len(ids))
    for rule in _RULES:
        indexes = np.flatnonzero(match_field(all_indexes, rule.old))
        for step, field in ((-1, rule.after), (1, rule.before)):
            if field:
                indexes = indexes[match_field(indexes + step, field)]
        distinct, rows = np.unique(ids[indexes], return_inverse=True)
        possible = np.array(
            [_can_have_tag(vocabulary[n], rule.new) for n in distinct.tolist()], bool
        )
        tags[indexes[possible[rows]]] = TAG_IDS[rule.new]
    return tags[1:-1]


def _can_have_tag(word: str, new: str) -> bool:
    """A noun can be a verb only if it has an -ing form, and an auxiliary keeps its tag."""
    if new in ("VB", "VBP", "VBZ") and get_usual_tag(word).startswith("NN"):
        stem = re.sub("ies$", "y", word).removesuffix("s" if new == "VBZ" else "")
        forms = (stem, stem.removesuffix("e"), stem + stem[-1:])
        return any(f"{form}ing" in load_tag_lexicon() for form in forms)
    return not (new.startswith("NN") or new == "VBN") or word not in _AUXILIARY.split()


@lru_cache(maxsize=100_000)
def get_usual_tag(word: str) -> str:
    """Return the word's most frequent tag, or a guess from its spelling."""
    if word == BOUNDARY:
        return BOUNDARY
    lexicon = load_tag_lexicon()
    known = lexicon.get(word) or (lexicon.get(word.lower()) if word.isupper() else None)
    if known in TAG_IDS and not word.isdigit():  # The lexicon tags "2" as "to".
        return str(known)
    guess = _GUESS.fullmatch(word[:_MAX_GUESS_LENGTH])
    return _GUESSED_TAGS[(guess and guess.lastindex) or 0]


def truecase_words(words: Sequence[str]) -> list[str]:
    """Lower-case each sentence-initial word that is not a name."""
    result = list(words)
    openings = [i for i, before in enumerate((BOUNDARY, *words)[:-1]) if before in (BOUNDARY, "``")]
    other_counts = Counter(words) - Counter(words[i] for i in openings)
    for i in openings:
        following = words[i + 1] if i + 1 < len(words) else BOUNDARY
        if _is_common_word(words[i], following, other_counts):
            result[i] = words[i][0].lower() + words[i][1:]
    return result


def _is_common_word(word: str, following: str, other_counts: Counter[str]) -> bool:
    if not (word[:1].isupper() and word[1:].split("-")[0].islower()):
        return False
    word = word if word.lower() in load_tag_lexicon() else word.split("-")[0]
    lower = word.lower()
    as_name = load_tag_lexicon().get(word) in ("NNP", "NNPS", None)
    if lower not in load_tag_lexicon() or (as_name and following[:1].isupper()):
        return False
    if other_counts[word] != other_counts[lower]:
        may_be_name = as_name or load_tag_lexicon()[word] == "JJ"
        return other_counts[lower] > other_counts[word] or not may_be_name
    plurals = (lower, f"{lower}s", f"{lower}es", f"{lower[:-1]}ies")
    is_noun = any(load_tag_lexicon().get(plural) == "NNS" for plural in plurals)
    return (
        not as_name
        or word not in load_tag_lexicon()
        or is_noun
        or load_tag_lexicon()[lower] == "JJ"
    )
