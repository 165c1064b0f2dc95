"""The tables behind restoring a, an and the."""

from .schema import COUNT, Column, Table, declare_probability

# W is a word, T a tag, and _ a word that is ignored.
CONTEXT_CLASSES = (
    "W W ART",
    "W ART W",
    "ART W W",
    "W ART",
    "ART W",
    "W _ ART",
    "ART _ W",
    "T T ART",
    "T ART T",
    "ART T T",
)


def _count_articles_sql(split: str) -> str:
    return f"""(SELECT count(*) FROM (SELECT unnest(words) AS word FROM tagged_sentences
        WHERE split = '{split}') WHERE lower(word) IN ('a', 'an', 'the'))"""


def _declare_ratio(name: str, description: str) -> Column:
    return declare_probability(name, description, nullable=True)


TAGGED_SENTENCES = Table(
    "tagged_sentences",
    "The sentences that the article model learns from or is scored on, with Penn Treebank tags.",
    (
        Column("position", "BIGINT", "The sentence's index in the corpus.", between=COUNT),
        Column("document", "VARCHAR", "A topic's title, or the number of a file and a document."),
        Column("split", "VARCHAR", "No model sees `held_out`.", one_of=("train", "held_out")),
        Column("words", "VARCHAR[]", "The words, split as the Penn Treebank does."),
        Column("tags", "VARCHAR[]", "A tag for each word."),
        Column("tagger", "VARCHAR", "Who gave the tags.", one_of=("plainly", "corpus")),
    ),
    key=("position",),
    rules={
        "every word has one tag": "len(words) = len(tags) AND len(words) > 0",
        "a document is in one split": (
            "min(split) OVER (PARTITION BY document) = max(split) OVER (PARTITION BY document)"
        ),
    },
)

ARTICLE_CONTEXTS = Table(
    "article_contexts",
    "How often a/an and the stand in each context of the paper's ten classes, in training text.",
    (
        Column(
            "context_class",
            "VARCHAR",
            "Where the context is: W is a word, T a tag, and _ is ignored.",
            one_of=CONTEXT_CLASSES,
        ),
        Column(
            "context",
            "VARCHAR",
            "Its lower-cased words or its tags; ## is an article, <s> a sentence's edge.",
        ),
        Column("a_count", "BIGINT", "Times that the article was a or an.", between=COUNT),
        Column("the_count", "BIGINT", "Times that it was the.", between=COUNT),
        declare_probability("p_a", "P(a): the share of a and an."),
    ),
    key=("context_class", "context"),
    rules={
        "p_a follows from the counts": "abs(p_a * (a_count + the_count) - a_count) < 1e-6",
        "each class counts every training article once": (
            "sum(a_count + the_count) OVER (PARTITION BY context_class) = "
            f"{_count_articles_sql('train')}"
        ),
    },
)

ARTICLE_USAGE = Table(
    "article_usage",
    "How often each article, or none, stands in a context. It adapts `correct` to a user's corpus.",
    (
        Column("context", "VARCHAR", "Two lower-cased words, and _ for the article's position."),
        Column("none_count", "BIGINT", "Times that there was no article.", between=COUNT),
        Column("a_count", "BIGINT", "Times that there was a or an.", between=COUNT),
        Column("the_count", "BIGINT", "Times that there was the.", between=COUNT),
    ),
    key=("context",),
    rules={
        "a context recurs": "none_count + a_count + the_count >= 2",
        "no more articles are counted than the text has": (
            f"sum(a_count + the_count) OVER () <= 2 * {_count_articles_sql('train')}"
        ),
    },
)

ARTICLE_MODEL = Table(
    "article_model",
    "The learned method's weights and the heuristic's thresholds.",
    (
        Column("part", "VARCHAR", "A classifier, a variant of the heuristic, or `training`."),
        Column("name", "VARCHAR", "A feature's template, or the name of a single number."),
        Column("key", "BIGINT", "A hash of what the template saw.", nullable=True),
        Column("value", "DOUBLE", "The weight, in log-odds, or the number."),
    ),
    key=("part", "name", "key"),
    rules={
        "every value is finite": "isfinite(value)",
        "it saw the training articles and no others": (
            f"name <> 'articles_seen' OR value = {_count_articles_sql('train')}"
        ),
    },
)

ARTICLE_EVALUATION = Table(
    "article_evaluation",
    "How often each method restores the author's article, in held-out documents.",
    (
        Column(
            "task",
            "VARCHAR",
            "`articles evaluate` also scores `unmarked`.",
            one_of=("marked", "unmarked"),
        ),
        Column("method", "VARCHAR", "The method.", one_of=("learned", "heuristic", "always the")),
        Column(
            "variant",
            "VARCHAR",
            "`full`, a row of the paper's ablation, or a setting.",
        ),
        Column("articles", "BIGINT", "Articles that were hidden.", between=COUNT),
        Column("decisions", "BIGINT", "Articles that the method put in.", between=COUNT),
        Column("correct", "BIGINT", "Those that match the author's.", between=COUNT),
        _declare_ratio("accuracy", "Correct over articles, for the marked task."),
        _declare_ratio("precision", "Correct over decisions, for the unmarked task."),
        _declare_ratio("recall", "Correct over articles, for the unmarked task."),
        _declare_ratio("f1", "Their harmonic mean."),
        _declare_ratio(
            "calibration_error", "The mean gap between confidence and accuracy, in ten bands."
        ),
    ),
    key=("task", "method", "variant"),
    rules={
        "no more are correct than were hidden or put in": "correct <= least(articles, decisions)",
        "every held-out article is a marker, and is filled": (
            "task <> 'marked' OR (decisions = articles AND articles = "
            f"{_count_articles_sql('held_out')})"
        ),
    },
)

CORRECTION_EVALUATION = Table(
    "correction_evaluation",
    "How well `correct` repairs made-up errors in held-out text; empty without a user's corpus.",
    (
        Column(
            "variant", "VARCHAR", "Without or with `article_usage`.", one_of=("general", "adapted")
        ),
        Column("words", "BIGINT", "Words of held-out text.", between=COUNT),
        Column("errors", "BIGINT", "Errors that were put in.", between=COUNT),
        Column("changes", "BIGINT", "Changes that were then made.", between=COUNT),
        Column("correct", "BIGINT", "Those that restore the author's choice.", between=COUNT),
        _declare_ratio("f05", "F0.5, which weighs precision twice as much as recall."),
        Column("false_changes", "BIGINT", "Changes to the text as it was written.", between=COUNT),
    ),
    key=("variant",),
    rules={"no more are correct than were put in or made": "correct <= least(errors, changes)"},
)
