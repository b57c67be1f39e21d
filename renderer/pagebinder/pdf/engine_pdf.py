"""One PDF that an engine wrote, from which objects are copied into the output."""

from io import BytesIO
from pathlib import Path
from typing import Any

from pypdf.generic import IndirectObject, read_object

from pagebinder.pdf.copier import Copier, Inspector
from pagebinder.pdf.output import Output
from pagebinder.pdf.quick_reader import QuickReader


def replace_content(stream: Any, content: bytes) -> None:
    """Gives a stream new, unfiltered content. pypdf's own setter would compress it."""
    stream._data = content


class EnginePdf(QuickReader, Copier):
    def __init__(self, path: Path, output: Output, inspectors: list[Inspector]) -> None:
        self._unpacked: dict[int, bytes] = {}
        QuickReader.__init__(self, path.read_bytes())
        Copier.__init__(self, output, inspectors)

    def syntax_of(self, number: int) -> bytes:
        """Returns the unparsed syntax of an object that is no stream."""
        if number not in self.xref_objStm:
            start = self._start_of(number)
            return self._bytes[start : self._bytes.index(b"\nendobj", start)].strip()
        if number not in self._unpacked:
            packed: Any = self.get_object(self.xref_objStm[number][0])
            data, first = packed.get_data(), packed["/First"]
            index = [int(word) for word in data[:first].split()]
            starts = [first + offset for offset in index[1::2]]
            for inner, start, end in zip(index[::2], starts, [*starts[1:], len(data)], strict=True):
                self._unpacked[inner] = data[start:end]
        return self._unpacked[number]

    def close(self) -> None:
        """Frees the file.

        The collector is off while binding, and pypdf's objects refer back to their reader.
        """
        self.stream.close()
        super().close()
        vars(self).clear()

    def _get_object_from_stream(self, indirect_reference: IndirectObject) -> Any:
        """Parses one object of an object stream. pypdf would parse all of them, the links too."""
        found = read_object(BytesIO(self.syntax_of(indirect_reference.idnum) + b" "), self)
        return self.cache_indirect_object(0, indirect_reference.idnum, found)
