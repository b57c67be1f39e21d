"""The files of a batch as one stream: their index, and then the content of each in the index's order.

The index is JSON with one record on each line, so that it can be read in little memory.
"""

import hashlib
import re
from collections.abc import Iterable, Iterator
from tempfile import TemporaryFile
from typing import IO

import msgspec

from pagebinder.contract.errors import ConversionError, Problem, Reason
from pagebinder.contract.status import Result

INDEX_NAME = "index.json"
NAME_RULE = "names joined by slashes, of at most 200 bytes, that do not start with a dot or have \\ or :"
_OPENING, _CLOSING = b'{"records": [\n', b"\n]}\n"
_LONGEST_LINE, _LONGEST_NAME = 20_000, 200
_STEP = r"[^./\\:\x00-\x1f\x7f][^/\\:\x00-\x1f\x7f]*"
_NAME = re.compile(rf"(?i)({_STEP}(?<!\.pdf)(?<!index\.json)/)*{_STEP}\.pdf")
_BLOCK = 1 << 18


class Item(msgspec.Struct, omit_defaults=True):
    """One record's line of the index. One that failed has an error and no file."""

    record: int
    name: str | None = None
    pages: int = 0
    bytes: int = 0
    sha256: str = ""
    error: Problem | None = None


def is_file_name(name: str) -> bool:
    """Whether a name is that of a PDF, and stays inside its folder on any system."""
    return bool(_NAME.fullmatch(name)) and len(name.encode(errors="replace")) <= _LONGEST_NAME


def write_index(items: Iterable[Item], file: IO[bytes]) -> None:
    file.write(_OPENING)
    for position, item in enumerate(items):
        file.write((b",\n" if position else b"") + msgspec.json.encode(item))
    file.write(_CLOSING)


def read_index(file: IO[bytes]) -> Iterator[Item]:
    """Reads an index from its start. A pod wrote it, so it is checked like any input."""
    file.seek(len(_OPENING))
    while (line := file.readline(_LONGEST_LINE).strip().removesuffix(b",")) not in (b"", _CLOSING.strip()):
        try:
            item = msgspec.json.decode(line, type=Item)
        except msgspec.DecodeError:
            raise _damaged() from None
        if not (is_file_name(item.name) if item.name else item.error):
            raise _damaged()
        yield item


class Parcel:
    """Reads one from blocks, and checks every checksum. `result` describes its index."""

    def __init__(self, blocks: Iterable[bytes], result: Result) -> None:
        self._blocks = iter(blocks)
        self._rest = b""
        self.index = TemporaryFile()  # noqa: SIM115
        self.index.writelines(self._take(result.bytes, result.sha256))

    def close(self) -> None:
        self.index.close()

    def index_blocks(self) -> Iterator[bytes]:
        self.index.seek(0)
        return blocks_of(self.index)

    def files(self) -> Iterator[tuple[str, Item, Iterator[bytes]]]:
        """Yields each file's name, line and content. What is left unread of one is passed over."""
        for item in read_index(self.index):
            if item.name and not item.error:
                content = self._take(item.bytes, item.sha256)
                yield item.name, item, content
                for _ in content:
                    pass

    def _take(self, size: int, sha256: str) -> Iterator[bytes]:
        """Yields so many bytes. The last of them come only once all are known to be right."""
        checksum = hashlib.sha256()
        while size > 0:
            self._rest = self._rest or next(filter(None, self._blocks), b"")
            if not self._rest:
                raise _damaged()
            block, self._rest = self._rest[:size], self._rest[size:]
            checksum.update(block)
            if not (size := size - len(block)) and checksum.hexdigest() != sha256:
                raise _damaged()
            yield block


def blocks_of(file: IO[bytes]) -> Iterator[bytes]:
    return iter(lambda: file.read(_BLOCK), b"")


def _damaged() -> ConversionError:
    return ConversionError(Reason.STORAGE_UNAVAILABLE, "the batch's files are not those of its index")
