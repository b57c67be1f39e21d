"""The outlines of a TrueType font. A glyph holds its parts by value, since WeasyPrint renumbers those."""

import struct
from collections.abc import Iterator
from functools import cache
from itertools import accumulate, count
from typing import NamedTuple

Metrics = tuple[int, int]

_LOCATION_FORMAT = slice(50, 52)  # in head
_HEADER = 10
# Flags of a part: whether another follows, and how many bytes each adds to its entry.
_MORE_PARTS = 0x20
_EXTRA_BYTES = {0x01: 2, 0x08: 2, 0x40: 4, 0x80: 8}


class Glyph(NamedTuple):
    outline: bytes
    # Its advance and its left bearing.
    metrics: Metrics
    # For TrueType the glyphs that it is made of, and for CFF its name and group.
    details: tuple["Glyph", ...] | tuple[str, object] = ()


def words(table: bytes) -> tuple[int, ...]:
    return struct.unpack_from(f">{len(table) // 2}H", table)


def read_glyphs(
    tables: dict[str, bytes], metrics: list[Metrics], wanted: set[int], last: int
) -> dict[int, Glyph]:
    """Reads the `wanted` glyphs, and those up to `last` that draw something."""
    if any(tables["head"][_LOCATION_FORMAT]):
        starts = [start for (start,) in struct.iter_unpack(">I", tables["loca"])]
    else:
        starts = [2 * start for start in words(tables["loca"])]

    @cache
    def glyph(number: int) -> Glyph:
        outline = tables["glyf"][starts[number] : starts[number + 1]]
        places = list(_part_places(outline))
        parts = tuple(glyph(int.from_bytes(outline[place : place + 2])) for place in places)
        # Only subsets with short offsets pad their glyphs to an even length.
        return Glyph(
            _with_parts(outline, [0] * len(places)) + bytes(len(outline) % 2), metrics[number], parts
        )

    return {n: glyph(n) for n in range(last + 1) if n in wanted or starts[n + 1] > starts[n]}


def write_glyphs(tables: dict[str, bytes], glyphs: dict[int, Glyph]) -> None:
    """Writes the glyphs' tables. Parts that are not among `glyphs` are added to it."""
    numbers = {glyph: number for number, glyph in glyphs.items()}
    free = (number for number in count() if number not in glyphs)
    outlines: dict[int, bytes] = {}

    def write(number: int, glyph: Glyph) -> None:
        parts = [part for part in glyph.details if isinstance(part, Glyph)]
        for part in parts:
            if part not in numbers:
                numbers[part] = next(free)
                glyphs[numbers[part]] = part
                write(numbers[part], part)
        outlines[number] = _with_parts(glyph.outline, [numbers[part] for part in parts])

    for number, glyph in sorted(glyphs.items()):
        write(number, glyph)
    ordered = [outlines.get(number, b"") for number in range(max(outlines) + 1)]
    tables["glyf"] = b"".join(ordered) or b"\0"
    tables["loca"] = struct.pack(f">{len(ordered) + 1}I", *accumulate(map(len, ordered), initial=0))
    tables["head"] = (
        tables["head"][: _LOCATION_FORMAT.start] + b"\0\1" + tables["head"][_LOCATION_FORMAT.stop :]
    )


def _part_places(outline: bytes) -> Iterator[int]:
    place, has_more = _HEADER, int.from_bytes(outline[:2], signed=True) < 0
    while has_more:
        flags = int.from_bytes(outline[place : place + 2])
        yield place + 2
        place += 6 + sum(size for flag, size in _EXTRA_BYTES.items() if flags & flag)
        has_more = bool(flags & _MORE_PARTS)


def _with_parts(outline: bytes, numbers: list[int]) -> bytes:
    changed = bytearray(outline)
    for place, number in zip(_part_places(outline), numbers, strict=True):
        changed[place : place + 2] = number.to_bytes(2)
    return bytes(changed)
