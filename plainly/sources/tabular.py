"""The reader of every table that a user brings: CSV, TSV, workbooks, Parquet and JSON."""

import codecs
import csv
import io
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import polars as pl
from charset_normalizer import from_bytes

from plainly.errors import PlainlyError
from plainly.spreadsheet import unescape_formula

MAX_BYTES = 500_000_000
_WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")
_FRAME_READERS: dict[str, Callable[..., pl.DataFrame]] = {
    ".parquet": pl.read_parquet,
    ".json": partial(pl.read_json, infer_schema_length=None),
    **dict.fromkeys([".jsonl", ".ndjson"], partial(pl.read_ndjson, infer_schema_length=None)),
}
_NUMBER = re.compile(r"[-+]?\d*[.,]?\d+(?:[eE][-+]?\d+)?")
_SAMPLE_LINES = 200
SEPARATORS = "\t;,|"
MAX_HEADER_ROW = 20

type NumberedCells = list[tuple[int, list[str]]]


class Row(NamedTuple):
    line: int
    cells: list[str]
    # True for the column names of a format that always has them.
    is_header: bool = False

    @property
    def width(self) -> int:
        """The number of cells up to the last filled one."""
        return max((index + 1 for index, cell in enumerate(self.cells) if cell), default=0)

    def get_cell(self, index: int) -> str:
        return self.cells[index] if index < len(self.cells) else ""


def read_rows(path: Path) -> list[Row]:
    """Return the rows with two or more filled cells (so no titles), or raise `PlainlyError`."""
    table = read_cells(path, _parse_delimited, list_separator="|")
    rows = (
        Row(line, [unescape_formula(" ".join(cell.split())) for cell in cells], line == 0)
        for line, cells in table
    )
    return [row for row in rows if sum(map(bool, row.cells)) >= 2]


def read_cells(
    path: Path, parse_text: Callable[[Path, str], NumberedCells], list_separator: str
) -> NumberedCells:
    """Return each row's line number and unchanged cells. A format's column names are line 0.

    Args:
        path: A table, whose suffix gives its format.
        parse_text: Receives the path and text of a file that is not a frame or a workbook.
        list_separator: Joins the strings of a cell that is a list.

    Raises:
        PlainlyError: The file is too large, or not a table.
    """
    if path.stat().st_size > MAX_BYTES:
        raise PlainlyError(f"{path}: larger than the limit of {MAX_BYTES // 10**6} MB")
    if (suffix := path.suffix.lower()) in _FRAME_READERS:
        return _read_frame(path, _FRAME_READERS[suffix], list_separator)
    if suffix in _WORKBOOK_SUFFIXES:
        return _read_workbook(path)
    if (text := decode_file(path)) is None:
        raise PlainlyError(f"{path}: not a text table or a workbook. Save it as CSV in UTF-8.")
    return parse_text(path, text)


def decode_file(path: Path) -> str | None:
    """Return the text of a file in UTF-8, UTF-16 or Windows-1252, or else None."""
    decoded = from_bytes(path.read_bytes(), cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    return None if decoded is None else str(decoded)


def normalize_title(cell: str) -> str:
    """Return a column's title in lower case, with only its letters and digits."""
    return re.sub(r"[\W_]", "", cell.lower())


def parse_number(cell: str) -> float | None:
    """Return the value of a number with a decimal point or comma, or None for other text."""
    return float(cell.replace(",", ".")) if _NUMBER.fullmatch(cell) else None


def _read_frame(
    path: Path, read_function: Callable[..., pl.DataFrame], list_separator: str
) -> NumberedCells:
    try:
        frame = read_function(io.BytesIO(path.read_bytes().removeprefix(codecs.BOM_UTF8)))
        frame = frame.with_columns(pl.col(pl.List(pl.String)).list.join(list_separator))
        frame = frame.select(~pl.selectors.nested()).cast(pl.String).fill_null("")
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
        cause = str(error).partition("\n")[0]
        raise PlainlyError(f"{path}: not a readable {path.suffix} table: {cause}") from None
    return list(enumerate([frame.columns, *map(list, frame.iter_rows())]))


def _parse_delimited(path: Path, text: str) -> NumberedCells:
    lines = text.splitlines()[:_SAMPLE_LINES]
    separator = max(SEPARATORS, key=lambda candidate: sum(candidate in line for line in lines))
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    table = []
    try:
        for cells in reader:
            table.append((reader.line_num, cells))
            # Only an unclosed quote makes a cell of several rows.
            if any(cell.count("\n") and separator in cell.partition("\n")[2] for cell in cells[:2]):
                raise csv.Error("a quote above this line is never closed")
    except csv.Error as error:
        raise PlainlyError(f"{path}, line {reader.line_num}: {error}") from None
    return table


def _read_workbook(path: Path) -> NumberedCells:
    import fastexcel

    try:
        sheet = fastexcel.read_excel(path).load_sheet(0, header_row=None, dtypes="string")
    except fastexcel.FastExcelError as error:
        raise PlainlyError(f"{path}: not a readable workbook: {error}") from None
    return list(enumerate(map(list, sheet.to_polars().fill_null("").iter_rows()), start=1))
