import pytest

from plainly.ranking.candidates import find_exclusion_reason
from plainly.ranking.complexity import count_syllables
from plainly.ranking.grammar import lemmatize_phrase


@pytest.mark.parametrize(
    "pair",
    [
        "annually>every year",
        "stands for>is the same as",
        "indigenous>native",
        "collapsed>fell down",
        "concealed>hidden",
        "prior to>before",
        "a number of>many",
        "regarding>about",
        "participate>take part",
        "insufficient>not enough",
        "utilize>use",
        "however>but",
        "in excess of>more than",
        "decade>ten years",
        "cafeteria>canteen",
        "in order to>to",
        "in accordance with>under",
        "in accordance with>in line with",
        "as a result of>because of",
    ],
)
def test_simplifications_are_kept(pair):
    assert find_exclusion_reason(*pair.split(">")) is None


@pytest.mark.parametrize(
    ("pair", "reason"),
    [
        ("a>the", "function_words"),
        ("painter>she", "function_words"),
        ("became>is", "function_words"),
        ("three>four", "number_or_direction"),
        ("decade>five years", "number_or_direction"),
        ("several>fifteen", "number_or_direction"),
        ("northern>southern", "number_or_direction"),
        ("attained>reached its", "broken_boundary"),
        ("a commune>found", "broken_boundary"),
        ("constructed>was built", "broken_boundary"),
        ("recieved>got", "unknown_word"),
        ("began>begins", "inflection"),
        ("children>child", "inflection"),
        ("colour>color", "spelling_variant"),
        ("unhappy>happy", "spelling_variant"),
        ("purchased>buys", "grammar_mismatch"),
        ("vehicles>car", "grammar_mismatch"),
        ("eliminate>fuck", "obscenity"),
    ],
)
def test_other_edits_are_left_out(pair, reason):
    assert find_exclusion_reason(*pair.split(">")) == reason


def test_inflections_are_one_family():
    assert {lemmatize_phrase(phrase) for phrase in ("requires", "required", "to require")} == {
        "require"
    }


def test_syllables():
    words = ["use", "table", "walked", "wanted", "makes", "boxes", "approximate"]
    assert list(map(count_syllables, words)) == [1, 2, 1, 2, 1, 2, 4]
