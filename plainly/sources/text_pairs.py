"""Reading of text pairs: sentences or documents before and after they were simplified."""

import csv
import io
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, product
from pathlib import Path
from typing import NamedTuple

from plainly.drop_reasons import DropReason
from plainly.errors import PlainlyError
from plainly.text.markup import is_markdown
from plainly.text.text_files import identify_format

from .pair_paths import SIDES, list_documents
from .tabular import (
    MAX_HEADER_ROW,
    SEPARATORS,
    NumberedCells,
    decode_file,
    normalize_title,
    read_cells,
)

MAX_TEXT_LENGTH = 4_000_000
_TITLE_COLUMNS = ("title", "id", "name")


class TextPair(NamedTuple):
    title: str
    complex: str
    simple: str
    markdown: bool = False


def iter_text_pairs(path: Path, counts: Counter[str]) -> Iterator[TextPair]:
    """Yield the pairs of a table or a directory, and add those that lack a side to `counts`.

    Raises:
        PlainlyError: A file is unreadable or too large, or there is no pair at all.
    """
    has_pairs = False
    for pair in _iter_documents(path) if path.is_dir() else _iter_rows(path):
        if max(len(pair.complex), len(pair.simple)) > MAX_TEXT_LENGTH:
            raise PlainlyError(
                f"{path}: {pair.title} is longer than the limit of {MAX_TEXT_LENGTH:,} characters. "
                "Split it, or give its sentences as rows of a table."
            )
        if pair.complex.strip() and pair.simple.strip():
            has_pairs = True
            yield pair
        elif pair.complex.strip() or pair.simple.strip():
            counts[DropReason.ONE_SIDED_PAIR] += 1
    if not has_pairs:
        unit = "file name" if path.is_dir() else "row"
        raise PlainlyError(f"{path}: no {unit} has both a complex and a simple text")


def _iter_documents(directory: Path) -> Iterator[TextPair]:
    documents = list_documents(directory)
    for name in sorted(set[str]().union(*documents.values())):
        paths = [documents[side].get(name) for side in SIDES]
        if not all(paths):
            yield TextPair(name, name, "")
            continue
        complex, simple = (_read_document(path) for path in paths if path)
        yield TextPair(name, complex, simple, is_markdown(complex, Path(name)))


def _read_document(path: Path) -> str:
    text = decode_file(path)
    if text is None or "\0" in text:
        raise PlainlyError(f"{path}: this is not text. Only plain text and Markdown are read.")
    if format_name := identify_format(path, text):
        raise PlainlyError(f"{path}: this is {format_name}. Only plain text and Markdown are read.")
    return text


def _iter_rows(path: Path) -> Iterator[TextPair]:
    rows = iter(read_cells(path, _parse_delimited, list_separator="\n\n"))
    header = next((cells for _, cells in islice(rows, MAX_HEADER_ROW) if _is_header(cells)), None)
    if header is None:
        raise PlainlyError(f"{path}: it needs a header with the columns `complex` and `simple`")
    names = list(map(normalize_title, header))
    if repeated := [side for side in SIDES if names.count(side) > 1]:
        raise PlainlyError(f"{path}: several columns are named `{repeated[0]}`")
    for line, cells in rows:
        if any(cell.strip() for cell in cells[len(header) :]):
            raise PlainlyError(
                f"{path}, line {line}: more cells than the header has. "
                "Put quotes around a text that contains the separator."
            )
        row = dict(zip(names, cells, strict=False))
        title = next(filter(None, (row.get(name, "").strip() for name in _TITLE_COLUMNS)), "")
        yield TextPair(title or f"row {line}", row.get("complex", ""), row.get("simple", ""))


def _is_header(cells: list[str]) -> bool:
    return {*SIDES} <= {*map(normalize_title, cells)}


def _parse_delimited(path: Path, text: str) -> NumberedCells:
    """Parse with the separator of the header, since prose is full of the other candidates."""
    csv.field_size_limit(max(len(text), csv.field_size_limit()))
    lines = io.StringIO(text, newline="").readlines()
    candidates = product(enumerate(lines[:MAX_HEADER_ROW]), SEPARATORS)
    found = next(((i, s) for (i, line), s in candidates if _is_header(line.split(s))), None)
    if found is None:
        return []
    start, separator = found
    numbered = [(n, line) for n, line in enumerate(lines[start:], start + 1) if line.strip()]
    # Corpora in TSV rarely quote their cells, so a sentence may begin with an unpaired quote.
    if separator == "\t" and len({line.count("\t") for _, line in numbered}) == 1:
        return [(number, _split_tsv_line(line)) for number, line in numbered]
    reader = csv.reader(lines[start:], delimiter=separator, skipinitialspace=True, strict=True)
    table: NumberedCells = []
    try:
        table.extend((start + reader.line_num, cells) for cells in reader)
    except csv.Error as error:
        line = table[-1][0] + 1 if table else start + 1
        raise PlainlyError(f"{path}, line {line}: a quote is misplaced ({error})") from None
    return table


def _split_tsv_line(line: str) -> list[str]:
    cells = line.rstrip("\r\n").split("\t")
    with suppress(csv.Error):
        if len(unquoted := next(csv.reader([line], delimiter="\t", strict=True))) == len(cells):
            return unquoted
    return cells
