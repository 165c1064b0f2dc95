"""Sentence alignment between two versions, by tf-idf cosine: one-to-one, splits and merges."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import chain, compress, count, product
from math import log, sqrt
from operator import ne
from typing import Any, NamedTuple

from rapidfuzz.distance import LCSseq

from plainly.text.tokenizer import extract_terms, split_words

MIN_SIMILARITY = 0.2
# Below this cosine, a pair must also keep `MIN_ORDERED_SHARE` of its shorter side's words in order.
HIGH_SIMILARITY = 0.4
MIN_ORDERED_SHARE = 0.25
# The minimum cosine between a sentence and one part of its split.
MIN_PART_SIMILARITY = 0.15
MAX_PARTS = 3

# With more pairs than this, a sentence is compared only with those that share its rare terms.
_MAX_EXHAUSTIVE_PAIRS = 64
_MAX_RARE_TERM_SENTENCES = 6
_MIN_SHARE_OF_BEST_OVERLAP = 0.6
_MAX_CACHED_VECTORS = 4_000
_WEIGHT_SCALE = 1000

type Passages = Sequence[Sequence[str]]
# Consecutive indexes are adjacent in the text.
type SentencesByIndex = dict[int, str]


class SentenceDiff(NamedTuple):
    removed: SentencesByIndex
    added: SentencesByIndex


class SentencePair(NamedTuple):
    old: tuple[str, ...]
    new: tuple[str, ...]
    similarity: float


class Vector(NamedTuple):
    terms: frozenset[bytes]
    squared_norm: int


class TfIdf:
    """Binary tf-idf, in which each of a topic's sentences is a document."""

    def __init__(self, sentences: Collection[str]) -> None:
        frequencies = Counter(chain.from_iterable(map(extract_terms, sentences)))
        # Squared weights are integers, so that a sum does not depend on the order of its terms.
        squared = {
            frequency: round(_WEIGHT_SCALE * (1 + log((1 + len(sentences)) / (1 + frequency))) ** 2)
            for frequency in set(frequencies.values())
        }
        weights = dict(zip(frequencies, map(squared.get, frequencies.values()), strict=True))
        self._get_weight: Callable[[bytes], Any] = weights.__getitem__
        self._vectors: dict[str, Vector] = {}

    def get_vector(self, sentence: str) -> Vector:
        if (vector := self._vectors.get(sentence)) is None:
            if len(self._vectors) >= _MAX_CACHED_VECTORS:
                self._vectors.clear()
            terms = extract_terms(sentence)
            vector = self._vectors[sentence] = Vector(terms, sum(map(self._get_weight, terms)))
        return vector

    def merge_vectors(self, first: Vector, second: Vector) -> Vector:
        terms = first.terms | second.terms
        return Vector(terms, sum(map(self._get_weight, terms)))

    def compute_cosine(self, first: Vector, second: Vector) -> float:
        shared = sum(map(self._get_weight, first.terms & second.terms))
        return shared and shared / sqrt(first.squared_norm * second.squared_norm)


def find_changed_sentences(old: Passages, new: Passages) -> SentenceDiff:
    """Return the sentences that only one version has. A moved sentence is in neither side."""
    old, new = _trim_common_ends(old, new)
    before, after = _trim_common_ends([*chain.from_iterable(old)], [*chain.from_iterable(new)])
    removed, added = dict(enumerate(before)), dict(enumerate(after))
    if before and after and not set(before).isdisjoint(after):
        indexes: dict[str, list[int]] = {}
        for index, sentence in reversed(removed.items()):
            indexes.setdefault(sentence, []).append(index)
        for index, sentence in list(added.items()):
            if unmatched := indexes.get(sentence):
                del removed[unmatched.pop()], added[index]
    return SentenceDiff(removed, added)


def _trim_common_ends[T](old: Sequence[T], new: Sequence[T]) -> tuple[Sequence[T], Sequence[T]]:
    head = next(compress(count(), map(ne, old, new)), min(len(old), len(new)))
    old, new = old[head:], new[head:]
    tail = next(compress(count(), map(ne, reversed(old), reversed(new))), min(len(old), len(new)))
    return old[: len(old) - tail], new[: len(new) - tail]


class _Side:
    """One version's unmatched sentences, and the best (cosine, index) that each has opposite."""

    def __init__(self, sentences: SentencesByIndex, tfidf: TfIdf) -> None:
        self.unmatched = {index: tfidf.get_vector(text) for index, text in sentences.items()}
        self.best_matches: dict[int, tuple[float, int]] = {}
        self._tfidf = tfidf

    def extend_span(
        self, index: int, other: Vector, partner: int, score: float
    ) -> tuple[float, range]:
        """Add neighbours to the sentence at `index` while that raises its cosine with `other`."""
        span, vector, tfidf = range(index, index + 1), self.unmatched[index], self._tfidf
        while len(span) < MAX_PARTS:
            options = [
                (
                    tfidf.compute_cosine(other, merged := tfidf.merge_vectors(vector, part)),
                    k,
                    merged,
                )
                for k in (span.start - 1, span.stop)
                if (part := self.unmatched.get(k)) and not self._has_other_match(k, partner)
            ]
            if not options or max(options)[0] <= score:
                break
            score, k, vector = max(options)
            span = range(min(span.start, k), max(span.stop, k + 1))
        return score, span

    def mark_matched(self, indexes: Iterable[int]) -> None:
        for index in indexes:
            del self.unmatched[index]

    def _has_other_match(self, index: int, partner: int) -> bool:
        score, match = self.best_matches.get(index, (0, partner))
        return match != partner and score >= HIGH_SIMILARITY


def align_sentences(diff: SentenceDiff, tfidf: TfIdf) -> list[SentencePair]:
    """Match removed with added sentences greedily by cosine, and return pairs in the new order."""
    removed, added = diff
    if len(removed) == 1 == len(added):
        old_text, new_text = tuple(removed.values()), tuple(added.values())
        score = tfidf.compute_cosine(tfidf.get_vector(*old_text), tfidf.get_vector(*new_text))
        return list(filter(_meets_thresholds, [SentencePair(old_text, new_text, score)]))

    old, new = _Side(removed, tfidf), _Side(added, tfidf)
    scored = sorted(
        (-score, i, j)
        for i, j in _find_candidates(old.unmatched, new.unmatched)
        if (score := tfidf.compute_cosine(old.unmatched[i], new.unmatched[j]))
        >= MIN_PART_SIMILARITY
    )
    for score, i, j in reversed(scored):
        old.best_matches[i], new.best_matches[j] = (-score, j), (-score, i)
    pairs: dict[int, SentencePair] = {}
    for score, i, j in scored:
        if i not in old.unmatched or j not in new.unmatched:
            continue
        split_score, targets = new.extend_span(j, old.unmatched[i], i, -score)
        merge_score, sources = old.extend_span(i, new.unmatched[j], j, -score)
        sources, targets = ((i,), targets) if split_score >= merge_score else (sources, (j,))
        pair = SentencePair(
            tuple(map(removed.__getitem__, sources)),
            tuple(map(added.__getitem__, targets)),
            max(split_score, merge_score),
        )
        if _meets_thresholds(pair):
            pairs[j] = pair
            old.mark_matched(sources)
            new.mark_matched(targets)
    return [pairs[index] for index in sorted(pairs)]


def _meets_thresholds(pair: SentencePair) -> bool:
    if not MIN_SIMILARITY <= pair.similarity < HIGH_SIMILARITY:
        return pair.similarity >= HIGH_SIMILARITY
    old, new = split_words(" ".join(pair.old)), split_words(" ".join(pair.new))
    return LCSseq.similarity(old, new) >= max(2, MIN_ORDERED_SHARE * min(len(old), len(new)))


def _find_candidates(old: dict[int, Vector], new: dict[int, Vector]) -> Iterable[tuple[int, int]]:
    if len(old) * len(new) <= _MAX_EXHAUSTIVE_PAIRS or min(len(old), len(new)) <= 2:
        return product(old, new)
    new_terms = frozenset().union(*(vector.terms for vector in new.values()))
    postings: dict[bytes, list[int]] = {}
    for index, vector in old.items():
        for term in vector.terms & new_terms:
            postings.setdefault(term, []).append(index)
    rare = {term for term, indexes in postings.items() if len(indexes) <= _MAX_RARE_TERM_SENTENCES}
    candidates: list[tuple[int, int]] = []
    for index, vector in new.items():
        if shared := vector.terms & rare:
            overlaps = Counter(chain.from_iterable(map(postings.__getitem__, shared)))
            threshold = max(overlaps.values()) * _MIN_SHARE_OF_BEST_OVERLAP
            candidates += [(i, index) for i, overlap in overlaps.items() if overlap > threshold]
    return candidates
