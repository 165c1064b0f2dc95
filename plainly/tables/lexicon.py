"""The lexicon, its candidates, and the tables that accompany it."""

from .extraction import EDIT_INSTANCES, IS_REVERT, IS_REVERTED, POSITION_RULE
from .paper import PAIR_RULES, SOURCE, TARGET, declare_ranking
from .schema import COUNT, POSITIVE, Column, Table, declare_probability

# From this score, a pair is more likely right than wrong. Exports start here by default.
LIKELY_SCORE = 0.5
MIN_SCORE_CHANGE = 0.05
CHANGES = ("appeared", "disappeared", "rose", "fell")

_COUNTS = (
    Column("instances", "BIGINT", "Its rows in `substitutions`.", between=POSITIVE),
    Column("topics", "BIGINT", "Topics and text pairs with such an edit.", between=POSITIVE),
    Column("contributors", "BIGINT", "Editors who made one; text pairs have none.", between=COUNT),
    Column("contexts", "BIGINT", "Distinct words on either side of them.", between=POSITIVE),
    Column(
        "support",
        "BIGINT",
        "The least of those three; for text pairs, contexts alone.",
        between=POSITIVE,
    ),
    Column("reverse_support", "BIGINT", "Support for a → A, in any inflection.", between=COUNT),
)
_RELATIONS = {
    "synonym": "In WordNet, A and a share a sense; lower for rarer senses, as are the next seven.",
    "similar": "They have similar senses.",
    "broader": "a is the kind that A belongs to.",
    "narrower": "a is a kind of A.",
    "sibling": "They are two kinds of one thing.",
    "opposite": "They are opposites.",
    "defined_by": "a is in a definition of A.",
    "defines": "A is in a definition of a.",
    "in_thesaurus": "1 if WordNet has both.",
}
_WIKI_SHARES = {
    "short_lived": "The share of wiki edits whose sentence changed again within two revisions.",
    "seed_comment": "The share of wiki edits with a comment like the seed.",
    "grown_comment": "The share of wiki edits with a word of `trusted_comments`.",
    "trusted_revision": "The share of wiki edits made together with another top pair.",
    "editor_record": "How often their editors' other revisions have trusted comments.",
}
_COUNT_RULES = {
    "no count exceeds the edits": "greatest(topics, contributors, contexts) <= instances"
}


SUBSTITUTIONS = Table(
    "substitutions",
    "The simple side's edits that stood, with the boundaries of their phrases corrected.",
    (
        *(column for column in EDIT_INSTANCES.columns if column not in (IS_REVERTED, IS_REVERT)),
        Column(
            "derivation",
            "VARCHAR",
            "An edit that is `whole`, `trimmed` of determiners or `split`, or a `set phrase`.",
            one_of=("whole", "trimmed", "split", "set phrase"),
        ),
    ),
    key=EDIT_INSTANCES.key,
    rules=PAIR_RULES | POSITION_RULE,
)

CANDIDATE_PAIRS = Table(
    "candidate_pairs",
    "The pairs that might be simplifications, with what the edits say about each.",
    (
        SOURCE,
        TARGET,
        *_COUNTS,
        Column("family_support", "BIGINT", "Support for A → a, in any inflection.", between=COUNT),
        Column("source_support", "BIGINT", "Support for any edit from or to A.", between=COUNT),
        declare_probability("grammar_fit", "1 if A and a usually have one form; 0.5 if they can."),
        Column("is_noun", "BOOLEAN", "A is usually a noun phrase."),
        declare_probability(
            "bound", 'How far the edits all stand before one of "of", "to" and "from".'
        ),
        declare_probability("negated", "The share of edits whose sentence gained or lost a not."),
        declare_probability("split", "The share of edits that were part of a longer one."),
        declare_probability("set_phrase", "The share of edits that were found as a set phrase."),
        *(declare_probability(name, description) for name, description in _RELATIONS.items()),
        declare_probability("anchored", "The share of edits that left the text around them alone."),
        declare_probability("similarity", "The mean similarity of their sentence pairs."),
        *(declare_probability(name, text, nullable=True) for name, text in _WIKI_SHARES.items()),
    ),
    key=("source", "target"),
    rules=PAIR_RULES | _COUNT_RULES,
)

LEXICON = declare_ranking(
    "lexicon",
    "The result: simplifications, best first, with their evidence.",
    declare_probability("score", "The calibrated probability that a is a plainer A."),
    *_COUNTS,
    Column(
        "examples",
        "STRUCT(title VARCHAR, revision_id BIGINT, url VARCHAR, old_sentence VARCHAR, "
        "new_sentence VARCHAR, source_start BIGINT, target_start BIGINT, origin VARCHAR)[]",
        "Up to five edits from different topics; `origin` is their `wiki`, and `url` its diff.",
    ),
    rules=_COUNT_RULES
    | {
        "each pair has an edit that stood": """EXISTS (
            FROM substitutions AS edit
            WHERE edit.source = this.source AND edit.target = this.target
        )""",
        "each pair has an example": "len(examples) > 0",
    },
)

LEXICON_CHANGES = Table(
    "lexicon_changes",
    "The changes since the previous lexicon to pairs that are, or were, likely right.",
    (
        SOURCE,
        TARGET,
        Column(
            "change",
            "VARCHAR",
            f"`rose` and `fell` are by {MIN_SCORE_CHANGE} or more in score.",
            one_of=CHANGES,
        ),
        Column("rank", "BIGINT", "Its rank now.", nullable=True, between=POSITIVE),
        Column("previous_rank", "BIGINT", "Its rank before.", nullable=True, between=POSITIVE),
        Column("score", "DOUBLE", "Its score now.", nullable=True),
        Column("previous_score", "DOUBLE", "Its score before.", nullable=True),
    ),
    key=("source", "target"),
    rules={
        "a small change is left out": (
            f"coalesce(abs(score - previous_score), 1) >= {MIN_SCORE_CHANGE}"
        ),
        "a pair that rose has a better score": (
            "(change = 'rose') = coalesce(score > previous_score, false)"
        ),
        "only a new pair has no previous rank": "(change = 'appeared') = (previous_rank IS NULL)",
        "only a lost pair has no rank": "(change = 'disappeared') = (rank IS NULL)",
    },
)

WORD_COUNTS = Table(
    "word_counts",
    "Words and pairs of words in the simple wiki's text, which show what fits a sentence.",
    (
        Column("words", "VARCHAR", "One or two, lower-cased, with a for an; empty for any word."),
        Column("count", "BIGINT", "Times seen, in up to 250,000 sentences.", between=(2, None)),
    ),
    key=("words",),
    rules={
        "nothing is seen more often than all words": (
            "count <= max(count) FILTER (words = '') OVER ()"
        )
    },
)
