"""The choice of a snapshot among a mirror's listings."""

import datetime
from collections.abc import Collection

from plainly.errors import NoticeLogger, PlainlyError
from plainly.storage.manifest import Role
from plainly.storage.sources import DownloadSettings

from .listings import Listing, Mirror

# If a wiki is downloaded whole, a 7z snapshot is preferred only up to this age relative to bz2.
MAX_7Z_LAG = datetime.timedelta(days=92)


def find_listings(
    mirror: Mirror,
    settings: DownloadSettings,
    log_notice: NoticeLogger,
    active_checksums: Collection[str],
    date: str | None = None,
) -> dict[Role, Listing]:
    """Return each role's snapshot.

    Args:
        mirror: The mirror to list.
        settings: The wikis and the budget.
        log_notice: Receives a message if a newer snapshot is passed over.
        active_checksums: The files that the home uses. It does not go back from their snapshot.
        date: The date of the snapshots. The default is the newest.

    Raises:
        PlainlyError: A wiki has no complete snapshot.
    """
    budgets: dict[Role, float] = {"simple": float("inf"), "complex": settings.parse_budget()}
    wikis = {"simple": settings.simple_wiki, "complex": settings.complex_wiki}
    listings: dict[Role, Listing] = {}
    for role, budget in budgets.items():
        if budget:
            newest, listings[role] = _select_listing(
                mirror, wikis[role], date, budget, set(active_checksums)
            )
            if listings[role].date != newest.date:
                log_notice(
                    f"{newest.wiki} {newest.date} is only in bz2, which is several times as "
                    f"large as 7z. To take it anyway, add --date {newest.date}."
                )
    return listings


def _select_listing(
    mirror: Mirror, wiki: str, date: str | None, budget: float, active_checksums: set[str]
) -> tuple[Listing, Listing]:
    """Return the newest complete listing, and the preferred one.

    7z holds about six times as much history for each byte, so a sample prefers it at any age.
    """
    newest, problems = None, []
    for listings in mirror.iter_listings(wiki, date):
        active = [item for item in listings if active_checksums & {*item.checksums.values()}]
        for listing in active + sorted(listings, key=lambda item: item.format != "7z"):
            if newest and listing.format != "7z":
                continue
            if newest and _is_too_old(listing, newest, mirror, budget):
                return newest, newest
            if missing := mirror.find_missing_file(listing):
                problems.append(f" {listing.directory_url} lists {missing}, but lacks it.")
                continue
            newest = newest or listing
            if listing.format == "7z" or listing in active:
                return newest, listing
        if newest and active:
            break
    if newest:
        return newest, newest
    when = f" from {date}" if date else ""
    cause = problems[0] if problems else ""
    raise PlainlyError(f"{mirror.url} has no complete history dump of {wiki}{when}.{cause}")


def _is_too_old(listing: Listing, newest: Listing, mirror: Mirror, budget: float) -> bool:
    lag = datetime.date.fromisoformat(newest.date) - datetime.date.fromisoformat(listing.date)
    return lag > MAX_7Z_LAG and sum(mirror.fetch_sizes(newest).values()) <= budget
