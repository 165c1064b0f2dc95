"""Mining of one topic, which is a page's whole history or a text pair."""

from collections import Counter
from collections.abc import Container, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, pairwise
from typing import NamedTuple

from plainly.drop_reasons import DropReason
from plainly.sources.dumps.revisions import Revision

from .alignment import SentenceDiff, SentencePair, TfIdf, align_sentences, find_changed_sentences
from .phrases import PhraseEdit, find_phrase_edits
from .privacy import CommentAnonymizer
from .reverts import find_reverts
from .wikitext.cleaner import Passage, Version


@dataclass(slots=True)
class Rewrite:
    """An aligned sentence pair, and its edits."""

    pair: SentencePair
    edits: list[PhraseEdit]
    revisions_survived: int | None = None


@dataclass(slots=True)
class Step:
    """A revision, and what it changed."""

    revision: Revision
    version: Version | None
    is_reverted: bool
    is_revert: bool
    previous_id: int | None = None
    removed: Sequence[str] = ()
    rewrites: list[Rewrite] = field(default_factory=list)


class TopicIdentity(NamedTuple):
    wiki: str
    page_id: int
    title: str
    namespaces: Sequence[tuple[int, str]] = ()


class Topic:
    """A history in time order, compared revision by revision.

    An unreadable version is None. Drops are added to `counts`.
    """

    def __init__(
        self,
        identity: TopicIdentity,
        revisions: Sequence[Revision],
        versions: Sequence[Version | None],
        counts: Counter[str],
        imported_ids: Container[int] = (),
    ) -> None:
        self.identity, self._counts, self._imported_ids = identity, counts, imported_ids
        self._alignments: dict[tuple[int, int], list[SentencePair]] = {}
        self.steps = list(map(Step, revisions, versions, *find_reverts(versions)))
        self._compare_versions()

    @cached_property
    def sentences(self) -> dict[str, None]:
        """Each distinct sentence, in the order of first appearance."""
        passages: dict[int, Passage] = {}
        for version in (step.version for step in self.steps if step.version):
            passages.update(zip(map(id, version.passages), version.passages, strict=True))
        return dict.fromkeys(chain.from_iterable(passages.values()))

    def list_final_sentences(self) -> list[str]:
        """Return the sentences of the last readable, unreverted version that has content."""
        for step in reversed(self.steps):
            version = step.version
            if version and not (step.is_reverted or version.is_blank or version.is_redirect):
                return list(chain.from_iterable(version.passages))
        return []

    def get_comment(self, revision: Revision) -> str | None:
        """Return the revision's comment, redacted."""
        return (
            (self._anonymizer.redact_comment(revision.comment) or None)
            if revision.comment
            else None
        )

    @cached_property
    def _anonymizer(self) -> CommentAnonymizer:
        names = {step.revision.user for step in self.steps if step.revision.user}
        return CommentAnonymizer(names, self.identity.namespaces)

    @cached_property
    def _tfidf(self) -> TfIdf:
        return TfIdf(self.sentences)

    def _compare_versions(self) -> None:
        readable = [(step, step.version) for step in self.steps if step.version]
        for (previous, before), (step, after) in pairwise(readable):
            if step.revision.id in self._imported_ids:
                continue
            step.previous_id = previous.revision.id
            if before.passages == after.passages:
                continue
            diff = find_changed_sentences(before.passages, after.passages)
            if not (step.is_reverted or step.is_revert):
                step.removed = tuple(diff.removed.values())
            unpaired_count = len(diff.removed) + len(diff.added)
            if diff.removed and diff.added:
                for pair in self._align_cached(before.fingerprint, after.fingerprint, diff):
                    edits = find_phrase_edits(pair.old, pair.new, self._counts)
                    step.rewrites.append(Rewrite(pair, edits))
                    unpaired_count -= len(pair.old) + len(pair.new)
            self._counts[DropReason.NOT_ALIGNED] += unpaired_count

    def _align_cached(self, before: int, after: int, diff: SentenceDiff) -> list[SentencePair]:
        """Align two versions, reusing an earlier alignment of the same two in either direction."""
        if (before, after) not in self._alignments:
            if (inverse := self._alignments.get((after, before))) is not None:
                return [SentencePair(pair.new, pair.old, pair.similarity) for pair in inverse]
            self._alignments[before, after] = align_sentences(diff, self._tfidf)
        return self._alignments[before, after]

    def measure_survival(self) -> None:
        """Set each rewrite's count of later unreverted revisions that kept its new sentence."""
        tracked: dict[str, list[tuple[Rewrite, int]]] = {}
        revision_count = 0
        for step in self.steps:
            if step.is_reverted or not step.version:
                for rewrite in step.rewrites:
                    rewrite.revisions_survived = 0
                continue
            if removed := tracked.keys() & step.removed:
                for sentence in removed.difference(*step.version.passages):
                    for rewrite, start_count in tracked.pop(sentence):
                        if rewrite.revisions_survived is None:
                            rewrite.revisions_survived = revision_count - start_count
            revision_count += 1
            for rewrite in step.rewrites:
                for sentence in rewrite.pair.new:
                    tracked.setdefault(sentence, []).append((rewrite, revision_count))
