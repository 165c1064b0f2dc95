"""Log-odds from general English text, which inform a model about words that its corpus lacks.

`prior.npz` holds two logistic regressions over hashed features, with 8-bit weights and no text.
`scripts/fit_article_prior.py` fits them, and names their training data.
"""

import zlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np

PRIOR_FILE = "prior.npz"
BUCKET_COUNT = 950_000


@dataclass(frozen=True)
class Prior:
    """A logistic regression without an intercept. Each template has its own scale."""

    templates: list[str]
    scales: np.ndarray
    weights: np.ndarray

    def compute_log_odds(self, get_keys: Callable[[str], np.ndarray]) -> np.ndarray:
        """Return the log-odds at each position. `get_keys` maps a template to its keys."""
        terms = (
            scale * self.weights[hash_keys(template, get_keys(template))]
            for template, scale in zip(self.templates, self.scales, strict=True)
        )
        return sum(terms, np.zeros(1))


def hash_keys(template: str, keys: np.ndarray) -> np.ndarray:
    """Return the bucket of each of a template's feature keys."""
    return (keys + zlib.crc32(template.encode())) % BUCKET_COUNT


@cache
def load_prior(name: str) -> Prior:
    """Load the prior of the classifier `name`: "a_or_the" or "is_filled"."""
    with files("plainly.articles").joinpath(PRIOR_FILE).open("rb") as stream:
        arrays = np.load(stream, allow_pickle=False)
        templates = arrays[f"{name}_templates"].tolist()
        return Prior(templates, arrays[f"{name}_scales"], arrays[f"{name}_weights"])
