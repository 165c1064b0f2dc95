"""Export of the lexicon or any other table to other programs' formats, with the attribution."""

import csv
import io
import json
from collections.abc import Iterator
from functools import cache
from itertools import chain
from pathlib import Path
from typing import BinaryIO

import polars as pl

from plainly.errors import PlainlyError
from plainly.files import write_atomically
from plainly.spreadsheet import escape_formula
from plainly.storage.home import DEFAULT_HOME, open_home
from plainly.storage.reading import iter_table_batches, read_table
from plainly.tables.lexicon import LEXICON, LIKELY_SCORE

from .attribution import format_attribution, list_example_origins
from .formats import ExportFormat, infer_format, parse_format
from .lookup import read_lexicon


def export_lexicon(
    path: Path | str,
    home: Path | str = DEFAULT_HOME,
    *,
    format: ExportFormat | str | None = None,
    min_confidence: float | None = None,
    table: str = LEXICON.name,
) -> int:
    """Write the lexicon or another table to a file, or to a Vale style's directory.

    Args:
        path: The destination. An existing file is replaced atomically and keeps its mode, and an
            existing DuckDB database keeps its other tables.
        home: The home's directory.
        format: An `ExportFormat` or its name. The default follows from the suffix of `path`.
        min_confidence: The lowest score to export. The default is 0.5 for the lexicon, and no limit
            for other tables. Vale gets only pairs that need no context.
        table: The table's name.

    Returns:
        The number of rows written.

    Raises:
        PlainlyError: The format or the table is unknown, the home lacks the table, or `path` is not
            a regular file or is one of a home's own files.
    """
    path = Path(path).expanduser()
    format = parse_format(format) if format else infer_format(path)
    export = TableExport(table, home, format, min_confidence)
    path = path / "Simpler.yml" if format is ExportFormat.VALE else path
    if path.exists() and not path.is_file():
        raise PlainlyError(f"{path} is not a file. Name the file to write.")
    if open_home(home).is_reserved_path(path):
        raise PlainlyError(f"{path} is one of a plainly home's own files. Export to another path.")
    path.parent.mkdir(parents=True, exist_ok=True)
    if format is ExportFormat.DUCKDB and path.exists() and path.stat().st_size:
        export.write_database(path)
        return export.row_count
    with write_atomically(path.resolve()) as temp_path:
        if format is ExportFormat.DUCKDB:
            temp_path.unlink(missing_ok=True)
            export.write_database(temp_path)
        else:
            with temp_path.open("wb") as stream:
                export.write_stream(stream)
    return export.row_count


class TableExport:
    """One table's rows, to be written once. The arguments are those of `export_lexicon`."""

    def __init__(
        self, table: str, home: Path | str, format: ExportFormat, min_confidence: float | None
    ) -> None:
        self.row_count, self._table, self._format = 0, table, format
        self._min_score = min_confidence
        if table == LEXICON.name:
            self._min_score = LIKELY_SCORE if min_confidence is None else min_confidence
            first, rest = read_lexicon(home, min_confidence=self._min_score), ()
            origins = list_example_origins(first).explode().drop_nulls()
        elif format is ExportFormat.VALE:
            raise PlainlyError(f"only the lexicon can become a Vale style, not {table}")
        else:
            first = next(rest := iter_table_batches(table, home))
            origins = read_table("dump", home)["wiki"]
        if self._min_score is not None and "score" not in first.columns:
            raise PlainlyError(f"{table} has no score, so --min-confidence does not apply")
        self._batches, self._attribution = chain([first], rest), format_attribution(origins)

    def write_stream(self, stream: BinaryIO) -> None:
        """Write in any format but DuckDB."""
        batches = map(self._add_attribution, self._iter_batches())
        match self._format:
            case ExportFormat.PARQUET:
                from plainly.storage.parquet import open_parquet_writer

                first, footer = next(batches).to_arrow(), {"attribution": self._attribution}
                with open_parquet_writer(stream, first.schema, footer) as writer:
                    for table in chain([first], (rows.to_arrow() for rows in batches)):
                        writer.write_table(table)
            case ExportFormat.JSON:
                arrays = (rows.write_json()[1:-1].encode() for rows in batches if len(rows))
                items = (b"," * bool(index) + array for index, array in enumerate(arrays))
                stream.writelines(chain([b"["], items, [b"]\n"]))
            case ExportFormat.JSONL:
                stream.writelines(rows.write_ndjson().encode() for rows in batches)
            case ExportFormat.VALE:
                from .vale import format_vale_rule, select_vale_pairs

                self.row_count = len(pairs := select_vale_pairs(next(batches)))
                comment = " ".join(self._attribution.split())
                stream.write(f"# {comment}\n{format_vale_rule(pairs)}".encode())
            case _:
                separator = "\t" if self._format is ExportFormat.TSV else ","
                for index, rows in enumerate(batches):
                    stream.write(_format_delimited(rows, separator, has_header=not index).encode())

    def write_database(self, path: Path) -> None:
        """Replace the table and `attribution` in one transaction."""
        import duckdb

        location, name, batches = str(path).replace("'", "''"), self._table, self._iter_batches()
        try:
            with duckdb.connect() as database:
                database.execute(f"ATTACH '{location}' AS target (TYPE duckdb); USE target; BEGIN")
                for index, rows in enumerate(batches):
                    database.register("new_rows", rows)
                    start = f"INSERT INTO {name}" if index else f"CREATE OR REPLACE TABLE {name} AS"
                    database.execute(f"{start} FROM new_rows")
                create = "CREATE OR REPLACE TABLE attribution AS SELECT ? AS text"
                database.execute(create, [self._attribution])
                database.execute("COMMIT; CHECKPOINT target")
        except duckdb.Error as error:
            raise PlainlyError(f"{path}: {error}") from None

    def _iter_batches(self) -> Iterator[pl.DataFrame]:
        for rows in self._batches:
            if self._min_score is not None:
                rows = rows.filter(pl.col("score") >= self._min_score)
            self.row_count += len(rows)
            yield rows

    def _add_attribution(self, rows: pl.DataFrame) -> pl.DataFrame:
        if "wiki" in rows.columns:
            origins = ((wiki,) for wiki in rows["wiki"])
        elif self._table == LEXICON.name:
            origins = map(tuple, list_example_origins(rows).to_list())
        else:
            return rows.with_columns(attribution=pl.lit(self._attribution))
        texts = map(cache(format_attribution), origins)
        return rows.with_columns(attribution=pl.Series(texts, dtype=pl.String))


def _format_delimited(rows: pl.DataFrame, separator: str, has_header: bool) -> str:
    """Format as CSV or TSV. A pair has only its first example, and other lists become JSON."""
    if isinstance(rows.schema.get("examples"), pl.List):
        example = pl.col("examples").list.first().struct
        rows = rows.select(
            pl.exclude("examples", "attribution"),
            example.field("title", "old_sentence", "new_sentence", "url").name.prefix("example_"),
            "attribution",
        )

    def format_column(column: pl.Series) -> list[object]:
        if column.dtype.is_nested():
            return [json.dumps(cell, ensure_ascii=False) for cell in column.to_list()]
        if column.dtype == pl.String:
            return [cell and escape_formula(cell) for cell in column.to_list()]
        return column.to_list()

    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, lineterminator="\n")
    writer.writerows([rows.columns] * has_header)
    writer.writerows(zip(*map(format_column, rows), strict=True))
    return text.getvalue()
