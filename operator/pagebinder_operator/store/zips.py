"""Lets a zip be written as a stream of blocks."""

from io import RawIOBase
from typing import Any


class Outlet(RawIOBase):
    """Collects what zipfile writes, until it is taken."""

    def __init__(self) -> None:
        self._parts: list[bytes] = []

    def write(self, data: Any) -> int:
        self._parts.append(bytes(data))
        return len(self._parts[-1])

    def take(self) -> bytes:
        parts, self._parts = self._parts, []
        return b"".join(parts)
