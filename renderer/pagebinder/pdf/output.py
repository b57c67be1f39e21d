"""A pypdf writer that stores each object once, and as soon as it is complete, so that memory stays flat."""

import hashlib
import zlib
from io import BytesIO
from itertools import accumulate
from mmap import ACCESS_READ, mmap
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, BinaryIO, cast

from pypdf import PdfWriter
from pypdf.generic import ByteStringObject, read_object

from pagebinder.pdf.syntax import ObjectId, object_id, written

# A viewer inflates a whole object stream to read one object of it.
_OBJECTS_PER_STREAM = 400
# Below this, naming the filter takes more room than it saves.
_WORTH_COMPRESSING = 100
_IN_FILE, _IN_STREAM = 1, 2
_BLOCK = 1024 * 1024


class Output(PdfWriter):
    def __init__(self, file: BinaryIO) -> None:
        super().__init__()
        self._file = file
        self._digest = hashlib.sha256()
        self._size = 0
        self._cross_references: dict[int, bytes] = {}
        self._waiting: dict[int, bytes] = {}
        self._stored: dict[bytes, ObjectId] = {}
        # What is added to pypdf's own catalog.
        self.catalog: dict[str, Any] = {}
        self.names: dict[str, ObjectId] = {}
        self._emit(b"%PDF-1.7\n%\xe2\xe3\xcf\xd3\n")

    def reserve(self) -> ObjectId:
        self._objects.append(None)
        return b"%d 0 R" % len(self._objects)

    def put(self, value: Any, at: ObjectId | None = None) -> ObjectId:
        at = at or self.reserve()
        self._waiting[_number(at)] = written(value)
        if len(self._waiting) >= _OBJECTS_PER_STREAM:
            self._pack()
        return at

    def share(self, value: Any) -> ObjectId:
        """Stores a value, as the same object for equal values."""
        syntax = written(value)
        key = hashlib.sha256(syntax).digest()
        if key not in self._stored:
            self._stored[key] = self.put(syntax)
        return self._stored[key]

    def stream(
        self, entries: dict[str, Any], data: bytes, at: ObjectId | None = None, *, compress: bool = True
    ) -> ObjectId:
        """Compresses `data` unless `entries` has a filter. Equal streams are one object, unless placed."""
        digest = hashlib.sha256(written(entries))
        digest.update(data)
        if at is None:
            if known := self._stored.get(digest.digest()):
                return known
            at = self._stored[digest.digest()] = self.reserve()
        if compress and "/Filter" not in entries and len(data) > _WORTH_COMPRESSING:
            entries, data = {**entries, "/Filter": b"/FlateDecode"}, zlib.compress(data)
        if self._encryption:
            # Strings elsewhere are inside object streams, which are encrypted whole.
            parsed = read_object(BytesIO(written(entries)), cast(Any, self))
            encrypted: Any = self._encryption.encrypt_object(parsed, _number(at), 0)
            content: Any = self._encryption.encrypt_object(ByteStringObject(data), _number(at), 0)
            entries, data = encrypted, content
        self._emit_stream(at, entries, data)
        return at

    def stream_file(self, entries: dict[str, Any], file: Path) -> ObjectId:
        """Stores a file as a compressed stream. It is read into memory only if it must be encrypted."""
        packer = zlib.compressobj()
        with file.open("rb") as content, TemporaryFile() as packed:
            while block := content.read(_BLOCK):
                packed.write(packer.compress(block))
            packed.write(packer.flush())
            packed.flush()
            with mmap(packed.fileno(), 0, access=ACCESS_READ) as data:
                return self.stream({**entries, "/Filter": b"/FlateDecode"}, cast(bytes, data))

    def finish(self, info: dict[str, str]) -> tuple[int, str]:
        """Writes the end of the file, and returns its size and SHA-256."""
        trailer: dict[str, Any] = {"/Type": b"/XRef", "/W": [1, 5, 2]}
        if self._encrypt_entry:
            trailer["/Encrypt"] = at = object_id(self._encrypt_entry.indirect_reference)
            self._emit_object(at, written(self._encrypt_entry))
            # How PDF 1.7 announces AES-256.
            self.catalog["/Extensions"] = {"/ADBE": {"/BaseVersion": b"/1.7", "/ExtensionLevel": 8}}
        root: Any = self.root_object
        if self.names:
            self.catalog["/Names"] = self.names
        self.put(root["/Pages"], object_id(root.raw_get("/Pages")))
        trailer["/Root"] = self.put({**root, **self.catalog}, object_id(root.indirect_reference))
        trailer["/Info"] = self.put(info)
        self._pack()
        # From the content, so that the same input gives the same bytes.
        trailer["/ID"] = [b"<%b>" % self._digest.hexdigest()[:32].encode()] * 2
        at, start = self.reserve(), self._size
        self._locate(_number(at), _IN_FILE, start)
        trailer["/Size"] = size = _number(at) + 1
        free = bytes(6) + b"\xff\xff"
        table = b"".join(self._cross_references.get(number, free) for number in range(size))
        self._emit_stream(at, {**trailer, "/Filter": b"/FlateDecode"}, zlib.compress(table))
        self._emit(b"startxref\n%d\n%%%%EOF\n" % start)
        return self._size, self._digest.hexdigest()

    def _pack(self) -> None:
        if not self._waiting:
            return
        at, objects, self._waiting = self.reserve(), self._waiting, {}
        offsets = accumulate((len(syntax) + 1 for syntax in objects.values()), initial=0)
        index = b"".join(b"%d %d " % pair for pair in zip(objects, offsets, strict=False))
        entries = {"/Type": b"/ObjStm", "/N": len(objects), "/First": len(index)}
        self.stream(entries, index + b"\n".join(objects.values()), at)
        for position, number in enumerate(objects):
            self._locate(number, _IN_STREAM, _number(at), position)

    def _emit_stream(self, at: ObjectId, entries: dict[str, Any], data: bytes) -> None:
        self._emit_object(at, written({**entries, "/Length": len(data)}), b"stream\n", data, b"\nendstream")

    def _emit_object(self, at: ObjectId, *parts: bytes) -> None:
        self._locate(_number(at), _IN_FILE, self._size)
        self._emit(b"%d 0 obj\n" % _number(at), *parts, b"\nendobj\n")

    def _locate(self, number: int, kind: int, place: int, position: int = 0) -> None:
        self._cross_references[number] = (kind << 56 | place << 16 | position).to_bytes(8)

    def _emit(self, *parts: bytes) -> None:
        for part in parts:
            self._digest.update(part)
            self._size += self._file.write(part)


def _number(at: ObjectId) -> int:
    return int(at.removesuffix(b" 0 R"))
