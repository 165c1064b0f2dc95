"""Made-up text pairs, in the shapes in which users save them."""

import csv
import io

import polars as pl
import pytest

from plainly import PlainlyError, iter_edits

ROWS = [
    ('"Farmers utilize it," she said; we agreed.', '"Farmers use it," she said; we agreed.'),
    (
        "The café is old.\nIts owners purchase tea, daily.",
        "The café is old.\nIts owners buy tea, daily.",
    ),
]
EXPECTED = [("utilize", "use"), ("purchase", "buy")]


def list_pairs(path, notices=None):
    on_notice = None if notices is None else notices.append
    return [(edit.source, edit.target) for edit in iter_edits(pairs=[path], on_notice=on_notice)]


def format_csv(header=("complex", "simple"), rows=ROWS, **options):
    csv.writer(stream := io.StringIO(), **options).writerows([header, *rows])
    return stream.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        format_csv().encode(),
        format_csv().encode("utf-8-sig"),
        format_csv(delimiter="\t").encode("utf-16"),
        format_csv(delimiter=";").encode("cp1252"),
        format_csv(quoting=csv.QUOTE_ALL, lineterminator="\n").encode(),
        format_csv((" Simple", "COMPLEX "), [row[::-1] for row in ROWS]).encode(),
        b"Our rewrites, 2026\r\n\r\n" + format_csv(rows=[ROWS[0], (), ("", ""), ROWS[1]]).encode(),
        format_csv(rows=ROWS * 2).encode(),
    ],
)
def test_delimited_files_give_the_same_edits(tmp_path, content):
    (path := tmp_path / "pairs.csv").write_bytes(content)
    assert list_pairs(path) == EXPECTED


@pytest.mark.parametrize("suffix", ["jsonl", "json", "parquet", "xlsx"])
def test_other_tables_give_the_same_edits_with_their_titles(tmp_path, suffix):
    frame = pl.DataFrame(ROWS, ["complex", "simple"], orient="row").with_row_index("ID", 7)
    method = {"jsonl": "ndjson", "xlsx": "excel"}.get(suffix, suffix)
    getattr(frame, f"write_{method}")(path := tmp_path / f"pairs.{suffix}")
    edits = [(edit.source, edit.title, edit.wiki, edit.timestamp) for edit in iter_edits(path)]
    origin = f"pairs:pairs.{suffix}"
    assert edits == [("utilize", "7", origin, None), ("purchase", "8", origin, None)]


def test_an_unpaired_quote_in_a_tsv_file_is_text(tmp_path):
    (path := tmp_path / "pairs.tsv").write_text(
        'complex\tsimple\n"We utilize the well.\t"We use the well.\n'
        'Then we purchase the tea."\tThen we buy the tea."\n'
    )
    assert list_pairs(path) == EXPECTED


def test_a_directory_is_matched_by_name_and_its_markup_is_skipped(tmp_path):
    for side, word, code in (("complex", "utilize", "first"), ("Simple", "use", "second")):
        (directory := tmp_path / side / "part").mkdir(parents=True)
        text = f"We **{word}** the well.\n\n```\nRun the {code} tool.\n```\n"
        (directory / "a.md").write_text(text)
        (directory / ".DS_Store").write_bytes(b"\0")
    (tmp_path / "complex/alone.txt").write_text("Nobody rewrote this.")
    assert list_pairs(tmp_path, notices := []) == [("utilize", "use")]
    assert notices == [f"{tmp_path}: skipped texts that lack their other side: 1"]
    for side in ("complex", "Simple"):
        (tmp_path / side / "page.html").write_text("<p>Text</p>")
    with pytest.raises(PlainlyError, match=r"page\.html: this is HTML"):
        list_pairs(tmp_path)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.csv", "before,after\nx,y\n", "needs a header with the columns"),
        ("a.csv", "", "needs a header with the columns"),
        ("a.csv", "complex,simple\n", "no row has both"),
        ("a.csv", "complex,simple,simple\nx,y,z\n", "several columns are named `simple`"),
        ("a.csv", "complex,simple\nYes, we do.,We do.\n", "line 2: more cells than the header"),
        ("a.csv", 'complex,simple\nx,y\n"open,z\nu,v\n', "line 3: a quote is misplaced"),
        ("a.jsonl", '{"complex": "x", "simple": \n', "not a readable .jsonl table"),
        ("a.parquet", "text", "not a readable .parquet table"),
    ],
)
def test_errors_name_the_file_and_the_cause(tmp_path, name, text, message):
    (path := tmp_path / name).write_text(text)
    with pytest.raises(PlainlyError, match=f"{name}.*{message}"):
        list_pairs(path)
