"""The confidence of each candidate in its sentence: from the words alone, then from the model."""

from collections.abc import Iterator, Sequence
from itertools import batched, pairwise
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from plainly.models.network import Network, load_network
from plainly.text.morphology import get_lemma

from .candidates import (
    MIN_FREQUENCY_GAIN,
    Candidate,
    CandidateSource,
    get_frequency,
    is_rare_word,
)
from .constraints import is_grammatical, is_set_phrase
from .context import Collocations, Occurrence, tag_forms
from .features import compute_lexical_features

if TYPE_CHECKING:
    from .fillers import FillerModel

# This bounds the memory for predictions.
_BATCH_OCCURRENCES = 96


class ScoredCandidate(NamedTuple):
    confidence: float
    candidate: Candidate
    # The best confidence of any of the occurrence's candidates, from the words alone.
    lexical_confidence: float = 0


class FeatureRows(NamedTuple):
    candidates: list[Candidate]
    rows: np.ndarray


class CandidateScorer:
    """Scores candidates with the `fillers` model, or without it if that is None.

    Where a method takes `any_span`, true means that every substitute is a candidate, even a harder
    one or one in a set phrase.
    """

    def __init__(
        self, source: CandidateSource, collocations: Collocations, fillers: FillerModel | None
    ) -> None:
        self._source, self._collocations, self._fillers = source, collocations, fillers

    def score_occurrences(
        self, occurrences: Sequence[Occurrence], screen: float, any_span: bool = False
    ) -> list[list[ScoredCandidate]]:
        """Return each occurrence's candidates, best first.

        The language model rejects an occurrence unread if its lexical confidence is below `screen`.
        """
        lexical = self.compute_lexical_rows(occurrences, any_span)
        scored = _apply_network(load_network("plainly.suggestions", "lexical_network"), lexical)
        if not self._fillers:
            return scored
        indexes = [
            index
            for index, (occurrence, items) in enumerate(zip(occurrences, scored, strict=True))
            if any_span
            or is_rare_word(occurrence.phrase)
            or any(item.candidate.is_listed or item.confidence >= screen for item in items)
        ]
        contextual = self.iter_contextual_rows([occurrences[i] for i in indexes], any_span)
        network = load_network("plainly.suggestions", "contextual_network")
        rescored = dict(zip(indexes, _apply_network(network, list(contextual)), strict=True))
        return [
            [
                item._replace(lexical_confidence=items[0].confidence if items else 0)
                for item in rescored.get(index, ())
            ]
            for index, items in enumerate(scored)
        ]

    def compute_lexical_rows(
        self, occurrences: Sequence[Occurrence], any_span: bool
    ) -> list[FeatureRows]:
        """Return the input of `lexical_network` for each occurrence."""
        return [
            self._build_rows(occurrence, form, self._list_candidates(occurrence, any_span))
            for occurrence, form in zip(occurrences, tag_forms(occurrences), strict=True)
        ]

    def iter_contextual_rows(
        self, occurrences: Sequence[Occurrence], any_span: bool
    ) -> Iterator[FeatureRows]:
        """Yield the input of `contextual_network` for each occurrence."""
        assert self._fillers
        for batch in batched(occurrences, _BATCH_OCCURRENCES, strict=False):
            with_gloss = [any_span or is_rare_word(item.phrase) for item in batch]
            predictions = self._fillers.predict_masks(batch, with_gloss)
            for item, form, prediction in zip(batch, tag_forms(batch), predictions, strict=True):
                candidates = self._list_candidates(item, any_span)
                if prediction.glossed is not None:
                    known = {candidate.target for candidate in candidates}
                    min_frequency = (
                        0 if any_span else get_frequency(item.phrase) + MIN_FREQUENCY_GAIN
                    )
                    candidates += (
                        Candidate(word)
                        for word in self._fillers.list_fillers(item, prediction)
                        if word not in known and get_frequency(word) >= min_frequency
                        if is_grammatical(item, word)
                    )
                rows = self._build_rows(item, form, candidates).rows
                if candidates:
                    features = self._fillers.compute_features(item, prediction, candidates)
                    rows = np.hstack([rows, features])
                yield FeatureRows(candidates, rows)

    def _list_candidates(self, occurrence: Occurrence, any_span: bool) -> list[Candidate]:
        is_fixed = not any_span and is_set_phrase(occurrence)
        return [
            candidate
            for candidate in self._source.list_candidates(occurrence.phrase, any_span)
            if (candidate.is_listed or not is_fixed)
            and is_grammatical(occurrence, candidate.target)
        ]

    def _build_rows(self, item: Occurrence, form: str, candidates: list[Candidate]) -> FeatureRows:
        rows = compute_lexical_features(item, form, candidates, self._collocations)
        return FeatureRows(candidates, np.array(rows, float))


def _apply_network(network: Network, groups: Sequence[FeatureRows]) -> list[list[ScoredCandidate]]:
    if not (matrices := [group.rows for group in groups if group.candidates]):
        return [[] for _ in groups]
    logits = network.compute_logits(np.concatenate(matrices))
    confidences = np.exp(-np.logaddexp(0, -logits)).round(3).tolist()
    boundaries = pairwise(np.cumsum([0, *(len(group.candidates) for group in groups)]).tolist())
    return [
        _rank_candidates(list(map(ScoredCandidate, confidences[start:end], group.candidates)))
        for group, (start, end) in zip(groups, boundaries, strict=True)
    ]


def _rank_candidates(scored: list[ScoredCandidate]) -> list[ScoredCandidate]:
    """Sort by confidence, and keep only the best form of each target."""
    best: dict[tuple[str, str], ScoredCandidate] = {}
    for item in sorted(scored, key=lambda item: (-item.confidence, item.candidate.target)):
        head, _, rest = item.candidate.target.partition(" ")
        best.setdefault((get_lemma(head), rest), item)
    return list(best.values())
