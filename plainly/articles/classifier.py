"""A fitted logistic regression, and the `learned` method. Applying one needs no scikit-learn."""

from dataclasses import dataclass, field
from functools import cache

import numpy as np
from scipy.special import expit

from .classifier_configs import A_OR_THE_PRIOR
from .features import FeatureExtractor
from .method import Predictions, Vote
from .passage import Passage
from .token_features import TokenFeatures

MAX_VOTES = 5


@dataclass(frozen=True)
class Classifier:
    intercept: float
    # The weight of each real-valued feature.
    measures: dict[str, float] = field(default_factory=dict)
    # For each template, its sorted keys and their weights.
    templates: dict[str, tuple[np.ndarray, np.ndarray]] = field(default_factory=dict)

    def compute_log_odds(self, features: FeatureExtractor) -> np.ndarray:
        total = np.full(len(features), self.intercept)
        for name, weight in self.measures.items():
            total += weight * features.compute_measure(name)
        for template in self.templates:
            total += self.get_weights(template, features)
        return total

    def get_weights(self, template: str, features: FeatureExtractor) -> np.ndarray:
        """Return the template's weight at each position, which is 0 for an unknown key."""
        known, weights = self.templates[template]
        # Searching for sorted keys is several times faster than for unsorted ones.
        keys, rows = np.unique(features.compute_keys(template), return_inverse=True)
        indexes = np.searchsorted(known, keys).clip(max=len(known) - 1)
        return np.where(known[indexes] == keys, weights[indexes], 0)[rows]


@dataclass(frozen=True)
class LearnedMethod:
    a_or_the: Classifier

    def predict_articles(self, passage: Passage, markers: np.ndarray) -> Predictions:
        classifier = self.a_or_the
        features = FeatureExtractor(TokenFeatures(passage), markers, marked=True)
        templates = list(classifier.templates)

        @cache
        def compute_weights() -> np.ndarray:
            """Return a row for the prior, then one for each template."""
            prior = features.compute_measure(A_OR_THE_PRIOR)
            weights = (classifier.get_weights(name, features) for name in templates)
            return np.array([classifier.measures.get(A_OR_THE_PRIOR, 0) * prior, *weights])

        def list_votes(row: int) -> list[Vote]:
            weights = compute_weights()[:, row]
            return [
                Vote(
                    features.describe_template(templates[n - 1], row) if n else "general English",
                    round(float(weights[n]), 3),
                )
                for n in np.argsort(-np.abs(weights), kind="stable")[:MAX_VOTES].tolist()
                if weights[n]
            ]

        probability = expit(classifier.compute_log_odds(features))
        return Predictions(probability > 0.5, probability, list_votes)
