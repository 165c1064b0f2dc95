import json

import pytest

from plainly import PlainlyError, lookup, near_matches, read_lexicon
from plainly.storage.home import create_home
from tests.helpers import run_plainly
from tests.synthetic_lexicons import build_pair, create_lexicon_home


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    pairs = [
        build_pair("They {utilize>use} water.", 0.9, topics=4),
        build_pair("They {utilize>work with} stone.", 0.4, topics=1, url=None),
        build_pair("It was {prior to>before} the \x1b[2Jflood.", 0.8),
        build_pair("{Ne’er>never} again.", 0.3),
    ]
    return create_lexicon_home(tmp_path_factory.mktemp("odd [name]*"), pairs)


def test_targets_come_best_first_with_their_evidence(home):
    first, second = lookup("utilize", home)
    assert (first.rank, first.target, first.score, first.topics) == (1, "use", 0.9, 4)
    assert first.examples[0].new_sentence == "They use water."
    assert (second.target, second.examples[0].url) == ("work with", None)


@pytest.mark.parametrize(("typed", "target"), [(" Prior\tTO ", "before"), ("ne'er", "never")])
def test_case_spacing_and_apostrophes_do_not_matter(home, typed, target):
    assert [found.target for found in lookup(typed, home)] == [target]


@pytest.mark.parametrize(
    ("typed", "near"),
    [("utilise", ["utilize"]), ("prior", ["prior to"]), ("zebra", []), ("", []), ("\udcff", [])],
)
def test_near_matches(home, typed, near):
    assert lookup(typed, home) == []
    assert near_matches(typed, home) == near


def test_a_minimum_confidence_includes_its_bound(home):
    assert read_lexicon(home, min_confidence=0.8)["target"].to_list() == ["use", "before"]


def test_the_command_prints_counts_sentences_and_links(home):
    assert run_plainly("lookup", "Utilize", "--home", home).stdout == (
        "utilize → use  confidence 0.90, 5 edits, 4 topics, 4 editors\n"
        "  - They utilize water.\n"
        "  + They use water.\n"
        "    Alder Ferry: https://simple.example/w?diff=7\n\n"
        "utilize → work with  confidence 0.40, 2 edits, 1 topic, 1 editor\n"
        "  - They utilize stone.\n"
        "  + They work with stone.\n"
        "    Alder Ferry: revision 7\n"
    )


def test_wiki_text_cannot_inject_terminal_escapes(home):
    assert "the  [2Jflood" in run_plainly("lookup", "prior", "to", "--home", home).stdout


def test_the_command_gives_near_matches_as_json(home):
    result = run_plainly("lookup", "utilise", "--home", home, "--format", "json")
    assert (result.returncode, result.stderr) == (0, "")
    assert json.loads(result.stdout) == {
        "phrase": "utilise",
        "simplifications": [],
        "near_matches": ["utilize"],
    }


def test_a_missing_or_damaged_lexicon_is_named(tmp_path):
    with pytest.raises(PlainlyError, match="not a plainly home"):
        lookup("word", tmp_path)
    file = create_home(tmp_path).get_table_path("lexicon")
    with pytest.raises(PlainlyError, match=r"lexicon\.parquet has not been made"):
        lookup("word", tmp_path)
    file.write_text("This is not Parquet at all.")
    with pytest.raises(PlainlyError, match=r"lexicon\.parquet is damaged"):
        lookup("word", tmp_path)
