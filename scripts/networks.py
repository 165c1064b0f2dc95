"""Fitting of the networks that `plainly.models.network` evaluates."""

import warnings
from pathlib import Path

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from plainly.models.network import Network

PACKAGE_DIRECTORY = Path(__file__).parents[1] / "plainly"


def fit_binary_ensemble(
    features: np.ndarray,
    labels: np.ndarray,
    weights: np.ndarray,
    member_count: int,
    **options: object,
) -> Network:
    """Fit `MLPClassifier(**options)` with several seeds, and return their mean as one network."""
    mean, scale = features.mean(axis=0), features.std(axis=0) + 1e-6
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        members = [
            MLPClassifier(random_state=seed, **options).fit(
                (features - mean) / scale, labels, weights
            )
            for seed in range(member_count)
        ]
    network = merge_members(members, mean, scale)
    return network._replace(
        output_weights=network.output_weights[:, 0], output_bias=network.output_bias[0]
    )


def merge_members(members: list[MLPClassifier], mean: np.ndarray, scale: np.ndarray) -> Network:
    """Return the mean of classifiers that were fitted on (features − `mean`) / `scale`."""
    hidden_weights = np.hstack([member.coefs_[0] for member in members]) / scale[:, None]
    return Network(
        hidden_weights,
        np.concatenate([member.intercepts_[0] for member in members]) - mean @ hidden_weights,
        np.concatenate([member.coefs_[1] for member in members]) / len(members),
        np.mean([member.intercepts_[1] for member in members], axis=0),
        np.array(""),
    )


def save_network(network: Network, path: str, fingerprint: str) -> None:
    """Write `network` to `path` in the package."""
    arrays = {
        name: np.asarray(array, np.float32)
        for name, array in network._asdict().items()
        if name != "fingerprint"
    }
    np.savez_compressed(PACKAGE_DIRECTORY / path, **arrays, fingerprint=np.array(fingerprint))
