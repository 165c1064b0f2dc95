"""Copies that make a home self-contained: of the user's files, and of earlier lexicons.

A copy of a user's file is named by its content. Settings hold that name, so a new copy makes the
tables that read the old one out of date.
"""

import hashlib
import shutil
from pathlib import Path
from typing import Any

import polars as pl

from plainly.errors import PlainlyError
from plainly.files import write_atomically

from .home import Home
from .lineage import read_provenance
from .parquet import is_intact, open_parquet_writer

LATEST_LEXICON, PREVIOUS_LEXICON = "lexicons/latest.parquet", "lexicons/previous.parquet"


def store_copy(home: Home, kind: str, rows: pl.DataFrame) -> str:
    """Store `rows`, and return the name of the copy."""
    name = f"{kind}-{hashlib.sha256(rows.write_ndjson().encode()).hexdigest()[:16]}"
    path, table = _get_copy_path(home, name), rows.to_arrow()
    path.parent.mkdir(exist_ok=True)
    with (
        write_atomically(path) as temp_path,
        open_parquet_writer(temp_path, table.schema, {}) as writer,
    ):
        writer.write_table(table)
    return name


def load_copy(home: Home, name: str) -> pl.DataFrame:
    """Return the rows of a copy, or raise `PlainlyError` if it is missing or damaged."""
    if not is_intact(home, path := _get_copy_path(home, name)):
        raise PlainlyError(
            f"{path}: the home's copy of your file is missing or damaged. "
            f"Name the file again, or remove {name!r} from {home.settings_file}."
        )
    return pl.read_parquet(path.read_bytes())


def delete_other_copies(home: Home, kind: str, kept_name: str | None) -> None:
    for path in _get_copy_path(home, kind).parent.glob(f"{kind}-*.parquet"):
        if path.stem != kept_name:
            path.unlink()


def archive_lexicon(home: Home) -> Path | None:
    """Copy the lexicon, and return the last one that had other dumps or settings. Idempotent."""

    def read_origin(path: Path) -> dict[str, Any]:
        provenance = read_provenance(home, path) or {}
        return {key: value for key, value in provenance.items() if key != "plainly"}

    current = home.get_table_path("lexicon")
    latest, previous = home.root / LATEST_LEXICON, home.root / PREVIOUS_LEXICON
    latest.parent.mkdir(exist_ok=True)
    if (origin := read_origin(latest)) and origin != read_origin(current):
        latest.replace(previous)
    with write_atomically(latest) as temp_path:
        shutil.copyfile(current, temp_path)
    return previous if read_origin(previous) else None


def _get_copy_path(home: Home, name: str) -> Path:
    return home.root / "copies" / f"{name}.parquet"
