"""Streaming decompression of dump files."""

import gzip
import io
import lzma
import zlib
from collections import deque
from collections.abc import Callable, Iterator
from compression import zstd
from functools import partial
from itertools import takewhile
from pathlib import Path
from typing import Any, BinaryIO

from plainly.errors import PlainlyError

BLOCK_BYTES = 1 << 20
# WikiTeam compresses with the largest window that Zstandard has.
_ZSTD_OPTIONS: dict[int, int] = {zstd.DecompressionParameter.window_log_max: 31}
_DECOMPRESSION_ERRORS = (EOFError, lzma.LZMAError, zlib.error, zstd.ZstdError)

type ProgressCallback = Callable[[int], None]


def iter_xml_blocks(path: Path, on_progress: ProgressCallback | None = None) -> Iterator[bytes]:
    """Yield the file's XML in blocks. `on_progress` gets increments of bytes on disk.

    Raises:
        PlainlyError: The file is empty or cannot be opened.
        MalformedDumpError: The container is truncated or corrupt.
    """
    unpack = _UNPACKERS.get(path.suffix.lower(), _read_blocks)
    reported = 0
    try:
        with path.open("rb") as file:
            if not file.peek(1):
                raise PlainlyError(f"{path}: the file is empty")
            for block in unpack(file):
                if on_progress and (position := file.tell()) > reported:
                    on_progress(position - reported)
                    reported = position
                yield block
        if on_progress:
            on_progress(path.stat().st_size - reported)
    except (FileNotFoundError, PermissionError, IsADirectoryError) as error:
        raise PlainlyError(f"{path}: {error.strerror}") from None
    except (OSError, ValueError, RuntimeError, *_DECOMPRESSION_ERRORS) as error:
        raise MalformedDumpError(f"the file is cut off or corrupt ({error})") from None


class MalformedDumpError(Exception):
    """A defect in a dump. The caller adds the file and the location to the message."""


def _read_blocks(stream: Any) -> Iterator[bytes]:
    return iter(partial(stream.read, BLOCK_BYTES), b"")


def _unpack_bz2(file: BinaryIO) -> Iterator[bytes]:
    import indexed_bzip2

    with indexed_bzip2.open(file.name, parallelization=1) as stream:
        for block in _read_blocks(stream):
            file.seek(stream.tell_compressed() // 8)  # Progress is read from `file`.
            yield block


def _unpack_lzma(file: BinaryIO) -> Iterator[bytes]:
    with lzma.open(file) as stream:
        yield from _read_blocks(stream)


def _unpack_7z(file: BinaryIO) -> Iterator[bytes]:
    """Drive py7zr's decoder directly.

    Its public extraction reads input faster than it decodes, and so buffers most of an archive that
    is compressed as highly as a history dump.
    """
    import py7zr
    from py7zr.exceptions import ArchiveError

    try:
        archive: Any = py7zr.SevenZipFile(file)
        members = [member for member in archive.files if not member.emptystream]
        member, streams = _select_dump_member(members), archive.header.main_streams
        # A folder is a run of members that are compressed together.
        folder, pack_sizes = member.folder, streams.packinfo.packsizes
        earlier = takewhile(lambda other: other is not folder, streams.unpackinfo.folders)
        pack_index = sum(len(other.packed_indices) for other in earlier)
        decoder = folder.get_decompressor(pack_sizes[pack_index])
        file.seek(archive.afterheader + streams.packinfo.packpos + sum(pack_sizes[:pack_index]))

        def decode_bytes(remaining: int) -> Iterator[bytes]:
            while remaining:
                size, position = min(remaining, BLOCK_BYTES), file.tell()
                # Drain the decoder before feeding it, to bound its input buffer.
                block = decoder.decompress(io.BytesIO(), size) or decoder.decompress(file, size)
                if not block and file.tell() == position:
                    raise EOFError("the data ends early")
                remaining -= len(block)
                yield bytes(block)

        preceding = takewhile(lambda other: other is not member, members)
        deque(decode_bytes(sum(m.uncompressed for m in preceding if m.folder is folder)), 0)
        checksum = 0
        for block in decode_bytes(member.uncompressed):
            checksum = zlib.crc32(block, checksum)
            yield block
        if member.crc32 not in (None, checksum):
            raise ValueError("wrong checksum")
    except py7zr.PasswordRequired:
        raise MalformedDumpError("the archive needs a password") from None
    except ArchiveError as error:
        raise ValueError(error) from None


def _select_dump_member(members: list[Any]) -> Any:
    """Return the only member, else the only XML file, else the only XML file of histories."""
    xml_files = [member for member in members if member.filename.lower().endswith(".xml")]
    histories = [member for member in xml_files if "history" in Path(member.filename).name.lower()]
    for candidates in (members, xml_files, histories):
        if len(candidates) == 1:
            return candidates[0]
    raise MalformedDumpError(
        f"the archive holds {len(xml_files)} XML files, not one. Unpack it, and name the dumps."
    )


_UNPACKERS: dict[str, Callable[[BinaryIO], Iterator[bytes]]] = {
    ".7z": _unpack_7z,
    ".bz2": _unpack_bz2,
    ".gz": lambda file: _read_blocks(gzip.GzipFile(fileobj=file)),
    ".lzma": _unpack_lzma,
    ".xz": _unpack_lzma,
    ".zst": lambda file: _read_blocks(zstd.ZstdFile(file, options=_ZSTD_OPTIONS)),
}
