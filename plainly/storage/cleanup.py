"""Removal of files that are no longer needed. Call these functions under `lock_home`."""

import shutil
from pathlib import Path

import psutil

from plainly.files import TEMP_FILE_PATTERN, get_partial_path

from .home import Home
from .lineage import SHARD_TABLE_NAMES
from .manifest import ActiveShard, update_manifest
from .sources import read_sources

_SPILL_DIRECTORY_PATTERN = "[0-9a-f]" * 32


def remove_temp_files(home: Home) -> None:
    """Remove the temporary files and spilled data of processes that were killed."""
    for pattern in ("", "lexicons/", "tables/**/"):
        for path in list(home.root.glob(pattern + TEMP_FILE_PATTERN)):
            path.unlink(missing_ok=True)
    if spills := set(home.scratch_directory.resolve().glob(_SPILL_DIRECTORY_PATTERN)):
        # `plainly sql` takes no lock, and may be spilling now.
        open_files = (process.info["open_files"] for process in psutil.process_iter(["open_files"]))
        in_use = {Path(file.path).parent for files in open_files for file in files or []}
        for directory in spills - in_use:
            shutil.rmtree(directory, ignore_errors=True)


def remove_superseded_inputs(home: Home) -> None:
    """Once all tables are current, remove the fallback, older snapshots and dropped downloads."""
    with update_manifest(home) as manifest:
        manifest.fallback = None
        for key, shard in list(manifest.retired):
            *_, wiki, date, _ = Path(shard.downloads[0].path).parts
            if any(new.wiki == wiki and new.date > date for new in manifest.snapshots.values()):
                remove_downloads(home, shard)
                for table in () if key in manifest.shards else SHARD_TABLE_NAMES:
                    home.get_table_path(table, key).unlink(missing_ok=True)
                manifest.retired.remove((key, shard))
    if read_sources(home).download.drop_downloads:
        for shard in manifest.shards.values():
            remove_downloads(home, shard)


def remove_downloads(home: Home, shard: ActiveShard) -> None:
    """Remove the files that a mirror's listing named. A user's own files are never removed."""
    for download in shard.downloads:
        (home.root / download.path).unlink(missing_ok=True)
        get_partial_path(home.root / download.path).unlink(missing_ok=True)
