"""A folder as one object in the store: a zip whose last member lists the checksum of every other.

It is written and read in blocks, and any of its members can be read alone.
"""

import hashlib
import json
import struct
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path, PurePosixPath
from typing import IO

from pagebinder_operator.store.zips import Outlet
from pagebinder_operator.worker.disk import read_blocks, write_blocks
from pagebinder_operator.worker.ranges import RangeReader

CONTENTS = "pagebinder-contents.json"
_BLOCK = 1024 * 1024
# What zipfile and json raise, depending on which bytes are wrong.
_DAMAGE = (zipfile.BadZipFile, EOFError, KeyError, RuntimeError, TypeError, ValueError, struct.error)


class DamagedError(Exception):
    """An archive is not what was stored."""


def pack(folder: Path, label: str | None) -> Iterator[bytes]:
    """Yields a folder's archive, the same bytes each time. With no `label` it is a plain zip, for people."""
    outlet, checksums = Outlet(), {}
    # Not compressed: most of the bytes are PDFs, images and fonts.
    with zipfile.ZipFile(outlet, "w") as archive:
        for file in sorted(filter(Path.is_file, folder.rglob("*"))):
            member, checksum = zipfile.ZipInfo(file.relative_to(folder).as_posix()), hashlib.sha256()
            member.file_size = file.stat().st_size
            with archive.open(member, "w") as content:
                for block in read_blocks(file):
                    checksum.update(block)
                    content.write(block)
                    yield outlet.take()
            checksums[member.filename] = checksum.hexdigest()
        if label is not None:
            archive.writestr(zipfile.ZipInfo(CONTENTS), json.dumps({"label": label, "files": checksums}))
    yield outlet.take()


class Archive:
    """Reads what `pack` wrote. Raises DamagedError for whatever is not as it was packed."""

    def __init__(self, stream: IO[bytes] | RangeReader, label: str) -> None:
        self._stream = stream
        with _noticing_damage():
            self._zip = zipfile.ZipFile(stream)
            self._members = self._zip.infolist()
            if any(one.compress_type != zipfile.ZIP_STORED or one.header_offset < 0 for one in self._members):
                raise DamagedError("its directory is wrong")
            contents = json.loads(self._zip.read(CONTENTS))
            if contents["label"] != label:
                raise DamagedError("it holds something else")
            self._checksums: dict[str, str] = dict(contents["files"])
            self._ends = {one.filename: after.header_offset for one, after in pairwise(self._members)}

    def unpack(self, folder: Path, is_wanted: Callable[[str], bool]) -> None:
        """Writes the wanted members below `folder`. Neighbours share their requests."""
        folder.mkdir(exist_ok=True)
        wanted = list(filter(is_wanted, self._checksums))
        ends = _ends_of_stretches(self._members, set(wanted))
        with _noticing_damage():
            for name in wanted:
                self._write(name, _place(folder, name), ends[name])

    def extract(self, name: str, file: Path) -> None:
        """Writes one member to a file."""
        with _noticing_damage():
            self._write(name, file, self._ends[name])

    def _write(self, name: str, file: Path, read_ahead_to: int) -> None:
        if isinstance(self._stream, RangeReader):
            self._stream.read_ahead_to = read_ahead_to
        with self._zip.open(name) as content:
            write_blocks(file, _checked(content, self._checksums[name]))


def _ends_of_stretches(members: list[zipfile.ZipInfo], wanted: set[str]) -> dict[str, int]:
    """For each wanted member, the offset of the next one that is not wanted."""
    ends, end = {}, 0
    for member in reversed(members):
        if member.filename in wanted:
            ends[member.filename] = end
        else:
            end = member.header_offset
    return ends


def _place(folder: Path, name: str) -> Path:
    # The pod that packed it ran a stranger's document.
    path = PurePosixPath(name)
    if path.is_absolute() or ".." in path.parts:
        raise DamagedError("a member lies outside its folder")
    (folder / path).parent.mkdir(parents=True, exist_ok=True)
    return folder / path


def _checked(content: IO[bytes], expected: str) -> Iterator[bytes]:
    checksum = hashlib.sha256()
    while block := content.read(_BLOCK):
        checksum.update(block)
        yield block
    if checksum.hexdigest() != expected:
        raise DamagedError("a member's checksum is wrong")


@contextmanager
def _noticing_damage() -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise DamagedError(str(error)) from None
