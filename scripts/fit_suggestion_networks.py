"""Fit the two networks in plainly/suggestions, and print their cross-validated figures.

    PLAINLY_REFERENCE_DATA=... python -m scripts.fit_suggestion_networks REPLAY_HOME

`suggestion_labels.tsv` holds model-labelled substitutions in the texts of `reference_texts`: G for
good, N for harmless but clumsy, and D for damaging. Only G counts as right. The contextual network
also learns from BenchLS (Paetzold and Specia, 2016). Folds never share a source word.
"""

import os
import sys
import zlib
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from plainly.models import DEFAULT_MODEL
from plainly.models.language_model import load_language_model
from plainly.models.network import Network
from plainly.suggestions.context import Occurrence
from plainly.suggestions.features import LEXICON_COLUMNS
from plainly.suggestions.matching import PhraseMatch
from plainly.suggestions.scoring import FeatureRows
from plainly.suggestions.selection import build_match_occurrence
from plainly.suggestions.suggester import Suggester
from plainly.text.document import Document
from plainly.text.morphology import get_lemma

from .networks import fit_binary_ensemble, save_network
from .reference_texts import hash_text, read_training_texts

LABELS_PATH = Path(__file__).with_name("suggestion_labels.tsv")
FOLD_COUNT, MEMBER_COUNT = 5, 5
# BenchLS has about forty candidates for each word, and lists only some of the right ones.
BENCHLS_WEIGHT = 0.5
NETWORK_OPTIONS = {"hidden_layer_sizes": (48,), "alpha": 0.06, "max_iter": 20, "batch_size": 256}

type Item = tuple[Occurrence, dict[str, str]]


class Examples(NamedTuple):
    """Features, and for each row its `item`, `fold`, `label`, `is_benchls` and `has_lexicon`."""

    features: np.ndarray
    rows: pl.DataFrame


def iter_labelled_items(directory: Path, home: Path) -> Iterator[Item]:
    texts = {
        hash_text(t): t for group in read_training_texts(directory, home).values() for t in group
    }
    get_document = cache(lambda key: Document(texts[key], markdown=False))
    labels = pl.read_csv(LABELS_PATH, separator="\t", schema_overrides={"text": pl.String})
    for (key, offset, source), rows in labels.group_by(
        "text", "offset", "source", maintain_order=True
    ):
        occurrence = build_match_occurrence(
            get_document(key), PhraseMatch(offset, offset + len(source))
        )
        yield occurrence, dict(rows.select("target", "label").rows())


def iter_benchls_items(directory: Path) -> Iterator[Item]:
    for line in (directory / "gold/benchls.tsv").read_text(encoding="utf-8").splitlines():
        sentence, word, position, *ranked = line.split("\t")
        start = sum(len(before) + 1 for before in sentence.split(" ")[: int(position)])
        occurrence = build_match_occurrence(
            Document(sentence), PhraseMatch(start, start + len(word))
        )
        yield occurrence, {cell.partition(":")[2].lower(): "G" for cell in ranked}


def build_examples(items: list[Item], groups: Iterable[FeatureRows], is_benchls: bool) -> Examples:
    """Return each labelled candidate twice: with the lexicon's features, and without them."""
    features, rows = [], []
    for index, ((occurrence, labels), group) in enumerate(zip(items, groups, strict=True)):
        fold = zlib.crc32(get_lemma(occurrence.phrase).encode()) % FOLD_COUNT
        for candidate, values in zip(*group, strict=True):
            if label := labels.get(candidate.target, "D" if is_benchls else None):
                features.append(values)
                rows.append((index, fold, label, is_benchls, True))
                if candidate.grade or not candidate.evidence:
                    features.append(values.copy())
                    features[-1][LEXICON_COLUMNS] = 0
                    rows.append((index, fold, label, is_benchls, False))
    schema = ["item", "fold", "label", "is_benchls", "has_lexicon"]
    return Examples(np.array(features, np.float32), pl.DataFrame(rows, schema, orient="row"))


def fit_calibrated_network(*parts: Examples) -> Network:
    """Fit on all of `parts`, and calibrate on the held-out logits of the model-labelled rows."""
    features, rows = np.concatenate([p.features for p in parts]), pl.concat(p.rows for p in parts)
    labels, is_benchls = (rows["label"] == "G").to_numpy(), rows["is_benchls"].to_numpy()
    weights, logits = np.where(is_benchls, BENCHLS_WEIGHT, 1), np.zeros(len(rows))

    def fit_rows(selected: np.ndarray) -> Network:
        data = features[selected], labels[selected], weights[selected]
        return fit_binary_ensemble(*data, MEMBER_COUNT, **NETWORK_OPTIONS)

    for held_out in (rows["fold"].to_numpy() == fold for fold in range(FOLD_COUNT)):
        logits[held_out] = fit_rows(~held_out).compute_logits(features[held_out])
    line = LogisticRegression().fit(logits[~is_benchls, None], labels[~is_benchls])
    slope, offset = line.coef_[0, 0], line.intercept_[0]
    print_figures(rows.with_columns(confidence=expit(slope * logits + offset)))
    network = fit_rows(np.ones(len(rows), bool))
    return network._replace(
        output_weights=slope * network.output_weights,
        output_bias=slope * network.output_bias + offset,
    )


def print_figures(rows: pl.DataFrame) -> None:
    """Print how the first target does, by band of confidence and on BenchLS."""
    first = rows.sort("confidence").group_by("is_benchls", "has_lexicon", "item").last()
    print("| confidence | first targets | mean confidence | good | damaging |\n|" + "---|" * 5)
    for low, high in pairwise((0, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.85, 0.9, 0.95, 1)):
        band = first.filter(
            pl.col("confidence").is_between(low, high), is_benchls=False, has_lexicon=True
        )
        shares = band.select(
            "confidence", g=pl.col("label") == "G", d=pl.col("label") == "D"
        ).mean()
        print(f"| {low} to {high} | {len(band)} |", *(f"{s or 0:.1%} |" for s in shares.row(0)))
    for (has_lexicon,), items in first.filter("is_benchls").group_by("has_lexicon"):
        print(f"BenchLS, {has_lexicon=}: {(items['label'] == 'G').sum()} first targets are listed")


def main() -> None:
    directory, home = Path(os.environ["PLAINLY_REFERENCE_DATA"]), Path(sys.argv[1])
    scorer, fingerprint = Suggester(home).scorer, load_language_model(DEFAULT_MODEL).fingerprint
    labelled, benchls = (
        list(iter_labelled_items(directory, home)),
        list(iter_benchls_items(directory)),
    )
    occurrences, benchls_occurrences = (
        [item[0] for item in items] for items in (labelled, benchls)
    )
    lexical = build_examples(labelled, scorer.compute_lexical_rows(occurrences, False), False)
    save_network(fit_calibrated_network(lexical), "suggestions/lexical_network.npz", "")
    network = fit_calibrated_network(
        build_examples(labelled, scorer.iter_contextual_rows(occurrences, False), False),
        build_examples(benchls, scorer.iter_contextual_rows(benchls_occurrences, True), True),
    )
    save_network(network, "suggestions/contextual_network.npz", fingerprint)


if __name__ == "__main__":
    main()
