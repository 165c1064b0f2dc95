"""The parallel corpus."""

from plainly.text.tokenizer import PLACEHOLDER

from .extraction import PAGE_ID, PAIR_INDEX, REVISION_ID, WIKI
from .schema import Column, Table, declare_probability

MIN_SENTENCE_SCORE = 0.75

SENTENCE_PAIRS = Table(
    "sentence_pairs",
    "A parallel corpus: rewrites that stood, and are likely simpler with the same meaning.",
    (
        Column("complex", "VARCHAR", "The text before the edit."),
        Column("simple", "VARCHAR", "The text after it."),
        Column(
            "score",
            "DOUBLE",
            "The probability that it is simpler, with the same meaning.",
            between=(MIN_SENTENCE_SCORE, 1),
        ),
        Column(
            "operation",
            "VARCHAR",
            "Whether the number of sentences stayed, rose or fell.",
            one_of=("rewrite", "split", "merge"),
        ),
        Column("complex_grade", "DOUBLE", "The automated readability index before: a US grade."),
        Column("simple_grade", "DOUBLE", "The same, after."),
        declare_probability("similarity", "The tf-idf cosine of the two sides."),
        Column("split", "VARCHAR", "By a hash of `title`.", one_of=("train", "dev", "test")),
        Column("title", "VARCHAR", "The topic: a page, or a text pair's title, file or row."),
        WIKI,
        PAGE_ID,
        REVISION_ID,
        PAIR_INDEX,
        Column("url", "VARCHAR", "The wiki's diff.", nullable=True),
        Column("attribution", "VARCHAR", "Whom to credit, and on what terms."),
    ),
    key=("complex", "simple"),
    rules={
        "the two sides differ": "complex <> simple",
        "no placeholder is left": f"NOT contains(complex || simple, '{PLACEHOLDER}')",
        **{
            f"each {name} is in one split": (
                f"min(split) OVER (PARTITION BY {column}) = max(split) OVER (PARTITION BY {column})"
            )
            for name, column in (("topic", "title"), ("complex text", "hash(complex)"))
        },
    },
)
