"""Reading of reference lists and other systems' rankings."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import polars as pl

from plainly.errors import NoticeLogger, PlainlyError
from plainly.sources.tabular import Row, normalize_title, parse_number, read_rows
from plainly.storage.copies import load_copy
from plainly.storage.home import Home
from plainly.storage.settings import Settings

from .columns import Columns, find_columns, make_empty_error, select_columns

PAIR_SCHEMA = {"source": pl.String, "target": pl.String}

_ALTERNATIVES = re.compile(r", |\|")
_RANKED_SUBSTITUTE = re.compile(r"\d+:(.+)")
_THOUSANDS_SEPARATOR = re.compile(r"[.,' ](?=\d{3}\b)")


class PairReader:
    """Reads lists and rankings. Its methods raise `PlainlyError` for an invalid or unclear file.

    Args:
        paths: The files that will be read.
        column_options: Values of --columns: `[FILE=]SOURCE,TARGET[,ORDER]`.
        log_notice: Receives a description of how each file was read.
    """

    def __init__(
        self, paths: Sequence[Path], column_options: Iterable[str], log_notice: NoticeLogger
    ) -> None:
        self._log_notice = log_notice
        self._names: dict[Path, list[str]] = {}
        for option in sorted(column_options, key=lambda option: "=" in option):
            file, _, columns = option.rpartition("=")
            names = [name.strip() for name in columns.split(",")]
            if len(names) not in (2, 3) or len({*filter(None, names)}) < len(names):
                raise PlainlyError(f"--columns takes [FILE=]SOURCE,TARGET[,ORDER], not {option!r}")
            selected = [p for p in paths if not file or file == p.name or Path(file) == p]
            if not selected:
                raise PlainlyError(f"--columns {option}: no --list or --ranking names that file")
            self._names |= dict.fromkeys(selected, names)

    def read_lists(self, paths: Iterable[Path]) -> pl.DataFrame:
        """Return the distinct pairs of all the lists, lower-cased."""
        pairs = set()
        for path in paths:
            if not (listed := {pair for pair in self._iter_listed_pairs(path) if all(pair)}):
                raise make_empty_error(path)
            pairs |= listed
        return pl.DataFrame(sorted(pairs), PAIR_SCHEMA, orient="row")

    def read_ranking(self, path: Path) -> pl.DataFrame:
        """Return `rank`, `source` and `target`, ordered by rank, else by score, else as written."""
        columns = self._find_columns(path, read_rows(path), is_ranking=True)
        rows = columns.rows
        if (order := columns.order) is not None:
            is_rank = _is_rank(columns)
            rows = sorted(rows, key=lambda row: _get_sort_key(path, row, order, is_rank))
        pairs = dict.fromkeys(_get_pair(row, columns) for row in rows)
        if not (ranked := [pair for pair in pairs if all(pair)]):
            raise make_empty_error(path)
        ranking = pl.DataFrame(ranked, PAIR_SCHEMA, orient="row").with_row_index("rank", offset=1)
        return ranking.cast({"rank": pl.Int64})

    def _iter_listed_pairs(self, path: Path) -> Iterator[tuple[str, str]]:
        rows = read_rows(path)
        # BenchLS's layout: sentence, word, position, then rank:substitute cells.
        benchls = [row for row in rows if _RANKED_SUBSTITUTE.fullmatch(row.get_cell(3))]
        if 2 * len(benchls) > len(rows) and path not in self._names:
            self._log_notice(f"{path}: BenchLS's layout, with the source in column 2")
            for row in benchls:
                substitutes = filter(None, map(_RANKED_SUBSTITUTE.fullmatch, row.cells[3:]))
                yield from ((row.cells[1].lower(), match[1].lower()) for match in substitutes)
            return
        columns = self._find_columns(path, rows, is_ranking=False)
        for row in columns.rows:
            sources, targets = map(_ALTERNATIVES.split, _get_pair(row, columns))
            yield from ((a.strip(), b.strip()) for a in sources for b in targets)

    def _find_columns(self, path: Path, rows: list[Row], is_ranking: bool) -> Columns:
        if names := self._names.get(path):
            columns = select_columns(path, rows, names, is_ranking)
        else:
            columns = find_columns(path, rows, is_ranking)
        source, target = map(columns.describe_column, (columns.source, columns.target))
        parts = [f"{source} → {target}"]
        if columns.order is not None:
            first = "lowest" if _is_rank(columns) else "highest"
            parts.append(f"{first} {columns.describe_column(columns.order)} first")
        elif is_ranking:
            parts.append("in the order written")
        if columns.rows:
            row = columns.rows[0]
            parts.append("line {} is {!r} → {!r}".format(row.line, *_get_pair(row, columns)))
        self._log_notice(f"{path}: {'; '.join(parts)}")
        return columns


def _is_rank(columns: Columns) -> bool:
    """Return whether the order column is a rank, by its title or else by its values 1, 2, 3…"""
    order = columns.order or 0
    if columns.header:
        return "rank" in normalize_title(columns.header.get_cell(order))
    values = {row.get_cell(order) for row in columns.rows}
    return values == set(map(str, range(1, len(columns.rows) + 1)))


def _get_pair(row: Row, columns: Columns) -> tuple[str, str]:
    return row.get_cell(columns.source).lower(), row.get_cell(columns.target).lower()


def _get_sort_key(path: Path, row: Row, index: int, is_rank: bool) -> float:
    cell, kind = row.get_cell(index), "rank" if is_rank else "score"
    # A rank is an integer, so any separator in it groups thousands.
    if (number := parse_number(_THOUSANDS_SEPARATOR.sub("", cell) if is_rank else cell)) is None:
        raise PlainlyError(f"{path}, line {row.line}: the {kind} {cell!r} is not a number")
    return number if is_rank else -number


def load_lists(home: Home, settings: Settings) -> pl.DataFrame:
    """Return the home's copy of the reference lists, or no rows."""
    name = settings.reference_lists
    return load_copy(home, name) if name else pl.DataFrame(schema=PAIR_SCHEMA)
