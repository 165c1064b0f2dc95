"""Atomic writing of files."""

import os
import stat
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

# Matches the temporary files that `write_atomically` leaves if its process is killed.
TEMP_FILE_PATTERN = f".{'[0-9a-f]' * 32}.tmp"


@contextmanager
def write_atomically(path: Path) -> Iterator[Path]:
    """Yield a temporary path, which replaces `path` if the block succeeds.

    The new file gets the mode and, where permitted, the owner of an existing one.
    """
    temp_path = path.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        if path.exists():
            temp_path.touch(0o600)
        yield temp_path
        with temp_path.open("rb+") as stream:
            os.fsync(stream.fileno())
        with suppress(FileNotFoundError):
            status = path.stat()
            with suppress(PermissionError, AttributeError):  # Windows has no chown.
                os.chown(temp_path, status.st_uid, status.st_gid)
            temp_path.chmod(stat.S_IMODE(status.st_mode))
        temp_path.replace(path)
    except OSError as error:
        # A failed write names no file, or only the temporary one.
        if error.errno and error.filename in (None, str(temp_path)):
            raise OSError(error.errno, os.strerror(error.errno), str(path)) from error
        raise
    finally:
        temp_path.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    """Replace `path` atomically with `text`, in UTF-8."""
    with write_atomically(path) as temp_path:
        temp_path.write_text(text, encoding="utf-8")


def get_partial_path(path: Path) -> Path:
    """Return the path of the incomplete download of `path`."""
    return path.with_name(f"{path.name}.part")
