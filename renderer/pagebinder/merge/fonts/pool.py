"""Takes in the windows' fonts, and stores what they come to together."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from pagebinder.engines.traits import Traits
from pagebinder.merge.fonts.program import Program
from pagebinder.merge.fonts.tables import agree, enclosing, read_widths, write_widths
from pagebinder.merge.fonts.type3 import DrawnFont
from pagebinder.pdf.copier import Copier
from pagebinder.pdf.output import Output
from pagebinder.pdf.syntax import ObjectId
from pagebinder.pdf.to_unicode import read_texts, write_texts

# How many namesakes a subset is compared with, so that time stays linear if none ever agree.
_MOST_TRIED = 32


@dataclass
class _Font:
    """The dictionaries around a font file. One file has several if a glyph stands for different texts."""

    entries: dict[str, Any]
    descendant: dict[str, Any]
    descriptor: dict[str, Any]
    widths: dict[int, float]
    texts: dict[int, bytes]

    def absorb(self, other: "_Font") -> bool:
        if not (agree(self.widths, other.widths) and agree(self.texts, other.texts)):
            return False
        self.widths |= other.widths
        self.texts |= other.texts
        self.descriptor["/FontBBox"] = enclosing(self.descriptor["/FontBBox"], other.descriptor["/FontBBox"])
        # WeasyPrint calls a subset of digits monospaced.
        self.descriptor["/Flags"] &= other.descriptor["/Flags"]
        return True

    def store(self, output: Output, at: ObjectId) -> None:
        descendant = self.descendant | {"/DW": 0, "/W": write_widths(self.widths)}
        descendant["/FontDescriptor"] = output.put(self.descriptor)
        texts = output.stream({}, write_texts(self.texts, digits=4))
        output.put(self.entries | {"/DescendantFonts": [output.put(descendant)], "/ToUnicode": texts}, at)


class FontPool:
    def __init__(self, output: Output, engine: Traits) -> None:
        self._output = output
        self._renumbers = engine.renumbers_glyphs
        # By what must be equal for any two to be united, and then by their place in the output.
        self._programs: dict[Any, dict[ObjectId, Program]] = defaultdict(dict)
        self._fonts: dict[Any, dict[ObjectId, _Font | DrawnFont]] = defaultdict(dict)

    def take(self, item: Any, copier: Copier) -> ObjectId | None:
        """The font that stands for this one, if it is a font of a kind that can be united."""
        kind = item.get("/Subtype")
        if kind == "/Type3" and DrawnFont.is_chromiums(item):
            drawn = DrawnFont(item, copier)
            return self._unite(self._fonts[drawn.common_ground], drawn)
        return self._take_composite(item, copier) if kind == "/Type0" else None

    def store(self) -> None:
        for programs in self._programs.values():
            for at, program in programs.items():
                data = program.compile()
                entries = {"/Subtype": b"/OpenType"} if data.startswith(b"OTTO") else {"/Length1": len(data)}
                self._output.stream(entries, data, at)
        for fonts in self._fonts.values():
            for at, font in fonts.items():
                font.store(self._output, at)

    def _take_composite(self, font: Any, copier: Copier) -> ObjectId | None:
        descendant = font["/DescendantFonts"][0].get_object()
        descriptor = descendant["/FontDescriptor"]
        key = "/FontFile2" if "/FontFile2" in descriptor else "/FontFile3"
        data = descriptor[key].get_data() if key in descriptor else b""
        if not data.startswith((b"\0\1\0\0", b"true", b"OTTO")):
            return None
        texts = read_texts(font)
        stated, default = read_widths(descendant.get("/W", [])), float(descendant.get("/DW", 1000))
        used = {*texts, *stated} if self._renumbers else {*texts}
        try:
            program = Program(data, used, renumbers=self._renumbers)
        except Exception:
            # A document may bring any file as a font. One that cannot be read here is copied as it is.
            return None
        advances = program.advances()
        family = font["/BaseFont"].partition("+")[2]
        file = self._unite(self._programs[family, program.common_ground], program)
        copier.copies[descriptor.raw_get(key).idnum] = file
        if font["/Encoding"] != "/Identity-H":
            # WeasyPrint made up ids for missing letters, which mean other letters in another window.
            return None
        # Chromium states any width for a glyph that is only part of others.
        widths = {glyph: stated.get(glyph, default) for glyph in advances}
        widths = {g: width for g, width in widths.items() if g in texts or abs(width - advances[g]) < 1}
        shape = {"/FontBBox": [*map(float, descriptor["/FontBBox"])], "/Flags": int(descriptor["/Flags"])}
        found = _Font(
            copier.entries(font, "/DescendantFonts", "/ToUnicode"),
            copier.entries(descendant, "/FontDescriptor", "/W"),
            copier.entries(descriptor) | shape,
            widths,
            texts,
        )
        return self._unite(self._fonts[file], found)

    def _unite(self, namesakes: dict[ObjectId, Any], new: Any) -> ObjectId:
        for at in list(namesakes)[-_MOST_TRIED:]:
            if namesakes[at].absorb(new):
                return at
        at = self._output.reserve()
        namesakes[at] = new
        return at
