"""The dumps and text pairs that a call of `plainly mine` selects."""

import datetime
from dataclasses import dataclass, replace
from pathlib import Path

from plainly.demo import write_demo
from plainly.errors import NoticeLogger, PlainlyError, RoleConflictError, list_causes
from plainly.sources.downloads.planning import check_disk_space, plan_downloads
from plainly.sources.dumps.shards import find_shards
from plainly.sources.pair_paths import find_pair_shards
from plainly.storage.home import Home, is_demo_home
from plainly.storage.lineage import BuildState
from plainly.storage.manifest import (
    Manifest,
    activate_manifest,
    build_local_manifest,
    build_pair_shards,
    read_manifest,
    refresh_manifest,
)
from plainly.storage.sources import DownloadSettings, read_sources, write_sources


@dataclass(frozen=True)
class InputSelection:
    """Local paths, the demo, or downloads. An empty selection keeps the home's active inputs."""

    simple: list[Path]
    complex: list[Path]
    pairs: list[Path]
    demo: bool = False
    downloads: DownloadSettings | None = None
    date: str | None = None

    def validate_options(self, home: Home) -> None:
        """Raise `PlainlyError` for an invalid call, before a home is created for it."""
        chosen = [bool(self.simple or self.complex), self.demo, self.downloads is not None]
        if sum(chosen) > 1:
            raise PlainlyError("choose one of --demo, --download, and --simple with --complex")
        if self.demo and self.pairs:
            raise PlainlyError("--pairs cannot join the made-up demo. Leave out --demo.")
        if self._parse_date() and not self.downloads:
            raise PlainlyError("--date goes with --download")
        has_inputs = any(chosen) or read_manifest(home).shards
        if not find_pair_shards(self.pairs) and (
            (self.complex and not self.simple) or not has_inputs
        ):
            raise PlainlyError(
                "name the simple wiki's dump with --simple, or text pairs with --pairs; "
                "fetch the dump with --download; or try --demo"
            )
        simple, complex = (
            {file.resolve() for shard in find_shards(paths) for file in shard.files}
            for paths in (self.simple, self.complex)
        )
        if shared := simple & complex:
            raise PlainlyError(f"{min(shared)} is in both --simple and --complex. Choose one role.")

    def activate_inputs(self, home: Home, log_notice: NoticeLogger) -> None:
        """Write the manifest, with the last usable inputs as its fallback."""
        sources, previous = read_sources(home), read_manifest(home)
        if self.demo:
            manifest = write_demo(home)
        elif self.downloads:
            manifest = plan_downloads(home, self.downloads, log_notice, self._parse_date())
            write_sources(home, replace(sources, download=self.downloads))
        elif self.pairs and not (self.simple or self.complex or is_demo_home(home)):
            dumps = {key: shard for key, shard in previous.shards.items() if not shard.is_pairs}
            manifest = Manifest(dumps, previous.snapshots)
            if dumps:
                log_notice("the text pairs join this home's dumps; use a new --home for them alone")
        elif self.simple or self.pairs:
            manifest = build_local_manifest(home, self.simple, self.complex)
        else:
            check_disk_space(BuildState(home, refresh_manifest(home)), sources.download, log_notice)
            return
        manifest.shards |= build_pair_shards(home, self.pairs)
        fallback = previous.fallback
        if (
            not fallback
            and previous.shards
            and not BuildState(home, previous).list_missing_shards()
        ):
            fallback = Manifest(previous.shards, previous.snapshots)
        # An interrupted download of a later snapshot of the same wikis is resumed, not undone.
        if fallback and not (manifest.snapshots and _list_wikis(manifest) == _list_wikis(fallback)):
            manifest.fallback = fallback
        activate_manifest(home, manifest)
        if sources.follow != "nothing" and (self.simple or self.date):
            log_notice(f"this home follows {sources.follow}, which will replace these dumps")

    def _parse_date(self) -> str | None:
        try:
            return self.date and datetime.date.fromisoformat(self.date).isoformat()
        except ValueError:
            raise PlainlyError(f"--date must be like 2026-12-01, not {self.date!r}") from None


def restore_fallback(home: Home, error: PlainlyError) -> bool:
    """Reactivate the previous dumps if `error` is the new ones' fault. Return whether it did."""
    state = BuildState(home)
    fallback = state.manifest.fallback
    has_conflict = any(isinstance(cause, RoleConflictError) for cause in list_causes(error))
    is_usable = not (has_conflict or state.list_missing_shards())
    if not fallback or fallback.shards == state.shards or is_usable:
        return False
    activate_manifest(home, fallback)
    return True


def _list_wikis(manifest: Manifest) -> list[str]:
    return [snapshot.wiki for snapshot in manifest.snapshots.values()]
