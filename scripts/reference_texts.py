"""The reference texts that bundled networks are fitted on. Held-out parts are never returned."""

import hashlib
from pathlib import Path

import polars as pl

from plainly.articles.corpus import read_corpus
from plainly.text.treebank import detokenize_words

# Every fourth news article and the last medical abstracts are held out, for judging.
HELD_OUT_NEWS_STRIDE, HELD_OUT_ABSTRACT_COUNT = 4, 100


def read_training_texts(directory: Path, replay_home: Path) -> dict[str, list[str]]:
    """Return edited prose by domain, from the reference data and a home mined from its replay."""
    news = pl.read_ndjson(directory / "pairs/onestopenglish.jsonl")["complex"].to_list()
    abstracts = pl.read_csv(directory / "pairs/cochrane.csv")["complex"].to_list()
    wiki = pl.read_parquet(replay_home / "tables/topic_sentences/complex/*.parquet")
    business = read_corpus([directory / "tagged/conll2000_train.txt"])["words"].to_list()
    return {
        "news": [text for index, text in enumerate(news) if index % HELD_OUT_NEWS_STRIDE],
        "medical": abstracts[:-HELD_OUT_ABSTRACT_COUNT],
        "wikipedia": wiki.drop_nulls("final_position")["sentence"].unique().sort().to_list(),
        "business": ["".join(detokenize_words(words)).strip() for words in business],
    }


def hash_text(text: str) -> str:
    """Return the key by which a label names its text."""
    return hashlib.sha256(text.encode()).hexdigest()[:10]
