"""The outlines of a CFF font, which only WeasyPrint embeds. Its subsets call no subroutines."""

from dataclasses import dataclass, field
from io import BytesIO
from itertools import count, pairwise
from types import SimpleNamespace
from typing import Any

from fontTools.cffLib import CFFFontSet
from fontTools.misc.psCharStrings import T2CharString

from pagebinder.merge.fonts.truetype import Glyph, Metrics

_END = b"\x0e"


@dataclass(frozen=True)
class _Group:
    """Gives glyphs of a CID-keyed font their default width and scale. Subsets renumber these."""

    settings: str
    dictionary: Any = field(compare=False)


class CompactOutlines:
    def __init__(self, table: bytes) -> None:
        self._table = table
        self._fonts = CFFFontSet()
        self._fonts.decompile(BytesIO(table), None, isCFF2=False)
        self._top = top = self._fonts[0]
        self._is_cid_keyed = hasattr(top, "ROS")
        self._groups = [_Group(_settings(found), found) for found in getattr(top, "FDArray", ())]
        privates = [group.dictionary.Private for group in self._groups] or [top.Private]
        has_subroutines = len(self._fonts.GlobalSubrs) or any(len(getattr(p, "Subrs", ())) for p in privates)
        # A whole font, which is united only with its own copies.
        self.common_ground = table if has_subroutines else (self._is_cid_keyed, _settings(top))

    def read_glyphs(self, metrics: list[Metrics], wanted: set[int], last: int) -> dict[int, Glyph]:
        """Reads the `wanted` glyphs, and those up to `last` that draw something."""
        top = self._top
        index, names = top.CharStrings.charStringsIndex, top.charset
        # Where glyphs have names, an accented letter may call any other by its name.
        offsets = index.offsets[: last + 2] if self._is_cid_keyed else index.offsets
        return {
            number: Glyph(
                self._table[index.offsetBase + start : index.offsetBase + end],
                metrics[number],
                (names[number], self._groups[top.FDSelect[number]] if self._is_cid_keyed else None),
            )
            for number, (start, end) in enumerate(pairwise(offsets))
            if end - start > len(_END) or number in wanted
        }

    def compile(self, glyphs: dict[int, Glyph]) -> bytes:
        top = self._top
        index = top.CharStrings.charStringsIndex
        index.items = [T2CharString(_END)] * len(index)
        # The gaps need names that no glyph has.
        taken = {glyph.details[0] for glyph in glyphs.values()}
        spare = (name for number in count(1) if (name := f"cid{number:05}") not in taken)
        top.charset = [glyphs[n].details[0] if n in glyphs else next(spare) for n in range(len(index))]
        top.CharStrings.charStrings = {name: number for number, name in enumerate(top.charset)}
        for number, (outline, _, (_, group)) in glyphs.items():
            index.items[number] = T2CharString(outline or _END)
            if isinstance(group, _Group):
                if group not in self._groups:
                    self._groups.append(group)
                    top.FDArray.append(group.dictionary)
                top.FDSelect[number] = self._groups.index(group)
        file = BytesIO()
        self._fonts.compile(file, SimpleNamespace(recalcBBoxes=False), isCFF2=False)
        return file.getvalue()


def _settings(dictionary: Any) -> str:
    private = dictionary.Private.rawDict if "Private" in dictionary.rawDict else {}
    return repr([dictionary.rawDict.get("FontMatrix"), {**private, "Subrs": None}])
