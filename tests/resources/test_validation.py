"""Every suite passes the demo's table, and fails a corrupted copy of it."""

from dataclasses import replace

import pytest

from plainly.resources.validation import ValidationResource, count_violations
from plainly.storage.database import connect_database, quote_literal
from plainly.storage.home import open_home
from plainly.tables.catalog import list_tables

TABLES = {table.name: table for table in list_tables()}
INVALID_VALUES = {
    "BIGINT": ["0", "1000000", "NULL"],
    "DOUBLE": ["0", "1000", "'inf'"],
    "BOOLEAN": ["true"],
    "VARCHAR": ["'a b c d e [[f]] \ufffc\n'", "NULL", "'rose'", "'held_out'"],
}


@pytest.fixture(scope="module")
def database(demo_home):
    with connect_database(open_home(demo_home)) as database:
        database.register_published_tables()
        # Only `articles train` builds this table, so its rows here are made up.
        names = ", ".join(TABLES["correction_evaluation"].column_names)
        database.connection.execute(
            f"""CREATE VIEW correction_evaluation ({names}) AS
            VALUES ('general', 90, 9, 5, 4, 0.69::DOUBLE, 1), ('adapted', 90, 9, 6, 5, 0.76, 0)"""
        )
        yield database


@pytest.fixture
def saved(database, tmp_path):
    def save_table(query):
        path = tmp_path / "table.parquet"
        database.connection.execute(f"COPY ({query}) TO {quote_literal(path)}")
        return path

    return save_table


def test_every_asset_has_rows_in_the_demo(database):
    names = [name for (name,) in database.connection.sql("SHOW TABLES").fetchall()]
    assert sorted(names) == sorted(TABLES)
    assert [name for name in names if not database.connection.view(name).limit(1).fetchall()] == []


@pytest.mark.parametrize("table", TABLES.values(), ids=TABLES)
def test_a_suite_catches_a_repeated_key_nulls_and_values_past_their_limits(table, database, saved):
    changes, expected = {}, [f"the key ({', '.join(table.key)}) is unique"]
    for column in table.columns:
        if column.limits:
            changes[column.name] = "'other'" if column.one_of else "-1"
            expected.append(f"{column.name} is {column.limits.partition(' and ')[0]}")
    expected += [f"{column.name} is never null" for column in table.columns if not column.nullable]
    corrupted = ", ".join(
        f'{changes.get(name, f"this.{name}")} AS "{name}"' for name in table.column_names
    )
    nulls = ", ".join("NULL" for _ in table.columns)
    path = saved(
        f"FROM {table.name} UNION ALL (FROM {table.name} LIMIT 1) UNION ALL SELECT {nulls} "
        f"UNION ALL (SELECT {corrupted} FROM {table.name} AS this LIMIT 1)"
    )
    failures = (
        ValidationResource().validate_table(replace(table, rules={}), path, database).failures
    )
    assert sorted(failure.partition(" (observed")[0] for failure in failures) == sorted(expected)


@pytest.mark.parametrize("table", TABLES.values(), ids=TABLES)
def test_every_rule_holds_and_can_be_broken(table, database, saved):
    def find_failures(query):
        counts = count_violations(table, saved(query), database)
        return {rule for rule in table.rules if counts[rule]}

    assert find_failures(f"FROM {table.name}") == set()
    never_failed = set(table.rules)
    for column in table.columns:
        others = [f"this.{other.name}" for other in table.columns if other.type == column.type]
        for wrong in [
            *INVALID_VALUES.get(column.type, ["[]"] * column.type.endswith("[]")),
            *others,
        ]:
            if any(column.name in table.rules[rule] for rule in never_failed):
                value = f"if(row_number() OVER () % 3, {wrong}::{column.type}, this.{column.name})"
                never_failed -= find_failures(
                    f'SELECT * REPLACE ({value} AS "{column.name}") FROM {table.name} AS this'
                )
    assert never_failed == set()


def test_a_broken_rule_fails_the_suite(database, saved):
    path = saved("SELECT * REPLACE (simple_containing + 1 AS simple_editing) FROM topic_counts")
    (failure,) = (
        ValidationResource().validate_table(TABLES["topic_counts"], path, database).failures
    )
    assert failure.startswith("no more simple topics edit A than contain it")


def test_the_last_row_of_the_last_batch_is_checked(database, saved):
    path = saved("FROM topic_counts UNION ALL SELECT 'z', 2, 2, 0, 0, 1.5, NULL")
    validation = ValidationResource(batch_rows=10).validate_table(
        TABLES["topic_counts"], path, database
    )
    assert validation.row_count > 20
    assert validation.failures == ["f_s is at most 1 (observed: 1.5)"]
