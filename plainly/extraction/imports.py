"""Detection of revisions that were imported from another wiki, and so are not its editors' work."""

import re
from collections.abc import Sequence
from datetime import datetime
from itertools import chain, pairwise
from operator import attrgetter

from rapidfuzz.distance import Indel

from plainly.sources.dumps.revisions import Revision

from .alignment import find_changed_sentences
from .wikitext.cleaner import Version

# MediaWiki's summary of the null revision that it saves after an import.
_IMPORT_SUMMARY = re.compile(r"(\d[\d,]{0,8}) revisions?(?:\(s\))?(?: imported\b| from \S*:|:|$)")


def find_imported_ids(
    revisions: Sequence[Revision], versions: Sequence[Version | None]
) -> set[int]:
    """Return the IDs of the imported revisions, given a page's history in time order.

    MediaWiki names their contributors like `en>Name`, unless the name has a local account. Those
    others are known by the import's summary, or by an ID that is too high for their timestamp.
    """
    by_id, imported = sorted(revisions, key=attrgetter("id")), set[int]()
    null_ids = {
        revision.id
        for revision, (old, new) in zip(revisions[1:], pairwise(versions), strict=True)
        if old and new and old.fingerprint == new.fingerprint
    }
    for index, revision in enumerate(by_id):
        if revision.user and ">" in revision.user:
            imported.add(revision.id)
        elif (summary := _IMPORT_SUMMARY.match(revision.comment or "")) and revision.id in null_ids:
            start = max(index - int(summary[1].replace(",", "")), 0)
            imported.update(earlier.id for earlier in by_id[start:index])
    # Without any import, such an ID is that of a local revision that was deleted and restored.
    latest_local = datetime.min
    for revision in by_id if imported else ():
        if revision.timestamp < latest_local:
            imported.add(revision.id)
        elif revision.id not in imported:
            latest_local = revision.timestamp
    return imported


def select_local_versions(
    versions: Sequence[Version | None], is_imported: Sequence[bool]
) -> list[Version | None]:
    """Return `versions` with None for each imported one, unless a local editor started from it."""
    selected: list[Version | None] = []
    local, imported, imported_index = None, None, 0
    for index, (version, is_foreign) in enumerate(zip(versions, is_imported, strict=True)):
        selected.append(None if is_foreign else version)
        if version and is_foreign:
            imported, imported_index = version, index
        elif version:
            if imported and (
                not local or _count_changes(imported, version) < _count_changes(local, version)
            ):
                selected[imported_index] = imported
            local, imported = version, None
    return selected


def _count_changes(old: Version, new: Version) -> int:
    removed, added = (
        list(chain.from_iterable(map(str.split, side.values())))
        for side in find_changed_sentences(old.passages, new.passages)
    )
    return Indel.distance(removed, added)
