import csv
import io
import os
import subprocess
import sys

from tests.synthetic_dumps import build_history, build_page, build_revision, write_dump

COMMAND = [sys.executable, "-c", "from plainly.pipelines.cli import main; main()", "edits"]
HUGE, BIG = "The café is huge.", "The café is big."


def run_edits(*arguments, **options):
    return subprocess.run([*COMMAND, *arguments], capture_output=True, encoding="utf-8", **options)


def parse_rows(result):
    assert result.returncode == 0, result.stderr
    return list(csv.DictReader(io.StringIO(result.stdout), delimiter="\t"))


def test_edits_are_utf8_tsv_and_overlap_counts_once(tmp_path):
    article = build_page(
        1, build_revision(1, HUGE), build_revision(2, BIG, comment="easy\tword\nper Ann")
    )
    files = write_dump(tmp_path / "a.xml", article), write_dump(tmp_path / "b.xml", article)
    assert parse_rows(run_edits(*files, env=os.environ | {"PYTHONIOENCODING": "ascii"})) == [
        {
            "page_id": "1",
            "revision_id": "2",
            "source": "huge",
            "target": "big",
            "is_reverted": "false",
            "is_revert": "false",
            "wiki": "wiki.example",
            "title": "Page 1",
            "timestamp": "2020-01-01T00:02:00Z",
            "comment": "easy word per [user]",
            "old_sentence": HUGE,
            "new_sentence": BIG,
        }
    ]


def test_wiki_text_stays_text(tmp_path):
    revisions = build_revision(1, f'"{HUGE}'), build_revision(2, f"-{BIG}", comment="=1+1")
    [row] = parse_rows(
        run_edits(write_dump(tmp_path / "a.xml", build_page(1, *revisions, title="@A1")))
    )
    assert (row["title"], row["comment"]) == ("'@A1", "'=1+1")
    assert (row["old_sentence"], row["new_sentence"]) == (f'"{HUGE}', f"'-{BIG}")


def test_a_dump_without_history_says_so(tmp_path):
    result = run_edits(write_dump(tmp_path / "a.xml", build_history(1, HUGE)))
    assert result.stdout.startswith("page_id\t")
    assert parse_rows(result) == []
    assert "a.xml holds no history" in result.stderr


def test_a_bad_file_gives_one_line_and_no_output(tmp_path):
    (tmp_path / "a.xml.bz2").write_text("not packed")
    result = run_edits(tmp_path / "a.xml.bz2")
    assert (result.returncode, result.stdout) == (1, "")
    [line] = result.stderr.splitlines()
    assert "a.xml.bz2: the file is cut off or corrupt" in line


def test_a_closed_pipe_is_quiet(tmp_path):
    path = write_dump(tmp_path / "a.xml", *(build_history(id, HUGE, BIG) for id in range(1, 2000)))
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*COMMAND, path], **pipes) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_nothing_heavy_is_loaded(tmp_path):
    path = write_dump(tmp_path / "a.xml", build_history(1, HUGE, BIG))
    imports = run_edits(path, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert "mwxml" in imports
    assert not any(name in imports for name in ("dagster", "polars", "duckdb"))
