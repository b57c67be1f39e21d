"""Copies objects from a PDF that is being read into the output."""

from collections.abc import Callable
from typing import Any

from pypdf.generic import IndirectObject

from pagebinder.pdf.output import Output
from pagebinder.pdf.syntax import ObjectId, written

# By kind, such as "/Font", and then by the name that content streams use.
Resources = dict[str, dict[str, bytes]]
# Sees each dictionary and stream before it is copied. It may change it, or answer with a stand-in.
Inspector = Callable[[Any, "Copier"], ObjectId | None]


class Copier:
    def __init__(self, output: Output, inspectors: list[Inspector]) -> None:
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
            kinds = (kind for kind in own if isinstance(own[kind], dict))
            self._resources[id(own)] = {kind: found for kind in kinds if (found := self.entries(own[kind]))}
        return self._resources[id(own)]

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
