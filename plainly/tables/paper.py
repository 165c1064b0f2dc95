"""The tables of the lexical simplification paper: its counts, its two methods, its baselines."""

from .extraction import PAGE_ID, PAIR_INDEX, REVISION_ID, WIKI
from .schema import COUNT, POSITIVE, ROLE, Column, Table, declare_probability

RANK = Column("rank", "BIGINT", "1 for the best pair.", between=POSITIVE)
SOURCE = Column("source", "VARCHAR", "The phrase A, lower-cased.")
TARGET = Column("target", "VARCHAR", "The phrase a that replaces it.")
INSTANCES = Column("instances", "BIGINT", "Edits A → a in the simple wiki.", between=POSITIVE)
PAIR_RULES = {"source and target differ": "source <> target"}


def declare_ranking(
    name: str, description: str, score: Column, *more: Column, rules: dict[str, str] | None = None
) -> Table:
    """Return a table of ranked pairs, with the rules that every ranking must meet."""
    return Table(
        name,
        description,
        (RANK, SOURCE, TARGET, score, *more),
        key=("source", "target"),
        rules=PAIR_RULES | RANK_RULES | (rules or {}),
    )


RANK_RULES = {
    "ranks run from 1 without a gap, and no score rises": (
        "rank = row_number() OVER (ORDER BY score DESC, rank)"
    )
}

COUNTED_EDITS = Table(
    "counted_edits",
    "The edit instances that rankings count, each with its revision's editor and comment.",
    (
        ROLE,
        WIKI,
        PAGE_ID,
        REVISION_ID,
        PAIR_INDEX,
        Column("source_start", "BIGINT", "A's offset in the old sentence.", between=COUNT),
        SOURCE,
        TARGET,
        Column("contributor", "VARCHAR", "An opaque key; null if hidden.", nullable=True),
        Column("editor_comment", "VARCHAR", "What the editor wrote.", nullable=True),
    ),
    key=("role", "wiki", "revision_id", "pair_index", "source_start"),
    rules=PAIR_RULES,
)

_F_S = declare_probability("f_s", "f_S(A): simple_editing / simple_containing.")
_F_C = declare_probability(
    "f_c", "f_C(A): complex_editing / complex_containing; null if none contains A.", nullable=True
)

TOPIC_COUNTS = Table(
    "topic_counts",
    "For each phrase that enough simple topics edit, the topics that contain it and that edit it.",
    (
        SOURCE,
        Column("simple_editing", "BIGINT", "Simple topics that edit A.", between=POSITIVE),
        Column("simple_containing", "BIGINT", "Simple topics that ever hold A.", between=POSITIVE),
        Column("complex_editing", "BIGINT", "Complex topics that edit A.", between=COUNT),
        Column("complex_containing", "BIGINT", "Complex topics that ever hold A.", between=COUNT),
        _F_S,
        _F_C,
    ),
    key=("source",),
    rules={
        "no more simple topics edit A than contain it": "simple_editing <= simple_containing",
        "no more complex topics edit A than contain it": "complex_editing <= complex_containing",
    },
)

_QUANTITIES = (
    INSTANCES,
    _F_S,
    declare_probability("f_c", "f_C(A): complex_editing / complex_containing."),
    declare_probability("p_fix", "P(o1|A) = α f_C(A)."),
    declare_probability("p_simplify", "P(o2|A) = max(0, f_S(A) − α f_C(A))."),
    declare_probability("p_target", "P(a|A): a's share of A's simple edits."),
    declare_probability(
        "p_target_given_fix", "P(a|A,o1): a's share of A's complex edits; 0 if there are none."
    ),
    Column(
        "p_target_given_simplify_raw",
        "DOUBLE",
        "P(a|A,o2) as the paper prints it, which can leave [0, 1]; null if P(o2|A) = 0.",
        nullable=True,
    ),
    declare_probability(
        "p_target_given_simplify",
        "The same, clipped at 0 and scaled to sum to 1 over A's targets.",
        nullable=True,
    ),
)

EDIT_PROBABILITIES = Table(
    "edit_probabilities",
    "Every quantity of the edit model, for every target of every source that it can estimate.",
    (SOURCE, TARGET, *_QUANTITIES),
    key=("source", "target"),
    rules={
        "P(a|A) sums to 1 for each source": (
            "abs(sum(p_target) OVER (PARTITION BY source) - 1) < 1e-6"
        ),
        "P(a|A,o2) sums to 1 for each source that is simplified": (
            "abs(coalesce(sum(p_target_given_simplify) OVER (PARTITION BY source), 0)"
            " - (p_simplify > 0)::INT) < 1e-6"
        ),
        "P(o2|A) is at most f_S(A)": "p_simplify <= f_s + 1e-9",
    },
)

EDIT_MODEL_ESTIMATES = Table(
    "edit_model_estimates",
    "The edit model's ranking: sources by P(o2|A), each with its likeliest simplification.",
    (
        RANK,
        SOURCE,
        TARGET,
        declare_probability("score", "P(o2|A)."),
        *_QUANTITIES,
    ),
    key=("source",),
    rules=PAIR_RULES | RANK_RULES | {"each source is simplified": "p_simplify > 0"},
)

SIMPL_RANKING = declare_ranking(
    "simpl_ranking",
    "The Simpl method: pairs of the revisions with trusted comments, by mutual information.",
    Column("score", "DOUBLE", "PMI of A and a over the trusted instances, in bits."),
    Column("instances", "BIGINT", "Trusted edits A → a.", between=POSITIVE),
)

FREQUENT_RANKING = declare_ranking(
    "frequent_ranking",
    "The Frequent baseline: the simple wiki's commonest edits.",
    Column("score", "DOUBLE", "Edits A → a in the simple wiki.", between=POSITIVE),
)

RANDOM_RANKING = declare_ranking(
    "random_ranking",
    "The Random baseline: the simple wiki's edit instances in a seeded random order.",
    declare_probability("score", "The highest draw among the pair's instances."),
)
