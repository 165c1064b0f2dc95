import pytest

from plainly.text.morphology import inflect_phrase


@pytest.mark.parametrize(
    ("phrase", "old_form", "new_form", "expected"),
    [
        ("ran", "VBD", "VBN", "run"),
        ("ran", "VBN", "VBN", "run"),
        ("got", "VBD", "VBN", "got"),
        ("went to", "VBD", "VBZ", "goes to"),
        ("young person", "NN", "NNS", "young people"),
        ("information", "NN", "NNS", None),
        ("very big", "JJ", "JJR", None),
    ],
)
def test_inflect_phrase(phrase, old_form, new_form, expected):
    assert inflect_phrase(phrase, old_form, new_form) == expected
