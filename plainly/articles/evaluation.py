"""Evaluation: a corpus's articles are hidden, restored, and compared with the authors'."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from .classifier import LearnedMethod
from .decisions import ArticleChoice, GapFinder, fill_gaps, fill_markers
from .heuristic import VARIANTS, HeuristicMethod
from .method import Method, MethodName, Predictions
from .model import ArticleModel
from .passage import Answers, Passage

if TYPE_CHECKING:
    from .slot_scoring import SlotScorer

ALWAYS_THE = "always the"
_CALIBRATION_BINS = 10


@dataclass(frozen=True)
class Score:
    """A row of `article_evaluation`. A ratio is None where there is nothing to divide by."""

    task: str
    method: str
    variant: str
    articles: int
    decisions: int
    correct: int
    accuracy: float | None = None
    precision: float | None = None
    recall: float | None = None
    f1: float | None = None
    calibration_error: float | None = None


class BaselineMethod:
    def predict_articles(self, passage: Passage, markers: np.ndarray) -> Predictions:
        return Predictions(np.zeros(len(markers), bool), np.zeros(len(markers)), lambda _: [])


def score_marked(passage: Passage, method: Method, name: str, variant: str = "full") -> Score:
    """Score the paper's task, in which every article becomes a marker."""
    masked, answers, _ = passage.masked
    choices = fill_markers(masked, method)
    correct = _check_choices(choices, answers)
    return Score(
        "marked",
        name,
        variant,
        len(answers),
        len(choices),
        sum(correct),
        accuracy=_compute_ratio(sum(correct), len(answers)),
        calibration_error=None
        if name == ALWAYS_THE
        else _compute_calibration_error(choices, correct),
    )


def score_unmarked(
    passage: Passage, method: Method, name: str, scorer: SlotScorer, finder: GapFinder | None
) -> Score:
    """Remove every article. An insertion is correct if both its position and its answer are."""
    stripped, answers, _ = passage.strip_articles(some_any=bool(finder))
    choices = fill_gaps(stripped, method, scorer, finder)
    correct = _check_choices(choices, answers)
    return Score(
        "unmarked",
        name,
        "with some and any" if finder else "full",
        len(answers),
        len(choices),
        sum(correct),
        precision=_compute_ratio(sum(correct), len(choices)),
        recall=_compute_ratio(sum(correct), len(answers)),
        f1=_compute_ratio(2 * sum(correct), len(choices) + len(answers)),
        calibration_error=_compute_calibration_error(choices, correct),
    )


def score_heuristic_variants(
    passage: Passage, model: ArticleModel, article_contexts: pl.DataFrame
) -> Iterator[Score]:
    """Yield the paper's ablation: the heuristic without each component, then the baseline."""
    for name, thresholds in model.thresholds.items():
        method = HeuristicMethod(article_contexts, thresholds, VARIANTS[name])
        yield score_marked(passage, method, MethodName.HEURISTIC.value, name)
    yield score_baseline(passage)


def score_baseline(passage: Passage) -> Score:
    return score_marked(passage, BaselineMethod(), ALWAYS_THE)


def score_all_methods(passage: Passage, model: ArticleModel, contexts: pl.DataFrame) -> list[Score]:
    """Score every method that needs no download."""
    learned, name = LearnedMethod(model.a_or_the), MethodName.LEARNED.value
    return [
        score_marked(passage, learned, name),
        *score_heuristic_variants(passage, model, contexts),
    ]


def _check_choices(choices: list[ArticleChoice], answers: Answers) -> list[bool]:
    return [answers.get(choice.word_index) == choice.answer for choice in choices]


def _compute_ratio(part: float, whole: int) -> float | None:
    return part / whole if whole else None


def _compute_calibration_error(choices: list[ArticleChoice], correct: list[bool]) -> float | None:
    """Return the expected calibration error, over equal-width bins of confidence."""
    confidence = np.array([choice.confidence for choice in choices])
    bins = np.minimum(confidence * _CALIBRATION_BINS, _CALIBRATION_BINS - 1).astype(int)
    errors = np.abs(np.bincount(bins, confidence - correct))
    return _compute_ratio(float(errors.sum()), len(choices))
