"""The interface of commands that propose changes to files: lines, JSON, a diff, or writing."""

import json
import sys
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from plainly.errors import PlainlyError
from plainly.models import MODEL_VARIABLE
from plainly.text.encoding import STANDARD_INPUT, encode_text, replace_surrogates

from .options import Format
from .output import log_notice, strip_control_characters

if TYPE_CHECKING:
    from plainly.text.rewriting import Change
    from plainly.text.text_files import TextFile

# Less text than this is finished before a progress bar would help.
_MIN_PROGRESS_LENGTH = 10_000
_CONTEXT_LENGTH = 60

FilesArgument = Annotated[
    list[Path],
    typer.Argument(metavar="FILE...", help="Text, Markdown or directories; - is standard input."),
]
ModelOption = Annotated[
    str, typer.Option(envvar=MODEL_VARIABLE, help="The language model: a name or a directory.")
]
ConfidenceOption = Annotated[
    float | None, typer.Option(min=0, max=1, help="The lowest confidence to report.")
]
DiffOption = Annotated[bool, typer.Option("--diff", help="Print what --write would change.")]
WriteOption = Annotated[bool, typer.Option("--write", help="Apply the safe changes.")]
InteractiveOption = Annotated[
    bool, typer.Option("--interactive", help="Ask about each change, and apply those you choose.")
]
CheckOption = Annotated[
    bool, typer.Option("--check", help="Exit with status 1 if there is anything to report.")
]


@dataclass(frozen=True)
class Review:
    """What to do with the changes that a command finds."""

    format: Format
    diff: bool
    write: bool
    interactive: bool
    check: bool

    def read_files(self, paths: Sequence[Path]) -> list[TextFile]:
        """Check the options and every file before any is changed, or raise `PlainlyError`."""
        from plainly.text.rewriting import require_writable
        from plainly.text.text_files import read_text_files

        if self.diff + self.interactive + (self.format is Format.JSON) > 1:
            raise PlainlyError("choose one of --diff, --interactive and --format json")
        if (self.write or self.interactive) and STANDARD_INPUT in paths:
            raise PlainlyError("standard input cannot be changed. Name a file, or use --diff.")
        files = read_text_files(paths)
        for file in files if self.write or self.interactive else ():
            require_writable(file.path)
        return files

    def process_files[C: Change](
        self,
        files: Sequence[TextFile],
        find_changes: Callable[[TextFile, Callable[[int], None]], list[C]],
        apply_changes: Callable[..., str],
        describe_change: Callable[[C], str],
    ) -> None:
        """Report or apply the changes to each file, and exit.

        Args:
            files: The result of `read_files`.
            find_changes: Receives a file, and a function to call with the offset that it reached.
            apply_changes: Returns a text with changes applied, as `apply_suggestions` does.
            describe_change: Returns the text that follows a change's position in the output.
        """
        from plainly.text.rewriting import format_diff, list_replacements, save_text

        results, records, has_quit = _find_all(files, find_changes), [], False
        for (path, text, markdown), found in zip(files, results, strict=True):
            accepted = [change for change in found if change.safe]
            if self.interactive:
                accepted = accepted if self.write else []
                others = [change for change in found if not (self.write and change.safe)]
                has_quit = has_quit or not _prompt_changes(
                    path, text, others, describe_change, accepted
                )
            new = text
            if accepted and (self.write or self.interactive or self.diff):
                new = apply_changes(text, accepted, markdown=markdown)
            if new != text and (self.write or self.interactive):
                save_text(path, text, new)
            if self.format is Format.JSON:
                records += ({"file": str(path), **asdict(change)} for change in found)
            elif self.diff:
                _print_text(format_diff(str(path), text, new, list_replacements(accepted)))
            elif not self.interactive:
                shown = (
                    [replace(c, targets=c.targets[:1]) for c in accepted] if self.write else found
                )
                _print_text("".join(f"{_format_line(path, c, describe_change)}\n" for c in shown))
        if self.format is Format.JSON:
            print(json.dumps(records))
        sys.stdout.flush()
        unsafe_count = sum(not change.safe for found in results for change in found)
        if unsafe_count and (self.write or self.diff) and not self.interactive:
            log_notice(f"changes that need your choice: {unsafe_count:,}. See --interactive.")
        raise typer.Exit(int(self.check and any(results)))


def _find_all[C](
    files: Sequence[TextFile], find_changes: Callable[[TextFile, Callable[[int], None]], list[C]]
) -> list[list[C]]:
    total = sum(len(file.text) for file in files)
    if total < _MIN_PROGRESS_LENGTH or not sys.stderr.isatty():
        return [find_changes(file, lambda _: None) for file in files]
    from ..progress import ProgressDisplay

    results, position = [], 0

    def report_offset(offset: int) -> None:
        nonlocal position
        advance_bar(offset - position)
        position = offset

    with ProgressDisplay() as progress:
        advance_bar = progress.add_task("Reading", total)
        for file in files:
            position = 0
            results.append(find_changes(file, report_offset))
            report_offset(len(file.text))
    return results


def _prompt_changes[C: Change](
    path: Path, text: str, changes: list[C], describe_change: Callable[[C], str], accepted: list[C]
) -> bool:
    """Add the changes that the user chooses to `accepted`. Return false if the user quit."""
    for change in changes:
        start, end = change.offset, change.offset + len(change.source)
        before, source, after = (
            strip_control_characters(replace_surrogates(part))
            for part in (
                text[:start][-_CONTEXT_LENGTH:],
                change.source,
                text[end:][:_CONTEXT_LENGTH],
            )
        )
        typer.echo(f"\n{_format_line(path, change, describe_change)}")
        typer.echo(f"  {before}{typer.style(f'[{source}]', bold=True)}{after}")
        targets = {str(number): target for number, target in enumerate(change.targets, 1)}
        menu = ", ".join(f"{key} {target!r}" for key, target in targets.items())
        answer = None
        while answer not in (*targets, "", "q"):
            typer.echo(f"  {menu}, Enter to skip, q to save and quit: ", nl=False)
            answer = (sys.stdin.readline() or "q").strip().lower()
        if answer == "q":
            return False
        if answer:
            accepted.append(replace(change, targets=[targets[answer]]))
    return True


def _format_line[C: Change](path: Path, change: C, describe_change: Callable[[C], str]) -> str:
    return strip_control_characters(
        f"{path}:{change.line}:{change.column}: {describe_change(change)}"
    )


def _print_text(text: str) -> None:
    sys.stdout.buffer.write(encode_text(text))
