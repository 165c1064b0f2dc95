"""Fitting and calibration of logistic regressions, with scikit-learn."""

import warnings
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression

from .classifier import Classifier
from .classifier_configs import FOLD_COUNT, ClassifierConfig
from .features import FeatureExtractor

# Measures vary more than the templates' ones and zeros do.
_MEASURE_SCALE = 0.5
# By the number of words in a template. Tags and bands are correlated, so they are scaled down.
_TEMPLATE_SCALES = (0.5, 0.85, 1.25)
# Smaller weights rarely change a decision, and would be most of a model.
_MIN_WEIGHT = 0.015
# The examples of each label that calibration needs.
_MIN_CALIBRATION_EXAMPLES = 30


class LabelledFeatures(NamedTuple):
    features: FeatureExtractor
    labels: np.ndarray


def get_template_scale(template: str) -> float:
    """Return the input scale of a template. A smaller scale regularizes it more strongly."""
    return _TEMPLATE_SCALES[template.count("word@") + template.count("stem@")]


def fit_classifier(config: ClassifierConfig, views: Sequence[LabelledFeatures]) -> Classifier:
    """Fit and calibrate a classifier on one or more taggings of the same text."""
    labels = np.concatenate([answers for _, answers in views])
    if labels.all() or not labels.any():
        return Classifier(compute_prior_log_odds(labels))

    scales = list(map(get_template_scale, config.templates))
    keys, blocks = [], []
    for template, scale in zip(config.templates, scales, strict=True):
        seen = np.concatenate([features.compute_keys(template) for features, _ in views])
        known, block = _encode_one_hot(seen, (config.min_count - 1) * len(views) + 1)
        keys.append(known)
        blocks.append(block * scale)
    measures = np.zeros((len(labels), len(config.measures)))
    for n, name in enumerate(config.measures):
        measures[:, n] = np.concatenate([features.compute_measure(name) for features, _ in views])
    means = measures.mean(axis=0)
    blocks.append(sparse.csr_matrix((measures - means) * _MEASURE_SCALE))
    matrix = sparse.csr_matrix(sparse.hstack(blocks, format="csr"))
    del blocks
    if not matrix.nnz:
        return Classifier(compute_prior_log_odds(labels))

    strength = config.inverse_regularization / len(views)
    folds = np.concatenate([assign_folds(p.first, len(p.passage.words)) for p, _ in views])
    slope, offset = _fit_calibration(matrix, labels, folds, config.calibration_folds, strength)
    regression = fit_regression(matrix, labels, strength)
    boundaries = np.cumsum([len(known) for known in keys])
    *weights, measure_weights = np.split(slope * regression.coef_[0], boundaries)
    weights = [values * scale for values, scale in zip(weights, scales, strict=True)]
    measure_weights *= _MEASURE_SCALE
    is_kept = [np.abs(values) >= _MIN_WEIGHT for values in weights]
    return Classifier(
        float(slope * np.ravel(regression.intercept_)[0] + offset - measure_weights @ means),
        dict(zip(config.measures, measure_weights.tolist(), strict=True)),
        {
            template: (keys[n][is_kept[n]], weights[n][is_kept[n]])
            for n, template in enumerate(config.templates)
            if is_kept[n].any()
        },
    )


def compute_prior_log_odds(labels: np.ndarray) -> float:
    return float(np.log((labels.sum() + 1) / ((~labels).sum() + 1)))


def fit_platt_scaling(scores: np.ndarray, labels: np.ndarray) -> tuple[float, float] | None:
    """Return the slope and offset from held-out scores to log-odds, or None with too few labels."""
    if min(labels.sum(), (~labels).sum()) < _MIN_CALIBRATION_EXAMPLES:
        return None
    line = LogisticRegression().fit(scores[:, None], labels)
    slope, offset = float(line.coef_[0, 0]), float(np.ravel(line.intercept_)[0])
    return (slope, offset) if slope > 0 else (0.0, compute_prior_log_odds(labels))


def _fit_calibration(
    matrix: sparse.csr_matrix, labels: np.ndarray, folds: np.ndarray, count: int, strength: float
) -> tuple[float, float]:
    scores = np.full(len(labels), np.nan)
    for held_out in (folds == fold for fold in range(count)):
        rest = labels[~held_out]
        if held_out.any() and min(rest.sum(), (~rest).sum()) >= _MIN_CALIBRATION_EXAMPLES:
            regression = fit_regression(matrix[~held_out], rest, strength)
            scores[held_out] = regression.decision_function(matrix[held_out])
    scored = ~np.isnan(scores)
    return fit_platt_scaling(scores[scored], labels[scored]) or (1.0, 0.0)


def fit_regression(matrix: sparse.csr_matrix, labels: np.ndarray, c: float) -> LogisticRegression:
    """Fit with inverse regularization strength `c`. The result is deterministic."""
    regression = LogisticRegression(alpha=1 / c, solver="sag", tol=0.03, random_state=0)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return regression.fit(matrix, labels)


def _encode_one_hot(keys: np.ndarray, min_count: int) -> tuple[np.ndarray, sparse.csr_matrix]:
    known, column, counts = np.unique(keys, return_inverse=True, return_counts=True)
    matrix = sparse.csr_matrix((np.ones(len(keys)), column, np.arange(len(keys) + 1)))
    return known[counts >= min_count], matrix[:, counts >= min_count]


def assign_folds(indexes: np.ndarray, length: int) -> np.ndarray:
    """Return the fold of each index in a passage. A fold is two long, distant ranges."""
    return indexes * 2 * FOLD_COUNT // length % FOLD_COUNT
