"""The choice of a or an, by American pronunciation: from a dictionary, and otherwise by rule."""

import re
import unicodedata
from bisect import bisect_left
from functools import cache, lru_cache
from itertools import takewhile
from typing import Literal

from rapidfuzz.distance import Prefix

from .language_data import load_first_phonemes
from .morphology import get_possible_tags, has_lemma
from .tagger import get_usual_tag

_MAX_SCANNED_CHARACTERS = 100
# An acronym of up to this many letters is spelled out, unless it is an ordinary word.
_MAX_INITIALISM_LENGTH = 3
_BASE_TAGS = {"NN", "VB", "JJ", "RB", "CD"}
# An unknown word sounds like the dictionary's words that share this many of its first letters.
_MIN_PREFIX_LENGTH = 4
# Whether each prefix begins with a vowel sound, when a whole word follows it.
_PREFIXES = {"un": True, "up": True, "uni": False, "one": False}

# The first number or run of letters, after any quotes, brackets and currency signs.
_FIRST_TOKEN = re.compile(
    r"(?P<number>\.?\d+(?:,\d{3})*)|(?P<word>[^\W\d_]+)(?P<next>.?)|(?P<symbol>[&@])"
)
_ACCENT = re.compile("[\u0300-\u036f]")
_LIGATURES = str.maketrans({"æ": "ae", "œ": "oe", "ø": "o"})
# Letters whose names begin with a vowel: "an F", "an α".
_VOWEL_NAMED_LETTERS = frozenset("aefhilmnorsxαεηιουω")
# Spellings that begin with a vowel sound: not "eu", "ew", or "u" in an open syllable.
_VOWEL_SPELLING = re.compile(r"[aio]|e(?![uw])|u(?![^aeiou]?[aeiouy])|y[^aeiouy]")
# Initial consonants that English can pronounce, followed by a vowel.
_PRONOUNCEABLE = re.compile(
    r"(?:[^aeiou]|[cprstw]h|[bcfgps]l|[bcdfgptw]r|s[ckmnpqtvw]|s[cpt]r|spl|[st]hr|sch\w?|fj|mn)?[aeiouy]"
)
# Acronyms whose first syllable has no English ending, or that have no vowel after a "u".
_UNPRONOUNCEABLE_ENDING = re.compile(
    r"[^aeiou]*[aeiou]+(?:[bcdfgkmpvts][bcdfgjvwxz]|[^aeiouy]{2}[^aeiouyhst])$|u[^aeiouy]+$"
)
# Words before which both articles are in use.
_VARIABLE_SOUND = re.compile(
    r"histor|herb|homage|heroic|habitual|hypothe|horr|hotel|humble|1[18]\d\d"
)
# Nouns that are often labelled with a letter.
_LABELLED_NOUNS = frozenset(
    "side part option appendix figure fig. type plan vitamin point variable letter item column "  # noqa: SIM905
    "group section exhibit class grade panel hepatitis parameter argument vector matrix".split()
)


def choose_indefinite_article(following: str) -> Literal["a", "an"]:
    """Return the article for the text that follows it: "an" for "hour", "FBI agent" or "$8 fee"."""
    text = _ACCENT.sub("", unicodedata.normalize("NFKD", following[:_MAX_SCANNED_CHARACTERS]))
    if (token := _FIRST_TOKEN.search(text)) is None:
        return "a"
    if token["number"]:
        is_vowel = _is_vowel_number(token["number"], is_money="$" in text[: token.start()])
    else:
        is_vowel = bool(token["symbol"]) or _is_vowel_word(token["word"], token["next"])
    return "an" if is_vowel else "a"


def has_certain_article(word: str) -> bool:
    """Return whether all speakers agree on a or an before `word`. They differ on "SQL"."""
    first = word.partition("-")[0]
    is_word = first[1:].islower() and first.lower() in load_first_phonemes()
    is_plain = len(first) > _MAX_INITIALISM_LENGTH or has_lemma(first.lower())
    return ((is_word and is_plain) or first.isdecimal()) and not _VARIABLE_SOUND.match(word.lower())


def is_labelled_noun(word: str) -> bool:
    """Return whether a letter often follows `word`, as in "side a"."""
    return word.lower() in _LABELLED_NOUNS


def is_letter_name(previous: str, following: str) -> bool:
    """Return whether an "a" between these words is the letter, as in "side a" or "a is"."""
    tag = get_usual_tag(following.lower()) if following else "."
    if tag in ("CC", "IN", "TO", "MD", "VBZ", "VBP", "DT", "PRP") or following in ("was", "were"):
        return True
    return is_labelled_noun(previous) or not (following[:1].isalnum() or tag in ("``", "$"))


def _is_vowel_number(number: str, is_money: bool) -> bool:
    """Only numbers that begin with eight, eleven or eighteen begin with a vowel."""
    digits = number.replace(",", "")
    is_in_hundreds = len(number) == 4 and not is_money  # 1800 is eighteen hundred; 1,800 is not.
    has_leading_pair = len(digits) % 3 == 2 or is_in_hundreds
    return digits.startswith("8") or (has_leading_pair and digits.startswith(("11", "18")))


@lru_cache(maxsize=50_000)
def _is_vowel_word(word: str, next_character: str) -> bool:
    lower, phonemes = word.lower().translate(_LIGATURES), load_first_phonemes()
    if len(word) == 1 and next_character in ("'", "’"):
        return lower in "aeiou"  # as in L'Oréal
    if _is_initialism(word):
        return lower[0] in _VOWEL_NAMED_LETTERS
    if lower in phonemes:
        return phonemes[lower][-1].isdigit()  # Only a vowel has a stress digit.
    for prefix, is_vowel in _PREFIXES.items():
        stem = lower.removeprefix(prefix)
        if stem != lower and has_lemma(stem):
            return is_vowel
    if not _PRONOUNCEABLE.match(lower) or (word.isupper() and _UNPRONOUNCEABLE_ENDING.match(lower)):
        return lower[0] in _VOWEL_NAMED_LETTERS
    words = _list_dictionary_words()
    index = bisect_left(words, lower)
    neighbours = words[max(index - 1, 0) : index + 1]
    nearest = max(neighbours, key=lambda other: Prefix.similarity(lower, other))
    if Prefix.similarity(lower, nearest) >= _MIN_PREFIX_LENGTH:
        return phonemes[nearest][-1].isdigit()
    return _VOWEL_SPELLING.match(lower) is not None


def _is_initialism(word: str) -> bool:
    """Return whether the case of `word` shows that its first letter is spelled out."""
    capitals = word[0] + "".join(takewhile(str.isupper, word[1:]))
    if len(word) == 1 or (len(capitals) > 1 and capitals[0].islower()):  # as in mRNA
        return True
    if not 1 < len(capitals) <= _MAX_INITIALISM_LENGTH:
        return False
    lower = capitals.lower()
    return not (get_possible_tags(lower) & _BASE_TAGS and has_lemma(lower))


@cache
def _list_dictionary_words() -> list[str]:
    return sorted(load_first_phonemes())
