"""Removal of personal data: redaction of comments, and pseudonyms for contributors."""

import re
from collections.abc import Iterable
from functools import lru_cache
from hashlib import blake2b

USER_PLACEHOLDER = "[user]"
MAX_COMMENT_CHARACTERS = 2_000

_IP_ADDRESS = (
    r"\b\d{1,3}(?:\.\d{1,3}){3}\b|\b[0-9a-f]{1,4}(?::[0-9a-f]{1,4}){7}\b"
    r"|\b(?:[0-9a-f]{1,4}:){1,6}:(?:[0-9a-f]{1,4}:?){0,6}|~20\d\d-[\d-]+"
)
# Old revert summaries name people in plain text: "Reverted edits by A (talk) to last version by B".
_NAMED_IN_REVERT = re.compile(
    r"(\b(?:edit(?:s|\(s\))?|changes?|vandalism|version|revision|\d+)\)? by )(?!\[).+?"
    r"(?= \(| to | using | identified | as | and |[,;:.] | - |\.?$)",
    re.IGNORECASE,
)
_IS_REVERT = re.compile(r"\b(?:rv|rev\b|revert|und[io]|restor|roll\w* ?back)", re.IGNORECASE)
_NAME_PART = re.compile(r"[^\W_]+")
_EMAIL_ADDRESS = re.compile(r"(?:mailto:)?(?<![\w.%+-])[\w.%+-]++@[\w-]++(?:\.[\w-]++)+")


class CommentAnonymizer:
    """Redacts user links, IP and email addresses, and the `names` of a page's contributors."""

    def __init__(self, names: Iterable[str], namespaces: Iterable[tuple[int, str]] = ()) -> None:
        self._user_link = _compile_user_pattern(tuple(namespaces))
        self._names: dict[str, list[str]] = {}
        for name in sorted(sorted(names), key=len, reverse=True):
            if first_part := _NAME_PART.search(name.lower()):
                self._names.setdefault(first_part[0], []).append(name)

    def redact_comment(self, comment: str) -> str:
        comment = _redact_patterns(comment[:MAX_COMMENT_CHARACTERS], self._user_link)
        for word in _NAME_PART.findall(comment.lower().replace("%20", " ")):
            for name in self._names.get(word, ()):
                comment = _compile_name_pattern(name).sub(USER_PLACEHOLDER, comment)
        return comment


@lru_cache(4096)
def _compile_name_pattern(name: str) -> re.Pattern[str]:
    """Match `name` in any letter case and with any spelling of a space, or the placeholder."""
    words = "(?:[ _]|%20)+".join(map(re.escape, re.split("[ _]+", name)))
    return re.compile(rf"{re.escape(USER_PLACEHOLDER)}|(?<![^\W_]){words}(?![^\W_])", re.IGNORECASE)


@lru_cache(4096)
def _redact_patterns(comment: str, user_link: re.Pattern[str]) -> str:
    if "@" in comment:
        comment = _EMAIL_ADDRESS.sub(USER_PLACEHOLDER, comment)
    comment = user_link.sub(USER_PLACEHOLDER, " ".join(comment.split()))
    return (
        _NAMED_IN_REVERT.sub(rf"\1{USER_PLACEHOLDER}", comment)
        if _IS_REVERT.search(comment)
        else comment
    )


@lru_cache(16)
def _compile_user_pattern(namespaces: tuple[tuple[int, str], ...]) -> re.Pattern[str]:
    local = [re.escape(name) for key, name in namespaces if key in (2, 3)]
    special = [re.escape(name) for key, name in namespaces if key == -1]
    user = "|".join(["user(?:[ _]talk)?", *local])
    prefix = rf"(?:(?:{user}) ?:|(?:{'|'.join(['special', *special])}):[^/|\[\]]*(?<!diff)/)"
    return re.compile(
        rf"\[\[[:\w]{{0,12}}?{prefix}[^\[\]]*(?:\]\]?|$)|\b{prefix}\S+|(?<!\w)@\w+"
        rf"|^.+?(?= moved page \[\[)|{_IP_ADDRESS}",
        re.IGNORECASE,
    )


@lru_cache(16_384)
def hash_contributor(wiki: str, name: str) -> str:
    """Return the unkeyed hash of a user name or IP address. It must never be stored."""
    return blake2b(f"{wiki}\n{name}".encode(), digest_size=8).hexdigest()


@lru_cache(16_384)
def key_contributor(digest: str, secret: bytes) -> str:
    """Return the `contributor` value for a result of `hash_contributor`."""
    return blake2b(digest.encode(), digest_size=8, key=secret).hexdigest()
