"""Rendering of common inline templates. Any other template becomes the placeholder."""

import re
from collections.abc import Callable

from plainly.text.tokenizer import PLACEHOLDER

# Footnotes and maintenance tags, which add no words to their sentence.
_SILENT = re.compile(
    r"(?:cite|citation|sfn|efn|ref|note|fn|anchor|clarif|verif|dead ?link|disput)\w*\b.*"
    r"|.*[ -](?:needed|inline|verification)"
    r"|cn|fact|r|rp|who|whom|by whom|when|where|which|why|how|vague|dubious|sic|or|specify"
    r"|according to whom|original research\??|unreliable source\??|update after"
)
_FIXED = {
    "'": "&#39;",
    "'s": "&#39;s",
    "nbsp": " ",
    "sp": " ",
    "spaces": " ",
    "thinsp": " ",
    "ndash": "–",
    "--": "—",
    "mdash": "—",
    "snd": " – ",
    "spnd": " – ",
    "spaced ndash": " – ",
    "·": " · ",
    "nbhyph": "-",
    **{"!": "|", "!!": "||", "!-": "|-", "(!": "{|", "{!": "{|", "!)": "|}"},
}
_INVISIBLE = frozenset(("shy", "soft hyphen", "wbr", "wj", "zwsp", "zwj", "zwnj", "lrm", "rlm"))
_TABLE_END = re.compile(r"end|.*\b(?:table|box|s)[ -]?(?:end|bottom|footer)|end ?(?:table|box)")
_WRAPPERS = re.compile(
    "nowrap|nobr|small(?:er| ?caps)?|big|em|strong|sc|abbr|tooltip|sic|not a typo|as written"
    "|ill|interlanguage link"
)
_MAX_NAME_LENGTH = 60
_RANGES = frozenset(("to", "and", "or", "by", "-", "–", "x", "×"))
_NAMED = re.compile(r"\s*[\w -]+=")


def render_template(body: str) -> str:
    """Return the rendered text of `{{body}}`."""
    name, _, rest = body.partition("|")
    name = name.strip().lower().replace("_", " ").removeprefix("template:")
    if name in _FIXED:
        return _FIXED[name]
    if name in _INVISIBLE:
        return rest.replace("|", "")
    if len(name) < _MAX_NAME_LENGTH and _TABLE_END.fullmatch(name):
        return "|}"
    render = _render_first if _WRAPPERS.fullmatch(name) else _RENDERERS.get(name)
    if rest and render:
        values = [value.strip().removeprefix("1=") for value in rest.split("|")]
        if values := [value for value in values if not _NAMED.match(value)]:
            return render(values) or PLACEHOLDER
    return "" if len(name) < _MAX_NAME_LENGTH and _SILENT.fullmatch(name) else PLACEHOLDER


def _render_first(values: list[str]) -> str:
    return values[0]


def _render_last(values: list[str]) -> str:
    return values[-1]


def _render_measurement(values: list[str]) -> str:
    """Return the amount and unit, with a placeholder for the conversion.

    The placeholder prevents "12 miles (19 km)" → "{{convert|12|mi}}" from counting as an edit.
    """
    parts = values[:4] if len(values) > 3 and values[1] in _RANGES else values[:2]
    return f"{' '.join(parts)} ({PLACEHOLDER})"


def _render_as_of(values: list[str]) -> str:
    return f"As of {values[0] if len(values) == 1 else PLACEHOLDER}"


_RENDERERS: dict[str, Callable[[list[str]], str]] = {
    "as of": _render_as_of,
    "circa": lambda values: f"c. {values[0]}",
    "convert": _render_measurement,
    "cvt": _render_measurement,
    "lang": _render_last,
    "transl": _render_last,
    "transliteration": _render_last,
    "w": _render_last,
}
