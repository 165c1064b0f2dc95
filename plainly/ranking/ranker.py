"""The lexicon's score: P(same meaning) × P(plainer).

Weighted signals give an initial score. A logistic regression on that score then learns, from the
corpus, the weights of the edits' metadata. Judgments, if there are any, refit all weights.
"""

import json
from collections.abc import Collection, Mapping
from importlib.resources import files
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from scipy.special import expit, logit

from .signals import METADATA_FEATURES, PLAINER, SAME_MEANING

MIN_CONFIDENCE = 0.2
MAX_SPAM_PROBABILITY = 0.5
# A pair is dropped if its reverse has this much support, both absolutely and relative to its own.
MIN_REVERSE_SUPPORT, MAX_REVERSE_RATIO = 2, 2 / 3
MIN_JUDGED_SCORE = 0.9
# The unlabelled corpus weighs as much as this many judgments.
_CORPUS_WEIGHT = 300


class ScoredPairs(NamedTuple):
    pairs: pl.DataFrame
    metadata: dict[str, Any]


def score_pairs(
    pairs: pl.DataFrame, judgments: pl.DataFrame | None = None, without: Collection[str] = ()
) -> ScoredPairs:
    """Score the candidates, and drop those below `MIN_CONFIDENCE`.

    Args:
        pairs: The rows of sql/pair_signals.sql.
        judgments: Judged pairs, with `source`, `target` and `is_simplification`.
        without: The names of signals to omit, for an ablation.

    Returns:
        The kept pairs with their `score`, and the drop counts and learned weights.
    """
    reverse, forward = pl.col("reverse_support"), pl.col("family_support")
    rejections = {
        "usually_undone": pl.col("p_spam") >= MAX_SPAM_PROBABILITY,
        "often_reversed": (reverse >= MIN_REVERSE_SUPPORT)
        & (reverse >= MAX_REVERSE_RATIO * forward),
    }
    metadata: dict[str, Any] = {}
    for reason, condition in rejections.items():
        metadata[f"dropped/{reason}"] = pairs.select(condition.sum()).item()
        pairs = pairs.filter(~condition)
    if pairs.is_empty():
        return ScoredPairs(pairs.with_columns(score=pl.lit(0.0)), metadata)

    fitted = json.loads(files().joinpath("weights.json").read_bytes())
    meaning, plainer = (
        compute_signals(pairs, group, without) * [fitted[name] for name in group]
        for group in (SAME_MEANING, PLAINER)
    )
    p_plainer = expit(plainer.sum(axis=1))
    used = [name not in without for name in METADATA_FEATURES]
    metadata_columns = pl.col(METADATA_FEATURES)
    # Text pairs have no wiki metadata, which counts neither for nor against them.
    features = pairs.select((metadata_columns - metadata_columns.mean()).fill_null(0)).to_numpy()
    features = features * used
    soft_labels = expit(meaning.sum(axis=1)) * p_plainer
    weights, _ = _fit_soft_labels(features, soft_labels, np.ones(len(pairs)))
    rounded = weights.round(2).tolist()
    metadata["learned weights"] = dict(zip(METADATA_FEATURES, rounded, strict=True))
    score = expit(meaning.sum(axis=1) + features @ weights) * p_plainer
    if judgments is not None:
        score = _apply_judgments(score, np.hstack([meaning, plainer, features]), pairs, judgments)

    kept = pairs.with_columns(score=score.round(6)).filter(pl.col("score") >= MIN_CONFIDENCE)
    metadata["dropped/low_confidence"] = len(pairs) - len(kept)
    return ScoredPairs(kept, metadata)


def compute_signals(
    pairs: pl.DataFrame, signals: Mapping[str, pl.Expr], without: Collection[str] = ()
) -> np.ndarray:
    """Return each signal's value for each pair. An omitted signal is held at its mean."""
    values = {
        f"signal {name}": (value.mean() if name in without else value).cast(pl.Float64)
        for name, value in signals.items()
    }
    return pairs.with_columns(**values).select(list(values)).to_numpy()


def _apply_judgments(
    score: np.ndarray, features: np.ndarray, pairs: pl.DataFrame, judgments: pl.DataFrame
) -> np.ndarray:
    """Refit on the initial scores and the judgments together. A judged pair keeps its label."""
    labelled = pairs.join(judgments, ["source", "target"], "left", maintain_order="left")
    labels = labelled["is_simplification"].cast(pl.Float64).to_numpy()
    judged = ~np.isnan(labels)
    if not judged.any():
        return score
    features = np.column_stack([logit(score.clip(1e-6, 1 - 1e-6)), features])
    # Judgments cover the top of a ranking, so the unlabelled rows are weighted toward it too.
    weights = np.where(judged, 1, _CORPUS_WEIGHT * score / score.sum())
    slopes, intercept = _fit_soft_labels(features, np.where(judged, labels, score), weights)
    corrected = expit(features @ slopes + intercept)
    approved = MIN_JUDGED_SCORE + (1 - MIN_JUDGED_SCORE) * corrected
    return np.where(judged, labels * approved, corrected)


def _fit_soft_labels(
    features: np.ndarray, p: np.ndarray, weights: np.ndarray
) -> tuple[np.ndarray, float]:
    """Fit a logistic regression in which a row is positive with weight p, negative with 1 − p."""
    from sklearn.linear_model import LogisticRegression

    model = LogisticRegression(solver="newton-cholesky", tol=1e-8).fit(
        np.vstack([features, features]),
        np.repeat([1, 0], len(p)),
        sample_weight=np.concatenate([weights * p, weights * (1 - p)]),
    )
    return model.coef_[0], float(np.ravel(model.intercept_)[0])
