"""The tables of one pass over a shard, and the simple wiki's titles."""

from plainly.text.tokenizer import PLACEHOLDER, WORD_PATTERN

from .schema import COUNT, POSITIVE, Column, Table

_WORD = WORD_PATTERN.replace("'", "''")  # quoted for SQL

# In the `wiki` column, this precedes the name of a table or directory of text pairs.
PAIRS_PREFIX = "pairs:"

WIKI = Column("wiki", "VARCHAR", "The host in the dump's <base>, or `pairs:` and a file's name.")
PAGE_ID = Column("page_id", "BIGINT", "The page's id, or a text pair's hash.", between=COUNT)
REVISION_ID = Column("revision_id", "BIGINT", "The revision's id in its wiki.", between=COUNT)
PAIR_INDEX = Column(
    "pair_index", "BIGINT", "The sentence pair's number in its revision.", between=COUNT
)
IS_REVERTED = Column(
    "is_reverted", "BOOLEAN", "The revision was undone exactly, and stayed undone."
)
IS_REVERT = Column("is_revert", "BOOLEAN", "The revision restores an earlier version exactly.")

DUMP = Table(
    "dump",
    "The dump files of a shard, and what was read from each.",
    (
        Column("file", "VARCHAR", "The file's name."),
        WIKI,
        Column("base_url", "VARCHAR", "The address of the wiki's main page.", nullable=True),
        Column("bytes", "BIGINT", "The file's size on disk.", between=POSITIVE),
        Column("pages", "BIGINT", "Pages read, in all namespaces.", between=COUNT),
        Column("revisions", "BIGINT", "Revisions read, in all namespaces.", between=COUNT),
    ),
    key=("file",),
)

REVISIONS = Table(
    "revisions",
    "Every revision of every article, with exact reverts flagged.",
    (
        WIKI,
        PAGE_ID,
        Column("title", "VARCHAR", "The page's title."),
        REVISION_ID,
        Column(
            "previous_revision_id",
            "BIGINT",
            "The revision that this one was compared with.",
            nullable=True,
        ),
        Column("position", "BIGINT", "Its index in the topic, in time order.", between=COUNT),
        Column(
            "timestamp", "TIMESTAMP", "When it was saved, in UTC; null for a pair.", nullable=True
        ),
        Column("contributor", "VARCHAR", "An opaque key; null if hidden.", nullable=True),
        Column("comment", "VARCHAR", "The edit summary, without user names.", nullable=True),
        Column(
            "editor_comment",
            "VARCHAR",
            "What the editor wrote: no section name, automatic summary or language link.",
            nullable=True,
        ),
        IS_REVERTED,
        IS_REVERT,
    ),
    key=("wiki", "page_id", "revision_id"),
    rules={
        "no revision is compared with itself": "previous_revision_id IS DISTINCT FROM revision_id",
        "a first revision is compared with none": "position > 0 OR previous_revision_id IS NULL",
        "a revert has a version to restore and one to undo": "position >= 2 OR NOT is_revert",
        "only a summary has an editor's words": "comment IS NOT NULL OR editor_comment IS NULL",
        "the contributor is opaque": "contributor IS NULL OR contributor SIMILAR TO '[0-9a-f]{16}'",
    },
)

TOPIC_SENTENCES = Table(
    "topic_sentences",
    "Each distinct sentence of a topic, once, whichever versions held it.",
    (
        WIKI,
        PAGE_ID,
        Column("sentence", "VARCHAR", "The sentence, without markup."),
        Column(
            "final_position",
            "BIGINT",
            "Its index in the topic's last good version; null if it is not there.",
            nullable=True,
            between=COUNT,
        ),
    ),
    key=("wiki", "page_id", "sentence"),
    rules={
        "a sentence is one line of text": "sentence <> '' AND NOT contains(sentence, chr(10))",
        "no link or template is left": "NOT (contains(sentence, '[[') OR contains(sentence, '{{'))",
    },
)

ALIGNED_SENTENCES = Table(
    "aligned_sentences",
    "Changed sentences of adjacent versions, aligned by tf-idf.",
    (
        WIKI,
        PAGE_ID,
        REVISION_ID,
        PAIR_INDEX,
        Column("old_sentence", "VARCHAR", "Before the revision; up to three sentences if merged."),
        Column("new_sentence", "VARCHAR", "After the revision; up to three sentences if split."),
        Column("similarity", "DOUBLE", "Their tf-idf cosine.", between=(0, 1)),
        Column(
            "revisions_survived",
            "BIGINT",
            "Later standing revisions that kept the new sentence; null if the last one has it.",
            nullable=True,
            between=COUNT,
        ),
    ),
    key=("wiki", "page_id", "revision_id", "pair_index"),
    rules={"the sentences have a word in common": "similarity > 0"},
)

POSITION_RULE = {
    "an edit stands where it says, in its sentence pair": """EXISTS (
            FROM aligned_sentences AS pair
            WHERE pair.wiki = this.wiki AND pair.revision_id = this.revision_id
            AND pair.page_id = this.page_id AND pair.pair_index = this.pair_index
            AND starts_with(pair.old_sentence[this.source_start + 1:], this.source_text)
            AND starts_with(pair.new_sentence[this.target_start + 1:], this.target_text)
        )""",
}

EDIT_INSTANCES = Table(
    "edit_instances",
    "Lexical edit instances A → a, of 1 to 5 words a side.",
    (
        WIKI,
        PAGE_ID,
        REVISION_ID,
        PAIR_INDEX,
        Column("source", "VARCHAR", "The phrase A, lower-cased."),
        Column("target", "VARCHAR", "The phrase a, lower-cased."),
        Column("source_text", "VARCHAR", "A as it was written."),
        Column("target_text", "VARCHAR", "a as it was written."),
        Column("source_start", "BIGINT", "A's offset in the old sentence.", between=COUNT),
        Column("target_start", "BIGINT", "a's offset in the new sentence.", between=COUNT),
        IS_REVERTED,
        IS_REVERT,
    ),
    key=("wiki", "page_id", "revision_id", "pair_index", "source_start"),
    rules={
        "source and target differ": "source <> target",
        "each side has 1 to 5 words": (
            f"len(regexp_extract_all(source, '{_WORD}')) BETWEEN 1 AND 5"
            f" AND len(regexp_extract_all(target, '{_WORD}')) BETWEEN 1 AND 5"
        ),
        "no edit includes a placeholder": f"NOT contains(source || target, '{PLACEHOLDER}')",
        **POSITION_RULE,
        "an edit has its revision's page and flags": """EXISTS (
            FROM revisions AS revision
            WHERE revision.wiki = this.wiki AND revision.revision_id = this.revision_id
            AND revision.page_id = this.page_id AND revision.is_revert = this.is_revert
            AND revision.is_reverted = this.is_reverted
        )""",
    },
)

SHARD_TABLES = (DUMP, REVISIONS, TOPIC_SENTENCES, ALIGNED_SENTENCES, EDIT_INSTANCES)

SIMPLE_TITLES = Table(
    "simple_titles",
    "The simple wiki's articles. Downloaded complex shards skip the pages with other titles.",
    (Column("title", "VARCHAR", "An article's title."),),
    key=("title",),
)
