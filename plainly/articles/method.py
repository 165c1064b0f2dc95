"""The interface that the three methods share."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum, auto
from typing import TYPE_CHECKING, NamedTuple, Protocol

if TYPE_CHECKING:
    import numpy as np

    from .passage import Passage


class MethodName(StrEnum):
    HEURISTIC = auto()
    LEARNED = auto()
    NEURAL = auto()


@dataclass(frozen=True)
class Vote:
    """One piece of evidence. Its weight is positive for a/an and negative for "the"."""

    context: str
    weight: float


class Predictions(NamedTuple):
    """A method's answer at each marker."""

    is_a: np.ndarray
    probability_of_a: np.ndarray
    # Returns the evidence at the nth marker. It is formatted only on demand.
    list_votes: Callable[[int], list[Vote]]


class Method(Protocol):
    def predict_articles(self, passage: Passage, markers: np.ndarray) -> Predictions:
        """Choose between a/an and "the" at the indexes `markers`."""
        ...
