"""Majority labels, precision and agreement from filled sheets, as in the paper's section 3.3."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import polars as pl

from plainly.errors import PlainlyError

from .pair_files import PAIR_SCHEMA
from .sheets import KeyEntry, read_key, read_sheet

YES, NO, UNSURE = "simplification", "not a simplification", "?"
NO_MAJORITY, UNJUDGED = "no majority", "not judged"

# One judge's collapsed label for each item.
type JudgeLabels = Mapping[str, str]


class Precision(NamedTuple):
    """A method's precision, with the `low` and `high` ends of its 95% Wilson interval."""

    method: str
    pairs: int
    correct: int
    no_majority: int
    unsure: int
    not_judged: int
    precision: float | None = None
    low: float | None = None
    high: float | None = None


class Agreement(NamedTuple):
    group: str
    judges: int
    items: int
    kappa: float | None = None
    unanimous: float | None = None


class Panel:
    """Filled sheets, read against their key.

    Args:
        key_path: The key that `write_sheets` wrote.
        groups: Each sheet's resolved path, and its judge's group or an empty string.
        deciding_group: If given, only this group's majority counts.

    Raises:
        PlainlyError: There is no sheet, a file is invalid, or `deciding_group` has no sheet.
    """

    def __init__(
        self, key_path: Path, groups: Mapping[Path, str], deciding_group: str | None
    ) -> None:
        self.key = read_key(key_path)
        if not groups:
            raise PlainlyError("name at least one filled sheet")
        self._judges = [collapse_labels(read_sheet(path, self.key), self.key) for path in groups]
        self._groups: dict[str, list[JudgeLabels]] = {}
        for judge, group in zip(self._judges, groups.values(), strict=True):
            if group:
                self._groups.setdefault(group, []).append(judge)
        if deciding_group and deciding_group not in self._groups:
            raise PlainlyError(f"no sheet is in the group {deciding_group!r}. Use --group.")
        self.deciding_judges = self._groups[deciding_group] if deciding_group else self._judges

    def list_agreements(self) -> list[Agreement]:
        """Return the agreement of all judges, then that of each group."""
        groups = [("all", self._judges), *self._groups.items()]
        return [compute_agreement(name, judges) for name, judges in groups]

    def get_majority_labels(self) -> pl.DataFrame:
        """Return the `source`, `target` and majority `label` of each pair."""
        labels = {
            (entry.source, entry.target, find_majority(entry.item, self.deciding_judges))
            for entry in self.key
        }
        return pl.DataFrame(sorted(labels), {**PAIR_SCHEMA, "label": pl.String}, orient="row")

    def get_judgments(self) -> pl.DataFrame:
        """Return the decided pairs, with `is_simplification`, for the ranker."""
        decided = self.get_majority_labels().filter(pl.col("label").is_in([YES, NO]))
        return decided.select("source", "target", is_simplification=pl.col("label") == YES)


def collapse_labels(labels: Mapping[str, str], key: Sequence[KeyEntry]) -> JudgeLabels:
    """Map five labels to three, and undo the random orientation."""
    positive = {entry.item: "more complex" if entry.flipped else "simpler" for entry in key}
    return {
        item: UNSURE if label == "?" else YES if label == positive[item] else NO
        for item, label in labels.items()
    }


def find_majority(item: str, judges: Sequence[JudgeLabels]) -> str:
    """Return the label of over half of the item's judges, else `NO_MAJORITY` or `UNJUDGED`."""
    votes = Counter(judge[item] for judge in judges if item in judge)
    if not votes:
        return UNJUDGED
    label, count = votes.most_common(1)[0]
    return label if 2 * count > votes.total() else NO_MAJORITY


def compute_precisions(
    key: Sequence[KeyEntry], judges: Sequence[JudgeLabels]
) -> Iterator[Precision]:
    """Yield each method's precision. Pairs without a majority for `YES` or `NO` are discarded."""
    from scipy.stats import binomtest

    counts_by_method: dict[str, Counter[str]] = {}
    for entry in key:
        counts_by_method.setdefault(entry.method, Counter())[find_majority(entry.item, judges)] += 1
    for method, counts in counts_by_method.items():
        discards = counts[NO_MAJORITY], counts[UNSURE], counts[UNJUDGED]
        row = Precision(method, counts.total(), counts[YES], *discards)
        if decided := counts[YES] + counts[NO]:
            low, high = binomtest(counts[YES], decided).proportion_ci(method="wilson")
            row = row._replace(precision=counts[YES] / decided, low=float(low), high=float(high))
        yield row


def compute_agreement(group: str, judges: Sequence[JudgeLabels]) -> Agreement:
    """Return Fleiss' κ over the items that all of `judges` labelled."""
    n = len(judges)
    items = sorted(set.intersection(*map(set, judges)))
    if n < 2 or not items:
        return Agreement(group, n, len(items))
    votes = [Counter(judge[item] for judge in judges) for item in items]
    agreeing = sum(count * (count - 1) for counts in votes for count in counts.values())
    observed = agreeing / (len(items) * n * (n - 1))
    totals = sum(votes, Counter())
    expected = sum(count**2 for count in totals.values()) / totals.total() ** 2
    kappa = (observed - expected) / (1 - expected) if expected < 1 else None
    unanimous = sum(len(counts) == 1 for counts in votes) / len(items)
    return Agreement(group, n, len(items), kappa, unanimous)
