"""Splitting of XML at tags without parsing it, and parsing of single elements.

Canonical XML has no literal "<" in character data, so a byte search for an end tag is exact.
"""

import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from xml.etree import ElementTree
from xml.etree.ElementTree import Element
from xml.parsers import expat

from plainly.drop_reasons import DropReason
from plainly.text.encoding import decode_text

from .containers import MalformedDumpError

MAX_TAG_BYTES = 32
SEARCH_BYTES = 2048
_INVALID_CHARACTER = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]|([\ud800-\udfff]+)")
_CHARACTER_REFERENCE = re.compile(r"&#(?:x([0-9a-fA-F]{1,8})|([0-9]{1,10}));")
_RARE_ENTITY = re.compile(rb"&(?!lt;|gt;|quot;|amp;)")


def find_tag(xml: bytes, tag: bytes, start: int) -> int:
    """Return `xml.find(tag, start)`. Long text is skipped by a one-byte search, which is faster."""
    while start >= 0:
        if (index := xml.find(tag, start, start + SEARCH_BYTES + MAX_TAG_BYTES)) >= 0:
            return index
        start = xml.find(b"<", start + SEARCH_BYTES)
    return -1


def count_tags(xml: bytes, tag: bytes) -> int:
    """Return `xml.count(tag)`, skipping long text as `find_tag` does."""
    count, start = 0, 0
    while start >= 0:
        count += xml.count(tag, start, start + SEARCH_BYTES + len(tag) - 1)
        start = xml.find(b"<", start + SEARCH_BYTES)
    return count


class TagScanner:
    """Reads blocks of XML from one tag to the next."""

    def __init__(self, blocks: Iterable[bytes]) -> None:
        self._blocks = iter(blocks)
        self._buffer = b""
        self._start = 0
        self._buffer_offset = 0
        self.found = False

    @property
    def offset(self) -> int:
        return self._buffer_offset + self._start

    def iter_chunks(self, tag: bytes) -> Iterator[bytes]:
        """Yield chunks up to the end of `tag` or of the XML, and set `found` to tell which.

        A tag of up to `MAX_TAG_BYTES` is never split between chunks.
        """
        while (index := find_tag(self._buffer, tag, self._start)) < 0:
            block = next(self._blocks, None)
            tail_start = max(self._start, len(self._buffer) - MAX_TAG_BYTES)
            boundary = self._buffer.rfind(b"<", tail_start)
            yield self._read_until(len(self._buffer) if block is None or boundary < 0 else boundary)
            if block is None:
                self.found = False
                return
            self._buffer = self._buffer[self._start :] + block
            self._buffer_offset, self._start = self.offset, 0
        self.found = True
        yield self._read_until(index + len(tag))

    def read_buffered(self, tag: bytes) -> bytes | None:
        """Return everything up to the end of `tag`, or None if the buffer does not contain it."""
        index = find_tag(self._buffer, tag, self._start)
        return self._read_until(index + len(tag)) if index >= 0 else None

    def _read_until(self, end: int) -> bytes:
        start, self._start = self._start, end
        return self._buffer[start:end]


class ElementParser:
    """Parses consecutive elements. They have no prolog, so they cannot declare entities.

    Invalid characters are removed, and added to `counts`.
    """

    def __init__(self, counts: Counter[str]) -> None:
        self._counts = counts
        self._reset_parser()

    def _reset_parser(self) -> None:
        builder = ElementTree.TreeBuilder()
        container = builder.start("holder", {})
        parser = ElementTree.XMLParser(target=builder)
        parser.feed(b"<elements>")
        self._feed = parser.feed
        self._parsed = container[0]

    def parse_element(self, xml: bytes, tag: str) -> Element:
        """Return the last element of `xml`, or raise `MalformedDumpError` unless it is a `tag`."""
        try:
            self._feed(xml)
        except ElementTree.ParseError as error:
            if (valid := remove_invalid_characters(xml, self._counts)) != xml:
                self._reset_parser()
                return self.parse_element(valid, tag)
            raise MalformedDumpError(f"malformed XML ({expat.ErrorString(error.code)})") from None
        element = self._parsed[-1] if len(self._parsed) else None
        if element is None or element.tag != tag or element.find(tag) is not None:
            raise MalformedDumpError(f"malformed XML (a <{tag}> is misplaced or not closed)")
        self._parsed.clear()
        return element


def unescape_text(text: bytes, counts: Counter[str]) -> str:
    """Decode XML character data, or raise `MalformedDumpError`."""
    if b"&" in text:
        if _RARE_ENTITY.search(text):
            xml = b"<text>%b</text>" % text.replace(b">", b"&gt;")
            return ElementParser(counts).parse_element(xml, "text").text or ""
        text = text.replace(b"&lt;", b"<").replace(b"&gt;", b">")
        text = text.replace(b"&quot;", b'"').replace(b"&amp;", b"&")
    try:
        return text.decode()
    except UnicodeDecodeError:
        return _clean_characters(decode_text(text), counts)


def remove_invalid_characters(xml: bytes, counts: Counter[str]) -> bytes:
    """Remove and count the characters that XML forbids, whether literal or as references."""

    def replace_reference(match: re.Match[str]) -> str:
        code = int(match[1], 16) if match[1] else int(match[2])
        character = chr(code) if code <= sys.maxunicode else "\0"
        return character if _INVALID_CHARACTER.match(character) else match[0]

    text = _CHARACTER_REFERENCE.sub(replace_reference, decode_text(xml))
    return _clean_characters(text, counts).encode()


def _clean_characters(text: str, counts: Counter[str]) -> str:
    """Bytes that are not UTF-8 stood for a letter, so they become U+FFFD, which masks its word."""
    text, count = _INVALID_CHARACTER.subn(lambda match: "\ufffd" if match[1] else "", text)
    if count:
        counts[DropReason.INVALID_CHARACTER] += count
    return text
