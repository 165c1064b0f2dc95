"""Commands and input data that the benchmarks share."""

import os
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from plainly.sources.dumps.containers import iter_xml_blocks

from .measure import measure_command

PLAINLY = [sys.executable, "-m", "plainly.pipelines.cli"]
ROLES = ("simple", "complex")


def get_reference_directory() -> Path:
    if not (directory := os.environ.get("PLAINLY_REFERENCE_DATA")):
        print("Skipped: PLAINLY_REFERENCE_DATA does not name the reference data's directory.")
        sys.exit()
    return Path(directory)


def split_dump(file: Path) -> tuple[bytes, list[bytes]]:
    """Return a dump's header and its pages, as `join_dump` takes them."""
    header, *pages = b"".join(iter_xml_blocks(file)).rpartition(b"</mediawiki>")[0].split(b"<page>")
    return header, pages


def join_dump(header: bytes, pages: Iterable[bytes]) -> bytes:
    return b"<page>".join([header, *pages]) + b"</mediawiki>\n"


def build_mine_command(dumps: Path, home: Path) -> list[str | Path]:
    return [*PLAINLY, "mine", "--home", home, *(f"--{role}={dumps / role}" for role in ROLES)]


@contextmanager
def prepare_replay_home() -> Iterator[Path]:
    """Yield the home that the benchmark's argument names, or else the replay, newly mined."""
    if sys.argv[1:]:
        yield Path(sys.argv[1])
        return
    with tempfile.TemporaryDirectory() as temp_directory:
        measure_command(
            build_mine_command(get_reference_directory() / "replay", Path(temp_directory, "home"))
        )
        yield Path(temp_directory, "home")
