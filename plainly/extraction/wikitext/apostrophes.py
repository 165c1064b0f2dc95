"""MediaWiki's rules for runs of apostrophes, which mark italics (2), bold (3) or both (5)."""

import re

_RUN = re.compile(r"(''+)")
_POSSESSIVE = re.compile(r"s\b")
# Stands where markup was removed between apostrophes. It is invisible, and is removed later.
_RUN_SEPARATOR = "\u2060"


def remove_emphasis(line: str) -> str:
    """Return one line of wikitext with only the apostrophes that MediaWiki displays."""
    parts = _RUN.split(line)
    texts, lengths = parts[::2], list(map(len, parts[1::2]))
    in_italics = False
    for index, length in enumerate(lengths):
        if length == 4 or length > 5:
            lengths[index] = 3 if length == 4 else 5
        elif length == 3 and in_italics and _POSSESSIVE.match(texts[index + 1]):
            # MediaWiki misplaces this apostrophe if the line has other marks. That is no edit.
            lengths[index] = 2
        texts[index] += "'" * (length - lengths[index])
        in_italics = lengths[index] == 2 and not in_italics
    bold = [index for index, length in enumerate(lengths) if length == 3]
    both_count = lengths.count(5)
    # With unbalanced italics and bold, one bold mark is an apostrophe and an italics mark.
    if bold and (lengths.count(2) + both_count) % 2 and (len(bold) + both_count) % 2:
        texts[min(bold, key=lambda index: _rank_context(texts[index]))] += "'"
    return "".join(texts)


def _rank_context(before: str) -> int:
    """An apostrophe most likely follows a one-letter word, then a longer word, then a space."""
    return 2 if before.endswith(" ") else 0 if before[-2:-1] == " " else 1


def render_nothing(markup: re.Match[str]) -> str:
    """Return the replacement for invisible markup, which must not join two runs of apostrophes."""
    return _RUN_SEPARATOR if markup.string.startswith("'", markup.end()) else ""
