"""Build tests/fixtures/format-1-home.tar.xz from made-up data, with the release e802e03.

    python -m scripts.build_format_1_home PLAINLY DIRECTORY

PLAINLY is that release's executable. DIRECTORY must not exist, and its path ends up in the home.
"""

import csv
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

from plainly.demo.histories import build_demo_dump
from tests.plainly.articles.synthetic_corpus import generate_text
from tests.synthetic_dumps import build_dump, build_page, build_revision

PERSONAL_PAGE = build_page(
    1,
    build_revision(1, "The old river is huge in spring.", user="Ann Lee"),
    build_revision(
        2, "The old river is big in spring.", user="192.0.2.7", comment="simpler, ann_lee"
    ),
    build_revision(
        3, "The old river is wide in spring.", user="Bo", comment="ask bo.k@mail.example"
    ),
)


def main() -> None:
    executable, directory = sys.argv[1], Path(sys.argv[2])
    directory.mkdir(parents=True)

    def run_plainly(arguments: str) -> None:
        subprocess.run([executable, *arguments.split(), "--home=home"], cwd=directory, check=True)

    inputs = {
        "simple.xml": build_demo_dump("simple"),
        "complex.xml": build_demo_dump("complex"),
        "personal.xml": build_dump(PERSONAL_PAGE),
        "list.csv": "source,target\nutilize,use\nremain,stay\n",
        "corpus.txt": generate_text(),
    }
    for name, text in inputs.items():
        (directory / name).write_text(text, encoding="utf-8")
    run_plainly(
        "mine --simple simple.xml --simple personal.xml --complex complex.xml "
        "--alpha 0.5 --random-seed 7 --memory-mb 700"
    )
    run_plainly("evaluate --list list.csv")
    run_plainly("sheets export round --method lexicon --top 3 --sample 0")
    with (directory / "round/key.csv").open(encoding="utf-8-sig") as stream:
        items = [row["item"] for row in csv.DictReader(stream) if row["source"] == "frequently"]
    (directory / "judge.csv").write_text(f"item,label\n{items[0]},unrelated\n", encoding="utf-8")
    run_plainly("sheets learn round/key.csv judge.csv")
    run_plainly("articles train corpus.txt --some-any")
    run_plainly("mine --alpha 0.5 --random-seed 7")
    with tarfile.open(
        Path(__file__).parents[1] / "tests/fixtures/format-1-home.tar.xz", "w:xz"
    ) as archive:
        archive.add(directory / "home", "home")
    shutil.rmtree(directory)


if __name__ == "__main__":
    main()
