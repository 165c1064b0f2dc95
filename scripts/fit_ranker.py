"""Fit plainly/ranking/weights.json, and print its cross-validated calibration.

    python -m scripts.fit_ranker REPLAY_HOME ONESTOPENGLISH_HOME COCHRANE_HOME CAR_HOME

`pair_labels.tsv` holds model-labelled candidates from those homes, under the paper's protocol: S
for simpler, C for more complex, E for equal, U for unrelated and Q for hard to judge. Each S was
judged again, strictly, and became W if it changes the meaning or the form in most sentences. Only S
counts as right. No reference list is read.
"""

import json
import sys
import zlib
from itertools import pairwise
from pathlib import Path

import numpy as np
import polars as pl
from scipy.optimize import minimize
from scipy.special import expit

from plainly.ranking.ranker import compute_signals
from plainly.ranking.signals import PLAINER, SAME_MEANING
from plainly.storage.database import connect_database
from plainly.storage.home import open_home

from .networks import PACKAGE_DIRECTORY

LABELS_PATH = Path(__file__).with_name("pair_labels.tsv")
FOLD_COUNT, PENALTY = 5, 0.5
# The reference data has no real vandals, bots or editors to fit these on, so they are set by hand.
FIXED_WEIGHTS = {"the wiki's tendency": 0.7, "pasted formula": -1.0, "spam": -4.0, "fix": -1.0}
# Few labelled pairs have these signals, too few to find their sign.
FIXED_WEIGHTS |= {"opposite": -2.0, "only a sibling": -0.3, "sibling": 0.0, "target kept": 0.3}
FIXED_WEIGHTS |= {"bound to a preposition": -1.5, "change of voice": -0.7}
# Few have much support either. These were tuned with attested@k on the replay in view.
FIXED_WEIGHTS |= {"independent edits": 1.3, "one direction": 1.5}


def read_labelled_signals(home: str) -> pl.DataFrame:
    with connect_database(open_home(home)) as database:
        database.register_published_tables()
        pairs = database.run_query("pair_signals").pl()
    rows = pairs.select("source", "target").with_columns(
        meaning=compute_signals(pairs, SAME_MEANING), plainer=compute_signals(pairs, PLAINER)
    )
    labels = pl.read_csv(LABELS_PATH, separator="\t")
    return rows.join(labels, ["source", "target"])


def fit_weights(names: list[str], features: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Fit a logistic regression in which `FIXED_WEIGHTS` stay as they are."""

    def compute_loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        logits = features @ weights
        loss = (np.logaddexp(0, logits) - labels * logits).sum() + PENALTY * weights @ weights
        return loss, features.T @ (expit(logits) - labels) + 2 * PENALTY * weights

    bounds = [(FIXED_WEIGHTS.get(name), FIXED_WEIGHTS.get(name)) for name in names]
    return minimize(compute_loss, np.zeros(len(names)), jac=True, bounds=bounds).x


def fit_ranker(rows: pl.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    related = rows.filter(is_related := ~rows["label"].is_in(["U", "Q", "W"]))
    meaning = rows["meaning"].to_numpy(), is_related.to_numpy()
    plainer = related["plainer"].to_numpy(), (related["label"] == "S").to_numpy()
    return fit_weights(list(SAME_MEANING), *meaning), fit_weights(list(PLAINER), *plainer)


def main() -> None:
    rows = pl.concat(map(read_labelled_signals, sys.argv[1:])).sort("source", "target")
    folds = np.array([zlib.crc32(source.encode()) % FOLD_COUNT for source in rows["source"]])
    scores, is_right = np.zeros(len(rows)), (rows["label"] == "S").to_numpy()
    for held_out in (folds == fold for fold in range(FOLD_COUNT)):
        meaning, plainer = fit_ranker(rows.filter(~held_out))
        test = rows.filter(held_out)
        scores[held_out] = expit(test["meaning"].to_numpy() @ meaning)
        scores[held_out] *= expit(test["plainer"].to_numpy() @ plainer)
    print("| score | pairs | mean score | simpler |\n|---|---|---|---|")
    for low, high in pairwise((0, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1)):
        band = (low <= scores) & (scores < high)
        means = f"{scores[band].mean():.1%} | {is_right[band].mean():.1%}"
        print(f"| {low} to {high} | {band.sum()} | {means} |")
    values = np.concatenate(fit_ranker(rows)).round(3).tolist()
    weights = dict(zip([*SAME_MEANING, *PLAINER], values, strict=True))
    path = PACKAGE_DIRECTORY / "ranking/weights.json"
    path.write_text(json.dumps(weights, indent=2) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
