"""A fitted network with one hidden layer, stored as arrays in the package. It needs only NumPy."""

from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np


class Network(NamedTuple):
    hidden_weights: np.ndarray
    hidden_bias: np.ndarray
    output_weights: np.ndarray
    output_bias: np.ndarray
    # That of the language model whose output it was fitted on.
    fingerprint: np.ndarray

    def compute_logits(self, features: np.ndarray) -> np.ndarray:
        hidden = np.maximum(features @ self.hidden_weights + self.hidden_bias, 0)
        return hidden @ self.output_weights + self.output_bias


@cache
def load_network(package: str, name: str) -> Network:
    """Load `name`.npz from `package`."""
    with files(package).joinpath(f"{name}.npz").open("rb") as stream:
        return Network(**np.load(stream, allow_pickle=False))
