"""Incremental cleaning of a page's versions: only new blocks are processed."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable
from itertools import accumulate, chain, compress, count, islice
from operator import attrgetter
from typing import NamedTuple

from rapidfuzz.distance import Postfix, Prefix

from plainly.drop_reasons import DropReason
from plainly.text.sentences import split_sentences

from .inline import get_hidden_prefixes, resolve_inline
from .lines import CROSS_REFERENCE, iter_prose_passages
from .nesting import (
    Delimiter,
    drop_nested,
    find_delimiters,
    find_outermost_pairs,
    has_delimiter_characters,
)

MAX_LINES = 50_000
MAX_DELIMITERS = 30_000
MAX_SENTENCES = 30_000
MAX_SENTENCE_CHARACTERS = 2_000
CACHE_BYTES = 48 << 20
# Text up to this size is cheap to clean, so the limits on lines and sentences are not checked.
_SMALL_BYTES = 200_000

# A block ends where a paragraph must: before a blank line, list item, heading or table row.
_BOUNDARY = r"\n(?=[\n*#=]|\|-)"
_BLOCK_END = re.compile(_BOUNDARY.encode())
_LOOKAHEAD = 3
_MIN_INCREMENTAL_BLOCKS = 20
# Estimates of memory use, for `CACHE_BYTES`.
_ENTRY_BYTES, _DELIMITER_BYTES, _POINTER_BYTES = 300, 100, 8
_REDIRECT = re.compile(rb"\s*+#(?:(?i:redirect)|[A-Z\x80-\xff]{4,40})\s*+:?\s*+\[\[")
_CROSS_REFERENCE = re.compile(CROSS_REFERENCE)
_LETTER = re.compile(r"[^\W\d_]")

type Passage = tuple[str, ...]


class LimitExceededError(Exception):
    """A version exceeds a limit. The argument is the `DropReason`."""


class Version(NamedTuple):
    fingerprint: int  # equal for equal wikitext, within one process
    passages: tuple[Passage, ...]
    is_blank: bool = False
    is_redirect: bool = False


class _Block(NamedTuple):
    size: int
    fingerprint: int
    text: str  # with inline markup resolved
    delimiters: tuple[Delimiter, ...]
    sentences: Passage  # valid unless markup spans this block and another


_SIZE, _FINGERPRINT, _TEXT, _DELIMITERS, _SENTENCES = map(attrgetter, _Block._fields)


def clean_wikitext(wikitext: str) -> list[str]:
    """Return the sentences of one text. This is the reference for `WikitextCleaner`."""
    hidden_prefixes = get_hidden_prefixes()
    blocks = [resolve_inline(block, hidden_prefixes) for block in re.split(_BOUNDARY, wikitext)]
    sentences = _extract_sentences(drop_nested("\n\n".join(blocks)))
    return [sentence for sentence in sentences if not get_sentence_drop_reason(sentence)]


class WikitextCleaner:
    """Cleans successive versions, and calls `decode` only on blocks that are not cached."""

    def __init__(
        self,
        decode: Callable[[bytes], str] = bytes.decode,
        namespaces: Iterable[tuple[int, str]] = (),
    ) -> None:
        self.drop_counts: Counter[str] = Counter()
        self._decode = decode
        self._hidden_prefixes = get_hidden_prefixes(tuple(namespaces))
        self._block_cache: dict[bytes, _Block] = {}
        self._span_cache: dict[tuple[int, ...], Passage] = {}
        self._text_cache: dict[str, Passage] = {}
        self._interned_sentences: dict[str, str] = {}
        self._cached_bytes = 0
        self._last_text = b""
        self._last_blocks: list[_Block] = []

    def clean_version(self, text: bytes) -> Version:
        """Return the sentences of `text`, by passage, or raise `LimitExceededError`."""
        if _REDIRECT.match(text):
            return Version(hash(self._decode(text)), (), is_redirect=True)
        if not text or text.isspace():
            return Version(0, (), is_blank=True)
        if len(text) > _SMALL_BYTES and text.count(b"\n") > MAX_LINES:
            raise LimitExceededError(DropReason.TOO_MANY_LINES)
        if self._cached_bytes > CACHE_BYTES:
            self._block_cache.clear()
            self._span_cache.clear()
            self._text_cache.clear()
            self._cached_bytes = 0
        blocks = self._split_blocks(text)
        passages = tuple(filter(None, self._build_passages(blocks)))
        if len(text) > _SMALL_BYTES and sum(map(len, passages)) > MAX_SENTENCES:
            raise LimitExceededError(DropReason.TOO_MANY_SENTENCES)
        return Version(hash(tuple(map(_FINGERPRINT, blocks))), passages)

    def _split_blocks(self, text: bytes) -> list[_Block]:
        """Reuse the previous version's blocks at both ends, and split only the middle."""
        last, old = self._last_text, self._last_blocks
        head, tail, start, end = 0, len(old), 0, len(text)
        if len(old) > _MIN_INCREMENTAL_BLOCKS:
            starts = list(accumulate(map(_SIZE, old), initial=0))
            prefix = Prefix.similarity(last, text)
            suffix = min(Postfix.similarity(last, text), min(len(last), len(text)) - prefix)
            head = max(bisect_left(starts, prefix - _LOOKAHEAD) - 1, 0)
            tail = min(bisect_left(starts, len(last) - suffix + 1), len(old))
            start, end = starts[head], starts[tail] - 1 + len(text) - len(last)
        chunks = _BLOCK_END.split(text[start : end + 1])
        if tail < len(old):
            chunks[-1] = chunks[-1][:-1]  # The final newline was included only for look-ahead.
        known = self._block_cache
        middle = [known.get(chunk) or self._build_block(chunk) for chunk in chunks]
        self._last_text, self._last_blocks = text, old[:head] + middle + old[tail:]
        return self._last_blocks

    def _build_block(self, chunk: bytes) -> _Block:
        wikitext = self._decode(chunk)
        text = resolve_inline(wikitext, self._hidden_prefixes)
        delimiters = ()
        if has_delimiter_characters(text):
            delimiters = tuple(islice(find_delimiters(text), MAX_DELIMITERS + 1))
        if len(delimiters) > MAX_DELIMITERS:
            raise LimitExceededError(DropReason.TOO_MUCH_MARKUP)
        # A block that only gained a link or footnote resolves to a known text.
        if (sentences := self._text_cache.get(text)) is None:
            sentences = self._filter_sentences(drop_nested(text) if delimiters else text)
            self._text_cache[text] = sentences
        block = _Block(len(chunk) + 1, hash(wikitext), text, delimiters, sentences)
        self._block_cache[chunk] = block
        self._cached_bytes += 2 * len(chunk) + _DELIMITER_BYTES * len(delimiters) + _ENTRY_BYTES
        return block

    def _build_passages(self, blocks: list[_Block]) -> list[Passage]:
        """Return each block's sentences. Blocks that share a template or table are merged."""
        passages = list(map(_SENTENCES, blocks))
        unbalanced = list(compress(count(), map(_DELIMITERS, blocks)))
        if len(unbalanced) < 2:
            return passages
        if sum(len(blocks[index].delimiters) for index in unbalanced) > MAX_DELIMITERS:
            raise LimitExceededError(DropReason.TOO_MUCH_MARKUP)
        owners = [index for index in unbalanced for _ in blocks[index].delimiters]
        spans: list[list[int]] = []
        delimiters = (item for index in unbalanced for item in blocks[index].delimiters)
        for first, last in find_outermost_pairs(delimiters):
            if spans and spans[-1][1] == owners[first]:
                spans[-1][1] = owners[last]
            elif owners[first] < owners[last]:
                spans.append([owners[first], owners[last]])
        for first, last in spans:
            span = blocks[first : last + 1]
            key = tuple(map(_FINGERPRINT, span))
            if key not in self._span_cache:
                text = drop_nested("\n\n".join(map(_TEXT, span)))
                self._span_cache[key] = self._filter_sentences(text)
                self._cached_bytes += _POINTER_BYTES * len(key) + _ENTRY_BYTES
            passages[first : last + 1] = [self._span_cache[key]] + [()] * (last - first)
        return passages

    def _filter_sentences(self, text: str) -> Passage:
        """Return the usable sentences of `text`, interned across versions."""
        kept: list[str] = []
        known = self._interned_sentences
        sentences = _extract_sentences(text)
        if len(sentences) > MAX_SENTENCES:
            raise LimitExceededError(DropReason.TOO_MANY_SENTENCES)
        for sentence in sentences:
            if sentence in known:
                kept.append(known[sentence])
            elif reason := get_sentence_drop_reason(sentence):
                self.drop_counts[reason] += 1
            else:
                known[sentence] = sentence
                kept.append(sentence)
        return tuple(kept)


def _extract_sentences(text: str) -> list[str]:
    return list(chain.from_iterable(map(split_sentences, iter_prose_passages(text))))


def get_sentence_drop_reason(sentence: str) -> DropReason | None:
    """Return why `sentence` is not prose to mine, or None if it is."""
    if len(sentence) > MAX_SENTENCE_CHARACTERS:
        return DropReason.SENTENCE_TOO_LONG
    if _CROSS_REFERENCE.match(sentence):
        return DropReason.CROSS_REFERENCE
    return None if _LETTER.search(sentence) else DropReason.NO_WORDS
