"""Explanations of corrections, for a learner of English.

The network gives no reasons. These name the rule that usually applies to such a noun phrase.
"""

from collections.abc import Sequence
from itertools import takewhile

from plainly.text.tagger import tag_words

from .slot_scoring import SlotChoice

MAX_PHRASE_WORDS = 5
_UNIQUE_WORDS = frozenset(["first", "second", "third", "last", "next", "only", "same", "main"])


def explain_choice(choice: SlotChoice, following: Sequence[str]) -> str:
    """Return the reason for `choice`, given the words from its slot on, with their true case."""
    tagged = list(zip(following, tag_words(["the", *following])[1:], strict=True))
    modifiers = list(takewhile(lambda item: item[1][:2] in ("JJ", "RB", "VB", "CD"), tagged))
    nouns = list(takewhile(lambda item: item[1].startswith("NN"), tagged[len(modifiers) :]))
    if not nouns:
        return (
            f'this phrase takes "{choice.answer}"' if choice.answer else "no article belongs here"
        )
    noun, tag = nouns[-1]
    next_tags = [tag for _, tag in tagged[len(modifiers) + len(nouns) :]][:1]
    is_name, quoted = tag.startswith("NNP"), f'"{noun}"'
    match choice.answer:
        case "a" if choice.written:
            return f"{quoted} is one of many here, not one that the reader knows"
        case "a":
            return f"{quoted} is one countable thing here, so it needs an article"
        case "the" if is_name:
            return 'this name takes "the"'
        case "the" if following[0] in _UNIQUE_WORDS or tagged[0][1] in ("JJS", "RBS"):
            return f'"{following[0]}" picks out a particular one, so it takes "the"'
        case "the" if choice.is_mentioned:
            return "this was mentioned before, so the reader knows which is meant"
        case "the":
            return f"the reader can tell which {quoted} is meant"
    if choice.written == "a":
        return f'{quoted} is {"plural" if tag == "NNS" else "not counted here"}, so it has no "a"'
    if next_tags == ["CD"]:
        return f"{quoted} with a number after it takes no article"
    return "this name takes no article" if is_name else f"{quoted} is meant in general here"
