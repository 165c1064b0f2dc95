import pytest

from plainly.extraction.edits import iter_edits
from tests.synthetic_dumps import build_page, build_revision, write_dump

LOCAL = "The people {} {} the river for washing. They live in a small town."
FOREIGN = "The people {} {} the river for washing. The settlement was founded by traders in 1850."
IMPORTER = "en&gt;Foreign"


def build_version(revision_id, user, template, words, comment=None):
    return {
        "id": revision_id,
        "text": template.format(*words.split()),
        "user": user,
        "comment": comment,
    }


@pytest.mark.parametrize(
    ("history", "expected"),
    [
        pytest.param(
            [
                (100, "Ann", LOCAL, "frequently use"),
                (900, IMPORTER, FOREIGN, "frequently utilize"),
                (901, IMPORTER, FOREIGN, "habitually utilize"),
                (101, "Ann", LOCAL, "often use"),
            ],
            [(101, "frequently", "often")],
            id="a local edit spans interleaved imports",
        ),
        pytest.param(
            [
                (1, IMPORTER, FOREIGN, "often employ"),
                (2, IMPORTER, FOREIGN, "often utilize"),
                (3, "Ann", FOREIGN, "often use"),
            ],
            [(3, "utilize", "use")],
            id="an imported first version is simplified",
        ),
        pytest.param(
            [
                (1, "Ann", LOCAL, "sometimes like"),
                (2, IMPORTER, FOREIGN, "often utilize"),
                (3, "Ann", FOREIGN, "often use"),
            ],
            [(3, "utilize", "use")],
            id="an import replaces the local text and is simplified",
        ),
        pytest.param(
            [
                (100, "Ann", LOCAL, "often use"),
                (900, "Bo", FOREIGN, "often employ"),
                (901, IMPORTER, FOREIGN, "often utilize"),
                (101, "Ann", LOCAL, "often use"),
            ],
            [],
            id="a backdated revision by a local account",
        ),
        pytest.param(
            [
                (1, "Bo", FOREIGN, "often employ"),
                (2, "Cy", FOREIGN, "often utilize"),
                (3, "Ann", FOREIGN, "often utilize", "2 revisions imported from [[:en:Town]]"),
                (4, "Ann", FOREIGN, "often use"),
            ],
            [(4, "utilize", "use")],
            id="the import's summary counts its revisions",
        ),
        pytest.param(
            [
                (9, "Ann", LOCAL, "frequently utilize"),
                (2, "Ann", LOCAL, "frequently use"),
                (3, "Ann", LOCAL, "often use", "2 revisions: words"),
            ],
            [(2, "utilize", "use"), (3, "frequently", "often")],
            id="nothing is imported",
        ),
    ],
)
def test_only_local_editors_make_edits(tmp_path, history, expected):
    revisions = (
        build_revision(**build_version(*entry), minute=minute)
        for minute, entry in enumerate(history)
    )
    edits = list(iter_edits(write_dump(tmp_path / "dump.xml", build_page(1, *revisions))))
    assert [(edit.revision_id, edit.source, edit.target) for edit in edits] == expected
    assert not any(edit.is_revert or edit.is_reverted for edit in edits)
