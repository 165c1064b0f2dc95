import polars as pl
from pytest import approx

from plainly.ranking.mixture import estimate_mixture

COLUMNS = ["target", "stood", "undone", "fixed", "simple_containing", "complex_containing"]


def fit_pairs(*pairs, alpha=1.0):
    observed = pl.DataFrame(pairs, COLUMNS, orient="row")
    return estimate_mixture(observed.with_columns(fix_rate=0.01, simplify_rate=0.01), alpha)


def test_em_recovers_the_generating_rates_from_large_counts():
    # Of 100,000 topics, 10% simplify, 4% fix (α = ½ of 8%) and 2% spam:
    # 14,000 × 0.95 + 2,000 × 0.1 stand, and 14,000 × 0.05 + 2,000 × 0.9 are undone.
    (row,) = fit_pairs(("t", 13_500, 2_500, 8_000, 100_000, 100_000), alpha=0.5).to_dicts()
    assert row["simplify_rate"] == approx(0.10, abs=1e-3)
    shares = [row[f"{name}_share"] for name in ("fix", "simplify", "spam")]
    assert shares == approx([4 / 16, 10 / 16, 2 / 16], abs=0.01)


def test_a_source_that_the_complex_wiki_lacks_follows_its_target():
    rows = fit_pairs(
        ("the", 300, 0, 300, 1000, 1000), ("the", 2, 0, 0, 6, 0), ("buy", 2, 0, 0, 6, 0)
    )
    assert rows["fix_share"][1] > 0.8
    assert rows["simplify_share"][2] > 0.8
