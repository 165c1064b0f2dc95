"""EM re-estimation of the edit model, with spam as a third operation.

A pair's rate for an operation is the probability that it changes A → a in a topic that contains A.
The complex wiki has only fixes. The simple wiki has all three, with fixes scaled by α. Each rate is
smoothed toward that of all pairs with the same target, which covers sources the complex wiki lacks.
"""

import numpy as np
import polars as pl

ITERATIONS = 30
PRIOR_TOPICS, TARGET_PRIOR_TOPICS = 10, 100
# The probability that a fix, a simplification and spam are undone.
P_UNDONE = np.array([0.05, 0.05, 0.9])
# EM cannot move a rate away from exactly 0.
_MIN_RATE = 1e-4


def estimate_mixture(observed: pl.DataFrame, alpha: float) -> pl.DataFrame:
    """Return `observed` with a new `simplify_rate` and each operation's share of the edits."""

    def get_column(name: str) -> np.ndarray:
        return observed[name].to_numpy().astype(float)

    stood = get_column("stood")
    undone = get_column("undone")
    simple = get_column("simple_containing")
    damping = np.array([alpha, 1, 1])
    exposure = simple[:, None] * damping
    # Without evidence from the complex wiki, a fix is assumed to be the rarer operation.
    exposure[:, 0] += get_column("complex_containing") + PRIOR_TOPICS
    target = observed["target"].rank("dense").to_numpy().astype(int)
    initial = [get_column("fix_rate"), get_column("simplify_rate"), undone / simple]
    rates = _MIN_RATE + np.stack(initial, 1)

    def sum_by_target(values: np.ndarray) -> np.ndarray:
        return np.stack([np.bincount(target, values[:, op])[target] for op in range(3)], 1)

    target_exposure = sum_by_target(exposure) + TARGET_PRIOR_TOPICS
    shares = np.zeros_like(rates)
    for _ in range(ITERATIONS):
        expected = stood[:, None] * _normalize_rows(rates * damping * (1 - P_UNDONE))
        expected += undone[:, None] * _normalize_rows(rates * damping * P_UNDONE)
        shares = _normalize_rows(expected)
        expected[:, 0] += get_column("fixed")
        prior = sum_by_target(expected) / target_exposure
        rates = (expected + PRIOR_TOPICS * prior) / (exposure + PRIOR_TOPICS)
    return observed.with_columns(
        simplify_rate=rates[:, 1].round(9),
        fix_share=shares[:, 0].round(9),
        simplify_share=shares[:, 1].round(9),
        spam_share=shares[:, 2].round(9),
    )


def _normalize_rows(weights: np.ndarray) -> np.ndarray:
    return weights / weights.sum(axis=1, keepdims=True)
