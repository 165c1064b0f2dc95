import numpy as np
import polars as pl
import pytest

from plainly.articles.heuristic import VARIANTS, HeuristicMethod, Thresholds
from plainly.articles.passage import build_passage

COLUMNS = ["context_class", "context", "a_count", "the_count"]
NEVER = Thresholds(score=99, average=1, maximum=1)


def predict_articles(sentence, counts, thresholds=NEVER, variant="full"):
    passage = build_passage([sentence.split()])
    contexts = pl.DataFrame([("W ART", "unused", 1, 1), *counts], COLUMNS, orient="row")
    marker = np.array([passage.words.index("##")])
    choices = HeuristicMethod(contexts, thresholds, VARIANTS[variant]).predict_articles(
        passage, marker
    )
    return choices.is_a[0], {
        vote.context.split(" (")[0]: vote.weight for vote in choices.list_votes(0)
    }


def test_votes_are_weighted_toward_a_and_lower_for_tags():
    counts = [("ART W", "dog", 9, 0), ("W ART", "saw", 0, 9), ("T ART T", "VBD NN", 9, 0)]
    _, votes = predict_articles("I saw ## dog", counts)
    assert votes == {"ART W: dog": 7, "W ART: saw": -4, "T ART T: VBD NN": 3}


def test_idioms_strong_contexts_and_recent_nouns_affect_the_score():
    assert predict_articles("up from ## year ago", [])[1] == {"filter": 6}
    assert predict_articles("on ## same day", [])[1] == {"filter": -6}
    assert predict_articles("I saw ## sun", [("ART W", "sun", 0, 10)])[1]["filter"] == -6
    assert predict_articles("my dog saw ## big dog", [])[1] == {"recent noun": -2}
    assert predict_articles("dog , cat , pig , hen , cow , fox saw ## dog", [])[1] == {}


@pytest.mark.parametrize(
    ("thresholds", "variant", "is_a"),
    [
        (Thresholds(score=5, average=1), "full", True),
        (Thresholds(score=6, average=1), "full", False),
        (Thresholds(score=6, average=0.54, maximum=0.89), "full", True),
        (Thresholds(score=6, average=0.56, maximum=0.89), "full", False),
        (Thresholds(score=6, average=0.54, maximum=0.91), "full", False),
        (Thresholds(score=6, average=0.54, maximum=0.89), "no probability statistics", False),
        (Thresholds(score=5, average=1), "probability statistics alone", False),
    ],
)
def test_either_rule_gives_a(thresholds, variant, is_a):
    # The score is 7 - 1. P(a) is 0.9 and 0.2, so its average is 0.55.
    counts = [("ART W", "dog", 90, 10), ("W ART", "saw", 20, 80)]
    assert predict_articles("I saw ## dog", counts, thresholds, variant)[0] == is_a
