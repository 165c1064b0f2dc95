"""Corrections with the real language model, on made-up sentences."""

import numpy as np
import pytest

from plainly import ArticleCorrector, correct_articles
from plainly.articles.error_rates import adjust_probabilities


@pytest.fixture(scope="module")
def corrector():
    return ArticleCorrector(None)


@pytest.mark.parametrize(
    ("text", "expected", "kind", "reason"),
    [
        (
            "She bought new umbrella today.",
            "She bought a new umbrella today.",
            "insert",
            "countable",
        ),
        ("My sister is engineer.", "My sister is an engineer.", "insert", '"engineer"'),
        ("This is best film I know.", "This is the best film I know.", "insert", '"best"'),
        (
            "Main reason was money.",
            "The main reason was money.",
            "insert",
            '"main"',
        ),
        ("We need a more information.", "We need more information.", "delete", "not counted"),
        ("He was born in the France.", "He was born in France.", "delete", "name"),
        ("Paris is a capital of France.", "Paris is the capital of France.", "replace", "capital"),
        ("I ate a apple.", "I ate an apple.", "a/an", "vowel sound"),
        ("An university opened here.", "A university opened here.", "a/an", "consonant sound"),
    ],
)
def test_each_kind_of_error_is_corrected_with_a_reason(corrector, text, expected, kind, reason):
    [correction] = corrector.find_corrections(text)
    assert (correction.kind, correction.safe) == (kind, True) and reason in correction.reason
    assert text.startswith(correction.source, correction.offset)
    assert correct_articles(text, None) == expected == corrector.rewrite(expected)


@pytest.mark.parametrize(
    "text",
    [
        "We met in room 12 on floor 3 of the hotel.",
        "Press the button, and tell me which door was open.",
        "Each child took her own coat, and no cat saw it.",
        "Side a ended early. Choose a or b. Plan A is off. Vitamin a intake is low.",
        "It was an historic day for a SQL server, an SQL client and a herb garden.",
        "# Install new version\n\n`I ate a apple`\n\n```\nShe is engineer.\n```\n\n> He is doctor.",
        'She wrote, "My sister is engineer and she ate a apple."',
        "<!-- plainly: off -->\nMy sister is engineer.",
        "",
    ],
)
def test_correct_and_protected_text_is_unchanged(corrector, text):
    assert corrector.rewrite(text) == text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "\ufeffMy sister is *engineer at a big firm*.\r\n",
            "\ufeffMy sister is an *engineer at a big firm*.\r\n",
        ),
        ("I ate a\napple and a **orange**.", "I ate an\napple and an **orange**."),
        ("He was born in the\nFrance in 1990.", "He was born in\nFrance in 1990."),
    ],
)
def test_markup_and_line_breaks_are_kept(corrector, text, expected):
    assert corrector.rewrite(text) == expected


def test_one_quoted_line_does_not_hide_a_long_plain_text(corrector):
    text = (
        "> I ate a apple.\n" + "It was late, and we all went home by bus.\n" * 150 + "A apple fell."
    )
    assert [item.line for item in corrector.find_corrections(text)] == [152]


def test_a_uncertain_slot_follows_the_texts_other_errors():
    uncertain, certain = [0.3, 0, 0.7], [[p, 0, 1 - p] for p in np.linspace(0, 0.001, 200)]
    careful = adjust_probabilities(np.array([uncertain, *certain]), np.array([0, *[2] * 200]))
    careless = adjust_probabilities(np.array([uncertain, *certain]), np.zeros(201, int))
    assert careful[0, 2] < 0.1 and careless[0, 2] > 0.9
