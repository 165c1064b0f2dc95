"""Exports that MediaWiki does not write itself, WikiTeam's archives, and invalid characters."""

import io
import re
from collections import Counter
from compression import zstd

import py7zr
import pytest

from plainly.drop_reasons import DropReason
from plainly.errors import PlainlyError
from plainly.extraction.batches import extract_batches
from plainly.extraction.edits import iter_edits
from plainly.sources.dumps import containers
from plainly.sources.dumps.pages import DumpFile
from tests.plainly.sources.dumps.test_against_mwxml import read_with_mwxml, read_with_plainly
from tests.synthetic_dumps import build_dump, build_page, build_revision

OLD, NEW = (f"The people of the café {word} the river for washing." for word in ("utilize", "use"))


def build_revisions(page_id):
    return build_revision(2 * page_id, OLD), build_revision(2 * page_id + 1, NEW, comment="simpler")


PAGES = [build_page(page_id, *build_revisions(page_id)) for page_id in range(1, 9)]
XML = build_dump(*PAGES)
FAKE_PAGE = "</text></revision></page><page><title>X</title><ns>0</ns><id>99</id><revision><text>"


def read_edits(path):
    notices = []
    edits = [(e.source, e.target, e.comment) for e in iter_edits(path, on_notice=notices.append)]
    return edits, notices


def replace_in_late_page(old, new):
    assert old in PAGES[6]
    return build_dump(*PAGES[:6], PAGES[6].replace(old, new), PAGES[7])


@pytest.mark.parametrize("block_bytes", [7, 300, 1 << 20])
@pytest.mark.parametrize(
    "xml",
    [
        replace_in_late_page("</revision>", "</revision >"),
        replace_in_late_page("</page>", "</page\n>"),
        replace_in_late_page("<id>", '<id note="1" >'),
        replace_in_late_page("</page>", "</page><logitem><id>1</id><comment>a</comment></logitem>"),
        replace_in_late_page("washing.", f"<![CDATA[{FAKE_PAGE} & ]]>"),
        replace_in_late_page("washing.", f"wash<!-- {FAKE_PAGE} -->ing.<?note </page> ?>"),
        replace_in_late_page("<text>", "<text note='a > b' other=\"'>\">"),
        replace_in_late_page("<text>", "<model>error-no-model</model><text>"),
        replace_in_late_page("<comment>", '<comment deleted="deleted">'),
        replace_in_late_page("<contributor>", '<contributor deleted="deleted">'),
        XML.replace("</siteinfo>", "</siteinfo><logitem><id>1</id></logitem>"),
        re.sub(r"<(/?)", r"<\1mw:", XML).replace("xmlns=", "xmlns:mw="),
        re.sub(r"(?s)<siteinfo>.*</siteinfo>", "<siteinfo/>", XML),
        f"<!DOCTYPE mediawiki>{XML}<!-- the end -->",
    ],
    ids=lambda xml: f"{len(xml)} characters",
)
def test_well_formed_exports_match_mwxml(tmp_path, monkeypatch, xml, block_bytes):
    monkeypatch.setattr(containers, "BLOCK_BYTES", block_bytes)
    (path := tmp_path / "dump.xml").write_text(xml, encoding="utf-8")
    assert read_with_plainly(path) == read_with_mwxml(io.BytesIO(xml.encode()))
    sizes = []
    assert len(list((dump := DumpFile(path, sizes.append)).iter_articles())) == 8
    assert (dump.page_count, dump.revision_count, sum(sizes)) == (8, 16, path.stat().st_size)
    assert sum(edit[:2] == ("utilize", "use") for edit in read_edits(path)[0]) == 8


@pytest.mark.parametrize("encoding", ["ISO-8859-1", "windows-1252", "UTF-16", "utf-8"])
def test_a_declared_encoding_is_used(tmp_path, encoding):
    xml = f"<?xml version='1.0' encoding='{encoding}'?>\n{XML}"
    (path := tmp_path / "dump.xml").write_bytes(xml.encode(encoding))
    assert {edit.new_sentence for edit in iter_edits(path)} == {NEW}


@pytest.mark.parametrize("encoding", ["Shift_JIS", "none"])
def test_an_unreadable_encoding_is_named(tmp_path, encoding):
    (path := tmp_path / "dump.xml").write_text(f"<?xml version='1.0' encoding='{encoding}'?><a/>")
    with pytest.raises(PlainlyError, match=r"dump\.xml.*encoding"):
        read_edits(path)


@pytest.mark.parametrize("prolog", ["", "<!-- read through expat -->"])
@pytest.mark.parametrize("field", [b"simpler", b"Ann", b"Page 7", b"washing"])
@pytest.mark.parametrize("character", [b"\xef\xbf\xbf", b"\x01", b"&#1;", b"&#xD800;", b"\xe9"])
def test_an_invalid_character_is_dropped_and_counted(tmp_path, prolog, field, character):
    # Raw control characters in wikitext never reach an XML parser, so an entity is added.
    damaged = field[:2] + character + field[2:] + b"&#32;" * (field == b"washing")
    page = PAGES[6].encode()
    xml = (prolog + XML).encode().replace(page, page.replace(field, damaged, 1))
    (path := tmp_path / "dump.xml").write_bytes(xml)
    edits, notices = read_edits(path)
    assert [(a, b, comment.replace("\ufffd", "")) for a, b, comment in edits] == [
        ("utilize", "use", "simpler")
    ] * 8
    assert notices == [f"{path}: dropped invalid XML characters: 1"]
    counts = sum((batch.counts for batch in extract_batches([path])), Counter())
    assert counts[DropReason.INVALID_CHARACTER] == 1


@pytest.mark.parametrize("order", ["by page", "by time"])
def test_a_page_element_for_each_revision_is_a_history(tmp_path, order):
    indexes = [(page_id, index) for page_id in (1, 2) for index in (0, 1)]
    indexes.sort(key=lambda pair: pair[order == "by time"])
    pages = (build_page(page_id, build_revisions(page_id)[index]) for page_id, index in indexes)
    # Streaming, with the largest window, as WikiTeam compresses.
    options = {zstd.CompressionParameter.window_log: 31}
    with zstd.open(tmp_path / "wiki-history.xml.zst", "wb", options=options) as stream:
        stream.write(build_dump(*pages).encode())
    assert read_edits(tmp_path) == ([("utilize", "use", "simpler")] * 2, [])


@pytest.mark.parametrize("is_solid", [True, False])
@pytest.mark.parametrize(
    "names",
    [
        ["index.html", "a.XML", "titles.txt"],
        ["wiki-current.xml", "errors.log", "dump/wiki-history.xml"],
    ],
)
def test_the_dump_is_found_among_an_archives_members(tmp_path, names, is_solid):
    path = tmp_path / "wiki.7z"
    for group in [names] if is_solid else [[name] for name in names]:
        with py7zr.SevenZipFile(path, "a" if path.exists() else "w") as archive:
            for name in group:
                is_dump = name.endswith(("a.XML", "history.xml"))
                archive.writestr(XML if is_dump else f"other content of {name}" * 50, name)
    assert len(read_edits(path)[0]) == 8


def test_an_archive_with_several_dumps_is_refused(tmp_path):
    with py7zr.SevenZipFile(path := tmp_path / "wiki.7z", "w") as archive:
        archive.writestr(XML, "a.xml")
        archive.writestr(XML, "b.xml")
    with pytest.raises(PlainlyError, match=r"wiki\.7z: the archive holds 2 XML files"):
        read_edits(path)
