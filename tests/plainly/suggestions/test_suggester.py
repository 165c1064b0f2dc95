"""Matching and replacement, with a made-up word list and no language model."""

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from plainly import PlainlyError, Suggester, apply_suggestions, export_lexicon
from plainly.suggestions import matching
from plainly.suggestions.context import Collocations, count_words
from tests.synthetic_lexicons import build_pair, create_lexicon_home

PAIRS = """utilize,use;purchased,bought;observed,saw;collapsed,fell down;carried out,did
individual,person;infant,baby;indigenous,native;simple,easy;truthful,honest;prior to,before
numerous,many;constitutes a,is a;subsequently,later;aids,helps;grant,give;permitted,allowed
relinquish,give up;additional,more"""


@pytest.fixture(scope="module")
def word_list(tmp_path_factory):
    path = tmp_path_factory.mktemp("list") / "style.csv"
    path.write_text("complex,simple\n" + PAIRS.replace(";", "\n"))
    return path


@pytest.fixture(scope="module")
def suggester(word_list):
    return Suggester(None, model=None, lexicons=[word_list])


@pytest.mark.parametrize(
    ("text", "rewritten"),
    [
        ("Utilize it. We UTILIZE it.", "Use it. We USE it."),
        ("He utilizes it, and is now utilizing ours.", "He uses it, and is now using ours."),
        ("We purchase it, and then she purchases it.", "We buy it, and then she buys it."),
        ("We observed it. It was also observed.", "We saw it. It was also seen."),
        ("It collapses. It has collapsed.", "It falls down. It has fallen down."),
        ("She carries out the work.", "She does the work."),
        ("The infants are individuals.", "The babies are people."),
        ("An indigenous tree, a simple job.", "A native tree, an easy job."),
        ("A simple job for a truthful man.", "An easy job for an honest man."),
        ("A SIMPLE JOB FOR AN INFANT", "AN EASY JOB FOR A BABY"),
        ("It is a **simple** job for an\r\ninfant.", "It is an **easy** job for a\r\nbaby."),
        (
            "See an [infant](a.md) or a <b>simple</b> job.",
            "See a [baby](a.md) or an <b>easy</b> job.",
        ),
        ("Is plan A simple now? Is `a` simple?", "Is plan A easy now? Is `a` easy?"),
        ("It constitutes a simple job.", "It is an easy job."),
        ("Prior to that, we left prior\n  to it.", "Before that, we left before it."),
        ("An\rinfant, prior\r\rto do", "A\rbaby, prior\r\rto do"),
        ("Subsequently Mary left.", "Later Mary left."),
        ("# Numerous ways\n\n- Utilize it\n1) Utilize it", "# Many ways\n\n- Use it\n1) Use it"),
        ("She said “stop”, so we utilize it.", "She said “stop”, so we use it."),
        ("The boys' 5\" nail is what we utilize.", "The boys' 5\" nail is what we use."),
        ("'Tis what we utilize, and it's good.", "'Tis what we use, and it's good."),
        (
            "<!-- plainly: off -->\nUtilize it.\n<!-- plainly: on -->\n\nUtilize it.",
            "<!-- plainly: off -->\nUtilize it.\n<!-- plainly: on -->\n\nUse it.",
        ),
    ],
)
def test_case_inflection_and_articles_are_adjusted(suggester, text, rewritten):
    assert apply_suggestions(text, suggester.suggest(text)) == rewritten


@pytest.mark.parametrize(
    "text",
    [
        "We met Numerous Studios and Mr Grant, who has AIDS.",
        "Numerous Studios closed. Grant said so.",
        "We work at the\nIndividual every day.",
        "Infant is a band. We like Infant a lot.",
        "Run `utilize` or utilize(x), my_utilize, utilize_it, --utilize, a/utilize, utilize.py",
        "We under-utilize https://a.example/?q=utilize and <a title='we utilize it'>",
        "```\nwe utilize it\n```\n\n    we utilize it\n",
        "[it](simple 'we utilize it'), [simple] and [simple][]\n\n[simple]: a.md\n",
        "---\n# a comment\ntitle: we utilize it\n---\n",
        '{\n  "mode": "x",\n  utilize: 1\n}\n\nA boat.',
        "At {infant}, ${infant}, %(infant)s, %infant%, <<infant>> or {{ a: {b: infant} }} now.",
        "See \\cite{infant}, \\(x + infant\\) and $v_{infant}$ or [[infant|an infant]].",
        "\\begin{equation}\nx + infant + 1\n\\end{equation}",
        "She said, “We utilize numerous boats.”",
        'She said, "We utilize it.\nNumerous boats sank."',
        "She said, 'We don't utilize the boys' numerous boats.'",
        "She said, ‘We utilize it’ and ``we utilize it''.",
        '"We utilize it, and the quotation continues.',
        "> We utilize it.\n>\n> > Numerous boats sank.\nWe utilize them lazily.",
        "Avoid *utilize*, _prior to_ and the words utilize and numerous.",
        "Here utilize means use, so write use, not utilize. Also: utilize → use.",
        "See [below](#utilize-a-key-1).\n\n## Utilize a key\n",
        "See [below][k].\n\n## How to utilize it?\n\n[k]: other.md#how-to-utilize-it\n",
        "Run this::\n\n  utilize json\n\n$ utilize it\n\nx = infant + 1",
        "<!-- Plainly off -->\n\nWe utilize it.",
        "The most numerous birds are less numerous now.",
        "It is a more simple job. We waited an additional hour for the additional cost.",
        "The value of a permitted it. They relinquish it. We use and utilize tools.",
        "",
    ],
)
def test_only_the_authors_own_prose_gets_grammatical_suggestions(suggester, text):
    assert suggester.suggest(text) == []


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_positions_count_characters_from_one(suggester, line_end):
    found = suggester.suggest(f"\ufeffUtilize it.{line_end}İ 😀 é numerous boats")
    assert [(item.line, item.column, item.source, item.targets) for item in found] == [
        (1, 1, "Utilize", ["Use"]),
        (2, 7, "numerous", ["many"]),
    ]


@pytest.mark.parametrize("suffix", [None, "csv", "parquet", "jsonl"])
def test_a_mined_lexicon_is_strict_and_gives_its_evidence(tmp_path, suffix):
    edits = ["They {utilize>use} it.", "The {satellite>moon} rose.", "The {primary>main} road."]
    home = create_lexicon_home(tmp_path / "home", (build_pair(edit, topics=30) for edit in edits))
    if suffix:
        export_lexicon(path := tmp_path / f"lexicon.{suffix}", home)
    suggester = (
        Suggester(None, model=None, lexicons=[path]) if suffix else Suggester(home, model=None)
    )
    [found] = suggester.suggest("Numerous rockets utilized a satellite near the primary school.")
    assert (found.source, found.targets, found.origin, found.safe) == (
        "utilized",
        ["used"],
        "lexicon",
        False,
    )
    assert (found.evidence.source, found.evidence.score, found.evidence.edits) == (
        "utilize",
        0.9,
        31,
    )
    with pytest.raises(PlainlyError, match="only with a language model"):
        suggester.rewrite("We utilize it.")


def test_a_project_keeps_its_words_and_adds_its_pairs(word_list, tmp_path):
    (path := tmp_path / "plainly.toml").write_text(
        '\ufeffkeep = ["Utilize", "indigenous tree"]\n[pairs]\n"web site" = ["website", "site"]\n',
        encoding="utf-8",
    )
    suggester = Suggester(None, model=None, lexicons=[word_list], settings=path)
    found = suggester.suggest("The web site utilized indigenous trees and indigenous birds.")
    assert [(item.column, sorted(item.targets)) for item in found] == [
        (5, ["site", "website"]),
        (44, ["native"]),
    ]


@pytest.mark.parametrize("content", ["keep = [", "kep = []", "keep = [1]", "pairs = ['a']"])
def test_invalid_settings_are_named(tmp_path, content):
    (path := tmp_path / "plainly.toml").write_text(content)
    with pytest.raises(PlainlyError, match=r"plainly\.toml: "):
        Suggester(None, model=None, settings=path)


def test_word_counts_and_their_lift():
    counts = dict(count_words(pl.Series(["An owl flew", "A owl", "Owl"])).rows())
    assert counts == {"": 9, ".": 3, "a": 2, "owl": 3, ". a": 2, "a owl": 2}
    # log(3 / (2 × 3 / 9 + 1))
    assert Collocations(counts).compute_log_lift("an", "owl") == pytest.approx(0.5878, abs=1e-4)
    assert Collocations(counts).compute_log_lift("a", "yak") == 0


def test_chunking_does_not_change_suggestions(suggester, monkeypatch):
    text = "We utilize it prior to dawn. Numerous boats sank.\n\nAn infant slept. " * 5
    whole = suggester.suggest(text)
    monkeypatch.setattr(matching, "CHUNK_LENGTH", 10)
    assert len(whole) == 20
    assert suggester.suggest(text) == whole


FRAGMENTS = ["utilize", "Prior", "to", "simple", "\r\n", *' \n`[]İ\udce9."*{\\']


@given(st.lists(st.sampled_from(FRAGMENTS), max_size=30).map("".join))
def test_only_the_suggested_spans_change(suggester, text):
    found, expected = suggester.suggest(text, markdown=True), text
    for item in reversed(found):
        assert text[item.offset :].startswith(item.source)
        end = item.offset + len(item.source)
        expected = expected[: item.offset] + item.targets[0] + expected[end:]
    assert apply_suggestions(text, found) == expected
