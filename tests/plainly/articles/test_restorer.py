import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plainly.articles import restorer as restorer_module
from plainly.articles.restorer import ArticleRestorer, restore_articles
from plainly.errors import PlainlyError


@pytest.fixture(scope="module")
def restorer(article_home):
    return ArticleRestorer(article_home)


@pytest.mark.parametrize("method", ["learned", "heuristic"])
def test_markers_are_filled(article_home, method):
    text = "## mayor wanted ## umbrella. ## engineer found ## sandwich in ## morning."
    expected = "The mayor wanted an umbrella. An engineer found a sandwich in the morning."
    assert restore_articles(text, article_home, method=method) == expected


@pytest.mark.parametrize(
    "expected",
    [
        "\ufeff{The} mayor  saw\t{the} sun.\r\n\r\n{The} army saw {the}\r\nsun.",
        'Maria said, "{The} mayor saw {the} sun." ({The} army saw it.)',
        '"Why?" {the} mayor asked.',
        '"Then," Maria said, "{the} army saw it," with songs such as "x", "{the} sun".',
        'Maria saw it, "{the} truth" as it is.',
        "Maria saw the old harbor and then, much later, described\n{the} sun.",
        "Maria wanted {an} *umbrella* and {an} [umbrella](x) and {an} <b>umbrella</b>.",
        "## Results\n\n- {The} mayor saw it\n> {The} army saw it.\n\n## More on {the} sun ##\n",
        "# Title\n\n## installation\n\n## Step 1. Run it.\n\n{The} mayor saw it.",
        "- an item that is long enough to be a wrapped line\n## Next\n\nText.",
        "`## sun` and\n```\n## mayor saw ## sun.\n```\n\n    ## mayor saw it.\n",
        'C## and ### and "##" and \\## and http://x.example/## stay',
        "caf\udce9 saw {the} sun.",
        "Maria paid 5 dollars, incl. {the} truth. It was plan B. {The} army saw it.",
        "Maria said ``stop'' to {the} mayor,\nand ``go'' to {the} army.",
        "| {The} mayor saw it | x |\n|---|---|\n\n<div>{The} army saw it.</div>\n\n• {The} sun",
    ],
)
def test_only_markers_change(restorer, expected):
    assert restorer.restore(re.sub(r"\{\w+\}", "##", expected)).text == re.sub("[{}]", "", expected)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Army wanted umbrella at noon.", "The army wanted an umbrella at noon."),
        ("Maria saw water.\n\nArmy saw sun.", "Maria saw water.\n\nThe army saw the sun."),
        ("A mayor saw an old harbor.", "A mayor saw an old harbor."),
        ("## army found **new bicycle**.", "The army found a **new bicycle**."),
        ("# Army saw sun\n\nArmy saw\nsun.", "# Army saw sun\n\nThe army saw\nthe sun."),
        (
            "Army saw sun\n===\n```\nArmy saw sun.\n```",
            "Army saw sun\n===\n```\nArmy saw sun.\n```",
        ),
    ],
)
def test_missing_articles_are_inserted(restorer, text, expected):
    assert restorer.restore(text, unmarked=True).text == expected


def test_a_decision_has_its_position_confidence_and_votes(restorer):
    marker, gap = restorer.restore("Hi.\r\n## army saw sun.", unmarked=True).decisions
    assert (marker.line, marker.column, marker.offset, marker.article) == (2, 1, 5, "The")
    assert (gap.line, gap.column, gap.article, gap.inserted) == (2, 13, "the", True)
    assert not marker.inserted and 0.5 < marker.confidence <= 1
    assert any("=sun" in vote.context and vote.weight < 0 for vote in gap.votes)


def test_a_long_text_is_restored_in_chunks(restorer, monkeypatch):
    monkeypatch.setattr(restorer_module, "CHUNK_WORDS", 7)
    restored = restorer.restore("Maria saw sun and ## umbrella. " * 5, unmarked=True)
    assert restored.text == "Maria saw the sun and an umbrella. " * 5


PIECES = ["## ", "##", "sun", "Army", "the ", " ", "\n", "\r\n", ".", '"', "`", "*", "(", "|", "é"]


@settings(max_examples=150)
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_nothing_but_articles_and_capitals_changes(restorer, text):
    restored, expected, cursor = restorer.restore(text, unmarked=True), "", 0
    for decision in restored.decisions:
        assert decision.article.lower() in ("a", "an", "the")
        expected += re.escape(text[cursor : decision.offset]) + decision.article
        cursor = decision.offset
        if not decision.inserted:
            assert text.startswith("##", cursor)
            cursor += 2
            continue
        expected += " "
        if decision.article.istitle() and (match := re.match(r"([*]*)A", text[cursor:])):
            expected += f"{re.escape(match[1])}[Aa]"  # Only a name keeps its capital.
            cursor += match.end()
    assert re.fullmatch(expected + re.escape(text[cursor:]), restored.text)


def test_errors_say_what_to_do(article_home, tmp_path):
    with pytest.raises(PlainlyError, match="plainly articles train"):
        ArticleRestorer(tmp_path)
    with pytest.raises(PlainlyError, match="heuristic, learned, neural"):
        ArticleRestorer(article_home, "magic")
