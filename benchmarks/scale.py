"""`plainly mine` on the replay, in many shards, and copied to the size of Simple English Wikipedia.

Name some of `rates`, `once`, `shards` and `simplewiki` to run only those.
"""

import gzip
import re
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from compression import zstd
from itertools import chain
from pathlib import Path
from statistics import median

import numpy as np

from plainly.extraction.batches import extract_batches
from plainly.sources.dumps.containers import iter_xml_blocks

from .inputs import (
    PLAINLY,
    ROLES,
    build_mine_command,
    get_reference_directory,
    join_dump,
    split_dump,
)
from .measure import measure_command

# The replay has 183,269 revisions.
COPIES = 49
REPEATS = 5
FIXED_WORD_COUNT = 100
SHARD_COUNTS = (10, 110)
_WORD = re.compile(rb"(?<= )([a-z]+)(?=[ .,])")
_READ_ONLY = """
import sys, indexed_bzip2, mwxml
for name in sys.argv[1:]:
    with indexed_bzip2.open(name, parallelization=1) as xml:
        for page in mwxml.Dump.from_file(xml):
            for revision in page:
                pass
"""


def main() -> None:
    directory = get_reference_directory()
    replay = Path(directory, "replay")
    for case in sys.argv[1:] or ["rates", "once", "shards", "simplewiki"]:
        with tempfile.TemporaryDirectory() as temp_directory:
            dumps = Path(temp_directory)
            if case == "rates":
                report_rates(Path(directory, "histories/anarchism-0.4.xml.lzma"))
            elif case == "once":
                report_replay(replay, dumps)
            elif case == "simplewiki":
                write_copies(replay, dumps)
                report_mining(f"{COPIES} copies of the replay", dumps, dumps / "home")
            elif case == "shards":
                report_shard_cost(replay, dumps)
            else:
                sys.exit(__doc__)


def report_rates(history: Path) -> None:
    """Print the throughput on a large real page, when it is skipped and when it is mined."""
    megabytes = sum(map(len, iter_xml_blocks(history))) / 1e6
    print(f"{history.name}, in MB of XML for a second of CPU")
    for name, titles in {"skipped": frozenset[str](), "mined": None}.items():
        started = time.process_time()
        for _ in extract_batches([history], titles=titles):
            pass
        print(f"  {name:<15}{megabytes / (time.process_time() - started):,.0f}", flush=True)


def report_replay(replay: Path, temp_directory: Path) -> None:
    """Print the medians of pairs of runs: reading with mwxml, mining, and ranking again."""
    rows = []
    for home in (temp_directory / str(number) for number in range(REPEATS)):
        read = measure_command([sys.executable, "-c", _READ_ONLY, *replay.glob("*/*.bz2")])
        mine = measure_command(build_mine_command(replay, home))
        rank = measure_command([*PLAINLY, "mine", "--home", home, "--alpha=0.5"])
        ratio = mine.wall_seconds / read.wall_seconds
        rows.append((mine.wall_seconds, ratio, mine.peak_mb, rank.wall_seconds))
    seconds, ratio, peak_mb, rank_seconds = map(median, zip(*rows, strict=True))
    print(f"the replay: {seconds:.0f} s, {ratio:.2f} times reading with mwxml, {peak_mb:,.0f} MB")
    print(f"  after --alpha: {rank_seconds:.1f} s", flush=True)


def report_shard_cost(replay: Path, temp_directory: Path) -> None:
    """Print the time that each further shard adds, for the same revisions."""
    seconds = []
    for count in SHARD_COUNTS:
        write_shards(replay, dumps := temp_directory / str(count), count)
        seconds.append(measure_command(build_mine_command(dumps, dumps / "home")).wall_seconds)
    print(f"a shard: {(seconds[1] - seconds[0]) / (SHARD_COUNTS[1] - SHARD_COUNTS[0]):.2f} s")


def report_mining(name: str, dumps: Path, home: Path) -> None:
    """Print the cost of mining `dumps`."""
    command = build_mine_command(dumps, home)
    print(f"{name}: {get_total_megabytes(*(dumps / role for role in ROLES)):,.0f} MB of files")
    calls = {"mine": command, "mine again": command, "status": [*PLAINLY, "status", "--home", home]}
    costs = {call: measure_command(arguments) for call, arguments in calls.items()}
    for call, cost in costs.items():
        print(
            f"  {call:<11}{cost.wall_seconds:7.1f} s, {cost.cpu_seconds:7.1f} s of CPU, "
            f"{cost.peak_mb:,.0f} MB at the peak, {cost.largest_process_mb:,.0f} in one process",
            flush=True,
        )
    tables, dagster = get_total_megabytes(home / "tables"), get_total_megabytes(home / "dagster")
    print(f"  on disk    {tables:,.0f} MB of tables, {dagster:,.0f} MB of Dagster's records")


def get_total_megabytes(*directories: Path) -> float:
    return (
        sum(path.stat().st_size for directory in directories for path in directory.rglob("*")) / 1e6
    )


def write_copies(replay: Path, dumps: Path) -> None:
    """Each copy is another wiki with other words, so that its topics and its pairs are new.

    Each word is replaced with one of similar frequency, except the FIXED_WORD_COUNT most frequent.
    """
    files = list(_iter_dumps(replay, dumps))
    counts = Counter(word for *_, pages in files for page in pages for word in _WORD.findall(page))
    words = [word for word, _ in counts.most_common()[FIXED_WORD_COUNT:]]
    for role in ROLES:
        headers, pages = zip(*(file[2:] for file in files if file[0] == role), strict=True)
        pieces = _WORD.split(join_dump(b"", chain(*pages)))
        vocabulary = {piece: index for index, piece in enumerate(dict.fromkeys(pieces))}
        indexes = np.array([vocabulary[piece] for piece in pieces])
        for copy in range(COPIES):
            substitutions = dict(zip(words, words[copy:], strict=False))
            replaced = np.array(list(map(substitutions.get, vocabulary, vocabulary)), object)
            header = headers[0].replace(b"<base>https://", b"<base>https://copy%d." % copy)
            assert header != headers[0]
            xml = header + b"".join(replaced[indexes].tolist())
            (dumps / role / f"{copy}.xml.zst").write_bytes(zstd.compress(xml, 1))


def write_shards(replay: Path, dumps: Path, shard_count: int) -> None:
    count = shard_count // sum(1 for _ in replay.glob("*/*.bz2"))
    for role, file, header, pages in _iter_dumps(replay, dumps):
        for part in range(count):
            xml = join_dump(header, pages[part::count])
            (dumps / role / f"{part}-{file.stem}.gz").write_bytes(gzip.compress(xml, 1))


def _iter_dumps(replay: Path, dumps: Path) -> Iterator[tuple[str, Path, bytes, list[bytes]]]:
    for role in ROLES:
        (dumps / role).mkdir(parents=True)
        for file in sorted((replay / role).glob("*.bz2")):
            yield role, file, *split_dump(file)


if __name__ == "__main__":
    main()
