import polars as pl
import pytest

from plainly.text.thesaurus import RELATIONS, compute_relations


@pytest.mark.parametrize(
    ("source", "target", "relation"),
    [
        ("purchased", "bought", "synonym"),
        ("enormous", "big", "similar"),
        ("poodles", "dogs", "broader"),
        ("dog", "poodle", "narrower"),
        ("hot", "cold", "opposite"),
        ("annually", "every year", "synonym"),
    ],
)
def test_related_phrases(source, target, relation):
    assert compute_relations(pl.DataFrame({"source": source, "target": target}))[relation][0] > 0.4


def test_unrelated_and_unknown_phrases_keep_their_rows():
    pairs = pl.DataFrame({"source": ["zzz", "tigers"], "target": ["buy", "spoons"]})
    assert compute_relations(pairs).select(RELATIONS).rows() == [(0,) * 9, (0,) * 8 + (1,)]
