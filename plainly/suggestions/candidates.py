"""The candidates for a phrase that are known before any language model reads its sentence."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from math import log10, sqrt

from wordfreq import get_frequency_dict

from plainly.text.morphology import has_lemma, list_inflections
from plainly.text.tagger import get_usual_tag

from .grades import Grade, list_graded_targets, load_grades
from .lexicons import Evidence, PairIndex

# On the Zipf scale: "important" is 5.4, "approximately" 4.6 and "ameliorate" 2.5.
# Every word of at least the first frequency was reviewed for `grades.tsv`.
MIN_REVIEWED_FREQUENCY, MAX_HARD_FREQUENCY = 2.8, 5.3
# An ungraded target must be this much more frequent than its source.
MIN_FREQUENCY_GAIN = 0.25
# An ungraded pair of the lexicon needs this score.
_MIN_LEXICON_SCORE = 0.5
_MIN_RARE_WORD_LENGTH = 5
_OTHER_FORM_WEIGHT = 0.5


@dataclass(slots=True)
class Candidate:
    """A target in the form that its sentence needs.

    Attributes:
        form: The Penn tag that the source has if this target is right, or None if that is unknown.
        grade: Its `Grade`, and its `position` among the graded targets.
        weight: The sum of score × √support over the lexicon's pairs that propose it.
        evidence: The best such pair, or a pair that the user listed.
    """

    target: str
    form: str | None = None
    grade: int = Grade.UNGRADED
    position: int = 0
    weight: float = 0
    evidence: Evidence | None = None

    @property
    def is_listed(self) -> bool:
        return self.evidence is not None and self.evidence.score is None


class CandidateSource:
    """Combines the user's `pairs` with the grades. Unless `use_grades`, grades propose nothing."""

    def __init__(self, pairs: Iterable[Evidence], use_grades: bool) -> None:
        self._index, self._use_grades = PairIndex(pairs), use_grades
        self.list_candidates = cache(self._build_candidates)
        graded = (source for source in load_grades() if " " in source) if use_grades else ()
        self._known_phrases = set(self._index.sources_by_phrase).union(
            *map(list_inflections, graded)
        )

    def find_phrases(self, words: set[str]) -> set[str]:
        """Return the phrases that may have a suggestion in a text with these lower-case words."""
        known = {p for p in self._known_phrases if words.issuperset(p.split(" "))}
        if not self._use_grades:
            return set(filter(self.list_candidates, known))
        return {p for p in known | words if self.list_candidates(p) or is_rare_word(p)}

    def _build_candidates(self, phrase: str, include_all: bool = False) -> list[Candidate]:
        """Return the plainer candidates of a hard phrase, or with `include_all` every one."""
        candidates: dict[tuple[str, str | None], Candidate] = {
            (item.target, item.form): Candidate(*item)
            for item in reversed(list_graded_targets(phrase))
        }
        for target, form, pair in self._index.iter_targets(phrase):
            same_target = (item for item in candidates.values() if item.target == target)
            candidate = candidates.get((target, form)) or next(same_target, None)
            candidate = candidate or candidates.setdefault((target, form), Candidate(target, form))
            if pair.score is None:
                candidate.evidence, candidate.grade = pair, candidate.grade or Grade.USUALLY
                continue
            weight = pair.score * sqrt(pair.support)
            candidate.weight += weight * (1 if pair.source == phrase else _OTHER_FORM_WEIGHT)
            best = candidate.evidence
            if not best or (best.score is not None and pair.score > best.score):
                candidate.evidence = pair
        return [
            candidate
            for candidate in candidates.values()
            if candidate.target != phrase and (self._use_grades or candidate.evidence)
            if include_all or candidate.is_listed or _is_plainer(phrase, candidate)
        ]


def _is_plainer(phrase: str, candidate: Candidate) -> bool:
    frequency = get_frequency(phrase)
    if candidate.grade:
        return frequency < MAX_HARD_FREQUENCY or " " in phrase
    score = (candidate.evidence and candidate.evidence.score) or 0
    has_gain = get_frequency(candidate.target) >= frequency + MIN_FREQUENCY_GAIN
    return frequency < MAX_HARD_FREQUENCY and has_gain and score >= _MIN_LEXICON_SCORE


@cache
def is_rare_word(word: str) -> bool:
    """Return whether `word` is a dictionary word that is too rare to have been graded."""
    is_rare = len(word) >= _MIN_RARE_WORD_LENGTH and get_frequency(word) < MIN_REVIEWED_FREQUENCY
    is_word = is_rare and word.isalpha() and has_lemma(word) and get_usual_tag(word) != "NNP"
    if not is_word or list_graded_targets(word):
        return False
    return max(map(get_frequency, list_inflections(word))) < MIN_REVIEWED_FREQUENCY


@cache
def get_frequency(phrase: str) -> float:
    """Return the Zipf frequency of the phrase's rarest word. Below 3, only its range is known."""
    frequencies = get_frequency_dict("en", "small")
    return 9 + log10(min(frequencies.get(word, 3e-7) for word in phrase.split(" ")))
