"""`plainly articles`."""

import json
import sys
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from plainly.articles.method import MethodName
from plainly.errors import PlainlyError
from plainly.models import DEFAULT_MODEL, MODEL_VARIABLE
from plainly.storage.home import DEFAULT_HOME, create_home, open_home
from plainly.storage.settings import MAX_CORPUS_SENTENCES, ArticleSettings
from plainly.text.encoding import STANDARD_INPUT

from .options import Format, FormatOption, HomeOption
from .output import log_notice
from .review import (
    CheckOption,
    ConfidenceOption,
    DiffOption,
    FilesArgument,
    InteractiveOption,
    ModelOption,
    Review,
    WriteOption,
)

if TYPE_CHECKING:
    from plainly.articles.corrector import Correction

app = typer.Typer(help="Correct and restore a, an and the.", no_args_is_help=True)

# A model that has seen fewer articles than this is little better than guessing "the".
_MIN_RELIABLE_ARTICLES = 2_000
_MAX_NAMED_LINES = 10
_CORPUS_ARGUMENT = typer.Argument(help="CoNLL-2000, CoNLL-U, word/TAG or text.", show_default=False)

MethodOption = Annotated[MethodName, typer.Option(case_sensitive=False, help="How to choose.")]
UnmarkedOption = Annotated[bool, typer.Option("--unmarked", help="Also find missing articles.")]
NeuralModelOption = Annotated[
    str,
    typer.Option(
        "--neural-model",
        "--model",
        envvar=MODEL_VARIABLE,
        help="The language model: a name or a directory.",
    ),
]


@app.command("correct")
def correct_files(
    paths: FilesArgument,
    home: HomeOption = DEFAULT_HOME,
    model: ModelOption = DEFAULT_MODEL,
    format: FormatOption = Format.TEXT,
    min_confidence: ConfidenceOption = None,
    diff: DiffOption = False,
    write: WriteOption = False,
    interactive: InteractiveOption = False,
    check: CheckOption = False,
) -> None:
    """Find missing, needless and wrong articles in your own writing. It needs no training."""
    from plainly.articles.corrector import ArticleCorrector, apply_corrections

    review = Review(format, diff, write, interactive, check)
    files = review.read_files(paths)
    corrector = ArticleCorrector(
        home, min_confidence=min_confidence, model=model, on_notice=log_notice
    )
    review.process_files(
        files,
        lambda file, on_progress: corrector.find_corrections(
            file.text, markdown=file.markdown, on_progress=on_progress
        ),
        lambda text, corrections, markdown: apply_corrections(text, corrections),
        _describe_correction,
    )


def _describe_correction(item: Correction) -> str:
    change = f"{item.source.strip()} → {item.targets[0] or '(nothing)'}"
    return f"{change} ({item.confidence:.2f}{', safe' * item.safe}): {item.reason}"


@app.command("train")
def train_articles(
    corpus: Annotated[list[Path] | None, _CORPUS_ARGUMENT] = None,
    home: HomeOption = DEFAULT_HOME,
    wikis: Annotated[
        bool, typer.Option("--wikis", help="Learn from the mined wikis, not from a corpus.")
    ] = False,
    max_sentences: Annotated[
        int | None,
        typer.Option(
            min=1,
            help="The most sentences to take.",
            show_default=f"{MAX_CORPUS_SENTENCES:,}; wikis: {ArticleSettings.max_sentences:,}",
        ),
    ] = None,
    held_out_share: Annotated[
        float, typer.Option(help="The share of documents that are kept back for scoring.")
    ] = ArticleSettings.held_out_share,
    some_any: Annotated[
        bool, typer.Option("--some-any", help='Let --unmarked insert "some" and "any" too.')
    ] = False,
    model: ModelOption = DEFAULT_MODEL,
    no_model: Annotated[
        bool, typer.Option("--no-model", help="Do not score `correct`, which needs the model.")
    ] = False,
    format: FormatOption = Format.TEXT,
) -> None:
    """Train `restore`, and adapt `correct`. The home remembers this, and `mine` keeps to it."""
    from plainly.articles.corpus import assign_splits, read_corpus, subsample_sentences
    from plainly.articles.passage import to_passage
    from plainly.storage.copies import delete_other_copies, store_copy
    from plainly.storage.manifest import read_manifest
    from plainly.storage.parquet import read_table
    from plainly.storage.settings import update_settings
    from plainly.tables.articles import ARTICLE_EVALUATION, ARTICLE_USAGE, CORRECTION_EVALUATION

    if bool(corpus) == wikis:
        raise PlainlyError("name either the files of a corpus or --wikis")
    model = str(Path(model).absolute()) if Path(model).is_dir() else model
    chosen = ArticleSettings(held_out_share=held_out_share, some_any=some_any, model=model)
    sentences = None
    if corpus:
        whole = read_corpus(corpus)
        sentences = subsample_sentences(whole, max_sentences or MAX_CORPUS_SENTENCES)
        training = to_passage(assign_splits(sentences, held_out_share).filter(split="train"))
        if not training.masked.answers:
            raise PlainlyError(f"{_join_paths(corpus)}: there is no a, an or the to learn from")
        if len(sentences) < len(whole):
            log_notice(f"using {len(sentences):,} of {len(whole):,} sentences; see --max-sentences")
    elif read_manifest(open_home(home)).shards:
        chosen = replace(chosen, max_sentences=max_sentences or chosen.max_sentences)
    else:
        raise PlainlyError(f"no wikis have been mined in {home}. Run `plainly mine` first.")

    from plainly.storage.locks import lock_home

    from ..runner import materialize_tables

    opened, tables = create_home(home), [ARTICLE_EVALUATION.name, ARTICLE_USAGE.name]
    scores_corrector = bool(corpus) and not no_model and _can_load_corrector(model)
    tables += [CORRECTION_EVALUATION.name] * scores_corrector
    with lock_home(opened):
        if sentences is not None:
            chosen = replace(chosen, corpus=store_copy(opened, "corpus", sentences))
        update_settings(opened, articles=chosen)
        materialize_tables(opened, tables)
        if not scores_corrector:
            opened.get_table_path(CORRECTION_EVALUATION.name).unlink(missing_ok=True)
        delete_other_copies(opened, "corpus", chosen.corpus)
    scores = read_table(opened, ARTICLE_EVALUATION.name).to_dicts()
    if format is Format.JSON:
        print(json.dumps(scores, indent=2))
    else:
        print(f"The article model is in {home}. On documents that it has not seen:\n")
        _print_scores(scores)
        for row in (
            read_table(opened, CORRECTION_EVALUATION.name).to_dicts() if scores_corrector else ()
        ):
            print(
                f"{'correct':<10}{row['variant']:<42}F0.5 {row['f05'] or 0:.3f} "
                f"on {row['errors']:,} made-up errors; "
                f"{row['false_changes']:,} changes to {row['words']:,} correct words"
            )


def _can_load_corrector(model: str) -> bool:
    """Training itself needs no language model, so its absence only skips one evaluation."""
    from plainly.articles.slot_scoring import SlotScorer

    try:
        SlotScorer(model, None, log_notice)
    except PlainlyError as error:
        log_notice(f"`correct` is adapted but not scored, because {error}")
        return False
    return True


@app.command("restore")
def restore_file(
    file: Annotated[Path, typer.Argument(help="Text or Markdown; - is stdin.")] = STANDARD_INPUT,
    home: HomeOption = DEFAULT_HOME,
    method: MethodOption = MethodName.LEARNED,
    unmarked: UnmarkedOption = False,
    neural_model: NeuralModelOption = DEFAULT_MODEL,
    format: FormatOption = Format.TEXT,
) -> None:
    """Print the text with a, an or the in place of each ##. Nothing else changes."""
    from plainly.articles.restorer import ArticleRestorer
    from plainly.text.encoding import encode_text, read_text
    from plainly.text.markup import is_markdown

    restorer = ArticleRestorer(home, method, neural_model, log_notice)
    text = read_text(file)
    restored = restorer.restore(
        text,
        unmarked=unmarked,
        markdown=is_markdown(text, file),
        keep_decisions=format is Format.JSON,
    )
    if unfilled := restored.list_unfilled_markers():
        lines = ", ".join(str(position.line) for position in unfilled[:_MAX_NAMED_LINES])
        log_notice(
            f"left {len(unfilled):,} ## unfilled, in code, math or other markup: line {lines}"
            + ", …" * (len(unfilled) > _MAX_NAMED_LINES)
        )
    elif not (restored.change_count or unmarked):
        log_notice("the text has no ## markers. `plainly articles correct` needs none.")
    if format is Format.JSON:
        print(json.dumps({"text": restored.text, "decisions": restored.decisions}, default=vars))
    else:
        sys.stdout.buffer.write(encode_text(restored.text))
    seen = restorer.stored.model.articles_seen
    if seen < _MIN_RELIABLE_ARTICLES and sys.stderr.isatty():
        log_notice(f"this model has seen only {seen} articles. Train it on more text.")


@app.command("evaluate")
def evaluate_corpus(
    corpus: Annotated[list[Path], _CORPUS_ARGUMENT],
    home: HomeOption = DEFAULT_HOME,
    method: MethodOption = MethodName.LEARNED,
    unmarked: UnmarkedOption = False,
    retag: Annotated[
        bool, typer.Option("--retag", help="Use plainly's tagger even if the corpus has tags.")
    ] = False,
    neural_model: NeuralModelOption = DEFAULT_MODEL,
    format: FormatOption = Format.TEXT,
) -> None:
    """Hide a corpus's articles, restore them, and count the matches with the author's."""
    from plainly.articles import evaluation
    from plainly.articles.corpus import read_corpus
    from plainly.articles.passage import to_passage
    from plainly.articles.stored_model import StoredModel

    stored = StoredModel(home)
    passage = to_passage(read_corpus(corpus))
    passage = passage.drop_corpus_tags() if retag else passage
    if not passage.masked.answers:
        raise PlainlyError(f"{_join_paths(corpus)}: there is no a, an or the here to score")
    chooser = stored.load_method(method, neural_model, log_notice)
    if unmarked:
        scorer, finder = stored.load_scorer(neural_model, log_notice), stored.model.gap_finder
        scores = [evaluation.score_unmarked(passage, chooser, method, scorer, finder)]
    elif method is MethodName.HEURISTIC:
        model, contexts = stored.model, stored.article_contexts
        scores = list(evaluation.score_heuristic_variants(passage, model, contexts))
    else:
        scores = [
            evaluation.score_marked(passage, chooser, method),
            evaluation.score_baseline(passage),
        ]
    first, *others = map(asdict, scores)
    tagger = "plainly" if passage.corpus_tags is None else "corpus"
    if format is Format.JSON:
        print(json.dumps({**first, "tagger": tagger, "compared_with": others}, indent=2))
    else:
        _print_scores([first, *others])
        print(f"\nThe tags are {'the corpus' if tagger == 'corpus' else tagger}'s.")


def _join_paths(paths: list[Path]) -> str:
    return ", ".join(map(str, paths))


def _print_scores(scores: list[dict[str, Any]]) -> None:
    for score in scores:
        if not score["articles"]:
            result = "no articles to score"
        elif score["task"] == "marked":
            result = f"accuracy {score['accuracy']:.2%} of {score['articles']:,}"
        else:
            result = (
                f"F1 {score['f1']:.3f}, precision {score['precision'] or 0:.3f}, "
                f"recall {score['recall']:.3f} of {score['articles']:,}"
            )
        variant = "" if score["variant"] == "full" else f", {score['variant']}"
        print(f"{score['task']:<10}{score['method'] + variant:<42}{result}")
