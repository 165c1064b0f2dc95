"""The article that belongs in each slot, for both `correct` and `restore --unmarked`."""

from collections.abc import Iterator, Sequence
from itertools import batched, chain, pairwise
from typing import NamedTuple

import numpy as np
import polars as pl
from scipy.special import softmax

from plainly.errors import NoticeLogger, PlainlyError
from plainly.models import DEFAULT_MODEL
from plainly.models.language_model import load_language_model
from plainly.models.network import load_network
from plainly.text.tagger import BOUNDARY

from .error_rates import adjust_probabilities
from .slots import ANSWERS, MAX_SENTENCE_WORDS, Slot, SlotEncoder, find_slots

# Error rates are estimated for each stretch of this many slots, which is about 1,600 words.
WINDOW_SLOTS = 1_000
_BATCH_SENTENCES = 1_000
# The weight of the log of a context's counts in the user's corpus, and their smoothing.
_USAGE_WEIGHT, _USAGE_SMOOTHING = 0.5, 0.5


class SlotChoice(NamedTuple):
    """The likeliest change before the word at `word_index`. Both articles are among `ANSWERS`."""

    word_index: int
    written: str
    answer: str
    confidence: float
    is_mentioned: bool = False
    # The probability that any change is right.
    error_probability: float = 1


class SlotScorer:
    """The language model, the network that reads its states, and a corpus's `article_usage`.

    Raises:
        PlainlyError: The model cannot be loaded, or is not the one that the network was fitted on.
    """

    def __init__(
        self, model: str, usage: pl.DataFrame | None, log_notice: NoticeLogger | None = None
    ) -> None:
        self._model = load_language_model(model, log_notice)
        self._network = load_network("plainly.articles", "correction_network")
        if self._model.fingerprint != str(self._network.fingerprint):
            raise PlainlyError(
                f"{model}: articles are corrected only with {DEFAULT_MODEL}'s weights"
            )
        columns = "context", "none_count", "a_count", "the_count"
        rows = () if usage is None else usage.select(columns).iter_rows()
        self._usage = {context: counts for context, *counts in rows}

    def find_changes(self, words: Sequence[str], min_confidence: float) -> list[SlotChoice]:
        """Return the changes to a passage's words, whose sentences lie between `BOUNDARY`s."""
        spans = list(_iter_sentence_spans(words))
        batches = batched(spans, _BATCH_SENTENCES, strict=False)
        changes = (self._find_batch_changes(words, batch, min_confidence) for batch in batches)
        return list(chain.from_iterable(changes))

    def _find_batch_changes(
        self, words: Sequence[str], spans: Sequence[tuple[int, int]], min_confidence: float
    ) -> list[SlotChoice]:
        sentences = [words[start:end] for start, end in spans]
        slots = list(map(find_slots, sentences))
        if not any(slots):
            return []
        logits, mentions = [], []
        for features in SlotEncoder(self._model).iter_features(sentences, slots):
            logits.append(self._network.compute_logits(features))
            mentions += features[:, -1].astype(bool).tolist()
        usage = np.array(list(chain.from_iterable(map(self._iter_usage, sentences, slots))))
        indexes = [
            start + i for (start, _), group in zip(spans, slots, strict=True) for i, _ in group
        ]
        written = np.array([slot.article for slot in chain.from_iterable(slots)])
        scores = softmax(np.concatenate(logits) + usage, axis=1)
        windows = np.array_split(np.arange(len(written)), round(len(written) / WINDOW_SLOTS) or 1)
        scores = np.concatenate([adjust_probabilities(scores[w], written[w]) for w in windows])
        scores[np.arange(len(written)), written] = 0
        choices = [
            SlotChoice(
                indexes[row],
                ANSWERS[written[row]],
                ANSWERS[scores[row].argmax()],
                float(scores[row].max()),
                mentions[row],
                float(scores[row].sum()),
            )
            for row in np.flatnonzero(scores.max(axis=1) >= max(min_confidence, 1e-9))
        ]
        return _remove_adjacent_insertions(choices)

    def _iter_usage(self, words: Sequence[str], slots: Sequence[Slot]) -> Iterator[np.ndarray]:
        """Yield each slot's log-odds from the corpus, for the contexts of sql/article_usage.sql."""
        lower = ["<s>", *map(str.lower, words), "<s>"]
        for index, article in slots:
            previous, word, following = lower[index - bool(article)], *lower[index + 1 : index + 3]
            logits = np.zeros(len(ANSWERS))
            for context in (f"{previous} _ {word}", f"_ {word} {following}"):
                if counts := self._usage.get(context):
                    logits += _USAGE_WEIGHT * np.log(np.add(counts, _USAGE_SMOOTHING))
            yield logits


def _iter_sentence_spans(words: Sequence[str]) -> Iterator[tuple[int, int]]:
    ends = (index for index, word in enumerate(words) if word == BOUNDARY)
    for before, end in pairwise(ends):
        for start in range(before + 1, end, MAX_SENTENCE_WORDS):
            yield start, min(start + MAX_SENTENCE_WORDS, end)


def _remove_adjacent_insertions(choices: list[SlotChoice]) -> list[SlotChoice]:
    """Keep the likelier of two, which prevents "the big the dog"."""
    kept: list[SlotChoice] = []
    for choice in choices:
        last = kept[-1] if kept else None
        if not last or last.written or choice.written or last.word_index + 1 < choice.word_index:
            kept.append(choice)
        elif choice.confidence > last.confidence:
            kept[-1] = choice
    return kept
