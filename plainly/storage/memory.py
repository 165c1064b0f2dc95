"""Division of a run's memory budget among its processes. The sizes were measured on Linux."""

from plainly.errors import PlainlyError

# Dagster, Great Expectations and the language data, with a small table's frames.
_MAIN_PROCESS_MB = 1_200
_WORKER_MB = 200
# DuckDB's share of the rest. Its results are copied into frames, which its limit does not cover.
_DUCKDB_SHARE, _MIN_DUCKDB_MB = 0.3, 300
MIN_BUDGET_MB = 1_800


def require_valid_budget(budget_mb: int) -> None:
    """Raise `PlainlyError` if no run can keep to `budget_mb`."""
    if budget_mb < MIN_BUDGET_MB:
        raise PlainlyError(
            f"--memory-mb is for the whole run, and must be at least {MIN_BUDGET_MB:,}, "
            f"not {budget_mb:,}"
        )


def compute_duckdb_limit(budget_mb: int) -> int:
    """Return the MB above which DuckDB spills to disk."""
    return max(round((budget_mb - _MAIN_PROCESS_MB) * _DUCKDB_SHARE), _MIN_DUCKDB_MB)


def compute_max_workers(budget_mb: int) -> int:
    """Return the number of extraction processes that fit beside the main one and DuckDB."""
    return (budget_mb - _MAIN_PROCESS_MB - compute_duckdb_limit(budget_mb)) // _WORKER_MB
