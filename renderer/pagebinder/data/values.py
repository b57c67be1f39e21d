"""Reads data of any format into plain values. A number with a fraction is a Decimal, and loses no digit."""

from collections.abc import Callable, Iterator
from decimal import Decimal
from typing import Any

import msgspec

from pagebinder.data.csv_rows import read_rows
from pagebinder.data.file import DataFile
from pagebinder.data.yaml_values import read_yaml

decode = msgspec.json.Decoder(float_hook=Decimal).decode
encode = msgspec.json.Encoder(decimal_format="number").encode


def read_whole(file: DataFile) -> Any:
    return read_values(file, None, lambda _: None)


def read_values(file: DataFile, path: list[str] | None, take: Callable[[Any], None]) -> Any:
    """Returns the data. The items of the list at `path` go to `take` one by one, and leave it empty."""
    try:
        if file.format == "YAML":
            return read_yaml(file, path, take)
        if file.format == "JSON":
            return _json(file, path, take)
        rows = read_rows(file) if file.format == "CSV" else _lines(file)
        if path != []:
            return list(rows)
        for row in rows:
            take(row)
    except RecursionError:
        raise file.invalid("is nested too deeply") from None
    return []


def _lines(file: DataFile) -> Iterator[Any]:
    with file.text() as text:
        for number, line in enumerate(text, 1):
            try:
                yield from [decode(line)] if line.strip() else ()
            except msgspec.DecodeError:
                raise file.invalid(f"is not JSON in line {number}") from None


def _json(file: DataFile, path: list[str] | None, take: Callable[[Any], None]) -> Any:
    with file.text() as text:
        content = bytearray()
        while block := text.read(1 << 20):
            content += block.encode()
    try:
        return _partly(msgspec.json.decode(content, type=msgspec.Raw), path, take)
    except msgspec.DecodeError as error:
        # Its words name a kind of fault and a position.
        advice = (
            ": with a value on each line, set data.format to JSONLines"
            if "trailing char" in str(error)
            else ""
        )
        raise file.invalid(
            f"is not JSON ({str(error).removeprefix('JSON is malformed: ')}){advice}"
        ) from None


def _partly(raw: msgspec.Raw, path: list[str] | None, take: Callable[[Any], None]) -> Any:
    """Decodes a value. Those around the list stay slices of the file until their turn."""
    opening = bytes(memoryview(raw)[:1])
    if path == [] and opening == b"[":
        for item in msgspec.json.decode(raw, type=list[msgspec.Raw]):
            take(decode(item))
        return []
    if path and opening == b"{":
        fields = msgspec.json.decode(raw, type=dict[str, msgspec.Raw])
        return {key: _partly(own, path[1:] if key == path[0] else None, take) for key, own in fields.items()}
    return decode(raw)
