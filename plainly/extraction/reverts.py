"""Detection of exact reverts, by content."""

from collections.abc import Sequence

from .wikitext.cleaner import Version

# The maximum distance, in revisions, of a revert to a version that has no prose or was undone.
REVERT_RADIUS = 15


def find_reverts(versions: Sequence[Version | None]) -> tuple[list[bool], list[bool]]:
    """Return `is_reverted` and `is_revert` for versions in time order. None is an unreadable one.

    A version's parent is the version that it restores, or else its predecessor. A version is
    reverted unless it is an ancestor of the last. So the winner of an edit war counts once, and a
    revert that is itself undone has no effect.
    """
    parents: list[int] = []
    last_seen: dict[int, int] = {}
    for position, version in enumerate(versions):
        parent = position - 1
        # A blanking restores nothing, even if the page was blank once before.
        if version and not version.is_blank:
            earlier = last_seen.get(version.fingerprint, parent)
            if position - earlier <= REVERT_RADIUS or (
                version.passages and _is_descendant(parent, earlier, parents)
            ):
                parent = earlier
            last_seen[version.fingerprint] = position
        parents.append(parent)
    is_reverted = [True] * len(versions)
    position = len(versions) - 1
    while position >= 0:
        is_reverted[position] = False
        position = parents[position]
    return is_reverted, [parent < position - 1 for position, parent in enumerate(parents)]


def _is_descendant(position: int, ancestor: int, parents: list[int]) -> bool:
    while position > ancestor:
        position = parents[position]
    return position == ancestor
