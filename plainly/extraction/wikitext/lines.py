"""Selection of prose lines, and removal of their remaining formatting."""

import html
import re
import unicodedata
from collections.abc import Iterator

from plainly.text.tokenizer import PLACEHOLDER

from .apostrophes import remove_emphasis, render_nothing

_MIN_LOWER_CASE_WORDS = 3
_LIST_MARKS = "*#:;"
_URL = r"(?:https?://|ftp://|//|mailto:)"
CROSS_REFERENCE = (
    r"\(?(?:See also|Main articles?|Further information|For \w+ (?:uses|usages|meanings)"
    r"|This (?:article|page) (?:is about|covers|describes|discusses))\b"
)
_NOT_PROSE = re.compile(
    rf"=|----|[{PLACEHOLDER} ]+$"  # headings, rules, and templates on their own
    r"|[\w-]+(?: [\w-]+)? *=|(?i:file|image):"  # residue of a broken infobox or gallery
    rf"|[:*' ]*+{CROSS_REFERENCE}|:+ *''(?!')"  # hatnotes
    rf"|[{_LIST_MARKS}](?:[{_LIST_MARKS}' ]*+{_URL}|.*(?:ISBN|\[{_URL}[^\s\[\]]*+ ))"  # sources
)
_EXTERNAL_LINK = re.compile(rf"\[{_URL}[^\s\[\]]*+ *+([^\[\]]*+)\]", re.IGNORECASE)
_BARE_URL = re.compile(r"(?:https?://|ftp://|www\.)\S*[^\s.,;:)]", re.IGNORECASE)
_ATTRIBUTES = r"(?:[^<>\n]++|\n(?!\n))*+"
_BLOCK_TAG = re.compile(
    r"</?(?:p|div|li|ul|ol|dl|dd|dt|blockquote|center|h[1-6]|hr|t[dhr]|caption|poem)\b"
    rf"{_ATTRIBUTES}>",
    re.IGNORECASE,
)
# A superscript that is not part of a word, unlike "km<sup>2</sup>".
_FOOTNOTE_MARK = re.compile(r"<sup>(?<!\w<sup>)[^<>\n]{0,40}</sup>")
_BREAK_TAG = re.compile(rf"</?br\b{_ATTRIBUTES}>", re.IGNORECASE)
_TAG = re.compile(rf"</?[a-zA-Z][a-zA-Z0-9]*+(?:(?=\s){_ATTRIBUTES}|/)?>")
_SWITCH = re.compile(r"__[A-Z]+__")
_ENTITY = re.compile(r"&(?:#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|[a-zA-Z][a-zA-Z0-9]{1,30});")
# Signs of broken markup or a broken encoding. The word that holds one becomes a placeholder.
_RESIDUE = re.compile(r"[|{}<>=\\_~\ufffd]|\[\[|\]\]|&#?\w{1,30};|[ÃÂ][\x80-\xbf]|â€")
_RESIDUE_CHARACTERS = "|{}<>=\\_~\ufffd[]&ÃÂ€"
# Control characters, noncharacters, and Unicode's default ignorable code points.
_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1b\x7f\xad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b-\u200f"
    "\u202a-\u202e\u2060-\u206f\u3164\ufe00-\ufe0f\ufeff\uffa0\ufff0-\ufffb\ufffe\uffff"
    "\U0001bca0-\U0001bca3\U0001d173-\U0001d17a\U000e0000-\U000e0fff]"
)
_SENTENCE_END = re.compile(r"[a-z)][.!?]")


def iter_prose_passages(text: str) -> Iterator[str]:
    """Yield the paragraphs and prose list items of a text that has no nested markup."""
    if "<" in text:
        text = _FOOTNOTE_MARK.sub(render_nothing, text)
        text = _TAG.sub(render_nothing, _BREAK_TAG.sub(" ", _BLOCK_TAG.sub("\n\n", text)))
    paragraph: list[str] = []
    in_cell = False
    for line in text.split("\n"):
        line = line.strip()
        # A table cell continues on the following lines, even if a template opened its table.
        in_cell = bool(line) and (in_cell or line[0] in "|!")
        is_prose = line and not in_cell and not _NOT_PROSE.match(line)
        is_item = is_prose and line[0] in _LIST_MARKS
        if is_prose and "''" in line:
            line = remove_emphasis(line)
        if is_prose and not is_item:
            paragraph.append(line)
            if not line.endswith(":"):
                continue
        if paragraph:
            yield _strip_formatting(" ".join(paragraph))
            paragraph = []
        if is_item and _is_prose_item(item := _strip_formatting(line.lstrip(_LIST_MARKS + " "))):
            yield item
    if paragraph:
        yield _strip_formatting(" ".join(paragraph))


def _is_prose_item(item: str) -> bool:
    """Return false for names and titles, which are short, capitalized and have no period."""
    words = item.split()
    lower_count = sum(word[0].islower() for word in words)
    if _SENTENCE_END.search(item):
        return lower_count > 0
    is_mostly_lower = lower_count >= _MIN_LOWER_CASE_WORDS and 2 * lower_count > len(words)
    return is_mostly_lower and item[0].isupper()


def _strip_formatting(text: str) -> str:
    if "//" in text or "www." in text:
        text = _BARE_URL.sub(PLACEHOLDER, _EXTERNAL_LINK.sub(r"\1", text))
    if "__" in text:
        text = _SWITCH.sub("", text)
    if "&" in text:
        text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    if not text.isascii():
        text = unicodedata.normalize("NFC", _INVISIBLE.sub("", text)).replace("’", "'")
        text = text.replace("\u2010", "-").replace("\u2011", "-")
    if not text.isprintable():
        text = " ".join(_INVISIBLE.sub("", text).split())
    if any(map(text.__contains__, _RESIDUE_CHARACTERS)) and _RESIDUE.search(text):
        text = " ".join(PLACEHOLDER if _RESIDUE.search(word) else word for word in text.split())
    return " ".join(text.split()) if "  " in text else text.strip()
