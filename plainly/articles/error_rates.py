"""Adjustment of the network's probabilities to how often a text's author makes each error.

The network was fitted on text with many made-up errors. Expectation-maximization estimates the
rates of the text at hand, so edited prose gets few changes and text without articles gets many.
"""

import numpy as np

# Errors for each correct article: missing, needless and swapped.
TRAINING_RATES = np.array([0.2, 0.28, 0.1])
# The rates that are assumed before any text is seen, and how many articles they weigh as.
_PRIOR_RATES, _PRIOR_ARTICLES = np.array([0.06, 0.04, 0.01]), 12
# The network already sees when a sentence has no articles at all, so a lower share would count that
# twice. It was chosen on CoNLL-2000's training text and UD English EWT's development text.
_MIN_KEPT_SHARE = 0.6
_ITERATIONS = 10
# By the written class and then the right one: 0 for no error, or 1 + an index of the rates.
_ERROR_KINDS = np.array([[0, 1, 1], [2, 0, 3], [2, 3, 0]])


def adjust_probabilities(probabilities: np.ndarray, written: np.ndarray) -> np.ndarray:
    """Return each slot's probabilities of `ANSWERS`, given the classes that are `written` there."""
    kinds, rates, adjusted = _ERROR_KINDS[written], _PRIOR_RATES, probabilities
    # A repeated sentence gives the same probabilities, and must not count as more evidence.
    _, distinct = np.unique(probabilities, axis=0, return_index=True)
    for _ in range(_ITERATIONS):
        adjusted = probabilities * (_compute_odds(rates) / _compute_odds(TRAINING_RATES))[kinds]
        adjusted /= adjusted.sum(axis=1, keepdims=True)
        errors = np.bincount(
            kinds[distinct].ravel(), adjusted[distinct].ravel(), minlength=len(rates) + 1
        )[1:]
        article_count = adjusted[distinct, 1:].sum()
        rates = (errors + _PRIOR_ARTICLES * _PRIOR_RATES) / (article_count + _PRIOR_ARTICLES)
    return adjusted


def _compute_odds(rates: np.ndarray) -> np.ndarray:
    """Return how much likelier each kind of error is than the same words written correctly."""
    missing, needless, swapped = rates
    kept = max(1 - missing - swapped, _MIN_KEPT_SHARE)
    return np.array([1, missing / kept, needless, swapped / kept])
