"""Suggestions with the real language model, on made-up sentences."""

import pytest

from plainly import PlainlyError, Suggester, apply_suggestions
from plainly.suggestions.grades import load_grades
from tests.synthetic_lexicons import build_pair, create_lexicon_home

# Each is wrong in most sentences, as some of a mined lexicon's pairs are.
EDITS = [
    "They {utilize>use} water.",
    "The {satellite>moon} rose.",
    "The {film>movie} ended.",
    "They {executed>did} it.",
    "They {presented>gave} it.",
    "Come {immediately>quickly} now.",
    "The {application>program} runs.",
    "It is {sufficient>enough} now.",
    "It {appears>plays} there.",
]
PROSE = """The committee will commence its review prior to the holidays, and approximately forty
individuals are expected to participate. Numerous residents have previously attempted to obtain
additional information regarding the proposal. However, the authorities frequently fail to respond,
and they utilize an antiquated system that requires considerable assistance to operate."""


@pytest.fixture(scope="module")
def suggester(tmp_path_factory):
    pairs = (build_pair(edit, topics=20) for edit in EDITS)
    return Suggester(create_lexicon_home(tmp_path_factory.mktemp("home"), pairs))


@pytest.mark.parametrize(
    ("text", "wrong"),
    [
        ("Engineers launched a satellite to relay phone calls.", "moon"),
        ("A film of dust covered the shelves.", "movie"),
        ("The server executed the query twice.", "did"),
        ("The mayor presented him with a trophy.", "gave"),
        ("Leave the building immediately if smoke appears.", "quickly"),
        ("Leave the building if smoke appears.", "plays"),
        ("Her visa application was refused.", "program"),
        ("That is a sufficient excuse.", "enough"),
    ],
)
def test_the_model_rejects_a_pair_that_does_not_fit(suggester, text, wrong):
    assert wrong not in [target for item in suggester.suggest(text) for target in item.targets]


def test_each_suggestion_has_its_origin(suggester):
    found = suggester.suggest("The physician will utilize a new drug.")
    assert [(item.source, item.targets[0], item.origin, bool(item.evidence)) for item in found] == [
        ("physician", "doctor", "model", False),
        ("utilize", "use", "lexicon", True),
    ]


def test_common_words_are_not_flagged(suggester):
    assert suggester.suggest("The children went to the big house and made some good food.") == []


def test_rewriting_applies_the_safe_tier_and_is_idempotent(suggester):
    found, rewritten = suggester.suggest(PROSE), suggester.rewrite(PROSE)
    safe = [item for item in found if item.safe]
    assert 5 <= len(safe) < len(found)
    assert rewritten == apply_suggestions(PROSE, safe)
    assert "its review before the holidays" in rewritten
    assert suggester.rewrite(rewritten) == rewritten


def test_a_sentences_scores_do_not_depend_on_the_rest_of_the_text(suggester):
    sentence = "They utilize numerous tools."
    alone = [item.confidence for item in suggester.suggest(sentence)]
    together = [item.confidence for item in suggester.suggest(f"{sentence}\n\n{PROSE}")]
    assert together[:2] == pytest.approx(alone, abs=0.001)


def test_headings_links_and_labels_are_never_safe(suggester):
    text = "# How to utilize it\n\nWe [utilize it](a.md), and you can **utilize it** too."
    assert [item.safe for item in suggester.suggest(text)] == [False] * 3


def test_substitutes_are_ranked_for_any_span(suggester):
    text = "Huge waves hit the <mask> coast."
    targets, confidences = zip(*suggester.rank_substitutes(text, 0, 4), strict=True)
    assert targets[0] in ("Big", "Large", "Giant", "Massive", "Enormous") and len(targets) > 10
    assert list(confidences) == sorted(confidences, reverse=True) and 0 <= confidences[-1] < 0.2
    for start, end in ((4, 5), (3, 2), (-1, 4), (0, 99)):
        with pytest.raises(PlainlyError, match=f"start={start}"):
            suggester.rank_substitutes(text, start, end)


def test_a_very_long_word_or_sentence_fits_the_model(suggester):
    [found] = suggester.suggest("😀" * 900 + " we utilize " + "x1" * 900)
    assert found.targets[0] == "use"


def test_the_grades_are_well_formed():
    for source, rows in load_grades().items():
        for _, targets, _, _ in rows:
            grades = dict(cell.split(":") for cell in targets.split(","))
            assert source not in grades and {*grades.values()} <= {*"123"}, source


@pytest.mark.parametrize(
    ("text", "is_legal"),
    [
        ("Each individual may utilize the park on Sunday.", False),
        ("Each individual shall utilize it pursuant to the license, without warranty.", True),
    ],
)
def test_a_fields_terms_of_art_stay_in_its_texts(suggester, text, is_legal):
    sources = [item.source for item in suggester.suggest(text)]
    assert "utilize" in sources and ("individual" in sources) != is_legal
