"""`plainly mine`."""

import json
import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from plainly.storage.home import DEFAULT_HOME, Home, open_home
from plainly.storage.settings import (
    RANKING_DESCRIPTIONS,
    RankingSettings,
)
from plainly.tables.evaluation import REPORT_FILE
from plainly.tables.lexicon import CHANGES, LIKELY_SCORE

from .options import (
    AllTopicsOption,
    BudgetOption,
    ComplexOption,
    ComplexWikiOption,
    ContactOption,
    DropOption,
    Format,
    FormatOption,
    HomeOption,
    MirrorOption,
    PairsOption,
    SimpleWikiOption,
    build_download_settings,
    declare_download_option,
)
from .output import log_notice

if TYPE_CHECKING:
    from ..runner import RunSummary

SUMMARY_PAIR_COUNT = 10


def _declare_option(name: str, *flags: str) -> Any:
    default = getattr(RankingSettings, name, None)
    shown, panel = default is not None and str(default), "Ranking (the home remembers these)"
    description = RANKING_DESCRIPTIONS[name]
    return typer.Option(*flags, help=description, show_default=shown, rich_help_panel=panel)


def mine_dumps(
    context: typer.Context,
    simple: Annotated[
        list[Path] | None,
        typer.Option(help="A history dump of the simple wiki, or a directory. Repeatable."),
    ] = None,
    complex: ComplexOption = None,
    pairs: PairsOption = None,
    demo: Annotated[bool, typer.Option("--demo", help="Mine two small made-up wikis.")] = False,
    download: Annotated[
        bool, typer.Option("--download", help="Download and mine the wikis' newest snapshots.")
    ] = False,
    home: HomeOption = DEFAULT_HOME,
    workers: Annotated[
        int | None, typer.Option(min=1, help="Extraction processes.", show_default="all cores")
    ] = None,
    memory_mb: Annotated[
        int | None,
        typer.Option(max=10**9, help="The whole run's memory budget. The home remembers it."),
    ] = None,
    format: FormatOption = Format.TEXT,
    contact: ContactOption = None,
    mirror: MirrorOption = None,
    date: Annotated[
        str | None, declare_download_option("The snapshots' day, like 2026-12-01.", "the newest")
    ] = None,
    simple_wiki: SimpleWikiOption = None,
    complex_wiki: ComplexWikiOption = None,
    complex_budget: BudgetOption = None,
    all_topics: AllTopicsOption = None,
    drop_downloads: DropOption = None,
    count_reverts: Annotated[
        bool | None, _declare_option("count_reverts", "--paper/--no-paper")
    ] = None,
    alpha: Annotated[float | None, _declare_option("alpha")] = None,
    seed_pattern: Annotated[str | None, _declare_option("seed_pattern")] = None,
    min_editing_topics: Annotated[int | None, _declare_option("min_editing_topics")] = None,
    min_containing_topics: Annotated[int | None, _declare_option("min_containing_topics")] = None,
    min_pair_count: Annotated[int | None, _declare_option("min_pair_count")] = None,
    random_seed: Annotated[int | None, _declare_option("random_seed")] = None,
    reset_settings: Annotated[bool, _declare_option("reset_settings", "--reset-settings")] = False,
) -> None:
    """Mine history dumps or text pairs for simplifications. Run again, it redoes only what changed.

    With no inputs named, it uses those of the last call.
    """
    from ..mining import mine_selection
    from ..selection import InputSelection

    downloads = build_download_settings(home, context.params)
    selection = InputSelection(simple or [], complex or [], pairs or [], demo, downloads, date)
    summary = mine_selection(home, selection, context.params, workers, log_notice)
    _print_summary(open_home(home), home, summary, format)


def _print_summary(home: Home, given_path: Path, summary: RunSummary, format: Format) -> None:
    from plainly.sources.downloads.planning import describe_snapshot
    from plainly.storage.copies import PREVIOUS_LEXICON
    from plainly.storage.lineage import read_notices
    from plainly.storage.manifest import read_manifest
    from plainly.storage.parquet import read_table

    columns = "rank", "source", "target", "score"
    lexicon = read_table(home, "lexicon", lambda rows: rows.select(columns))
    top, path = lexicon.head(SUMMARY_PAIR_COUNT).to_dicts(), home.get_table_path("lexicon")
    notices, changes = read_notices(home, "lexicon"), {}
    if "lexicon" in summary.tables and (home.root / PREVIOUS_LEXICON).exists():
        counts = read_table(home, "lexicon_changes")["change"].value_counts()
        changes = dict.fromkeys(CHANGES, 0) | dict(counts.rows())
    if format is Format.JSON:
        built = {"notices": notices, "shards_read": summary.shards, "tables_made": summary.tables}
        built |= {"changes": changes}
        print(json.dumps({"pairs": lexicon.height, "top": top, "lexicon": str(path), **built}))
        return
    manifest = read_manifest(home)
    for snapshot in manifest.snapshots.values():
        print(describe_snapshot(snapshot))
    shard_count, table_count = len(summary.shards), len(summary.tables)
    print(f"Read {shard_count} of {len(manifest.shards)} shards and made {table_count} tables.")
    if {shard.role for shard in manifest.shards.values() if not shard.is_pairs} == {"simple"}:
        print("Without --complex, the edit model has no estimates.")
    if changes:
        parts = ", ".join(f"{count:,} {change}" for change, count in changes.items() if count)
        print(f"Since the previous lexicon: {parts or 'no change that matters'}.")
    likely_count = (lexicon["score"] >= LIKELY_SCORE).sum()
    likely = f", of which {likely_count:,} are likely right" * (likely_count < lexicon.height)
    print(f"The lexicon has {lexicon.height:,} pairs{likely}{':' if top else '.'}\n")
    pairs = [f"{row['source']} → {row['target']}" for row in top]
    for row, pair in zip(top, pairs, strict=True):
        print(f"{row['rank']:>4}  {pair:<{max(map(len, pairs))}}  {row['score']:.2f}")
    option = f"--home {shlex.quote(str(given_path))}"
    print(f"\nLexicon  {given_path / path.relative_to(home.root)}")
    print(f"Report   {given_path / REPORT_FILE}")
    print(f'Query    plainly sql {option} "SELECT source, target FROM lexicon LIMIT 20"')
    print(f"Browse   plainly ui {option}")
