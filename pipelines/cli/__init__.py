"""The command line. Commands defer their heavy imports, so that each starts quickly."""

import gc
import io
import sys

import typer

from plainly.errors import PlainlyError
from plainly.runtime import reduce_gc_frequency

from . import articles, edits, evaluate, lexicon, mine, operations, sheets, suggest

app = typer.Typer(
    help="Learn plain English from the edit histories of Wikipedia.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command("mine")(mine.mine_dumps)
app.command("lookup")(lexicon.print_simplifications)
app.command("suggest")(suggest.suggest_simplifications)
app.command("export")(lexicon.write_export)
app.command("sql")(lexicon.execute_sql)
app.command("edits")(edits.print_edits)
app.command("evaluate")(evaluate.evaluate_rankings)
app.command("ui")(operations.start_ui)
app.command("status")(operations.print_status)
app.command("follow")(operations.set_source)
app.add_typer(sheets.app, name="sheets")
app.add_typer(operations.cluster_app, name="cluster")
app.add_typer(articles.app, name="articles")


def main() -> None:
    reduce_gc_frequency()
    if isinstance(sys.stdout, io.TextIOWrapper):
        # On Windows, a pipe's default encoding lacks "→" and most of Wikipedia's letters.
        sys.stdout.reconfigure(encoding="utf-8", errors="surrogateescape")
    try:
        app()
    except (PlainlyError, OSError) as error:
        sys.exit(f"plainly: {error}")
    finally:
        gc.freeze()  # Skips the collections at exit, which take a second.
