"""Fit plainly/ranking/sentence_network.npz, and print its cross-validated precision.

    python -m scripts.fit_sentence_network REPLAY_HOME ONESTOPENGLISH_HOME COCHRANE_HOME

`sentence_labels.tsv` holds model-labelled rewrites from those homes, by a hash of their text: Y for
a real simplification, N for no simpler, and M for another meaning.
"""

import sys
from pathlib import Path

import numpy as np
import polars as pl
from scipy.special import expit

from plainly.models.network import Network
from plainly.ranking.sentences import compute_features, count_sentences
from plainly.storage.database import connect_database
from plainly.storage.home import open_home

from .networks import fit_binary_ensemble, save_network
from .reference_texts import hash_text

LABELS_PATH = Path(__file__).with_name("sentence_labels.tsv")
FOLD_COUNT, MEMBER_COUNT = 5, 5
NETWORK_OPTIONS = {"hidden_layer_sizes": (32,), "alpha": 1.0, "max_iter": 60, "batch_size": 100}


def read_evidence(home: str) -> pl.DataFrame:
    with connect_database(open_home(home)) as database:
        database.register_published_tables()
        database.cache_query("standing_sentences")
        database.cache_query("sentence_substitutions")
        rows = database.run_query("sentence_evidence").pl()
    texts = pl.concat_str("complex", "simple", separator="\n")
    return rows.with_columns(text=texts.map_elements(hash_text, pl.String))


def main() -> None:
    labelled = pl.read_csv(LABELS_PATH, separator="\t", infer_schema=False)
    rows = pl.concat(map(read_evidence, sys.argv[1:])).join(labelled, "text").sort("text")
    features, labels = compute_features(count_sentences(rows)), (rows["label"] == "Y").to_numpy()

    def fit_rows(selected: np.ndarray) -> Network:
        data = features[selected], labels[selected], np.ones(selected.sum())
        return fit_binary_ensemble(*data, MEMBER_COUNT, **NETWORK_OPTIONS)

    scores = np.zeros(len(rows))
    for held_out in (np.arange(len(rows)) % FOLD_COUNT == fold for fold in range(FOLD_COUNT)):
        scores[held_out] = expit(fit_rows(~held_out).compute_logits(features[held_out]))
    for threshold in (0, 0.5, 0.6, 0.7, 0.75, 0.8, 0.85, 0.9):
        kept = scores >= threshold
        print(f"from {threshold}: {kept.mean():.1%} kept, {labels[kept].mean():.1%} right")
    save_network(fit_rows(np.ones(len(rows), bool)), "ranking/sentence_network.npz", "")


if __name__ == "__main__":
    main()
