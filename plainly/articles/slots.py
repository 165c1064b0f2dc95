"""The positions where an article may stand, and the language model's states there."""

import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from plainly.models.language_model import MAX_TOKENS, LanguageModel, ModelInput
from plainly.text.indefinite_article import is_letter_name
from plainly.text.tagger import BOUNDARY, get_usual_tag
from plainly.text.tokenizer import PLACEHOLDER
from plainly.text.treebank import detokenize_words

from .classifier_configs import A_OR_THE, IS_FILLED
from .features import FeatureExtractor
from .passage import ARTICLES, build_passage
from .token_features import TokenFeatures

# The classes, in the order of the network's outputs. A and an are one.
ANSWERS = ("", "a", "the")
# The words of a sentence that the model reads at once.
MAX_SENTENCE_WORDS = 120
_MENTION_WORDS, _PHRASE_WORDS = 150, 3
_MAX_WORD_TOKENS = MAX_TOKENS // MAX_SENTENCE_WORDS
# Such as whether the head noun is countable. The priors were fitted on the network's own texts.
MEASURES = [
    name for name in dict.fromkeys([*IS_FILLED.measures, *A_OR_THE.measures]) if "prior" not in name
]

# No article is missing before the first tags, or after the second.
_NEVER_BEFORE = frozenset([*",.:)", "''", *"CC DT EX IN MD POS PRP PRP$ TO WDT WP WP$ WRB".split()])  # noqa: SIM905
_NEVER_AFTER = frozenset(["$", "PRP$", "POS", "WP$"])
_DETERMINERS = frozenset(["no", "each", "every", "any", "another", "either", "neither"])
_PRONOUN = re.compile("(?:every|some|any|no)(?:thing|one|body)")


class Slot(NamedTuple):
    """The position before the word at `word_index`. `article` is the class of the one there now."""

    word_index: int
    article: int


def find_slots(words: Sequence[str]) -> list[Slot]:
    """Return each position of a sentence that has an article or could lack one."""
    slots, lower = [], [word.lower() for word in words]
    for index, word in enumerate(lower):
        previous = lower[index - 1] if index else ""
        if word in ARTICLES:
            continue
        if previous in ARTICLES:
            if is_article(words, index - 1):
                slots.append(Slot(index, ANSWERS.index(ARTICLES[previous])))
        elif not (
            get_usual_tag(word) in _NEVER_BEFORE
            or get_usual_tag(previous) in _NEVER_AFTER
            or previous in _DETERMINERS
            or _PRONOUN.fullmatch(word)
        ):
            slots.append(Slot(index, 0))
    return slots


def is_article(words: Sequence[str], index: int) -> bool:
    """Return whether the a, an or the at `index` is one, and not a letter or part of a title."""
    word, previous = words[index], words[index - 1] if index else BOUNDARY
    if word[0].isupper() and previous[-1:].isalnum() and not previous.isupper():
        return False
    return word.lower() != "a" or not is_letter_name(previous, words[index + 1])


class SlotEncoder:
    """Computes the features of slots. Give it a text's sentences in order, for earlier mentions."""

    def __init__(self, model: LanguageModel) -> None:
        self._model = model
        self._recent_words: deque[str] = deque(maxlen=_MENTION_WORDS)

    def iter_features(
        self, sentences: Sequence[Sequence[str]], slots: Sequence[Sequence[Slot]]
    ) -> Iterator[np.ndarray]:
        """Yield a row for each slot of each sentence, which has up to `MAX_SENTENCE_WORDS`.

        A row has `MEASURES`; the states of the token before the slot's word, of that word and of
        the next one; the present article; and whether a noun of the phrase was mentioned before.
        """
        inputs = list(map(self._build_input, sentences, slots))
        all_states = self._model.compute_states(inputs, lower_layer=True)
        all_measures = np.split(
            _measure_slots(sentences, slots), np.cumsum(list(map(len, slots)))[:-1]
        )
        rows = zip(sentences, slots, all_states, all_measures, strict=True)
        for words, sentence_slots, states, measures in rows:
            mentions = list(self._iter_mentions(words))
            flags = [
                [
                    *(slot.article == n for n in range(len(ANSWERS))),
                    any(mentions[slot.word_index :][:_PHRASE_WORDS]),
                ]
                for slot in sentence_slots
            ]
            width = 3 * states.shape[1]
            yield np.hstack(
                [measures, states.reshape(-1, width), np.reshape(flags, (-1, len(ANSWERS) + 1))],
                dtype=np.float32,
            )

    def _build_input(self, words: Sequence[str], slots: Iterable[Slot]) -> ModelInput:
        parts = (part.replace(PLACEHOLDER, "X") for part in detokenize_words(words))
        tokens = [self._model.encode_word(part)[:_MAX_WORD_TOKENS] for part in parts]
        starts = list(accumulate(map(len, tokens), initial=0))
        positions = (p for i, _ in slots for p in (starts[i] - 1, starts[i], starts[i + 1]))
        return ModelInput([token for word in tokens for token in word], list(positions))

    def _iter_mentions(self, words: Sequence[str]) -> Iterator[bool]:
        for word in map(str.lower, words):
            yield get_usual_tag(word).startswith("NN") and word in self._recent_words
            self._recent_words.append(word)


def _measure_slots(
    sentences: Sequence[Sequence[str]], slots: Sequence[Sequence[Slot]]
) -> np.ndarray:
    stripped = build_passage(sentences).strip_articles(some_any=False)
    starts = accumulate((len(words) + 1 for words in sentences), initial=1)
    indexes = [start + i for start, group in zip(starts, slots, strict=False) for i, _ in group]
    gaps = np.searchsorted(stripped.origins, indexes)
    features = FeatureExtractor(TokenFeatures(stripped.passage), gaps, marked=False)
    return np.stack([features.compute_measure(name) for name in MEASURES], axis=1)
