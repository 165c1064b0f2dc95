"""Resumable download of one file, which gets its final name only after checksum verification."""

import hashlib
from collections.abc import Callable
from pathlib import Path

from plainly.errors import PlainlyError
from plainly.files import get_partial_path
from plainly.storage.home import Home
from plainly.storage.manifest import Download

from .client import Client, TransientError

MAX_ATTEMPTS = 8
BLOCK_BYTES = 1 << 20


def fetch_file(
    client: Client, home: Home, file: Download, on_bytes: Callable[[int], None] = lambda _: None
) -> None:
    """Download `file` into `home`. `on_bytes` receives each change in the bytes on disk.

    Raises:
        PlainlyError: The transfer fails, or the checksum is wrong twice.
    """
    path = home.root / file.path
    if path.exists() and _has_valid_checksum(path, file):
        on_bytes(file.size)
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    partial_path = get_partial_path(path)
    # The first pass may resume a partial file that was corrupted locally.
    for _ in range(2):
        partial_path.touch()
        on_bytes(partial_path.stat().st_size)
        try:
            client.call_with_retries(
                file.url,
                lambda: _resume_download(client, file, partial_path, on_bytes),
                MAX_ATTEMPTS,
                get_progress=lambda: partial_path.stat().st_size,
            )
        except OSError as error:
            raise PlainlyError(f"{partial_path}: {error.strerror}") from None
        if _has_valid_checksum(partial_path, file):
            partial_path.replace(path)
            return
        on_bytes(-partial_path.stat().st_size)
        partial_path.unlink()
    raise PlainlyError(f"{file.url}: the mirror sent a file that does not have the listed checksum")


def _resume_download(
    client: Client, file: Download, partial_path: Path, on_bytes: Callable[[int], None]
) -> None:
    offset = partial_path.stat().st_size
    if offset >= file.size:
        return
    with (
        client.send_request("GET", file.url, offset) as response,
        partial_path.open("ab") as output,
    ):
        if not response.headers.get("Content-Range", "").startswith(f"bytes {offset}-"):
            # The server ignores ranges.
            on_bytes(-offset)
            offset = output.truncate(0)
        content_length = response.headers.get("Content-Length", "")
        if content_length.isdecimal() and offset + int(content_length) != file.size:
            raise PlainlyError(
                f"{file.url}: the mirror sent a file of {offset + int(content_length):,} bytes, "
                f"but lists {file.size:,}"
            )
        # read1 returns the bytes received so far, so a dropped connection loses none.
        while offset < file.size and (block := response.raw.read1(BLOCK_BYTES)):
            offset += output.write(block)
            on_bytes(len(block))
            client.wait_unless_stopped()
    if offset < file.size:
        raise TransientError("the connection ended early")


def _has_valid_checksum(path: Path, file: Download) -> bool:
    algorithm, _, digest = file.checksum.partition(":")
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, algorithm).hexdigest() == digest
