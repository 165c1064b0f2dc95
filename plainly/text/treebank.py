"""Conversion of tokens to and from the Penn Treebank's conventions, which tagged corpora use."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

from .document import Document
from .markup import Span
from .sentences import is_abbreviation
from .tagger import BOUNDARY, truecase_words
from .tokenizer import ALPHANUMERIC_PATTERN, FILLER, GAP_CHARACTERS, MARKER, PLACEHOLDER

STANDALONE_MARKER = re.compile(rf"(?<![^\W_])(?<![\\\#]){re.escape(MARKER)}(?!\S)")
_CLITIC = r"['’](?i:s|re|ve|ll|d|m)"
_TOKEN = re.compile(
    rf"""
      (?P<marker>{STANDALONE_MARKER.pattern})
    | (?P<word>
        (?<=[.{PLACEHOLDER}{FILLER}]){_CLITIC}\b | (?<=\ ){_CLITIC}(?=\ ) | [A-Z]{{1,3}}\$
      | {ALPHANUMERIC_PATTERN}(?:(?:[&/]|_++|\.-|(?<=\d):(?=\d)){ALPHANUMERIC_PATTERN})*+)
    | `` | '' | --++ | \.\.\. | \#++ | [^{GAP_CHARACTERS}\\]
    """,
    re.VERBOSE,
)
_FINAL_CLITIC = re.compile(rf"(?<=\w)(?:n['’]t|{_CLITIC})$")
_WORD_CHARACTER = re.compile(r"[^\W_]|#")
# Text without any stop is cut at a space after this many characters.
_MAX_SENTENCE_LENGTH, _SPACE = 20_000, re.compile(r"\s")
_SYMBOLS = {"“": "``", "‘": "``", "«": "``", "”": "''", "»": "''", "—": "--", "–": "--", "…": "..."}
_SYMBOLS |= {"{": "(", "}": ")", "|": BOUNDARY, MARKER: "#"}
_NO_SPACE_AFTER = frozenset(["``", "(", "$", "#"])
_NO_SPACE_BEFORE = {*".!?),;:%'", "''", "n't", "'s", "'S", "'re", "'ve", "'ll", "'d", "'m"}


@dataclass
class Tokens:
    """Words, with `BOUNDARY` before and after each sentence, and their offsets in the text."""

    words: list[str] = field(default_factory=lambda: [BOUNDARY])
    starts: list[int] = field(default_factory=lambda: [0])
    heading_indexes: set[int] = field(default_factory=set)

    def add_sentence(self, text: str, span: Span) -> None:
        words, starts, first_index = self.words, self.starts, len(self.words)
        for match in _TOKEN.finditer(text, span.start, span.end):
            word, start = match[0], match.start()
            if not match.lastgroup:
                if word == "." and self._is_abbreviation_period(text, start, span.end):
                    words[-1] += word
                    continue
                word = _convert_symbol(word, text[start - 1 : start], words[-1])
            elif "'" in word and (clitic := _FINAL_CLITIC.search(word)):
                self._append_token(word[: clitic.start()], start)
                word, start = clitic[0], start + clitic.start()
            if word or words[-1]:
                words.append(word)
                starts.append(start)
        if span.is_heading:
            self.heading_indexes.update(range(first_index, len(words)))
        self._append_token(BOUNDARY, span.end)

    @cached_property
    def truecased_words(self) -> list[str]:
        return truecase_words(self.words)

    def list_sentences(self) -> list[list[str]]:
        ends = [index for index, word in enumerate(self.words) if word == BOUNDARY]
        return [self.words[start + 1 : end] for start, end in pairwise(ends)]

    def _append_token(self, word: str, start: int) -> None:
        if word or self.words[-1]:
            self.words.append(word)
            self.starts.append(start)

    def _is_abbreviation_period(self, text: str, index: int, end: int) -> bool:
        word = self.words[-1]
        if not word[-1:].isalpha() or self.starts[-1] + len(word) != index:
            return False
        if not _WORD_CHARACTER.search(text, index, end):
            return "." in word and is_abbreviation(word)
        return is_abbreviation(word) or text.startswith(",", index + 1)


def tokenize_document(document: Document) -> Tokens:
    tokens = Tokens()
    for span in document.sentences:
        tokens.add_sentence(document.prose, span)
    return tokens


def iter_token_chunks(document: Document, word_count: int) -> Iterator[Tokens]:
    """Yield the result of `tokenize_document` in parts of about `word_count` words."""
    tokens = Tokens()
    for span in document.sentences:
        while span.start < span.end:
            cut = _SPACE.search(document.prose, span.start + _MAX_SENTENCE_LENGTH, span.end)
            end = cut.start() if cut else span.end
            tokens.add_sentence(document.prose, span._replace(end=end))
            span = span._replace(start=end)
            if len(tokens.words) > word_count:
                yield tokens
                tokens = Tokens()
    if len(tokens.words) > 1:
        yield tokens


def tokenize_sentence(sentence: str) -> list[str]:
    """Return the words of one sentence that has no markup."""
    tokens = Tokens()
    tokens.add_sentence(sentence, Span(0, len(sentence)))
    return list(filter(None, tokens.words))


def _convert_symbol(symbol: str, previous_character: str, previous_word: str) -> str:
    if symbol not in ('"', "'"):
        return _SYMBOLS.get(symbol, symbol)
    if not previous_character.strip() or previous_character in "([{—–-*_/" + FILLER:
        return "``"
    return "'" if symbol == "'" and previous_word.endswith("s") else "''"


def detokenize_words(words: Sequence[str]) -> list[str]:
    """Return each word as it is written in running text, with its leading space if it has one."""
    parts = []
    for previous, word in pairwise((BOUNDARY, *words)):
        space = "" if previous in _NO_SPACE_AFTER or word in _NO_SPACE_BEFORE else " "
        is_omitted = word == BOUNDARY or (word == "." and previous.endswith("."))
        parts.append("" if is_omitted else space + ('"' if word in ("``", "''") else word))
    return parts
