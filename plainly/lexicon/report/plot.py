"""Layout of the plot of f_S against f_C, in a square of 100 by 100."""

from math import sqrt
from typing import Any

import polars as pl

from plainly.tables.lexicon import LIKELY_SCORE

TICKS = (0, 0.01, 0.05, 0.1, 0.25, 0.5, 0.75, 1)
MIN_HIGHLIGHT_SCORE = LIKELY_SCORE
_MAX_LABELS, _MAX_COVERED_POINTS = 14, 6
_LETTER_WIDTH, _LINE_HEIGHT = 1.8, 4

Point = dict[str, Any]


def scale_rate(rate: float) -> float:
    """Map a rate to a square-root scale, since most rates are small and many are zero."""
    return round(100 * sqrt(rate), 2)


def build_points(rates: pl.DataFrame) -> list[Point]:
    """Return the rows with `x`, `y`, `radius`, `likely` and `labelled`, in drawing order."""
    max_count = max(rates["simple_editing"], default=1)
    points = [
        row
        | {
            "x": scale_rate(row["f_c"]),
            "y": round(100 - scale_rate(row["f_s"]), 2),
            "radius": round(0.45 + 1.1 * sqrt(row["simple_editing"] / max_count), 2),
            "likely": (row["score"] or 0) >= MIN_HIGHLIGHT_SCORE,
        }
        for row in rates.iter_rows(named=True)
    ]
    labelled: list[Point] = []
    for point in points:
        if (
            point["likely"]
            and len(labelled) < _MAX_LABELS
            and _can_fit_label(point, labelled, points)
        ):
            point["labelled"] = True
            labelled.append(point)
    # The last is on top, so a click on a labelled point reaches no other phrase.
    return sorted(points, key=lambda point: ("labelled" in point, point["likely"]))


def _can_fit_label(point: Point, labelled: list[Point], points: list[Point]) -> bool:
    """Return whether the point's label fits in the plot and covers no label and few points."""

    def get_right_edge(other: Point) -> float:
        return other["x"] + 3 + _LETTER_WIDTH * len(other["source"])

    x, y, right = point["x"], point["y"], get_right_edge(point)
    return (
        right < 100
        and not any(
            abs(y - other["y"]) <= _LINE_HEIGHT
            and x <= get_right_edge(other)
            and other["x"] <= right
            for other in labelled
        )
        and sum(x < other["x"] < right and abs(y - other["y"]) < 2 for other in points)
        <= _MAX_COVERED_POINTS
    )
