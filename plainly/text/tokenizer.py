"""The definition of a word, which extraction, counting, suggestions and articles share."""

import re
from functools import lru_cache
from string import punctuation

# Replaces content that is not prose, such as an unknown template or a code span.
PLACEHOLDER = "\ufffc"
# Replaces markup that occupies no position in the sentence, such as emphasis or a link's URL.
FILLER = "~"
# Marks the position of a missing article.
MARKER = "##"
MAX_PHRASE_WORDS = 5

# A negated class, because Python's `re`, Polars and DuckDB each define \w differently.
_WORD_CHARACTER = (
    r"[^\x00-\x2f\x3a-\x40\x5b-\x60\x7b-\xa9\xab-\xb1\xb4\xb6-\xb8\xbb\xbf\xd7\xf7"
    "\u060c\u061b\u061f\u0964\u0965\u1680\u2000-\u206f\u20a0-\u20cf\u2116\u2122\u2190-\u2bff"
    "\u2e00-\u2e7f\u3000-\u3004\u3008-\u3020\ufe00-\ufe6f\ufeff-\uff0f\uff1a-\uff1f\ufff0-\uffff"
    "\U0001f000-\U0001faff]"
)
# Such as "don't", "well-known", "u.s" and "1,000".
ALPHANUMERIC_PATTERN = rf"{_WORD_CHARACTER}+(?:['’.\-]{_WORD_CHARACTER}+|,[0-9]{_WORD_CHARACTER}*)*"
# Symbols that are read as words count as words.
WORD_PATTERN = rf"{ALPHANUMERIC_PATTERN}|[&%$£€°{PLACEHOLDER}]"
# The characters between tokens.
GAP_CHARACTERS = rf"\s*_{FILLER}\[\]\ufeff"
# A token is a word or a punctuation mark.
TOKEN_PATTERN = rf"{WORD_PATTERN}|[^{GAP_CHARACTERS}]"

# Backtracking never changes a word, and possessive quantifiers are a third faster.
_POSSESSIVE_PATTERN = WORD_PATTERN.replace("]+", "]++").replace(")*", ")*+")
_find_words = re.compile(_POSSESSIVE_PATTERN).findall
# Returns alternating gaps and words, starting and ending with a gap.
split_at_words = re.compile(f"({_POSSESSIVE_PATTERN})").split
_PUNCTUATION_TO_SPACE = bytes.maketrans(punctuation.encode(), b" " * len(punctuation))


def split_words(text: str) -> list[str]:
    """Return the words of `text`, lower-cased."""
    return _find_words(text.lower())


@lru_cache(128)
def extract_terms(sentence: str) -> frozenset[bytes]:
    """Return a sentence's index terms for tf-idf. This is five times as fast as `split_words`."""
    return frozenset(sentence.lower().encode().translate(_PUNCTUATION_TO_SPACE).split())
