"""Separation of prose from markup in Markdown and plain text, with pyromark's CommonMark parser."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import pyromark

from .tagger import get_usual_tag
from .tokenizer import FILLER, MARKER, PLACEHOLDER

MARKDOWN_SUFFIXES = frozenset({".md", ".markdown", ".mdown", ".mkd", ".qmd", ".rmd"})
# A shorter line was ended deliberately, rather than wrapped.
MIN_WRAPPED_LINE_LENGTH = 45
# A capitalized line with more words is a sentence, and so is a lower-case one with half as many.
_MAX_HEADING_WORDS = 10

_OPTIONS = (
    pyromark.Options.ENABLE_TABLES
    | pyromark.Options.ENABLE_FOOTNOTES
    | pyromark.Options.ENABLE_STRIKETHROUGH
    | pyromark.Options.ENABLE_TASKLISTS
    | pyromark.Options.ENABLE_WIKILINKS
)
_INLINE_CONTAINERS = frozenset({"Emphasis", "Strong", "Strikethrough", "Link", "Image"})
_MARKDOWN_EVIDENCE = re.compile(
    r"^\ufeff?(?: {0,3}(?:```|~~~)|#(?:#{2,5})? \S|## [A-Z][^\n.#]{0,60}(?<!\r)\r?\n\r?\n)"
    r"|\]\([^\s()]{1,2000}\)",
    re.MULTILINE,
)
_FRONT_MATTER = re.compile(
    r"(?ms)\n?(?:(---|\+\+\+)\s*\n(?:#[^\n]*\n\s*)*[\w\"'-]+ ?[:=].*?\n(?:\1|\.\.\.)"
    r"|\{\s*\n.*?\n\})[ \t]*\r?$"
)
_LINE_WITH_MARKER = re.compile(rf"(?m)^[ \t>]*+((?:[-*+]|\d+[.)])[ \t]+)?(?={MARKER}\s)")
_TEX_QUOTE = re.compile(r"(?<!`)``(?=[^`]{0,2000}'')")
_CODE_TAG = re.compile(r"(?i)<(/?)(?:(code|kbd|samp|tt)|script|style|pre|textarea)[\s>]")
# Syntax that CommonMark treats as text, by a substring whose absence saves the search.
_EXTRA_SYNTAX = {
    "<!--": re.compile(r"(?s)<!--.*?(?:-->|\Z)"),
    "\\begin": re.compile(r"(?s)\\begin\{([\w*]+)\}(?:(?!\\begin\{\1\}).)*?(?:\\end\{\1\}|\Z)"),
    "\\": re.compile(
        r"(?s)\\\(.{1,500}?\\\)|\\[A-Za-z]++\*?(?:\[[^\[\]]*+\]|\{(?:[^{}]++|\{[^{}]*+\})*+\})*+"
    ),
    "{": re.compile(r"\$?\{(?:[^{}]++|\{(?:[^{}]++|\{[^{}]*+\})*+\})*+\}"),
    "%": re.compile(r"%\(\w+\)\w|%\w+%|<%[^%]*+%>"),
    "<<": re.compile(r"<<[^<>]*+>>"),
    "$": re.compile(r"\$\$[^$]{1,2000}+\$\$|\$(?=[^$\n]{0,200}[_^=])[^\s\d$][^$\n]{0,200}+\$"),
    ":::": re.compile(r":::+ ?[\w-]+"),
    "[": re.compile(r"(?<=\])\[[^\[\]\n]*+\]|\[\^[^\[\]\s]++\]"),
    "&": re.compile(r"&#?\w{2,32};"),
    "://": re.compile(r"(?<![\w.+-])[A-Za-z][\w+.-]*+://[^\s<>]*[^\s<>.,;:!?'\")\]*_~]"),
    "www.": re.compile(r"(?<![\w.+-])www\.[^\s<>]*[^\s<>.,;:!?'\")\]*_~]"),
    "@": re.compile(r"(?<![\w.+-])[\w.+-]++@[\w-]++(?:\.[\w-]++)+"),
}


class Span(NamedTuple):
    """A range of character offsets."""

    start: int
    end: int
    is_heading: bool = False
    is_quotation: bool = False


def is_markdown(text: str, path: Path | None = None) -> bool:
    """Return whether `path` has a Markdown suffix, or `text` has a heading, a fence or a link."""
    has_suffix = path is not None and path.suffix.lower() in MARKDOWN_SUFFIXES
    return has_suffix or _MARKDOWN_EVIDENCE.search(text) is not None


def mask_markup(text: str, markdown: bool) -> tuple[str, list[Span]]:
    """Return `text` at the same length without its markup, and the blocks that hold prose.

    Code, URLs and the like become `PLACEHOLDER` and `FILLER`, other inline markup becomes `FILLER`,
    and block markup becomes spaces. Indentation and math are markup only if `markdown` is true.
    """
    parts: list[str] = []
    blocks: list[Span] = []
    cursor, block_start, is_heading, gap, code_tag = 0, None, False, " ", None
    quote_depth = 0
    for kind, name, start, end in _iter_events(_prepare_source(text, markdown), markdown):
        if kind == "block":
            if block_start is not None:
                blocks.append(Span(block_start, cursor, is_heading, quote_depth > 0))
            quote_depth += (name == "BlockQuote") - (name == "/BlockQuote")
            block_start, is_heading, gap = None, name == "Heading", " "
            code_tag = None if code_tag and code_tag[2] else code_tag
            continue
        offset = end if kind == "close" else start
        if offset < cursor:
            continue
        skipped = text[cursor:offset]
        filler = FILLER if kind == "close" else gap
        parts.append(skipped if skipped == "\\" else filler * len(skipped))
        block_start = offset if block_start is None else block_start
        cursor, gap = offset, FILLER if kind == "open" else " "
        if kind in ("open", "close"):
            continue
        if kind == "html" and (tag := _CODE_TAG.match(text, start, end)):
            kind, code_tag = ("html", None) if tag[1] else ("opaque", tag)
        if kind == "opaque":
            parts.append(PLACEHOLDER.ljust(end - start, FILLER))
        else:
            parts.append(FILLER * (end - start) if code_tag or kind == "html" else text[start:end])
        cursor = end
    prose = "".join(parts).ljust(len(text))
    for trigger, pattern in _EXTRA_SYNTAX.items():
        if trigger in prose:
            prose = pattern.sub(lambda match: PLACEHOLDER.ljust(len(match[0]), FILLER), prose)
    return prose, blocks


def _iter_events(source: str, markdown: bool, base: int = 0) -> Iterator[tuple[str, str, int, int]]:
    """Yield (kind, element, start, end). Kinds: block, open, close, text, html and opaque."""
    options = _OPTIONS | pyromark.Options.ENABLE_MATH if markdown else _OPTIONS
    skip_until = 0
    for event, span in pyromark.events_with_range(source, options=options):
        start, end = span["start"], span["end"]
        if end <= skip_until:
            continue
        kind, value = _unpack_variant(event)
        name, details = _unpack_variant(value) if kind in ("Start", "End") else ("", {})
        # The text of an autolink, a wikilink or a shortcut link is also its target.
        if (
            kind == "Start"
            and name in ("Link", "Image")
            and details["link_type"] not in ("Inline", "Reference")
        ):
            kind, skip_until = "opaque", end
        elif name in _INLINE_CONTAINERS:
            kind = "open" if kind == "Start" else "close"
        elif name in ("CodeBlock", "HtmlBlock"):
            kind, skip_until, html = "block", end, source[start:end]
            if name == "HtmlBlock" and html.count("<!--") <= html.count("-->"):
                # As one paragraph, the block's tags parse as inline HTML around its text.
                paragraph = "x" + re.sub(r"[\r\n]", " ", html)
                events = _iter_events(paragraph, markdown, base + start - 1)
                yield from ((k, n, max(s, base + start), e) for k, n, s, e in events)
        elif name or kind in ("Rule", "TaskListMarker"):
            name, kind = name if kind == "Start" else f"/{name}", "block"
        else:
            kinds = {
                "Text": "text",
                "SoftBreak": "text",
                "HardBreak": "text",
                "InlineHtml": "html",
                "FootnoteReference": "html",
            }
            kind = kinds.get(kind, "opaque")
        yield kind, name, base + start, base + end


def _unpack_variant(variant: Any) -> tuple[str, Any]:
    return (variant, None) if isinstance(variant, str) else next(iter(variant.items()))


def _prepare_source(text: str, markdown: bool) -> str:
    """Return an ASCII copy of `text` for the parser, so that byte offsets are character offsets."""
    source = (
        re.sub(r"\A\ufeff|\r(?!\n)", "\n", text)
        .replace("•", "-")
        .encode("ascii", "replace")
        .decode()
    )
    if front_matter := _FRONT_MATTER.match(source):
        source = "\n" * front_matter.end() + source[front_matter.end() :]
    parts, cursor = [], 0
    for match in _LINE_WITH_MARKER.finditer(source) if MARKER in source else ():
        if match[1] or _is_marker_line(text, source, match, markdown):
            parts += source[cursor : match.end()], "x" * len(MARKER)
            cursor = match.end() + len(MARKER)
    source = "".join(parts) + source[cursor:]
    if not markdown:
        # Moving indentation before its line break keeps other offsets, and prevents code blocks.
        source = re.sub(r"\A[ \t]+", lambda match: "\n" * len(match[0]), source)
        source = re.sub(r"(\r?\n)([ \t]+)", r"\2\1", source)
        source = _TEX_QUOTE.sub("''", source)
    return source


def _is_marker_line(text: str, source: str, match: re.Match[str], markdown: bool) -> bool:
    """Return whether a line that begins with ## is a sentence with a marker, not a heading."""
    start = match.start()
    end = index if (index := source.find("\n", start)) >= 0 else len(source)
    next_end = index if (index := source.find("\n", end + 1)) >= 0 else len(source)
    line, following = text[match.end() : end].rstrip(), text[end:next_end].strip()
    previous = text[source.rfind("\n", 0, max(start - 1, 0)) + 1 : start].strip() if start else ""
    previous = (
        ""
        if re.match(r"#{1,6} [^#]*\Z", previous) and previous[-1].isalnum() and markdown
        else previous
    )
    if is_unfinished_line(previous):
        return True
    words = line.split()[1:]
    if not words or (words[-1] == MARKER and not following):
        return False
    has_stop = line.rstrip("\"'”’)*_").endswith((".", "!", ",", ";"))
    continues = len(line) >= MIN_WRAPPED_LINE_LENGTH and following[:1].islower()
    is_wrapped = len(previous) >= MIN_WRAPPED_LINE_LENGTH and previous[-1].isalnum()
    has_marker = MARKER in words
    if words[0].lstrip("\"'“‘(*_[")[:1].islower():
        is_long = len(words) > _MAX_HEADING_WORDS // 2
        is_sentence = has_stop or continues or is_wrapped or line.endswith("?")
        return not markdown or is_sentence or has_marker or is_long
    if not markdown:
        return has_stop or continues or is_wrapped
    return (has_stop or continues) and (is_wrapped or has_marker or len(words) > _MAX_HEADING_WORDS)


def is_unfinished_line(line: str) -> bool:
    """Return whether `line` ends where no sentence can."""
    last = line.rpartition(" ")[2]
    return (
        last.endswith(",")
        or last == MARKER
        or get_usual_tag(last) in ("IN", "TO", "CC", "DT", "PRP$")
    )
