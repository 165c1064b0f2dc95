"""The pairs that a user supplies: a home's lexicon, an exported one, or a word list."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from plainly.errors import NoticeLogger
from plainly.evaluation.pair_files import PairReader
from plainly.sources.tabular import parse_number, read_rows
from plainly.storage.home import Home
from plainly.storage.parquet import read_table
from plainly.text.morphology import get_paradigms, inflect_phrase, list_inflections

MAX_TARGETS_PER_SOURCE = 8
_EXPORTED_COLUMNS = ("source", "target", "score", "instances", "support")


@dataclass(frozen=True, slots=True)
class Evidence:
    """The pair behind a suggestion. A pair from a word list has no score, edits or URL."""

    source: str
    target: str
    score: float | None = None
    edits: int = 0
    support: int = 0
    url: str | None = None


def read_home_pairs(home: Home) -> Iterator[Evidence]:
    """Yield the best pairs of each source in the home's lexicon, or raise `PlainlyError`."""
    url = pl.col("examples").list.first().struct.field("url")
    is_best = pl.int_range(pl.len()).over("source") < MAX_TARGETS_PER_SOURCE
    rows = read_table(home, "lexicon", lambda t: t.select(*_EXPORTED_COLUMNS, url).filter(is_best))
    return (Evidence(*row) for row in rows.iter_rows())


def read_file_pairs(path: Path, log_notice: NoticeLogger) -> list[Evidence]:
    """Return the pairs of an export, with their scores, or of a list, or raise `PlainlyError`."""
    rows = read_rows(path)
    if not (rows and all(name in rows[0].cells for name in _EXPORTED_COLUMNS)):
        listed = PairReader([path], [], log_notice).read_lists([path])
        return [Evidence(*pair) for pair in listed.iter_rows()]
    indexes, pairs = list(map(rows[0].cells.index, _EXPORTED_COLUMNS)), []
    for source, target, *numbers in (map(row.get_cell, indexes) for row in rows[1:]):
        score, edits, support = (parse_number(cell) or 0.0 for cell in numbers)
        pairs.append(Evidence(source.lower(), target.lower(), score, int(edits), int(support)))
    return pairs


class PairIndex:
    """Pairs by every inflection of their sources: "required" → "needed" gives "require" too."""

    def __init__(self, pairs: Iterable[Evidence]) -> None:
        self._pairs: defaultdict[str, list[Evidence]] = defaultdict(list)
        for pair in pairs:
            self._pairs[pair.source.replace("’", "'")].append(pair)
        self.sources_by_phrase: defaultdict[str, list[str]] = defaultdict(list)
        for source in self._pairs:
            for phrase in list_inflections(source):
                self.sources_by_phrase[phrase].append(source)

    def iter_targets(self, phrase: str) -> Iterator[tuple[str, str | None, Evidence]]:
        """Yield each inflected target of `phrase`, its form if that is known, and its pair."""
        new_paradigms = get_paradigms(phrase.partition(" ")[0])
        for source in self.sources_by_phrase.get(phrase, ()):
            old_paradigms = get_paradigms(source.partition(" ")[0])
            for pair in self._pairs[source]:
                # A pair is evidence only for the word classes in which both sides have one form.
                shared = [form for form in old_paradigms if _has_form(pair.target, form)]
                if source == phrase and not shared:
                    yield pair.target, None, pair
                for old_form in shared:
                    for form, paradigm in new_paradigms.items():
                        if paradigm == old_paradigms[old_form] and (
                            target := inflect_phrase(pair.target, old_form, form)
                        ):
                            yield target, form, pair


def _has_form(phrase: str, form: str) -> bool:
    return form in get_paradigms(phrase.split(" ")[0 if form[0] == "V" else -1])
