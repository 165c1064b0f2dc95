import json
import shutil
import subprocess
import sys

import pytest

from plainly import PlainlyError
from plainly.text.rewriting import save_text
from tests.helpers import PLAINLY, run_failing, run_plainly
from tests.synthetic_lexicons import build_pair, create_lexicon_home

FILLER = b"Nothing here.\r\n" * 9
BEFORE = (
    b"\xef\xbb\xbfNumerous people come to the caf\xe9s prior\r\nto the game. \t\r\n"
    + FILLER
    + b"We utilize the river for washing"
)
AFTER = (
    b"\xef\xbb\xbfMany people come to the caf\xe9s before the game. \t\r\n"
    + FILLER
    + b"We use the river for washing"
)


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    edits = ["They {utilize>use} water.", "It was {prior to>before} then."]
    return create_lexicon_home(tmp_path_factory.mktemp("home"), map(build_pair, edits))


@pytest.fixture
def file(tmp_path):
    (tmp_path / "my notes.md").write_bytes(BEFORE)
    return tmp_path / "my notes.md"


def test_output_has_linter_format(home, file):
    result = run_plainly("suggest", file.name, "--home", home, "--check", cwd=file.parent)
    assert [line.rpartition(" (")[0] for line in result.stdout.splitlines()] == [
        "my notes.md:1:1: Numerous → Many",
        "my notes.md:1:35: prior to → before",
        "my notes.md:12:4: utilize → use",
    ]
    assert result.stdout.endswith(", lexicon, safe)\n")
    assert (result.returncode, result.stderr, file.read_bytes()) == (1, "", BEFORE)


def test_json_from_standard_input(home):
    result = run_plainly("suggest", "-", "--home", home, "--format", "json", input="We utilize it.")
    (found,) = json.loads(result.stdout)
    assert 0.87 < found.pop("confidence") < 1
    assert (found.pop("safe"), found.pop("origin")) == (True, "lexicon")
    assert found.pop("evidence")["url"] == "https://simple.example/w?diff=7"
    location = {"file": "-", "line": 1, "column": 4, "offset": 3}
    assert (result.returncode, found) == (0, location | {"source": "utilize", "targets": ["use"]})


def test_write_keeps_other_bytes_the_mode_and_a_link(home, file):
    file.chmod(0o640)
    link = file.with_name("link.md")
    link.symlink_to(file.name)
    assert run_plainly("suggest", file, link, "--home", home, "--write").returncode == 0
    assert (file.read_bytes(), file.stat().st_mode & 0o777) == (AFTER, 0o640)
    assert link.is_symlink()
    assert sorted(file.parent.iterdir()) == [link, file]


def test_patch_applies_the_diff(home, file):
    patch = shutil.which("patch") or pytest.skip("patch is not on PATH")
    options = {"cwd": file.parent, "capture_output": True, "check": True, "timeout": 60}
    diff = subprocess.run([*PLAINLY, "suggest", file.name, "--home", home, "--diff"], **options)
    assert file.read_bytes() == BEFORE
    assert b"@@ -1,5 +1,4 @@" in diff.stdout
    assert b"@@ -9,4 +8,4 @@" in diff.stdout
    subprocess.run([patch, "-p0", "--binary"], input=diff.stdout, **options)
    assert file.read_bytes() == AFTER


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("bad.txt", None, "No such file"),
        ("bad.txt", "We utilize it.".encode("utf-16"), "UTF-16"),
        ("read-only.txt", b"Text.", "read-only"),
        ("bad.MDX", b"Text.", "this is MDX"),
        ("bad.rst", b"Text.", "this is reStructuredText"),
        ("bad.tex", b"Text.", "this is LaTeX"),
        ("bad.adoc", b"Text.", "this is AsciiDoc"),
        ("bad.html", b"Text.", "HTML"),
        ("bad.py", b"import numerous", "this is Python"),
        ("Makefile", b"all:", "Makefile"),
        ("bad", b"#!/bin/sh", "this is a script"),
        ("bad.txt", b"% notes\n\\documentclass{article}", "this is LaTeX"),
    ],
)
def test_a_bad_file_stops_it_before_any_is_changed(home, file, name, content, cause):
    bad = file.with_name(name)
    if content:
        bad.write_bytes(content)
        bad.chmod(0o444 if "read-only" in name else 0o644)
    errors = run_failing("suggest", file, bad, "--home", home, "--write")
    assert name in errors and cause in errors and file.read_bytes() == BEFORE


@pytest.mark.parametrize("option", ["--write", "--diff", "--interactive"])
def test_without_the_model_nothing_is_written(home, file, option):
    assert "cannot change" in run_failing("suggest", file, "--home", home, "--no-model", option)


def test_interactive_applies_only_what_is_chosen(home, file):
    result = run_plainly("suggest", file, "--home", home, "--interactive", input="\n7\n1\nq\n")
    assert "[Numerous] people come" in result.stdout
    assert file.read_bytes() == BEFORE.replace(b"prior\r\nto", b"before")


def test_a_directory_without_a_home_uses_the_model_and_each_projects_settings(tmp_path):
    text = "The physician will utilize a new drug.\n"
    for name in ("a.md", "sub/b.txt", "sub/code.py", ".hidden/c.md", "requirements.txt"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    (tmp_path / "sub/pyproject.toml").write_text('[tool.plainly]\nkeep = ["physician"]\n')
    result = run_plainly("suggest", ".", cwd=tmp_path)
    assert [line.rpartition(" →")[0] for line in result.stdout.splitlines()] == [
        "a.md:1:5: physician",
        "a.md:1:20: utilize",
        "sub/b.txt:1:20: utilize",
    ]
    assert result.stderr.count("from the language model alone") == 1
    assert "not a plainly home" in run_failing("suggest", ".", "--home=absent", cwd=tmp_path)


@pytest.mark.parametrize("command", [["lookup", "utilizing"], ["suggest", "-", "--no-model"]])
def test_the_demo_says_that_it_is_a_toy_and_inflections_are_found(demo_home, command):
    result = run_plainly(*command, "--home", demo_home, input="We are utilizing the river.")
    assert "its lexicon is a toy" in result.stderr and "→ us" in result.stdout


def test_a_concurrently_modified_or_read_only_file_is_not_written(file):
    with pytest.raises(PlainlyError, match="changed while it was read"):
        save_text(file, "what was read", "what would be written")
    file.chmod(0o444)
    with pytest.raises(PlainlyError, match="read-only"):
        save_text(file, "", "")
    assert (list(file.parent.iterdir()), file.read_bytes()) == ([file], BEFORE)


@pytest.mark.parametrize(
    "arguments", [["--help"], ["lookup", "utilize"], ["suggest", "-", "--no-model"], ["export"]]
)
def test_quick_commands_import_no_heavy_library(home, arguments, monkeypatch):
    monkeypatch.setenv("PLAINLY_HOME", str(home))
    command = [sys.executable, "-X", "importtime", *PLAINLY[1:], *arguments]
    result = subprocess.run(command, input="", capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & {"dagster", "great_expectations", "sklearn", "pandas", "ctranslate2"}
