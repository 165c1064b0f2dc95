"""Rules that reject a change whatever its score."""

from plainly.text.indefinite_article import choose_indefinite_article
from plainly.text.morphology import get_all_lemmas, get_paradigms
from plainly.text.tagger import get_usual_tag

from .context import Occurrence, is_object_start
from .grades import list_set_phrases

ARTICLES = ("a", "an", "the")
DEGREE_WORDS = ("more", "most", "less", "least")
QUANTIFIERS = frozenset(
    {*DEGREE_WORDS, "many", "much", "enough", "some", "all", "few", "each", "every", "any", "both"}
)
_INTENSIFIERS = ("very", "so", "too", "quite", "highly", "fairly", "rather", "extremely")
_OBJECT_PRONOUNS = ("it", "them", "him", "her", "me", "us", "you")
_PARTICLES = ("up", "out", "off", "down", "back", "away", "over", "in", "together", "aside")
# An adjective of up to this many letters forms its comparative with -er, if it has such a form.
_MAX_SHORT_ADJECTIVE_LENGTH = 5
_MIN_CONTENT_WORD_LENGTH = 3


def is_set_phrase(occurrence: Occurrence) -> bool:
    """Return whether the phrase belongs to a known term of art or idiom here."""

    def has_words(expected: list[str], actual: tuple[str, ...]) -> bool:
        pairs = zip(expected, actual, strict=False)
        return len(expected) <= len(actual) and all(
            get_all_lemmas(first) & get_all_lemmas(second) for first, second in pairs
        )

    return any(
        has_words(before[::-1], occurrence.before[::-1]) and has_words(after, occurrence.after)
        for before, after in list_set_phrases(occurrence.phrase)
    )


def is_grammatical(occurrence: Occurrence, target: str) -> bool:
    """Return false if `target` cannot stand between the occurrence's neighbours."""
    left, right, words = occurrence.before[-1], occurrence.after[0], target.lower().split(" ")
    first, last = words[0], words[-1]
    if first == left or last == right:
        return False
    is_repeated = first in occurrence.before or first in occurrence.after  # "help and assist"
    if is_repeated and len(first) >= _MIN_CONTENT_WORD_LENGTH and first not in ARTICLES:
        return False
    if left in DEGREE_WORDS and (first in QUANTIFIERS or len(words) > 1 or has_comparative(first)):
        return False
    if left in _INTENSIFIERS and first in (*ARTICLES, *DEGREE_WORDS, "enough"):
        return False
    if (left in ARTICLES or get_usual_tag(left) == "PRP$") and (
        first in ARTICLES or (first in QUANTIFIERS and (left, first) != ("the", "many"))
    ):
        return False
    if len(words) > 1 and last in _PARTICLES and right in _OBJECT_PRONOUNS:  # "give up it"
        return False
    # No object follows an article and one word, so in "side a permitted it" the a is a letter.
    is_letter = left == "a" and is_object_start(right)
    return not (is_letter and choose_indefinite_article(target) == "an")


def has_comparative(word: str) -> bool:
    """Return whether `word` is a comparative, or an adjective that takes -er instead of "more"."""
    paradigms = get_paradigms(word)
    is_short = len(word) <= _MAX_SHORT_ADJECTIVE_LENGTH or word.endswith("y")
    return "JJR" in paradigms or (is_short and "JJR" in paradigms.get("JJ", {}))
