"""An object in the store as a file, of which only the parts that are read are fetched."""

import os
from collections.abc import Callable
from typing import NamedTuple

# Enough for the directory of most archives, and for the whole of a small one.
TAIL = 64 * 1024
_LONGEST_READ_AHEAD = 8 * 1024 * 1024


class Part(NamedTuple):
    content: bytes
    # Of the whole object.
    size: int


class RangeReader:
    """Has the methods that zipfile reads with. `fetch` takes a range as HTTP writes it, such as `0-99`."""

    def __init__(self, fetch: Callable[[str], Part]) -> None:
        self._fetch = fetch
        self._tail, self._size = fetch(f"-{TAIL}")
        self._tail_start = self._size - len(self._tail)
        self._block, self._block_start = b"", 0
        self._position = 0
        # The offset up to which all will be read, so that small reads can share a request.
        self.read_ahead_to = 0

    def seekable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._position

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        position = offset + {os.SEEK_SET: 0, os.SEEK_CUR: self._position, os.SEEK_END: self._size}[whence]
        if position < 0:
            raise OSError("cannot seek before the start")
        self._position = position
        return position

    def read(self, count: int = -1) -> bytes:
        end = self._size if count < 0 else min(self._position + count, self._size)
        parts = []
        while self._position < end:
            block, start = self._block_here(end)
            parts.append(block[self._position - start : end - start])
            self._position += len(parts[-1])
        return b"".join(parts)

    def _block_here(self, end: int) -> tuple[bytes, int]:
        """A block that holds the present position, and its offset."""
        position = self._position
        if position >= self._tail_start:
            return self._tail, self._tail_start
        if not 0 <= position - self._block_start < len(self._block):
            stop = min(max(end, self.read_ahead_to), position + _LONGEST_READ_AHEAD, self._tail_start)
            self._block, self._block_start = self._fetch(f"{position}-{stop - 1}").content, position
            if not self._block:
                raise EOFError("the object has shrunk")
        return self._block, self._block_start
