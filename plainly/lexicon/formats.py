"""The export formats. The command line imports this at start-up."""

from enum import StrEnum, auto
from pathlib import Path

from plainly.errors import PlainlyError

_SUFFIX_ALIASES = {"ndjson": "jsonl", "db": "duckdb"}


class ExportFormat(StrEnum):
    CSV = auto()
    TSV = auto()
    JSON = auto()
    JSONL = auto()
    PARQUET = auto()
    DUCKDB = auto()
    VALE = auto()


def parse_format(name: str) -> ExportFormat:
    """Return the format called `name`, in any letter case, or raise `PlainlyError`."""
    if name.lower() not in ExportFormat:
        raise PlainlyError(f"{name!r} is not a format. Choose from {', '.join(ExportFormat)}.")
    return ExportFormat(name.lower())


def infer_format(path: Path) -> ExportFormat:
    """Return the format that the suffix of `path` names, or raise `PlainlyError`."""
    suffix = path.suffix[1:].lower()
    if (name := _SUFFIX_ALIASES.get(suffix, suffix)) not in ExportFormat:
        choices = ", ".join(ExportFormat)
        raise PlainlyError(f"{path}: its name gives no format. Set --format to one of {choices}.")
    return ExportFormat(name)
