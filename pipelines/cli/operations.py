"""`plainly status`, `follow`, `ui` and `cluster`."""

import json
import shlex
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from plainly.errors import PlainlyError
from plainly.storage.home import DEFAULT_HOME, create_home, open_home
from plainly.storage.sources import WatchedDirectories, read_sources, write_sources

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
    SimpleWikiOption,
    build_download_settings,
)

MAX_LISTED_NAMES = 10

cluster_app = typer.Typer(help="Share a home's runs among several machines.", no_args_is_help=True)


def print_status(home: HomeOption = DEFAULT_HOME, format: FormatOption = Format.TEXT) -> None:
    """Say which shards and tables are done, missing or failed, and what made the lexicon."""
    opened = open_home(home)

    from plainly.sources.downloads.planning import describe_snapshot
    from plainly.storage.manifest import Snapshot

    from ..status import get_status

    status = get_status(opened)
    if format is Format.JSON:
        print(json.dumps(status, indent=2, ensure_ascii=False))
        return
    for snapshot in status["snapshots"].values():
        print(f"Snapshot   {describe_snapshot(Snapshot(**snapshot))}")
    _print_states("Shards", status["shards"])
    _print_states("Tables", status["tables"])
    origin = "none yet"
    if provenance := status["lexicon"]:
        snapshots = provenance["snapshots"].values()
        names = " and ".join(f"{snapshot['wiki']} {snapshot['date']}" for snapshot in snapshots)
        origin = f"made from {len(provenance['shards']):,} shards of {names or 'local files'}"
    print(f"Lexicon    {origin}\nFollowing  {status['follow']}")
    print(*(f"Notice     {notice}\n" for notice in status["notices"]), sep="")
    if status["working"]:
        print("Work is going on.")
    else:
        print("Up to date." if status["up_to_date"] else "`plainly mine` does what is left.")


def _print_states(title: str, items: dict[str, dict[str, str]]) -> None:
    counts = Counter(item["state"] for item in items.values())
    summary = ", ".join(f"{count:,} {state}" for state, count in sorted(counts.items()))
    print(f"{title:<11}{summary or 'none'}")
    pending = [(name, item) for name, item in items.items() if item["state"] != "done"]
    pending.sort(key=lambda pair: pair[1]["state"] not in ("failed", "damaged", "running"))
    for name, item in pending[:MAX_LISTED_NAMES]:
        print(f"  {item['state']:<13}" + ": ".join(filter(None, [name, item.get("error")])))
    if len(pending) > MAX_LISTED_NAMES:
        print(f"  and {len(pending) - MAX_LISTED_NAMES:,} more; --format json lists them all")


def set_source(
    context: typer.Context,
    download: Annotated[bool, typer.Option("--download", help="Mine each new snapshot.")] = False,
    simple: Annotated[
        list[Path] | None, typer.Option(help="Watch a directory of the simple wiki's dumps.")
    ] = None,
    complex: ComplexOption = None,
    off: Annotated[bool, typer.Option("--off", help="Start no more runs.")] = False,
    home: HomeOption = DEFAULT_HOME,
    contact: ContactOption = None,
    mirror: MirrorOption = None,
    simple_wiki: SimpleWikiOption = None,
    complex_wiki: ComplexWikiOption = None,
    complex_budget: BudgetOption = None,
    all_topics: AllTopicsOption = None,
    drop_downloads: DropOption = None,
) -> None:
    """Keep a home up to date with a mirror or with directories, while `plainly ui` runs."""
    if download + bool(simple) + off != 1 or (complex and not simple):
        raise PlainlyError("choose one of --download, --simple (perhaps with --complex) and --off")
    settings = build_download_settings(home, context.params)
    for path in (simple or []) + (complex or []):
        if not path.is_dir():
            raise PlainlyError(f"{path}: no such directory")
    opened = open_home(home) if off else create_home(home)
    sources = read_sources(opened)
    if off:
        write_sources(opened, replace(sources, follow="nothing"))
        print("Following nothing. Runs that are queued or started will still finish.")
        return
    if settings:
        write_sources(opened, replace(sources, follow="downloads", download=settings))
    else:
        directories = (tuple(map(Path.absolute, paths or [])) for paths in (simple, complex))
        watched = WatchedDirectories(*directories)
        write_sources(opened, replace(sources, follow="folders", folders=watched))
    source = settings.mirror if settings else "the directories"
    print(f"Following {source}, while this runs: plainly ui --home {shlex.quote(str(home))}")


def start_ui(
    home: HomeOption = DEFAULT_HOME,
    port: Annotated[int, typer.Option(min=1, max=65535, help="The port on 127.0.0.1.")] = 3000,
) -> None:
    """Open Dagster on a home: the asset graph, its checks, and the runs that `mine` made."""
    from ..server import serve_ui

    serve_ui(home, port)


@cluster_app.command("setup")
def set_up_cluster(
    runs: Annotated[int, typer.Option(min=1, help="Concurrent runs, on all workers together.")],
    home: HomeOption = DEFAULT_HOME,
) -> None:
    """Make a home's Dagster use PostgreSQL, and send its runs to workers through Redis."""
    from ..cluster import configure_cluster

    configure_cluster(home, runs)
    print("Now start `plainly cluster worker` on each machine, and `plainly ui` on one.")


@cluster_app.command("worker")
def start_worker(
    home: HomeOption = DEFAULT_HOME,
    runs: Annotated[
        int | None, typer.Option(min=1, help="Concurrent runs.", show_default="one for each core")
    ] = None,
) -> None:
    """Execute runs on this machine, until it is stopped."""
    from ..cluster import run_worker

    run_worker(open_home(home), runs)
