"""Feature templates, evaluated at the positions where an article may stand.

A template such as "word@-1 tag@head" joins token features, each at a position relative to the
article. Stored models list their templates by name: changing a meaning needs a new `MODEL_VERSION`.
"""

import numpy as np

from plainly.text.tagger import BOUNDARY, PENN_TAGS

from .prior import load_prior
from .token_features import (
    NOUNS,
    PROPER_NOUNS,
    TokenFeatures,
    find_next,
    find_previous,
    hash_columns,
)

_PHRASE_TAGS = {"superlative": ("JJS", "RBS"), "name": PROPER_NOUNS, "number": ("CD",)}
_PRECEDING_TAGS = {"verb": ("VB", "VBD", "VBG", "VBN", "VBP", "VBZ"), "noun": NOUNS}
_MAX_PHRASE_LENGTH, _MAX_PHRASE_TAGS = 5, 4


class FeatureExtractor:
    """Features at the markers at `indexes`, or unless `marked`, at the gaps before those words."""

    def __init__(self, tokens: TokenFeatures, indexes: np.ndarray, *, marked: bool) -> None:
        self.tokens, self.passage = tokens, tokens.passage
        self.before, self.first = indexes - 1, indexes + 1 if marked else indexes
        self.head = tokens.heads[self.first]
        is_boundary = self.passage.has_tag(BOUNDARY)
        self._start = find_previous(is_boundary)[self.before]
        self._end = find_next(is_boundary)[self.first]
        self._values: dict[str, np.ndarray] = {}

    def __len__(self) -> int:
        return len(self.first)

    def compute_keys(self, template: str) -> np.ndarray:
        """Return a hash of the template's values at each position."""
        return hash_columns(map(self._get_values, template.split()))

    def compute_measure(self, name: str) -> np.ndarray:
        """Return a real-valued feature, such as "takes_a@head", at each position."""
        measure, _, position = name.partition("@")
        if measure == "prior":
            return load_prior(position).compute_log_odds(self.compute_keys)
        return self.tokens.measures[measure][self._resolve_position(position)]

    def describe_template(self, template: str, row: int) -> str:
        values = ((name, int(self._get_values(name)[row])) for name in template.split())
        return " ".join(f"{name}={self.tokens.labels.get(value, value)}" for name, value in values)

    def _get_values(self, name: str) -> np.ndarray:
        if name not in self._values:
            feature, _, position = name.partition("@")
            self._values[name] = (
                self.tokens[feature][self._resolve_position(position)]
                if position
                else self._compute_phrase_feature(name)
            )
        return self._values[name]

    def _resolve_position(self, name: str) -> np.ndarray:
        if name in _PRECEDING_TAGS:
            has_tag = self.passage.has_tag(*_PRECEDING_TAGS[name], BOUNDARY)
            return find_previous(has_tag)[self.before]
        if name == "next_head":
            index = self._resolve_position("head+2")
            return self.tokens.heads[index + self.tokens.is_marker[index]]
        if name.startswith("head"):
            index = self.head + int(name.removeprefix("head") or 0)
        else:
            index = self.before + int(name) + 1 if int(name) < 0 else self.first + int(name) - 1
        return np.clip(index, self._start, self._end)

    def _compute_phrase_feature(self, name: str) -> np.ndarray:
        """Return a feature of the noun phrase, from its first word to its head."""
        if name == "length":
            return np.minimum(self.head - self.first + 1, _MAX_PHRASE_LENGTH)
        if name == "inside":
            return (self.tokens.heads[self.before] == self.head).astype(int)
        if name == "tags":
            tags = self.passage.tags.tobytes()
            ends = np.minimum(self.head + 1, self.first + _MAX_PHRASE_TAGS)
            phrases = [
                tags[start:end]
                for start, end in zip(self.first.tolist(), ends.tolist(), strict=True)
            ]
            labels = {phrase: "_".join(PENN_TAGS[tag] for tag in phrase) for phrase in set(phrases)}
            return self.tokens.encode_labels([labels[phrase] for phrase in phrases])
        next_tagged = find_next(self.passage.has_tag(*_PHRASE_TAGS[name]))[self.first]
        return (next_tagged <= self.head).astype(int)
