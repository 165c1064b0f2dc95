"""Made-up article errors, with which correct text becomes training data."""

import random
from collections.abc import Sequence
from typing import NamedTuple

from plainly.text.indefinite_article import choose_indefinite_article
from plainly.text.morphology import get_lemma
from plainly.text.tagger import tag_words, truecase_words

from .passage import ARTICLES
from .slots import ANSWERS, Slot, find_slots

# The probability that an article is dropped or swapped, and that one is added to a bare phrase.
DROP_RATE, SWAP_RATE, ADD_THE_RATE, ADD_A_RATE = 0.22, 0.12, 0.12, 0.04
_ADD_ANYWHERE_RATE = 0.002
# A bare singular noun often lacks its plural ending rather than an article.
_SINGULAR_RATE = 0.04
# Real texts have other errors too, which must not look like errors of articles.
_OTHER_ERROR_RATE, _OTHER_ERROR_SENTENCE_SHARE = 0.08, 0.4
_PHRASE_TAGS = ("NN", "JJ")
_MODIFIER_TAGS = ("NN", "JJ", "DT", "PRP$", "POS", "CD", "$")


class LabelledSentence(NamedTuple):
    """A sentence, its slots, and the class of the right article at each."""

    words: list[str]
    slots: list[Slot]
    labels: list[int]


def add_other_errors(words: Sequence[str], rng: random.Random) -> list[str]:
    """Return `words`, in some sentences with typing errors and uninflected verbs."""
    rate = _OTHER_ERROR_RATE * (rng.random() < _OTHER_ERROR_SENTENCE_SHARE)

    def damage_word(word: str, tag: str) -> str:
        if len(word) <= len("the") + 1 or not word.islower() or rng.random() >= rate:
            return word
        index = rng.randrange(1, len(word) - 1)
        return get_lemma(word) if tag.startswith("VB") else word[:index] + word[index + 1 :]

    return list(map(damage_word, words, tag_words(words)))


def label_sentence(words: list[str], answers: dict[int, str]) -> LabelledSentence:
    """Return the slots whose word index is in `answers`, which holds "", "a" or "the"."""
    slots = [slot for slot in find_slots(words) if slot.word_index in answers]
    return LabelledSentence(
        words, slots, [ANSWERS.index(answers[slot.word_index]) for slot in slots]
    )


def add_errors(sentence: Sequence[str], rng: random.Random, scale: float = 1) -> LabelledSentence:
    """Return `sentence` with articles dropped, swapped and added at `scale` × the rates."""
    words, answers, article, previous_tag = list[str](), dict[int, str](), "", ""
    for word, tag in zip(truecase_words(sentence), tag_words(sentence), strict=True):
        if word.lower() in ARTICLES:
            article = ARTICLES[word.lower()]
            continue
        starts_phrase = tag.startswith(_PHRASE_TAGS) and not previous_tag.startswith(_MODIFIER_TAGS)
        draw = rng.random() / scale if scale else 1
        if article:
            swapped = "a" if article == "the" else "the"
            written = (
                "" if draw < DROP_RATE else swapped if draw < DROP_RATE + SWAP_RATE else article
            )
        elif starts_phrase:
            written = (
                "the" if draw < ADD_THE_RATE else "a" if draw < ADD_THE_RATE + ADD_A_RATE else ""
            )
            word = (
                get_lemma(word)
                if tag == "NNS" and not written and rng.random() < scale * _SINGULAR_RATE
                else word
            )
        else:
            written = (
                rng.choice(["a", "the"]) if draw < _ADD_ANYWHERE_RATE and word.isalpha() else ""
            )
        if written:
            words.append(choose_indefinite_article(word) if written == "a" else written)
        answers[len(words)], article, previous_tag = article, "", tag
        words.append(word)
    if words and sentence[0][:1].isupper():
        words[0] = words[0][:1].upper() + words[0][1:]
    return label_sentence(words, answers)
