import numpy as np
import pytest

from plainly.articles.method import Predictions
from plainly.articles.neural import WINDOW_TOKENS, NeuralMethod, load_neural_method
from plainly.articles.passage import build_passage
from plainly.articles.restorer import ArticleRestorer
from plainly.errors import PlainlyError
from plainly.models import DEFAULT_MODEL


class FixedMethod:
    def __init__(self, *probabilities):
        self.probability = np.array(probabilities)

    def predict_articles(self, passage, markers):
        return Predictions(self.probability > 0.5, self.probability, lambda _: [])


class RecordingModel:
    """Treats each word as one token, records its inputs, and always predicts a."""

    mask_id = " ?"

    def __init__(self):
        self.read = []

    def encode_word(self, part):
        return [part] if part else []

    def predict_log_odds(self, windows):
        self.read += windows
        return np.full(sum(window.count(self.mask_id) for window in windows), 2.0)


def predict_with_recorder(sentences, *probabilities):
    passage, model = build_passage(map(str.split, sentences)), RecordingModel()
    markers = np.flatnonzero(np.array(passage.words) == "##")
    return NeuralMethod(FixedMethod(*probabilities), model).predict_articles(
        passage, markers
    ), model.read


def test_the_model_is_called_only_where_learned_is_uncertain():
    choices, read = predict_with_recorder(
        ["## sun set .", "## owl saw ## elk ."], 0.001, 0.999, 0.2
    )
    assert ["".join(tokens) for tokens in read] == [" The sun set. An owl saw ? elk."]
    odds = np.exp(2 - 0.24) * 0.25**0.03
    assert choices.probability_of_a == pytest.approx([0.001, 0.999, odds / (1 + odds)])
    assert [len(choices.list_votes(row)) for row in range(3)] == [0, 0, 1]


def test_a_sentence_longer_than_the_window_is_read_in_pieces():
    choices, read = predict_with_recorder(["## dog " + "ran " * 1000 + "## mile"], 0.4, 0.4)
    assert choices.is_a.all() and len(read) == 2 and max(map(len, read)) <= WINDOW_TOKENS


def test_a_directory_without_a_model_is_named(article_home, tmp_path):
    with pytest.raises(PlainlyError, match=f"{tmp_path.name}: cannot load"):
        ArticleRestorer(article_home, "neural", str(tmp_path))


def test_the_real_model_uses_the_wider_context():
    neural = load_neural_method(FixedMethod(0.5, 0.5, 0.5), DEFAULT_MODEL, None)
    words = "Yesterday I bought ## dog and ## cat . Sadly , ## dog is ill ."
    passage = build_passage([words.split()])
    choices = neural.predict_articles(passage, np.flatnonzero(np.array(passage.words) == "##"))
    assert choices.is_a.tolist() == [True, True, False]
