"""The paper's method: ten contexts vote, adjusted by a filter, recent nouns and probabilities.

Our copy of the paper lacks its score steps and decision rules, so these are a reconstruction.
"""

from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy.special import expit

from plainly.tables.articles import CONTEXT_CLASSES
from plainly.text.tagger import BOUNDARY, PENN_TAGS

from .method import Predictions, Vote
from .passage import Passage
from .token_features import NOUNS, find_next, find_previous

# A context's vote, by its P(a). The steps are biased toward a, since most contexts favour "the".
STEP_EDGES = (0.05, 0.12, 0.25, 0.4, 0.55, 0.7, 0.85)
WORD_VOTES = (-4, -4, -1, 0, 1, 3, 3, 7)
TAG_VOTES = (-3, -3, -1, 0, 1, 2, 3, 3)
# Each context has one pseudo-count with this P(a), which smooths rare contexts.
PRIOR = 1 / 3

# The word and tag beyond either end of a sentence.
EDGE = "<s>"

# The filter: idioms, with ## for the article, and word contexts that are almost unanimous.
IDIOMS = {
    "a": "## year ago, ## year earlier, ## few, ## lot, ## couple, ## bit, ## little, ## dozen, "
    "## handful, ## variety, ## series of, ## total of, ## number of, ## great deal, "
    "## good deal, such ##, quite ##, half ##, as ## result, as ## whole, for ## while, "
    "at ## time, cents ## share, once ##, twice ##",
    "the": "## same, ## most, ## only, ## first, ## last, ## latest, ## next, ## past, ## best, "
    "## rest of, ## end of, ## other, ## following, one of ##, some of ##, most of ##, "
    "all of ##, many of ##, all ##, both ##",
}
STRONG_COUNT, STRONG_SHARE = 10, 0.97
FILTER_VOTE = 6
RECENT_NOUNS, RECENT_NOUN_VOTE = 5, -2


@dataclass(frozen=True)
class Variant:
    """The enabled components of the method."""

    score: bool = True
    filter: bool = True
    recent_nouns: bool = True
    statistics: bool = True


FULL = "full"
# The rows of the paper's ablation.
VARIANTS = {
    FULL: Variant(),
    "no filter": Variant(filter=False),
    "no recent nouns": Variant(recent_nouns=False),
    "no probability statistics": Variant(statistics=False),
    "probability statistics alone": Variant(score=False),
    "context scores alone": Variant(filter=False, recent_nouns=False, statistics=False),
}


@dataclass(frozen=True)
class Thresholds:
    """The answer is a if the score, or both the average and maximum P(a), exceed these."""

    score: float = 1.0
    average: float = 0.5
    maximum: float = 0.8
    # These turn a score into the log-odds of a.
    slope: float = 0.2
    offset: float = -0.3


class HeuristicScores:
    """Each component's votes at each marker."""

    def __init__(self, passage: Passage, markers: np.ndarray, counts: np.ndarray) -> None:
        self.a_counts, self.seen = counts[0], counts.sum(axis=0)
        share = self.a_counts / np.maximum(self.seen, 1)
        is_tag = np.array([["T" in name.split()] for name in CONTEXT_CLASSES])
        step = np.digitize((self.a_counts + PRIOR) / (self.seen + 1), STEP_EDGES)
        votes = np.where(is_tag, np.take(TAG_VOTES, step), np.take(WORD_VOTES, step))
        self.context_votes = votes * (self.seen > 0)

        strong = ~is_tag & (self.seen >= STRONG_COUNT)
        direction = (strong & (share >= STRONG_SHARE)).any(axis=0).astype(int)
        direction -= (strong & (share <= 1 - STRONG_SHARE)).any(axis=0)
        self.filter_votes = FILTER_VOTE * np.sign(2 * _match_idioms(passage, markers) + direction)
        self.noun_votes = RECENT_NOUN_VOTE * _match_recent_nouns(passage, markers)

        self._context_score = self.context_votes.sum(axis=0)
        self.average = share.sum(axis=0) / np.maximum((self.seen > 0).sum(axis=0), 1)
        self.maximum = share.max(axis=0)

    def compute_score(self, variant: Variant) -> np.ndarray:
        return (
            self._context_score
            + variant.filter * self.filter_votes
            + variant.recent_nouns * self.noun_votes
        )

    def predict_is_a(self, variant: Variant, thresholds: Thresholds) -> np.ndarray:
        by_score = self.compute_score(variant) > thresholds.score
        by_statistics = (self.average > thresholds.average) & (self.maximum > thresholds.maximum)
        return (variant.score & by_score) | (variant.statistics & by_statistics)


@dataclass(frozen=True)
class HeuristicMethod:
    article_contexts: pl.DataFrame
    thresholds: Thresholds
    variant: Variant = VARIANTS[FULL]

    def predict_articles(self, passage: Passage, markers: np.ndarray) -> Predictions:
        contexts = build_contexts(passage, markers)
        counts = get_context_counts(contexts, self.article_contexts)
        scores = HeuristicScores(passage, markers, counts)

        def list_votes(row: int) -> list[Vote]:
            votes = []
            for n, name in enumerate(CONTEXT_CLASSES):
                context = contexts["context"][n * len(markers) + row]
                seen = f"a in {scores.a_counts[n, row]} of {scores.seen[n, row]}"
                votes.append(
                    Vote(f"{name}: {context} ({seen})", float(scores.context_votes[n, row]))
                )
            votes.append(Vote("filter", float(scores.filter_votes[row])))
            votes.append(Vote("recent noun", float(scores.noun_votes[row])))
            return sorted((vote for vote in votes if vote.weight), key=lambda v: -abs(v.weight))

        score = scores.compute_score(self.variant)
        probability = expit(self.thresholds.slope * score + self.thresholds.offset)
        is_a = scores.predict_is_a(self.variant, self.thresholds)
        return Predictions(is_a, probability, list_votes)


def _match_idioms(passage: Passage, markers: np.ndarray) -> np.ndarray:
    """Return 1 where an idiom has a, and -1 where one has "the". The longest idiom wins."""
    directions = {
        tuple(idiom.split()): 1 if answer == "a" else -1
        for answer, idioms in IDIOMS.items()
        for idiom in idioms.split(", ")
    }
    words = [word.lower() for word in passage.masked_words]
    windows = ((0, 3), (-1, 2), (-2, 1), (0, 2), (-1, 1))

    def get_direction(marker: int) -> int:
        phrases = (tuple(words[marker + start : marker + end]) for start, end in windows)
        return next((directions[phrase] for phrase in phrases if phrase in directions), 0)

    return np.array([get_direction(marker) for marker in markers.tolist()], int)


def _match_recent_nouns(passage: Passage, markers: np.ndarray) -> np.ndarray:
    """Return whether one of the two words after each marker is among the recent nouns."""
    words = passage.masked_words
    indexes = np.flatnonzero(passage.has_tag(*NOUNS))
    nouns = [words[index].lower() for index in indexes.tolist()]
    noun_counts = np.searchsorted(indexes, markers).tolist()
    repeats = [
        any(
            word.lower() in nouns[max(0, n - RECENT_NOUNS) : n]
            for word in words[marker + 1 : marker + 3]
        )
        for marker, n in zip(markers.tolist(), noun_counts, strict=True)
    ]
    return np.array(repeats, bool)


def build_contexts(passage: Passage, markers: np.ndarray) -> pl.DataFrame:
    """Return each marker's context in each class, as `article_contexts` spells it, by class."""
    is_boundary = passage.has_tag(BOUNDARY)
    start, end = find_previous(is_boundary)[markers], find_next(is_boundary)[markers]
    words = [word or EDGE for word in passage.masked_words]
    columns = {
        "W": pl.Series(words, dtype=pl.String).str.to_lowercase(),
        "T": pl.Series([tag or EDGE for tag in PENN_TAGS]).gather(passage.tags),
    }
    frames = []
    for name in CONTEXT_CLASSES:
        slots = name.split()
        parts = [
            columns[slot].gather(np.clip(markers + n - slots.index("ART"), start, end))
            for n, slot in enumerate(slots)
            if slot in columns
        ]
        context = parts[0] if len(parts) == 1 else parts[0] + " " + parts[1]
        frames.append(pl.DataFrame({"context": context}).with_columns(context_class=pl.lit(name)))
    return pl.concat(frames)


def get_context_counts(contexts: pl.DataFrame, article_contexts: pl.DataFrame) -> np.ndarray:
    """Return the counts for the result of `build_contexts`, by answer, class and marker."""
    keys = ["context_class", "context"]
    found = contexts.join(article_contexts, on=keys, how="left", maintain_order="left")
    counts = found.select("a_count", "the_count").fill_null(0).to_numpy()
    return counts.T.reshape(2, len(CONTEXT_CLASSES), -1)
