"""What the steps of a batch leave for each other."""

import zlib
from collections.abc import Iterator
from datetime import date
from pathlib import Path

import msgspec
from msgspec import Struct

from pagebinder.contract.engine_name import EngineName
from pagebinder.contract.errors import Problem
from pagebinder.contract.spec.data import Delivery
from pagebinder.data.filling import Place

BATCH_FILE, LINES_FILE = "batch.json", "records.jsonl"


class Batch(Struct):
    """What the merge must know."""

    # `spec.pdf` as JSON.
    pdf: str
    deliver: Delivery
    start_on: str
    engine: EngineName
    engine_reason: str
    language: str


class Line(Struct, array_like=True):
    """One record, in `LINES_FILE`."""

    number: int
    name: str | None
    # A hash of all that its PDF depends on. Records with the same one share a PDF.
    fingerprint: str
    error: Problem | None


class Filled(Struct, array_like=True):
    """What is a record's own."""

    # By template.
    texts: dict[str, str]
    password: str | None
    # Those that no message may quote.
    values: list[str]

    def packed(self) -> bytes:
        return zlib.compress(msgspec.msgpack.encode(self), 1)

    @staticmethod
    def unpacked(packed: bytes) -> "Filled":
        return msgspec.msgpack.decode(zlib.decompress(packed), type=Filled)

    def scrubbed(self, problem: Problem) -> Problem:
        message = problem.message
        for value in self.values:
            message = message.replace(value, "…")
        return Problem(str(problem.reason), message[:1000])


class RecordsTask(Struct):
    """A chunk: a run of records."""

    # Of one record's conversion, as JSON.
    spec: str
    today: date
    source_url: str
    places: dict[str, Place]
    # By fingerprint: each `Filled`, packed.
    records: dict[str, bytes]


class Made(Struct, array_like=True):
    """What came of a record. Its PDF is named by its fingerprint."""

    pages: int = 0
    bytes: int = 0
    sha256: str = ""
    engine: EngineName = "WeasyPrint"
    warnings: list[Problem] = []
    error: Problem | None = None


def read_lines(plan: Path) -> Iterator[Line]:
    with (plan / LINES_FILE).open("rb") as file:
        yield from map(msgspec.json.Decoder(Line).decode, file)
