"""Restoration of articles in plain text or Markdown. Nothing else in the text changes."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from plainly.errors import NoticeLogger
from plainly.models import DEFAULT_MODEL
from plainly.storage.home import DEFAULT_HOME
from plainly.text.document import Document, Position
from plainly.text.rewriting import Replacement, replace_spans
from plainly.text.tokenizer import MARKER
from plainly.text.treebank import STANDALONE_MARKER, Tokens, iter_token_chunks

from .decisions import ArticleChoice, fill_gaps, fill_markers
from .method import Vote
from .passage import Passage
from .placement import build_insertion, is_sentence_start, spell_article
from .stored_model import StoredModel

if TYPE_CHECKING:
    from .slot_scoring import SlotScorer

# A long text is processed in chunks of about this many words, which bounds the memory.
CHUNK_WORDS = 50_000
_CONTEXT_BEFORE, _CONTEXT_AFTER = 30, 40


@dataclass(frozen=True)
class Decision:
    """One article, with its position in the original text. `inserted` is false at a marker."""

    line: int
    column: int
    offset: int
    article: str
    inserted: bool
    confidence: float
    context: str
    votes: list[Vote]


class Restoration:
    """The restored `text`, and the `decisions` that produced it."""

    def __init__(
        self, document: Document, changes: dict[Replacement, ArticleChoice | None]
    ) -> None:
        self._document, self._changes = document, changes
        self.text = replace_spans(document.text, changes)

    @property
    def change_count(self) -> int:
        return len(self._changes)

    def list_unfilled_markers(self) -> list[Position]:
        """Return where a ## was left, as in code. One that begins a heading is not counted."""
        document = self._document
        headings = {document.get_position(b.start).line for b in document.blocks if b.is_heading}
        filled = {start for start, end, _ in self._changes if start < end}
        offsets = (match.start() for match in STANDALONE_MARKER.finditer(document.text))
        positions = (document.get_position(offset) for offset in offsets if offset not in filled)
        return [position for position in positions if position.line not in headings]

    @cached_property
    def decisions(self) -> list[Decision]:
        text, decisions = self._document.text, []
        for (start, end, new), choice in self._changes.items():
            if choice is None:
                continue
            context = (
                text[max(0, start - _CONTEXT_BEFORE) : start]
                + new
                + text[end : end + _CONTEXT_AFTER]
            )
            decision = Decision(
                *self._document.get_position(start),
                offset=start,
                article=new.split()[0],
                inserted=" " in new,
                confidence=round(choice.confidence, 4),
                context=" ".join(context.split()),
                votes=choice.list_votes(),
            )
            decisions.append(decision)
        return decisions


class ArticleRestorer:
    """A home's article model, loaded once for many texts.

    Args:
        home: The home's directory.
        method: "learned", "heuristic" or "neural".
        neural_model: For "neural", a masked language model's name or directory.
        on_notice: Receives messages, such as that the model is being downloaded.

    Raises:
        PlainlyError: The home has no usable model, or the method cannot be loaded.
    """

    def __init__(
        self,
        home: Path | str = DEFAULT_HOME,
        method: str = "learned",
        neural_model: str = DEFAULT_MODEL,
        on_notice: NoticeLogger | None = None,
    ) -> None:
        self._model_name, self._on_notice = neural_model, on_notice
        self.stored = StoredModel(home)
        self._method = self.stored.load_method(method, neural_model, on_notice)

    def restore(
        self,
        text: str,
        *,
        unmarked: bool = False,
        markdown: bool | None = None,
        keep_decisions: bool = True,
    ) -> Restoration:
        """Replace each ## with an article.

        Args:
            text: Plain text or Markdown.
            unmarked: Whether also to insert articles where they appear to be missing. This uses
                the language model of `ArticleCorrector`.
            markdown: Whether the text is Markdown. By default this is detected from the text.
            keep_decisions: Whether the result lists its decisions, which takes much more memory.

        Returns:
            The new text, and the decisions.
        """
        document, changes = Document(text, markdown), {}
        for tokens in iter_token_chunks(document, CHUNK_WORDS):
            passage, finder = Passage(tokens.words), self.stored.model.gap_finder
            if unmarked:
                choices = fill_gaps(passage, self._method, self._scorer, finder)
            else:
                choices = fill_markers(passage, self._method)
            for choice in choices:
                if change := _build_replacement(document, tokens, choice):
                    changes[change] = choice if keep_decisions else None
        return Restoration(document, changes)

    @cached_property
    def _scorer(self) -> SlotScorer:
        return self.stored.load_scorer(self._model_name, self._on_notice)


def restore_articles(
    text: str, home: Path | str = DEFAULT_HOME, *, method: str = "learned", unmarked: bool = False
) -> str:
    """Return `text` with its articles restored. See `ArticleRestorer` and its `restore` method."""
    return ArticleRestorer(home, method).restore(text, unmarked=unmarked, keep_decisions=False).text


def _build_replacement(
    document: Document, tokens: Tokens, choice: ArticleChoice
) -> Replacement | None:
    index, start = choice.word_index, tokens.starts[choice.word_index]
    if tokens.words[index] != MARKER:
        return build_insertion(document, tokens, index, choice.answer)
    article = spell_article(document, choice.answer, tokens.starts[index + 1])
    article = article.capitalize() if is_sentence_start(tokens.words, index) else article
    return Replacement(start, start + len(MARKER), article)
