import pytest

from plainly.extraction.reverts import find_reverts
from plainly.extraction.wikitext.cleaner import Version

LONG = "cdefghijklmnopqrst"


def format_flags(history):
    """A letter is a version, "_" a blank and "?" a hidden one. In the result "-" is reverted,
    "R" a revert, and "x" both."""
    special = {"?": None, "_": Version(0, (), is_blank=True)}
    versions = [special.get(name, Version(ord(name), ((name,),))) for name in history]
    return "".join(".-Rx"[a + 2 * b] for a, b in zip(*find_reverts(versions), strict=True))


@pytest.mark.parametrize(
    ("history", "expected"),
    [
        ("abc", "..."),
        ("aab", "..."),
        ("abca", ".--R"),
        ("a?a", ".-R"),
        ("a?b?c", "....."),
        ("ababa", ".-RxR"),
        ("abab", "..xR"),  # the war's winning edit stands, once
        ("a_ab_b", ".-R.-R"),
        ("a_bc_", "....."),  # the second blanking restores nothing
        (f"a{LONG}a", "." + "-" * 18 + "R"),
        (f"a{LONG}at", "." * 19 + "xR"),  # an old version is put back, and that is undone
        (f"aVa{LONG}Vz", ".-R" + "." * 20),  # the same vandalism again, much later
    ],
)
def test_reverts(history, expected):
    assert format_flags(history) == expected
