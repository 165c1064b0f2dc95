"""Extraction's speed and memory, compared with bare mwxml and two wikitext tools, in one run."""

import lzma
import shutil
import sys
import tempfile
import time
from bz2 import BZ2File
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, islice, pairwise
from pathlib import Path

import mwxml

from plainly.extraction.batches import extract_batches
from plainly.extraction.parallel import create_worker_pool

from .inputs import PLAINLY, get_reference_directory, join_dump, split_dump
from .measure import Measurement, measure_command

REPEATS = 2
# The peers are too slow for whole files, so they get every n-th pair of revisions.
PEER_STRIDE = 300

_BARE_MWXML = """
import bz2, sys, mwxml
for name in sys.argv[1:]:
    for page in mwxml.Dump.from_file((bz2.open if name.endswith("bz2") else open)(name, "rb")):
        for revision in page:
            pass
"""


def main() -> None:
    directory = get_reference_directory()
    replay = sorted(Path(directory, "replay", "simple").glob("*.bz2"))
    with tempfile.TemporaryDirectory() as temp_directory:
        anarchism = Path(temp_directory, "anarchism.xml")
        with lzma.open(Path(directory, "histories", "anarchism-0.4.xml.lzma")) as source:
            _save_stream(source, anarchism)
        unpacked = [Path(temp_directory, file.stem) for file in replay]
        for file, target in zip(replay, unpacked, strict=True):
            with BZ2File(file) as source:
                _save_stream(source, target)

        print("| data | mwxml, CPU s | plainly edits, CPU s | ratio | peak MB |\n|" + "---|" * 5)
        large = _compare_with_mwxml("Anarchism, XML", [anarchism])
        small = _compare_with_mwxml("replay/simple, XML", unpacked)
        _compare_with_mwxml("replay/simple, bz2", replay)

        print("\n| data | peer | its CPU s, estimated | times plainly edits |\n|" + "---|" * 4)
        _compare_with_peers("Anarchism", [anarchism], large)
        _compare_with_peers("replay/simple", unpacked, small)

        print("\n| data | one core, s | two cores, s | speed-up |\n|" + "---|" * 4)
        _report_scaling("replay/simple, all files", replay)
        _report_scaling(
            "replay/simple, as one file",
            [_join_files(unpacked, Path(temp_directory, "joined.xml.bz2"))],
        )
        _report_scaling("its largest file", [max(replay, key=lambda file: file.stat().st_size)])


def _join_files(files: Sequence[Path], path: Path) -> Path:
    """Write one dump with the first file's header and the pages of all."""
    headers, pages = zip(*map(split_dump, files), strict=True)
    with BZ2File(path, "wb") as target:
        target.write(join_dump(headers[0], chain(*pages)))
    return path


def _save_stream(source: BZ2File | lzma.LZMAFile, path: Path) -> None:
    with path.open("wb") as target:
        shutil.copyfileobj(source, target)


def _compare_with_mwxml(name: str, files: Sequence[Path]) -> Measurement:
    commands = [[sys.executable, "-c", _BARE_MWXML, *files], [*PLAINLY, "edits", *files]]
    runs = [[measure_command(command) for command in commands] for _ in range(REPEATS)]
    bare, ours = (min(side, key=lambda run: run.cpu_seconds) for side in zip(*runs, strict=True))
    print(
        f"| {name} | {bare.cpu_seconds:.1f} | {ours.cpu_seconds:.1f} "
        f"| {ours.cpu_seconds / bare.cpu_seconds:.2f} | {ours.peak_mb:.0f} |",
        flush=True,
    )
    return ours


def _compare_with_peers(name: str, files: Sequence[Path], ours: Measurement) -> None:
    import mwparserfromhell
    from mwedittypes import SimpleEditTypes

    pairs: list[tuple[str, str]] = []
    for file in files:
        with file.open("rb") as xml:
            pages = mwxml.Dump.from_file(xml)
            adjacent = (pair for page in pages for pair in pairwise(r.text or "" for r in page))
            pairs += islice(adjacent, 0, None, PEER_STRIDE)
    peers: dict[str, Callable[[str, str], object]] = {
        "mwparserfromhell": lambda _, new: mwparserfromhell.parse(new).strip_code(),
        "mwedittypes": lambda old, new: SimpleEditTypes("wikitext", old, new).get_diff(),
    }
    for peer, run in peers.items():
        started = time.process_time()
        if not sum(bool(run(*pair)) for pair in pairs):
            raise RuntimeError(f"{peer} found nothing, so its time would mean nothing")
        seconds = (time.process_time() - started) * PEER_STRIDE
        print(f"| {name} | {peer} | {seconds:.0f} | {seconds / ours.cpu_seconds:.1f} |", flush=True)


def _report_scaling(name: str, files: Sequence[Path]) -> None:
    runs = [[_time_extraction(files, cores) for cores in (1, 2)] for _ in range(REPEATS)]
    one, two = map(min, zip(*runs, strict=True))
    print(f"| {name} | {one:.1f} | {two:.1f} | {one / two:.2f} |", flush=True)


def _time_extraction(files: Sequence[Path], cores: int) -> float:
    """On one core there is no pool. On more, the time includes starting the workers."""
    started = time.perf_counter()
    with create_worker_pool(cores) as pool, ThreadPoolExecutor(cores) as threads:
        shards = (extract_batches([file], pool=pool if cores > 1 else None) for file in files)
        list(threads.map(lambda batches: deque(batches, 0), shards))
    return time.perf_counter() - started


if __name__ == "__main__":
    main()
