"""The bundled grades of substitutes: how often each keeps a phrase's meaning and grammar.

`grades.tsv` is model-labelled. Its columns are a source, its word class, its targets with their
grades, the fields in which it is a term of art, and the set phrases in which it must stay. All are
dictionary forms, and "-" means none.
"""

from collections import defaultdict
from collections.abc import Iterator
from enum import IntEnum
from functools import cache
from importlib.resources import files
from math import log1p
from typing import NamedTuple

from plainly.text.morphology import get_all_lemmas, get_paradigms, inflect_phrase

# The Penn tag of each word class's dictionary form. Only nouns and verbs are inflected.
_BASE_FORMS = {"noun": "NN", "verb": "VB", "adjective": "JJ", "adverb": "RB", "other": "IN"}


class Grade(IntEnum):
    UNGRADED = 0
    SOMETIMES = 1
    USUALLY = 2
    ALWAYS = 3


class GradedTarget(NamedTuple):
    """A target in the source's `form`. `position` counts from 0 among the source's targets."""

    target: str
    form: str
    grade: int
    position: int


@cache
def load_grades() -> dict[str, list[list[str]]]:
    """Return the remaining cells of each source's rows."""
    rows = defaultdict(list)
    text = files("plainly.suggestions").joinpath("grades.tsv").read_text(encoding="utf-8")
    for source, *cells in (line.split("\t") for line in text.splitlines()[1:]):
        rows[source].append(cells)
    return dict(rows)


@cache
def list_graded_targets(phrase: str) -> list[GradedTarget]:
    """Return the graded targets of each word class and form that `phrase` can have."""
    return [
        GradedTarget(inflected, form, int(grade), position)
        for form, (word_class, targets, *_) in _iter_rows(phrase)
        for position, (target, grade) in enumerate(cell.split(":") for cell in targets.split(","))
        if (inflected := inflect_phrase(target, _BASE_FORMS[word_class], form))
    ]


@cache
def list_set_phrases(phrase: str) -> list[tuple[list[str], list[str]]]:
    """Return the words before and after `phrase` in each term or idiom that it belongs to."""
    lemmas, length = get_all_lemmas(phrase.partition(" ")[0]), phrase.count(" ") + 1
    return [
        (words[:index], words[index + length :])
        for _, (*_, set_phrases) in _iter_rows(phrase)
        for words in map(str.split, set_phrases.split(";"))
        for index, word in enumerate(words)
        if lemmas & get_all_lemmas(word) and len(words) > length
    ]


@cache
def get_term_fields(phrase: str) -> set[str]:
    """Return the fields in which `phrase` is a term of art: computing, law or medicine."""
    return {field for _, (_, _, fields, _) in _iter_rows(phrase) for field in fields.split(",")} - {
        "-"
    }


def measure_relatedness(source: str, target: str) -> tuple[bool, float]:
    """Return whether two phrases are a pair in either order, and a log count of their links."""
    neighbours = _build_pair_graph()
    first, second = (get_all_lemmas(phrase) for phrase in (source, target))
    near_first, near_second = (
        set[str]().union(*(neighbours.get(lemma, ()) for lemma in lemmas))
        for lemmas in (first, second)
    )
    return not near_first.isdisjoint(second), log1p(len(near_first & near_second))


@cache
def _build_pair_graph() -> dict[str, set[str]]:
    neighbours = defaultdict(set)
    for source, rows in load_grades().items():
        for target in (cell.partition(":")[0] for row in rows for cell in row[1].split(",")):
            neighbours[source].add(target)
            neighbours[target].add(source)
    return neighbours


def is_context_free(source: str, target: str) -> bool:
    """Return whether `target` can always replace `source`, in every form that it can have."""
    head = source.partition(" ")[0]
    safe = (
        g for g in list_graded_targets(source) if g.target == target and g.grade == Grade.ALWAYS
    )
    forms = {"JJ" if g.form == "RB" else g.form for g in safe}
    return bool(forms) and ("IN" in forms or forms >= get_paradigms(head).keys())


def _iter_rows(phrase: str) -> Iterator[tuple[str, list[str]]]:
    """Yield each form of `phrase` with a row for it. Of several words, only a verb inflects."""
    head, space, rest = phrase.partition(" ")
    for row in load_grades().get(phrase, ()):
        yield _BASE_FORMS[row[0]], row
    for form, paradigm in get_paradigms(head).items():
        word_class = {"N": "noun", "V": "verb"}.get(form[0])
        if word_class and form != (base_form := _BASE_FORMS[word_class]):
            rows = load_grades().get(paradigm.get(base_form, "") + space + rest, ())
            yield from ((form, row) for row in rows if row[0] == word_class)
