"""What the language model says about an occurrence: its own substitutes, and features for all.

The model fills a mask in several inputs. `masked` is the sentence without the phrase, and shows
what fits the grammar. `paired` has the original sentence first, and shows what keeps the meaning.
Three more are read only when the model proposes substitutes itself: `glossed` asks for a simpler
word, `defined` for a synonym out of context, and `contrasted` for an antonym, which fits as well.
"""

import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from plainly.models.language_model import MAX_TOKENS, LanguageModel, ModelInput
from plainly.text.morphology import get_all_lemmas, has_lemma
from plainly.text.rewriting import match_case
from plainly.text.tagger import get_usual_tag

from .candidates import Candidate
from .context import Occurrence
from .grades import measure_relatedness

MAX_FILLERS = 25
_MAX_SIDE_TOKENS = MAX_TOKENS // 8
_MIN_LOG_PROBABILITY = -22
# "a" and "an" would rule out half of the substitutes.
_FINAL_ARTICLE = re.compile(r"(?i)\ban? \Z")
_NEGATIONS = ("un", "in", "im", "il", "ir", "dis", "non", "anti", "mis")


class Prediction(NamedTuple):
    """The log-probability of every token at the mask of each input."""

    masked: np.ndarray
    paired: np.ndarray
    glossed: np.ndarray | None = None
    defined: np.ndarray | None = None
    contrasted: np.ndarray | None = None


class FillerModel:
    def __init__(self, model: LanguageModel) -> None:
        self.model = model
        self._get_word = cache(self._decode_word)

    def predict_masks(
        self, occurrences: Sequence[Occurrence], with_gloss: Sequence[bool]
    ) -> list[Prediction]:
        """Return each occurrence's prediction. One takes up to 1 MB."""
        groups = list(map(self._build_inputs, occurrences, with_gloss))
        if not (states := self.model.compute_states([item for group in groups for item in group])):
            return []
        rows = iter(self.model.compute_log_probabilities(np.concatenate(states)))
        return [Prediction(*(next(rows) for _ in group)) for group in groups]

    def list_fillers(self, occurrence: Occurrence, prediction: Prediction) -> list[str]:
        """Return the likeliest dictionary words, except forms and negations of the phrase."""
        words = (
            self._get_word(token)
            for scores in (prediction.paired, prediction.glossed, prediction.defined)
            if scores is not None
            for token in _find_top_tokens(scores, MAX_FILLERS).tolist()
        )
        lemmas = set[str]().union(*map(get_all_lemmas, occurrence.phrase.split(" ")))
        lemmas |= {prefix + occurrence.phrase for prefix in _NEGATIONS}
        lemmas |= {occurrence.phrase.removeprefix(prefix) for prefix in _NEGATIONS}
        return [word for word in dict.fromkeys(words) if word and not lemmas & get_all_lemmas(word)]

    def compute_features(
        self, occurrence: Occurrence, prediction: Prediction, candidates: Sequence[Candidate]
    ) -> np.ndarray:
        """Return a row for each candidate. A target of several tokens is scored by its first."""
        texts = [occurrence.text, *(match_case(c.target, occurrence.text) for c in candidates)]
        tokens = [self.model.encode_word(f" {text}") for text in texts]
        first = [ids[0] for ids in tokens]
        columns: list[np.ndarray | float] = [prediction.glossed is not None]
        for scores in prediction:
            if scores is None:
                columns += [0, 0, 0, 0]
                continue
            values = scores[first].clip(min=_MIN_LOG_PROBABILITY)
            top = np.sort(scores[_find_top_tokens(scores, 1000)])
            # The best alternative, because the model mostly repeats the source.
            best = top[-2] if top[-1] == values[0] else top[-1]
            rank = np.log1p(len(top) - np.searchsorted(top, values[1:]))
            columns += [values[1:], values[0], values[1:] - best, rank]
        vectors = np.array([self.model.embeddings[ids].mean(axis=0) for ids in tokens])
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        columns += [
            vectors[1:] @ vectors[0],
            *np.array([measure_relatedness(occurrence.phrase, c.target) for c in candidates]).T,
            len(tokens[0]) > 1,
            np.array([len(ids) > 1 for ids in tokens[1:]]),
            np.array([token == first[0] for token in first[1:]]),
            prediction.masked.max(),
            np.log1p(-np.exp(min(prediction.paired[first[0]], -1e-6))),
            self._compute_class_shares(prediction.masked, candidates),
        ]
        return np.column_stack(np.broadcast_arrays(*columns))

    def _compute_class_shares(
        self, scores: np.ndarray, candidates: Sequence[Candidate]
    ) -> np.ndarray:
        """Return the share of the likeliest fillers that have each candidate's word class."""
        words = map(self._get_word, _find_top_tokens(scores, MAX_FILLERS).tolist())
        classes = [get_usual_tag(word)[0] for word in words if word]
        tags = (item.form or get_usual_tag(item.target.partition(" ")[0]) for item in candidates)
        return np.array([classes.count(tag[0]) / (len(classes) + 1) for tag in tags])

    def _build_inputs(self, occurrence: Occurrence, with_gloss: bool) -> list[ModelInput]:
        def encode_left(text: str) -> list[int]:
            return model.encode_text(f" {text}".rstrip())[-_MAX_SIDE_TOKENS:]

        def build_input(before: list[int], after: list[int]) -> ModelInput:
            return ModelInput([*before, model.mask_id, *after], [len(before)])

        model = self.model
        left = encode_left(occurrence.left)
        neutral_left = encode_left(_FINAL_ARTICLE.sub("the ", occurrence.left))
        source = model.encode_word(f" {occurrence.text}")[:_MAX_SIDE_TOKENS]
        right = model.encode_text(occurrence.right)[:_MAX_SIDE_TOKENS]
        original = [*left, *source, *right, model.separator_id, model.separator_id]
        inputs = [build_input(neutral_left, right), build_input(original + neutral_left, right)]
        if with_gloss:
            encode, sentence_start = model.encode_word, left + source
            inputs += (
                build_input(
                    sentence_start + encode(" (or, in simpler words,"), encode(")") + right
                ),
                build_input(encode(" Synonyms:") + source + encode(","), encode(", and so on.")),
                build_input(sentence_start + encode(" (as opposed to"), encode(")") + right),
            )
        return inputs

    def _decode_word(self, token: int) -> str | None:
        """Return the token in lower case, if it is a whole dictionary word."""
        word = (text := self.model.decode_token(token)).strip().lower()
        is_word = text.startswith(" ") and word.isalpha() and word.isascii() and len(word) > 1
        return word if is_word and (has_lemma(word) or get_usual_tag(word) == "IN") else None


def _find_top_tokens(scores: np.ndarray, count: int) -> np.ndarray:
    return np.argpartition(scores, -count)[-count:]
