"""The parts of a document's prose that are not the author's own running text."""

import re
from collections.abc import Iterator
from enum import IntEnum

from .document import Document
from .tokenizer import FILLER

_SWITCH = re.compile(r"(?i)<!--\s*plainly\s*:?\s*(off|on)\s*-->")
_MAX_QUOTATION_LENGTH = 5_000
# An opening double quote that is never closed begins a quotation of several paragraphs.
_QUOTATION = re.compile(
    rf"""(?sx)
      “[^”"]*+ | „[^“”]*+ | «[^»]*+ | ``[^`]*?(?:''|\Z)
    | (?<![\w.,!?)\]"'])"(?!\s)[^"”]*+["”]?
    | (?<![\w.,!?)\]"'])['‘](?=[{FILLER}*_]*+\w)
      (?:(?!\s['‘]\w).){{1,{_MAX_QUOTATION_LENGTH}}}(?<!\s)'(?!\w)
    | ‘[^‘]*+
    """
)
# Words that are mentioned rather than used: in short italics, or introduced or defined as words.
_SHORT_ITALICS = re.compile(r"(?<![\w*])([*_])[^\W_][^\s*_]*+(?:\s+[^\s*_]++){0,2}\1(?![\w*])")
_MENTION = re.compile(
    r"(?i)\b(?:(?:the|a|an) (?:word|term|phrase|verb|noun|adjective|adverb|expression)s?"
    r"|(?:words?|terms?|phrases?|verbs?) (?:like|such as)|called|named|known as|spelled"
    r"|(?:say|write|writing|saying)(?= [\w-]+,? (?:not|instead of|rather than)))"
    r"\s+[\w-]+(?:(?:,|,?\s+(?:and|or|not|instead of|rather than))\s+[\w-]+){0,8}"
)
_DEFINITION = re.compile(r"(?<![\w-])[\w-]++\s++(?:means\b|(?:→|->)\s*+[\w-]++)")
# Lines of code in plain text: an assignment, an import, a prompt, or a block after "::".
_CODE_LINES = re.compile(
    r"(?m)^[ \t]*+(?:[\w.\[\]]++ ?[+-]?= |import [\w.]++\r?$|(?:\$|>>>) ).*+"
    r"|::[ \t\r]*+\n(?:[ \t\r]*+\n)++(?:[ \t]+.*+\n?|\r?\n)++"
)
# In plain text, one marked line must not make a quotation of the thousands that follow it.
_QUOTED_LINE = re.compile(r"(?m)^\ufeff?[ \t]*+>.*+")
_LINK_FRAGMENT = re.compile(r"""(?:\]\(|\]:[ \t]*|href=["']?|\[\[)[^\s#()\]]*+#([^\n)\]"'|>]+)""")
_LABEL = re.compile(r"(\*\*|__)[^*_]{1,60}\1|\[[^\[\]]{1,200}\]")


class Protection(IntEnum):
    NONE = 0
    # Headings, link text and bold labels may be referred to elsewhere, so a person must confirm.
    CONFIRM = 1
    # Quotations, mentioned words, code, linked headings and passages that are switched off.
    SKIP = 2


class ProtectionMap:
    """The `Protection` of each character of a document."""

    def __init__(self, document: Document) -> None:
        self._levels = bytearray(len(document.text))
        for level, spans in (
            (Protection.CONFIRM, _iter_labels(document)),
            (Protection.SKIP, _iter_skipped_spans(document)),
        ):
            for start, end in spans:
                self._levels[start:end] = bytes([level]) * (end - start)

    def get_protection(self, start: int, end: int) -> int:
        """Return the highest `Protection` of the characters from `start` to `end`."""
        return max(self._levels[start:end], default=Protection.NONE)


def _iter_labels(document: Document) -> Iterator[tuple[int, int]]:
    yield from ((block.start, block.end) for block in document.blocks if block.is_heading)
    yield from (match.span() for match in _LABEL.finditer(document.text))


def _iter_skipped_spans(document: Document) -> Iterator[tuple[int, int]]:
    text, prose = document.text, document.prose
    anchors = {_normalize_anchor(fragment) for fragment in _LINK_FRAGMENT.findall(text)}
    for start, end, is_heading, is_quotation in document.paragraphs:
        is_bounded = document.markdown or end - start <= _MAX_QUOTATION_LENGTH
        if (is_quotation and is_bounded) or (
            is_heading and _normalize_anchor(text[start:end]) in anchors
        ):
            yield start, end
        else:
            yield from (match.span() for match in _QUOTATION.finditer(prose, start, end))
    for pattern in (_SHORT_ITALICS, _MENTION, _DEFINITION, _CODE_LINES, _QUOTED_LINE):
        yield from (match.span() for match in pattern.finditer(text))
    off_start = None
    for switch in _SWITCH.finditer(text):
        if switch[1].lower() == "off":
            off_start = switch.start() if off_start is None else off_start
        elif off_start is not None:
            yield off_start, switch.end()
            off_start = None
    if off_start is not None:
        yield off_start, len(text)


def _normalize_anchor(text: str) -> str:
    """Keep only ASCII letters, on which all generators of anchors agree."""
    return re.sub(r"%[0-9a-f]{2}|\]\([^)]*\)|[^a-z]", "", text.lower())
