"""Lists, rankings and sheets, as people and spreadsheets save them."""

import pytest
import xlsxwriter

from plainly import export_lexicon, read_lexicon
from plainly.errors import PlainlyError
from plainly.evaluation.pair_files import PairReader
from plainly.evaluation.sheets import RankedPair, make_key, read_key, read_sheet, write_sheets

RANKED = [(1, "naïve", "green"), (2, "prior to", "before"), (3, "annually", "every year")]
CLEAN = "source,target\nnaïve,green\nprior to,before\nannually,every year\n"
KEY = make_key(
    map(
        RankedPair._make, [("m", 1, "=1+1", "two"), ("m", 2, "buy", "get"), ("n", 1, "buy", "get")]
    ),
    seed=0,
)
FIRST, SECOND = KEY[0].item, KEY[1].item


def read_ranking(path, *columns):
    return PairReader([path], columns, lambda _: None).read_ranking(path)


def read_lists(paths, *columns):
    return PairReader(paths, columns, lambda _: None).read_lists(paths)


@pytest.fixture
def saved(tmp_path):
    def save_file(content, name="file.csv"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return save_file


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
        CLEAN.replace(",", ";").encode("cp1252"),
        CLEAN.replace("\n", "\r"),
        "My ranking, May\n\n" + CLEAN.upper().replace("\n", "\n,\n"),
        CLEAN.partition("\n")[2] + "naïve,green\n",
        "1\tnaïve\tgreen\t.9\n2\tprior to\tbefore\t.8\n3\tannually\tevery year\t.7\n",
        "Target;Rank;Source\nevery year;1.000;annually\ngreen;2;naïve\nbefore;10;prior to\n",
        "source;target;score\nannually;every year;-1\nprior to;before;0,5\nnaïve;green;1e1\n",
    ],
)
def test_a_ranking_in_any_usual_form(saved, content):
    assert read_ranking(saved(content)).rows() == RANKED


LISTED = [("frequently", "often"), ("utilize", "use")]


@pytest.mark.parametrize(
    ("content", "extra"),
    [
        ("Simple word,Complex word\nuse,utilize\noften,frequently\n", []),
        ("Plain English;Instead of\nuse;utilize\noften;frequently\n", []),
        ("term,part of speech,alternative\nutilize,verb,use\nfrequently,adverb,often\n", []),
        ("from,to\nutilize,use\nfrequently,often\n", []),
        ("House style,2027\nComplex word,Simple word\nutilize,use\nfrequently,often\n", []),
        ("utilize\tuse\nfrequently\toften\nfrom\tto\n", [("from", "to")]),
        ("utilize,use\nfrequently,often\ncomplex,simple\n", [("complex", "simple")]),
        (
            "utilize,use\nfrequently,often\ndifficult one,easy one\n",
            [("difficult one", "easy one")],
        ),
        ("original,first\nutilize,use\nfrequently,often\n", [("original", "first")]),
        ("password,key\nutilize,use\nfrequently,often\n", [("password", "key")]),
    ],
)
def test_a_list_is_read_by_its_titles_and_loses_no_pair(saved, content, extra):
    assert read_lists([saved(content)]).rows() == sorted(LISTED + extra)


@pytest.mark.parametrize(
    ("content", "columns"),
    [
        ("a,b,score\nfrequently,often,1\nutilize,use,0.5\n", "a,b"),
        ("a,b,weight\nutilize,use,0.5\nfrequently,often,1\n", "1,2,3"),
        ("Fachwort,Ersatz\nfrequently,often\nutilize,use\n", "fachwort,ersatz"),
        ("Simple word,other\noften,frequently\nuse,utilize\n", "other,Simple word"),
        ("term,gloss\nfrequently,often\nutilize,use\n", "term,gloss"),
        ("frequently,adverb,often\nutilize,verb,use\n", "1,3"),
        ("hard,complex,simple\nfrequently,x,often\nutilize,y,use\n", "1,3"),
        ("hard,complex,simple\nfrequently,x,often\nutilize,y,use\n", "file.csv=hard,simple"),
        ("utilize,use,5\nfrequently,often,9\nfrequently,often,1\n", "1,2,3"),
    ],
)
def test_unclear_columns_are_refused_until_they_are_named(saved, content, columns):
    with pytest.raises(PlainlyError, match=r"file\.csv.*--columns"):
        read_ranking(saved(content))
    assert read_ranking(saved(content), columns).drop("rank").rows() == LISTED


@pytest.mark.parametrize("columns", ["a", "a,a", "x,y", "1,9", "other.csv=source,target"])
def test_invalid_column_names_are_refused(saved, columns):
    with pytest.raises(PlainlyError, match=r"--columns|file\.csv"):
        read_ranking(saved(CLEAN), columns)


@pytest.mark.parametrize("suffix", ["parquet", "json", "jsonl", "csv", "tsv"])
def test_plainlys_own_files_are_rankings(demo_home, tmp_path, suffix):
    export_lexicon(path := tmp_path / f"lexicon.{suffix}", demo_home, min_confidence=0)
    expected = read_lexicon(demo_home).select("rank", "source", "target").rows()
    assert read_ranking(path).rows() == expected
    assert read_ranking(demo_home / "tables/lexicon.parquet").rows() == expected
    path.write_bytes(b"PAR1 {")
    with pytest.raises(PlainlyError, match=path.name):
        read_ranking(path)


def test_lists_split_alternatives_and_know_the_layout_of_benchls(saved):
    lists = [
        saved("dont_say\tsay\nAccomplish\tcarry out, do\nample\tenough|plenty\n", "a.tsv"),
        saved("A hazard , it is .\thazard\t1\t1:danger\t2:risk\n", "b.tsv"),
    ]
    assert read_lists(lists).rows() == [
        ("accomplish", "carry out"),
        ("accomplish", "do"),
        ("ample", "enough"),
        ("ample", "plenty"),
        ("hazard", "danger"),
        ("hazard", "risk"),
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "found no pairs"),
        ("one\ntwo\n", "found no pairs"),
        ("source,target,score\na,b,high\n", "line 2: the score 'high' is not a number"),
        ('source,target\n"a,b\nc,d\n', "never closed"),
    ],
)
def test_a_bad_ranking_is_named_with_its_cause(saved, content, cause):
    with pytest.raises(PlainlyError, match=f"file.csv.*{cause}"):
        read_ranking(saved(content))


def test_a_sheet_is_blind_safe_and_never_overwritten(tmp_path):
    assert write_sheets(tmp_path, KEY) == 2
    sheet = (tmp_path / "sheet.csv").read_text("utf-8-sig")
    assert sheet.startswith("item,first,second,label\n")
    assert ",'=1+1" in sheet
    assert read_key(tmp_path / "key.csv") == KEY
    with pytest.raises(PlainlyError, match="not empty"):
        write_sheets(tmp_path, KEY)


def test_about_half_of_the_pairs_are_shown_flipped():
    key = make_key([RankedPair("m", n, f"a{n}", "b") for n in range(400)], seed=0)
    assert 160 < sum(entry.flipped for entry in key) < 240


def test_a_filled_sheet_as_text_or_as_a_workbook(saved, tmp_path):
    table = [
        ["Ann's sheet"],
        ["Label", "Item", "Note"],
        [" More Complex", FIRST, "a;\nb;"],
        ["?", SECOND.upper()],
    ]
    with xlsxwriter.Workbook(tmp_path / "ann.xlsx") as workbook:
        sheet = workbook.add_worksheet()
        for number, row in enumerate(table):
            sheet.write_row(number, 0, row)
    text = "\r\n".join(";".join(f'"{cell}"' for cell in row) for row in table)
    for path in (tmp_path / "ann.xlsx", saved(text)):
        assert read_sheet(path, KEY) == {FIRST: "more complex", SECOND: "?"}


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (f"{FIRST},a,b,easy", "line 2: 'easy' is not one of"),
        ("p123,a,b,equal", "line 2: the key has no item"),
        (f"{FIRST},a,b,equal\n{FIRST},a,b,simpler", "line 3: .* two different labels"),
        (f"{FIRST},a,b,", "label column is empty"),
    ],
)
def test_a_bad_sheet_is_named_with_its_cause(saved, rows, cause):
    with pytest.raises(PlainlyError, match=f"file.csv.*{cause}"):
        read_sheet(saved(f"item,first,second,label\n{rows}\n"), KEY)
