"""The features from which the bundled networks score a candidate.

After any change here, fit them again with `scripts/fit_suggestion_networks.py`.
"""

from collections.abc import Sequence
from functools import cache
from math import log1p

from rapidfuzz.distance import Prefix

from plainly.text.morphology import get_paradigms, get_possible_tags
from plainly.text.tagger import get_usual_tag

from .candidates import Candidate, get_frequency
from .context import Collocations, Occurrence
from .grades import Grade, list_graded_targets, list_set_phrases

# The features that are 0 without a lexicon and its word counts.
LEXICON_COLUMNS = slice(32, 38)

_NOUN_TAGS = ("NN", "NNS")
_COMPLEMENT_WORDS = ("to", "that", "with", "of", "as", "from", "on", "for", "in", "into")


def compute_lexical_features(
    occurrence: Occurrence, form: str, candidates: Sequence[Candidate], collocations: Collocations
) -> list[list[float]]:
    """Return a row for each candidate, given the `form` that the tagger found."""
    left, right, phrase = occurrence.before[-1], occurrence.after[0], occurrence.phrase
    get_lift, is_noun, is_verb = collocations.compute_log_lift, form[0] == "N", form[0] == "V"
    is_complement = right in _COMPLEMENT_WORDS
    context = [
        is_noun and get_usual_tag(left) in _NOUN_TAGS,
        is_noun and get_usual_tag(left) == "JJ",
        not is_verb and get_usual_tag(right) in _NOUN_TAGS,
        is_verb and right in ("to", "that"),
        is_complement and is_verb,
        is_complement and not is_verb,
        is_verb and (left in ("a", "an", "the") or get_usual_tag(left) == "JJ"),
        get_lift(left, phrase.partition(" ")[0]),
        get_lift(phrase.rpartition(" ")[2], right),
    ]
    total_weight = sum(candidate.weight for candidate in candidates) + 1
    return [
        [
            *_compute_pair_features(
                phrase, form, item.target, item.form, item.grade, item.position
            ),
            *context,
            log1p(item.weight),
            item.weight / total_weight,
            get_lift(left, item.target.partition(" ")[0]),
            get_lift(item.target.rpartition(" ")[2], right),
        ]
        for item in candidates
    ]


@cache
def _compute_pair_features(
    phrase: str, form: str, target: str, target_form: str | None, grade: int, position: int
) -> tuple[float, ...]:
    graded, head = list_graded_targets(phrase), phrase.partition(" ")[0]
    target_tags = get_possible_tags(target.partition(" ")[0])
    word_class = (target_form or form)[0].replace("R", "J").replace("I", "J")
    source_frequency, target_frequency = get_frequency(phrase), get_frequency(target)
    return (
        *(grade == value for value in (Grade.SOMETIMES, Grade.USUALLY, Grade.ALWAYS)),
        grade > 0 and position == 0,
        position,
        bool(graded),
        max((item.grade for item in graded), default=0) - grade,
        log1p(len({item.position for item in graded if item.grade == Grade.SOMETIMES})),
        log1p(len(list_set_phrases(phrase))),
        word_class != form[0],
        target_form is not None and form[0] == target_form[0] and form != target_form,
        len({tag[0] for tag in get_paradigms(head)}) > 1,
        bool(target_tags & get_possible_tags(head)),
        get_usual_tag(target.partition(" ")[0])[0] == get_usual_tag(head)[0],
        *(form[0] == initial for initial in "NV"),
        form in ("VBN", "VBG"),
        get_usual_tag(head) == "RB",
        " " in phrase,
        " " in target,
        source_frequency,
        target_frequency,
        target_frequency > source_frequency,
        max(-5, min(len(phrase) - len(target), 8)),
        min(Prefix.similarity(phrase, target), 5),
    )
