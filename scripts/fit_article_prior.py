"""Fit plainly/articles/prior.npz. Run it again after any change to the article features.

    PLAINLY_REFERENCE_DATA=... python -m scripts.fit_article_prior

The training text is the replay's English Wikipedia sentences (Wikipedia's contributors, CC BY-SA),
OneStopEnglish (Vajjala and Lučić, CC BY-SA 4.0), the training part of UD English EWT (CC BY-SA
4.0), the training post-edits of MLQE-PE (Fomicheva et al., CC0), and Cochrane's plain-language
summaries (Devaraj et al., CC BY 4.0).
"""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import polars as pl
from scipy import sparse

from plainly.articles.classifier_configs import A_OR_THE, IS_FILLED, SCREEN
from plainly.articles.corpus import read_corpus
from plainly.articles.decisions import filter_likely_gaps, find_possible_gaps
from plainly.articles.features import FeatureExtractor
from plainly.articles.passage import build_passage
from plainly.articles.prior import BUCKET_COUNT, PRIOR_FILE, hash_keys
from plainly.articles.regression import fit_classifier, fit_regression, get_template_scale
from plainly.articles.training import label_gaps, label_markers
from plainly.extraction.batches import extract_batches
from plainly.text.document import Document
from plainly.text.treebank import tokenize_document

# Chosen by cross-validation on CoNLL-2000's training text.
INVERSE_REGULARIZATION = 0.15
MAX_QUANTIZED_WEIGHT = 127


def read_sentences(directory: Path) -> Iterator[list[str]]:
    """Yield the words of each training sentence in the reference data."""
    frames = [
        batch.frames["topic_sentences"]
        for path in sorted(directory.glob("replay/complex/*"))
        for batch in extract_batches([path])
        if "topic_sentences" in batch.frames
    ]
    texts = [
        pl.concat(frames).drop_nulls("final_position")["sentence"],
        pl.read_ndjson(directory / "pairs/onestopenglish.jsonl")["complex"],
        pl.read_ndjson(directory / "corrections/mlqe_pe_train.jsonl")["post_edit"],
        pl.read_csv(directory / "pairs/cochrane.csv")["simple"],
    ]
    for text in pl.concat(texts).unique(maintain_order=True):
        yield from tokenize_document(Document(text)).list_sentences()
    yield from read_corpus([directory / "tagged/ud_ewt_train.conllu"])["words"].to_list()


def fit_prior(
    name: str, templates: Sequence[str], features: FeatureExtractor, labels: np.ndarray
) -> dict[str, np.ndarray]:
    """Fit one prior, and return its arrays under their names in the file."""
    # Most of the training sentences have no surrounding document in which to find a mention.
    templates = [template for template in templates if "mentioned" not in template]
    scales = np.array(list(map(get_template_scale, templates)))
    buckets = np.stack(
        [hash_keys(t, features.compute_keys(t)).astype(np.int32) for t in templates], 1
    )
    row_starts = np.arange(len(labels) + 1) * len(templates)
    matrix = sparse.csr_matrix(
        (np.tile(scales, len(labels)), buckets.ravel(), row_starts), (len(labels), BUCKET_COUNT)
    )
    weights = fit_regression(matrix, labels, INVERSE_REGULARIZATION).coef_[0]
    step = np.abs(weights).max() / MAX_QUANTIZED_WEIGHT
    return {
        f"{name}_templates": np.array(templates),
        f"{name}_scales": scales * step,
        f"{name}_weights": np.round(weights / step).astype(np.int8),
    }


def main() -> None:
    passage = build_passage(read_sentences(Path(os.environ["PLAINLY_REFERENCE_DATA"])))
    arrays = fit_prior("a_or_the", A_OR_THE.templates, *label_markers(passage))
    stripped, answers, _ = passage.strip_articles(some_any=False)
    gaps = find_possible_gaps(stripped)
    gaps = filter_likely_gaps(gaps, fit_classifier(SCREEN, [label_gaps(gaps, answers)]))
    arrays |= fit_prior("is_filled", IS_FILLED.templates, *label_gaps(gaps, answers))
    np.savez_compressed(Path(__file__).parents[1] / "plainly/articles" / PRIOR_FILE, **arrays)


if __name__ == "__main__":
    main()
