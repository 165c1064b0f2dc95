"""Options that several commands share."""

from collections.abc import Mapping
from dataclasses import replace
from enum import StrEnum, auto
from pathlib import Path
from typing import Annotated, Any

import typer

from plainly.errors import PlainlyError
from plainly.storage.home import HOME_VARIABLE, Home
from plainly.storage.settings import select_given_fields
from plainly.storage.sources import DownloadSettings, read_sources


class Format(StrEnum):
    TEXT = auto()
    JSON = auto()


HomeOption = Annotated[
    Path, typer.Option("--home", envvar=HOME_VARIABLE, help="The directory that holds the results.")
]
FormatOption = Annotated[
    Format, typer.Option("--format", case_sensitive=False, help="How to print the results.")
]
ComplexOption = Annotated[list[Path] | None, typer.Option(help="The same, for the complex wiki.")]
PairsOption = Annotated[
    list[Path] | None,
    typer.Option(
        help="Text before and after editing: a table with the columns complex and simple, "
        "or a directory with those subdirectories. Repeatable."
    ),
]
ColumnsOption = Annotated[
    list[str] | None,
    typer.Option(
        metavar="[FILE=]SOURCE,TARGET[,ORDER]",
        help="The columns of the lists and rankings, by title or number. Repeatable.",
    ),
]
ListsOption = Annotated[
    list[Path] | None, typer.Option("--list", help="A reference list of pairs. Repeatable.")
]
RankingsOption = Annotated[
    list[Path] | None, typer.Option("--ranking", help="Another system's ranking. Repeatable.")
]


def declare_download_option(help: str, default: str | bool = False, *flags: str) -> Any:
    return typer.Option(*flags, help=help, show_default=default, rich_help_panel="Download")


ContactOption = Annotated[str | None, declare_download_option("Your email address or web page.")]
MirrorOption = Annotated[str | None, declare_download_option("The mirror's URL.", "Wikimedia's")]
SimpleWikiOption = Annotated[str | None, declare_download_option("The simple wiki.", "simplewiki")]
ComplexWikiOption = Annotated[str | None, declare_download_option("The complex wiki.", "enwiki")]
BudgetOption = Annotated[
    str | None, declare_download_option("How much of the complex wiki: a size, 0, or all.", "5GB")
]
AllTopicsOption = Annotated[
    bool | None,
    declare_download_option(
        "Mine every complex article, or only those that the simple wiki has too.",
        "shared",
        "--all-topics/--shared-topics",
    ),
]
DropOption = Annotated[
    bool | None,
    declare_download_option(
        "Delete each downloaded file once it is mined.", "keep", "--drop-downloads/--keep-downloads"
    ),
]


def build_download_settings(home: Path, options: Mapping[str, Any]) -> DownloadSettings | None:
    """Return the stored settings updated from a command's `options`, or None without --download."""
    from plainly.sources.downloads.client import require_contact

    given = select_given_fields(DownloadSettings(), options)
    if not options["download"]:
        if given:
            raise PlainlyError(f"--{min(given).replace('_', '-')} goes with --download")
        return None
    settings = replace(read_sources(Home(home)).download, **given)
    require_contact(settings.contact)
    return settings
