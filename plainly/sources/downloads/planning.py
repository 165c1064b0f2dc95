"""From a mirror's listings to a manifest: shard selection and the disk space check."""

import re
import shutil
from collections.abc import Iterator, Mapping
from math import ceil
from pathlib import Path

from rich.filesize import decimal

from plainly.errors import NoticeLogger, PlainlyError
from plainly.files import get_partial_path
from plainly.sources.dumps.shards import group_names
from plainly.storage.home import Home
from plainly.storage.lineage import BuildState
from plainly.storage.manifest import (
    ActiveShard,
    Download,
    Manifest,
    Role,
    Snapshot,
    make_shard_key,
    read_manifest,
)
from plainly.storage.sources import DownloadSettings

from .client import MAX_CONNECTIONS, Client
from .listings import Listing, Mirror
from .snapshots import find_listings

# Bytes of tables for each downloaded byte, from `benchmarks/disk.py`. Small pages need up to 2 in
# any format. English Wikipedia needs about 0.8 as 7z, at the measured 260 bytes for each revision.
SIMPLE_TABLE_RATIO, COMPLEX_7Z_TABLE_RATIO = 2.0, 0.8
# English Wikipedia's history of August 2024 had 261 GB as 7z, and 1,654 GB as bz2.
BZ2_BYTES_PER_7Z_BYTE = 1654 / 261
# The assumed share of the complex wiki's history that is on the simple wiki's topics.
SHARED_TOPIC_SHARE = 0.25
# Wikimedia's limit on each connection.
CONNECTION_BYTES_PER_SECOND = 5e6
# The number of shards on disk at one time, if each is dropped after extraction.
MAX_SHARDS_ON_DISK = 8

_GOLDEN_RATIO = (5**0.5 - 1) / 2


def plan_downloads(
    home: Home, settings: DownloadSettings, log_notice: NoticeLogger, date: str | None = None
) -> Manifest:
    """Return the manifest of one snapshot of each wiki. Nothing is downloaded or activated.

    Raises:
        PlainlyError: The mirror has no complete snapshot, or the budget or the disk is too small.
    """
    mirror = Mirror(Client(home, settings.contact, log_notice), settings.mirror)
    manifest, active_checksums = Manifest(), read_manifest(home).list_checksums()
    for role, listing in find_listings(
        mirror, settings, log_notice, active_checksums, date
    ).items():
        sizes = mirror.fetch_sizes(listing)
        selected = dict(_select_shards(role, listing, sizes, settings))
        manifest.shards |= selected
        manifest.snapshots[role] = Snapshot(
            listing.wiki,
            listing.date,
            shards=len(group_names(sizes)),
            bytes=sum(sizes.values()),
            shards_taken=len(selected),
            bytes_taken=sum(shard.size for shard in selected.values()),
            format=listing.format,
        )
        log_notice(describe_snapshot(manifest.snapshots[role]))
    check_disk_space(BuildState(home, manifest), settings, log_notice)
    return manifest


def describe_snapshot(snapshot: Snapshot) -> str:
    """Return one line with the snapshot's date, format, size and sampled share."""
    name = " ".join(filter(None, [snapshot.wiki, snapshot.date, snapshot.format]))
    total = f"{snapshot.shards:,} shards, {decimal(snapshot.bytes)}"
    if snapshot.shards_taken == snapshot.shards:
        return f"{name}: all {total}"
    share = f"{snapshot.bytes_taken / snapshot.bytes:.1%}"
    sample = f"{snapshot.shards_taken:,} ({decimal(snapshot.bytes_taken)}, {share} of the wiki)"
    return f"{name}: a sample of {sample} of its {total}"


def check_disk_space(
    state: BuildState, settings: DownloadSettings, log_notice: NoticeLogger
) -> None:
    """Raise `PlainlyError` unless the missing shards' downloads and tables fit on the disk."""
    home = state.home
    shards = [state.shards[key] for key in state.list_missing_shards()]
    shards = [shard for shard in shards if shard.downloads]
    if not shards:
        return
    missing = sorted(sum(_count_missing_bytes(home, f) for f in s.downloads) for s in shards)
    download_bytes = sum(missing[-MAX_SHARDS_ON_DISK:] if settings.drop_downloads else missing)
    table_bytes = sum(map(_estimate_table_bytes, shards))
    needed, free = int(download_bytes + table_bytes), shutil.disk_usage(home.root).free
    summary = f"about {decimal(needed)} of disk is needed, and {decimal(free)} is free"
    if needed > free:
        raise PlainlyError(
            f"{home.root}: {summary}. Free some space, lower --complex-budget, "
            "or use --drop-downloads."
        )
    seconds = max(sum(missing) / MAX_CONNECTIONS, missing[-1]) / CONNECTION_BYTES_PER_SECOND
    duration = f"{seconds / 3600:.1f} hours" if seconds > 3600 else f"{ceil(seconds / 60)} min"
    log_notice(
        f"{decimal(sum(missing))} to download, which takes {duration} at Wikimedia's rate limit; "
        + summary
    )


def _estimate_table_bytes(shard: ActiveShard) -> float:
    """Tables and 7z both grow with distinct text, whereas bz2 also grows with repeated text."""
    if shard.role == "simple":
        return shard.size * SIMPLE_TABLE_RATIO
    size = shard.size / (1 if shard.downloads[0].path.endswith(".7z") else BZ2_BYTES_PER_7Z_BYTE)
    return size * COMPLEX_7Z_TABLE_RATIO * (SHARED_TOPIC_SHARE if shard.only_simple_titles else 1)


def sample_shards(sizes: Mapping[str, int], budget: float) -> list[tuple[str, ...]]:
    """Return the file names of shards that are spread over the page ids and fit `budget` bytes.

    Old pages have longer histories than new ones, so a prefix would be a biased sample. Steps of
    the golden ratio give an even spread for any budget.
    """
    shards = group_names(sorted(sizes, key=_get_sort_key))
    points = (step * _GOLDEN_RATIO % 1 for step in range(1, 3 * len(shards) + 1))
    order = dict.fromkeys([*(int(point * len(shards)) for point in points), *range(len(shards))])
    selected = []
    for index in order:
        if (size := sum(sizes[name] for name in shards[index])) <= budget:
            selected.append(index)
            budget -= size
    return [shards[index] for index in sorted(selected)]


def _get_sort_key(name: str) -> tuple[int, str]:
    first_page = re.search(r"-p(\d+)[pr]\d", name)
    return int(first_page[1]) if first_page else 0, name


def _select_shards(
    role: Role, listing: Listing, sizes: Mapping[str, int], settings: DownloadSettings
) -> Iterator[tuple[str, ActiveShard]]:
    selected = sample_shards(sizes, settings.parse_budget() if role == "complex" else float("inf"))
    if not selected:
        smallest = min(sum(map(sizes.__getitem__, names)) for names in group_names(sizes))
        raise PlainlyError(
            f"--complex-budget {settings.complex_budget} is less than the smallest shard of "
            f"{listing.wiki}, which has {decimal(smallest)}"
        )
    keys = [make_shard_key(role, Path(names[0]).stem.replace(".xml", "")) for names in selected]
    if len(set(map(str.lower, keys))) < len(keys):
        raise PlainlyError(f"{listing.directory_url} lists a shard twice")
    directory, url = f"downloads/{listing.wiki}/{listing.date}/", listing.directory_url
    is_filtered = role == "complex" and not settings.all_topics
    for key, names in zip(keys, selected, strict=True):
        downloads = tuple(
            Download(directory + name, sizes[name], url + name, listing.checksums[name])
            for name in names
        )
        yield key, ActiveShard(role, downloads=downloads, only_simple_titles=is_filtered)


def _count_missing_bytes(home: Home, file: Download) -> int:
    paths = (home.root / file.path, get_partial_path(home.root / file.path))
    return max(0, file.size - sum(path.stat().st_size for path in paths if path.exists()))
