"""Lemmas and inflections, from LemmInflect's tables. Forms are named by their Penn tags."""

from functools import cache

from .language_data import load_tag_lexicon
from .tagger import get_usual_tag

# One word's usual spelling in each of its forms.
type Paradigm = dict[str, str]

_PAST_FORMS = ("VBD", "VBN")
_TAG_PREFIXES = {"NOUN": "N", "VERB": "V", "AUX": "V", "ADJ": "J", "ADV": "R"}
# Tags that a paradigm does not distinguish.
_EQUIVALENT_FORMS = {
    "VBP": "VB",
    "NNP": "NN",
    "NNPS": "NNS",
    "RB": "JJ",
    "RBR": "JJR",
    "RBS": "JJS",
}
# Alternatives that suit more styles and dialects than the tables' spellings do.
_PREFERRED_SPELLINGS = {"persons": "people", "gotten": "got"}


@cache
def _get_lemmas_by_class(word: str) -> dict[str, tuple[str, ...]]:
    from lemminflect import getAllLemmas

    return getAllLemmas(word)


@cache
def _get_inflections(lemma: str, word_class: str) -> dict[str, tuple[str, ...]]:
    from lemminflect import getAllInflections

    inflections = getAllInflections(lemma, word_class)
    # The tables omit a participle that equals the past tense.
    return inflections | {"VBN": inflections.get("VBN") or inflections.get("VBD", ())}


def has_lemma(word: str) -> bool:
    return bool(_get_lemmas_by_class(word))


def is_known_word(word: str) -> bool:
    """Return whether a dictionary has the word, or each hyphenated part, in lower case."""
    return all(part in load_tag_lexicon() or has_lemma(part) for part in word.split("-"))


@cache
def get_lemma(word: str) -> str:
    """Return the lemma for the word's most frequent part of speech."""
    lemmas, prefix = _get_lemmas_by_class(word), get_usual_tag(word)[0]
    usual = [
        found for word_class, found in lemmas.items() if _TAG_PREFIXES.get(word_class) == prefix
    ]
    return next(iter([*usual, *lemmas.values()]), (word,))[0]


@cache
def get_all_lemmas(word: str) -> set[str]:
    return {word}.union(*_get_lemmas_by_class(word).values())


@cache
def get_possible_tags(word: str) -> frozenset[str]:
    """Return every Penn tag that `word` can have."""
    tags = {get_usual_tag(word)}
    for word_class, lemmas in _get_lemmas_by_class(word).items():
        inflections = _get_inflections(lemmas[0], word_class)
        tags |= {tag for tag, spellings in inflections.items() if word in spellings}
    return frozenset(tags)


@cache
def get_paradigms(word: str) -> dict[str, Paradigm]:
    """Return each form that `word` can be, with the paradigm in which it is that form."""
    paradigms: dict[str, Paradigm] = {}
    for word_class, lemmas in sorted(_get_lemmas_by_class(word).items()):
        for lemma in sorted(lemmas) if word_class != "AUX" else ():
            inflections = _get_inflections(lemma, word_class).items()
            forms = {
                _EQUIVALENT_FORMS.get(tag, tag): found
                for tag, found in inflections
                if found and tag != "VBP"
            }
            usual = {form: spellings[0] for form, spellings in forms.items()}
            for form, spellings in forms.items():
                if word in spellings and not (form == "NNS" and word == lemma):
                    paradigms.setdefault(form, usual)
    return paradigms


def list_inflections(phrase: str) -> set[str]:
    """Return `phrase` in every form. Of several words, only a leading verb is inflected."""
    first, space, rest = phrase.partition(" ")
    paradigms = (
        found for form, found in get_paradigms(first).items() if not rest or form[0] == "V"
    )
    return {phrase} | {word + space + rest for paradigm in paradigms for word in paradigm.values()}


@cache
def resolve_form(word: str, tag: str) -> str:
    """Return the possible form of `word` that is nearest to a tagger's `tag`."""
    tag, forms = _EQUIVALENT_FORMS.get(tag, tag), list(get_paradigms(word))
    if tag == "JJ" and (participles := [form for form in forms if form in ("VBN", "VBG")]):
        return participles[0]
    if tag in forms:
        return tag
    return next((form for form in forms if form[0] == tag[0]), forms[0] if forms else "JJ")


@cache
def inflect_phrase(phrase: str, old_form: str, new_form: str) -> str | None:
    """Convert `phrase` from `old_form` to `new_form`, or return None if it has no such form."""
    words, head = phrase.split(" "), 0 if old_form[0] == "V" else -1
    if words[head] == "be" and new_form in ("VB", "VBD"):
        return None  # Its spelling depends on the subject.
    paradigms, is_past = get_paradigms(words[head]), old_form in _PAST_FORMS
    past_paradigms = (paradigms[form] for form in _PAST_FORMS if is_past and form in paradigms)
    paradigm = paradigms.get(old_form) or next(past_paradigms, {})
    if old_form == new_form and not (is_past and paradigm):
        return phrase
    spelling = paradigm.get(new_form, "")
    # The tables include unattested forms, such as "informations".
    if spelling not in load_tag_lexicon() or (new_form in ("JJR", "JJS") and len(words) > 1):
        return phrase if old_form == new_form else None
    words[head] = _PREFERRED_SPELLINGS.get(spelling, spelling)
    return " ".join(words)
