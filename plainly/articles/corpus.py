"""Corpora in CoNLL-2000, CoNLL-U, word/TAG or plain text: reading, sampling and splitting."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, islice
from pathlib import Path

import polars as pl

from plainly.errors import PlainlyError
from plainly.text.document import Document
from plainly.text.encoding import read_text, replace_surrogates
from plainly.text.markup import is_markdown
from plainly.text.tagger import BOUNDARY, PENN_TAGS, TAG_IDS
from plainly.text.tokenizer import MARKER
from plainly.text.treebank import tokenize_document, tokenize_sentence

from .passage import build_passage

# Where a corpus marks no documents, this many sentences in a row count as one.
BLOCK_SENTENCES = 100
MAX_FILE_MB = 100
_MIN_BLOCK_COUNT, _MIN_SAMPLED_BLOCKS = 20, 10
# Format detection: the size of the sample, and the share of it that must match.
_SAMPLE_LINES, _SAMPLE_ITEMS, _MIN_FORMAT_SHARE = 200, 50, 0.6
_MIN_PENN_SHARE = 0.95

_WORDS = {"-LRB-": "(", "-RRB-": ")", "-LCB-": "(", "-RCB-": ")", "`": "``", MARKER: "#"}
_WORDS |= {"“": "``", "”": "''"}
_TAGS = {"-LRB-": "(", "-RRB-": ")", "HYPH": ":", "NFP": ":", "ADD": "NNP", "AFX": "JJ", "GW": "NN"}
_SLASHED = re.compile(r"\S+/[^\s/a-z\d]+|\S+/[a-z$*+-]{1,12}|[\[\]]|={5,}")
_COLUMNS = re.compile(r"\S+[ \t]+[^\s\da-z]{1,8}(?:[ \t]+(?:[OX_]|[BIES]-\S+|-X-))*\s*")


@dataclass
class Sentence:
    words: list[str]
    tags: list[str] | None = None
    starts_document: bool = False


def read_corpus(paths: Iterable[Path]) -> pl.DataFrame:
    """Return the files' `tagged_sentences` rows without a split, or raise `PlainlyError`."""
    frames = []
    for number, path in enumerate(dict.fromkeys(paths), 1):
        sentences = [sentence for sentence in _read_sentences(path) if sentence.words]
        if not sentences:
            raise PlainlyError(f"{path}: there are no sentences in this file")
        tags = [sentence.tags or [] for sentence in sentences]
        documents = [f"{number}:{document}" for document in _assign_documents(sentences)]
        words = [sentence.words for sentence in sentences]
        frames.append(_build_rows(documents, words, tags if _has_penn_tags(tags) else None))
    return pl.concat(frames)


def tag_sentences(raw: pl.DataFrame) -> pl.DataFrame:
    """Return the same as `read_corpus`, given rows with a `document` and a raw `sentence`."""
    words = [_normalize_words(tokenize_sentence(sentence)) for sentence in raw["sentence"]]
    rows = _build_rows(raw["document"].to_list(), words, None)
    return rows.filter(pl.col("words").list.len() > 0)


def _build_rows(
    documents: Sequence[str], words: list[list[str]], tags: list[list[str]] | None
) -> pl.DataFrame:
    # The table holds the tags as the methods see them.
    flat = (PENN_TAGS[number] for number in build_passage(words, tags).tags.tolist())
    seen = [list(islice(flat, 1, len(sentence) + 1)) for sentence in words]
    columns = {"document": documents, "words": words, "tags": seen}
    lists = pl.List(pl.String)
    frame = pl.DataFrame(columns, {"document": pl.String, "words": lists, "tags": lists})
    return frame.with_columns(tagger=pl.lit("plainly" if tags is None else "corpus"))


def _read_sentences(path: Path) -> Iterator[Sentence]:
    if path.is_dir():
        raise PlainlyError(f"{path} is a directory. Name the files in it.")
    if path.is_file() and path.stat().st_size > MAX_FILE_MB * 1_000_000:
        raise PlainlyError(f"{path}: a corpus file may have up to {MAX_FILE_MB} MB. Use a part.")
    text = replace_surrogates(read_text(path).removeprefix("\ufeff"))
    lines = re.split(r"\r\n?|\n", text)
    sample = [line for line in lines[: 10 * _SAMPLE_LINES] if line.strip()][:_SAMPLE_LINES]
    rows = [line for line in sample if not line.startswith("# ")] or sample
    has_conllu_rows = _is_majority(re.match(r"[\d.-]+(\t[^\t]*){7}", row) for row in rows)
    if path.suffix.lower() == ".conllu" or has_conllu_rows:
        return _read_columns(path, lines, _parse_conllu_line)
    if _is_majority(_COLUMNS.fullmatch(line) for line in rows):
        return _read_columns(path, lines, _parse_conll_line)
    items = (item for line in rows for item in line.split()[:_SAMPLE_ITEMS])
    if _is_majority(map(_SLASHED.fullmatch, items)):
        return _read_slashed(path, lines)
    sentences = tokenize_document(Document(text, is_markdown(text, path))).list_sentences()
    return (Sentence(_normalize_words(words)) for words in sentences)


def _normalize_words(words: list[str]) -> list[str]:
    return [_WORDS.get(word, word) for word in words]


def _is_majority(matches: Iterable[object]) -> bool:
    found = [bool(match) for match in matches]
    return sum(found) > _MIN_FORMAT_SHARE * len(found)


def _read_columns(
    path: Path, lines: list[str], parse_line: Callable[[str], list[tuple[str, str]]]
) -> Iterator[Sentence]:
    """Read a format with a word on each line and an empty line after each sentence."""
    pairs: list[tuple[str, str]] = []
    starts_document = False
    for number, line in enumerate([*lines, ""], 1):
        is_document_mark = line.startswith(("# newdoc", "-DOCSTART-"))
        if is_document_mark or not line.strip():
            if pairs:
                yield _build_sentence(pairs, starts_document)
            pairs, starts_document = [], is_document_mark or (starts_document and not pairs)
            continue
        try:
            pairs += parse_line(line)
        except ValueError as error:
            raise PlainlyError(f"{path}, line {number}: {error}: {line[:60]!r}") from None


def _parse_conllu_line(line: str) -> list[tuple[str, str]]:
    if line.startswith("#"):
        return []
    fields = line.split("\t")
    if len(fields) < 5 or not fields[1].strip():
        raise ValueError("expected CoNLL-U's ten columns, with tabs between them")
    # Ranges such as 1-2 and empty nodes such as 1.1 are not words.
    return [(fields[1].strip(), fields[4].strip())] if fields[0].strip().isdigit() else []


def _parse_conll_line(line: str) -> list[tuple[str, str]]:
    fields = line.split()
    if line.startswith("#") and fields[1:2] != ["#"] and not _COLUMNS.fullmatch(line):
        return []
    if len(fields) < 2:
        raise ValueError("expected a word and its tag")
    return [(fields[0], fields[1])]


def _read_slashed(path: Path, lines: list[str]) -> Iterator[Sentence]:
    """Read items such as dog/NN. A sentence ends at the tag "." or at an empty line."""
    pairs: list[tuple[str, str]] = []
    for number, line in enumerate([*lines, ""], 1):
        items = [item for item in line.split() if item.strip("[]=")]
        for item in items:
            word, _, tag = item.rpartition("/")
            if not word or not tag:
                raise PlainlyError(f"{path}, line {number}: expected word/TAG: {item[:60]!r}")
            if pairs and pairs[-1][1] == "." and tag not in ("''", ")"):
                yield _build_sentence(pairs)
                pairs = []
            pairs.append((word, tag.split("|")[0].upper()))
        if not line.strip() or "." in [tag for _, tag in pairs[-2:]]:
            yield _build_sentence(pairs)
            pairs = []


def _build_sentence(pairs: list[tuple[str, str]], starts_document: bool = False) -> Sentence:
    words = [
        tag if tag in ("``", "''") else _WORDS.get(word, word).replace("\\/", "/").replace("’", "'")
        for word, tag in pairs
    ]
    return Sentence(words, [_TAGS.get(tag, tag or "_") for _, tag in pairs], starts_document)


def _has_penn_tags(tags: list[list[str]]) -> bool:
    """Return false for other tag sets, which the methods cannot use."""
    known = [tag in TAG_IDS and tag != BOUNDARY for sentence in tags for tag in sentence]
    return sum(known) > _MIN_PENN_SHARE * len(known)


def _assign_documents(sentences: list[Sentence]) -> list[int]:
    if any(sentence.starts_document for sentence in sentences[1:]):
        return list(accumulate(int(sentence.starts_document) for sentence in sentences))
    size = max(1, min(BLOCK_SENTENCES, len(sentences) // _MIN_BLOCK_COUNT))
    return [n // size for n in range(len(sentences))]


def subsample_sentences(sentences: pl.DataFrame, max_count: int) -> pl.DataFrame:
    """Return at most `max_count` sentences, in blocks that are spread evenly over the corpus."""
    if len(sentences) <= max_count:
        return sentences
    block = pl.int_range(pl.len()) // max(1, min(BLOCK_SENTENCES, max_count // _MIN_SAMPLED_BLOCKS))
    return sentences.filter(_select_evenly(block, max_count / len(sentences))).head(max_count)


def assign_splits(sentences: pl.DataFrame, held_out_share: float) -> pl.DataFrame:
    """Number the sentences, and hold out evenly spaced whole documents."""
    is_held_out = _select_evenly(pl.col("document").rle_id(), held_out_share)
    split = pl.when(is_held_out).then(pl.lit("held_out")).otherwise(pl.lit("train"))
    return sentences.with_columns(split=split).with_row_index("position")


def _select_evenly(number: pl.Expr, share: float) -> pl.Expr:
    """Select an evenly spaced `share` of 0, 1, 2 and so on. A half excludes 0."""
    return ((number + 1) * share + 0.499).floor() > (number * share + 0.499).floor()
