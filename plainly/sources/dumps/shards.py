"""Discovery of dump files, and their grouping into shards."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from plainly.errors import PlainlyError

_CONTAINER = r"\.(?:bz2|gz|xz|lzma|zst|7z)"
# "a.xml", "a.xml.bz2", the legacy "a.xml-p1p9.7z" and a bare "a.bz2"; not "a.sql.gz".
_DUMP_NAME = re.compile(
    rf"(?!\.)(?:.*\.xml(?:-[pr\d]+)?(?:{_CONTAINER})?|[^.]*{_CONTAINER})", re.IGNORECASE
)
_EXTENSIONS = re.compile(rf"\.xml\b|{_CONTAINER}$", re.IGNORECASE)
_CONTINUATION = re.compile(r"(?P<page>.*p\d+)r(?P<first>\d+)r\d+(?P<rest>\..*)?", re.IGNORECASE)


@dataclass(frozen=True)
class Shard:
    """One dump file, or the files that continue one page, in order."""

    name: str
    files: tuple[Path, ...]


def find_shards(paths: Iterable[Path]) -> list[Shard]:
    """Return the shards among files and directories. A file that is named twice counts once.

    Raises:
        PlainlyError: A path does not exist, or a directory holds no dump.
    """
    files: dict[Path, Path] = {}
    for path in paths:
        for file in _list_dump_files(Path(path)):
            files.setdefault(file.resolve(), file.absolute())
    return [
        Shard(_get_shard_name(Path(group[0]).name), tuple(map(Path, group)))
        for group in group_names(map(str, files.values()))
    ]


def group_names(names: Iterable[str]) -> list[tuple[str, ...]]:
    """Group file names, paths or URLs into shards, in the order of their first mention."""
    groups: dict[tuple[str, ...], list[tuple[int, str]]] = {}
    for name in dict.fromkeys(names):
        if match := _CONTINUATION.fullmatch(name):
            group = groups.setdefault((match["page"], match["rest"]), [])
            group.append((int(match["first"]), name))
        else:
            groups[name,] = [(0, name)]
    return [tuple(name for _, name in sorted(group)) for group in groups.values()]


def is_dump_name(name: str) -> bool:
    """Return whether a file name has a dump's extension."""
    return _DUMP_NAME.fullmatch(name) is not None


def _list_dump_files(path: Path) -> list[Path]:
    if not path.exists():
        raise PlainlyError(f"{path}: no such file or directory")
    if not path.is_dir():
        return [path]
    files = sorted(file for file in path.iterdir() if is_dump_name(file.name) and not file.is_dir())
    if not files:
        raise PlainlyError(
            f"{path}: the directory holds no dump files (.xml, .bz2, .gz, .xz, .lzma, .zst or .7z)"
        )
    return files


def _get_shard_name(file_name: str) -> str:
    match = _CONTINUATION.fullmatch(file_name)
    return _EXTENSIONS.sub("", match["page"] if match else file_name) or file_name
