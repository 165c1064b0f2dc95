"""`plainly evaluate`."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from plainly.errors import PlainlyError
from plainly.storage.home import DEFAULT_HOME, Home, open_home
from plainly.storage.settings import read_settings, update_settings
from plainly.tables.evaluation import METHODS

from .options import ColumnsOption, Format, FormatOption, HomeOption, ListsOption, RankingsOption
from .output import format_percent, log_notice, print_table

if TYPE_CHECKING:
    from plainly.evaluation.pair_files import PairReader
    from plainly.storage.database import Database


def evaluate_rankings(
    lists: ListsOption = None,
    rankings: RankingsOption = None,
    columns: ColumnsOption = None,
    at: Annotated[
        list[int] | None,
        typer.Option(min=1, max=10**9, help="A depth k. Repeatable.", show_default="100 and 1000"),
    ] = None,
    home: HomeOption = DEFAULT_HOME,
    format: FormatOption = Format.TEXT,
) -> None:
    """Compare the methods: their pairs, how many are in reference lists, and their overlap.

    The home remembers the lists, for its `evaluation` table. They never reach the ranker.
    """
    from plainly.evaluation.pair_files import PairReader, load_lists
    from plainly.storage.copies import store_copy
    from plainly.storage.database import DEFAULT_DEPTHS

    files_only = bool(rankings) and home == DEFAULT_HOME and not home.exists()
    opened = Home(home) if files_only else open_home(home)
    reader = PairReader([*(lists or []), *(rankings or [])], columns or [], log_notice)
    with open_rankings(opened, rankings or [], reader, at or DEFAULT_DEPTHS) as database:
        listed = reader.read_lists(lists) if lists else load_lists(opened, read_settings(opened))
        scores = database.run_query("evaluation", listed=listed).pl().drop("top_pairs").to_dicts()
        overlap = database.run_query("method_overlap").pl().to_dicts()
    if lists and not files_only:
        apply_settings(opened, reference_lists=store_copy(opened, "lists", listed))
    if format is Format.JSON:
        print(json.dumps({"listed_pairs": len(listed), "methods": scores, "overlap": overlap}))
        return
    _print_scores(scores)
    print(
        f"\nThe lists hold {len(listed):,} pairs. A pair that they lack may still be right."
        if len(listed)
        else "\nName reference lists with --list to count attested pairs."
    )
    _print_overlap(overlap)


def _print_scores(scores: list[dict[str, Any]]) -> None:
    depths = sorted({row["k"] for row in scores})
    table: list[list[object]] = [
        ["method", "pairs", *(f"{name}@{k}" for k in depths for name in ("attested", "unlisted"))]
    ]
    for method, group in groupby(scores, itemgetter("method")):
        rows = list(group)
        cells = (
            cell
            for row in rows
            for cell in (row["attested"], format_percent(row["unlisted_share"]))
        )
        table.append([method, f"{rows[0]['pairs']:,}", *cells])
    print_table(table)


def _print_overlap(overlap: list[dict[str, Any]]) -> None:
    k = overlap[0]["k"]
    groups = groupby((row for row in overlap if row["k"] == k), itemgetter("method"))
    rows = [
        [f"{index} {method}", *(row["shared"] for row in group)]
        for index, (method, group) in enumerate(groups, start=1)
    ]
    print()
    print_table([[f"shared in the top {k}", *range(1, len(rows) + 1)], *rows])


@contextmanager
def open_rankings(
    home: Home, files: Sequence[Path], reader: PairReader, depths: Sequence[int]
) -> Iterator[Database]:
    """Yield a database with the home's rankings and those in `files` registered."""
    from plainly.storage.database import connect_database

    tables = [table.name for table in METHODS if home.get_table_path(table.name).exists()]
    names = [*tables, *(file.name for file in files)]
    if not names:
        raise PlainlyError(f"{home.root} has no rankings yet. Run `plainly mine` first.")
    others = {
        file.name if names.count(file.name) == 1 else str(file): reader.read_ranking(file)
        for file in files
    }
    with connect_database(home) as database:
        database.register_tables(tables)
        database.register_rankings(tables, others, depths)
        yield database


def apply_settings(home: Home, **changes: str | None) -> None:
    """Store changed settings, and rebuild the tables that they outdate."""
    if all(getattr(read_settings(home), name) == value for name, value in changes.items()):
        return
    from plainly.storage.locks import lock_home

    from ..runner import materialize_tables

    with lock_home(home):
        update_settings(home, **changes)
        materialize_tables(home)
