import pytest

from plainly.spreadsheet import escape_formula


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@A1", " =1", "\t=1"])
def test_a_formula_becomes_text(text):
    assert escape_formula(text) == "'" + text


@pytest.mark.parametrize("text", ["", "a=b", "well-known", "12"])
def test_other_text_is_unchanged(text):
    assert escape_formula(text) == text
