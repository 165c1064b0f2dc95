from collections import Counter
from math import log

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plainly.extraction.alignment import TfIdf, align_sentences, find_changed_sentences
from plainly.extraction.phrases import find_phrase_edits
from plainly.text.tokenizer import PLACEHOLDER, split_words


def align_texts(old, new):
    pairs = align_sentences(find_changed_sentences([old], [new]), TfIdf({*old, *new}))
    return [(list(pair.old), list(pair.new)) for pair in pairs]


def list_edits(old, new, dropped=None):
    old, new = tuple(old.split("|")), tuple(new.split("|"))
    return [
        edit[:2] for edit in find_phrase_edits(old, new, Counter() if dropped is None else dropped)
    ]


def test_cosine_by_hand():
    tfidf = TfIdf(["a b", "a c", "d"])
    common, rare = (1 + log(4 / 3)) ** 2, (1 + log(4 / 2)) ** 2
    cosine = tfidf.compute_cosine(tfidf.get_vector("a b"), tfidf.get_vector("a c"))
    assert cosine == pytest.approx(common / (common + rare), abs=1e-3)


def test_a_move_is_no_change():
    assert find_changed_sentences([("a", "b"), ("c",)], [("c",), ("b", "a")]) == ({}, {})


def test_a_change_to_one_of_two_copies_is_seen():
    assert align_texts(["Cats purr loudly."] * 2, ["Cats purr loudly.", "Cats purr softly."]) == [
        (["Cats purr loudly."], ["Cats purr softly."])
    ]


def test_reordered_sentences_find_each_other():
    old = ["Bees gather nectar daily.", "Owls pursue mice at night.", "Nobody knows why."]
    new = ["Owls hunt mice at night.", "Rain fell.", "Bees collect nectar daily."]
    assert align_texts(old, new) == [([old[1]], [new[0]]), ([old[0]], [new[2]])]


def test_a_split_and_a_merge():
    whole = ["The river is enormous and it traverses three countries."]
    parts = ["The river is big.", "It crosses three countries."]
    assert align_texts(whole, parts) == [(whole, parts)]
    assert align_texts(parts, whole) == [(parts, whole)]


def test_a_new_neighbour_is_no_part_of_a_split():
    old, new = ["The river is enormous."], ["The river is big.", "Fish like the cold."]
    assert align_texts(old, new) == [(old, new[:1])]


def test_a_page_wide_change_is_aligned_sentence_by_sentence():
    old = [f"Town t{number} is located by river r{number}." for number in range(300)]
    new = [sentence.replace("located", "found") for sentence in old]
    assert align_texts(old, new[::-1]) == [([a], [b]) for a, b in zip(old, new, strict=True)][::-1]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (
            "They Collaborate annually.",
            "They work together annually.",
            [("collaborate", "work together")],
        ),
        ("A huge dog consumed it.", "A big dog ate it.", [("huge", "big"), ("consumed", "ate")]),
        ("So a b c d e end", "So x end", [("a b c d e", "x")]),
        ("Salt & oil", "Salt and oil", [("&", "and")]),
        ("Its late", "It's late", [("its", "it's")]),
        ("It is big, and old.", "it is big and old!", []),
        ("It is huge and it flows.", "It is big.|Also it flows.", []),
    ],
)
def test_edits(old, new, expected):
    assert list_edits(old, new) == expected


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("So a b c d e f end", "So x end", "more than five words"),
        ("It is big", "It is very big", "only adds or removes words"),
        ("It is 12 km long", f"It is {PLACEHOLDER} long", "touches a template or other markup"),
        ("It is huge so it flows", "It is big.|Also it flows", "spans two sentences"),
        ("Bakers and then millers", "Millers and then bakers", "words only moved"),
        ("A well known cat", "A well-known cat", "only spacing or punctuation"),
    ],
)
def test_dropped_edits_are_counted(old, new, reason):
    dropped = Counter()
    assert list_edits(old, new, dropped) == []
    assert dropped[f"edits dropped: {reason}"] >= 1


WORDS = [
    "a",
    "b",
    "Cat",
    "cat,",
    "dog's",
    "İs",
    "ΟΣ.",
    "1,000",
    "x-y",
    "(z)",
    "—",
    "&",
    PLACEHOLDER,
]
texts = st.lists(st.lists(st.sampled_from(WORDS), min_size=1).map(" ".join), max_size=12)


def contains_phrase(sentences, phrase):
    return any(
        f" {' '.join(split_words(phrase))} " in f" {' '.join(split_words(s))} " for s in sentences
    )


@settings(max_examples=300)
@given(texts, texts)
def test_pairs_and_edits_satisfy_their_invariants(old, new):
    pairs = align_sentences(find_changed_sentences([old], [new]), TfIdf({*old, *new}))
    assert Counter(s for pair in pairs for s in pair.old) <= Counter(old) - Counter(new)
    assert Counter(s for pair in pairs for s in pair.new) <= Counter(new) - Counter(old)
    for pair in pairs:
        assert 0 < pair.similarity <= 1
        assert 1 in (len(pair.old), len(pair.new))
        for edit in find_phrase_edits(pair.old, pair.new, Counter()):
            assert edit.source != edit.target
            for sentences, phrase, text, start in ((pair.old, *edit[::2]), (pair.new, *edit[1::2])):
                assert contains_phrase(sentences, phrase)
                assert 1 <= len(split_words(phrase)) <= 5
                assert " ".join(sentences).startswith(text, start)
                assert text.casefold() == phrase.casefold()
