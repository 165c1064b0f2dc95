"""Great Expectations suites, generated from the tables' declarations and run over every row."""

import operator
import os
import threading
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache, reduce
from pathlib import Path
from typing import Any

import dagster as dg
import pyarrow.parquet as pq
from pydantic import Field

from plainly.storage.database import Database, format_parquet_scan
from plainly.tables.schema import Column, Table

# Great Expectations documents these names, but does not list them as exported.
# pyright: reportPrivateImportUsage=false

# Its data context is global to the process.
_CONTEXT_LOCK = threading.Lock()


@dataclass
class ExpectationResult:
    """An expectation's outcome over all batches. `merge` combines two batches' observed values."""

    merge: Callable[[Any, Any], Any]
    observed: Any = None
    passed: bool = True


@dataclass(frozen=True)
class ValidationResult:
    row_count: int
    # By the expectation's name.
    expectations: dict[str, ExpectationResult]

    @property
    def failures(self) -> list[str]:
        items = self.expectations.items()
        return [
            f"{name} (observed: {result.observed})" for name, result in items if not result.passed
        ]


class ValidationResource(dg.ConfigurableResource):
    """Validation with Great Expectations."""

    batch_rows: int = Field(
        default=100_000,
        description="Rows to validate at a time. A batch needs several times its size.",
    )

    def validate_table(self, table: Table, path: Path, database: Database) -> ValidationResult:
        """Validate a Parquet file.

        Args:
            table: The declaration of its columns, key and rules.
            path: The file.
            database: Holds the other tables that the rules refer to.

        Returns:
            Each expectation's outcome. The observed value is a count of violations, or a column's
            minimum or maximum.
        """
        results: dict[str, ExpectationResult] = {}
        violations = count_violations(table, path, database)
        limited = [column for column in table.columns if column.limits]
        with _CONTEXT_LOCK, pq.ParquetFile(path) as parquet:
            load_batch_definition()
            violations["the columns are the declared ones"] = int(
                parquet.schema_arrow.names != table.column_names
            )
            # Only the columns with limits become pandas frames. Text would be most of the cost.
            names = [column.name for column in limited]
            for batch in parquet.iter_batches(self.batch_rows, columns=names) if names else ():
                frame = batch.to_pandas()
                _run_suite(_iter_limit_expectations(limited, frame), frame, results)
            return ValidationResult(parquet.metadata.num_rows, results | _check_counts(violations))


def count_violations(table: Table, path: Path, database: Database) -> dict[str, int]:
    """Count the duplicate keys, nulls and rule violations in the whole table."""
    rows = f"{format_parquet_scan([path])} AS this"
    key = ", ".join(f'"{name}"' for name in table.key)
    queries = {
        f"the key ({', '.join(table.key)}) is unique": (
            f"FROM (SELECT 1 FROM {rows} GROUP BY {key} HAVING count(*) > 1)"
        ),
        **{
            rule: f"FROM (SELECT {condition} AS holds FROM {rows}) WHERE NOT holds"
            for rule, condition in table.rules.items()
        },
    }
    required = [column.name for column in table.columns if not column.nullable]
    counts = [f"(SELECT count(*) {query})" for query in queries.values()]
    counts += (f'count(*) - count("{name}")' for name in required)
    [values] = database.connection.sql(f"SELECT {', '.join(counts)} FROM {rows}").fetchall()
    return dict(
        zip([*queries, *(f"{name} is never null" for name in required)], values, strict=True)
    )


def _iter_limit_expectations(
    columns: Iterable[Column], frame: Any
) -> Iterator[tuple[Any, Callable[..., Any]]]:
    """Yield each expectation, with the function that merges its observed values."""
    import great_expectations.expectations as gx

    for column in columns:
        name, (low, high) = column.name, column.between or (None, None)
        if frame[name].isna().all():
            continue
        if low is not None:
            yield (
                gx.ExpectColumnMinToBeBetween(
                    column=name, min_value=low, description=f"{name} is at least {low}"
                ),
                min,
            )
        if high is not None:
            yield (
                gx.ExpectColumnMaxToBeBetween(
                    column=name, max_value=high, description=f"{name} is at most {high}"
                ),
                max,
            )
        if column.one_of:
            options: Any = {
                "value_set": list(column.one_of),
                "description": f"{name} is {column.limits}",
            }
            yield gx.ExpectColumnValuesToBeInSet(column=name, **options), operator.add


def _check_counts(violations: dict[str, int]) -> dict[str, ExpectationResult]:
    """Expect every count to be 0. One expectation for each would cost milliseconds apiece."""
    import pandas as pd
    from great_expectations.expectations import ExpectColumnValuesToBeInSet

    frame = pd.DataFrame({"violations": violations})
    outcome = (
        load_batch_definition()
        .get_batch({"dataframe": frame})
        .validate(
            ExpectColumnValuesToBeInSet(column="violations", value_set=[0]),
            result_format="COMPLETE",
        )
    )
    failed = outcome.result["unexpected_index_list"]
    return {
        name: ExpectationResult(max, count, name not in failed)
        for name, count in violations.items()
    }


def _run_suite(
    items: Iterable[tuple[Any, Callable[..., Any]]],
    frame: Any,
    results: dict[str, ExpectationResult],
) -> None:
    from great_expectations import ExpectationSuite

    expectations = []
    for expectation, merge in items:
        expectations.append(expectation)
        results.setdefault(expectation.description, ExpectationResult(merge))
    batch = load_batch_definition().get_batch({"dataframe": frame})
    suite = ExpectationSuite("table", expectations)
    for outcome in batch.validate(suite, result_format="BASIC").results:
        values = outcome.to_json_dict()["result"]
        result = results[outcome.expectation_config.description]
        observed = values.get("observed_value", values.get("unexpected_count"))
        known = [value for value in (result.observed, observed) if value is not None]
        result.observed = reduce(result.merge, known) if known else None
        result.passed &= bool(outcome.success)


@cache
def load_batch_definition() -> Any:
    """Import Great Expectations, which takes seconds, and set up its in-memory context."""
    os.environ["GX_ANALYTICS_ENABLED"] = "false"
    from great_expectations import get_context
    from great_expectations.data_context.types.base import ProgressBarsConfig
    from great_expectations.execution_engine import pandas_execution_engine

    # Below this size it hashes every frame, which costs more than validation. There is no option.
    pandas_execution_engine.HASH_THRESHOLD = 0
    context = get_context(mode="ephemeral")
    context.variables.progress_bars = ProgressBarsConfig(globally=False)
    frames = context.data_sources.add_pandas("plainly").add_dataframe_asset("table")
    return frames.add_batch_definition_whole_dataframe("rows")
