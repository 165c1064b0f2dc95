"""Loading of the article model that a home stores."""

import hashlib
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl

from plainly.errors import NoticeLogger, PlainlyError
from plainly.files import write_atomically
from plainly.models import DEFAULT_MODEL
from plainly.storage.home import Home, open_home, open_optional_home
from plainly.storage.parquet import is_intact, read_table
from plainly.storage.settings import read_settings
from plainly.tables.articles import ARTICLE_CONTEXTS, ARTICLE_MODEL, ARTICLE_USAGE, TAGGED_SENTENCES
from plainly.tables.schema import Table

from .classifier import LearnedMethod
from .heuristic import FULL, HeuristicMethod
from .method import Method, MethodName
from .model import MODEL_VERSION, deserialize_model
from .neural import load_neural_method
from .passage import to_passage

if TYPE_CHECKING:
    from .slot_scoring import SlotScorer


class StoredModel:
    """A home's article model. The constructor raises `PlainlyError` if it is missing or damaged."""

    def __init__(self, home: Path | str) -> None:
        self._root = home
        if not Home(home).get_table_path(ARTICLE_MODEL.name).exists():
            raise self._make_untrained_error(f"there is no article model in {home}")
        self._home = open_home(home)
        self.model = deserialize_model(self._upgrade_model(self._read_table(ARTICLE_MODEL)))
        if not self.model.articles_seen:
            raise self._make_untrained_error(f"the model in {home} was trained on no a, an or the")

    @cached_property
    def article_contexts(self) -> pl.DataFrame:
        return self._read_table(ARTICLE_CONTEXTS)

    def load_method(
        self, name: str, neural_model: str = DEFAULT_MODEL, on_notice: NoticeLogger | None = None
    ) -> Method:
        """Return the method `name`, or raise `PlainlyError` if it is unknown or unavailable."""
        learned = LearnedMethod(self.model.a_or_the)
        match name:
            case MethodName.LEARNED:
                return learned
            case MethodName.HEURISTIC:
                return HeuristicMethod(self.article_contexts, self.model.thresholds[FULL])
            case MethodName.NEURAL:
                return load_neural_method(learned, neural_model, on_notice)
        raise PlainlyError(f"there is no method {name!r}. Choose from {', '.join(MethodName)}.")

    def load_scorer(self, model: str, on_notice: NoticeLogger | None = None) -> SlotScorer:
        """Return the corrector's scorer, adapted to this home, or raise `PlainlyError`."""
        from .slot_scoring import SlotScorer

        return SlotScorer(model, read_usage(self._root), on_notice)

    def _read_table(self, table: Table) -> pl.DataFrame:
        if not is_intact(self._home, path := self._home.get_table_path(table.name)):
            raise self._make_untrained_error(f"{path} is missing or damaged")
        return read_table(self._home, table.name)

    def _upgrade_model(self, table: pl.DataFrame) -> pl.DataFrame:
        """Retrain a model of another version on the home's sentences, and cache the result."""
        if table.filter(part="training", name="version")["value"].to_list() == [MODEL_VERSION]:
            return table
        digest = hashlib.sha256(table["value"].to_numpy().tobytes()).hexdigest()[:16]
        path = self._home.scratch_directory / f"article-model-{MODEL_VERSION}-{digest}.parquet"
        if is_intact(self._home, path):
            return pl.read_parquet(path.read_bytes())
        from .training import train_model

        sentences = self._read_table(TAGGED_SENTENCES).filter(split="train").sort("position")
        model = train_model(to_passage(sentences), self.article_contexts, "some" in table["part"])
        table = model.to_table()
        with suppress(OSError), write_atomically(path) as temp_path:
            table.write_parquet(temp_path)
        return table

    def _make_untrained_error(self, cause: str) -> PlainlyError:
        return PlainlyError(
            f"{cause}. Train a model on any English text with "
            f"`plainly articles train CORPUS --home {self._root}`, or on wikis with `plainly mine`."
        )


def read_usage(home: Path | str | None) -> pl.DataFrame | None:
    """Return `article_usage` if the home was trained on a corpus, or raise `PlainlyError`."""
    if (opened := open_optional_home(home)) is None or not read_settings(opened).articles.corpus:
        return None
    # A home that release 0.1.0 trained lacks the table until it is trained or mined again.
    has_table = opened.get_table_path(ARTICLE_USAGE.name).exists()
    return read_table(opened, ARTICLE_USAGE.name) if has_table else None
