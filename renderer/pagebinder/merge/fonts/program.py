"""An embedded TrueType or OpenType file. Outlines are moved as they are, never decoded."""

import struct
from io import BytesIO
from typing import TYPE_CHECKING, Any

from fontTools.ttLib.sfnt import SFNTReader, SFNTWriter

from pagebinder.merge.fonts.tables import agree
from pagebinder.merge.fonts.truetype import Metrics, read_glyphs, words, write_glyphs

if TYPE_CHECKING:
    from pagebinder.merge.fonts.compact import CompactOutlines

# Where tables keep what is read here.
_UNITS, _BOX = slice(18, 20), slice(36, 44)  # head
_LINE, _METRICS_COUNT = slice(4, 10), slice(34, 36)  # hhea
_GLYPH_COUNT = slice(4, 6)  # maxp
_HINTS = ("cvt ", "fpgm", "prep")
# All that PDF reads of a TrueType font, besides its outlines and metrics.
_NEEDED = ("head", "hhea", "maxp", *_HINTS)


class Program:
    def __init__(self, data: bytes, used: set[int], *, renumbers: bool) -> None:
        """Reads a font file.

        WeasyPrint `renumbers` the glyphs after the last one `used`, so their ids mean nothing.
        """
        reader = SFNTReader(BytesIO(data))
        self._version = reader.sfntVersion
        self._tables: dict[str, bytes] = {tag: reader[tag] for tag in reader.tables}
        self._count = int.from_bytes(self._tables["maxp"][_GLYPH_COUNT])
        self._compact: CompactOutlines | None = None
        metrics = self._metrics()
        used = {0, *(glyph for glyph in used if glyph < self._count)}
        last = max(used) if renumbers else self._count - 1
        used |= {glyph for glyph, (advance, _) in enumerate(metrics) if advance and not renumbers}
        if "CFF " in self._tables:
            from pagebinder.merge.fonts import compact

            self._compact = compact.CompactOutlines(self._tables["CFF "])
            self._glyphs = self._compact.read_glyphs(metrics, used, last)
        else:
            self._glyphs = read_glyphs(self._tables, metrics, used, last)
        # WeasyPrint keeps the outline of the box for missing letters only where it is drawn.
        self._box = self._glyphs.pop(0)

    @property
    def common_ground(self) -> tuple[Any, ...]:
        """What all of its glyphs depend on."""
        compact = self._compact and self._compact.common_ground
        return (
            self._tables["head"][_UNITS],
            self._tables["hhea"][_LINE],
            compact,
            *map(self._tables.get, _HINTS),
        )

    def advances(self) -> dict[int, float]:
        """Returns each glyph's width, in thousandths of an em."""
        units = int.from_bytes(self._tables["head"][_UNITS])
        return {n: glyph.metrics[0] * 1000 / units for n, glyph in (self._glyphs | {0: self._box}).items()}

    def absorb(self, other: "Program") -> bool:
        has_own_box = self._box != other._box and min(len(self._box.outline), len(other._box.outline)) > 4
        if has_own_box or not agree(self._glyphs, other._glyphs):
            return False
        self._glyphs |= other._glyphs
        self._box = max(self._box, other._box, key=lambda box: len(box.outline))
        limits = [words(program._tables["maxp"]) for program in (self, other)]
        boxes = [struct.unpack(">4h", program._tables["head"][_BOX]) for program in (self, other)]
        if other._count > self._count:
            # Tables with an entry for each glyph must come from the subset with the most.
            self._tables, self._compact, self._count = other._tables, other._compact, other._count
        self._tables["maxp"] = struct.pack(f">{len(limits[0])}H", *map(max, *limits))
        corners = *map(min, boxes[0][:2], boxes[1][:2]), *map(max, boxes[0][2:], boxes[1][2:])
        self._patch("head", _BOX, struct.pack(">4h", *corners))
        return True

    def compile(self) -> bytes:
        glyphs = self._glyphs | {0: self._box}
        if self._compact:
            self._tables["CFF "] = self._compact.compile(glyphs)
        else:
            self._tables = {tag: self._tables[tag] for tag in _NEEDED if tag in self._tables}
            write_glyphs(self._tables, glyphs)
            self._count = max(glyphs) + 1
        metrics = (glyphs[number].metrics if number in glyphs else (0, 0) for number in range(self._count))
        self._tables["hmtx"] = b"".join(struct.pack(">HH", *pair) for pair in metrics)
        self._patch("hhea", _METRICS_COUNT, self._count.to_bytes(2))
        self._patch("maxp", _GLYPH_COUNT, self._count.to_bytes(2))
        file = BytesIO()
        writer = SFNTWriter(file, len(self._tables), self._version)
        for tag, table in sorted(self._tables.items()):
            writer[tag] = table
        writer.close()
        return file.getvalue()

    def _metrics(self) -> list[Metrics]:
        """Reads the glyphs' metrics, of which the last may share an advance."""
        table = words(self._tables["hmtx"])
        end = 2 * int.from_bytes(self._tables["hhea"][_METRICS_COUNT])
        full = list(zip(table[:end:2], table[1:end:2], strict=True))
        return (full + [(full[-1][0], bearing) for bearing in table[end:]])[: self._count]

    def _patch(self, tag: str, place: slice, value: bytes) -> None:
        self._tables[tag] = self._tables[tag][: place.start] + value + self._tables[tag][place.stop :]
