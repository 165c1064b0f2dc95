"""Escaping of text that a spreadsheet would evaluate as a formula."""

_FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


def escape_formula(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) else text


def unescape_formula(text: str) -> str:
    """Reverse `escape_formula`."""
    return text[1:] if text.startswith("'") and escape_formula(text[1:]) == text else text
