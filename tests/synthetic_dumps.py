"""Writes small made-up dumps."""

from datetime import datetime, timedelta
from xml.sax.saxutils import escape

HIDDEN = object()

HEADER = """<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" version="0.11">
<siteinfo><sitename>Made up</sitename><base>https://wiki.example/wiki/Main</base><namespaces>
<namespace key="0" /><namespace key="1">Talk</namespace><namespace key="6">Datei</namespace>
</namespaces></siteinfo>
"""


def build_revision(id, text, *, minute=None, user="Ann", comment=None):
    when = datetime(2020, 1, 1) + timedelta(minutes=id if minute is None else minute)
    summary = f"<comment>{escape(comment)}</comment>" if comment else ""
    body = '<text deleted="deleted" />' if text is HIDDEN else f"<text>{escape(text)}</text>"
    return (
        f"<revision><id>{id}</id><timestamp>{when.isoformat()}Z</timestamp>"
        f"<contributor><username>{user}</username><id>7</id></contributor>"
        f"{summary}{body}</revision>\n"
    )


def build_page(id, *revisions, title=None, ns=0):
    header = f"<title>{escape(title or f'Page {id}')}</title><ns>{ns}</ns><id>{id}</id>"
    return f"<page>{header}\n{''.join(revisions)}</page>\n"


def build_history(id, *texts, **options):
    """Return a page whose revision IDs are 100 × id + 1, + 2 and so on."""
    return build_page(
        id, *(build_revision(100 * id + n, text) for n, text in enumerate(texts, 1)), **options
    )


def build_dump(*pages):
    return f"{HEADER}{''.join(pages)}</mediawiki>\n"


def write_dump(path, *pages):
    path.write_text(build_dump(*pages), encoding="utf-8")
    return path
