"""Discovery of text pairs: tables, and directories with `complex` and `simple` subdirectories."""

from collections.abc import Iterable
from pathlib import Path

from plainly.errors import PlainlyError

from .dumps.shards import Shard

SIDES = ("complex", "simple")
TABLE_SUFFIXES = (".csv", ".tsv", ".jsonl", ".ndjson", ".json", ".parquet", ".xlsx", ".ods")


def is_pair_source(path: Path) -> bool:
    """Return whether `path` is named like a table, or has both sides' subdirectories."""
    return path.suffix.lower() in TABLE_SUFFIXES or len(_find_sides(path)) == len(SIDES)


def find_pair_shards(paths: Iterable[Path]) -> list[Shard]:
    """Return a shard for each table or directory of documents. One that is named twice counts once.

    Raises:
        PlainlyError: A path does not exist, or a directory has neither both sides nor any table.
    """
    sources: dict[Path, Path] = {}
    for path in paths:
        if not path.exists():
            raise PlainlyError(f"{path}: no such file or directory")
        found = [path]
        if path.is_dir() and len(_find_sides(path)) < len(SIDES):
            found = [file for file in _list_visible_files(path) if is_pair_source(file)]
        if not found:
            raise PlainlyError(
                f"{path}: the directory needs the subdirectories complex/ and simple/, or tables"
            )
        sources = {source.resolve(): source.absolute() for source in found} | sources
    return [Shard(resolved.name, (path,)) for resolved, path in sorted(sources.items())]


def list_documents(directory: Path) -> dict[str, dict[str, Path]]:
    """Return the files of each side, by their paths within it."""
    return {
        side: {file.relative_to(root).as_posix(): file for file in _list_visible_files(root)}
        for side, root in _find_sides(directory).items()
    }


def _find_sides(directory: Path) -> dict[str, Path]:
    children = directory.iterdir() if directory.is_dir() else ()
    return {p.name.lower(): p for p in children if p.name.lower() in SIDES and p.is_dir()}


def _list_visible_files(root: Path) -> list[Path]:
    return sorted(
        file
        for file in root.rglob("*")
        if file.is_file() and not any(part[0] in ".~" for part in file.relative_to(root).parts)
    )
