from itertools import chain

import mwparserfromhell
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plainly.extraction.wikitext.cleaner import LimitExceededError, WikitextCleaner, clean_wikitext
from plainly.text.tokenizer import PLACEHOLDER

SENTENCE = "The cat sat on the mat."


def clean_sentences(version):
    return list(chain.from_iterable(version.passages))


@pytest.mark.parametrize(
    "wikitext",
    [
        "The [[cat]] sat on the [[Floor mat|mat]].",
        "The [[c]]at '''sat''' on ''the'' <span class='a'>mat</span>.",
        "The [[wikt:cat|cat]] sat on [https://example.org/a the mat].[https://example.org/b]",
        'The cat<ref name="a/b" /> sat on the mat.<REF>{{cite web|title=A. B}} Page 4.</ref>',
        "The cat<ref>One.\n\nTwo.\n* Three is here.</ref> sat on the mat.",
        "The cat <!-- Is it\n\na }} cat? --> sat on the mat.{{citation needed|date=May}}",
        "{{Infobox\n| a = {{b|c}}\n\n| d =\n* Some words are here.\n}}\nThe cat sat on the mat.",
        "{| class=a\n|-\n| A cell.\n\nMore of it.\n{|\n| In.\n|}\n|}\nThe cat sat on the mat.",
        "<table><tr><td>\n\nA cell.</td></tr></table>The cat sat on the mat.",
        "[[File:A.png|A [[cat]] at [https://example.org home].\n\nOld.]]The cat sat on the mat.",
        "<gallery>\nA.png|A cat is here.\n</gallery>\nThe cat sat on the mat.",
        "== Cats ==\nThe cat sat on the mat.\n\n[[Category:Cats|A]] [[de:Katze]]\n[[simple:Cat]]",
        "__NOTOC__ The&nbsp;c&#97;t  sat\non\tthe<br />m&shy;at.",
        "* The cat sat on the mat.\n* Jane Doe, A Book of Cats\n* [https://example.org A site.]",
        ":''Main article: [[Cat]]''\nThe {{nowrap|cat sat}} on the {{lang|en|mat}}.",
        "The cat sat on the mat. (See also [[Dog]].)\n* Her [//example.org page] is on cats.",
        ":''Not to be confused with dogs.''\n<sup>a</sup>The cat sat on the mat.<sup>[1]</sup>",
        "{{" * 30 + "a" + "}}" * 30 + "\nThe cat sat on the mat.",
        "{{Infobox\n| a = never closed\nb = c |\n\nThe cat sat on the mat.",
        "[[File:A.png|thumb|It is never closed\n\nThe cat sat on the mat.",
    ],
)
def test_markup_leaves_the_prose_as_it_was(wikitext):
    assert (
        clean_wikitext(wikitext)
        == clean_sentences(WikitextCleaner().clean_version(wikitext.encode()))
        == [SENTENCE]
    )


@pytest.mark.parametrize(
    ("wikitext", "expected"),
    [
        ("It is {{convert|12|km|mi|abbr=on}} long.", "It is 12 km (_) long."),
        ("It is {{convert|1|to|2|m}} long.", "It is 1 to 2 m (_) long."),
        ("It is {{unheard of|12}} long.", "It is _ long."),
        ("It is <math>x^{{2}}</math> long.", "It is _ long."),
        ("See https://example.org/a.", "See _."),
        ("It is [[very\nvery]] long.", "It is _ long."),
        ("It is a cafÃ© now.", "It is a _ now."),
        ("It is [[very long.", "It is _ long."),
        ("It is long.<ref>Never closed", "It is long._"),
        ("It is long {{cite web|title=Never closed", "It is long _"),
        ("Type <nowiki>{{</nowiki> here.", "Type _ here."),
        ("''Cat''{{'s}} end{{mdash}}now.", "Cat's end—now."),
    ],
)
def test_unrendered_markup_leaves_no_placeholder(wikitext, expected):
    assert clean_wikitext(wikitext) == [expected.replace("_", PLACEHOLDER)]


def test_the_wikis_own_name_for_files_is_known():
    version = WikitextCleaner(namespaces=[(6, "Datei")]).clean_version(
        b"[[Datei:A|Ein Bild]]Die Katze."
    )
    assert clean_sentences(version) == ["Die Katze."]


@pytest.mark.parametrize("text", ["#REDIRECT [[Cat]]", " #redirect:[[Cat]]\nIt is a cat."])
def test_a_redirect_has_no_prose(text):
    version = WikitextCleaner().clean_version(text.encode())
    assert version.is_redirect
    assert not version.passages


def test_a_block_is_cleaned_once_even_across_a_blanking():
    decoded = []
    cleaner = WikitextCleaner(lambda piece: decoded.append(piece) or piece.decode())
    text = "\n\n".join(f"This is part {number}." for number in range(50))
    for version in (text, "", "junk", text, text.replace("part 7.", "bit 7.")):
        cleaner.clean_version(version.encode())
    assert len(decoded) == 52


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        ("{{" * 200_000, "unclosed or nested"),
        ("{{a\n\n[[" * 20_000, "unclosed or nested"),
        ("The cat sat. " * 50_000, "too many sentences"),
        ("\n:a" * 100_000, "too many lines"),
    ],
    ids=range(4),
)
def test_limits(text, limit):
    with pytest.raises(LimitExceededError, match=limit):
        WikitextCleaner().clean_version(text.encode())


def test_an_endless_sentence_is_dropped_and_counted():
    cleaner = WikitextCleaner()
    assert clean_sentences(cleaner.clean_version(b"Fine. And " + b"on " * 500_000)) == ["Fine."]
    assert cleaner.drop_counts == {"sentences dropped: too long": 1}


FRAGMENTS = [
    *("{{", "}}", "[[", "]]", "<!--", "-->", "<ref>", "</ref>", "<ref ", "\n{|", "\n|}", "\n|-"),
    *("<nowiki>", "</nowiki>", "<math>", "</math>", "<b", ">", "<div>", "[[File:", "{", "[", "]"),
    *("|", "''", "=", "\n", "\n\n", "\n\n", "\n* ", "\n== ", ":", " ", "&#91;", "&amp;", "é"),
    *("It is a cat. ", "Dogs run far", "word", "[//a ", "\n\nSo it goes.\n\n"),
]
random_markup = st.lists(st.sampled_from(FRAGMENTS), max_size=25).map("".join)


@settings(max_examples=400)
@given(
    random_markup,
    st.lists(st.tuples(st.floats(0, 1), st.integers(0, 30), random_markup), max_size=5),
)
def test_incremental_cleaning_equals_cleaning_the_whole(start, changes):
    text = "".join(f"Line {number}.\n\n" for number in range(25)) + start
    cleaner = WikitextCleaner()
    for position, length, insertion in [(0, 0, ""), *changes]:
        offset = int(position * len(text))
        text = text[:offset] + insertion + text[offset + length :]
        version = cleaner.clean_version(text.encode())
        assert clean_sentences(version) == clean_wikitext(text)
        assert version.fingerprint == WikitextCleaner().clean_version(text.encode()).fingerprint


@settings(max_examples=400)
@given(random_markup)
def test_no_markup_is_left(text):
    for sentence in clean_wikitext(text):
        assert sentence == " ".join(sentence.split())
        assert not any(mark in sentence for mark in ("[[", "]]", "{", "}", "<", ">", "|"))


MARKUP = ["{}", "[[{}]]", "[[A b|{}]]", "'''{}'''", "<i>{}</i>", "{}<!-- a -->", "[//a.example {}]"]


@given(st.lists(st.tuples(st.sampled_from(MARKUP), st.text("abé", min_size=1)), min_size=1))
def test_inline_markup_reads_as_mwparserfromhell_reads_it(words):
    text = " ".join(markup.format(word) for markup, word in words)
    assert clean_wikitext(text) == [mwparserfromhell.parse(text).strip_code()]


@pytest.mark.parametrize(
    ("wikitext", "expected"),
    [
        ("The ''Heron'''s engine ran.", "The Heron's engine ran."),
        ("The '''ferry''' and ''Heron'''s engine ran.", "The ferry and Heron's engine ran."),
        ("The ''Heron'''s and ''Tern'''s ran.", "The Heron's and Tern's ran."),
        ("The '''Heron''''s engine ran.", "The Heron's engine ran."),
        ("The ''[[Heron]]'''s engine\nand '''mast''' broke.", "The Heron's engine and mast broke."),
        ("The '''ferry''' l'''Avenir'' ran.", "The ferry l'Avenir ran."),
        ("The ''Heron''<nowiki/>'s and ''Tern''{{'}}s ran.", "The Heron's and Tern's ran."),
        ("The ''Heron''<ref>a</ref>'' ferry'' ran.", "The Heron ferry ran."),
        ("The ''Heron''{{cn}}'' ferry'' ran.", "The Heron ferry ran."),
        ("It is ''''''bold'''''' text.", "It is 'bold' text."),
        ("It is '''unclosed bold text.", "It is unclosed bold text."),
        *(
            (f"The cross{invisible}ing is short.", "The crossing is short.")
            for invisible in ["&zwnj;", "&zwj;", "&shy;", "\u034f", "\ufe0f", "\u2066", "{{zwsp}}"]
        ),
        ("A well\u2011known cafe\u200d\u0301 closed.", "A well-known café closed."),
    ],
)
def test_apostrophes_and_invisible_characters_render_as_in_mediawiki(wikitext, expected):
    assert clean_sentences(WikitextCleaner().clean_version(wikitext.encode())) == [expected]


@pytest.mark.parametrize("start", ["{|", "{{Fleet table start}}", "{{{!}}", "{{(!}}"])
@pytest.mark.parametrize("end", ["|}", "{{table end}}", "{{end}}", "{{!}}}"])
@pytest.mark.parametrize("bar", ["|", "{{!}}"])
def test_a_table_built_from_templates_is_not_prose(start, end, bar):
    cells = "|\nA cell has text.\n|-\n| Heron\n|\nIt has a line.\n\nIt has a paragraph.\n|-\n| Tern"
    text = f"It comes first.\n{start}\n{cells.replace('|', bar)}\n{end}\n\nIt comes last."
    version = WikitextCleaner().clean_version(text.encode())
    assert clean_sentences(version) == ["It comes first.", "It comes last."]
