"""Every method on the replay, the lexicon without each kind of evidence, and text pairs.

    python -m benchmarks.ranking [HOME]

HOME is mined from the replay. Without it, the replay is mined first.
"""

import shutil
import subprocess
import tempfile
from pathlib import Path

import polars as pl

from plainly.evaluation.pair_files import PairReader
from plainly.ranking.ranker import score_pairs
from plainly.ranking.signals import METADATA_FEATURES
from plainly.storage.database import DEFAULT_DEPTHS, connect_database
from plainly.storage.home import open_home
from plainly.text.thesaurus import RELATIONS

from .inputs import PLAINLY, get_reference_directory, prepare_replay_home
from .measure import measure_command

LISTS = ("splist_2014", "plainlanguage_gov", "retext_simplify", "benchls")
ABLATIONS = {
    "nothing": [],
    "the comment bootstrap": ["grown_comment"],
    "the revision bootstrap": ["trusted_revision"],
    "spam": ["spam", "short_lived"],
    "EM": ["fix"],
    "the complexity prior": [
        *("complexity", "much harder source", "harder source"),
        *("plain source", "rare source", "rare target"),
    ],
    "WordNet": [*RELATIONS, "related senses", "only a sibling", "broader noun"],
    "all learned weights": METADATA_FEATURES,
    "other inflections": ["other inflections"],
    "the direction of edits": ["one direction"],
}


def report_ablations(home: Path, lists: list[Path]) -> None:
    with connect_database(open_home(home)) as database:
        database.register_published_tables()
        signals = database.run_query("pair_signals").pl()
    listed = set(PairReader(lists, [], lambda _: None).read_lists(lists).iter_rows())
    print(f"\n| without | pairs | {' | '.join(f'attested@{k}' for k in DEFAULT_DEPTHS)} |")
    print("|" + "---|" * (2 + len(DEFAULT_DEPTHS)))
    for name, without in ABLATIONS.items():
        pairs = score_pairs(signals, without=without).pairs
        ranked = pairs.sort(-pl.col("score"), -pl.col("support"), "source", "target")
        attested = [pair in listed for pair in ranked.select("source", "target").iter_rows()]
        counts = " | ".join(str(sum(attested[:k])) for k in DEFAULT_DEPTHS)
        print(f"| {name} | {len(pairs):,} | {counts} |")


def report_text_pairs(replay_home: Path, list_options: list[str]) -> None:
    """Mine OneStopEnglish alone, and add both files of pairs to a copy of the replay's home."""
    directory = get_reference_directory() / "pairs"
    with tempfile.TemporaryDirectory() as temp_directory:
        homes = {
            Path(temp_directory, "alone"): directory / "onestopenglish.jsonl",
            Path(shutil.copytree(replay_home, Path(temp_directory, "with the replay"))): directory,
        }
        for home, pairs in homes.items():
            run = measure_command([*PLAINLY, "mine", "--home", home, "--pairs", pairs])
            print(f"\n{pairs.name}, {home.name}: {run.wall_seconds:.0f} s", flush=True)
            subprocess.run([*PLAINLY, "evaluate", "--home", home, *list_options], check=True)


def main() -> None:
    lists = [get_reference_directory() / "gold" / f"{name}.tsv" for name in LISTS]
    with prepare_replay_home() as home:
        options = [f"--list={path}" for path in lists]
        subprocess.run([*PLAINLY, "evaluate", "--home", home, *options], check=True)
        report_ablations(home, lists)
        report_text_pairs(home, options)


if __name__ == "__main__":
    main()
