"""A trained model, and its serialization as the table `article_model`."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import polars as pl

from .classifier import Classifier
from .decisions import GapFinder
from .heuristic import Thresholds
from .passage import QUANTIFIERS

_SCHEMA = {"part": pl.String, "name": pl.String, "key": pl.Int64, "value": pl.Float64}
# Increment this whenever a feature is removed or changes its meaning, or the prior is refitted.
MODEL_VERSION = 2
_HEURISTIC = "heuristic: "


@dataclass(frozen=True)
class ArticleModel:
    articles_seen: int
    a_or_the: Classifier
    gap_finder: GapFinder | None
    # By the name of a variant of the heuristic.
    thresholds: dict[str, Thresholds]

    def to_table(self) -> pl.DataFrame:
        classifiers = {"a_or_the": self.a_or_the}
        if finder := self.gap_finder:
            classifiers |= {"screen": finder.screen, "is_filled": finder.is_filled}
            classifiers |= finder.quantifiers
        frames = [
            _serialize_scalars(
                "training", {"articles_seen": self.articles_seen, "version": MODEL_VERSION}
            )
        ]
        frames += [
            _serialize_scalars(_HEURISTIC + name, asdict(thresholds))
            for name, thresholds in self.thresholds.items()
        ]
        for part, classifier in classifiers.items():
            frames += _serialize_classifier(part, classifier)
        return pl.concat(frames)


def deserialize_model(table: pl.DataFrame) -> ArticleModel:
    """Reverse `ArticleModel.to_table`."""
    scalars: dict[str, dict[str, float]] = {}
    for part, name, _, value in table.filter(pl.col("key").is_null()).select(*_SCHEMA).rows():
        scalars.setdefault(part, {})[name] = value
    templates: dict[Any, dict[Any, tuple[np.ndarray, np.ndarray]]] = {}
    for (part, name), rows in table.drop_nulls("key").group_by("part", "name", maintain_order=True):
        keys, weights = rows.sort("key").select("key", "value")
        templates.setdefault(part, {})[name] = (keys.to_numpy(), weights.to_numpy())

    def build_classifier(part: str) -> Classifier:
        intercept = scalars[part].pop("intercept")
        return Classifier(intercept, scalars[part], templates.get(part, {}))

    quantifiers = {word: build_classifier(word) for word in QUANTIFIERS if word in scalars}
    return ArticleModel(
        int(scalars["training"]["articles_seen"]),
        build_classifier("a_or_the"),
        GapFinder(build_classifier("screen"), build_classifier("is_filled"), quantifiers)
        if quantifiers
        else None,
        {
            part.removeprefix(_HEURISTIC): Thresholds(**values)
            for part, values in scalars.items()
            if part.startswith(_HEURISTIC)
        },
    )


def _serialize_classifier(part: str, classifier: Classifier) -> Iterator[pl.DataFrame]:
    yield _serialize_scalars(part, {"intercept": classifier.intercept, **classifier.measures})
    for name, (keys, weights) in classifier.templates.items():
        yield pl.DataFrame({"part": part, "name": name, "key": keys, "value": weights}, _SCHEMA)


def _serialize_scalars(part: str, values: dict[str, float]) -> pl.DataFrame:
    rows = [(part, name, None, float(value)) for name, value in values.items()]
    return pl.DataFrame(rows, _SCHEMA, orient="row")
