"""Conversion of any well-formed export to the canonical XML that `TagScanner` can split.

Canonical XML is what MediaWiki writes: UTF-8 without CDATA, comments, namespace prefixes or white
space in end tags. It is only checked. Any other XML is parsed by expat and serialized again.
"""

import re
from collections import Counter
from collections.abc import Iterator
from html import escape
from itertools import chain
from xml.parsers import expat

from .containers import BLOCK_BYTES, MalformedDumpError
from .scanner import MAX_TAG_BYTES, SEARCH_BYTES, remove_invalid_characters

_MAX_PROLOG_BYTES = 1024
_MAX_DEPTH = 100
_CANONICAL_START = re.compile(rb"(?:\xef\xbb\xbf)?(?:<\?xml[^<>]*>)?\s*<mediawiki[\s>]")
_OTHER_ENCODING = re.compile(rb"""(?is).{0,3}\0|.{0,3}<\?xml[^>]*encoding\s*=\s*["'](?!utf-?8)""")
_NON_CANONICAL = re.compile(rb"<(?:/\w*+[\s:]|[!?]|logitem|siteinfo\s*/)")


class NonCanonicalXmlError(Exception):
    """The file must be read again, through `normalize_xml`."""


def require_canonical_xml(blocks: Iterator[bytes]) -> Iterator[bytes]:
    """Yield `blocks`, and raise `NonCanonicalXmlError` before the first that is not canonical."""
    prolog = _read_prolog(blocks)
    if _OTHER_ENCODING.match(prolog) or not (root := _CANONICAL_START.match(prolog)):
        raise NonCanonicalXmlError
    start, tail = root.end(), b""
    for block in chain([prolog], blocks):
        if _NON_CANONICAL.search(tail + block[start : start + MAX_TAG_BYTES]):
            raise NonCanonicalXmlError
        tail = (tail + block[max(start, len(block) - MAX_TAG_BYTES) :])[-MAX_TAG_BYTES:]
        while (start := block.find(b"<", start)) >= 0:  # Skips long text, as `find_tag` does.
            if _NON_CANONICAL.search(block, start, start + SEARCH_BYTES + MAX_TAG_BYTES):
                raise NonCanonicalXmlError
            start += SEARCH_BYTES
        yield block
        start = 0


def normalize_xml(blocks: Iterator[bytes], counts: Counter[str]) -> Iterator[bytes]:
    """Yield canonical XML without log items. Invalid characters in UTF-8 are added to `counts`.

    Raises:
        MalformedDumpError: The XML is not a well-formed export, or declares entities.
    """
    prolog, serializer = _read_prolog(blocks), _Serializer()
    blocks = chain([prolog], blocks)
    if not _OTHER_ENCODING.match(prolog):
        blocks = _iter_valid_blocks(blocks, counts)
    for block in chain(filter(None, blocks), [b""]):
        try:
            serializer.parser.Parse(block, not block)
        except expat.ExpatError as error:
            yield serializer.pop_output()  # So that the caller knows which page was reached.
            cause = f"{expat.ErrorString(error.code)}, on line {error.lineno:,}"
            if not serializer.has_root:
                raise MalformedDumpError(f"not a MediaWiki XML dump ({cause})") from None
            problem = "malformed XML" if block else "the file is cut off"
            raise MalformedDumpError(f"{problem} ({cause})") from None
        except (LookupError, ValueError) as error:
            raise MalformedDumpError(f"its encoding cannot be read ({error})") from None
        yield serializer.pop_output()


def _read_prolog(blocks: Iterator[bytes]) -> bytes:
    prolog = b""
    while len(prolog) < _MAX_PROLOG_BYTES and (block := next(blocks, None)) is not None:
        prolog += block
    return prolog


def _iter_valid_blocks(blocks: Iterator[bytes], counts: Counter[str]) -> Iterator[bytes]:
    """Split at white space or tags, so that no character or reference spans two blocks."""
    rest = b""
    for block in blocks:
        rest += block
        end = max(map(rest.rfind, b"< \n"))
        end = len(rest) if len(rest) - end > 2 * BLOCK_BYTES else max(end, 0)
        yield remove_invalid_characters(rest[:end], counts)
        rest = rest[end:]
    yield remove_invalid_characters(rest, counts)


class _Serializer:
    def __init__(self) -> None:
        self.has_root = False
        self._parts: list[str] = []
        self._open_tags: list[str] = []
        self.parser = expat.ParserCreate(namespace_separator=" ")
        self.parser.buffer_text = True
        self.parser.StartElementHandler = self._write_start_tag
        self.parser.EndElementHandler = self._write_end_tag
        self.parser.CharacterDataHandler = self._write_text
        self.parser.EntityDeclHandler = self._reject_entity

    def pop_output(self) -> bytes:
        parts, self._parts = self._parts, []
        return "".join(parts).encode()

    def _write_start_tag(self, name: str, attributes: dict[str, str]) -> None:
        tag = name.rpartition(" ")[2]
        if not self.has_root and tag != "mediawiki":
            raise MalformedDumpError("not a MediaWiki XML dump: it does not start with <mediawiki>")
        if len(self._open_tags) > _MAX_DEPTH:
            raise MalformedDumpError(f"malformed XML (elements nest over {_MAX_DEPTH} deep)")
        self.has_root = True
        self._open_tags.append(tag)
        pairs = (f' {key}="{escape(value)}"' for key, value in attributes.items() if " " not in key)
        self._write_xml(f"<{tag}{''.join(pairs)}>")

    def _write_end_tag(self, _name: str) -> None:
        self._write_xml(f"</{self._open_tags[-1]}>")
        self._open_tags.pop()

    def _write_text(self, text: str) -> None:
        if len(self._open_tags) > 1:
            self._write_xml(escape(text, quote=False).replace("\r", "&#13;"))

    def _write_xml(self, xml: str) -> None:
        if "logitem" not in self._open_tags:
            self._parts.append(xml)

    def _reject_entity(self, *_: object) -> None:
        raise MalformedDumpError("it declares entities, which no dump does")
