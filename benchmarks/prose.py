"""Real prose from four domains, none of which the bundled networks were fitted on."""

import re
from pathlib import Path
from pydoc_data.topics import topics

import polars as pl

from scripts.reference_texts import HELD_OUT_ABSTRACT_COUNT, HELD_OUT_NEWS_STRIDE

from .inputs import get_reference_directory

LICENSES_DIRECTORY = Path("/usr/share/common-licenses")
WORDS_PER_DOCUMENT, WORDS_PER_DOMAIN = 600, 3_300


def read_held_out_documents() -> dict[str, list[str]]:
    """Return whole news articles and medical abstracts."""
    directory = get_reference_directory() / "pairs"
    news = pl.read_ndjson(directory / "onestopenglish.jsonl")["complex"][::HELD_OUT_NEWS_STRIDE]
    abstracts = pl.read_csv(directory / "cochrane.csv")["complex"][-HELD_OUT_ABSTRACT_COUNT:]
    return {"news": news.to_list(), "medical": abstracts.to_list()}


def read_held_out_prose() -> dict[str, str]:
    """Return news, medical abstracts, licences and Python's manual."""
    news, abstracts = read_held_out_documents().values()
    names = ("Artistic", "CC0-1.0", "GPL-1", "GFDL-1.2")
    licenses = [(LICENSES_DIRECTORY / name).read_text(encoding="utf-8") for name in names]
    domains = {
        "news": [_take_words(re.split(r"\n+", text), WORDS_PER_DOCUMENT) for text in news],
        "medical": abstracts,
        "legal": [_take_words(text.split("\n\n"), 2 * WORDS_PER_DOCUMENT) for text in licenses],
        "technical": [
            _take_words(text.split("\n\n"), WORDS_PER_DOCUMENT // 2)
            for _, text in sorted(topics.items())
        ],
    }
    # The first and the last texts were read during development, so these start in the middle.
    return {
        name: _take_words(texts if name == "legal" else texts[len(texts) // 2 :], WORDS_PER_DOMAIN)
        for name, texts in domains.items()
    }


def _take_words(paragraphs: list[str], word_count: int) -> str:
    """Join paragraphs until they have `word_count` words."""
    kept: list[str] = []
    for paragraph in paragraphs:
        if word_count <= 0:
            break
        kept.append(paragraph)
        word_count -= len(paragraph.split())
    return "\n\n".join(kept)
