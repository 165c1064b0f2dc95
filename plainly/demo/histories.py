"""Generation of edit histories from the marks in pages.txt.

`{hard>plain}` is a simplification, made in the simple wiki only. `{wrong~right}` is a fix, made
in both. `{word!junk}` is vandalism, which the next revision reverts.
"""

import random
import re
from collections.abc import Iterator
from importlib.resources import files

from .dump_writer import SyntheticPage, SyntheticRevision, format_dump

_MARK = re.compile(r"\{([^{}]+?)([>~!])([^{}]+)\}")
_COMMENTS = {
    ">": ["simplify", "simpler words", "Simplified a sentence", "easier", "easier"],
    "~": ["fix", "grammar", "copy edit", None],
}
_EDITOR_COUNT = 30


def build_demo_dump(role: str) -> str:
    """Return the XML of the made-up wiki for `role`."""
    rng = random.Random(role)
    script = files("plainly.demo").joinpath("pages.txt").read_text(encoding="utf-8")
    pages = []
    for page_id, block in enumerate(script.strip().split("\n\n"), start=1):
        title, *sentences = block.splitlines()
        text = " ".join(sentences).replace(title, f"'''{title}'''", 1) + "\n\n[[Category:Orrin]]"
        revisions = [
            SyntheticRevision(
                page_id * 100 + n, version, comment, f"Editor{rng.randrange(_EDITOR_COUNT)}"
            )
            for n, (version, comment) in enumerate(_iter_versions(text, role, rng))
        ]
        pages.append(SyntheticPage(page_id, title, revisions))
    return format_dump(f"{role}.demo.example", pages)


def _iter_versions(text: str, role: str, rng: random.Random) -> Iterator[tuple[str, str | None]]:
    def render_version(applied: set[int]) -> str:
        return _MARK.sub(lambda mark: mark[3] if mark.start() in applied else mark[1], text)

    marks = [mark for mark in _MARK.finditer(text) if role == "simple" or mark[2] != ">"]
    rng.shuffle(marks)
    applied: set[int] = set()
    yield render_version(applied), "new page"
    for mark in marks:
        if mark[2] == "!":
            yield render_version(applied | {mark.start()}), None
            yield render_version(applied), "revert vandalism"
        else:
            applied.add(mark.start())
            yield render_version(applied), rng.choice(_COMMENTS[mark[2]])
