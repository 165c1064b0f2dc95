"""Parsing of a page's revisions, with ElementTree.

The text bypasses the XML parser: most of it repeats the previous revision, and `unescape_text` is
applied only to new paragraphs. mwxml's revision reader alone would cost as much as all of mining.
"""

import re
from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime
from html import escape
from typing import NamedTuple

from plainly.drop_reasons import DropReason

from .containers import MalformedDumpError
from .pages import MAX_ID, Page
from .scanner import ElementParser, TagScanner

# Twice MediaWiki's own limit.
MAX_TEXT_BYTES = 4 << 20
_MAX_ELEMENT_BYTES = 16 * MAX_TEXT_BYTES
_TEXT_TAG = re.compile(rb"""<text(?:[^<>"']++|"[^<"]*+"|'[^<']*+')*+>""")
# Wikimedia's exporter writes error-no-model where it could not look the model up.
_WIKITEXT_MODELS = (None, "", "wikitext", "error-no-model")
# The timestamp of a text pair. Tables and edits have null in its place.
NO_TIMESTAMP = datetime.min


class Revision(NamedTuple):
    """A revision's metadata. `skip_reason` is set if its text is unusable; blank text is usable."""

    id: int
    timestamp: datetime
    user: str | None
    comment: str | None
    skip_reason: DropReason | None

    @property
    def known_timestamp(self) -> datetime | None:
        return None if self.timestamp is NO_TIMESTAMP else self.timestamp


def iter_revisions(page: Page, counts: Counter[str]) -> Iterator[tuple[Revision, bytes]]:
    """Yield each revision of `page` in file order, with its text still XML-escaped.

    Invalid characters in the metadata are removed, and added to `counts`.

    Raises:
        MalformedDumpError: A revision is malformed, or lacks a valid id or timestamp.
    """
    scanner, parser = TagScanner(page.iter_blocks()), ElementParser(counts)
    while xml := scanner.read_buffered(b"</revision>") or _read_split_revision(scanner):
        yield _parse_revision(xml, parser)


def _read_split_revision(scanner: TagScanner) -> bytes | None:
    """Read a <revision> that spans blocks. Oversized text is truncated, but stays oversized."""
    chunks: list[bytes] = []
    size = 0
    for chunk in scanner.iter_chunks(b"</revision>"):
        if size > 2 * MAX_TEXT_BYTES and b"<" not in chunk:
            continue
        chunks.append(chunk)
        size += len(chunk)
        if size > _MAX_ELEMENT_BYTES:
            raise MalformedDumpError("malformed XML (a <revision> does not end)")
    xml = b"".join(chunks)
    if not scanner.found and b"<revision" in xml:
        raise MalformedDumpError("malformed XML (a <revision> is not closed)")
    return xml if scanner.found else None


def _parse_revision(xml: bytes, parser: ElementParser) -> tuple[Revision, bytes]:
    start = tag.end() if (tag := _TEXT_TAG.search(xml)) else 0
    end = xml.find(b"<", start)
    text = b""
    if start and xml.startswith(b"</text>", end):
        xml, text = xml[:start] + xml[end:], xml[start:end]
    element = parser.parse_element(xml, "revision")
    try:
        revision_id = int(element.findtext("id", ""))
        timestamp = datetime.fromisoformat(element.findtext("timestamp", "").strip(" \nZ"))
        if timestamp.tzinfo:
            timestamp = timestamp.astimezone(UTC).replace(tzinfo=None)
        if not 0 <= revision_id <= MAX_ID:
            raise ValueError
    except ValueError, OverflowError:
        raise MalformedDumpError("a <revision> has no valid <id> or <timestamp>") from None

    content = element.find("text")
    attributes = {} if content is None else content.attrib
    if content is not None and content.text:  # The text could not bypass the parser.
        text = escape(content.text, quote=False).encode()
    if b"\r" in text:
        text = text.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    skip_reason = None
    if "deleted" in attributes:
        skip_reason = DropReason.TEXT_HIDDEN
    elif not text and attributes.get("bytes", "0") != "0":
        skip_reason = DropReason.TEXT_MISSING
    elif element.findtext("model") not in _WIKITEXT_MODELS:
        skip_reason = DropReason.NOT_WIKITEXT
    elif len(text) > MAX_TEXT_BYTES:
        skip_reason = DropReason.TEXT_TOO_LONG
    author = element.find("contributor")
    user = None
    if author is not None and "deleted" not in author.attrib:
        user = author.findtext("username") or author.findtext("ip") or None
    summary = element.find("comment")
    comment = None if summary is None or "deleted" in summary.attrib else summary.text or None
    return Revision(revision_id, timestamp, user, comment, skip_reason), text
