"""One PDF that an engine wrote, from which objects are copied into the output."""

from collections.abc import Callable
from io import BytesIO
from pathlib import Path
from typing import Any

from pypdf.generic import IndirectObject, read_object

from pagebinder.pdf.output import Output
from pagebinder.pdf.quick_reader import QuickReader
from pagebinder.pdf.syntax import ObjectId, written

# By kind, such as "/Font", and then by the name that content streams use.
Resources = dict[str, dict[str, bytes]]
# Sees each dictionary and stream before it is copied. It may change it, or answer with a stand-in.
Inspector = Callable[[Any, "EnginePdf"], ObjectId | None]


def replace_content(stream: Any, content: bytes) -> None:
    """Gives a stream new, unfiltered content. pypdf's own setter would compress it."""
    stream._data = content


class EnginePdf(QuickReader):
    def __init__(self, path: Path, output: Output, inspectors: list[Inspector]) -> None:
        self._unpacked: dict[int, bytes] = {}
        super().__init__(path.read_bytes())
        self._output = output
        self._inspectors = inspectors
        self._resources: dict[int, Resources] = {}
        # By object number. None while the object is being copied.
        self.copies: dict[int, ObjectId | None] = {}

    def copy(self, value: Any) -> bytes:
        """Stores all that a value refers to, and returns its syntax in the output."""
        return written(value, self._follow)

    def entries(self, item: Any, *left_out: str) -> dict[str, Any]:
        return {key: self.copy(value) for key, value in dict.items(item) if key not in left_out}

    def resources(self, page: Any) -> Resources:
        own = page["/Resources"]
        if id(own) not in self._resources:
            kinds = (kind for kind in own if kind != "/ProcSet")
            self._resources[id(own)] = {kind: found for kind in kinds if (found := self.entries(own[kind]))}
        return self._resources[id(own)]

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

    def _follow(self, original: IndirectObject) -> ObjectId:
        number = original.idnum
        if number not in self.copies:
            self.copies[number] = None
            self.copies[number] = self._store(original.get_object(), number)
        # An object that leads back to itself needs its number before it is complete.
        copy = self.copies[number] = self.copies[number] or self._output.reserve()
        return copy

    def _store(self, item: Any, number: int) -> ObjectId:
        if isinstance(item, dict):
            for inspect in self._inspectors:
                if stand_in := inspect(item, self):
                    return stand_in
        if hasattr(item, "_data"):
            return self._output.stream(self.entries(item, "/Length"), item._data, self.copies[number])
        syntax = self.copy(item)
        return self._output.put(syntax, at) if (at := self.copies[number]) else self._output.share(syntax)
