"""Suggestions in real prose, and the speed of the commands that use a lexicon.

    python -m benchmarks.suggestions [HOME]

HOME is mined from the replay. Without it, the replay is mined first.
"""

import os
import random
import shutil
import tempfile
from pathlib import Path

import polars as pl

from plainly import Suggester, read_lexicon
from plainly.storage.home import create_home, open_home

from .inputs import PLAINLY, prepare_replay_home
from .measure import measure_command
from .prose import read_held_out_prose
from .pytorch_peer import compare_with_pytorch

PAIRS = 50_000
WORDS, DOCUMENT_WORDS = 1_000_000, 1_000
LABELS_PATH = Path(__file__).parents[1] / "docs/judged/suggestions.tsv"


def report_judged_quality(texts: dict[str, str], home: Path) -> None:
    """Score each first target by its stored label: G good, N clumsy, D damaging."""
    rows = [
        (tier, domain, item.offset, " ".join(item.source.split()), item.targets[0])
        for name, suggester in (
            ("shown", Suggester(home)),
            ("no model", Suggester(home, model=None)),
        )
        for domain, text in texts.items()
        for item in suggester.suggest(text)
        for tier in [name, *["safe"] * item.safe]
    ]
    key = ["domain", "offset", "source", "target"]
    labelled = pl.DataFrame(rows, ["tier", *key], orient="row").join(
        pl.read_csv(LABELS_PATH, separator="\t"), key, "left"
    )
    word_counts = {domain: len(text.split()) for domain, text in texts.items()}
    word_counts["all"] = sum(word_counts.values())
    print("| tier | domain | in 1,000 words | good | damaging | unjudged |\n|" + "---|" * 6)
    groups = pl.concat([labelled, labelled.with_columns(domain=pl.lit("all"))])
    for (tier, domain), group in sorted(
        groups.partition_by("tier", "domain", as_dict=True).items()
    ):
        labels, rate = group["label"], 1000 * len(group) / word_counts[domain]
        shares = " | ".join(f"{(labels == label).mean():.1%}" for label in "GD")
        print(f"| {tier} | {domain} | {rate:.1f} | {shares} | {labels.null_count()} |")


def time_commands(document: str, home: Path, temp_directory: Path) -> None:
    large = create_home(temp_directory / "large")
    _pad_lexicon(read_lexicon(home)).write_parquet(large.get_table_path("lexicon"))
    shutil.copy(open_home(home).get_table_path("word_counts"), large.tables_directory)
    long, medium, short = (temp_directory / f"{name}.md" for name in ("long", "medium", "short"))
    medium.write_text(document, encoding="utf-8")
    long.write_text(_build_long_text(home), encoding="utf-8")
    short.write_text("They utilize numerous tools.\n", encoding="utf-8")
    words = len(long.read_text(encoding="utf-8").split())
    commands = {
        "--help": ["--help"],
        "lookup, known": ["lookup", "approximately"],
        "lookup, near matches": ["lookup", "aproximately"],
        "suggest, one line": ["suggest", short],
        "suggest, 1,000 words": ["suggest", medium],
        "suggest --no-model, one line": ["suggest", short, "--no-model"],
        "suggest --no-model, long file": ["suggest", long, "--no-model", "--format=json"],
        "export, CSV": ["export"],
    }
    environment = os.environ | {"PLAINLY_HOME": str(large.root)}
    print(f"\n{PAIRS:,} pairs; the long file has {words:,} words. The best of three runs.\n")
    print("| command | wall s | CPU s | MB | words a second |\n|---|---|---|---|---|")
    for name, arguments in commands.items():
        runs = [measure_command([*PLAINLY, *arguments], env=environment) for _ in range(3)]
        best = min(runs, key=lambda run: run.wall_seconds)
        rate = f"{words / best.wall_seconds:,.0f}" if long in arguments else ""
        times = f"{best.wall_seconds:.2f} | {best.cpu_seconds:.2f}"
        print(f"| {name} | {times} | {best.peak_mb:.0f} | {rate} |")


def _pad_lexicon(lexicon: pl.DataFrame) -> pl.DataFrame:
    """Return the lexicon padded to PAIRS rows with made-up pairings of its phrases."""
    copies = lexicon.sample(2 * PAIRS, with_replacement=True, seed=0)
    copies = copies.with_columns(pl.col("target").shuffle(seed=0))
    rows = pl.concat([lexicon, copies]).unique(["source", "target"], maintain_order=True)
    rows = rows.head(PAIRS).sort("score", descending=True)
    return rows.with_columns(rank=pl.int_range(1, pl.len() + 1))


def _build_long_text(home: Path) -> str:
    """Return paragraphs of the complex wiki's distinct sentences."""
    files = sorted(open_home(home).tables_directory.glob("topic_sentences/complex/*.parquet"))
    sentences = sorted(set(pl.read_parquet(files)["sentence"]))
    random.Random(0).shuffle(sentences)
    paragraphs, words = [], 0
    while sentences and words < WORDS:
        paragraphs.append(" ".join(sentences[-5:]))
        words += len(paragraphs[-1].split())
        del sentences[-5:]
    return "\n\n".join(paragraphs) + "\n"


def main() -> None:
    texts = read_held_out_prose()
    share = DOCUMENT_WORDS // len(texts)
    document = "\n\n".join(" ".join(text.split()[:share]) for text in texts.values())
    with prepare_replay_home() as home, tempfile.TemporaryDirectory() as temp_directory:
        report_judged_quality(texts, home)
        time_commands(document, home, Path(temp_directory))
        compare_with_pytorch(lambda: Suggester(home).suggest(document))


if __name__ == "__main__":
    main()
