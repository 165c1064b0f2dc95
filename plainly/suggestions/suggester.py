"""Suggestions for a text, from a lexicon and a language model."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import batched, groupby
from pathlib import Path
from typing import Literal

from plainly.errors import NoticeLogger, PlainlyError
from plainly.models import DEFAULT_MODEL
from plainly.models.network import load_network
from plainly.storage.home import DEFAULT_HOME, DEMO_NOTICE, is_demo_home, open_optional_home
from plainly.storage.parquet import read_table
from plainly.text.document import Document
from plainly.text.protection import Protection, ProtectionMap
from plainly.text.rewriting import (
    Change,
    list_replacements,
    match_case,
    replace_phrases,
)

from . import MIN_CONFIDENCE, MIN_CONFIDENCE_WITHOUT_MODEL
from .candidates import CandidateSource
from .context import Collocations
from .fields import detect_fields
from .grades import get_term_fields
from .lexicons import Evidence, read_file_pairs, read_home_pairs
from .matching import PhraseMatch, iter_matches
from .project import ProjectSettings, read_project_settings
from .scoring import CandidateScorer
from .selection import ChangeSelector, Choice, Thresholds, build_match_occurrence

# The sentences that are scored at once, with a language model and without one.
_BATCH_SENTENCES, _BATCH_SENTENCES_WITHOUT_MODEL = 64, 5_000


@dataclass(frozen=True)
class Suggestion(Change):
    """A hard phrase and its replacements.

    Attributes:
        origin: What proposed the first target.
        evidence: For the origin "lexicon", the pair that did.
    """

    origin: Literal["lexicon", "model"] = "lexicon"
    evidence: Evidence | None = None


class Suggester:
    """A lexicon and a language model, loaded once for many texts.

    Args:
        home: The home with the lexicon. If it is None, or the default and absent, there is none.
        min_confidence: The threshold below which no suggestion is made. By default it depends on
            whether there is a model, and the user's own pairs are always suggested.
        model: A model's name on the Hugging Face Hub or its directory, or None to use no model.
        lexicons: Exported lexicons and word lists, to use as well as the home's.
        settings: A `plainly.toml` with words to keep and a project's own pairs.
        on_notice: Receives messages, such as that the model is being downloaded.

    Raises:
        PlainlyError: The home, a file or the model cannot be read.
    """

    def __init__(
        self,
        home: Path | str | None = DEFAULT_HOME,
        *,
        min_confidence: float | None = None,
        model: Path | str | None = DEFAULT_MODEL,
        lexicons: Iterable[Path | str] = (),
        settings: Path | str | None = None,
        on_notice: NoticeLogger | None = None,
    ) -> None:
        log_notice = on_notice or (lambda _: None)
        project = read_project_settings(Path(settings)) if settings else ProjectSettings()
        pairs = [Evidence(a.lower(), b) for a, targets in project.pairs.items() for b in targets]
        pairs += (pair for path in lexicons for pair in read_file_pairs(Path(path), log_notice))
        counts = {}
        if opened := open_optional_home(home):
            pairs += read_home_pairs(opened)
            words, totals = read_table(opened, "word_counts").select("words", "count")
            counts = dict(zip(words.to_list(), totals.to_list(), strict=True))
            if is_demo_home(opened):
                log_notice(f"{home} {DEMO_NOTICE}")
        elif not pairs and model is None:
            raise PlainlyError("without a model, a lexicon is needed: name a home, or --lexicon")
        elif not pairs:
            log_notice("there is no lexicon, so suggestions come from the language model alone")
        fillers, can_be_safe = None, False
        if model is not None:
            from plainly.models.language_model import load_language_model

            from .fillers import FillerModel

            fillers = FillerModel(load_language_model(str(model), log_notice))
            expected = load_network("plainly.suggestions", "contextual_network").fingerprint
            can_be_safe = fillers.model.fingerprint == str(expected)
            if not can_be_safe:
                log_notice(f"confidence is calibrated only for {DEFAULT_MODEL}, so nothing is safe")
        self._has_model, self._keep = model is not None, project.keep
        self._source = CandidateSource(pairs, use_grades=self._has_model)
        self.scorer = CandidateScorer(self._source, Collocations(counts), fillers)
        default = MIN_CONFIDENCE if self._has_model else MIN_CONFIDENCE_WITHOUT_MODEL
        threshold = default if min_confidence is None else min_confidence
        thresholds = Thresholds(threshold, min_confidence or 0, can_be_safe)
        self._selector = ChangeSelector(self._source, self.scorer, thresholds)

    def suggest(
        self,
        text: str,
        *,
        markdown: bool | None = None,
        on_progress: Callable[[int], None] | None = None,
    ) -> list[Suggestion]:
        """Find hard phrases.

        Args:
            text: Plain text or Markdown.
            markdown: Whether it is Markdown. By default this is detected from the text.
            on_progress: Receives the offset up to which the text has been read.

        Returns:
            Suggestions that do not overlap, in the order of the text.
        """
        document, suggestions = Document(text, markdown), []
        size = _BATCH_SENTENCES if self._has_model else _BATCH_SENTENCES_WITHOUT_MODEL
        for sentences in batched(self.iter_sentence_matches(document), size, strict=False):
            suggestions += (
                _build_suggestion(document, choice)
                for choice in self._selector.select_changes(document, sentences)
            )
            if on_progress:
                on_progress(sentences[-1][-1].end)
        return suggestions

    def rewrite(self, text: str, *, markdown: bool | None = None) -> str:
        """Return `text` with the safe suggestions applied. The arguments are those of `suggest`.

        Raises:
            PlainlyError: There is no language model, so no suggestion can be safe.
        """
        if not self._has_model:
            raise PlainlyError("text is rewritten only with a language model")
        found = self.suggest(text, markdown=markdown)
        return apply_suggestions(text, (item for item in found if item.safe), markdown=markdown)

    def rank_substitutes(self, text: str, start: int, end: int) -> list[tuple[str, float]]:
        """Return (target, confidence) for any span of `text`, best first, in the span's case.

        Raises:
            PlainlyError: `text[start:end]` is blank or out of range.
        """
        if not (0 <= start < end <= len(text) and (source := text[start:end].strip())):
            raise PlainlyError(f"start={start} and end={end} do not enclose any of the text")
        start = text.index(source, start)
        document, match = Document(text), PhraseMatch(start, start + len(source))
        occurrence = build_match_occurrence(document, match)
        if not occurrence.phrase:  # It is markup.
            return []
        [scored] = self.scorer.score_occurrences([occurrence], 0, any_span=True)
        return [(match_case(item.candidate.target, source), item.confidence) for item in scored]

    def iter_sentence_matches(self, document: Document) -> Iterator[list[PhraseMatch]]:
        """Yield the replaceable phrases of each sentence that has any. They may overlap."""
        protections, fields = ProtectionMap(document), detect_fields(document.prose)

        def find_phrases(words: set[str]) -> set[str]:
            return {
                phrase
                for phrase in self._source.find_phrases(words)
                if fields.isdisjoint(get_term_fields(phrase))
                or any(item.is_listed for item in self._source.list_candidates(phrase))
            }

        matches = (
            match._replace(needs_confirmation=level == Protection.CONFIRM)
            for match in iter_matches(document, find_phrases, self._keep)
            if (level := protections.get_protection(match.start, match.end)) != Protection.SKIP
        )
        return (
            list(group) for _, group in groupby(matches, lambda m: document.get_sentence(m.start))
        )


def _build_suggestion(document: Document, choice: Choice) -> Suggestion:
    (start, end, _), (confidence, best, _) = choice.match, choice.scored[0]
    source = document.text[start:end]
    return Suggestion(
        *document.get_position(start),
        offset=start,
        source=source,
        targets=[match_case(item.candidate.target, source) for item in choice.scored],
        confidence=confidence,
        safe=choice.is_safe,
        origin="lexicon" if best.evidence else "model",
        evidence=best.evidence,
    )


def apply_suggestions(
    text: str, suggestions: Iterable[Suggestion], *, markdown: bool | None = None
) -> str:
    """Apply suggestions, whether or not they are safe.

    Args:
        text: The text for which they were made.
        suggestions: Any of them. Each one's first target is used.
        markdown: Whether the text is Markdown. By default this is detected from the text.

    Returns:
        The text, with a and an corrected beside each change and everything else unchanged.
    """
    return replace_phrases(text, list_replacements(suggestions), markdown)
