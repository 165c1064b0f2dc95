"""`plainly lookup`, `export` and `sql`."""

import csv
import json
import sys
from collections.abc import Iterator
from dataclasses import asdict
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from plainly.errors import PlainlyError
from plainly.lexicon.formats import ExportFormat
from plainly.spreadsheet import escape_formula
from plainly.storage.home import DEFAULT_HOME, DEMO_NOTICE, is_demo_home, open_home
from plainly.tables.extraction import PAIRS_PREFIX

from .options import Format, FormatOption, HomeOption
from .output import log_notice, strip_control_characters

if TYPE_CHECKING:
    from plainly.lexicon.lookup import Simplification
    from plainly.storage.database import Relation

_BINARY_FORMATS = (ExportFormat.PARQUET, ExportFormat.DUCKDB, ExportFormat.VALE)
_BATCH_ROWS = 10_000


def print_simplifications(
    words: Annotated[list[str], typer.Argument(metavar="PHRASE", help="A word or a phrase.")],
    home: HomeOption = DEFAULT_HOME,
    format: FormatOption = Format.TEXT,
    examples: Annotated[int, typer.Option(min=0, help="Edits to show for each pair, in text.")] = 2,
) -> None:
    """Show the simpler phrases for a phrase, with the edits that they come from."""
    from plainly.lexicon.lookup import lookup, near_matches

    phrase = " ".join(words)
    found = lookup(phrase, home)
    if is_demo_home(open_home(home)):
        log_notice(f"{home} {DEMO_NOTICE}")
    near = [] if found else near_matches(phrase, home)
    if format is Format.JSON:
        pairs = [asdict(pair) for pair in found]
        print(json.dumps({"phrase": phrase, "simplifications": pairs, "near_matches": near}))
    elif found:
        typer.echo("\n\n".join("\n".join(_format_pair(pair, examples)) for pair in found))
    else:
        typer.echo(f"The lexicon has nothing simpler for {phrase!r}.")
        if near:
            typer.echo(f"Near matches: {strip_control_characters(', '.join(near))}")


def _format_pair(pair: Simplification, examples: int) -> Iterator[str]:
    counts = {"edit": pair.instances, "topic": pair.topics, "editor": pair.contributors}
    yield typer.style(strip_control_characters(f"{pair.source} → {pair.target}"), bold=True) + (
        f"  confidence {pair.score:.2f}, "
        + ", ".join(
            f"{count:,} {noun}{'s' * (count != 1)}" for noun, count in counts.items() if count
        )
    )
    for example in pair.examples[:examples]:
        old = _highlight_phrase(example.old_sentence, example.source_start, pair.source, "red")
        new = _highlight_phrase(example.new_sentence, example.target_start, pair.target, "green")
        yield f"  - {old}\n  + {new}"
        origin = example.origin or ""
        is_pair = origin.startswith(PAIRS_PREFIX)
        revision = (
            origin.removeprefix(PAIRS_PREFIX) if is_pair else f"revision {example.revision_id}"
        )
        location = example.url or revision
        yield typer.style(strip_control_characters(f"    {example.title}: {location}"), dim=True)


def _highlight_phrase(sentence: str, start: int, phrase: str, color: str) -> str:
    sentence, end = strip_control_characters(sentence), start + len(phrase)
    return sentence[:start] + typer.style(sentence[start:end], color, bold=True) + sentence[end:]


def write_export(
    path: Annotated[
        Path | None,
        typer.Argument(help="The file to write, or a Vale style's directory. Without it, print."),
    ] = None,
    home: HomeOption = DEFAULT_HOME,
    format: Annotated[
        ExportFormat | None,
        typer.Option(case_sensitive=False, help="What to write.", show_default="by suffix, or csv"),
    ] = None,
    min_confidence: Annotated[
        float | None,
        typer.Option(
            min=0, max=1, help="Leave out rows that score less.", show_default="0.5 for the lexicon"
        ),
    ] = None,
    table: Annotated[str, typer.Option(help="Any table, such as sentence_pairs.")] = "lexicon",
) -> None:
    """Write the lexicon or another table for a spreadsheet, a database or the Vale linter."""
    from plainly.lexicon.export import TableExport, export_lexicon

    if path and path != Path("-"):
        count = export_lexicon(
            path, home, format=format, min_confidence=min_confidence, table=table
        )
        if sys.stderr.isatty():
            print(f"Wrote {count:,} rows to {path}", file=sys.stderr)
    elif format in _BINARY_FORMATS:
        raise PlainlyError(f"{format} cannot be printed. Name a path: plainly export PATH")
    else:
        export = TableExport(table, home, format or ExportFormat.CSV, min_confidence)
        export.write_stream(sys.stdout.buffer)
        sys.stdout.buffer.flush()


def execute_sql(
    query: Annotated[str, typer.Argument(help='DuckDB SQL. Try "SHOW TABLES".')],
    home: HomeOption = DEFAULT_HOME,
    format: FormatOption = Format.TEXT,
) -> None:
    """Query a home's tables, each under its asset's name, and print CSV."""
    import duckdb

    from plainly.storage.database import connect_database

    with connect_database(open_home(home)) as database:
        unusable = database.register_published_tables()
        try:
            if (rows := database.connection.sql(query)) is not None:
                (_print_json if format is Format.JSON else _print_csv)(rows)
        except duckdb.Error as error:
            for name, cause in unusable.items():
                if f"name {name} does not" in str(error):
                    raise PlainlyError(f"{cause}. Run `plainly mine`.") from None
            raise PlainlyError(str(error)) from None


def _print_csv(rows: Relation) -> None:
    text_columns = [index for index, kind in enumerate(rows.types) if str(kind) == "VARCHAR"]
    columns = ", ".join(f"#{number}::VARCHAR" for number in range(1, len(rows.columns) + 1))
    batches = rows.select(columns).to_arrow_reader(_BATCH_ROWS)
    # Read before the header is printed, so that a query that fails prints nothing.
    first = list(islice(batches, 1))
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(map(escape_formula, rows.columns))
    for batch in chain(first, batches):
        cells = [column.to_pylist() for column in batch.columns]
        for index in text_columns:
            cells[index] = [cell and escape_formula(cell) for cell in cells[index]]
        writer.writerows(zip(*cells, strict=True))


def _print_json(rows: Relation) -> None:
    records = [dict(zip(rows.columns, row, strict=True)) for row in rows.fetchall()]
    print(json.dumps(records, default=str, ensure_ascii=False))
