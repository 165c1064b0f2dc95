import pytest

from plainly.text.document import Document
from plainly.text.tagger import tag_words
from plainly.text.tokenizer import PLACEHOLDER
from plainly.text.treebank import detokenize_words, tokenize_document


def split_text(text, **options):
    return " | ".join(
        " ".join(words) for words in tokenize_document(Document(text, **options)).list_sentences()
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Mr. Lee didn’t pay $1,200.50 (5%).", "Mr. Lee did n't pay $ 1,200.50 ( 5 % ) ."),
        ("O'Neil's well-known U.S. firm", "O'Neil 's well-known U.S. firm"),
        ('He said, "Go." She went.', "He said , `` Go . '' | She went ."),
        ("“Why?” she asked—twice.", "`` Why ? '' she asked -- twice ."),
        ("It left the U.S. The end came.", "It left the U.S. | The end came ."),
        ("the boys' toys", "the boys ' toys"),
        ("Title\nFirst line,\nSecond line.\n\nnext", "Title | First line , Second line . | next"),
        ("- one\n- two\n1. three", "one | two | three"),
        ("Run `x = 1` on **bold** [text](a.b).", f"Run {PLACEHOLDER} on bold text ."),
        ("C## and a##b and ### and ##x", "C # and a # b and ### and # x"),
        ("", ""),
    ],
)
def test_words_and_sentences(text, expected):
    assert split_text(text) == expected


def test_detokenizing_gives_running_text_back():
    text = 'He said, "It isn\'t $5 (or 5%)."'
    assert "".join(detokenize_words(tokenize_document(Document(text)).words)).strip() == text


@pytest.mark.parametrize(
    ("words", "tags"),
    [
        ("They will plan a walk .", "PRP MD VB DT NN ."),
        ("Company said it has increased its use of water", "NN VBD PRP VBZ VBN PRP$ NN IN NN"),
        ("Smith 's zorbs were glorping 2 flurbishly", "NNP POS NNS VBD VBG CD RB"),
    ],
)
def test_tags_follow_context_and_spelling(words, tags):
    assert tag_words(words.split()) == tags.split()
