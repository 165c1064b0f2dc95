"""The home's secret, which keys the `contributor` column."""

import secrets
from pathlib import Path

from filelock import FileLock

from plainly.errors import PlainlyError
from plainly.files import write_atomically

from .home import Home

SECRET_BYTES = 32


def create_secret(path: Path) -> bytes:
    """Write a new secret that only the owner can read, and return it."""
    with write_atomically(path) as temp_path:
        temp_path.touch(0o600)
        temp_path.write_bytes(secret := secrets.token_bytes(SECRET_BYTES))
    return secret


def load_secret(home: Home) -> bytes:
    """Return the home's secret, and create it if no shard has been extracted yet.

    Raises:
        PlainlyError: The secret is missing or damaged, and stored shards were keyed with it.
    """
    path, revisions = home.secret_file, home.tables_directory / "revisions"
    with FileLock(home.scratch_directory / "secret.lock"):
        if path.exists() and len(secret := path.read_bytes()) == SECRET_BYTES:
            return secret
        if any(revisions.glob("*/*.parquet")):
            raise PlainlyError(
                f"{path} is missing or damaged, and the stored contributors are keyed with it. "
                f"Restore it, or delete {revisions} to extract every dump again."
            )
        return create_secret(path)
