"""Differential tests: plainly reads the same articles and revisions as stock `mwxml.Dump`."""

import bz2
import gzip
import hashlib
import io
import lzma
from collections import Counter
from datetime import datetime
from xml.etree.ElementTree import ParseError
from xml.sax.saxutils import escape

import mwxml
import py7zr
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from mwxml.errors import MalformedXML

from plainly.errors import PlainlyError
from plainly.sources.dumps.pages import DumpFile
from plainly.sources.dumps.revisions import iter_revisions
from plainly.sources.dumps.scanner import unescape_text
from plainly.sources.dumps.shards import is_dump_name
from tests.synthetic_dumps import build_dump

OPENERS = {".bz2": bz2.open, ".gz": gzip.open, ".xz": lzma.open, ".lzma": lzma.open}


def hash_text(text):
    return hashlib.sha1(text.encode()).digest()


def read_with_plainly(path):
    return [
        (
            page.id,
            page.title,
            entry.id,
            entry.timestamp,
            entry.user,
            entry.comment,
            hash_text(unescape_text(text, Counter())),
        )
        for page in DumpFile(path).iter_articles()
        for entry, text in iter_revisions(page, Counter())
    ]


def read_with_mwxml(stream):
    return [
        (
            *(page.id, page.title, entry.id),
            datetime.strptime(entry.timestamp.short_format(), "%Y%m%d%H%M%S"),
            # mwxml gives the text "None" for an empty user name.
            entry.user.text if entry.user and entry.user.text != "None" else None,
            entry.comment,
            hash_text(entry.text or ""),
        )
        for page in mwxml.Dump.from_file(stream).pages
        for entry in page
        if page.namespace == 0
    ]


def open_dump(path, temp_directory):
    if path.suffix == ".7z":
        with py7zr.SevenZipFile(path) as archive:
            archive.extractall(temp_directory / path.name)
        [path] = (temp_directory / path.name).iterdir()
    return OPENERS.get(path.suffix, open)(path, "rb")


@pytest.mark.parametrize(
    ("directory", "rejected"),
    [
        ("formats", {"furwiki-0.6.xml", "enwiki-articles-current.xml.bz2", "webis-sample.xml.bz2"}),
        ("histories", set()),
        ("gold", set()),
        ("replay/simple", set()),
        ("replay/complex", set()),
    ],
)
def test_every_reference_dump_that_mwxml_accepts(reference_data, tmp_path, directory, rejected):
    paths = [path for path in (reference_data / directory).iterdir() if is_dump_name(path.name)]
    assert paths
    for path in paths:
        with open_dump(path, tmp_path) as stream:
            if path.name in rejected:
                with pytest.raises((MalformedXML, ParseError, EOFError)):
                    read_with_mwxml(stream)
            elif "stub" in path.name:
                with pytest.raises(PlainlyError, match="stub dump"):
                    read_with_plainly(path)
            else:
                assert read_with_plainly(path) == read_with_mwxml(stream), path


fragments = st.sampled_from([*"aÉ_:<>&\"' \n😀", "Talk:", "</text>", "&amp;", "]]>", "<page>"])
character_data = (
    st.lists(fragments, min_size=1, max_size=6)
    .map("".join)
    .flatmap(
        lambda text: st.sampled_from([escape(text), "".join(f"&#{ord(char)};" for char in text)])
    )
)


def build_element(tag, *alternatives, content=character_data):
    return content.map(f"<{tag}>{{}}</{tag}>".format) | st.sampled_from(["", *alternatives])


ids = st.integers(0, 2**40).map("<id>{}</id>".format)
revisions = st.tuples(
    ids,
    st.datetimes(datetime(2001, 1, 1), datetime(2030, 1, 1)).map(
        "<timestamp>{:%Y-%m-%dT%H:%M:%S}Z</timestamp>".format
    ),
    build_element(
        "contributor",
        '<contributor deleted="deleted"/>',
        content=build_element("username", "<ip>192.0.2.1</ip>"),
    ),
    st.sampled_from(["", "<minor/>", "\n  <model>wikitext</model>"]),
    build_element("comment", "<comment/>", '<comment deleted="deleted"/>'),
    build_element("text", "<text/>", '<text deleted="deleted"/>', "<text><![CDATA[a & b]]></text>"),
).map(lambda parts: f"<revision>{''.join(parts)}</revision>")
pages = st.tuples(
    character_data.map("<title>{}</title>".format),
    st.sampled_from(["", "<ns>0</ns>", "<ns>1</ns>"]),
    ids,
    st.sampled_from(["", '<redirect title="A"/>', "<restrictions>edit=sysop</restrictions>"]),
    st.lists(revisions, max_size=3).map("".join),
).map(lambda parts: f"<page>{''.join(parts)}</page>")


@settings(max_examples=300)
@given(st.lists(pages, min_size=1, max_size=3))
def test_generated_dumps(tmp_path_factory, page_elements):
    xml = build_dump(*page_elements).encode()
    (path := tmp_path_factory.getbasetemp() / "generated.xml").write_bytes(xml)
    assert read_with_plainly(path) == read_with_mwxml(io.BytesIO(xml))
