"""Identification of the source, target and order columns of a list or a ranking."""

import re
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from plainly.errors import PlainlyError
from plainly.sources.tabular import MAX_HEADER_ROW, Row, normalize_title, parse_number

_SAMPLE_ROWS = 100
# Each column's titles, by priority. The last group can also be a list's first pair, so it counts
# only in the first row, and only if both titles are known.
_TITLES = {
    "source": (
        "source|src",
        "complex|complicated|hard|difficult|original|jargon|dontsay|dontuse|avoid|insteadof",
        "word|phrase|term|from|before|old|input",
    ),
    "target": (
        "target|tgt|trg",
        "simple|simpler|simplified|plain|plainenglish|plainlanguage|easy|easier|simplification"
        "|replacement|replacewith|substitute|alternative|suggestion|preferred|say|sayinstead"
        "|useinstead",
        "to|after|new|output|use|try",
    ),
    "order": ("rank", "score", "confidence"),
}
_TITLE_SUFFIX = "(?:word|phrase|term|text|form|version|alternative)?s?"
_UNMISTAKABLE_TITLE = re.compile(
    "source|target|dontsay|(?:complex|hard|difficult|simpler?|plain|easy)(?:word|phrase|term)s?"
)
_LIKELY_FIRST_TITLES = ("word", "phrase", "term", "complex", "simple", "plain", "easy")
_ADVICE = "Name them with --columns SOURCE,TARGET, by title or number."


class Columns(NamedTuple):
    """Column indexes, the `header` if there is one, and the data `rows`."""

    source: int
    target: int
    order: int | None
    header: Row | None
    rows: list[Row]

    def describe_column(self, index: int) -> str:
        return repr(self.header.get_cell(index)) if self.header else f"column {index + 1}"


def find_columns(path: Path, rows: list[Row], is_ranking: bool) -> Columns:
    """Return the columns that a header names, or else the only two that hold words.

    Raises:
        PlainlyError: There are no pairs, or the columns or the header are ambiguous.
    """
    if not rows:
        raise make_empty_error(path)
    for index, row in enumerate(rows[:MAX_HEADER_ROW]):
        source, target = (_match_titles(row, name, index == 0) for name in ("source", "target"))
        if source and target and _is_header_position(path, rows, index):
            if len(source) > 1 or len(target) > 1:
                raise _make_ambiguity_error(path, row, "several titles could name one column")
            order = next(iter(_match_titles(row, "order", True)), None) if is_ranking else None
            return _split_at_header(rows, index, source[0], target[0], order)
    return _infer_columns(path, rows, is_ranking)


def select_columns(path: Path, rows: list[Row], names: Sequence[str], is_ranking: bool) -> Columns:
    """Return the source, target and optional order columns with these titles or 1-based numbers."""
    if all(name.isdecimal() and int(name) > 0 for name in names):
        source, target, *order = (int(name) - 1 for name in names)
        if not any(row.get_cell(source) and row.get_cell(target) for row in rows):
            raise PlainlyError(f"{path}: no row has both of the columns {names[0]} and {names[1]}")
        has_titles = all(_match_titles(rows[0], column, True) for column in ("source", "target"))
        if not (rows[0].is_header or has_titles or _has_text_above_numbers(rows)):
            return Columns(source, target, order[0] if order and is_ranking else None, None, rows)
        return _assign_order(rows, 0, [source, target, *order], is_ranking)
    expected = list(map(normalize_title, names))
    for index, row in enumerate(rows[:MAX_HEADER_ROW]):
        titles = list(map(normalize_title, row.cells))
        if all(titles.count(title) == 1 for title in expected):
            return _assign_order(rows, index, list(map(titles.index, expected)), is_ranking)
    raise PlainlyError(f"{path}: no header has exactly one of each of {', '.join(names)}")


def make_empty_error(path: Path) -> PlainlyError:
    return PlainlyError(f"{path}: found no pairs. It needs two columns, `source` and `target`.")


def _assign_order(rows: list[Row], index: int, columns: list[int], is_ranking: bool) -> Columns:
    order = next(iter(columns[2:] + _match_titles(rows[index], "order", True)), None)
    return _split_at_header(rows, index, columns[0], columns[1], order if is_ranking else None)


def _split_at_header(
    rows: list[Row], index: int, source: int, target: int, order: int | None
) -> Columns:
    header = rows[index]
    data = [row for row in rows[index + 1 :] if row.cells != header.cells]
    return Columns(source, target, order, header, data)


def _match_titles(row: Row, column: str, allow_weak: bool) -> list[int]:
    """Return the indexes of the cells that name `column` with the highest priority."""
    titles = list(map(normalize_title, row.cells))
    for group in _TITLES[column][: None if allow_weak else -1]:
        for pattern in (group, f"(?:{group}){_TITLE_SUFFIX}"):
            if found := [n for n, title in enumerate(titles) if re.fullmatch(pattern, title)]:
                return found
    return []


def _is_header_position(path: Path, rows: list[Row], index: int) -> bool:
    """Return whether the rows above `index` are a preamble, rather than pairs."""
    row, above = rows[index], rows[:index]
    same_width = [other for other in above if other.width == row.width]
    is_unmistakable = _has_unmistakable_title(row)
    if not same_width or (is_unmistakable and index == 1):
        return True
    if is_unmistakable or index == 1:
        raise _make_ambiguity_error(path, row, "this could be a header or a pair")
    return False


def _infer_columns(path: Path, rows: list[Row], is_ranking: bool) -> Columns:
    first, sample = rows[0], rows[:_SAMPLE_ROWS]
    if first.is_header or _has_text_above_numbers(rows) or _is_unknown_header(sample):
        raise _make_ambiguity_error(path, first, "this looks like a header with unknown titles")
    indexes = range(max(row.width for row in sample))
    text_columns = [
        index
        for index in indexes
        if 2 * sum(any(map(str.isalpha, row.get_cell(index))) for row in sample) > len(sample)
    ]
    if len(text_columns) < 2:
        raise make_empty_error(path)
    if len(text_columns) > 2:
        raise _make_ambiguity_error(path, first, f"{len(text_columns)} columns hold words")
    # The written order is ambiguous if the file has numbers, and none of them agree with it.
    numbers = [[parse_number(row.get_cell(index)) for row in rows] for index in indexes]
    signs = [
        {(b > a) - (b < a) for a, b in pairwise(n for n in column if n is not None)}
        for column in numbers
        if None not in column
    ]
    if is_ranking and signs and all({-1, 1} <= directions for directions in signs):
        raise PlainlyError(
            f"{path}: it has no header, and its numbers are not in order. "
            "Name the columns with --columns SOURCE,TARGET,SCORE, by number."
        )
    return Columns(text_columns[0], text_columns[1], None, None, rows)


def _has_text_above_numbers(rows: list[Row]) -> bool:
    below = rows[1:_SAMPLE_ROWS]
    return bool(below) and any(
        any(map(str.isalpha, cell))
        and parse_number(cell) is None
        and all(parse_number(row.get_cell(index)) is not None for row in below)
        for index, cell in enumerate(rows[0].cells)
    )


def _is_unknown_header(rows: list[Row]) -> bool:
    """Return whether the first row has a column's title, or is styled unlike the other rows."""

    def is_styled(row: Row) -> bool:
        return all(re.match(r"[A-Z]|\w+_|[a-z]+ ?\d$", cell) for cell in row.cells if cell)

    is_unlike = is_styled(rows[0]) and len(rows) > 1 and not any(map(is_styled, rows[1:]))
    is_likely = normalize_title(rows[0].cells[0]) in _LIKELY_FIRST_TITLES
    return is_unlike or is_likely or _has_unmistakable_title(rows[0])


def _has_unmistakable_title(row: Row) -> bool:
    """Ordinary words, such as "original" and "hard", may instead be half of a pair."""
    return any(_UNMISTAKABLE_TITLE.fullmatch(normalize_title(cell)) for cell in row.cells)


def _make_ambiguity_error(path: Path, row: Row, cause: str) -> PlainlyError:
    cells = ", ".join(map(repr, row.cells))[:200]
    return PlainlyError(
        f"{path}, line {row.line}: the columns are unclear: {cause} ({cells}). {_ADVICE}"
    )
