import pytest

from tests.helpers import run_plainly
from tests.plainly.articles.synthetic_corpus import generate_text


@pytest.fixture(scope="session")
def article_home(tmp_path_factory):
    directory = tmp_path_factory.mktemp("articles")
    (corpus := directory / "corpus.txt").write_text(generate_text())
    result = run_plainly("articles", "train", corpus, "--home", directory / "home", "--no-model")
    assert result.returncode == 0, result.stderr
    return directory / "home"
