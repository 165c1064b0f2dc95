"""Features of each token of a passage, as integer and real arrays."""

import re
import zlib
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from string import ascii_lowercase, ascii_uppercase, digits

import numpy as np

from plainly.text.tagger import PENN_TAGS, get_usual_tag
from plainly.text.tokenizer import MARKER

from .passage import Passage
from .usage import measure_bigrams, measure_word_usage

NOUNS = ("NN", "NNS", "NNP", "NNPS")
PROPER_NOUNS = ("NNP", "NNPS")
_ADJECTIVES = ("JJ", "JJR", "JJS")
_MODIFIERS = (*_ADJECTIVES, "CD", "$", "#", "VBG", "VBN", "RB", "RBR", "RBS", "``", "''", "FW")
_ENDING = re.compile("(?:ing|ed|es|s|e|ion|ment|al)$")
_REPEATS = re.compile(r"([xX9])\1+")
_ZEROS = str.maketrans(digits, "0" * 10)
_SHAPES = str.maketrans(ascii_lowercase + ascii_uppercase + digits, "x" * 26 + "X" * 26 + "9" * 10)
_SPELLING: dict[str, Callable[[str], str]] = {
    "word": lambda word: word.lower().translate(_ZEROS),
    "stem": lambda word: _ENDING.sub("", word.lower())[:6],
    "suffix": lambda word: word[-3:].lower(),
    "shape": lambda word: _REPEATS.sub(r"\1", word.translate(_SHAPES)),
    "usual_tag": get_usual_tag,
    "lower_tag": lambda word: get_usual_tag(word.lower()),
}
# The `kind` of a word is its tag, except that each function word is its own kind.
_FUNCTION_TAGS = ("IN", "TO", "CC", "DT", "POS", "WDT", "PRP$", ",", ":", "WRB")
_FUNCTION_WORDS = ("is", "was", "be", "are", "were", "been", "has", "have", "had", "%")
_BANDS_PER_UNIT = 1.5
_MENTION_DISTANCES = np.array([8, 25, 60, 150, 400, 1500])


class TokenFeatures:
    def __init__(self, passage: Passage) -> None:
        self.passage = passage
        self.heads = find_heads(passage)
        word_ids = {word: n for n, word in enumerate(dict.fromkeys(passage.masked_words))}
        self.vocabulary = list(word_ids)
        self.ids = np.array([word_ids[word] for word in passage.masked_words])
        self.is_marker = self.ids == word_ids.get(MARKER, -1)
        # The label of each code that `encode_labels` has returned.
        self.labels: dict[int, str] = {}
        self._values: dict[str, np.ndarray] = {}

    def __getitem__(self, name: str) -> np.ndarray:
        """Return an integer for each token: a label's code, or the band of a measure."""
        if name not in self._values:
            self._values[name] = self._compute_feature(name)
        return self._values[name]

    @cached_property
    def measures(self) -> dict[str, np.ndarray]:
        lower = [word.lower() for word in self.vocabulary]
        measures = {name: values[self.ids] for name, values in measure_word_usage(lower).items()}
        return {**measures, "pair": measure_bigrams([lower[n] for n in self.ids.tolist()])}

    def encode_labels(self, labels: Sequence[str]) -> np.ndarray:
        """Return a stable code for each label, which never collides with a band."""
        codes = {label: zlib.crc32(label.encode()) + (1 << 32) for label in set(labels)}
        self.labels.update({code: label or "<s>" for label, code in codes.items()})
        return np.array([codes[label] for label in labels], np.int64)

    def _compute_feature(self, name: str) -> np.ndarray:
        if name in _SPELLING:
            return self.encode_labels(list(map(_SPELLING[name], self.vocabulary)))[self.ids]
        if name == "tag":
            return self.encode_labels(PENN_TAGS)[self.passage.tags]
        if name in self.measures:
            return np.round(_BANDS_PER_UNIT * self.measures[name]).astype(int)
        word = self["word"]
        if name == "kind":
            is_function = self.passage.has_tag(*_FUNCTION_TAGS)
            is_function |= np.isin(word, self.encode_labels(_FUNCTION_WORDS))
            return np.where(is_function, word, self["tag"])
        return _compute_recency(
            {"mentioned": word, "pair_mentioned": hash_columns([np.roll(word, 1), word])}[name]
        )


def hash_columns(columns: Iterable[np.ndarray]) -> np.ndarray:
    """Return a stable 64-bit hash of each row of `columns`."""
    digest = np.zeros(1, np.uint64)
    for column in columns:
        digest = (digest ^ column.astype(np.uint64)) * np.uint64(0x9E3779B97F4A7C15)
        digest ^= digest >> np.uint64(29)
    return digest.astype(np.int64)


def _compute_recency(values: np.ndarray) -> np.ndarray:
    """Return the distance to each value's last occurrence, rounded up to a band, or 0 if far."""
    order = np.argsort(values, kind="stable")
    repeats = values[order][1:] == values[order][:-1]
    steps = np.searchsorted(_MENTION_DISTANCES, np.diff(order)[repeats])
    within = np.zeros(len(values), int)
    within[order[1:][repeats]] = np.append(_MENTION_DISTANCES, 0)[steps]
    return within


def find_heads(passage: Passage) -> np.ndarray:
    """Return, for each token, the index of the head of a noun phrase that would start there."""
    words = np.array(passage.masked_words, object)

    def has_tag_at(*tags: str, offset: int = 0) -> np.ndarray:
        return np.roll(passage.has_tag(*tags), -offset)

    after_marker = np.roll(words == MARKER, 1)
    joins = (
        has_tag_at("CC", ",")
        & has_tag_at(*_ADJECTIVES, offset=-1)
        & has_tag_at(*_ADJECTIVES, "VBN", offset=1)
    )
    joins |= words == "&"
    trails_noun = has_tag_at("NN", "NNS", offset=-1) & has_tag_at("VBN", "RB", "''", "CD", "$")
    inside_name = (
        has_tag_at(*PROPER_NOUNS)
        & has_tag_at(*_ADJECTIVES, "CD", "VBG", offset=1)
        & has_tag_at(*NOUNS, offset=2)
    )
    continues = (
        ((has_tag_at(*_MODIFIERS) | joins) & ~trails_noun)
        | (has_tag_at(*NOUNS) & (has_tag_at(*NOUNS, offset=1) | np.roll(joins, -1) | inside_name))
        | (
            after_marker
            & has_tag_at("VB", "VBD", "VBP", "VBZ")
            & has_tag_at(*NOUNS, *_ADJECTIVES, offset=1)
        )
    )
    stop = find_next(~continues)
    stops_on_head = (has_tag_at(*NOUNS) | after_marker)[stop] | (stop == np.arange(len(words)))
    return np.where(stops_on_head, stop, stop - 1)


def find_next(condition: np.ndarray) -> np.ndarray:
    """Return, for each index, the first one at or after it where `condition` holds."""
    return len(condition) - 1 - find_previous(condition[::-1])[::-1]


def find_previous(condition: np.ndarray) -> np.ndarray:
    """Return, for each index, the last one at or before it where `condition` holds."""
    return np.maximum.accumulate(np.where(condition, np.arange(len(condition)), 0))
