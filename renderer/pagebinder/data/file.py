"""A file of data, and its text. No message about it quotes a value."""

import codecs
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple, TextIO

from w3lib.encoding import read_bom, resolve_encoding

from pagebinder.contract.errors import ConversionError, Reason
from pagebinder.contract.spec.data import DataFormat

_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


class DataFile(NamedTuple):
    name: str
    path: Path
    format: DataFormat
    encoding: str | None = None
    delimiter: str | None = None

    def invalid(self, cause: str) -> ConversionError:
        return ConversionError(Reason.DATA_INVALID, f"{self.name} {cause}")

    @contextmanager
    def text(self) -> Iterator[TextIO]:
        with self.path.open("rb") as file:
            start = file.read(4096)
        if start.startswith(_WORKBOOKS):
            raise self.invalid("is a workbook or a zip: save it as CSV")
        marked, mark = read_bom(start)
        if not (encoding := marked or resolve_encoding(self.encoding or "utf-8")):
            raise ConversionError(
                Reason.INVALID_SPEC, "data.encoding is not an encoding such as windows-1252"
            )
        if b"\0" in start and not codecs.lookup(encoding).name.startswith(("utf-16", "utf-32")):
            raise self.invalid("is binary, or UTF-16 with no byte order mark: set data.encoding")
        try:
            with self.path.open(encoding=encoding) as text:
                text.read(1 if mark else 0)
                yield text
        except UnicodeError:
            raise self.invalid(
                f"is not {encoding}: save it as UTF-8, or set data.encoding to one such as windows-1252"
            ) from None
