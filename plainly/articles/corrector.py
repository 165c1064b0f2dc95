"""Correction of articles in plain text or Markdown: insertion, deletion and replacement."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from plainly.errors import NoticeLogger
from plainly.models import DEFAULT_MODEL
from plainly.storage.home import DEFAULT_HOME
from plainly.text.document import Document
from plainly.text.indefinite_article import has_certain_article
from plainly.text.protection import Protection, ProtectionMap
from plainly.text.rewriting import Change, Replacement, list_replacements, replace_spans
from plainly.text.tagger import BOUNDARY
from plainly.text.treebank import Tokens, iter_token_chunks

from .placement import build_insertion, spell_article
from .reasons import MAX_PHRASE_WORDS, explain_choice
from .slot_scoring import SlotChoice, SlotScorer
from .slots import is_article
from .stored_model import read_usage

# The confidence from which a correction is reported and applied. It was chosen on bea-dev.
SAFE_CONFIDENCE = 0.55
CHUNK_WORDS = 8_000
_SOUND_CONFIDENCE = 0.99

type Kind = Literal["insert", "delete", "replace", "a/an"]


@dataclass(frozen=True)
class Correction(Change):
    """A change of one article. `source` and the one target include the word after it."""

    kind: Kind = "insert"
    reason: str = ""


class ArticleCorrector:
    """The language model and a home's counts of articles, loaded once for many texts.

    Args:
        home: A home that `plainly articles train` adapted to a corpus. None is needed.
        min_confidence: The threshold below which no correction is reported.
        model: The language model's name on the Hugging Face Hub, or its directory.
        on_notice: Receives messages, such as that the model is being downloaded.

    Raises:
        PlainlyError: The home or the model cannot be read.
    """

    def __init__(
        self,
        home: Path | str | None = DEFAULT_HOME,
        *,
        min_confidence: float | None = None,
        model: Path | str = DEFAULT_MODEL,
        on_notice: NoticeLogger | None = None,
    ) -> None:
        self._scorer = SlotScorer(str(model), read_usage(home), on_notice)
        self._min_confidence = SAFE_CONFIDENCE if min_confidence is None else min_confidence

    def find_corrections(
        self,
        text: str,
        *,
        markdown: bool | None = None,
        on_progress: Callable[[int], None] | None = None,
    ) -> list[Correction]:
        """Find wrong, missing and needless articles.

        Args:
            text: Plain text or Markdown.
            markdown: Whether it is Markdown. By default this is detected from the text.
            on_progress: Receives the offset up to which the text has been read.

        Returns:
            Corrections that do not overlap, in the order of the text.
        """
        document, corrections = Document(text, markdown), []
        protections = ProtectionMap(document)
        for tokens in iter_token_chunks(document, CHUNK_WORDS):
            choices = {choice.word_index: choice for choice in _iter_sound_errors(document, tokens)}
            for choice in self._scorer.find_changes(tokens.words, self._min_confidence):
                if choice.confidence >= SAFE_CONFIDENCE or choice.word_index not in choices:
                    choices[choice.word_index] = choice
            corrections += (
                correction
                for _, choice in sorted(choices.items())
                if (correction := _build_correction(document, tokens, protections, choice))
                and correction.confidence >= round(self._min_confidence, 4)
            )
            if on_progress:
                on_progress(tokens.starts[-1])
        return corrections

    def rewrite(self, text: str, *, markdown: bool | None = None) -> str:
        """Return `text` with the safe corrections. The arguments are as for `find_corrections`."""
        found = self.find_corrections(text, markdown=markdown)
        return apply_corrections(text, (item for item in found if item.safe))


def correct_articles(
    text: str, home: Path | str | None = DEFAULT_HOME, *, markdown: bool | None = None
) -> str:
    """Return `text` with its articles corrected. See `ArticleCorrector`."""
    return ArticleCorrector(home).rewrite(text, markdown=markdown)


def apply_corrections(text: str, corrections: Iterable[Correction]) -> str:
    """Return the text for which `corrections` were made, with all of them applied."""
    return replace_spans(text, list_replacements(corrections))


def _iter_sound_errors(document: Document, tokens: Tokens) -> Iterator[SlotChoice]:
    words = tokens.words
    for index, word in enumerate(words):
        if word.lower() in ("a", "an") and is_article(words, index):
            expected = spell_article(document, "a", tokens.starts[index + 1])
            if word.lower() != expected and has_certain_article(words[index + 1]):
                yield SlotChoice(index + 1, "a", "a", _SOUND_CONFIDENCE)


def _build_correction(
    document: Document, tokens: Tokens, protections: ProtectionMap, choice: SlotChoice
) -> Correction | None:
    index, text = choice.word_index, document.text
    word_end = tokens.starts[index] + len(tokens.words[index])
    if choice.written:
        change = _build_replacement(document, tokens, index, choice.answer)
    else:
        change = build_insertion(document, tokens, index, choice.answer)
    if (
        not change
        or (level := protections.get_protection(change.start, word_end)) == Protection.SKIP
    ):
        return None
    following = tokens.truecased_words[index : index + MAX_PHRASE_WORDS]
    if choice.written == choice.answer:
        sound = "vowel" if change.text.lower() == "an" else "consonant"
        kind, reason = "a/an", f'"{following[0]}" begins with a {sound} sound'
    elif index in tokens.heading_indexes or not following[0][:1].isalnum():
        return None
    else:
        kind = "replace" if choice.written and choice.answer else "delete"
        kind, reason = kind if choice.written else "insert", explain_choice(choice, following)
    rest = text[change.end : word_end]
    rest = "" if _has_line_break(rest) else rest
    # Titles, captions and list items leave articles out on purpose.
    needs_confirmation = level == Protection.CONFIRM or _is_fragment(document, tokens, index)
    return Correction(
        *document.get_position(change.start),
        offset=change.start,
        source=text[change.start : change.end] + rest,
        targets=[change.text + rest],
        confidence=round(choice.confidence, 4),
        safe=choice.confidence >= SAFE_CONFIDENCE
        and not (needs_confirmation and (kind != "a/an" or index in tokens.heading_indexes)),
        kind=kind,
        reason=reason,
    )


def _build_replacement(
    document: Document, tokens: Tokens, index: int, article: str
) -> Replacement | None:
    """Return the change of the article before the word at `index`, or its deletion for ""."""
    text, old, word_start = document.text, tokens.words[index - 1], tokens.starts[index]
    start = tokens.starts[index - 1]
    end = start + len(old)
    if article:
        new = spell_article(document, article, word_start)
        is_upper = (
            old.isupper() and tokens.words[index].isupper() and tokens.words[index + 1].isupper()
        )
        return Replacement(
            start, end, new.upper() if is_upper else new.title() if old[0].isupper() else new
        )
    gap = text[end:word_start]
    if _has_line_break(gap):
        is_inside_line = text[start - 1 : start] == " " and text[start - 2].strip()
        return Replacement(start - 1, end, "") if is_inside_line and old.islower() else None
    if not gap[:1].isspace():  # The article is all of some emphasis or link.
        return None
    first = text[word_start]
    keeps_case = old.islower() or not tokens.words[index].islower()
    return Replacement(
        start, word_start + 1, gap.lstrip() + (first if keeps_case else first.upper())
    )


def _is_fragment(document: Document, tokens: Tokens, index: int) -> bool:
    end = tokens.words.index(BOUNDARY, index)
    has_stop = any(word[-1:] in ".!?" for word in tokens.words[max(end - 3, index) : end])
    return not has_stop and len(document.sentences) > 1


def _has_line_break(text: str) -> bool:
    return "\n" in text or "\r" in text
