"""What one stage leaves for another is JSON, checked against its type when read."""

from pathlib import Path
from typing import TypeVar

import msgspec

Stored = TypeVar("Stored")


def save(path: Path, value: object) -> None:
    path.write_bytes(msgspec.json.encode(value))


def load(path: Path, kind: type[Stored]) -> Stored:
    return msgspec.json.decode(path.read_bytes(), type=kind)
