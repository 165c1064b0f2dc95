"""The one conversion between bytes and text: UTF-8, in which invalid bytes survive a round trip."""

import re
import sys
from pathlib import Path

from plainly.errors import PlainlyError

STANDARD_INPUT = Path("-")


def decode_text(content: bytes) -> str:
    return content.decode("utf-8", "surrogateescape")


def encode_text(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def read_text(path: Path) -> str:
    """Read a file, or standard input for "-". Raise `PlainlyError` if it is UTF-16 or binary."""
    content = sys.stdin.buffer.read() if path == STANDARD_INPUT else path.read_bytes()
    if b"\0" in content:
        name = "standard input" if path == STANDARD_INPUT else path
        raise PlainlyError(f"{name}: this is UTF-16 or not text at all. Save it as UTF-8 text.")
    return decode_text(content)


def replace_surrogates(text: str) -> str:
    """Replace each invalid byte with a letter, which it most likely is in another encoding."""
    return re.sub("[\ud800-\udfff]", "ø", text)
