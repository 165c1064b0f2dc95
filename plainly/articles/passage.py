"""Tagged words, and the two ways to hide their articles."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import polars as pl

from plainly.text.tagger import BOUNDARY, PENN_TAGS, TAG_IDS, compute_tag_ids, truecase_words
from plainly.text.tokenizer import MARKER

# A and an are one answer, since pronunciation decides between them.
ARTICLES = {"a": "a", "an": "a", "the": "the"}
QUANTIFIERS = ("some", "any")

# By index in a passage's words.
type Answers = dict[int, str]


class HiddenArticles(NamedTuple):
    """A passage without its articles, their `answers`, and each word's index in the original."""

    passage: Passage
    answers: Answers
    origins: Sequence[int]


@dataclass(frozen=True)
class Passage:
    """Sentences in one list, with `BOUNDARY` before, between and after them."""

    words: Sequence[str]
    corpus_tags: Sequence[str] | None = None

    @cached_property
    def masked_words(self) -> list[str]:
        """The words with a marker for every article, which is how all methods see them."""
        articles = {word for word in set(self.words) if word.lower() in ARTICLES}
        return [MARKER if word in articles else word for word in self.words]

    @cached_property
    def tags(self) -> np.ndarray:
        """Each word's index in `PENN_TAGS`. All articles get the same tag, so none is revealed."""
        words = self.masked_words
        if self.corpus_tags is None:
            return compute_tag_ids(["the" if word == MARKER else word for word in words])
        pairs = zip(words, self.corpus_tags, strict=True)
        tags = ("DT" if word == MARKER else given for word, given in pairs)
        return np.array([TAG_IDS.get(tag, TAG_IDS["SYM"]) for tag in tags], np.int8)

    @cached_property
    def truecased_words(self) -> list[str]:
        return truecase_words(self.words)

    def has_tag(self, *tags: str) -> np.ndarray:
        return np.array([tag in tags for tag in PENN_TAGS])[self.tags]

    def drop_corpus_tags(self) -> Passage:
        return Passage(self.words)

    @cached_property
    def masked(self) -> HiddenArticles:
        """The passage with a marker for each article."""
        pairs = enumerate(zip(self.words, self.masked_words, strict=True))
        answers = {i: ARTICLES[word.lower()] for i, (word, masked) in pairs if word != masked}
        passage = Passage(self.masked_words, self.corpus_tags)
        return HiddenArticles(passage, answers, range(len(self.words)))

    def strip_articles(self, some_any: bool) -> HiddenArticles:
        """Remove the articles. Each answer is keyed by the word that followed it."""
        words = list(self.words)
        removed = {i: MARKER for i, word in enumerate(self.masked_words) if word == MARKER}
        removed |= self.masked.answers
        if some_any:
            lower = enumerate(map(str.lower, words))
            quantifiers = ((i, word) for i, word in lower if word in QUANTIFIERS)
            removed |= {i: word for i, word in quantifiers if _is_determiner(words[i + 1])}

        # A lower-case first word would reveal that an article was removed.
        openings = [i for i, word in enumerate(words[:-1]) if word == BOUNDARY]
        openings += [i for i in removed if words[i].istitle() and words[i - 1] == "``"]
        for opening in openings:
            first = opening + 1
            while first in removed or words[first] in ("``", "("):
                first += 1
            words[first] = words[first][:1].upper() + words[first][1:]

        kept = [i for i in range(len(words)) if i not in removed]
        answers = {i - n: removed[i] for n, i in enumerate(sorted(removed))}
        tags = self.corpus_tags and [self.corpus_tags[i] for i in kept]
        return HiddenArticles(Passage([words[i] for i in kept], tags), answers, kept)

    def insert_markers(self, indexes: np.ndarray) -> tuple[Passage, np.ndarray]:
        """Return the passage with a marker before each sorted index, and the markers' indexes."""
        words = np.array(self.words, object)
        # A former first word would be tagged as a name if it kept its capital.
        words[indexes] = [self.truecased_words[index] for index in indexes.tolist()]
        words = np.insert(words, indexes, MARKER).tolist()
        if tags := self.corpus_tags:
            tags = np.insert(np.array(tags, object), indexes, "").tolist()
        return Passage(words, tags), indexes + np.arange(len(indexes))


def build_passage(
    sentences: Iterable[Sequence[str]], tags: Iterable[Sequence[str]] | None = None
) -> Passage:
    return Passage(_join_sentences(sentences), None if tags is None else _join_sentences(tags))


def _join_sentences(sentences: Iterable[Sequence[str]]) -> list[str]:
    return [BOUNDARY, *(item for sentence in sentences for item in (*sentence, BOUNDARY))]


def _is_determiner(following: str) -> bool:
    return following[:1].isalnum() and following.lower() != "of"


def to_passage(sentences: pl.DataFrame) -> Passage:
    """Return rows of `tagged_sentences` as one passage."""
    has_own_tags = (sentences["tagger"] == "corpus").all() and not sentences.is_empty()
    tags = sentences["tags"].to_list() if has_own_tags else None
    return build_passage(sentences["words"].to_list(), tags)
