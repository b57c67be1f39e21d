"""Chromium writes CFF, variable and colour fonts as drawings: a Type 3 font for every 255 glyph ids."""

from typing import Any

from pagebinder.merge.fonts.tables import agree, enclosing
from pagebinder.pdf.copier import Copier
from pagebinder.pdf.output import Output
from pagebinder.pdf.syntax import ObjectId, name
from pagebinder.pdf.to_unicode import read_texts, write_texts

_UNUSED = "/g0"
_UNITED = ("/CharProcs", "/Encoding", "/Widths", "/ToUnicode", "/Resources", "/FontBBox", "/LastChar")


class DrawnFont:
    @staticmethod
    def is_chromiums(font: Any) -> bool:
        return _UNUSED in font["/CharProcs"] and font["/FirstChar"] == 0

    def __init__(self, font: Any, copier: Copier) -> None:
        names = font["/Encoding"]["/Differences"][1:]
        # By code: its name and its width.
        self._glyphs = {
            code: (str(glyph), float(width))
            for code, (glyph, width) in enumerate(zip(names, font["/Widths"], strict=True))
            if glyph != _UNUSED or not code
        }
        self._drawings = copier.entries(font["/CharProcs"])
        self._texts = read_texts(font)
        resources = copier.resources(font) if "/Resources" in font else {}
        self._resources = {(kind, key): value for kind in resources for key, value in resources[kind].items()}
        self._box = [*map(float, font["/FontBBox"])]
        self._entries = copier.entries(font, *_UNITED)
        last = max(self._glyphs)
        family = font["/FontDescriptor"].get("/FontName", "") if "/FontDescriptor" in font else ""
        self.common_ground = (
            family.partition("+")[2],
            self._entries["/FontMatrix"],
            int(names[last][2:], 16) - last,
        )

    def absorb(self, other: "DrawnFont") -> bool:
        pairs = list(zip(self._tables, other._tables, strict=True))
        if not all(agree(mine, theirs) for mine, theirs in pairs):
            return False
        for mine, theirs in pairs:
            mine.update(theirs)
        self._box = enclosing(self._box, other._box)
        return True

    def store(self, output: Output, at: ObjectId) -> None:
        glyphs = [self._glyphs.get(code, (_UNUSED, 0)) for code in range(max(self._glyphs) + 1)]
        resources: dict[str, dict[str, bytes]] = {}
        for (kind, key), value in self._resources.items():
            resources.setdefault(kind, {})[key] = value
        united = {
            "/CharProcs": self._drawings,
            "/Encoding": {"/Differences": [0, *(name(glyph) for glyph, _ in glyphs)]},
            "/Widths": [width for _, width in glyphs],
            "/ToUnicode": output.stream({}, write_texts(self._texts, digits=2)),
            "/Resources": resources,
            "/FontBBox": self._box,
            "/LastChar": len(glyphs) - 1,
        }
        output.put(self._entries | united, at)

    @property
    def _tables(self) -> tuple[dict[Any, Any], ...]:
        return self._glyphs, self._drawings, self._texts, self._resources
