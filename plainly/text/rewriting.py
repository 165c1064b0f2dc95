"""Changes to a user's text: replacement of spans, a diff of the result, and saving it."""

import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from plainly.errors import PlainlyError
from plainly.files import write_atomically

from .document import Document
from .encoding import encode_text
from .indefinite_article import choose_indefinite_article, is_labelled_noun
from .tokenizer import FILLER, GAP_CHARACTERS

DIFF_CONTEXT_LINES = 3
_MAX_MARKUP_LENGTH = 200
# An indefinite article, and the gaps and opening punctuation before the next word.
_PRECEDING_ARTICLE = re.compile(
    rf"""(?i)(?<![^{GAP_CHARACTERS}("'“‘|—])(an?)(?=[*_{FILLER}]*\s)[{GAP_CHARACTERS}("'“‘]++\Z"""
)
_NO_FINAL_NEWLINE = "\n\\ No newline at end of file\n"
_DIFF_LINE = re.compile(r"[^\n]*\n|[^\n]+")


class Replacement(NamedTuple):
    start: int
    end: int
    text: str

    def shift_by(self, distance: int) -> Replacement:
        return Replacement(self.start + distance, self.end + distance, self.text)


@dataclass(frozen=True)
class Change:
    """A proposal to replace `source`, which is as it is written, with one of `targets`, best first.

    `line` and `column` count from 1, and `offset` from 0, all in characters.

    Attributes:
        confidence: The probability that the first target is right in this sentence.
        safe: Whether it is applied without confirmation.
    """

    line: int
    column: int
    offset: int
    source: str
    targets: list[str]
    confidence: float
    safe: bool = False


def list_replacements(changes: Iterable[Change]) -> list[Replacement]:
    """Return each change's first target as a replacement, in the order of the text."""
    spans = ((c.offset, c.offset + len(c.source), c.targets[0]) for c in changes)
    return sorted(map(Replacement._make, spans))


def match_case(phrase: str, original: str) -> str:
    """Return `phrase` in the letter case of `original`: lower, upper or capitalized."""
    if original.islower():
        return phrase
    return phrase.upper() if original.isupper() else phrase[:1].upper() + phrase[1:]


def replace_spans(text: str, replacements: Iterable[Replacement]) -> str:
    """Apply replacements that are in order and do not overlap."""
    parts, cursor = [], 0
    for start, end, new in replacements:
        parts += text[cursor:start], new
        cursor = end
    return "".join(parts) + text[cursor:]


def replace_phrases(
    text: str, replacements: Sequence[Replacement], markdown: bool | None = None
) -> str:
    """Apply `replace_spans`, and correct each a or an that precedes or ends a new phrase."""
    document, shift = Document(replace_spans(text, replacements), markdown), 0
    corrections: set[Replacement | None] = set()
    for start, end, phrase in replacements:
        corrections.add(_correct_article(document, start + shift))
        shift += len(phrase) - (end - start)
        if phrase.lower().endswith((" a", " an")):
            corrections.add(_correct_article(document, end + shift + 1))
    return replace_spans(document.text, sorted(filter(None, corrections)))


def _correct_article(document: Document, offset: int) -> Replacement | None:
    prefix = document.get_sentence_prefix(offset, _MAX_MARKUP_LENGTH)
    if not (match := _PRECEDING_ARTICLE.search(prefix)):
        return None
    following = document.prose[offset : offset + _MAX_MARKUP_LENGTH]
    old, new = match[1], choose_indefinite_article(following)
    is_upper = old == "AN" or (old == "A" and following.lstrip().partition(" ")[0].isupper())
    previous = prefix[: match.start()].rstrip().rpartition(" ")[2]
    if (old == "A" and not is_upper and previous[-1:].isalnum()) or (
        old == "a" and is_labelled_noun(previous)
    ):
        return None  # the letter, as in "plan A"
    start = offset - len(prefix) + match.start()
    return Replacement(start, start + len(old), new.upper() if is_upper else old[0] + new[1:])


def format_diff(name: str, text: str, new_text: str, replacements: Sequence[Replacement]) -> str:
    """Return the effect of `replacements` as a unified diff, in linear time, unlike difflib."""
    new = _DIFF_LINE.findall(new_text)
    # The old lines of each new line. There are several where a phrase spanned a line break.
    joined = {
        start + match.end()
        for start, end, _ in replacements
        for match in re.finditer("\n", text[start:end])
    }
    old: list[list[str]] = []
    for line in _DIFF_LINE.finditer(text):
        if line.start() not in joined:
            old.append([])
        old[-1].append(line[0])
    hunks: list[list[int]] = []
    for index in (index for index, line in enumerate(new) if old[index] != [line]):
        start = max(0, index - DIFF_CONTEXT_LINES)
        end = min(len(new), index + DIFF_CONTEXT_LINES + 1)
        if hunks and start <= hunks[-1][1]:
            hunks[-1][1] = end
        else:
            hunks.append([start, end])
    old_starts = list(accumulate(map(len, old), initial=0))
    output = [f"--- {name}\t\n", f"+++ {name}\t\n"] if hunks else []
    for start, end in hunks:
        old_range = f"{old_starts[start] + 1},{old_starts[end] - old_starts[start]}"
        output.append(f"@@ -{old_range} +{start + 1},{end - start} @@\n")
        for before, after in zip(old[start:end], new[start:end], strict=True):
            output += (
                [f" {after}"]
                if before == [after]
                else [*(f"-{line}" for line in before), f"+{after}"]
            )
    return "".join(line if line[-1] == "\n" else line + _NO_FINAL_NEWLINE for line in output)


def require_writable(path: Path) -> Path:
    """Return the file that `path` names, or raise `PlainlyError` if it cannot be replaced."""
    file = path.resolve()
    if not (file.is_file() and file.stat().st_mode & 0o222 and os.access(file, os.W_OK)):
        raise PlainlyError(f"{path} is read-only, or not a file.")
    if not os.access(file.parent, os.W_OK):
        raise PlainlyError(f"{path} is in a read-only directory.")
    return file


def save_text(path: Path, old: str, new: str) -> None:
    """Replace a file's text atomically, keeping its mode and any symbolic link to it.

    Raises:
        PlainlyError: The file is read-only, or no longer holds `old`.
    """
    file = require_writable(path)
    with write_atomically(file) as temp_path:
        temp_path.write_bytes(encode_text(new))
        if file.read_bytes() != encode_text(old):
            raise PlainlyError(f"{path} changed while it was read, so it was not written.")
