"""Matching of known phrases in a document, excluding names and identifiers."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import polars as pl

from plainly.text.document import Document
from plainly.text.language_data import load_tag_lexicon
from plainly.text.morphology import list_inflections
from plainly.text.rewriting import Replacement, replace_spans
from plainly.text.tagger import get_usual_tag
from plainly.text.tokenizer import GAP_CHARACTERS, TOKEN_PATTERN

from .context import STOP, is_object_start

# A long text is searched in chunks of about this many characters, which bounds the memory.
CHUNK_LENGTH = 1_000_000
_MAX_ACRONYM_LENGTH = 4
_PREFIX_LENGTH = 40

_CHUNK_END = re.compile(r"\.\s")
_IDENTIFIER_BEFORE = re.compile(r"(?:\w_|[/\\@$=]|(?<!#)#|(?<!\w)--?|::|(?<![\w.])\.)$")
_IDENTIFIER_AFTER = re.compile(r"_\w|[/\\@=(]|::")
# What may precede a capitalized common word: no word, a colon, or the opening of direct speech.
_CAPITALIZING_PREFIX = re.compile(rf"""(?:\A|[:|]|,\s*["“‘'])[{GAP_CHARACTERS}("'“‘•-]*+\Z""")
_MID_SENTENCE_CAPITAL = re.compile(r" (?<=[a-z,] )([A-Z][a-z]+)")


class PhraseMatch(NamedTuple):
    start: int
    end: int
    needs_confirmation: bool = False


def iter_matches(
    document: Document, find_phrases: Callable[[set[str]], set[str]], keep: Iterable[str]
) -> Iterator[PhraseMatch]:
    """Yield the occurrences of phrases, in order. They may overlap.

    Args:
        document: The text to search.
        find_phrases: Returns the lower-case phrases to find, given the words of a part of the text.
        keep: Phrases that no match may overlap, in any inflection.
    """
    stops = (Replacement(end, end + 1, STOP) for _, end, *_ in document.blocks)
    prose = replace_spans(document.prose, stops)
    names = set(_MID_SENTENCE_CAPITAL.findall(prose))
    kept_phrases = set[str]().union(*(list_inflections(phrase.lower()) for phrase in keep))
    # The last word of a term is inflected too: "clinical trials".
    kept_phrases |= {
        f"{phrase.rpartition(' ')[0]} {word}".lstrip()
        for phrase in kept_phrases
        for word in list_inflections(phrase.rpartition(" ")[2])
    }
    start = 0
    while start < len(prose):
        boundary = _CHUNK_END.search(prose, start + CHUNK_LENGTH)
        end = boundary.end() if boundary else len(prose)
        tokens = _tokenize_chunk(prose[start:end], start)
        kept = {i for match, *_ in _match_tokens(tokens, kept_phrases) for i in range(*match[:2])}
        for match, phrase, following in _match_tokens(tokens, find_phrases(set(tokens["word"]))):
            is_kept = kept and not kept.isdisjoint(range(match.start, match.end))
            if not is_kept and _is_replaceable(document, match, phrase, following, names):
                yield match
        start = end


def _match_tokens(
    tokens: pl.DataFrame, phrases: set[str]
) -> Iterator[tuple[PhraseMatch, str, str]]:
    """Yield each match, its phrase, and the token after it."""
    known = pl.Series(list(phrases), dtype=pl.String).implode()
    prefixes = [text[: space.start()] for text in phrases for space in re.finditer(" ", text)]
    words, next_index, matched = tokens["word"], pl.col("last") + 1, []
    is_prefix = pl.col("phrase").is_in(pl.Series(prefixes, dtype=pl.String).implode())
    # Each pass extends by one token the runs that are a prefix of some phrase.
    runs = tokens.select(phrase="word").with_row_index("first").with_columns(last="first")
    while True:
        matched.append(runs.filter(pl.col("phrase").is_in(known)))
        if (runs := runs.filter(is_prefix, next_index < len(words))).is_empty():
            break
        following = tokens[runs["last"] + 1]
        runs = runs.with_columns(phrase=runs["phrase"] + " " + following["word"], last=next_index)
        runs = runs.filter(following["after_space"])
    first, phrase, last = pl.concat(matched).sort("first", "last")
    starts, ends = tokens["start"].gather(first).to_list(), tokens["end"].gather(last).to_list()
    next_words = words.shift(-1, fill_value=STOP).gather(last).to_list()
    return zip(map(PhraseMatch, starts, ends), phrase.to_list(), next_words, strict=True)


def _tokenize_chunk(prose: str, offset: int) -> pl.DataFrame:
    """Return each token in lower case, its offsets, and whether only white space precedes it."""
    chunks = pl.Series([prose]).str.extract_all(f"[{GAP_CHARACTERS}]*(?:{TOKEN_PATTERN})")
    chunk, word = pl.col("chunk"), pl.col("word")
    end = offset + chunk.str.len_chars().cast(pl.Int64).cum_sum()
    return (
        chunks.explode()
        .drop_nulls()
        .to_frame("chunk")
        .with_columns(word=chunk.str.replace(f"^[{GAP_CHARACTERS}]+", ""), end=end)
        .select(
            word.str.to_lowercase(),
            "end",
            start=pl.col("end") - word.str.len_chars(),
            after_space=(chunk != word) & (chunk.str.strip_chars_start() == word),
        )
    )


def _is_replaceable(
    document: Document, match: PhraseMatch, phrase: str, following: str, names: set[str]
) -> bool:
    """Return whether a match is ordinary words, rather than a name or a part of an identifier."""
    prose, (start, end, _) = document.prose, match
    if prose[start - 1 : start] != " " and _IDENTIFIER_BEFORE.search(
        prose, max(0, start - 2), start
    ):
        return False
    if prose[end : end + 1] != " " and _IDENTIFIER_AFTER.match(prose, end):
        return False
    written = document.text[start:end]
    if written.islower():
        return True
    if written.isupper():
        return len(written) > _MAX_ACRONYM_LENGTH
    if written in names or not written[1:].islower():
        return False
    if not _CAPITALIZING_PREFIX.search(document.get_sentence_prefix(start, _PREFIX_LENGTH)):
        return False
    if " " in phrase or get_usual_tag(phrase) in ("RB", "IN"):
        return True
    if prose[end : end + 3].lstrip(" ")[:1].isupper():
        return False
    # "Grant said" has a name, but "Grant them access" has a verb.
    return load_tag_lexicon().get(written) not in ("NNP", "NNPS") or is_object_start(following)
