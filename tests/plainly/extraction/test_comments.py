import pytest

from plainly.extraction.comments import extract_editor_comment
from plainly.extraction.privacy import CommentAnonymizer

redact_comment = CommentAnonymizer(
    ["Ann", "Bo Peep", "user"], [(2, "Benutzer"), (-1, "Spezial")]
).redact_comment


@pytest.mark.parametrize(
    ("comment", "expected"),
    [
        (
            "Undid revision 5 by [[Special:Contributions/Cy|Cy]] ([[User talk:Cy|talk]])",
            "Undid revision 5 by [user] ([user])",
        ),
        (
            "Reverted edits by Cy Do (talk) to last version by Ed",
            "Reverted edits by [user] (talk) to last version by [user]",
        ),
        ("rv 192.0.2.7 and 2001:db8::1", "rv [user] and [user]"),
        ("as Bo Peep asked; Annual, says Ann", "as [user] asked; Annual, says [user]"),
        ("von [[Spezial:Beiträge/Cy|Cy]] an [[Benutzer:Ed]]", "von [user] an [user]"),
        ("per User:Cy and @Ed, see [[User talk:Cut of", "per [user] and [user], see [user]"),
        ("Cy moved page [[A]] to [[B]]", "[user] moved page [[A]] to [[B]]"),
        ("per ANN, bo_peep, Bo%20Peep and [[ann]]", "per [user], [user], [user] and [[[user]]]"),
        ("write to c.d+x@mail.example.org.", "write to [user]."),
        ("reverted by simplifying", "reverted by simplifying"),
    ],
)
def test_names_are_removed(comment, expected):
    assert redact_comment(comment) == expected


@pytest.mark.parametrize(
    "comment",
    [
        "/* Simple machines */",
        "[[WP:AES|←]]Created page with 'A simple thing'",
        'Replaced content with "simple"',
        "New page: A simple thing",
        "Redirected page to [[Simple Plan]]",
        "Cy moved page [[Simple a]] to [[Simple b]]",
        "robot Adding: [[simple:Cat]]",
        "r2.7.1) (Robot: Adding de, simple",
        "Cy - robot Adding:simple,ca",
        "[[simple:Cat]]",
        "+simple",
        "Reverted edits by Simple Simon (talk) to last version by Ed",
    ],
)
def test_what_no_editor_wrote(comment):
    assert extract_editor_comment(redact_comment(comment)) is None


@pytest.mark.parametrize(
    ("comment", "expected"),
    [
        ("/* Simple machines */ typo", "typo"),
        ("/* Life */ Simplify", "Simplify"),
        ("ce:simplified", "ce:simplified"),
        ("simple: shorter words", "simple: shorter words"),
        ("[[WP:HOW|simpler]] words", "simpler words"),
        ("Undid revision 5 by [[User:Cy|Cy]] ([[User talk:Cy|talk]]) not simpler", "not simpler"),
    ],
)
def test_what_the_editor_wrote(comment, expected):
    assert extract_editor_comment(redact_comment(comment)) == expected
