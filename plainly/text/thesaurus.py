"""Relations between the senses of two phrases, from Princeton University's WordNet 3.0."""

from functools import cache
from importlib.resources import files

import polars as pl
from polars import col

from .morphology import get_all_lemmas

RELATIONS = (
    *("synonym", "similar", "broader", "narrower", "sibling", "opposite"),
    *("defined_by", "defines", "in_thesaurus"),
)
# A phrase's nth sense, counted from 0, has the weight 1 / (1 + n × this).
_SENSE_DECAY = 0.3
# Every sense of a source is compared with every sense of its target.
_BATCH_PAIRS = 4_000


def compute_relations(pairs: pl.DataFrame) -> pl.DataFrame:
    """Add a column for each of `RELATIONS` to rows with a `source` and a `target`.

    A value is 1 if the target has that relation to the source in the most frequent sense of both,
    less for rarer senses, and 0 if it has it in none.
    """
    batches = list(pairs.iter_slices(_BATCH_PAIRS)) or [pairs]
    return pl.concat(map(_add_relations, batches))


def _add_relations(pairs: pl.DataFrame) -> pl.DataFrame:
    senses, members = _load_senses()
    phrases = pl.concat([pairs["source"], pairs["target"]]).unique()
    lemmas = pl.Series(map(_list_lemmas, phrases), dtype=pl.List(pl.String))
    entries = pl.DataFrame({"phrase": phrases, "lemma": lemmas}).explode("lemma")
    known = entries.join(members, on="lemma").join(senses, on="sense")
    known = known.with_columns(own=pl.concat_list("sense"))
    new = known.select(pl.all().name.prefix("new_"))
    rows = pairs.select("source", "target").with_row_index("row")
    old = rows.join(known, left_on="source", right_on="phrase")
    both = old.join(new, left_on="target", right_on="new_phrase").lazy()

    def has_overlap(left: str, right: str) -> pl.Expr:
        return col(left).list.set_intersection(f"new_{right}").list.len() > 0

    weight = col("weight") * col("new_weight")
    values = {
        "synonym": (col("sense") == col("new_sense")) * weight,
        "similar": (has_overlap("similar", "own") | has_overlap("similar", "similar")) * weight,
        "broader": has_overlap("broader", "own") * weight,
        "narrower": has_overlap("own", "broader") * weight,
        "sibling": (has_overlap("broader", "broader") & (col("sense") != col("new_sense")))
        * weight,
        "opposite": has_overlap("opposite", "own") * weight,
        "defined_by": col("definition").list.contains(col("new_lemma")) * col("weight"),
        "defines": col("new_definition").list.contains(col("lemma")) * col("new_weight"),
        "in_thesaurus": pl.lit(1.0),
    }
    found = both.select("row", **values).group_by("row").max().collect()
    ordered = rows.join(found, "row", "left", maintain_order="left")
    return pairs.hstack(ordered.select(RELATIONS).fill_null(0))


def _list_lemmas(phrase: str) -> list[str]:
    """Return the entries to look up: the phrase uninflected, and its longest word."""
    first, space, rest = phrase.partition(" ")
    start, _, last = phrase.rpartition(" ")
    return [
        *{lemma + space + rest for lemma in get_all_lemmas(first)}
        | {start + space + lemma for lemma in get_all_lemmas(last)}
        | get_all_lemmas(max(phrase.split(" "), key=len))
    ]


@cache
def _load_senses() -> tuple[pl.DataFrame, pl.DataFrame]:
    """Return the senses, and each one's phrases with their weights."""
    table = pl.read_parquet(files().joinpath("thesaurus.parquet").read_bytes())
    table = table.with_columns(sense=pl.int_range(pl.len()))
    members = table.select("sense", "ranks", lemma="phrases").explode("ranks", "lemma")
    weight = 1 / (1 + _SENSE_DECAY * col("ranks"))
    return table.drop("phrases", "ranks"), members.select("sense", "lemma", weight=weight)
