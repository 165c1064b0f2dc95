"""Wikis that do not suit their roles, and the causes of an empty lexicon."""

import shutil

import pytest

from tests.helpers import query_rows, run_failing, run_plainly
from tests.operations.helpers import get_status, run_mine
from tests.synthetic_dumps import build_dump, build_history, build_page, build_revision

SENTENCE = "The people of the town {} the river for washing their clothes."
GERMAN = "Die Leute der Stadt {} häufig den Fluss, weil sie dort ihre alten Kleider waschen."


def write_wiki(path, host, *pages):
    path.write_text(build_dump(*pages).replace("wiki.example", host), encoding="utf-8")
    return path


def test_one_history_in_both_roles_is_refused_and_nothing_is_lost(demo_copy, tmp_path):
    dump, before = demo_copy / "demo/simple-demo.xml", query_rows(demo_copy, "FROM lexicon")
    command = ["mine", "--home", demo_copy, "--simple", dump, "--complex"]
    assert "is in both --simple and --complex" in run_failing(*command, dump.parent)
    error = run_failing(*command, shutil.copy(dump, tmp_path / "copy.xml"))
    assert "simple/simple-demo and complex/copy both hold the history of" in error
    assert "still uses its previous inputs" in error
    assert run_mine(demo_copy)["shards_read"] == []
    assert query_rows(demo_copy, "FROM lexicon") == before


def test_the_wikis_of_a_role_are_named_on_every_call(tmp_path):
    history = build_history(1, SENTENCE.format("utilize"), SENTENCE.format("use"))
    first, second = (write_wiki(tmp_path / f"{n}.xml", f"{n}.example", history) for n in "ab")
    other = write_wiki(tmp_path / "c.xml", "a.example", history.replace("<id>1", "<id>2"))
    expected = [
        "the simple role holds 2 wikis: a.example, b.example",
        "both roles hold pages of a.example",
    ]
    home = tmp_path / "home"
    result = run_mine(home, "--simple", first, "--simple", second, "--complex", other)
    assert result["notices"] == get_status(home)["notices"] == expected
    assert run_plainly("mine", "--home", home).stderr.splitlines() == [
        f"plainly: {notice}" for notice in expected
    ]


@pytest.mark.parametrize(
    ("template", "words", "user", "cause"),
    [
        (GERMAN, ["verwenden", "nutzen"], "Ann", "(s.example) does not look like English"),
        (SENTENCE, ["use", "comprehensively utilize"], "Ann", "look swapped"),
        (SENTENCE, ["used", "use"], "Ann", "too few edits. The simple side has 2 revisions."),
        (SENTENCE, ["utilize", "use"], "en&gt;Ann", "2 revisions, of which 2 were imported"),
    ],
)
def test_an_empty_lexicon_has_a_cause(tmp_path, template, words, user, cause):
    revisions = (build_revision(n, template.format(w), user=user) for n, w in enumerate(words))
    simple = write_wiki(tmp_path / "s.xml", "s.example", build_page(1, *revisions))
    history = build_history(1, SENTENCE.format("utilize"), SENTENCE.format("employ"))
    complex = write_wiki(tmp_path / "c.xml", "c.example", history)
    result = run_mine(tmp_path / "home", "--simple", simple, "--complex", complex)
    [notice] = result["notices"]
    assert result["pairs"] == 0 and notice.startswith("the lexicon is empty: ") and cause in notice


def test_the_demo_has_no_notice(demo_home):
    assert get_status(demo_home)["notices"] == []


def test_only_the_editors_own_words_mark_an_undo(tmp_path):
    fates = {
        ("Town", "/* The Vandals */ simplify"): "stood",
        ("Town", "/* Undo and revert */"): "stood",
        ("Town", "simpler link to [[Vandals]]"): "stood",
        ("Town", "←Replaced content with 'Vandals revert to farming'"): "stood",
        ("Vandals", "simpler words about the Vandals"): "stood",
        ("Vandals", "rv"): "restoring",
        ("Town", "/* History */ fix vandalism"): "restoring",
        ("Town", "Undid revision 5 by [[Special:Contributions/Bo|Bo]]"): "restoring",
        ("Town", "[[Help:Reverting|Reverted]] edits by [[User:Bo|Bo]]"): "restoring",
    }
    pages = [
        build_page(
            n,
            build_revision(2 * n, SENTENCE.format("utilize")),
            build_revision(2 * n + 1, SENTENCE.format("use"), comment=comment),
            title=title,
        )
        for n, (title, comment) in enumerate(fates)
    ]
    run_mine(home := tmp_path / "home", "--simple", write_wiki(tmp_path / "s.xml", "s", *pages))
    rows = query_rows(home, "SELECT fate FROM edit_fates ORDER BY page_id")
    assert dict(zip(fates, (fate for (fate,) in rows), strict=True)) == fates
