"""The ranker's signals, as expressions over sql/pair_signals.sql.

Their weights, in log-odds, are in `weights.json`, which `scripts/fit_ranker.py` writes.
"""

import polars as pl
from polars import col

from plainly.text.thesaurus import RELATIONS

from .grammar import FUNCTION_WORDS


def _count_words(column: str) -> pl.Expr:
    return col(column).str.count_matches(" ").cast(pl.Float64) + 1


def _is_passive(column: str) -> pl.Expr:
    return col(column).str.contains("^(is|are|was|were) ")


_both_ways = col("family_support") + col("reverse_support")
_share = (_both_ways + 0.5) / (col("source_support") + 4)
_edit_rate = col("source_support").clip(1) / (col("source_ever") + 10)
_usual_edit_rate = _edit_rate.filter(col("support") >= 3).median().fill_null(0.1)
_relative_edit_rate = _edit_rate / _usual_edit_rate
_direction = (col("family_support") + 1) / (3 * col("reverse_support") + 1)
# Edits that are not simplifications make a phrase harder as often as easier, so they cancel out.
_simplifying_share = (col("complexity_drop").sign().sum() + 10) / (pl.len() + 20)
_target_use = col("target_ever").clip(1, 20) / 20
_relatedness = pl.max_horizontal("synonym", "similar", "broader", "defined_by", "defines")

# Signals that the target has the meaning of the source, and can replace it.
SAME_MEANING = {
    "meaning baseline": pl.lit(1.0),
    "the wiki's tendency": (_simplifying_share.clip(0.05, 0.4) / 0.4).log(),
    "independent edits": col("support").clip(1, 60).log(),
    "other inflections": _both_ways.clip(1, 5).log(),
    "share of the source's edits": _share.log(),
    "the source's usual target": col("of_best_target") - 1,
    "edit rate": _edit_rate.log().clip(upper_bound=-2.3) + 2.3,
    "noun": col("is_noun"),
    # Editors leave a noun alone when its substitutes lose meaning: "goalkeeper" → "player".
    "noun that is mostly kept": col("is_noun") * _relative_edit_rate.log().clip(-3, 0),
    # "has" and "in" can replace almost anything of their kind, and keep little of it.
    "empty target": col("target").is_in(sorted(FUNCTION_WORDS)),
    "pasted formula": (col("instances") / col("support") / 2).clip(1).log(),
    "usual form": col("grammar_fit") - 1,
    # "derives" → "comes" holds only before "from".
    "bound to a preposition": (col("bound") - 0.5).clip(0),
    "change of voice": _is_passive("source") != _is_passive("target"),
    "long source": _count_words("source") > 1,
    "rare target phrase": _target_use.log() * (_count_words("target") > 1),
    "target kept": col("target_kept") - 0.8,
    "spam": col("p_spam"),
    "fix": col("fix_share"),
    "part of a longer edit": col("split"),
    "set phrase": col("set_phrase"),
    "repeated set phrase": col("set_phrase") * (col("support") > 1),
    "text around it kept": col("anchored"),
    "harder source": col("complexity_drop").clip(0, 2),
    "related senses": _relatedness > 0,
    "only a sibling": (_relatedness == 0) & (col("sibling") > 0),
    "broader noun": col("is_noun") * col("broader"),
    **{name: col(name) for name in RELATIONS},
}

# Signals that the target is the plainer phrase.
PLAINER = {
    "direction baseline": pl.lit(1.0),
    "complexity": col("complexity_drop").clip(-2, 1.6),
    "much harder source": (col("complexity_drop") - 0.7).clip(0, 2),
    "one direction": _direction.log().clip(-3, 3.5),
    "plain source": (col("source_zipf") - 4.7).clip(0),
    "rare source": (4.7 - col("source_zipf")).clip(0, 2),
    "rare target": (4.7 - col("target_zipf")).clip(0, 2),
    "fewer letters": (col("source").str.len_chars() / col("target").str.len_chars()).log(),
    "more words": (_count_words("target") - _count_words("source")).clip(-2, 1),
    "plainer noun": col("is_noun"),
}

# The value of these differs between wikis, so their weights are learned from each corpus.
METADATA_FEATURES = (
    "short_lived",
    "seed_comment",
    "grown_comment",
    "trusted_revision",
    "editor_record",
)
