"""Blind sheets for judges, their key, and the reading of both."""

import csv
import hashlib
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from plainly.errors import PlainlyError
from plainly.sources.tabular import MAX_HEADER_ROW, normalize_title, read_rows
from plainly.spreadsheet import escape_formula

LABELS = ("simpler", "more complex", "equal", "unrelated", "?")
INSTRUCTIONS = """\
Each row of sheet.csv has two phrases. Picture a sentence in which the first is replaced by the
second, and write in the `label` column what the second is:

  simpler       it can mean the same, and it is easier
  more complex  it can mean the same, and it is harder
  equal         it can mean the same, and it is neither easier nor harder
  unrelated     it does not mean the same, or cannot take the place of the first
  ?             hard to judge

Work alone. Save the sheet under your own name, as CSV or as a workbook.
"""
_SPELLINGS = {label.replace(" ", ""): label for label in LABELS} | {"hardtojudge": "?"}


class RankedPair(NamedTuple):
    method: str
    rank: int
    source: str
    target: str


class KeyEntry(NamedTuple):
    """One line of the key. A pair that two methods share has two, and one row in the sheet."""

    item: str
    method: str
    rank: int
    source: str
    target: str
    flipped: bool


def _hash_seeded(seed: int, *parts: str) -> str:
    return hashlib.sha256("\t".join([str(seed), *parts]).encode()).hexdigest()


def sample_pairs(pairs: Iterable[RankedPair], size: int, seed: int) -> list[RankedPair]:
    """Return a seeded random sample that does not depend on the order of `pairs`."""
    shuffled = sorted(pairs, key=lambda p: _hash_seeded(seed, "sample", p.source, p.target))
    return sorted(shuffled[:size])


def make_key(pairs: Iterable[RankedPair], seed: int) -> list[KeyEntry]:
    """Give each pair an orientation and an ID, which starts with a letter to stay text."""
    digests = ((pair, _hash_seeded(seed, pair.source, pair.target)) for pair in pairs)
    return [KeyEntry(f"p{digest[:10]}", *pair, digest[-1] >= "8") for pair, digest in digests]


def write_sheets(directory: Path, key: Sequence[KeyEntry]) -> int:
    """Write the sheet, its instructions and its key to a new directory. Return the row count."""
    if directory.exists() and any(directory.iterdir()):
        raise PlainlyError(f"{directory} is not empty. Name a new directory, so no key is lost.")
    directory.mkdir(parents=True, exist_ok=True)
    shown = {
        entry.item: (entry.target, entry.source) if entry.flipped else (entry.source, entry.target)
        for entry in key
    }
    rows = [(item, *shown[item], "") for item in sorted(shown)]
    _write_csv(directory / "sheet.csv", ("item", "first", "second", "label"), rows)
    _write_csv(directory / "key.csv", KeyEntry._fields, key)
    (directory / "instructions.txt").write_text(INSTRUCTIONS, encoding="utf-8")
    return len(rows)


def read_key(path: Path) -> list[KeyEntry]:
    """Return the entries of a key file, or raise `PlainlyError`."""
    key = []
    rows = _read_columns(path, KeyEntry._fields, "key")
    for line, (item, method, rank, source, target, flipped) in rows:
        if not rank.isdecimal() or flipped.lower() not in ("true", "false"):
            raise PlainlyError(f"{path}, line {line}: the key's rank or orientation is damaged")
        is_flipped = flipped.lower() == "true"
        key.append(KeyEntry(item.lower(), method, int(rank), source, target, is_flipped))
    return key


def read_sheet(path: Path, key: Sequence[KeyEntry]) -> dict[str, str]:
    """Return one judge's label for each labelled item, or raise `PlainlyError`."""
    items = {entry.item for entry in key}
    labels: dict[str, str] = {}
    for line, (item, written) in _read_columns(path, ("item", "label"), "sheet"):
        if not item and not written:
            continue
        location, item = f"{path}, line {line}", item.lower()
        if item not in items:
            raise PlainlyError(f"{location}: the key has no item {item!r}. Is it this sheet's key?")
        if not written:
            continue
        label = _SPELLINGS.get("".join(c for c in written.lower() if c not in " -_.\"'“”"))
        if label is None:
            raise PlainlyError(f"{location}: {written!r} is not one of {', '.join(LABELS)}")
        if labels.setdefault(item, label) != label:
            raise PlainlyError(f"{location}: item {item} has two different labels")
    if not labels:
        raise PlainlyError(f"{path}: the label column is empty")
    return labels


def _read_columns(path: Path, columns: Sequence[str], kind: str) -> list[tuple[int, list[str]]]:
    rows = read_rows(path)
    for index, header in enumerate(rows[:MAX_HEADER_ROW]):
        titles = list(map(normalize_title, header.cells))
        if all(name in titles for name in columns):
            indexes = list(map(titles.index, columns))
            data = (row for row in rows[index + 1 :] if row.cells != header.cells)
            return [(row.line, list(map(row.get_cell, indexes))) for row in data]
    raise PlainlyError(f"{path}: a {kind} needs a header with {', '.join(columns)}")


def _write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    # Without the byte order mark, Excel does not take the file for UTF-8.
    with path.open("w", encoding="utf-8-sig", newline="") as stream:
        writer = csv.writer(stream, lineterminator="\n")
        writer.writerow(header)
        writer.writerows([escape_formula(str(cell)) for cell in row] for row in rows)
