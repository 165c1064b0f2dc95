import numpy as np
import polars as pl
import pytest

from plainly.articles.classifier import LearnedMethod
from plainly.articles.evaluation import score_marked, score_unmarked
from plainly.articles.features import FeatureExtractor
from plainly.articles.method import Predictions
from plainly.articles.model import deserialize_model
from plainly.articles.passage import Passage
from plainly.articles.slot_scoring import SlotScorer
from plainly.articles.token_features import TokenFeatures
from plainly.articles.training import train_model
from plainly.models import DEFAULT_MODEL
from plainly.text.document import Document
from plainly.text.treebank import tokenize_document
from tests.plainly.articles.synthetic_corpus import generate_text

NO_CONTEXTS = pl.DataFrame(
    schema={"context_class": str, "context": str, "a_count": int, "the_count": int}
)


def build_text_passage(text):
    return Passage(tokenize_document(Document(text)).words)


def train_on_text(text, some_any=False):
    return train_model(build_text_passage(text), NO_CONTEXTS, some_any)


def test_training_twice_gives_the_same_table_and_it_reads_back():
    table = train_on_text(generate_text(150)).to_table()
    assert table.equals(train_on_text(generate_text(150)).to_table())
    assert deserialize_model(table).to_table().equals(table)


@pytest.mark.parametrize("some_any", [False, True])
def test_regular_text_is_learned(some_any):
    model, unseen = (
        train_on_text(generate_text(), some_any),
        build_text_passage(generate_text(50, seed=1)),
    )
    assert score_marked(unseen, LearnedMethod(model.a_or_the), "learned").accuracy == 1
    scorer, learned = SlotScorer(DEFAULT_MODEL, None), LearnedMethod(model.a_or_the)
    score = score_unmarked(unseen, learned, "learned", scorer, model.gap_finder)
    assert score.precision > 0.8 and score.recall > 0.65
    assert score.articles == len(unseen.masked.answers) + some_any * unseen.words.count("some")


@pytest.mark.parametrize("text", ["", "Dogs bark.", "The dog barked.", "A dog.", "The", "A the a"])
def test_tiny_texts_give_a_usable_model(text):
    model = deserialize_model(train_on_text(text, some_any=True).to_table())
    unseen = build_text_passage("The sun rose.")
    assert score_marked(unseen, LearnedMethod(model.a_or_the), "learned").decisions == 1


def test_confidence_is_calibrated_on_noise():
    rng = np.random.default_rng(0)
    nouns = ["dog", "cat", "road", "tree", "lamp", "boat", "song", "wall", "door", "hill"]

    def generate_noise(sentences):
        articles = rng.choice(["a", "the"], sentences, p=[0.3, 0.7])
        rows = zip(articles, *rng.choice(nouns, (3, sentences)), strict=True)
        return " ".join(f"My {x} saw {article} {y} {z}." for article, x, y, z in rows)

    score = score_marked(
        build_text_passage(generate_noise(1000)),
        LearnedMethod(train_on_text(generate_noise(1500)).a_or_the),
        "learned",
    )
    assert score.calibration_error < 0.05


def test_scores_worked_out_by_hand():
    class AlwaysA:
        def predict_articles(self, _, markers):
            return Predictions(
                np.ones(len(markers), bool), np.full(len(markers), 0.75), lambda _: []
            )

    score = score_marked(build_text_passage("A cat, the hen, the pig and the cow."), AlwaysA(), "a")
    assert (score.articles, score.correct, score.accuracy) == (4, 1, 0.25)
    assert score.calibration_error == 0.5


def test_features_keep_the_meaning_and_keys_that_stored_models_and_the_prior_rely_on():
    text = build_text_passage("Two dogs barked. He fed ## three biggest dogs of ## farm.")
    positions = FeatureExtractor(
        TokenFeatures(text), np.array([text.words.index("##")]), marked=True
    )
    template = "word@-1 word@head tag@head kind@head+1 word@next_head mentioned@head length tags"
    assert positions.describe_template(template, 0) == (
        "word@-1=fed word@head=dogs tag@head=NNS kind@head+1=of word@next_head=farm "
        "mentioned@head=25 length=3 tags=CD_JJS_NNS"
    )
    assert positions.compute_keys(template).tolist() == [1733271973022874003]
    assert (
        positions.compute_measure("prior@a_or_the")[0]
        < 0
        > positions.compute_measure("a_over_the@2")[0]
    )
