"""The topic in a page's <page> elements."""

from collections import Counter
from collections.abc import Sequence
from functools import partial

from plainly.drop_reasons import DropReason
from plainly.errors import PlainlyError
from plainly.sources.dumps.containers import MalformedDumpError
from plainly.sources.dumps.pages import Page
from plainly.sources.dumps.revisions import Revision, iter_revisions
from plainly.sources.dumps.scanner import unescape_text

from .imports import find_imported_ids, select_local_versions
from .topics import Topic, TopicIdentity
from .wikitext.cleaner import LimitExceededError, Version, WikitextCleaner


def read_page_topic(parts: Sequence[Page], counts: Counter[str]) -> Topic:
    """Return the page's topic and add drops to `counts`, or raise `PlainlyError`."""
    history, page = _read_history(parts, counts), parts[-1]
    history.sort(key=lambda entry: (entry[0].timestamp, entry[0].id))
    revisions, versions = [entry[0] for entry in history], [entry[1] for entry in history]
    if imported_ids := find_imported_ids(revisions, versions):
        counts[DropReason.IMPORTED] += len(imported_ids)
        is_imported = [revision.id in imported_ids for revision in revisions]
        versions = select_local_versions(versions, is_imported)
    identity = TopicIdentity(page.site.wiki, page.id, page.title, page.site.namespaces)
    return Topic(identity, revisions, versions, counts, imported_ids)


def _read_history(
    parts: Sequence[Page], counts: Counter[str]
) -> list[tuple[Revision, Version | None]]:
    decode = partial(unescape_text, counts=counts)
    cleaner = WikitextCleaner(decode, parts[-1].site.namespaces)
    history: dict[int, tuple[Revision, Version | None]] = {}
    for part in parts:
        location = part.location
        try:
            for revision, text in iter_revisions(part, counts):
                if revision.id in history:
                    counts[DropReason.DUPLICATE_REVISION] += 1
                else:
                    history[revision.id] = revision, _clean_text(revision, text, cleaner, counts)
        except MalformedDumpError as error:
            if history:
                location += f", after revision {next(reversed(history))}"
            raise PlainlyError(f"{location}: {error}") from None
    counts.update(cleaner.drop_counts)
    return list(history.values())


def _clean_text(
    revision: Revision, text: bytes, cleaner: WikitextCleaner, counts: Counter[str]
) -> Version | None:
    if revision.skip_reason:
        counts[revision.skip_reason] += 1
        return None
    try:
        version = cleaner.clean_version(text)
    except LimitExceededError as error:
        counts[error.args[0]] += 1
        return None
    if version.is_redirect or version.is_blank:
        counts[DropReason.REDIRECT if version.is_redirect else DropReason.BLANK] += 1
    return version
