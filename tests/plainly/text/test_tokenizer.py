import re
import sys

import duckdb
import polars as pl
from hypothesis import given
from hypothesis import strategies as st

from plainly.text.tokenizer import PLACEHOLDER, WORD_PATTERN, split_at_words, split_words

CHARACTERS = [chr(code) for code in range(sys.maxunicode + 1) if not 0xD800 <= code <= 0xDFFF]


def tokenize_with_polars(text):
    return pl.Series([text]).str.extract_all(WORD_PATTERN).to_list()[0]


def test_tokens():
    text = f"Don't pay $1,000.50 (U.S.), a well-known café & {PLACEHOLDER}—'now',then."
    expected = f"don't pay $ 1,000.50 u.s a well-known café & {PLACEHOLDER} now then"
    assert split_words(text) == expected.split()


def test_every_character_is_the_same_to_python_polars_and_duckdb():
    text = " ".join(CHARACTERS[1:0x3100] + CHARACTERS[0x3100::7])
    duckdb_tokens = duckdb.execute(
        "SELECT regexp_extract_all(?, ?)", [text, WORD_PATTERN]
    ).fetchall()[0][0]
    assert re.findall(WORD_PATTERN, text) == tokenize_with_polars(text) == duckdb_tokens


def test_lower_casing_moves_no_boundary():
    for character in CHARACTERS:
        if character != character.lower():
            assert len(re.findall(WORD_PATTERN, character)) == len(split_words(character)), (
                character
            )


def test_white_space_is_in_no_token():
    assert split_words("".join(filter(str.isspace, CHARACTERS))) == []


@given(st.text("aB1é.,'’- &\n" + PLACEHOLDER) | st.text())
def test_python_and_polars_find_the_same_tokens(text):
    assert (
        re.findall(WORD_PATTERN, text) == split_at_words(text)[1::2] == tokenize_with_polars(text)
    )
