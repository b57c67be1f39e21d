"""A pypdf reader for what the engines write. pypdf parses byte by byte, which was most of a merge's time."""

import re
from functools import lru_cache
from io import BytesIO
from typing import Any

from pypdf import PdfReader
from pypdf.generic import ArrayObject, DictionaryObject, IndirectObject, StreamObject, read_object

# An object id, a bracket or keyword, a simple value, and anything else.
_TOKEN = re.compile(
    rb"\s*(?:(\d+) 0 R|(<<|>>|\[|\]|endobj|stream\n)|(/[^\s/<>\[\]()%]*|[-\d.]+|\([^()\\]*\)|true|false)|.)"
)


class QuickReader(PdfReader):
    def __init__(self, pdf: bytes) -> None:
        self._bytes = pdf
        super().__init__(BytesIO(pdf))

    def get_object(self, indirect_reference: int | IndirectObject) -> Any:
        number = indirect_reference if isinstance(indirect_reference, int) else indirect_reference.idnum
        if (known := self.cache_get_indirect_object(0, number)) is not None:
            return known
        if number in self.xref[0] and (found := self._parse(self._start_of(number))) is not None:
            return self.cache_indirect_object(0, number, found)
        return super().get_object(indirect_reference)

    def _start_of(self, number: int) -> int:
        return self._bytes.index(b"obj", self.xref[0][number]) + len(b"obj")

    def _parse(self, start: int) -> Any:
        """Parses a dictionary or stream in plain syntax. Anything else is left to pypdf."""
        items: list[Any] = []
        enclosing = []
        for token in _TOKEN.finditer(self._bytes, start):
            number, mark, simple = token.groups()
            if simple:
                items.append(_value(simple))
            elif number:
                items.append(IndirectObject(int(number), 0, self))
            elif mark in (b"<<", b"["):
                enclosing.append(items)
                items = []
            elif mark in (b">>", b"]"):
                inner, items = items, enclosing.pop()
                pairs = zip(inner[::2], inner[1::2], strict=True) if mark == b">>" else None
                items.append(ArrayObject(inner) if pairs is None else DictionaryObject(pairs))
            elif mark == b"stream\n" and isinstance(length := items[0].raw_get("/Length"), int):
                data = self._bytes[token.end() : token.end() + length]
                return StreamObject.initialize_from_dictionary({**items[0], "__streamdata__": data})
            else:
                # A simple value is shared, and must not be told its number.
                return items[0] if mark == b"endobj" and type(items[0]) is DictionaryObject else None
        return None


@lru_cache(maxsize=1 << 14)
def _value(token: bytes) -> Any:
    return read_object(BytesIO(token + b" "), None)
