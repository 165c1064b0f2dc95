"""Evaluation of the corrector on a corpus, into which made-up errors are put."""

import random
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from .corrector import SAFE_CONFIDENCE
from .noise import add_errors
from .passage import build_passage
from .slot_scoring import SlotScorer
from .slots import ANSWERS

# About one article in seven is then wrong, missing or needless, as in learners' essays.
ERROR_SCALE = 0.25


class CorrectionScore(NamedTuple):
    """A row of `correction_evaluation`, without its variant."""

    words: int
    errors: int
    changes: int
    correct: int
    f05: float | None
    false_changes: int


def score_corrections(sentences: Sequence[list[str]], scorer: SlotScorer) -> CorrectionScore:
    """Score `scorer` on `sentences` with seeded errors, and as they are."""
    rng = random.Random(0)
    noisy = [add_errors(words, rng, ERROR_SCALE) for words in sentences]
    starts = accumulate((len(sentence.words) + 1 for sentence in noisy), initial=1)
    expected = {
        (start + slot.word_index, ANSWERS[label])
        for start, sentence in zip(starts, noisy, strict=False)
        for slot, label in zip(sentence.slots, sentence.labels, strict=True)
        if label != slot.article
    }
    changes, false_changes = (
        scorer.find_changes(build_passage(text).words, SAFE_CONFIDENCE)
        for text in ([sentence.words for sentence in noisy], sentences)
    )
    correct = len(expected & {(choice.word_index, choice.answer) for choice in changes})
    f05 = 5 * correct / (len(expected) + 4 * len(changes)) if expected else None
    word_count = sum(map(len, sentences))
    return CorrectionScore(
        word_count, len(expected), len(changes), correct, f05, len(false_changes)
    )
