import pytest

from plainly.ranking.splitting import iter_parts


@pytest.mark.parametrize(
    ("edit", "expected"),
    [
        ("utilize numerous>use many", ["utilize>use", "numerous>many"]),
        ("a largely>mainly", ["largely>mainly"]),
        ("an enormous>a huge", ["enormous>huge"]),
        ("attained>reached its", ["attained>reached"]),
        ("utilize a tool>use the spade", ["utilize>use", "tool>spade"]),
        ("purchase annually>buy every year", ["purchase>buy", "annually>every year"]),
        ("a number of>many", ["a number of>many"]),
        ("greatly>a lot", ["greatly>a lot"]),
        ("carry out>set up", ["carry out>set up"]),
        ("participate>take part", ["participate>take part"]),
    ],
)
def test_parts_and_their_offsets(edit, expected):
    source, target = edit.split(">")
    parts = list(iter_parts(source, target, known={("purchase", "buy")}))
    assert [f"{old.text}>{new.text}" for old, new in parts] == expected
    for old, new in parts:
        assert source.startswith(old.text, old.offset) and target.startswith(new.text, new.offset)


def test_a_recurring_term_stays_whole():
    [(old, new)] = iter_parts("adverse events", "side effects", is_recurring=True)
    assert (old.text, new.text) == ("adverse events", "side effects")
