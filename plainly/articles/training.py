"""Training of every method."""

from dataclasses import replace
from itertools import product

import numpy as np
import polars as pl

from .classifier_configs import A_OR_THE, IS_FILLED, SCREEN
from .decisions import GapFinder, filter_likely_gaps, find_possible_gaps
from .features import FeatureExtractor
from .heuristic import (
    VARIANTS,
    HeuristicScores,
    Thresholds,
    Variant,
    build_contexts,
    get_context_counts,
)
from .model import ArticleModel
from .passage import QUANTIFIERS, Answers, Passage
from .regression import (
    LabelledFeatures,
    assign_folds,
    compute_prior_log_odds,
    fit_classifier,
    fit_platt_scaling,
)
from .token_features import TokenFeatures

_SCORES = np.arange(-4, 8.5, 0.5).tolist()
_AVERAGES = np.linspace(0.35, 0.65, 13).round(3).tolist()
_MAXIMUMS = (0.5, 0.7, 0.9)


def train_model(passage: Passage, article_contexts: pl.DataFrame, some_any: bool) -> ArticleModel:
    """Fit all methods to `passage`, in which `article_contexts` must have been counted."""
    # Users' text is tagged by plainly, so the model is trained on those tags as well.
    views = [passage] if passage.corpus_tags is None else [passage, passage.drop_corpus_tags()]
    marked = list(map(label_markers, views))
    features, is_a = marked[0]
    return ArticleModel(
        articles_seen=len(is_a),
        a_or_the=fit_classifier(A_OR_THE, marked),
        gap_finder=_fit_gap_finder(views) if some_any else None,
        thresholds=_fit_thresholds(features.passage, features.before + 1, is_a, article_contexts),
    )


def label_markers(passage: Passage) -> LabelledFeatures:
    """Return the features at each article, and whether it is a or an."""
    masked, answers, _ = passage.masked
    features = FeatureExtractor(TokenFeatures(masked), np.array(list(answers), int), marked=True)
    return LabelledFeatures(features, np.array([word == "a" for word in answers.values()], bool))


def label_gaps(gaps: FeatureExtractor, answers: Answers) -> LabelledFeatures:
    """Return `gaps`, and whether a determiner was removed from each."""
    return LabelledFeatures(gaps, np.isin(gaps.first, list(answers)))


def _fit_gap_finder(views: list[Passage]) -> GapFinder:
    stripped = [view.strip_articles(some_any=True) for view in views]
    answers, all_gaps = stripped[0].answers, [find_possible_gaps(view.passage) for view in stripped]
    quantifiers = {}
    for word in QUANTIFIERS:
        indexes = np.array(list(answers), int)
        labels = np.array(list(answers.values()), str) == word
        filled = (FeatureExtractor(gaps.tokens, indexes, marked=False) for gaps in all_gaps)
        quantifiers[word] = fit_classifier(A_OR_THE, [LabelledFeatures(f, labels) for f in filled])
    screen = fit_classifier(SCREEN, [label_gaps(gaps, answers) for gaps in all_gaps])
    likely = [label_gaps(filter_likely_gaps(gaps, screen), answers) for gaps in all_gaps]
    return GapFinder(screen, fit_classifier(IS_FILLED, likely), quantifiers)


def _fit_thresholds(
    passage: Passage, markers: np.ndarray, is_a: np.ndarray, article_contexts: pl.DataFrame
) -> dict[str, Thresholds]:
    """Choose each variant's thresholds, scoring every marker with the other folds' counts."""
    if not len(markers):
        return dict.fromkeys(VARIANTS, Thresholds())
    contexts = build_contexts(passage, markers)
    repeats = len(contexts) // len(markers)
    own_fold = contexts.with_columns(
        fold=np.tile(assign_folds(markers, len(passage.words)), repeats),
        is_a=np.tile(is_a, repeats),
    ).select(
        a=pl.col("is_a").sum().over("context_class", "context", "fold"),
        the=(~pl.col("is_a")).sum().over("context_class", "context", "fold"),
    )
    counts = get_context_counts(contexts, article_contexts)
    others = np.maximum(counts - own_fold.to_numpy().T.reshape(counts.shape), 0)
    scores = HeuristicScores(passage, markers, others)
    return {name: _search_thresholds(scores, variant, is_a) for name, variant in VARIANTS.items()}


def _search_thresholds(scores: HeuristicScores, variant: Variant, is_a: np.ndarray) -> Thresholds:
    def count_correct(thresholds: Thresholds) -> int:
        return int((scores.predict_is_a(variant, thresholds) == is_a).sum())

    line = fit_platt_scaling(scores.compute_score(variant), is_a)
    if line is None:
        return Thresholds(offset=compute_prior_log_odds(is_a))
    best = Thresholds(average=1, slope=line[0], offset=line[1])
    for _ in range(2):
        best = max((replace(best, score=score) for score in _SCORES), key=count_correct)
        pairs = product(_AVERAGES, _MAXIMUMS)
        best = max((replace(best, average=a, maximum=m) for a, m in pairs), key=count_correct)
    return best
