import bz2
import gzip
import lzma
import random
from collections import Counter
from compression import zstd
from datetime import datetime

import py7zr
import pytest

from plainly.drop_reasons import DropReason
from plainly.errors import PlainlyError
from plainly.extraction.batches import extract_batches
from plainly.extraction.edits import iter_edits
from plainly.sources.dumps import containers
from plainly.sources.dumps.pages import DumpFile
from plainly.sources.dumps.revisions import MAX_TEXT_BYTES, iter_revisions
from plainly.sources.dumps.scanner import count_tags, find_tag, unescape_text
from tests.synthetic_dumps import HIDDEN, build_dump, build_history, build_page, build_revision

XML = build_dump(
    build_history(1, "A café is <large> & old.\n\nMore.", "A café is big."),
    build_history(2, "Two."),
)
TEXTS = ["A café is <large> & old.\n\nMore.", "A café is big.", "Two."]
CONTAINERS = ["bz2", "gz", "xz", "lzma", "zst", "7z"]


def save_dump(directory, xml, container="xml", encoding="utf-8"):
    path, data = directory / f"dump.{container}", xml.encode(encoding)
    if container == "7z":
        with py7zr.SevenZipFile(path, "w") as archive:
            archive.writestr(data, "dump.xml")
        return path
    pack = {
        "xml": bytes,
        "bz2": lambda data: bz2.compress(data[:200]) + bz2.compress(data[200:]),
        "gz": gzip.compress,
        "zst": lambda data: zstd.compress(
            data, options={zstd.CompressionParameter.checksum_flag: 1}
        ),
        "xz": lzma.compress,
        "lzma": lambda data: lzma.compress(data, lzma.FORMAT_ALONE),
    }
    path.write_bytes(pack[container](data))
    return path


def read_dump_pages(path):
    return [
        entry
        for article in DumpFile(path).iter_articles()
        for entry in iter_revisions(article, Counter())
    ]


def read_texts(path):
    return [unescape_text(text, Counter()) for _, text in read_dump_pages(path)]


@pytest.mark.parametrize("container", ["xml", *CONTAINERS])
def test_containers(tmp_path, container):
    path, steps = save_dump(tmp_path, XML, container), []
    assert read_texts(path) == TEXTS
    list(DumpFile(path, steps.append).iter_articles())
    assert sum(steps) == path.stat().st_size


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-16-le"])
@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_encodings_and_line_ends(tmp_path, encoding, line_end):
    xml = '<?xml version="1.0"?>\n<!-- saved by hand -->\n' + XML
    assert read_texts(save_dump(tmp_path, xml.replace("\n", line_end), encoding=encoding)) == TEXTS


@pytest.mark.parametrize("size", [2, 3, 7, 40])
def test_tags_may_straddle_blocks(tmp_path, monkeypatch, size):
    monkeypatch.setattr(containers, "BLOCK_BYTES", size)
    monkeypatch.setattr("plainly.sources.dumps.pages.BLOCK_BYTES", size)
    file = DumpFile(save_dump(tmp_path, XML))
    assert [
        unescape_text(t, Counter())
        for p in file.iter_articles()
        for _, t in iter_revisions(p, Counter())
    ] == TEXTS
    assert (file.page_count, file.revision_count) == (2, 3)


def test_tags_are_found_at_any_distance():
    for distance in [*range(2020, 2100), 10_000]:
        xml = (b"a" * distance + b"</page>") * 3
        assert (find_tag(xml, b"</page>", 0), count_tags(xml, b"</page>")) == (distance, 3)


def test_revision_fields(tmp_path):
    xml = build_dump(build_page(1, build_revision(5, "Text.", user="Bo", comment="a <b>")))
    [(first, _)] = read_dump_pages(save_dump(tmp_path, xml))
    assert first == (5, datetime(2020, 1, 1, 0, 5), "Bo", "a <b>", None)


def test_unknown_tags_cdata_and_character_references(tmp_path):
    xml = (
        XML.replace(
            "<ns>0</ns>", "<ns>0</ns><sha1/><DiscussionThreading><a/></DiscussionThreading>"
        )
        .replace("<revision>", "<upload><size>1</size></upload><revision><novelty/>")
        .replace("Two.", "<![CDATA[Two.]]>")
        .replace("é is big", "&#233; is big")
    )
    assert read_texts(save_dump(tmp_path, xml)) == TEXTS


def test_old_dumps_have_their_namespace_in_the_title(tmp_path):
    pages = build_history(1, "a", title="Talk:Cat"), build_history(2, "b", title="Cat: A Film")
    file = DumpFile(save_dump(tmp_path, build_dump(*pages).replace("<ns>0</ns>", "")))
    assert [article.title for article in file.iter_articles()] == ["Cat: A Film"]
    assert file.site.wiki == "wiki.example"


def test_why_a_revision_has_no_text(tmp_path):
    xml = build_dump(
        build_history(1, HIDDEN, "", "a" * (4 * MAX_TEXT_BYTES), "LOST", "{}", "Fine.")
    )
    xml = xml.replace("<text>LOST</text>", '<text bytes="4" />')
    xml = xml.replace("<text>{}", "<model>json</model><text>{}")
    assert [revision.skip_reason for revision, _ in read_dump_pages(save_dump(tmp_path, xml))] == [
        DropReason.TEXT_HIDDEN,
        None,
        DropReason.TEXT_TOO_LONG,
        DropReason.TEXT_MISSING,
        DropReason.NOT_WIKITEXT,
        None,
    ]


@pytest.mark.parametrize(
    ("xml", "cause"),
    [
        ("", "the file is empty"),
        ("name,count\n", "not a MediaWiki XML dump"),
        ("<!DOCTYPE html><html></html>", "not a MediaWiki XML dump"),
        ('<!DOCTYPE mediawiki [<!ENTITY a "b">]>' + XML, "declares entities"),
        (XML.replace("Two.", "&a;"), r"'Page 2'.*undefined entity"),
        (XML.replace("Two.", "a <b> c"), r"'Page 2'.*mismatched tag"),
        (XML.replace("</page>", "", 1), r"'Page 1'.*malformed"),
        (XML.replace("</revision>", "", 1), r"'Page 1'.*malformed"),
        (XML.replace("<id>102</id>", "<id>x</id>"), "after revision 101.*no valid <id>"),
        (XML.replace("2020-01", "soon"), "<timestamp>"),
        (XML.replace("<id>2</id>", ""), "at byte [1-9].*no valid <title>, <ns> or <id>"),
        (XML.replace("</page>", "", 1).replace("<ns>0", "<ns>1", 1), r"'Page 1'.*starts inside"),
        (XML + XML, "malformed"),
        (
            build_dump(build_history(1, "a")).replace(
                "<text>a</text>", '<text id="3" bytes="1" />'
            ),
            "stub dump",
        ),
    ],
    ids=lambda value: value[-20:],
)
def test_bad_files_name_the_file_and_the_cause(tmp_path, xml, cause):
    with pytest.raises(PlainlyError, match=rf"dump\.xml.*{cause}"):
        list(iter_edits(save_dump(tmp_path, xml)))


def test_xml_that_is_cut_anywhere_is_refused(tmp_path):
    for end in range(len(XML) - 1):
        with pytest.raises(PlainlyError, match=r"dump\.xml"):
            list(iter_edits(save_dump(tmp_path, XML[:end])))


@pytest.mark.parametrize("container", ["xml", *CONTAINERS])
def test_damage_never_gives_another_kind_of_error(tmp_path, container):
    path = save_dump(tmp_path, XML, container)
    whole, rng, refused = path.read_bytes(), random.Random(1), 0
    for _ in range(60):
        offset = rng.randrange(1, len(whole) - 2)
        path.write_bytes(whole[:offset])
        with pytest.raises(PlainlyError, match=path.name):
            list(iter_edits(path))
        path.write_bytes(
            whole[:offset] + bytes([whole[offset] ^ 1 << rng.randrange(8)]) + whole[offset + 1 :]
        )
        try:
            list(iter_edits(path))
        except PlainlyError:
            refused += 1
        else:
            assert (
                container in ("xml", "lzma") or read_texts(path) == TEXTS
            )  # those have no checksum
    assert refused > 20


@pytest.mark.parametrize(
    ("name", "pages", "revisions"),
    [
        *((f"pyrus{end}", 1, 6) for end in (".xml", ".xml.bz2", ".xml.gz", ".xml.xz", ".xml.7z")),
        ("pyrus-utf16.xml", 1, 6),
        ("chwiki-pages-meta-history.xml.7z", 2293, 13598),
        ("pear-0.3.xml", 1, 4),
        ("itwiki-amen-0.3.xml.gz", 1, 49),
        ("furwiki-0.6.xml", 1, 4),
        ("wikidragon-20180201-history-sample.xml", 5, 9),
        ("commonswiki-0.11-slots.xml", 1, 59),
        ("macbre-dump.xml.7z", 3, 3),
        ("elwikivoyage-multistream.xml.bz2", 17, 17),
    ],
)
def test_real_formats(reference_data, name, pages, revisions):
    *_, last = extract_batches([reference_data / "formats" / name])
    assert last.frames["dump"].select("pages", "revisions").rows() == [(pages, revisions)]
    assert bool(last.notices) == (pages == revisions)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("elwikivoyage-stub-history.xml.gz", "stub dump.*pages-meta-history"),
        ("enwiki-articles-current.xml.bz2", "at byte.*cut off"),
        ("webis-sample.xml.bz2", "at byte.*malformed"),
    ],
)
def test_real_bad_files(reference_data, name, cause):
    with pytest.raises(PlainlyError, match=f"{name}.*{cause}"):
        list(extract_batches([reference_data / "formats" / name]))
