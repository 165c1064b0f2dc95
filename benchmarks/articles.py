"""Accuracy and speed of restoring articles, trained on CoNLL-2000.

    python -m benchmarks.articles

It needs PLAINLY_REFERENCE_DATA. Markers are scored through the command, from raw text.
"""

import json
import re
import tempfile
from collections.abc import Sequence
from pathlib import Path

from plainly.articles.corpus import read_corpus
from plainly.articles.evaluation import (
    Score,
    score_heuristic_variants,
    score_marked,
    score_unmarked,
)
from plainly.articles.passage import ARTICLES, Passage, to_passage
from plainly.articles.slot_scoring import SlotScorer
from plainly.articles.stored_model import StoredModel
from plainly.models import DEFAULT_MODEL
from plainly.text.tagger import BOUNDARY
from plainly.text.tokenizer import MARKER
from plainly.text.treebank import detokenize_words

from .inputs import PLAINLY, get_reference_directory
from .measure import measure_command

LINE_BYTES = 20_000_000


def format_raw_text(passage: Passage) -> str:
    """Return the passage as running text, with one sentence per line."""
    pieces = zip(passage.words, detokenize_words(list(passage.words)), strict=True)
    text = "".join("\n" if word == BOUNDARY else piece for word, piece in pieces)
    return text.replace("\n ", "\n").lstrip()


def print_score(data: str, score: Score) -> None:
    figure = f"{score.accuracy:.2%}" if score.task == "marked" else f"F1 {score.f1:.3f}"
    calibration = f"  calibration error {score.calibration_error or 0:.3f}"
    name = f"{score.task} {score.method} ({score.variant})"
    print(f"{data:<28}{name:<52}{figure}{calibration * bool(score.calibration_error)}", flush=True)


def report_accuracy(data: str, passage: Passage, stored_model: StoredModel) -> None:
    model, contexts = stored_model.model, stored_model.article_contexts
    for score in score_heuristic_variants(passage, model, contexts):
        print_score(f"{data}, its tags", score)
    learned = stored_model.load_method("learned")
    print_score(f"{data}, its tags", score_marked(passage, learned, "learned"))
    scorer = SlotScorer(DEFAULT_MODEL, None)
    print_score(data, score_unmarked(passage.drop_corpus_tags(), learned, "learned", scorer, None))


def report_command(data: str, passage: Passage, home: Path, methods: Sequence[str]) -> None:
    """Score the tokenizer and the tagger too. An unfilled marker counts as an error."""
    masked, answers, _ = passage.masked
    (path := home / "marked.txt").write_text(text := format_raw_text(masked), encoding="utf-8")
    for method in methods:
        command = [*PLAINLY, "articles", "restore", path, "--home", home, "--method", method]
        with (output := home / "output.json").open("wb") as stream:
            run = measure_command([*command, "--format=json"], stdout=stream)
        decisions = json.loads(output.read_bytes())["decisions"]
        chosen = {row["offset"]: ARTICLES[row["article"].lower()] for row in decisions}
        pairs = zip(re.finditer(MARKER, text), answers.values(), strict=True)
        accuracy = sum(chosen.get(m.start()) == answer for m, answer in pairs) / len(answers)
        print(f"{data}, raw text, {method}: {accuracy:.2%}, {run.wall_seconds:.1f} s", flush=True)


def report_long_line(passage: Passage, home: Path) -> None:
    text = format_raw_text(passage.masked.passage).replace("\n", " ")
    (path := home / "line.txt").write_text(text := text * (LINE_BYTES // len(text)))
    run = measure_command([*PLAINLY, "articles", "restore", path, "--home", home])
    speed = len(text.split()) / run.wall_seconds
    print(f"one line of {len(text) / 1e6:.0f} MB: {speed:,.0f} words/s, {run.peak_mb:.0f} MB")


def main() -> None:
    directory = get_reference_directory() / "tagged"
    news, web = (
        to_passage(read_corpus([directory / name]))
        for name in ("conll2000_test.txt", "ud_ewt_test.conllu")
    )
    with tempfile.TemporaryDirectory() as temp_directory:
        home, corpus = Path(temp_directory), directory / "conll2000_train.txt"
        run = measure_command([*PLAINLY, "articles", "train", corpus, "--home", home], stdout=None)
        print(f"training: {run.wall_seconds:.0f} s, {run.peak_mb:.0f} MB")
        for data, passage in (("CoNLL-2000", news), ("UD EWT", web)):
            report_accuracy(data, passage, StoredModel(home))
            report_command(data, passage, home, ["heuristic", "learned", "neural"])
        report_long_line(news, home)


if __name__ == "__main__":
    main()
