"""Resolution of markup that opens and closes within one block.

Every pattern stops at the next opener of its kind, so unclosed markup costs linear time.
"""

import re
from functools import lru_cache

from plainly.text.tokenizer import PLACEHOLDER

from .apostrophes import render_nothing
from .templates import render_template

# Tags whose content is not part of the surrounding sentence.
SILENT_TAGS = "ref|references|gallery|imagemap|timeline|includeonly|mapframe|graph|style|script"
# Tags whose content is part of the sentence, but is not prose.
OPAQUE_TAGS = "math|chem|ce|code|pre|source|syntaxhighlight|score|hiero"

# Deeper nesting is left to `nesting`, which drops it whole.
_MAX_DEPTH = 4

_COMMENT = re.compile(r"<!--(?:[^<-]++|<(?!!--)|-(?!->))*+-->")
_TAG_PAIR = re.compile(
    rf"<({SILENT_TAGS}|{OPAQUE_TAGS}|nowiki)\b[^<>]*+"
    r"(?:(?<=/)>|>((?:[^<]++|<(?!/?\1\b))*+)</\1\s*>)",
    re.IGNORECASE,
)
_SILENT = frozenset(SILENT_TAGS.split("|"))
_TEMPLATE = re.compile(r"\{\{(?:\{[^{}]*+\}\}\}|((?:[^{}]++|\{(?!\{)|\}(?!\}))*+)\}\})")
_PLAIN_LINK = re.compile(r"\[\[(?:[^\[\]|:\n{}]*+\|)?+([^\[\]|:\n{}]++)\]\]")
_LINK = re.compile(r"\[\[([^\[\]|\n{}]*+)(?:\|((?:[^\[\]]++|\[[^\[\]]*+\])*+))?\]\]")
_LANGUAGE = re.compile(r"[a-z]{2,3}(?:-[a-z]+)*|simple")
_SISTER_PROJECTS = frozenset(("wp", "mw", "voy", "doi"))
_HIDDEN_NAMESPACES = (6, 14)
_MEDIA = re.compile(r"\.(?:jpe?g|png|gif|svg|tiff?|og[gva]|web[mp])\s*$", re.IGNORECASE)
_MARKUP_CHARACTERS = {ord(character): f"&#{ord(character)};" for character in "[]{}<>|'*#=:;"}


@lru_cache(16)
def get_hidden_prefixes(namespaces: tuple[tuple[int, str], ...] = ()) -> frozenset[str]:
    """Return the prefixes of file and category links, in English and in the wiki's language."""
    local = (name.lower() for key, name in namespaces if key in _HIDDEN_NAMESPACES)
    return frozenset(("file", "image", "category", *local))


def resolve_inline(text: str, hidden_prefixes: frozenset[str]) -> str:
    """Replace comments, footnotes, links and templates with their rendered text."""
    if "<" in text:
        if "<!--" in text:
            text = _COMMENT.sub("", text)
        text = _TAG_PAIR.sub(_render_tag, text)
    for _ in range(_MAX_DEPTH):
        before = text
        if "[[" in text:
            text = "".join(_PLAIN_LINK.split(text))
        if "[[" in text:
            text = _LINK.sub(lambda link: _render_link(link[1], link[2], hidden_prefixes), text)
        if "{{" in text:
            text = _TEMPLATE.sub(_render_template, text)
        if text == before or not ("[[" in text or "{{" in text):
            break
    return text


def _render_tag(tag: re.Match[str]) -> str:
    name = tag[1].lower()
    if name == "nowiki":
        return (tag[2] or "").translate(_MARKUP_CHARACTERS) or render_nothing(tag)
    return render_nothing(tag) if name in _SILENT else PLACEHOLDER


def _render_template(template: re.Match[str]) -> str:
    return render_template(template[1] or "") or render_nothing(template)


def _render_link(target: str, label: str | None, hidden_prefixes: frozenset[str]) -> str:
    prefix, colon, _ = target.partition(":")
    if not colon:
        return label or target
    prefix = prefix.strip()
    if prefix.lower() in hidden_prefixes or (prefix and _MEDIA.search(target[-20:])):
        return ""
    if label:
        return label
    if _LANGUAGE.fullmatch(prefix) and prefix not in _SISTER_PROJECTS:
        return ""
    # "Star Trek: Voyager" is a title; "wikt:word" renders with a prefix that is not a word.
    return target if ": " in target else PLACEHOLDER
