"""The credit and the terms of exported text, by its origin: a `wiki` in the tables."""

from collections.abc import Iterable

import polars as pl

from plainly.tables.extraction import PAIRS_PREFIX

LICENSE_URL = "https://creativecommons.org/licenses/by-sa/4.0/"


def format_attribution(origins: Iterable[str]) -> str:
    """Return the credit for text from `origins`. It claims no license for text pairs."""
    origins = sorted(set(origins))
    files = [name.removeprefix(PAIRS_PREFIX) for name in origins if name.startswith(PAIRS_PREFIX)]
    sites = [name for name in origins if not name.startswith(PAIRS_PREFIX)]
    wiki_credit = (
        f"Extracted with plainly from edits by the contributors to {', '.join(sites)}, "
        "whom each page's history names. "
        f"Share it under the wiki's license, which for Wikipedia is CC BY-SA 4.0: {LICENSE_URL}"
    )
    pair_credit = (
        f"Extracted with plainly from the text pairs in {', '.join(files)}. "
        "Their owners' terms apply to that text."
    )
    credits = [wiki_credit] * bool(sites) + [pair_credit] * bool(files)
    return " ".join(credits) or "Extracted with plainly."


def list_example_origins(lexicon: pl.DataFrame) -> pl.Series:
    """Return the distinct origins of each pair's examples."""
    example = pl.element().struct
    # A lexicon that release 0.1.0 built has only the URLs, until it is ranked again.
    origin = example.field("url").str.extract(r"^https?://([\w.:-]+)").fill_null("the mined wiki")
    if "origin" in lexicon["examples"].head(0).explode().struct.fields:
        origin = example.field("origin")
    return lexicon["examples"].list.eval(origin).list.unique().list.sort()
