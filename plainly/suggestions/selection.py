"""Selection of the changes to suggest in each sentence, and of the safe ones among them.

Applying the safe changes must reveal no further ones. So each sentence is scored again as it would
then read, until that holds.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from plainly.text.document import Document
from plainly.text.rewriting import Replacement, match_case, replace_phrases

from . import SAFE_CONFIDENCE
from .candidates import CandidateSource
from .context import MAX_WINDOW_LENGTH, Occurrence, build_occurrence
from .grades import Grade, get_term_fields
from .matching import PhraseMatch
from .scoring import CandidateScorer, ScoredCandidate

MAX_TARGETS = 3
# Further targets are listed if they have at least this share of the first one's confidence.
_MIN_RELATIVE_CONFIDENCE = 0.75
# A word that is a term of art in some other field needs more confidence to be safe.
_SAFE_TERM_CONFIDENCE = 0.86
# The language model reads an occurrence only if its confidence from the words alone is at least
# this share of the threshold. A safe change needs the second value from the words alone.
_SCREEN_SHARE, _SAFE_LEXICAL_CONFIDENCE = 0.6, 0.6
# A change is not safe if its target could be replaced in turn with this confidence.
_MAX_CHAIN_CONFIDENCE = SAFE_CONFIDENCE - 0.1

type _Scores = Mapping[Occurrence, list[ScoredCandidate]]


class Choice(NamedTuple):
    match: PhraseMatch
    scored: list[ScoredCandidate]
    is_safe: bool


class Thresholds(NamedTuple):
    """The confidence needed by any suggestion, and by a user's own pair."""

    suggested: float
    listed: float
    can_be_safe: bool


class ChangeSelector:
    def __init__(
        self, source: CandidateSource, scorer: CandidateScorer, thresholds: Thresholds
    ) -> None:
        self._source, self._scorer, self._thresholds = source, scorer, thresholds

    def select_changes(
        self, document: Document, sentences: Sequence[list[PhraseMatch]]
    ) -> Iterator[Choice]:
        """Yield choices that do not overlap, in order, given the matches of each sentence."""
        chosen: list[list[Choice]] = [[] for _ in sentences]
        scores: dict[Occurrence, list[ScoredCandidate]] = {}
        pending, is_first_pass = dict(enumerate(sentences)), True
        screen = min(_SCREEN_SHARE * self._thresholds.suggested, _SAFE_LEXICAL_CONFIDENCE)
        while pending:
            occurrences = {}
            for index, matches in pending.items():
                changes = _list_safe_replacements(document, chosen[index])
                occurrences |= {m: build_match_occurrence(document, m, changes) for m in matches}
            self._add_scores(scores, occurrences.values(), screen)
            chains = (self._build_chain(item, scores) for item in occurrences.values())
            self._add_scores(scores, filter(None, chains), _SAFE_LEXICAL_CONFIDENCE)
            for index, matches in list(pending.items()):
                options = (self._build_choice(m, occurrences[m], scores) for m in matches)
                selected = _remove_overlaps(filter(None, options))
                earlier = selected if is_first_pass else chosen[index]
                safe = [choice for choice in selected if choice.is_safe]
                chosen[index] = safe + [c for c in earlier if not _has_overlap(c.match, safe)]
                pending[index] = [m for m in matches if not _has_overlap(m, safe)]
                if not (safe and pending[index]):
                    del pending[index]
            screen, is_first_pass = _SAFE_LEXICAL_CONFIDENCE, False
        return (choice for choices in chosen for choice in sorted(choices, key=lambda c: c.match))

    def _add_scores(
        self,
        scores: dict[Occurrence, list[ScoredCandidate]],
        occurrences: Iterable[Occurrence],
        screen: float,
    ) -> None:
        new = [item for item in dict.fromkeys(occurrences) if item not in scores]
        scores.update(zip(new, self._scorer.score_occurrences(new, screen), strict=True))

    def _build_choice(self, match: PhraseMatch, item: Occurrence, scores: _Scores) -> Choice | None:
        if not (scored := self._list_targets(item, scores)):
            return None
        is_safe = self._is_confident(item, scored[0]) and not match.needs_confirmation
        if is_safe and (chain := self._build_chain(item, scores)):
            is_safe = all(other.confidence < _MAX_CHAIN_CONFIDENCE for other in scores[chain])
        return Choice(match, scored, is_safe)

    def _list_targets(self, item: Occurrence, scores: _Scores) -> list[ScoredCandidate]:
        """Return the best targets that pass the threshold. A user's own pairs come first."""
        listed = [other for other in scores[item] if other.candidate.is_listed]
        threshold = self._thresholds.listed if listed else self._thresholds.suggested
        if not (scored := listed or scores[item]) or scored[0].confidence < threshold:
            return []
        minimum = 0 if listed else _MIN_RELATIVE_CONFIDENCE * scored[0].confidence
        return [other for other in scored[:MAX_TARGETS] if other.confidence >= minimum]

    def _is_confident(self, item: Occurrence, best: ScoredCandidate) -> bool:
        if not self._thresholds.can_be_safe or best.confidence < SAFE_CONFIDENCE:
            return False
        candidate, words = best.candidate, best.candidate.target.split(" ")
        if item.text.isupper() or (len(words) > 1 and any(map(self._has_safe_grade, words))):
            return False
        return candidate.is_listed or (
            candidate.grade >= Grade.USUALLY
            and best.lexical_confidence >= _SAFE_LEXICAL_CONFIDENCE
            and (best.confidence >= _SAFE_TERM_CONFIDENCE or not get_term_fields(item.phrase))
        )

    def _build_chain(self, item: Occurrence, scores: _Scores) -> Occurrence | None:
        """Return the occurrence of the best target, if it is confident and replaceable too."""
        scored = self._list_targets(item, scores)
        if not (scored and self._is_confident(item, scored[0])):
            return None
        if not self._has_safe_grade(target := scored[0].candidate.target):
            return None
        start, target = len(item.left), match_case(target, item.text)
        change = Replacement(start, start + len(item.text), target)
        left = replace_phrases(item.left + item.text, [change], markdown=False).removesuffix(target)
        return build_occurrence(left, target, item.right)

    def _has_safe_grade(self, phrase: str) -> bool:
        return any(item.grade >= Grade.USUALLY for item in self._source.list_candidates(phrase))


def build_match_occurrence(
    document: Document, match: PhraseMatch, changes: Sequence[Replacement] = ()
) -> Occurrence:
    """Return the occurrence at `match`, as it would be after `changes` to its sentence."""

    def get_prose(start: int, end: int) -> str:
        inside = [c.shift_by(-start) for c in changes if start <= c.start and c.end <= end]
        prose = document.prose[start:end]
        return replace_phrases(prose, inside, markdown=False) if inside else prose

    sentence = document.get_sentence(match.start)
    left = get_prose(max(sentence.start, match.start - MAX_WINDOW_LENGTH), match.start)
    right = get_prose(match.end, min(sentence.end, match.end + MAX_WINDOW_LENGTH))
    return build_occurrence(left, document.prose[match.start : match.end], right)


def _remove_overlaps(choices: Iterable[Choice]) -> list[Choice]:
    """Of two choices that overlap, keep the longer."""
    kept: list[Choice] = []
    for choice in choices:
        start, end, _ = choice.match
        if not kept or (last := kept[-1].match).end <= start:
            kept.append(choice)
        elif end - start > last.end - last.start:
            kept[-1] = choice
    return kept


def _has_overlap(match: PhraseMatch, choices: list[Choice]) -> bool:
    return any(match.start < other.match.end and other.match.start < match.end for other in choices)


def _list_safe_replacements(document: Document, choices: list[Choice]) -> list[Replacement]:
    return sorted(
        Replacement(start, end, match_case(scored[0].candidate.target, document.text[start:end]))
        for (start, end, _), scored, is_safe in choices
        if is_safe
    )
