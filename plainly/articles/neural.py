"""The neural method: a masked language model decides where the learned method is uncertain."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from scipy.special import expit, logit, logsumexp

from plainly.errors import NoticeLogger
from plainly.text.indefinite_article import choose_indefinite_article
from plainly.text.tagger import BOUNDARY
from plainly.text.tokenizer import MARKER
from plainly.text.treebank import detokenize_words

from .classifier import LearnedMethod
from .method import Predictions, Vote
from .passage import Passage

if TYPE_CHECKING:
    from plainly.models.language_model import LanguageModel

# The learned method's answer is final at this confidence.
MIN_LEARNED_CONFIDENCE = 0.995
# The log-odds of the two are added with these weights, fitted on CoNLL-2000's training text.
NEURAL_WEIGHT, LEARNED_WEIGHT, INTERCEPT = 1.0, 0.03, -0.24
# The model reads as many sentences at once as fit in this many tokens.
WINDOW_TOKENS = 500


class ArticleMaskModel:
    """A language model that chooses between a/an and "the" at masks."""

    def __init__(self, model: LanguageModel) -> None:
        self._model, self.mask_id, self.encode_word = model, model.mask_id, model.encode_word
        self._answer_tokens = [
            sorted(
                {
                    ids[0]
                    for w in words
                    for s in ("", " ")
                    if len(ids := model.encode_word(s + w)) == 1
                }
            )
            for words in (("a", "an", "A", "An"), ("the", "The"))
        ]

    def predict_log_odds(self, windows: list[list[int]]) -> np.ndarray:
        """Return the log-odds of a/an at each mask of each window of tokens."""
        from plainly.models.language_model import ModelInput

        masks = ([i for i, token in enumerate(w) if token == self.mask_id] for w in windows)
        states = np.concatenate(self._model.compute_states(list(map(ModelInput, windows, masks))))
        a, the = (self._model.compute_logits(states, tokens) for tokens in self._answer_tokens)
        return np.subtract(logsumexp(a, axis=1), logsumexp(the, axis=1))


@dataclass(frozen=True)
class NeuralMethod:
    learned: LearnedMethod
    model: ArticleMaskModel

    def predict_articles(self, passage: Passage, markers: np.ndarray) -> Predictions:
        first = self.learned.predict_articles(passage, markers)
        probability = first.probability_of_a.copy()
        uncertain = np.maximum(probability, 1 - probability) < MIN_LEARNED_CONFIDENCE
        words = _fill_confident_markers(passage, markers[~uncertain], first.is_a[~uncertain])
        neural = np.zeros(len(markers))
        if uncertain.any():
            neural[uncertain] = NEURAL_WEIGHT * self._predict_markers(words)
            learned = logit(probability[uncertain])
            probability[uncertain] = expit(neural[uncertain] + LEARNED_WEIGHT * learned + INTERCEPT)

        def list_votes(row: int) -> list[Vote]:
            own = [Vote("language model", round(float(neural[row]), 3))] if uncertain[row] else []
            return own + first.list_votes(row)

        return Predictions(probability > 0.5, probability, list_votes)

    def _predict_markers(self, words: list[str]) -> np.ndarray:
        """Return the language model's log-odds of a/an at every marker."""
        sentences: list[list[int]] = []
        for word, part in zip(words, detokenize_words(words), strict=True):
            if word == BOUNDARY:
                sentences.append([])
            sentences[-1] += (
                [self.model.mask_id] if word == MARKER else self.model.encode_word(part)
            )
        windows = [window for window in _iter_windows(sentences) if self.model.mask_id in window]
        return self.model.predict_log_odds(windows)


def load_neural_method(
    learned: LearnedMethod, name: str, log_notice: NoticeLogger | None
) -> NeuralMethod:
    """Load the model `name`. The arguments and errors are those of `load_language_model`."""
    from plainly.models.language_model import load_language_model

    return NeuralMethod(learned, ArticleMaskModel(load_language_model(name, log_notice)))


def _fill_confident_markers(passage: Passage, markers: np.ndarray, is_a: np.ndarray) -> list[str]:
    """Return the words with `markers` filled, which gives the language model better context."""
    words = list(passage.words)
    for index, a in zip(markers.tolist(), is_a.tolist(), strict=True):
        article = choose_indefinite_article(" ".join(words[index + 1 : index + 3])) if a else "the"
        words[index] = article.capitalize() if words[index - 1] in (BOUNDARY, "``") else article
    return words


def _iter_windows(sentences: list[list[int]]) -> Iterator[list[int]]:
    window: list[int] = []
    for sentence in sentences:
        for start in range(0, len(sentence), WINDOW_TOKENS):
            part = sentence[start : start + WINDOW_TOKENS]
            if len(window) + len(part) > WINDOW_TOKENS:
                yield window
                window = []
            window += part
    yield window
