"""The home's Parquet files: writing with page checksums, verification, and reading.

PyArrow is imported on demand, since commands that read a verified table do not need it.
"""

import hashlib
import shutil
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

import polars as pl

from plainly.errors import PlainlyError

from .home import Home

if TYPE_CHECKING:
    import pyarrow as pa
    import pyarrow.parquet as pq

_FOOTER_KEY_PREFIX = b"plainly"


def open_parquet_writer(
    path: Path | BinaryIO, schema: pa.Schema, footer: Mapping[str, str]
) -> pq.ParquetWriter:
    """Open a writer that stores a checksum with each page, and `footer` as key-value metadata."""
    import pyarrow.parquet as pq

    schema = schema.with_metadata(footer)
    return pq.ParquetWriter(path, schema, compression="zstd", write_page_checksum=True)


def read_table(
    home: Home, table: str, query: Callable[[pl.LazyFrame], pl.LazyFrame] = pl.LazyFrame.lazy
) -> pl.DataFrame:
    """Return the rows and columns of a published table that `query` selects.

    Raises:
        PlainlyError: The table is missing or damaged.
    """
    path = require_table(home, table)
    try:
        return query(pl.scan_parquet(path, glob=False, hive_partitioning=False)).collect()
    except (pl.exceptions.PolarsError, OSError) as error:
        clear_verification_cache(home)
        cause = str(error).splitlines()[0]
        raise PlainlyError(f"{path} is damaged ({cause}). Run `plainly mine`.") from None


def require_table(home: Home, table: str, shard: str | None = None) -> Path:
    """Return the path of a published table, or raise `PlainlyError` if it is missing or damaged."""
    if not is_intact(home, path := home.get_table_path(table, shard)):
        cause = "is damaged" if path.exists() else "has not been made yet"
        raise PlainlyError(f"{path} {cause}. Run `plainly mine`.")
    return path


def read_footer(home: Home, path: Path) -> dict[str, str]:
    """Return plainly's key-value metadata, which is empty if the file is missing or damaged."""
    return _read_footer(path, _get_signature(path)) if is_intact(home, path) else {}


# Cached, because each derived table reads the footer of every shard.
@lru_cache(maxsize=20_000)
def _read_footer(path: Path, _signature: bytes) -> dict[str, str]:
    import pyarrow.parquet as pq

    with path.open("rb") as stream:
        items = (pq.read_metadata(stream).metadata or {}).items()
    return {
        key.decode(errors="replace"): value.decode(errors="replace")
        for key, value in items
        if key.startswith(_FOOTER_KEY_PREFIX)
    }


def is_intact(home: Home, path: Path) -> bool:
    """Return whether `path` exists, and every page decodes and matches its checksum.

    A pass is cached in the home until the file's inode, size or change time differs.
    """
    if not path.is_file():
        return False
    signature, marker = _get_signature(path), _get_marker_path(home, path)
    with suppress(OSError):
        if marker.read_bytes() == signature:
            return True
    if not _verify_pages(path, signature):
        return False
    with suppress(OSError):  # The home may be read-only.
        marker.parent.mkdir(parents=True, exist_ok=True)
        marker.write_bytes(signature)
    return True


def clear_verification_cache(home: Home) -> None:
    """Force every file to be verified again. Media errors leave a file's signature unchanged."""
    _verify_pages.cache_clear()
    shutil.rmtree(home.scratch_directory / "verified", ignore_errors=True)


@lru_cache(maxsize=20_000)
def _verify_pages(path: Path, _signature: bytes) -> bool:
    import pyarrow as pa
    import pyarrow.parquet as pq

    with path.open("rb") as stream:
        try:
            for batch in pq.ParquetFile(stream, page_checksum_verification=True).iter_batches():
                batch.validate(full=True)
        except OSError, ValueError, pa.ArrowException:
            return False
    return True


def _get_signature(path: Path) -> bytes:
    status = path.stat()
    return f"{status.st_ino}:{status.st_size}:{status.st_ctime_ns}".encode()


def _get_marker_path(home: Home, path: Path) -> Path:
    name = hashlib.sha256(bytes(path.relative_to(home.root))).hexdigest()[:32]
    return home.scratch_directory / "verified" / name
