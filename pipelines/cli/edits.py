"""`plainly edits`: edit instances as TSV, straight from dump files."""

import os
import sys
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from plainly.spreadsheet import escape_formula

from .options import PairsOption
from .output import log_notice

if TYPE_CHECKING:
    from plainly.extraction.edits import Edit

HEADER = (
    "page_id\trevision_id\tsource\ttarget\tis_reverted\tis_revert"
    "\twiki\ttitle\ttimestamp\tcomment\told_sentence\tnew_sentence\n"
)
_FLAGS = ("false", "true")


def print_edits(
    files: Annotated[
        list[Path] | None,
        typer.Argument(metavar="FILE...", help="History dumps, text pairs, or their directories."),
    ] = None,
    pairs: PairsOption = None,
) -> None:
    """Stream the lexical edits in history dumps or text pairs, as TSV with a header."""
    from plainly.extraction.edits import iter_edits

    if not (files or pairs):
        raise typer.BadParameter("name a history dump, or text pairs")
    lines = map(_format_row, iter_edits(files or (), pairs=pairs or (), on_notice=log_notice))
    first = list(islice(lines, 1))  # An invalid file fails before the header is printed.
    try:
        sys.stdout.buffer.writelines(map(str.encode, chain([HEADER], first, lines)))
        sys.stdout.buffer.flush()
    except BrokenPipeError:
        # The reader has closed the pipe. This suppresses the error from Python's flush at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _format_row(edit: Edit) -> str:
    texts = (
        edit.wiki,
        edit.title,
        f"{edit.timestamp.isoformat()}Z" if edit.timestamp else "",
        edit.comment or "",
        edit.old_sentence,
        edit.new_sentence,
    )
    return (
        f"{edit.page_id}\t{edit.revision_id}\t{_format_cell(edit.source)}\t{_format_cell(edit.target)}\t"
        f"{_FLAGS[edit.is_reverted]}\t{_FLAGS[edit.is_revert]}\t"
        f"{'\t'.join(map(_format_cell, texts))}\n"
    )


def _format_cell(text: str) -> str:
    """Cells hold no tabs or line breaks. Only a leading quote could mislead a CSV reader."""
    if text.startswith('"'):
        return '"' + text.replace('"', '""') + '"'
    return escape_formula(text)
