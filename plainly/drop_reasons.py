"""The codes under which extraction counts what it drops."""

from enum import StrEnum
from typing import Self


class DropReason(StrEnum):
    """A reason, with the `table` whose rows it affects. Its value is its key in `dump.counts`."""

    table: str

    def __new__(cls, label: str, table: str) -> Self:
        member = str.__new__(cls, label)
        member._value_, member.table = label, table
        return member

    NOT_ARTICLE = "pages dropped: not an article", "dump"
    TITLE_FILTERED = "pages dropped: title not wanted", "dump"
    ONE_SIDED_PAIR = "text pairs dropped: one side is missing", "dump"
    DUPLICATE_PAIR = "text pairs dropped: repeated", "dump"
    DUPLICATE_REVISION = "revisions dropped: repeated", "revisions"
    INVALID_CHARACTER = "characters dropped: not valid in XML", "revisions"
    IMPORTED = "revisions skipped: imported from another wiki", "revisions"
    TEXT_HIDDEN = "revisions skipped: text hidden", "revisions"
    TEXT_MISSING = "revisions skipped: text missing from the dump", "revisions"
    NOT_WIKITEXT = "revisions skipped: not wikitext", "revisions"
    TEXT_TOO_LONG = "revisions skipped: text too long", "revisions"
    TOO_MANY_LINES = "revisions skipped: too many lines", "revisions"
    TOO_MANY_SENTENCES = "revisions skipped: too many sentences", "revisions"
    TOO_MUCH_MARKUP = "revisions skipped: too much unclosed or nested markup", "revisions"
    BLANK = "revisions without prose: blank", "revisions"
    REDIRECT = "revisions without prose: redirect", "revisions"
    SENTENCE_TOO_LONG = "sentences dropped: too long", "topic_sentences"
    CROSS_REFERENCE = "sentences dropped: cross-reference", "topic_sentences"
    NO_WORDS = "sentences dropped: no words", "topic_sentences"
    NOT_ALIGNED = "sentences not aligned: only added or removed", "aligned_sentences"
    INSERTION_OR_DELETION = "edits dropped: only adds or removes words", "edit_instances"
    TOO_MANY_WORDS = "edits dropped: more than five words", "edit_instances"
    CONTAINS_MARKUP = "edits dropped: touches a template or other markup", "edit_instances"
    SPANS_SENTENCES = "edits dropped: spans two sentences", "edit_instances"
    PUNCTUATION_ONLY = "edits dropped: only spacing or punctuation", "edit_instances"
    REORDERING = "edits dropped: words only moved", "edit_instances"
