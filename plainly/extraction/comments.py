"""Extraction of the editor's own words from an edit summary."""

import re
from functools import lru_cache

from .privacy import USER_PLACEHOLDER

_SECTION = re.compile(r"/\*.*?(?:\*/|$)")
# Automatic summaries quote the page or its titles, so most match to the end.
_AUTOMATIC = re.compile(
    r"←.*|\[\[WP:AES\|.*"
    r"|^\W*(?:(?:created (?:the )?page|replac(?:ed|ing) (?:the )?(?:content|page)s?) with"
    r"|new page:|redirect(?:ed|ing)(?: page)? to|blanked the page|removing all content from page"
    r"|changed redirect target|removed redirect to|created by translating|automated conversion"
    r"|(?:un)?protected [\"“]?\[\[|changed protection (?:level|settings)).*"
    r"|^(?:\[user\] )?moved (?:page )?\[\[.*?\]\] to \[\[.*?\]\](?: over (?:a )?redirect)?"
    r"|^\[\[.*?\]\] moved to \[\[.*?\]\]"
    r"|(?:^|^.{1,40} - |^r[\d.]+\) \()(?:(?:\[\[[^\]]*\|)?(?:ro)?bot|\[user\](?= migrat))\W+"
    r"(?:add|modif|remov|chang|migrat|mov|automated|fix|replac|cosmetic).*"
    r"|^(?:\[\[[^\]]*\|)?(?:undid|undo|revert(?:ed|ing))\b.{0,90}?by \[user\](?: \(\[user\]\))?"
    r"(?:.{0,70}?(?:version|revision).{0,20}? by \[user\])?",
    re.IGNORECASE,
)
_PREFIXED_LINK = re.compile(r"\[\[:?[\w -]+:[^\[\]|]*(?:\|([^\[\]]*))?(?:\]\]|$)|https?://\S+")
# "simple" as the code of a language: "simple:Cat", "+simple", "Adding: simple", "de, simple, fr".
_LANGUAGE_CODE = re.compile(
    r"\bsimple:(?![ a-z])\S*|(?:(?<!\w)[+~-]|(?i:adding|modifying|removing|interwiki|iw):? ?)simple"
    r"(?=[,)]|$)|(?<=\b[a-z]{2},) ?simple(?=[,)]|$)|\bsimple(?=, ?[a-z]{2,3}(?:,|$))"
)
_WORD = re.compile(r"\w+")


@lru_cache(4096)
def extract_editor_comment(comment: str) -> str | None:
    """Return a redacted summary without section names, automatic text and language links."""
    comment = _AUTOMATIC.sub("", _SECTION.sub("", comment).strip())
    comment = _LANGUAGE_CODE.sub("", _PREFIXED_LINK.sub(r"\1", comment))
    comment = " ".join(comment.replace(USER_PLACEHOLDER, "").split()).strip(" :;,")
    return comment if _WORD.search(comment) else None
