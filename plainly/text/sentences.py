"""Sentence splitting, for wiki text and users' text alike."""

import re
from functools import lru_cache

from .tokenizer import FILLER, MARKER, PLACEHOLDER

_MAX_ABBREVIATION_LENGTH = 12
# After a stop: closing quotes and footnotes, one space, and a possible start of a sentence.
_AFTER_STOP = (
    rf"{FILLER}*+[\"')\]”»{PLACEHOLDER}]{{0,8}}+{FILLER}*+ "
    rf"(?=([ {FILLER}]*+)[\"'(\[“‘«]{{0,3}}+{FILLER}*+[^a-z.,;:)\]\"' –—-])"
)
_STOP = re.compile(rf"[.!?]{_AFTER_STOP}")
_PERIOD = re.compile(rf"\.{_AFTER_STOP}")  # A literal prefix is several times as fast to find.
_NEVER_LAST = (
    "mr|mrs|ms|messrs|dr|prof|rev|hon|st|mt|ft|gen|col|lt|maj|capt|sgt|cmdr|adm|gov|sen|rep|pres"
    r"|fr|vs?|cf|viz|e\.?g|i\.?e|approx|ca|lit|pron|esp|incl|eds?|trans|et"
)
_BEFORE_NUMBERS = (
    "nos?|vols?|p[pg]?|figs?|ch|chap|sec|art|op|est|pop|fl"
    "|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec"
)
_OFTEN_LAST = r"al|etc|inc|ltd|co|corp|bros|jr|sr|ave|dept|univ|ph\.d"
_INITIALS = r"(?:[^\W\d][.-]{1,2})*[^\W\d]"
_ABBREVIATION = re.compile(
    rf"(?P<never>{_NEVER_LAST})|(?P<numbered>{_BEFORE_NUMBERS})|{_OFTEN_LAST}|{_INITIALS}"
)
# After initials, "etc." or an ellipsis, only one of these words starts a new sentence.
_FIRST_WORD = re.compile(
    r"(?:The|This|That|These|Those|There|They|Their|It|Its|He|His|She|Her|We|You|An?|In|On|At|As"
    r"|But|However|After|When|While|Although|Some|Many|Most|For|If|By|During|Since|Today)[ ,]"
)


def split_sentences(passage: str) -> list[str]:
    """Split a passage whose only white space is spaces. Joining the result with " " restores it."""
    sentences: list[str] = []
    start = 0
    for stop in (_STOP if "?" in passage or "!" in passage else _PERIOD).finditer(passage):
        index, end = stop.span()
        if passage[index] == ".":
            before = passage[max(index - _MAX_ABBREVIATION_LENGTH, start) : index]
            word = before.rpartition(" ")[2].lstrip("\"'([“" + FILLER)
            if is_abbreviation(word) and not _is_sentence_end(word, passage, stop.end(1)):
                continue
        elif passage[end - 2] in "\"'”»" and passage.startswith(MARKER, end):
            continue  # As in: "Why?" the mayor asked.
        sentences.append(passage[start : end - 1])
        start = end
    sentences.append(passage[start:])
    return sentences


@lru_cache(1 << 16)
def is_abbreviation(word: str) -> bool:
    """Return whether a period after `word` may belong to it."""
    return not word.strip(".") or _ABBREVIATION.fullmatch(word.lower()) is not None


def _is_sentence_end(word: str, passage: str, next_index: int) -> bool:
    kind = _ABBREVIATION.fullmatch(word.lower())
    if kind and kind["numbered"] and len(word) > 1:
        return not passage[next_index].isdigit()
    if kind and kind["never"] and not word.isupper():
        return False
    # An article never follows the initial of a name.
    is_letter_before_article = len(word) == 1 and passage.startswith(MARKER, next_index)
    return is_letter_before_article or _FIRST_WORD.match(passage, next_index) is not None
