from pytest import approx

from plainly.evaluation.judging import (
    NO,
    UNSURE,
    YES,
    collapse_labels,
    compute_agreement,
    compute_precisions,
)
from plainly.evaluation.sheets import KeyEntry

KEY = [KeyEntry(item, "m", 1, item, "t", flipped=item == "b") for item in "abcdef"]


def build_judges(*votes_by_item):
    return [dict(zip("abcdef", votes, strict=False)) for votes in zip(*votes_by_item, strict=True)]


def test_labels_collapse_by_orientation():
    labels = {"a": "simpler", "b": "simpler", "c": "more complex", "d": "equal", "e": "?"}
    assert collapse_labels(labels, KEY) == {"a": YES, "b": NO, "c": NO, "d": NO, "e": UNSURE}
    assert collapse_labels({"b": "more complex"}, KEY) == {"b": YES}


def test_precision_discards_pairs_without_a_clear_majority():
    panel = build_judges(
        (YES, YES, YES), (YES, YES, NO), (NO, NO, YES), (YES, NO, UNSURE), (UNSURE, UNSURE, YES)
    )
    (row,) = compute_precisions(KEY, panel)
    assert row[:7] == ("m", 6, 2, 1, 1, 1, approx(2 / 3))


def test_the_wilson_interval():
    key = [KeyEntry(str(index), "m", 1, "s", "t", False) for index in range(10)]
    (row,) = compute_precisions(
        key, [{entry.item: YES if entry.item < "8" else NO for entry in key}]
    )
    assert (row.precision, row.low, row.high) == approx((0.8, 0.4902, 0.9433), abs=1e-4)
    (row,) = compute_precisions(key, [{}])
    assert (row.precision, row.low, row.high) == (None, None, None)


def test_fleiss_kappa():
    # Observed agreement (1 + 1 + 1/3 + 0) / 4 = 7/12; by chance (6² + 5² + 1²) / 12² = 31/72.
    panel = build_judges((YES, YES, YES), (NO, NO, NO), (YES, YES, NO), (YES, NO, UNSURE))
    assert compute_agreement("all", panel) == ("all", 3, 4, approx(11 / 41), 0.5)
    assert compute_agreement("one", panel[:1]).kappa is None
    assert compute_agreement("same", build_judges((YES, YES))).kappa is None
