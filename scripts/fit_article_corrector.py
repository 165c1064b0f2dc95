"""Fit plainly/articles/correction_network.npz. It takes about twenty minutes on two cores.

    PLAINLY_REFERENCE_DATA=... python -m scripts.fit_article_corrector REPLAY_HOME

It learns from made-up errors in the texts of `reference_texts`, in OneStopEnglish's elementary
texts and in UD English EWT's training part, and from the real errors in MLQE-PE's training part.
"""

import os
import random
import sys
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import batched
from pathlib import Path

import numpy as np
import polars as pl
from sklearn.neural_network import MLPClassifier

from plainly.articles.corpus import read_corpus
from plainly.articles.noise import LabelledSentence, add_errors, add_other_errors, label_sentence
from plainly.articles.passage import ARTICLES
from plainly.articles.slots import ANSWERS, MAX_SENTENCE_WORDS, MEASURES, SlotEncoder
from plainly.models import DEFAULT_MODEL
from plainly.models.language_model import LanguageModel, load_language_model
from plainly.models.network import Network
from plainly.text.document import Document
from plainly.text.treebank import tokenize_document, tokenize_sentence

from .networks import merge_members, save_network
from .reference_texts import HELD_OUT_NEWS_STRIDE, read_training_texts

# The Wall Street Journal is left out: its licence does not allow a network to be shipped.
WORDS_BY_DOMAIN = {"news": 110_000, "medical": 110_000, "wikipedia": 70_000}
# The share of translations without an article error that is kept.
CORRECT_TRANSLATION_SHARE = 0.15
# These were chosen with the score on bea-dev in view.
HIDDEN_UNITS, ALPHA, REAL_ERROR_WEIGHT, FLAG_WEIGHT, MEASURE_WEIGHT = 192, 1.0, 3, 4, 3
LEARNING_RATES = (1e-3, 5e-4, 2e-4, 4e-5)


def iter_correct_sentences(directory: Path, home: Path, rng: random.Random) -> Iterator[list[str]]:
    elementary = pl.read_ndjson(directory / "pairs/onestopenglish.jsonl")["simple"].to_list()
    texts = [text for index, text in enumerate(elementary) if index % HELD_OUT_NEWS_STRIDE]
    groups = read_training_texts(directory, home)
    for domain, word_count in WORDS_BY_DOMAIN.items():
        rng.shuffle(group := groups[domain])
        sizes = np.cumsum([len(text.split()) for text in group])
        texts += group[: np.searchsorted(sizes, word_count)]
    for text in texts:
        yield from tokenize_document(Document(text, markdown=False)).list_sentences()
    yield from read_corpus([directory / "tagged/ud_ewt_train.conllu"])["words"].to_list()


def iter_translations(path: Path, rng: random.Random) -> Iterator[LabelledSentence]:
    """Yield translations, labelled where the post-editor kept the words around a slot."""

    def split_articles(words: list[str]) -> dict[int, str]:
        lower = ["", *map(str.lower, words)]
        return {i: ARTICLES.get(lower[i], "") for i, w in enumerate(lower[1:]) if w not in ARTICLES}

    for translation, edited in pl.read_ndjson(path).select("translation", "post_edit").iter_rows():
        sides = tokenize_sentence(translation), tokenize_sentence(edited)
        old, new = (list(split_articles(words).items()) for words in sides)
        lower = (
            [words[i].lower() for i, _ in side]
            for words, side in zip(sides, (old, new), strict=True)
        )
        answers = {
            old[i + k][0]: new[j + k][1]
            for i, j, size in SequenceMatcher(None, *lower, autojunk=False).get_matching_blocks()
            for k in range(bool(i or j), size - 1)
        }
        sentence = label_sentence(sides[0], answers)
        has_error = sentence.labels != [slot.article for slot in sentence.slots]
        if has_error or rng.random() < CORRECT_TRANSLATION_SHARE:
            yield sentence


def encode_sentences(
    model: LanguageModel, sentences: list[LabelledSentence]
) -> tuple[np.ndarray, np.ndarray]:
    """Return the features and the label of every slot."""
    encoder, parts = SlotEncoder(model), []
    sentences = [s for s in sentences if s.slots and 3 < len(s.words) <= MAX_SENTENCE_WORDS]
    for batch in batched(sentences, 2_000, strict=False):
        rows = encoder.iter_features([s.words for s in batch], [s.slots for s in batch])
        parts.append(np.concatenate(list(rows)))
    return np.concatenate(parts), np.concatenate([sentence.labels for sentence in sentences])


def build_examples(
    directory: Path, home: Path, model: LanguageModel
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Yield the features and labels of the real errors, then of the made-up ones."""
    rng = random.Random(0)
    translations = iter_translations(directory / "corrections/mlqe_pe_train.jsonl", rng)
    yield encode_sentences(model, list(translations))
    correct = iter_correct_sentences(directory, home, rng)
    noisy = (add_errors(words, rng) for words in correct if words)
    yield encode_sentences(model, [s._replace(words=add_other_errors(s.words, rng)) for s in noisy])


def fit_network(*parts: tuple[np.ndarray, np.ndarray]) -> Network:
    """Fit on the real errors and the made-up ones, and print the rates for `error_rates`."""
    features, labels = map(np.concatenate, zip(*parts, strict=True))
    weights = np.repeat([REAL_ERROR_WEIGHT, 1], [len(part) for _, part in parts]).astype(np.float32)
    written = features[:, -4:-1].argmax(axis=1)
    is_wrong = written != labels
    kinds = (written == 0, labels == 0, written * labels > 0)
    print("rates:", [weights[is_wrong & kind].sum() / weights[labels > 0].sum() for kind in kinds])
    mean, scale = features.mean(axis=0), features.std(axis=0) + 1e-6
    scale[-4:] /= FLAG_WEIGHT
    scale[: len(MEASURES)] /= MEASURE_WEIGHT
    features -= mean
    features /= scale
    member = MLPClassifier((HIDDEN_UNITS,), alpha=ALPHA, batch_size=512, random_state=0)
    for epoch, learning_rate in enumerate(LEARNING_RATES):
        # scikit-learn has no schedule for Adam.
        (member._optimizer if epoch else member).learning_rate_init = learning_rate
        member.partial_fit(features, labels, weights, classes=range(len(ANSWERS)))
    return merge_members([member], mean, scale)


def main() -> None:
    directory, home = Path(os.environ["PLAINLY_REFERENCE_DATA"]), Path(sys.argv[1])
    model = load_language_model(DEFAULT_MODEL)
    network = fit_network(*build_examples(directory, home, model))
    save_network(network, "articles/correction_network.npz", model.fingerprint)


if __name__ == "__main__":
    main()
