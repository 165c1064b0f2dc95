"""All the declared tables. Run as a module, it prints docs/tables.md."""

from collections.abc import Iterator

from . import articles, evaluation, extraction, lexicon, paper, refinements, sentences
from .schema import Column, Table, add_shard_columns

_SECTIONS = {
    "Extraction": extraction,
    "The paper's methods": paper,
    "Refinements that the paper proposes": refinements,
    "The lexicon": lexicon,
    "Sentences": sentences,
    "Articles": articles,
    "Evaluation and the report": evaluation,
}
_INTRODUCTION = """\
# Tables

Each table is an asset, a Parquet file under the home's `tables/`, and a name in `plainly sql`:

```
plainly sql --home demo-home "SELECT rank, source, target, score FROM lexicon LIMIT 5"
```

That prints CSV, or JSON with `--format json`. In CSV, text that a spreadsheet would run as a
formula gets a leading apostrophe. The extraction tables cover the manifest's shards, with a
revision that two of them hold counted once; `shards.NAME` has the rows as stored.

A table is published only if every row meets its columns' limits, its key and its rules.
`make docs` writes this page from `plainly/tables/`.
"""


def _iter_sections() -> Iterator[tuple[str, list[Table]]]:
    seen: set[str] = set()
    for title, module in _SECTIONS.items():
        tables = [table for table in vars(module).values() if isinstance(table, Table)]
        tables = [table for table in tables if table.name not in seen]
        seen |= {table.name for table in tables}
        yield (
            title,
            [
                add_shard_columns(table) if table in extraction.SHARD_TABLES else table
                for table in tables
            ],
        )


def list_tables() -> list[Table]:
    """Return every table, with its stored columns."""
    return [table for _, tables in _iter_sections() for table in tables]


def render_markdown() -> str:
    """Return the text of docs/tables.md."""
    lines = [_INTRODUCTION]
    for title, tables in _iter_sections():
        lines.append(f"## {title}\n")
        for table in tables:
            lines += [f"### `{table.name}`\n", f"{table.description}\n"]
            lines += [
                "| column | type | meaning |",
                "|---|---|---|",
                *map(_format_row, table.columns),
            ]
            rules = f" Rules: {'; '.join(table.rules)}." if table.rules else ""
            lines.append(f"\nKey: `{'`, `'.join(table.key)}`.{rules}\n")
    return "\n".join(lines)


def _format_row(column: Column) -> str:
    kind = ", ".join(filter(None, [column.type, column.limits, "or null" * column.nullable]))
    cells = (f"`{column.name}`", kind, column.description)
    return "| " + " | ".join(cell.replace("|", r"\|").replace("<", r"\<") for cell in cells) + " |"


if __name__ == "__main__":
    print(render_markdown(), end="")
