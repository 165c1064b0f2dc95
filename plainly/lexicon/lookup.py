"""Reading of the lexicon: whole, by phrase, and by similar spelling."""

import unicodedata
from dataclasses import dataclass, fields
from pathlib import Path

import polars as pl

from plainly.storage.home import DEFAULT_HOME, open_home
from plainly.storage.parquet import read_table
from plainly.text.encoding import replace_surrogates

MAX_NEAR_MATCHES = 5
_MIN_SIMILARITY = 0.65


@dataclass(frozen=True)
class Example:
    """One edit. The two offsets are the phrases' starts, in characters.

    `origin` is the wiki's host, or "pairs:" and the name of a file of text pairs.
    """

    title: str
    revision_id: int
    url: str | None
    old_sentence: str
    new_sentence: str
    source_start: int
    target_start: int
    origin: str | None = None


@dataclass(frozen=True)
class Simplification:
    """A row of the lexicon. `score` is the confidence."""

    rank: int
    source: str
    target: str
    score: float
    instances: int
    topics: int
    contributors: int
    examples: list[Example]


def read_lexicon(home: Path | str = DEFAULT_HOME, *, min_confidence: float = 0) -> pl.DataFrame:
    """Read the lexicon.

    Args:
        home: The home's directory.
        min_confidence: The lowest `score` to include.

    Returns:
        The rows of the `lexicon` table, best first.

    Raises:
        PlainlyError: `home` is not a home, or its lexicon is missing or damaged.
    """
    is_confident = pl.col("score") >= min_confidence
    return read_table(open_home(home), "lexicon", lambda rows: rows.filter(is_confident))


def lookup(phrase: str, home: Path | str = DEFAULT_HOME) -> list[Simplification]:
    """Look up one phrase.

    Args:
        phrase: The source phrase. Letter case and spacing are ignored.
        home: The home's directory.

    Returns:
        Its simplifications, best first. If it has none, those of its other inflections, if any.

    Raises:
        PlainlyError: As for `read_lexicon`.
    """
    opened, phrase = open_home(home), _normalize_phrase(phrase)
    source = pl.col("source").str.replace_all("’", "'", literal=True)
    columns = [field.name for field in fields(Simplification)]

    def read_pairs(sources: list[str]) -> pl.DataFrame:
        return read_table(
            opened, "lexicon", lambda t: t.filter(source.is_in(sources)).select(columns)
        )

    if (found := read_pairs([phrase])).is_empty():
        from plainly.text.morphology import list_inflections

        found = read_pairs(list(list_inflections(phrase)))
    return [
        Simplification(*cells, examples=[Example(**example) for example in examples])
        for *cells, examples in found.rows()
    ]


def near_matches(phrase: str, home: Path | str = DEFAULT_HOME) -> list[str]:
    """Return up to five other sources: those spelled like `phrase`, then those that contain it.

    The arguments and errors are those of `lookup`.
    """
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    phrase = _normalize_phrase(phrase)
    rows = read_table(open_home(home), "lexicon", lambda rows: rows.select("source"))
    sources = [source for source in rows["source"].unique(maintain_order=True) if source != phrase]
    similar = process.extract(
        phrase,
        sources,
        scorer=OSA.normalized_similarity,
        score_cutoff=_MIN_SIMILARITY,
        limit=MAX_NEAR_MATCHES,
    )
    containing = [source for source in sources if f" {phrase} " in f" {source} "]
    return list(dict.fromkeys([*(match[0] for match in similar), *containing]))[:MAX_NEAR_MATCHES]


def _normalize_phrase(phrase: str) -> str:
    phrase = unicodedata.normalize("NFC", replace_surrogates(phrase))
    return " ".join(phrase.lower().replace("’", "'").split())
