"""`plainly sheets`: the paper's protocol for judging rankings blind."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from plainly.errors import PlainlyError
from plainly.storage.home import DEFAULT_HOME, open_home
from plainly.storage.settings import read_settings

from .evaluate import apply_settings, open_rankings
from .options import ColumnsOption, Format, FormatOption, HomeOption, ListsOption, RankingsOption
from .output import format_percent, log_notice, print_table

if TYPE_CHECKING:
    from plainly.evaluation.judging import Panel

app = typer.Typer(help="Have people judge rankings blind; use their labels.", no_args_is_help=True)

KeyArgument = Annotated[Path, typer.Argument(help="The key.csv that `export` wrote.")]
SheetsArgument = Annotated[list[Path] | None, typer.Argument(help="Filled sheets, one a judge.")]
GroupsOption = Annotated[
    list[str] | None,
    typer.Option("--group", metavar="NAME=SHEET", help="A judge's group and sheet. Repeatable."),
]
DecideOption = Annotated[str | None, typer.Option(metavar="NAME", help="The group that decides.")]


@app.command("export")
def export_sheets(
    directory: Annotated[Path, typer.Argument(help="A new directory for the sheet and its key.")],
    top: Annotated[int, typer.Option(min=1, help="Pairs from the top of each method.")] = 100,
    methods: Annotated[
        list[str] | None,
        typer.Option("--method", help="A method to include. Repeatable.", show_default="all"),
    ] = None,
    lists: ListsOption = None,
    rankings: RankingsOption = None,
    columns: ColumnsOption = None,
    sample: Annotated[int, typer.Option(min=0, help="Random pairs from the lists.")] = 100,
    deep_sample: Annotated[int, typer.Option(min=0, help="Random pairs from the lexicon.")] = 0,
    depth: Annotated[int, typer.Option(min=1, help="How deep that sample reaches.")] = 1000,
    seed: Annotated[int, typer.Option(help="Seeds the samples, order and orientation.")] = 0,
    home: HomeOption = DEFAULT_HOME,
) -> None:
    """Write a blind sheet: the methods' top pairs, mixed, in random orientation."""
    from plainly.evaluation.pair_files import PairReader, load_lists
    from plainly.evaluation.sheets import RankedPair, make_key, sample_pairs, write_sheets

    opened = open_home(home)
    reader = PairReader([*(lists or []), *(rankings or [])], columns or [], log_notice)
    with open_rankings(opened, rankings or [], reader, [top]) as database:
        ranked = database.connection.sql(f"FROM rankings WHERE rank <= {max(top, depth)}").pl()
        known = database.connection.view("methods").pl()["method"].to_list()
        listed = reader.read_lists(lists) if lists else load_lists(opened, read_settings(opened))
    if unknown := set(methods or []) - set(known):
        raise PlainlyError(f"there is no method {min(unknown)!r}. Choose from {', '.join(known)}.")
    from_files = known[len(known) - len(rankings or []) :]

    def select_pairs(method: str, max_rank: int, label: str) -> list[RankedPair]:
        rows = ranked.filter(ranked["rank"] <= max_rank, method=method).sort("rank")
        return [RankedPair(label, *row) for row in rows.select("rank", "source", "target").rows()]

    pairs = [
        pair
        for method in dict.fromkeys([*(methods or known), *from_files])
        for pair in select_pairs(method, top, f"{method}, top {top}")
    ]
    deep = select_pairs("lexicon", depth, f"lexicon, sample of top {depth}")
    references = [RankedPair("reference lists, sample", 0, *pair) for pair in listed.iter_rows()]
    pairs += sample_pairs(deep, deep_sample, seed) + sample_pairs(references, sample, seed)
    rows = write_sheets(directory, make_key(pairs, seed))
    print(f"Give each judge {directory / 'sheet.csv'} ({rows} rows) and instructions.txt.")
    print(f"Keep {directory / 'key.csv'} from them.")


@app.command("score")
def score_sheets(
    key: KeyArgument,
    sheets: SheetsArgument = None,
    groups: GroupsOption = None,
    decide_by: DecideOption = None,
    home: HomeOption = DEFAULT_HOME,
    format: FormatOption = Format.TEXT,
) -> None:
    """Report precision with 95% intervals, discards and Fleiss' κ. JSON has each majority label."""
    from plainly.evaluation.judging import compute_precisions

    panel = _read_panel(key, sheets, groups, decide_by)
    precisions = list(compute_precisions(panel.key, panel.deciding_judges))
    agreements = panel.list_agreements()
    if format is Format.JSON:
        report = {
            "precision": [row._asdict() for row in precisions],
            "agreement": [row._asdict() for row in agreements],
            "labels": panel.get_majority_labels().to_dicts(),
        }
        print(json.dumps(report))
        return
    rows: list[Sequence[object]] = [
        ("method", "pairs", "precision", "95% interval", "no majority", "?", "not judged")
    ]
    for row in precisions:
        interval = row.high and f"{format_percent(row.low)} to {format_percent(row.high)}"
        discards = row.no_majority, row.unsure, row.not_judged
        rows.append((row.method, row.pairs, format_percent(row.precision), interval, *discards))
    print_table(rows)
    print()
    rows = [("group", "judges", "items", "Fleiss' κ", "unanimous")]
    for row in agreements:
        kappa = row.kappa and f"{row.kappa:.2f}"
        rows.append((row.group, row.judges, row.items, kappa, format_percent(row.unanimous)))
    print_table(rows)


@app.command("learn")
def apply_judgments(
    key: KeyArgument,
    sheets: SheetsArgument = None,
    groups: GroupsOption = None,
    decide_by: DecideOption = None,
    home: HomeOption = DEFAULT_HOME,
) -> None:
    """Add the majority labels to the home's judgments, and rank the lexicon again with them."""
    import polars as pl

    from plainly.storage.copies import load_copy, store_copy

    opened = open_home(home)
    judgments = _read_panel(key, sheets, groups, decide_by).get_judgments()
    if earlier := read_settings(opened).judgments:
        judgments = pl.concat([judgments, load_copy(opened, earlier)])
    judgments = judgments.unique(["source", "target"], keep="first").sort("source", "target")
    apply_settings(opened, judgments=store_copy(opened, "judgments", judgments))
    print(f"The lexicon is ranked with {len(judgments)} judged pairs.")


@app.command("forget")
def remove_judgments(home: HomeOption = DEFAULT_HOME) -> None:
    """Rank the lexicon without judgments again."""
    apply_settings(open_home(home), judgments=None)


def _read_panel(
    key: Path, sheets: list[Path] | None, groups: list[str] | None, decide_by: str | None
) -> Panel:
    from plainly.evaluation.judging import Panel

    # A sheet that is named twice, as with *.csv and --group, is one judge.
    members = {sheet.resolve(): "" for sheet in sheets or []}
    for text in groups or []:
        name, _, sheet = text.partition("=")
        if not (name and sheet):
            raise PlainlyError(f"--group takes NAME=SHEET, not {text!r}")
        members[Path(sheet).resolve()] = name
    return Panel(key, members, decide_by)
