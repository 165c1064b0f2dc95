import pytest

from plainly.storage.memory import compute_duckdb_limit, compute_max_workers


@pytest.mark.parametrize(("budget", "duckdb", "workers"), [(1_800, 300, 1), (4_000, 840, 9)])
def test_a_budget_is_divided(budget, duckdb, workers):
    assert (compute_duckdb_limit(budget), compute_max_workers(budget)) == (duckdb, workers)
