"""A user's text, as both suggestions and articles see it."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple

from .encoding import replace_surrogates
from .markup import MIN_WRAPPED_LINE_LENGTH, Span, is_markdown, is_unfinished_line, mask_markup
from .sentences import split_sentences
from .tokenizer import FILLER

_LINE_BREAK = re.compile(r"\r\n?|\n")
_BREAK_BEFORE_CAPITAL = re.compile(rf"[\r\n]\s*+(?={FILLER}*+[A-Z])")


class Position(NamedTuple):
    """A line and a column, counted from 1 in characters."""

    line: int
    column: int


class Document:
    """Plain text or Markdown, with its prose located by character offsets.

    Args:
        text: The text, which may contain surrogate escapes.
        markdown: Whether it is Markdown. By default this is detected from the text.

    Attributes:
        prose: `text` at the same length, with markup masked as `mask_markup` describes.
        paragraphs: The paragraphs, headings, list items and table cells.
        blocks: The same, split after each line that was ended on purpose. No sentence spans two.
    """

    def __init__(self, text: str, markdown: bool | None = None) -> None:
        self.text = text
        self.markdown = is_markdown(text) if markdown is None else markdown
        prose, self.paragraphs = mask_markup(text, self.markdown)
        self.prose = replace_surrogates(prose).replace("’", "'")
        self.blocks = [
            part for block in self.paragraphs for part in self._split_at_short_lines(block)
        ]

    @cached_property
    def sentences(self) -> list[Span]:
        spaced, spans = re.sub(r"[^\S ]", " ", self.prose), []
        for start, end, is_heading, _ in self.blocks:
            for sentence in split_sentences(spaced[start:end]):
                spans.append(Span(start, start + len(sentence), is_heading))
                start += len(sentence) + 1
        return spans

    def get_position(self, offset: int) -> Position:
        line = bisect_right(self._line_starts, offset)
        return Position(line, offset - self._line_starts[line - 1] + 1)

    def get_sentence_prefix(self, offset: int, max_length: int) -> str:
        """Return up to `max_length` characters of prose between a sentence's start and `offset`."""
        return self.prose[max(self.get_sentence(offset).start, offset - max_length) : offset]

    def get_sentence(self, offset: int) -> Span:
        """Return the last sentence that starts at or before `offset`, or else an empty span."""
        index = bisect_right(self.sentences, offset, key=attrgetter("start")) - 1
        return self.sentences[index] if index >= 0 else Span(offset, offset)

    @cached_property
    def _line_starts(self) -> list[int]:
        after_breaks = (match.end() for match in _LINE_BREAK.finditer(self.text))
        return [int(self.text.startswith("\ufeff")), *after_breaks]

    def _split_at_short_lines(self, block: Span) -> Iterator[Span]:
        """Split after a short, complete line that precedes a capital, such as a title."""
        start = block.start
        for match in _BREAK_BEFORE_CAPITAL.finditer(self.prose, block.start, block.end):
            window = self.prose[max(start, match.start() - MIN_WRAPPED_LINE_LENGTH) : match.start()]
            line = _LINE_BREAK.split(window)[-1]
            is_short = len(line) < MIN_WRAPPED_LINE_LENGTH
            # Tokenized text has a space before its stops, which elsewhere marks an ellipsis.
            if line.rstrip().endswith(" .") or (is_short and not is_unfinished_line(line.rstrip())):
                yield block._replace(start=start, end=match.start())
                start = match.end()
        yield block._replace(start=start)
