"""Matching of markup that spans blocks, nests deeply or is never closed."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from plainly.text.tokenizer import PLACEHOLDER

from .inline import OPAQUE_TAGS, SILENT_TAGS

_DELIMITER = re.compile(
    r"\{\{|\}\}|\[\[|\]\]|<!--|-->|\{\||\|\}(?!\})|\|-(?<![^\n]\|-)"
    rf"|</?(?i:({SILENT_TAGS}|{OPAQUE_TAGS}|table))\b(?:[^<>\n]*+>)?"
)
_OPENER_OF = {"}}": "{{", "]]": "[[", "-->": "<!--", "|}": "{|"}
_NESTABLE = frozenset(("{{", "[[", "{|", "table"))
_SILENT = frozenset(("<!--", *SILENT_TAGS.split("|")))
_PREFIX = re.compile(r"\w{1,30}:(?! )")  # as in a link to a file
# A row opens a table if none is open, since a template may have opened it.
_ROW = "|-"
_TABLES = ("{|", _ROW, "table")


class Delimiter(NamedTuple):
    kind: str
    opens: bool
    start: int
    end: int


def has_delimiter_characters(text: str) -> bool:
    """Return false if `find_delimiters` would find nothing. This test is much faster."""
    has_bracket = "{" in text or "}" in text or "[" in text or "]" in text
    return has_bracket or "<" in text or ">" in text or _ROW in text


def find_delimiters(text: str) -> Iterator[Delimiter]:
    """Yield the openers and closers of templates, links, tables, comments and tags."""
    for match in _DELIMITER.finditer(text):
        mark = match[0]
        if match[1]:
            yield Delimiter(match[1].lower(), mark[1] != "/", *match.span())
        else:
            yield Delimiter(_OPENER_OF.get(mark, mark), mark not in _OPENER_OF, *match.span())


def find_outermost_pairs(delimiters: Iterable[Delimiter]) -> list[tuple[int, int]]:
    """Return the indexes of each opener and its closer, for pairs that no other pair encloses."""
    pairs: list[tuple[int, int]] = []
    stack: list[tuple[str, int]] = []
    open_count: Counter[str] = Counter()
    for index, (kind, opens, _, _) in enumerate(delimiters):
        if kind == _ROW and open_count["{|"]:
            continue
        kind = "{|" if kind == _ROW else kind
        if opens:
            stack.append((kind, index))
            open_count[kind] = open_count[kind] + 1 if kind in _NESTABLE else 1
        elif open_count[kind] > 0:
            while True:
                opened, first = stack.pop()
                open_count[opened] = max(open_count[opened] - 1, 0)
                if opened == kind:
                    break
            while pairs and pairs[-1][0] > first:
                pairs.pop()
            pairs.append((first, index))
    return pairs


def drop_nested(text: str) -> str:
    """Drop matched markup with its content, and the part of a line that unmatched markup spans."""
    delimiters = list(find_delimiters(text))
    kept: list[str] = []
    position = 0
    for first, last in find_outermost_pairs(delimiters):
        kept += text[position : delimiters[first].start], _get_replacement(text, delimiters[first])
        position = delimiters[last].end
    kept.append(text[position:])
    return "\n".join(map(_drop_unmatched, "".join(kept).split("\n")))


def _get_replacement(text: str, opener: Delimiter) -> str:
    if opener.kind in _SILENT or (opener.kind == "[[" and _PREFIX.match(text, opener.end)):
        return ""
    return "\n\n" if opener.kind in _TABLES else PLACEHOLDER


def _drop_unmatched(line: str) -> str:
    """Replace text after an unclosed opener or before an unopened closer with a placeholder."""
    start = 0
    for kind, opens, first, last in find_delimiters(line):
        if kind == _ROW or (kind == "[[" and not (opens and _PREFIX.match(line, last))):
            continue  # A broken link keeps its words. `lines` handles the brackets, and rows.
        if opens:
            return PLACEHOLDER * (start > 0) + line[start:first] + PLACEHOLDER
        start = last
    return PLACEHOLDER + line[start:] if start else line
