import pytest

from plainly.articles.corpus import assign_splits, read_corpus, subsample_sentences
from plainly.articles.passage import to_passage
from plainly.errors import PlainlyError

WORDS = [["The", "dog", "barked", "."], ["A", "cat", "ran", "."]]
TAGS = [["DT", "NN", "VBD", "."]] * 2


def format_conllu(sentence, xpos=True):
    pairs = enumerate(zip(sentence, TAGS[0], strict=True), 1)
    return "".join(
        f"{n}\t{word}\t_\tX\t{tag if xpos else '_'}\t_\t0\t_\t_\t_\n" for n, (word, tag) in pairs
    )


FORMATS = {
    "conll": "The DT B-NP\ndog NN I-NP\nbarked VBD B-VP\n. . O\n\n"
    "A DT O\ncat NN O\nran VBD O\n. . O",
    "two columns": "The\tDT\ndog\tNN\nbarked\tVBD\n.\t.\n\n\nA\tDT\ncat\tNN\nran\tVBD\n.\t.\n",
    "conllu": f"# text = x\n1-2\tno\t_\t_\t_\t_\t_\t_\t_\t_\n"
    f"{format_conllu(WORDS[0])}\n{format_conllu(WORDS[1])}",
    "conllu without xpos": f"{format_conllu(WORDS[0], False)}\n{format_conllu(WORDS[1], False)}",
    "slashes": "The/DT dog/NN barked/VBD ./.\nA/DT cat/NN ran/VBD ./.\n",
    "wrapped slashes": "[ The/DT dog/NN ]\nbarked/VBD ./. A/DT\ncat/NN ran/VBD ./.\n",
    "other tags": "The/DET dog/NOUN barked/VERB ./. A/DET cat/NOUN ran/VERB ./.\n",
    "plain": "The dog barked. A cat\nran.\n",
}


def read_file(tmp_path, text, encoding="utf-8"):
    (path := tmp_path / "corpus.txt").write_bytes(text.encode(encoding))
    return read_corpus([path])


@pytest.mark.parametrize(("newline", "encoding"), [("\n", "utf-8"), ("\r\n", "utf-8-sig")])
@pytest.mark.parametrize("name", FORMATS)
def test_every_format_gives_the_same_sentences(tmp_path, name, newline, encoding):
    rows = read_file(tmp_path, FORMATS[name].replace("\n", newline), encoding)
    assert (rows["words"].to_list(), rows["tags"].to_list()) == (WORDS, TAGS)
    drop_corpus_tags = name in ("plain", "other tags", "conllu without xpos")
    assert set(rows["tagger"]) == {"plainly" if drop_corpus_tags else "corpus"}


def test_marked_documents_are_held_out_whole(tmp_path):
    text = f"# newdoc\n{format_conllu(WORDS[0])}\n{format_conllu(WORDS[1])}\n" * 20
    held_out = assign_splits(read_file(tmp_path, text), 0.1).filter(split="held_out")
    assert held_out["position"].to_list() == [10, 11, 30, 31]


def test_a_corpus_without_documents_is_held_out_in_blocks(tmp_path):
    held_out = assign_splits(read_file(tmp_path, "The dog barked. " * 100), 0.1).filter(
        split="held_out"
    )
    assert held_out["position"].to_list() == [*range(25, 30), *range(75, 80)]


def test_a_long_corpus_is_subsampled_uniformly(tmp_path):
    rows = read_file(tmp_path, "The dog barked. " * 100).with_row_index()
    assert subsample_sentences(rows, 4)["index"].to_list() == [12, 37, 62, 87]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n \n", "no sentences"),
        (FORMATS["conll"] + "\nlonely\n", "line 10: expected a word and its tag"),
        (FORMATS["conllu"] + "5 broken\n", "line 12: expected CoNLL-U"),
        (FORMATS["slashes"] + "bare\n", "line 3: expected word/TAG"),
    ],
)
def test_bad_files_are_named_with_the_cause(tmp_path, text, message):
    with pytest.raises(PlainlyError, match=f"corpus.txt.*{message}"):
        read_file(tmp_path, text)


def test_masking_does_not_leak_the_label(tmp_path):
    one, other = (
        to_passage(read_file(tmp_path, text)).masked.passage
        for text in ("An/DT owl/NN saw/VBD the/IN elk/NN", "The/NNP owl/NN saw/VBD an/DT elk/NN")
    )
    assert one.words == other.words and one.tags.tolist() == other.tags.tolist()


def test_stripping_does_not_leak_the_position(tmp_path):
    with_articles = to_passage(
        read_file(tmp_path, 'The water rose. He said, "The dogs saw an elk."')
    )
    without = to_passage(read_file(tmp_path, 'Water rose. He said, "Dogs saw elk."'))
    stripped, answers, _ = with_articles.strip_articles(some_any=False)
    assert stripped == without.strip_articles(some_any=False)[0]
    found = {stripped.words[index]: answer for index, answer in answers.items()}
    assert found == {"Water": "the", "Dogs": "the", "elk": "a"}
