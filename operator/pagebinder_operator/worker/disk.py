"""Reads and writes files in blocks, and keeps large ones out of the page cache.

The cache counts towards a pod's memory, and pages that are not yet on disk cannot be given up in a hurry.
"""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import BinaryIO

_BLOCK = 1024 * 1024
# A smaller file is not worth a wait for the disk.
_LARGE = 512 * 1024
_MOST_CACHED = 32 * 1024 * 1024


def read_blocks(file: Path) -> Iterator[bytes]:
    with file.open("rb") as stream:
        yield from _uncached(stream, iter(lambda: stream.read(_BLOCK), b""))


def write_blocks(file: Path, blocks: Iterable[bytes]) -> None:
    with file.open("wb") as stream:
        stream.writelines(_uncached(stream, blocks))


def _uncached(stream: BinaryIO, blocks: Iterable[bytes]) -> Iterator[bytes]:
    """Passes on a file's blocks, and drops the file from the cache as they add up."""
    cached = 0
    for block in blocks:
        yield block
        cached += len(block)
        if cached >= _MOST_CACHED:
            _drop_from_cache(stream)
            cached = 0
    if cached >= _LARGE:
        _drop_from_cache(stream)


def _drop_from_cache(stream: BinaryIO) -> None:
    stream.flush()
    os.fsync(stream.fileno())
    # macOS, where the tests may run, has no such call.
    if hasattr(os, "posix_fadvise"):
        os.posix_fadvise(stream.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
