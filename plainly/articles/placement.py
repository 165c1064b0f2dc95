"""The spelling and the position of an article in a user's text."""

from plainly.text.document import Document
from plainly.text.indefinite_article import choose_indefinite_article
from plainly.text.morphology import has_lemma
from plainly.text.rewriting import Replacement
from plainly.text.tagger import BOUNDARY
from plainly.text.tokenizer import FILLER, PLACEHOLDER
from plainly.text.treebank import Tokens

_SOUND_LENGTH, _MAX_MARKUP_LENGTH = 40, 300
# Besides white space, an article may be inserted only after these.
_MAY_PRECEDE = "\ufeff([{\"'`“‘«—–>|"
_SPEECH_WORDS, _MAX_SENTENCE_WORDS = 4, 200
_SPEECH_VERBS = frozenset(
    "said says say asked asks added adds replied answered wrote writes told tells explained "  # noqa: SIM905
    "explains shouted noted notes".split()
)


def spell_article(document: Document, article: str, offset: int) -> str:
    """Return "a" or "an" for the answer "a", by the text at `offset`, or else `article`."""
    if article != "a":
        return article
    # A code span or URL is masked in the prose, but is still pronounced.
    source = document.text if PLACEHOLDER in document.prose[offset : offset + 2] else document.prose
    return choose_indefinite_article(source[offset : offset + _SOUND_LENGTH])


def build_insertion(
    document: Document, tokens: Tokens, index: int, article: str
) -> Replacement | None:
    """Return the change that puts `article` before the word at `index`, if one can stand there."""
    text, words, start = document.text, tokens.words, tokens.starts[index]
    # The article goes before any markup that opens with the word.
    prefix = document.prose[max(0, start - _MAX_MARKUP_LENGTH) : start]
    offset = start - len(prefix) + len(prefix.rstrip("*_[" + FILLER))
    if index in tokens.heading_indexes or text[offset - 1 : offset].strip() not in _MAY_PRECEDE:
        return None
    article = spell_article(document, article, start)
    if not is_sentence_start(words, index) or words[index].islower():
        return Replacement(offset, offset, f"{article} ")
    word = words[index]
    # A dictionary word that takes an article, and starts no longer name, is a common noun here.
    is_common = word[1:].islower() and has_lemma(word.lower()) and not words[index + 1].istitle()
    if not is_common and tokens.truecased_words[index] == word:
        return Replacement(offset, offset, f"{article.capitalize()} ")
    new = f"{article.capitalize()} {text[offset:start]}{word[0].lower()}"
    return Replacement(offset, start + 1, new)


def is_sentence_start(words: list[str], index: int) -> bool:
    """Return whether only quotes and brackets precede `index`, or it opens direct speech."""
    before = index - 1
    while words[before] in ("``", "("):
        before -= 1
    if words[before] == BOUNDARY:
        return True
    if words[index - 1] != "``" or words[before] not in (",", ":"):
        return False
    earlier = words[max(before - _MAX_SENTENCE_WORDS, 0) : before][::-1]
    sentence = earlier[: earlier.index(BOUNDARY)] if BOUNDARY in earlier else earlier
    # After an earlier quotation in the sentence, this one continues it or is the next in a list.
    return "''" not in sentence and not _SPEECH_VERBS.isdisjoint(sentence[:_SPEECH_WORDS])
