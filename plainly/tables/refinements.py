"""The refinements that the paper proposes: spam, EM, the bootstraps and a complexity prior."""

from .extraction import REVISION_ID, WIKI
from .paper import COUNTED_EDITS, INSTANCES, SOURCE, TARGET, declare_ranking
from .schema import COUNT, POSITIVE, Column, Table, declare_probability

EDIT_FATES = Table(
    "edit_fates",
    "Every edit instance, with what became of it.",
    (
        *COUNTED_EDITS.columns,
        Column(
            "fate",
            "VARCHAR",
            "`reverted` exactly, `changed back` by hand, `restoring` an earlier text, or `stood`.",
            one_of=("stood", "reverted", "changed back", "restoring"),
        ),
    ),
    key=COUNTED_EDITS.key,
)

SPAM_ESTIMATES = Table(
    "spam_estimates",
    "The spam operation: how likely each of the simple wiki's pairs is to be undone.",
    (
        SOURCE,
        TARGET,
        INSTANCES,
        Column("reverted", "BIGINT", "Those that were reverted exactly.", between=COUNT),
        Column("changed_back", "BIGINT", "Those that were undone by hand.", between=COUNT),
        declare_probability("p_spam", "P(o4|A → a), smoothed by target."),
    ),
    key=("source", "target"),
    rules={"no more edits are undone than made": "reverted + changed_back <= instances"},
)

EM_RANKING = declare_ranking(
    "em_ranking",
    "The edit model with spam, estimated again by EM from the closed-form values.",
    declare_probability("score", "The rate, or 0 if too few topics contain A."),
    declare_probability("simplify_rate", "P(o2|A) P(a|A,o2), smoothed."),
    *(
        declare_probability(f"{name}_share", f"The share of its edits that {verb}.")
        for name, verb in (("fix", "fix"), ("simplify", "simplify"), ("spam", "are spam"))
    ),
    rules={"the shares sum to 1": "abs(fix_share + simplify_share + spam_share - 1) < 1e-6"},
)

TRUSTED_COMMENTS = Table(
    "trusted_comments",
    "The first bootstrap: comment words, beyond the seed, that go with the best pairs.",
    (
        Column("word", "VARCHAR", "A word of editors' comments."),
        Column("round", "BIGINT", "The round that added it.", between=POSITIVE),
        Column("revisions", "BIGINT", "Revisions that it made trusted.", between=POSITIVE),
        Column(
            "lift",
            "DOUBLE",
            "At least how many times likelier they are to hold a top pair.",
            between=POSITIVE,
        ),
    ),
    key=("word",),
)

TRUSTED_REVISIONS = Table(
    "trusted_revisions",
    "The second bootstrap: revisions that hold one of the best pairs.",
    (WIKI, REVISION_ID, Column("top_pairs", "VARCHAR[]", "Those pairs, as `A → a`.")),
    key=("wiki", "revision_id"),
    rules={"each holds a top pair": "len(top_pairs) > 0"},
)

_WEIGHTED_PMI = (
    Column("score", "DOUBLE", "Discounted PMI over the weighted, trusted instances."),
    Column("instances", "BIGINT", "Trusted edits A → a.", between=POSITIVE),
)
COMMENT_BOOTSTRAP_RANKING = declare_ranking(
    "comment_bootstrap_ranking", "Simpl, with the grown set of trusted comments.", *_WEIGHTED_PMI
)
REVISION_BOOTSTRAP_RANKING = declare_ranking(
    "revision_bootstrap_ranking", "Simpl, with the grown set of trusted revisions.", *_WEIGHTED_PMI
)

PHRASE_COMPLEXITY = Table(
    "phrase_complexity",
    "How hard each candidate phrase is in itself, and how much each wiki uses it.",
    (
        Column("phrase", "VARCHAR", "A source or a target of `candidate_pairs`."),
        Column("zipf", "DOUBLE", "log10 uses of its rarest word in 10⁹ words.", between=(0, 9)),
        Column("letters", "BIGINT", "Letters in its longest word.", between=POSITIVE),
        Column("syllables", "BIGINT", "The most syllables in a word of it.", between=POSITIVE),
        Column("simple_ever", "BIGINT", "Simple topics that ever hold it.", between=POSITIVE),
        Column("simple_now", "BIGINT", "Simple topics whose last version does.", between=COUNT),
        Column("complex_ever", "BIGINT", "Complex topics that ever hold it.", between=COUNT),
        Column("complexity", "DOUBLE", "These combined. Only differences have a meaning."),
    ),
    key=("phrase",),
    rules={"no more topics hold it now than ever did": "simple_now <= simple_ever"},
)
