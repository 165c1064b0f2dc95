"""Decisions at markers and at unmarked gaps, shared by restoration and evaluation."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from scipy.special import expit

from plainly.text.indefinite_article import choose_indefinite_article
from plainly.text.tagger import BOUNDARY
from plainly.text.tokenizer import MARKER

from .classifier import Classifier
from .features import FeatureExtractor
from .method import Method, Vote
from .passage import Passage
from .token_features import TokenFeatures

if TYPE_CHECKING:
    from .slot_scoring import SlotScorer

MIN_INSERTION_CONFIDENCE = 0.5

# Only about 0.2% of determiners precede one of the first tags, or follow one of the second.
_PUNCTUATION_TAGS = (",", ".", ":", ")", "''")
_NEVER_BEFORE = (*_PUNCTUATION_TAGS, *"CC DT EX IN MD POS PRP PRP$ TO WDT WP WRB".split())  # noqa: SIM905
_NEVER_AFTER = ("$", "PRP$")
# Below these log-odds, the screening classifier rejects a gap.
_MIN_SCREEN_LOG_ODDS = -3.5
# The assumed share of missing articles, even in a text that appears complete.
_MIN_MISSING_SHARE = 0.15


class ArticleChoice(NamedTuple):
    # The index of a marker, or of the word before which to insert.
    word_index: int
    answer: str
    confidence: float
    list_votes: Callable[[], list[Vote]]


@dataclass(frozen=True)
class GapFinder:
    """Finds the gaps that lack "some" or "any", which the corrector does not know."""

    screen: Classifier
    is_filled: Classifier
    # For each of the two: whether a filled gap holds that word.
    quantifiers: dict[str, Classifier]

    def predict_missing(self, gaps: FeatureExtractor, filled: Collection[int]) -> np.ndarray:
        """Return the probability that each gap lacks a determiner, given the `filled` ones."""
        log_odds = self.is_filled.compute_log_odds(gaps)
        # The classifier was trained on text without any articles. The more of them a text still
        # has, the likelier a bare noun is to be correct.
        missing_share = 1 - len(filled) / (expit(log_odds).sum() + 1)
        probability = expit(log_odds + np.log(max(missing_share, _MIN_MISSING_SHARE)))
        indexes = np.array(sorted(filled), int)
        in_filled_phrase = np.isin(gaps.head, gaps.tokens.heads[indexes])
        is_adjacent = np.isin(gaps.before, indexes) | np.isin(gaps.first, indexes)
        probability[in_filled_phrase | is_adjacent] = 0
        # Of two adjacent gaps, only the likelier is kept, which prevents "the big the dog".
        by_word = np.zeros(gaps.first.max(initial=0) + 2)
        by_word[gaps.first] = probability
        is_peak = (probability > by_word[gaps.first - 1]) & (probability >= by_word[gaps.first + 1])
        return np.where(is_peak, probability, 0)


def find_possible_gaps(stripped: Passage) -> FeatureExtractor:
    """Return every gap in which a determiner could stand, in a passage without articles."""
    impossible = stripped.has_tag(BOUNDARY, *_NEVER_BEFORE)
    impossible |= np.roll(stripped.has_tag(*_NEVER_AFTER), 1)
    return FeatureExtractor(TokenFeatures(stripped), np.flatnonzero(~impossible), marked=False)


def filter_likely_gaps(gaps: FeatureExtractor, screen: Classifier) -> FeatureExtractor:
    """Return the gaps that pass `screen`: under half of them, with about 99% of the determiners."""
    is_likely = screen.compute_log_odds(gaps) > _MIN_SCREEN_LOG_ODDS
    return FeatureExtractor(gaps.tokens, gaps.first[is_likely], marked=False)


def fill_markers(passage: Passage, method: Method) -> list[ArticleChoice]:
    """Return the article for each marker."""
    markers = np.flatnonzero([word == MARKER for word in passage.words])
    if not len(markers):
        return []
    is_a, probability_of_a, list_votes = method.predict_articles(passage, markers)
    confidences = np.where(is_a, probability_of_a, 1 - probability_of_a).tolist()
    return [
        ArticleChoice(i, "a" if is_a[row] else "the", confidences[row], partial(list_votes, row))
        for row, i in enumerate(markers.tolist())
    ]


def fill_gaps(
    passage: Passage, method: Method, scorer: SlotScorer, finder: GapFinder | None
) -> list[ArticleChoice]:
    """Return the article for each marker, and for each gap that probably lacks one, in order."""
    choices, words = {c.word_index: c for c in fill_markers(passage, method)}, list(passage.words)
    for index, (_, answer, *_) in choices.items():
        article = choose_indefinite_article(words[index + 1]) if answer == "a" else answer
        words[index] = article.capitalize() if words[index - 1] == BOUNDARY else article
    # The corrector finds the gaps, and `method` chooses between a and the.
    gaps = [
        gap
        for gap in scorer.find_changes(words, MIN_INSERTION_CONFIDENCE / 2)
        if not gap.written and gap.error_probability >= MIN_INSERTION_CONFIDENCE
    ]
    marked, markers = passage.insert_markers(np.array([gap.word_index for gap in gaps], int))
    by_marker = {choice.word_index: choice for choice in fill_markers(marked, method)}
    for gap, marker in zip(gaps, markers.tolist(), strict=True):
        _, answer, confidence, list_votes = by_marker[marker]
        confidence *= gap.error_probability
        choices[gap.word_index] = ArticleChoice(gap.word_index, answer, confidence, list_votes)
    if finder:
        choices |= {choice.word_index: choice for choice in _iter_quantifiers(passage, finder)}
    return [choices[index] for index in sorted(choices)]


def _iter_quantifiers(passage: Passage, finder: GapFinder) -> Iterator[ArticleChoice]:
    stripped = passage.strip_articles(some_any=True)
    gaps = filter_likely_gaps(find_possible_gaps(stripped.passage), finder.screen)
    p_missing = finder.predict_missing(gaps, stripped.answers)
    for word, model in finder.quantifiers.items():
        confidences = p_missing * expit(model.compute_log_odds(gaps))
        for row in np.flatnonzero(confidences > MIN_INSERTION_CONFIDENCE):
            index = stripped.origins[gaps.first[row]]
            yield ArticleChoice(index, word, float(confidences[row]), list)
