"""The manifest, which lists the active shards: those from which the tables are built."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from filelock import FileLock

from plainly.sources.dumps.shards import Shard, find_shards
from plainly.sources.pair_paths import find_pair_shards, list_documents

from .home import Home
from .json_files import read_json, write_json

type Role = Literal["simple", "complex"]

_MAX_SHARD_NAME_LENGTH = 120


@dataclass(frozen=True)
class FileStamp:
    """A local file, with the metadata that shows a change. A path in the home is relative to it.

    A directory of text pairs has its files' total size, and a hash of their names and times.
    """

    path: str
    size: int
    modified_ns: int


@dataclass(frozen=True)
class Download:
    """A file that a mirror lists, and its `path` in the home."""

    path: str
    size: int
    url: str
    checksum: str  # such as sha256:9f86…


@dataclass(frozen=True)
class ActiveShard:
    """A shard, which has either local `files` or `downloads`."""

    role: Role
    files: tuple[FileStamp, ...] = ()
    downloads: tuple[Download, ...] = ()
    only_simple_titles: bool = False
    # Whether its one file or directory holds text pairs, rather than a dump.
    is_pairs: bool = False

    @property
    def size(self) -> int:
        return sum(file.size for file in self.files + self.downloads)

    def get_paths(self, home: Home) -> list[Path]:
        return [home.root / file.path for file in self.files + self.downloads]

    def has_files(self, home: Home) -> bool:
        """Return whether all of the shard's dump files are on disk."""
        return all(path.exists() for path in self.get_paths(home))

    def get_versions(self) -> dict[str, str]:
        """Return, by file name, a value that changes with the file's content."""
        local = {Path(file.path).name: f"{file.size}:{file.modified_ns}" for file in self.files}
        return local | {Path(file.path).name: file.checksum for file in self.downloads}


@dataclass(frozen=True)
class Snapshot:
    """One dated dump of a wiki, and how much of it is active."""

    wiki: str
    date: str
    shards: int
    bytes: int
    shards_taken: int
    bytes_taken: int
    format: str = ""


@dataclass
class Manifest:
    # By partition key, which is `role/name`.
    shards: dict[str, ActiveShard] = field(default_factory=dict)
    # Empty for local files.
    snapshots: dict[Role, Snapshot] = field(default_factory=dict)
    # Downloaded shards that are no longer active, until cleanup removes them.
    retired: list[tuple[str, ActiveShard]] = field(default_factory=list)
    # The last usable inputs, while `plainly mine` extracts their replacement.
    fallback: Manifest | None = None

    def get_pair_shards(self) -> dict[str, ActiveShard]:
        return {key: shard for key, shard in self.shards.items() if shard.is_pairs}

    def list_checksums(self) -> list[str]:
        """Return the checksums of the active downloads."""
        return [file.checksum for shard in self.shards.values() for file in shard.downloads]


def read_manifest(home: Home) -> Manifest:
    return read_json(home.manifest_file, Manifest)


@contextmanager
def update_manifest(home: Home) -> Iterator[Manifest]:
    """Yield the manifest under a lock, and store it when the block succeeds."""
    with FileLock(home.scratch_directory / "manifest.lock"):
        manifest = read_manifest(home)
        yield manifest
        write_json(home.manifest_file, manifest)


def activate_manifest(home: Home, new: Manifest) -> None:
    """Make the shards of `new` the only active ones, and retire other downloads."""
    with update_manifest(home) as manifest:
        kept = {file.path for shard in new.shards.values() for file in shard.downloads}
        manifest.retired = [
            (key, shard)
            for key, shard in [*manifest.retired, *manifest.shards.items()]
            if shard.downloads and shard.downloads[0].path not in kept
        ]
        manifest.shards = new.shards
        manifest.snapshots = new.snapshots
        manifest.fallback = new.fallback


def build_local_manifest(home: Home, simple: Sequence[Path], complex: Sequence[Path]) -> Manifest:
    """Return the manifest of these files and directories, or raise as `find_shards` does."""
    return Manifest(
        _key_shards(home, "simple", find_shards(simple))
        | _key_shards(home, "complex", find_shards(complex))
    )


def build_pair_shards(home: Home, paths: Sequence[Path]) -> dict[str, ActiveShard]:
    """Return the shards of these text pairs, or raise as `find_pair_shards` does."""
    found = [replace(shard, name=f"pairs-{shard.name}") for shard in find_pair_shards(paths)]
    shards = _key_shards(home, "simple", found)
    return {key: replace(shard, is_pairs=True) for key, shard in shards.items()}


def add_active_pairs(home: Home, manifest: Manifest) -> Manifest:
    """Return `manifest` with the home's text pairs, which a sensor's new dumps do not replace."""
    return replace(manifest, shards=manifest.shards | read_manifest(home).get_pair_shards())


def refresh_manifest(home: Home, keys: Iterable[str] | None = None) -> Manifest:
    """Store new stamps for the changed files of the shards `keys`, or of all, and return it."""
    manifest = read_manifest(home)
    keys = list(keys or manifest.shards)
    if find_changed_shards(home, manifest, keys):
        with update_manifest(home) as manifest:
            manifest.shards |= find_changed_shards(home, manifest, keys)
    return manifest


def find_changed_shards(
    home: Home, manifest: Manifest, keys: Iterable[str]
) -> dict[str, ActiveShard]:
    """Return the local shards among `keys` whose files exist and have changed, with new stamps."""
    return {
        key: replace(shard, files=stamps)
        for key in keys
        if (shard := manifest.shards.get(key)) and shard.files and shard.has_files(home)
        if (stamps := _read_stamps(home, shard.get_paths(home))) != shard.files
    }


def make_shard_key(role: Role, name: str) -> str:
    """Return a key that is valid both for a partition and in a path."""
    return f"{role}/" + re.sub(r"[^\w.-]+|\.{2,}", "_", name)[:_MAX_SHARD_NAME_LENGTH]


def _key_shards(home: Home, role: Role, found: Sequence[Shard]) -> dict[str, ActiveShard]:
    # Lower-cased, because some file systems ignore letter case.
    key_counts = Counter(make_shard_key(role, shard.name).lower() for shard in found)
    active = {key: shard for key, shard in read_manifest(home).shards.items() if shard.role == role}
    active_keys = {shard.files[0].path: key for key, shard in active.items() if shard.files}
    shards = {}
    for source in found:
        key = make_shard_key(role, source.name)
        shard = ActiveShard(role, _read_stamps(home, source.files))
        # Another file's tables must stay intact until all new inputs have been extracted.
        is_taken = key in active and active[key].get_versions() != shard.get_versions()
        if shard.files[0].path in active_keys:
            key = active_keys[shard.files[0].path]
        elif key_counts[key.lower()] > 1 or is_taken:
            key += "-" + hashlib.sha256(bytes(source.files[0])).hexdigest()[:8]
        shards[key] = shard
    return shards


def _read_stamps(home: Home, paths: Iterable[Path]) -> tuple[FileStamp, ...]:
    def read_stamp(path: Path) -> FileStamp:
        name = path.relative_to(home.root) if path.is_relative_to(home.root) else path
        if path.is_dir():
            files = sorted(f for side in list_documents(path).values() for f in side.values())
            versions = [(file.name, file.stat().st_mtime_ns) for file in files]
            digest = hashlib.sha256(repr(versions).encode()).digest()[:7]
            return FileStamp(
                str(name), sum(f.stat().st_size for f in files), int.from_bytes(digest)
            )
        status = path.stat()
        return FileStamp(str(name), status.st_size, status.st_mtime_ns)

    return tuple(map(read_stamp, paths))
