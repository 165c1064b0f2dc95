import json
import subprocess
import sys

import pytest

from tests.helpers import PLAINLY, query_rows, run_plainly
from tests.plainly.articles.synthetic_corpus import generate_text


def run_articles(*arguments, **options):
    result = run_plainly("articles", *arguments, **options)
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    (path := tmp_path_factory.mktemp("corpus") / "corpus.txt").write_text(generate_text())
    return path


@pytest.fixture(scope="module")
def home(corpus):
    """Trained without any wikis, and then moved."""
    output = run_articles("train", corpus, "--home", corpus.parent / "first", "--some-any")
    assert "always the" in output and "made-up errors" in output
    return (corpus.parent / "first").rename(corpus.parent / "moved")


def test_restore_keeps_every_other_byte(home):
    text = b"\xef\xbb\xbf%s mayor  wanted %s umbrella.\r\ncaf\xe9"
    command = [*PLAINLY, "articles", "restore", "--home", home]
    result = subprocess.run(command, input=text % (b"##", b"##"), capture_output=True, check=True)
    assert result.stdout == text % (b"The", b"an")


def test_restore_prints_decisions_as_json(home, tmp_path):
    (path := tmp_path / "notes.md").write_text("    ## code\n\nArmy wanted bread.\n")
    options = ["--home", home, "--unmarked", "--format", "json"]
    output = json.loads(run_plainly("articles", "restore", path, *options).stdout)
    assert output["text"] == "    ## code\n\nThe army wanted some bread.\n"
    first, second = output["decisions"]
    assert (second["line"], second["column"], second["article"]) == (3, 13, "some")
    assert first["confidence"] > 0.5 and set(first["votes"][0]) == {"context", "weight"}


def test_restore_reports_markers_that_it_leaves_and_text_without_any(home):
    options = ["articles", "restore", "--home", home]
    result = run_plainly(*options, input="# Title\n\n## Part\n\nSee `x ## y` and ## sun.\n")
    assert "left 1 ## unfilled" in result.stderr and result.stderr.endswith("line 5\n")
    assert "articles correct" in run_plainly(*options, input="Army saw sun.").stderr


def test_correct_needs_no_home_and_shares_the_review_interface(tmp_path):
    text = "We are here.\nMy sister is engineer, and she ate a apple.\n"
    (path := tmp_path / "a.txt").write_text(text)
    result = run_plainly("articles", "correct", "a.txt", "--check", cwd=tmp_path)
    first, second = result.stdout.splitlines()
    assert result.returncode == 1 and first.startswith("a.txt:2:14: engineer → an engineer (")
    assert second.endswith('a apple → an apple (0.99, safe): "apple" begins with a vowel sound')
    rows = json.loads(run_articles("correct", path, "--format=json", cwd=tmp_path))
    assert [(row["kind"], row["offset"]) for row in rows] == [("insert", 26), ("a/an", 48)]
    diff = run_articles("correct", path, "--diff", cwd=tmp_path)
    assert "+My sister is an engineer, and she ate an apple.\n" in diff
    run_articles("correct", path, "--interactive", input="\n1\n", cwd=tmp_path)
    assert path.read_text() == text.replace("a apple", "an apple")
    run_articles("correct", path, "--write", cwd=tmp_path)
    assert run_articles("correct", path, "--check", cwd=tmp_path) == ""
    assert list(tmp_path.iterdir()) == [path]


def test_train_counts_usage_and_scores_the_corrector(home):
    query = "SELECT none_count > 0, a_count, the_count > 0 FROM article_usage WHERE context = '{}'"
    assert query_rows(home, query.format("at _ noon")) == [(True, 0, False)]
    assert query_rows(home, query.format("_ old harbor")) == [(False, 0, True)]
    general, adapted = query_rows(home, "SELECT errors, correct, f05 FROM correction_evaluation")
    assert general[0] == adapted[0] > 0 and adapted[1] > general[1] and adapted[2] > general[2]


def test_correct_follows_the_usage_of_a_trained_home(tmp_path):
    rule = "The fee is paid by licensee within {} days, and the form goes to licensee."
    (corpus := tmp_path / "terms.txt").write_text("\n".join(map(rule.format, range(2, 200))))
    run_articles("train", corpus, "--home", tmp_path / "home", "--no-model")
    arguments, options = ["correct", "-"], {"input": rule.format(500), "cwd": tmp_path}
    assert "the licensee" in run_articles(*arguments, **options)
    assert run_articles(*arguments, "--home", "home", **options) == ""


def test_restore_loads_no_heavy_library(home):
    command = [
        sys.executable,
        "-X",
        "importtime",
        *PLAINLY[1:],
        "articles",
        "restore",
        "--home",
        home,
    ]
    imports = subprocess.run(command, input="## sun.", capture_output=True, text=True).stderr
    loaded = {line.rpartition("|")[2].strip() for line in imports.splitlines()}
    assert "numpy" in loaded and not loaded & {"dagster", "sklearn", "nltk", "torch"}


def test_evaluate_scores_each_method_and_task(home, tmp_path):
    (path := tmp_path / "test.txt").write_text("The mayor wanted an umbrella. The army saw a sun.")
    options = [path, "--home", home, "--format", "json"]
    learned = json.loads(run_articles("evaluate", *options))
    assert (learned["accuracy"], learned["compared_with"][0]["accuracy"]) == (0.75, 0.5)
    assert json.loads(run_articles("evaluate", *options, "--unmarked"))["correct"] in (2, 3)
    table = run_articles("evaluate", path, "--home", home, "--method", "heuristic")
    assert "no recent nouns" in table and "accuracy 50.00% of 4" in table


def test_mine_keeps_a_model_trained_on_a_user_corpus_by_default(demo_copy, corpus):
    def read_model():
        return query_rows(demo_copy, "FROM article_model")

    from_wikis = read_model()
    run_articles("train", corpus, "--home", demo_copy, "--no-model")
    from_corpus = read_model()
    assert len(list(demo_copy.glob("copies/corpus-*"))) == 1
    assert run_plainly("mine", "--demo", "--home", demo_copy).returncode == 0
    assert read_model() == from_corpus != from_wikis
    run_articles("train", "--wikis", "--home", demo_copy)
    assert read_model() == from_wikis and not list(demo_copy.glob("copies/corpus-*"))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["restore", "bare.txt"], "plainly articles train CORPUS"),
        (["evaluate", "bare.txt"], "plainly articles train CORPUS"),
        (["train", "bare.txt"], "bare.txt: there is no a, an or the"),
        (["train", "missing.txt"], "missing.txt"),
        (["train", "."], "is a directory"),
        (["train"], "either the files of a corpus or --wikis"),
        (["train", "bare.txt", "--held-out-share", "0.9"], "from 0 to 0.5"),
    ],
)
def test_invalid_calls_report_the_cause_and_create_no_home(tmp_path, arguments, message):
    (tmp_path / "bare.txt").write_text("Dogs bark.")
    result = run_plainly("articles", *arguments, "--home", "home", cwd=tmp_path)
    assert result.returncode == 1 and message in result.stderr
    assert "Traceback" not in result.stderr and not (tmp_path / "home").exists()


def test_the_targets_hold_on_conll_2000(reference_data, tmp_path):
    corpus = reference_data / "tagged/conll2000_train.txt"
    run_articles("train", corpus, "--home", tmp_path, "--no-model")

    def get_score(*options):
        test = reference_data / "tagged/conll2000_test.txt"
        return json.loads(
            run_articles("evaluate", test, "--home", tmp_path, "--format=json", *options)
        )

    assert get_score("--method", "heuristic")["accuracy"] >= 0.821
    assert get_score()["accuracy"] >= 0.87 and get_score("--retag")["accuracy"] >= 0.86
