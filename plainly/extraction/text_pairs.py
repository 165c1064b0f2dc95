"""Text pairs as topics: each has two revisions, with no editor, comment or time."""

import hashlib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from plainly.drop_reasons import DropReason
from plainly.sources.dumps.containers import ProgressCallback
from plainly.sources.dumps.revisions import NO_TIMESTAMP, Revision
from plainly.sources.pair_paths import list_documents
from plainly.sources.text_pairs import TextPair, iter_text_pairs
from plainly.tables.extraction import PAIRS_PREFIX
from plainly.text.document import Document
from plainly.text.encoding import replace_surrogates
from plainly.text.tokenizer import FILLER, PLACEHOLDER

from .jobs import FileSummary
from .topics import Topic, TopicIdentity
from .wikitext.cleaner import Version, get_sentence_drop_reason

JOB_CHARACTERS = 300_000
# Twice an ID of this size is still exact in a double, as JSON readers and spreadsheets store it.
_ID_BYTES = 6


class PairJob(NamedTuple):
    origin: str
    pairs: dict[int, TextPair]

    def iter_topics(self, counts: Counter[str]) -> Iterator[Topic]:
        for pair_id, (title, complex, simple, markdown) in self.pairs.items():
            revisions = [Revision(2 * pair_id + n, NO_TIMESTAMP, None, None, None) for n in (0, 1)]
            versions = [_build_version(text, markdown, counts) for text in (complex, simple)]
            identity = TopicIdentity(self.origin, pair_id, " ".join(title.split()))
            yield Topic(identity, revisions, versions, counts)


class TextPairReader:
    """Reads a table or a directory of text pairs. Its interface is that of `DumpReader`."""

    def __init__(self, path: Path, on_progress: ProgressCallback | None = None) -> None:
        self.incomplete_jobs: set[int] = set()
        self._path, self._on_progress = path, on_progress or (lambda _: None)
        self._name = replace_surrogates(path.resolve().name)
        self._ids: set[int] = set()
        self._counts: Counter[str] = Counter()

    def iter_jobs(self) -> Iterator[PairJob]:
        job, size = PairJob(PAIRS_PREFIX + self._name, {}), 0
        for pair in iter_text_pairs(self._path, self._counts):
            # An ID follows from the content, so that it does not change when rows are added.
            content = repr([pair.complex.split(), pair.simple.split()]).encode()
            pair_id = int.from_bytes(hashlib.blake2b(content, digest_size=_ID_BYTES).digest())
            if pair_id in self._ids:
                self._counts[DropReason.DUPLICATE_PAIR] += 1
                continue
            self._ids.add(pair_id)
            job.pairs[pair_id] = pair._replace(title=replace_surrogates(pair.title))
            if (size := size + len(pair.complex) + len(pair.simple)) >= JOB_CHARACTERS:
                yield job
                job, size = job._replace(pairs={}), 0
        if job.pairs:
            yield job
        self._on_progress(self._measure_size())

    def list_files(self) -> list[FileSummary]:
        count = len(self._ids) + self._counts.total()
        sizes = self._measure_size(), count, 2 * len(self._ids)
        return [FileSummary(self._name, PAIRS_PREFIX + self._name, None, *sizes, self._counts)]

    def list_notices(self, counts: Counter[str]) -> list[str]:
        count = self._counts[DropReason.ONE_SIDED_PAIR]
        return [f"{self._path}: skipped texts that lack their other side: {count:,}"] * bool(count)

    def _measure_size(self) -> int:
        files = [file for side in list_documents(self._path).values() for file in side.values()]
        return sum(file.stat().st_size for file in files or [self._path])


def _build_version(text: str, markdown: bool, counts: Counter[str]) -> Version:
    document, sentences = Document(text, markdown), []
    for start, end, is_heading, _ in document.sentences:
        sentence = " ".join(document.prose[start:end].replace(FILLER, "").split())
        sentence = sentence.replace("[[", PLACEHOLDER).replace("{{", PLACEHOLDER)
        if reason := get_sentence_drop_reason(sentence):
            counts[reason] += 1
        elif not is_heading:
            sentences.append(sentence)
    return Version(hash(text), (tuple(sentences),))
