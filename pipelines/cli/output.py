"""Formatting that several commands share."""

import re
import sys
from collections.abc import Sequence


def log_notice(notice: str) -> None:
    print(f"plainly: {notice}", file=sys.stderr)


def strip_control_characters(text: str) -> str:
    """Replace the characters with which wiki text could control a terminal."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text)


def print_table(rows: Sequence[Sequence[object]]) -> None:
    """Print aligned columns under the header `rows[0]`, without truncation."""
    texts = [["-" if cell is None else str(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*texts, strict=True)]
    for first, *others in texts:
        print(first.ljust(widths[0]), *map(str.rjust, others, widths[1:]), sep="  ")


def format_percent(share: float | None) -> str | None:
    return None if share is None else f"{share:.0%}"
