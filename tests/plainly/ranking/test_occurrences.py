import polars as pl
from hypothesis import given, settings
from hypothesis import strategies as st

from plainly.ranking.occurrences import count_containing_topics


def count_in_sentences(sentences, phrases, batch_rows=100):
    """`sentences` are (page id, sentence, whether the last version has it)."""
    frame = pl.DataFrame(sorted(sentences), ["page_id", "sentence", "is_final"], orient="row")
    frame = frame.with_columns(role=pl.lit("simple"), wiki=pl.lit("w"))
    counts = count_containing_topics(frame.iter_slices(batch_rows), pl.Series(phrases))
    return {row["phrase"]: (row["topics"], row["final_topics"]) for row in counts.to_dicts()}


def test_phrases_match_whole_words_within_a_sentence_in_any_case():
    sentences = [
        (1, "A Large city grew.", False),
        (1, "The large city is a large city.", True),
        (2, "It is large, city people say.", True),
        (3, "We enlarge cityscapes of the ÉLITE", False),
        (4, "A large", True),
        (4, "city", True),
    ]
    assert count_in_sentences(sentences, ["large city", "large, city", "city", "élite", "lar"]) == {
        "large city": (1, 1),
        "large, city": (1, 1),
        "city": (3, 3),
        "élite": (1, 0),
    }


words = st.lists(st.sampled_from(["a", "ab", "b"]), min_size=1, max_size=4).map(" ".join)


@settings(max_examples=40)
@given(
    st.lists(st.tuples(st.integers(1, 4), words, st.just(True)), min_size=1),
    st.lists(words, min_size=1),
    st.integers(1, 5),
)
def test_any_batch_size_gives_the_plain_count(sentences, phrases, batch_rows):
    topics = {
        phrase: {page for page, text, _ in sentences if f" {phrase} " in f" {text} "}
        for phrase in phrases
    }
    expected = {phrase: (len(pages),) * 2 for phrase, pages in topics.items() if pages}
    assert count_in_sentences(sentences, phrases, batch_rows) == expected
