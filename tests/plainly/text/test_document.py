import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plainly.errors import PlainlyError
from plainly.text.document import Document
from plainly.text.encoding import encode_text, read_text, replace_surrogates
from plainly.text.markup import is_markdown
from plainly.text.tokenizer import FILLER, PLACEHOLDER


def get_prose(text, markdown=True):
    return Document(text, markdown).prose


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "text",
    [
        "yes `no` yes",
        "yes ``no ` no`` yes",
        "yes ` yes\n\nand ` more",
        "yes\n```no\nno\n~~~\nno\n```\nyes",
        "yes\n````\n```\nno\n````\nyes",
        "yes yes\n~~~\nno, and never closed",
        "> yes\n> ```\n> no\n> ```\n> yes",
        "yes\n\n    no\n\n\tno\nyes",
        "yes\n    yes",
        "- yes\n\n    yes\n\n      no",
        "# yes\n    no\n\nyes",
        '[yes](no_(no) "no") ![yes](no.png)',
        "[yes][no] yes[^no]\n\n[no]: http://no.example",
        "yes https://no.example/no?no=1, <http://no.example> no@no.example www.no.example yes",
        '<a href="no" title="no > no">yes</a> <!-- no\n\nno --> yes &no;',
        "yes <code>no</code> <PRE>\nno\n\nno</PRE> <script>no</script> yes",
        "---\nno: no\n---\nyes yes",
        "\ufeff```\nno\n```\nyes yes",
        "yes $$no$$ {{ no }} yes",
        "1 < yes and yes > 2",
        "é 😀 yes $no_{no}$ [[no]] [[no|no]] yes",
        "<div>\nyes <code>no</code>\n</div>\n\n| yes |\n|---|\n| `no` |",
        "---\n\nno: no\n...\n\nyes {% no\n  no=no\n%} yes",
        "yes [no] yes\n\n[no]: x",
    ],
)
def test_only_prose_is_kept(text, newline):
    kept = get_prose(text.replace("\n", newline))
    assert (kept.count("yes"), kept.count("no")) == (2, 0)


def test_indented_paragraphs_of_plain_text_are_prose():
    assert "Two" in get_prose("One.\n\n    Two.", markdown=False)


def test_markdown_is_known_by_name_or_by_its_marks(tmp_path):
    assert is_markdown("Plain.", tmp_path / "notes.MD")
    assert is_markdown("# Title\n") and is_markdown("## Results\r\n\r\nText.")
    assert not is_markdown("## dog barked.\n\n    Indented.", tmp_path / "notes.txt")


FRAGMENTS = [
    *"ab `<>[]()\n\r~-$!#*_|\\\té\ufeff\udce9",
    "## ",
    "<div>",
    "<code>",
    "\n\n",
    "](x)",
    "> ",
    ". A",
]


@settings(max_examples=1500)
@given(st.lists(st.sampled_from(FRAGMENTS), max_size=30).map("".join), st.booleans())
def test_masking_keeps_every_offset(text, markdown):
    document = Document(text, markdown)
    for original, masked in zip(replace_surrogates(text), document.prose, strict=True):
        assert masked in (original, " ", FILLER, PLACEHOLDER)
    offsets = [offset for start, end, *_ in document.sentences for offset in (start, end)]
    assert offsets == sorted(offsets) and all(0 <= offset <= len(text) for offset in offsets)


def test_any_text_is_written_back_byte_for_byte(tmp_path):
    data = b"\xef\xbb\xbfone\r\ncaf\xe9\rtwo \xe2\x80\x99"
    (path := tmp_path / "text.txt").write_bytes(data)
    assert encode_text(read_text(path)) == data


def test_utf16_is_refused_by_name(tmp_path):
    (path := tmp_path / "wide.txt").write_text("Hello", encoding="utf-16")
    with pytest.raises(PlainlyError, match=r"wide\.txt.*UTF-8"):
        read_text(path)
