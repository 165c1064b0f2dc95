import pytest
from hypothesis import given
from hypothesis import strategies as st

from plainly.text.sentences import split_sentences
from plainly.text.tokenizer import PLACEHOLDER


@pytest.mark.parametrize(
    "sentences",
    [
        ["It rains.", "Does it?", "Yes!", '"It does."', "(So it is.)", "12 fell."],
        ["Some pets, e.g. The Cat, purr.", "Others (i.e. Dogs) do not."],
        ["Doe et al. (2001) and Roe et al. Found it."],
        ["It was no. 5 and No. 6.", "He said no.", "She left."],
        ["J. R. R. Doe met Dr. Roe on Mt. Low in the U.S. Army."],
        ["He lives in the U.S.", "He takes vitamin C.", "It helps."],
        ["It is 3.5 m. long, c. 1900, see p. 4.", "Étienne knows."],
        ["It is . . . Big."],
        [f"It is old.{PLACEHOLDER}", "It is big."],
    ],
)
def test_sentences(sentences):
    assert split_sentences(" ".join(sentences)) == sentences


@given(st.text('aA1.!" )e'))
def test_nothing_is_lost(passage):
    assert " ".join(split_sentences(passage)) == passage
