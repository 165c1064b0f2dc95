"""Extraction of the lexical edits A → a from a pair of aligned sentences."""

from collections import Counter
from typing import NamedTuple

from rapidfuzz.distance import Indel, Postfix, Prefix

from plainly.drop_reasons import DropReason
from plainly.text.tokenizer import MAX_PHRASE_WORDS, PLACEHOLDER, split_at_words

_MIN_MOVED_CHARACTERS = 5

_JOINERS = str.maketrans("", "", " -.,")
_JOINERS_AND_APOSTROPHE = str.maketrans("", "", " -.,'")
# Separates the sentences of a split or merge. It is one character, like the space in the tables.
_BOUNDARY = "\n"


class PhraseEdit(NamedTuple):
    source: str
    target: str
    source_text: str
    target_text: str
    source_start: int
    target_start: int


def find_phrase_edits(
    old: tuple[str, ...], new: tuple[str, ...], drop_counts: Counter[str]
) -> list[PhraseEdit]:
    """Return each maximal run of differing words, ignoring case and punctuation."""
    before, after = _BOUNDARY.join(old), _BOUNDARY.join(new)
    offset, before, after = _trim_common_words(before, after)
    old_parts, new_parts = split_at_words(before.lower()), split_at_words(after.lower())
    old_words, new_words = old_parts[1::2], new_parts[1::2]
    runs = _find_differing_runs(old_words, new_words)
    edits: list[PhraseEdit] = []
    for i, i_end, j, j_end in runs:
        source = "".join(old_parts[2 * i + 1 : 2 * i_end])
        target = "".join(new_parts[2 * j + 1 : 2 * j_end])
        if reason := _get_drop_reason(source, target, max(i_end - i, j_end - j)):
            drop_counts[reason] += 1
        elif len(runs) > 1 and (
            _has_moved(old_words[i:i_end], old_words, new_words)
            or _has_moved(new_words[j:j_end], new_words, old_words)
        ):
            drop_counts[DropReason.REORDERING] += 1
        else:
            source_text, source_start = _get_cased_text(before, offset, old_parts[: 2 * i_end], i)
            target_text, target_start = _get_cased_text(after, offset, new_parts[: 2 * j_end], j)
            edit = PhraseEdit(source, target, source_text, target_text, source_start, target_start)
            edits.append(edit)
    return edits


def _find_differing_runs(old: list[str], new: list[str]) -> list[tuple[int, int, int, int]]:
    """Return (old start, old end, new start, new end) of each run between matched words."""
    runs = []
    i = j = 0
    for i_end, j_end, size in Indel.editops(old, new).as_matching_blocks():
        if i < i_end or j < j_end:
            runs.append((i, i_end, j, j_end))
        i, j = i_end + size, j_end + size
    return runs


def _has_moved(phrase: list[str], own: list[str], other: list[str]) -> bool:
    """Return whether `other` has `phrase` as often as `own`. Short words recur at random."""
    if phrase[0] not in other or len("".join(phrase)) < _MIN_MOVED_CHARACTERS:
        return False
    text, own_text, other_text = (f" {'  '.join(words)} " for words in (phrase, own, other))
    return other_text.count(text) >= own_text.count(text)


def _get_drop_reason(source: str, target: str, word_count: int) -> DropReason | None:
    if not (source and target):
        return DropReason.INSERTION_OR_DELETION
    if word_count > MAX_PHRASE_WORDS:
        return DropReason.TOO_MANY_WORDS
    both = source + target
    if PLACEHOLDER in both:
        return DropReason.CONTAINS_MARKUP
    if _BOUNDARY in both:
        return DropReason.SPANS_SENTENCES
    # "its" → "it's" is an edit, but between words an apostrophe is residue of ''italics''.
    joiners = _JOINERS if word_count == 1 else _JOINERS_AND_APOSTROPHE
    if source[0] == target[0] and source.translate(joiners) == target.translate(joiners):
        return DropReason.PUNCTUATION_ONLY
    return None


def _trim_common_words(before: str, after: str) -> tuple[int, str, str]:
    """Return the offset of the first differing word, and both texts without their common ends."""
    start = before.rfind(" ", 0, Prefix.similarity(before, after)) + 1
    before, after = before[start:], after[start:]
    end = before.find(" ", len(before) - Postfix.similarity(before, after))
    if end < 0:
        return start, before, after
    return start, before[:end], after[: end + len(after) - len(before)]


def _get_cased_text(text: str, offset: int, parts: list[str], first_index: int) -> tuple[str, int]:
    """Return the original case of `parts` from word `first_index` on, and its sentence offset."""
    if "İ" in text:  # the only letter whose lower case is longer
        parts = split_at_words(text)[: len(parts)]
    start = len("".join(parts[: 2 * first_index + 1]))
    return text[start : len("".join(parts))], offset + start
