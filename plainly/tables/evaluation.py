"""The comparison of the methods, and the record of the report page."""

from .lexicon import LEXICON
from .paper import EDIT_MODEL_ESTIMATES, FREQUENT_RANKING, RANDOM_RANKING, SIMPL_RANKING
from .refinements import COMMENT_BOOTSTRAP_RANKING, EM_RANKING, REVISION_BOOTSTRAP_RANKING
from .schema import COUNT, POSITIVE, Column, Table, declare_probability

# The tables that rank pairs. Each has `rank`, `source`, `target` and `score`.
METHODS = (
    LEXICON,
    EDIT_MODEL_ESTIMATES,
    EM_RANKING,
    SIMPL_RANKING,
    COMMENT_BOOTSTRAP_RANKING,
    REVISION_BOOTSTRAP_RANKING,
    FREQUENT_RANKING,
    RANDOM_RANKING,
)

_METHOD = Column("method", "VARCHAR", "The ranking's table.")
_K = Column("k", "BIGINT", "How deep into the ranking the row looks.", between=POSITIVE)

EVALUATION = Table(
    "evaluation",
    "Each method against the reference lists that `plainly evaluate --list` last named.",
    (
        _METHOD,
        _K,
        Column("pairs", "BIGINT", "All the pairs that the method ranks.", between=COUNT),
        Column(
            "attested",
            "BIGINT",
            "Of the top k, those in a list; null without lists.",
            nullable=True,
            between=COUNT,
        ),
        declare_probability(
            "unlisted_share", "The share of the top k that is in no list.", nullable=True
        ),
    ),
    key=("method", "k"),
    rules={"no more pairs are attested than looked at": "attested <= least(k, pairs)"},
)

METHOD_OVERLAP = Table(
    "method_overlap",
    "How many of their top pairs each two methods share.",
    (
        _K,
        _METHOD,
        Column("other", "VARCHAR", "The ranking that it is compared with."),
        Column("shared", "BIGINT", "Pairs in the top k of both.", between=COUNT),
    ),
    key=("k", "method", "other"),
    rules={"no more than k pairs are shared": "shared <= k"},
)

REPORT_FILE = "report.html"
# The page holds this many of the best pairs, so that a browser can open it.
MAX_REPORT_PAIRS = 100_000

REPORT = Table(
    "report",
    "One self-contained page to browse the results in: `report.html`, in the home.",
    (
        Column("file", "VARCHAR", "The page's path in the home."),
        Column("bytes", "BIGINT", "Its size.", between=POSITIVE),
        Column("sha256", "VARCHAR", "Its checksum, which shows whether it is still as written."),
        Column("pairs", "BIGINT", "Pairs read back from the page.", between=COUNT),
        Column("examples", "BIGINT", "Example edits read back from the page.", between=COUNT),
    ),
    key=("file",),
    rules={
        "the page holds the lexicon's pairs": (
            f"pairs = (SELECT count(*) FROM lexicon WHERE rank <= {MAX_REPORT_PAIRS})"
        ),
        "the page holds their examples": (
            "examples = (SELECT coalesce(sum(len(lexicon.examples)), 0) FROM lexicon"
            f" WHERE rank <= {MAX_REPORT_PAIRS})"
        ),
    },
)
