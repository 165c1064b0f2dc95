"""`plainly suggest`."""

import gc
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from plainly.errors import PlainlyError
from plainly.models import DEFAULT_MODEL
from plainly.storage.home import DEFAULT_HOME

from .options import Format, FormatOption, HomeOption
from .output import log_notice
from .review import (
    CheckOption,
    ConfidenceOption,
    DiffOption,
    FilesArgument,
    InteractiveOption,
    ModelOption,
    Review,
    WriteOption,
)

if TYPE_CHECKING:
    from plainly.suggestions.suggester import Suggestion
    from plainly.text.text_files import TextFile


def suggest_simplifications(
    paths: FilesArgument,
    home: HomeOption = DEFAULT_HOME,
    lexicons: Annotated[
        list[Path] | None,
        typer.Option("--lexicon", help="An exported lexicon or a word list. Repeatable."),
    ] = None,
    settings: Annotated[
        Path | None, typer.Option(help="Words to keep, and pairs.", show_default="plainly.toml")
    ] = None,
    model: ModelOption = DEFAULT_MODEL,
    no_model: Annotated[
        bool, typer.Option("--no-model", help="Use only the lexicon: fast, strict and read-only.")
    ] = False,
    format: FormatOption = Format.TEXT,
    min_confidence: ConfidenceOption = None,
    diff: DiffOption = False,
    write: WriteOption = False,
    interactive: InteractiveOption = False,
    check: CheckOption = False,
) -> None:
    """Find hard phrases in your own writing, and suggest simpler ones that fit the sentence."""
    if no_model:
        if diff or write or interactive:
            raise PlainlyError("--no-model cannot change text: only the model can check a change")
        gc.disable()  # This allocates millions of objects, and no cycles.
    from plainly.suggestions.project import find_settings_file
    from plainly.suggestions.suggester import Suggester, apply_suggestions

    review = Review(format, diff, write, interactive, check)
    files = review.read_files(paths)
    settings_files = {file.path: settings or find_settings_file(file.path) for file in files}
    create_suggester = partial(
        Suggester,
        home,
        min_confidence=min_confidence,
        model=None if no_model else model,
        lexicons=lexicons or (),
        on_notice=cache(log_notice),  # Each notice is printed once.
    )
    suggesters = {path: create_suggester(settings=path) for path in set(settings_files.values())}

    def find_changes(file: TextFile, on_progress: Callable[[int], None]) -> list[Suggestion]:
        suggester = suggesters[settings_files[file.path]]
        return suggester.suggest(file.text, markdown=file.markdown, on_progress=on_progress)

    review.process_files(files, find_changes, apply_suggestions, _describe_suggestion)


def _describe_suggestion(suggestion: Suggestion) -> str:
    change = f"{' '.join(suggestion.source.split())} → {', '.join(suggestion.targets)}"
    return (
        f"{change} ({suggestion.confidence:.2f}, {suggestion.origin}{', safe' * suggestion.safe})"
    )
