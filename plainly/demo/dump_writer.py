"""Formatting of made-up histories in MediaWiki's export format."""

from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from html import escape
from typing import NamedTuple

_START = datetime(2010, 1, 1)


class SyntheticRevision(NamedTuple):
    id: int
    text: str
    comment: str | None = None
    editor: str = "Editor"


class SyntheticPage(NamedTuple):
    id: int
    title: str
    revisions: Sequence[SyntheticRevision]


def format_dump(host: str, pages: Iterable[SyntheticPage]) -> str:
    """Return the XML of a dump of `pages`, for a wiki at `host`."""
    return (
        '<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" version="0.11">\n'
        f"<siteinfo><sitename>Made up</sitename><base>https://{host}/wiki/Main_Page</base>"
        '<namespaces><namespace key="0" /></namespaces></siteinfo>\n'
        f"{''.join(map(_format_page, pages))}</mediawiki>\n"
    )


def _format_page(page: SyntheticPage) -> str:
    return (
        f"<page><title>{escape(page.title)}</title><ns>0</ns><id>{page.id}</id>\n"
        f"{''.join(map(_format_revision, page.revisions))}</page>\n"
    )


def _format_revision(revision: SyntheticRevision) -> str:
    timestamp = _START + timedelta(hours=revision.id)
    comment = f"<comment>{escape(revision.comment)}</comment>" if revision.comment else ""
    return (
        f"<revision><id>{revision.id}</id><timestamp>{timestamp.isoformat()}Z</timestamp>"
        f"<contributor><username>{escape(revision.editor)}</username></contributor>{comment}"
        f'<text xml:space="preserve">{escape(revision.text, quote=False)}</text></revision>\n'
    )
