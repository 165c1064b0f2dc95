"""Write plainly/text/thesaurus.parquet from WordNet 3.0's database files.

    python -m scripts.build_thesaurus /usr/share/wordnet   # Debian's wordnet-base

It keeps the senses of lower-case phrases that are in use, and of each definition only its words.
WordNet's licence is stored in the file's metadata, as the licence requires.
"""

import re
import sys
from pathlib import Path

import polars as pl
from wordfreq import zipf_frequency

from plainly.ranking.grammar import FUNCTION_WORDS
from plainly.text.morphology import get_lemma

from .networks import PACKAGE_DIRECTORY

WORD_CLASSES = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
POINTERS = {"broader": ("@",), "similar": ("&", "$", "^"), "opposite": ("!",)}
MIN_ZIPF = 2


def is_in_use(phrase: str) -> bool:
    return phrase.islower() and zipf_frequency(phrase, "en") >= MIN_ZIPF


def main() -> None:
    senses, ranks, license_lines = {}, {}, []
    for letter, name in WORD_CLASSES.items():
        for line in Path(sys.argv[1], f"index.{name}").read_text("ascii").splitlines():
            if not line.startswith(" "):
                phrase, _, count, *rest = line.split()
                ranks |= {(phrase, letter + key): n for n, key in enumerate(rest[-int(count) :])}
        lines = Path(sys.argv[1], f"data.{name}").read_text("ascii").splitlines()
        license_lines = [line.strip().partition(" ")[2] for line in lines if line.startswith(" ")]
        for line in lines[len(license_lines) :]:
            head, _, gloss = line.partition(" | ")
            offset, _, _, count, *rest = head.split()
            key, names = letter + offset, rest[: 2 * int(count, 16) : 2]
            names = [name.partition("(")[0] for name in names]
            if names := [name for name in names if is_in_use(name.replace("_", " "))]:
                words = map(get_lemma, re.findall(r"[a-z]+", re.sub(r'\(.*?\)|".*', "", gloss)))
                senses[key] = {
                    "phrases": [name.replace("_", " ") for name in names],
                    "ranks": [ranks[name, key] for name in names],
                    "definition": sorted({*words} - FUNCTION_WORDS),
                    "pointers": re.findall(r" (\S+) (\d{8}) ([nvar]) ", head),
                }
    indexes = {key: index for index, key in enumerate(senses)}
    for sense in senses.values():
        pointers = [
            (symbol, indexes.get(c + offset)) for symbol, offset, c in sense.pop("pointers")
        ]
        for name, symbols in POINTERS.items():
            sense[name] = [i for symbol, i in pointers if symbol in symbols and i is not None]
    pl.DataFrame(list(senses.values()), infer_schema_length=None).write_parquet(
        PACKAGE_DIRECTORY / "text/thesaurus.parquet",
        compression_level=19,
        metadata={"license": "\n".join(license_lines)},
    )


if __name__ == "__main__":
    main()
