"""Rendering of the report. Jinja escapes every value, so wiki text cannot act as markup.

The page embeds the pairs as JSON. The examples are much larger, so they are compressed in chunks,
and the browser decompresses a chunk when one of its pairs is opened.
"""

import base64
import hashlib
import json
import re
import zlib
from dataclasses import dataclass
from importlib.resources import files
from typing import Any

import jinja2
import polars as pl

from plainly.lexicon.attribution import format_attribution
from plainly.tables.evaluation import MAX_REPORT_PAIRS, REPORT, REPORT_FILE
from plainly.tables.extraction import PAIRS_PREFIX
from plainly.tables.schema import Table

from . import plot

PAIRS_PER_METHOD = 100
PAIRS_PER_CHUNK = 200
_PAIR_COLUMNS = ("source", "target", "score", "instances", "topics", "contributors")
_RATE_COLUMNS = ("simple_editing", "simple_containing", "complex_editing", "complex_containing")
METHOD_DESCRIPTIONS = {
    "lexicon": "Weighs each pair's edits, senses and word difficulty. Use this one.",
    "edit_model_estimates": "Ranks a phrase by how much more the simple wiki edits it.",
    "em_ranking": "Divides each pair's edits into fixes, simplifications and vandalism.",
    "simpl_ranking": "Uses only edits whose comment says that they simplify.",
    "comment_bootstrap_ranking": "Simpl, with more comments: those that go with its best pairs.",
    "revision_bootstrap_ranking": "Simpl, with more revisions: those that hold its best pairs.",
    "frequent_ranking": "A baseline: the edits that were made most often.",
    "random_ranking": "A baseline: edits in random order.",
}
_PAYLOAD = re.compile(rb'<script id="payload" type="application/json">([^<]*)</script>')


@dataclass(frozen=True)
class MethodSummary:
    table: Table
    pair_count: int
    top: pl.DataFrame

    @property
    def tied_count(self) -> int:
        """The number of pairs in `top` that share their score with another."""
        return int(self.top["score"].is_duplicated().sum())


@dataclass(frozen=True)
class ReportData:
    wikis: pl.DataFrame  # `role` and `wiki`
    lexicon: pl.DataFrame
    methods: list[MethodSummary]
    attested: pl.DataFrame  # empty without reference lists
    rates: pl.DataFrame
    alpha: float
    funnel: pl.DataFrame
    articles: pl.DataFrame


def render_report(data: ReportData) -> bytes:
    """Return the self-contained HTML page."""
    environment = jinja2.Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    environment.filters["count"] = lambda number: "" if number is None else f"{number:,}"
    environment.filters["percent"] = lambda share: "" if share is None else f"{share:.1%}"
    template, style, script = (
        files().joinpath(f"page.{suffix}").read_text("utf-8") for suffix in ("html", "css", "js")
    )
    shown = data.lexicon.head(MAX_REPORT_PAIRS)
    page = environment.from_string(template).render(
        vars(data),
        style=style,
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        shown=shown.height,
        payload=_build_payload(shown, data.rates),
        descriptions=METHOD_DESCRIPTIONS,
        plotted=data.rates.filter("is_plotted"),
        pairs_prefix=PAIRS_PREFIX,
        attribution=format_attribution(data.wikis["wiki"]),
        plot=plot,
    )
    return page.encode()


def describe_report(page: bytes) -> pl.DataFrame:
    """Return the row of the `report` table, with counts that are read back from `page`."""
    pair_count = example_count = 0
    if match := _PAYLOAD.search(page):
        payload = json.loads(match[1])
        chunks = (json.loads(zlib.decompress(base64.b64decode(text))) for text in payload["chunks"])
        example_count = sum(len(row["examples"]) for chunk in chunks for row in chunk)
        pair_count = len(payload["pairs"]["source"])
    row = REPORT_FILE, len(page), hashlib.sha256(page).hexdigest(), pair_count, example_count
    return pl.DataFrame([row], REPORT.column_names, orient="row")


def _build_payload(lexicon: pl.DataFrame, rates: pl.DataFrame) -> dict[str, Any]:
    pairs = lexicon.select(_PAIR_COLUMNS).with_columns(pl.col("score").round(6))
    chunks = [
        base64.b64encode(zlib.compress(rows.write_json().encode(), level=1)).decode()
        for rows in lexicon.select("examples").iter_slices(PAIRS_PER_CHUNK)
    ]
    return {
        "pairs": pairs.to_dict(as_series=False),
        "rates": rates.select("source", *_RATE_COLUMNS).rows(),
        "chunkPairs": PAIRS_PER_CHUNK,
        "chunks": chunks,
    }
