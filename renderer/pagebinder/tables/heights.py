"""Works out the height of each row from the lines of its cells. The engine lays out one row of each shape."""

import re
from collections import Counter
from itertools import repeat
from typing import NamedTuple

from msgspec.structs import replace

from pagebinder.engines.interface import CellAt, RowAt, Ruler
from pagebinder.exchange.rows import Cell, Heights, Row
from pagebinder.tables.cells import Kind, Pattern, Slot

# A text that is estimated at less of its cell's width than this is on one line.
_SURELY_FITTING = 0.9
_ONE_WORD = re.compile(r"[\w.,]*", re.ASCII)
# From here on, letters may come from another font, with higher lines.
_OTHER_SCRIPTS = "\u0530"


class Text(NamedTuple):
    lines: int
    has_other_script: bool = False


_ONE_LINE = Text(1)


class Lines(NamedTuple):
    """What has been counted for one kind of cell."""

    # A cell of one line.
    cell: Cell
    # The texts that are not simply one line.
    texts: dict[str, Text]


class Shape(NamedTuple):
    """What the rows of one height have in common."""

    kinds: tuple[Kind, ...]
    # Of its tallest cell that spans no rows.
    content_height: float
    # Whatever else may count.
    details: tuple[object, ...]


def count_lines(styles: dict[Kind, CellAt], estimates: list[dict[str, float]], ruler: Ruler) -> list[Lines]:
    """Has the engine break the texts that may not fit on one line. Its table must have the final widths."""
    boxes = ruler.cells(list(styles.values()))
    doubtful = [_may_wrap(widths, box.width) for widths, box in zip(estimates, boxes, strict=True)]
    counted = ruler.lines(list(zip(styles.values(), doubtful, strict=True)))
    found = []
    for kind, box, asked, counts in zip(styles, boxes, doubtful, counted, strict=True):
        texts = dict(zip(asked, map(Text, counts), strict=True)) | {"": Text(0)}
        for text in (text for text in kind.texts if not text.isascii() and max(text) >= _OTHER_SCRIPTS):
            texts[text] = texts.get(text, _ONE_LINE)._replace(has_other_script=True)
        found.append(Lines(box.line, texts))
    return found


def _may_wrap(widths: dict[str, float], room: float) -> list[str]:
    near = (text for text, width in widths.items() if width > room * _SURELY_FITTING or "\n" in text)
    # A column is often just as wide as its numbers.
    return [text for text in near if widths[text] > room / _SURELY_FITTING or not _ONE_WORD.fullmatch(text)]


class Shapes:
    """The rows of a table, sorted by shape."""

    def __init__(self, patterns: list[Pattern], lines: dict[Kind, Lines]) -> None:
        self._lines = lines
        # By shape and cells: a number.
        self._variants: dict[tuple[Shape, tuple[Cell, ...]], int] = {}
        self._examples: dict[Shape, RowAt] = {}
        self._counts: Counter[Shape] = Counter()
        self._blocks: list[tuple[int, ...]] = [()] * sum(len(pattern.blocks) for pattern in patterns)
        for pattern in patterns:
            self._add(pattern)

    def examples(self) -> list[int]:
        """Lists blocks that together have a row of each shape, those with the most frequent first."""
        return list(dict.fromkeys(self._examples[shape].block for shape, _ in self._counts.most_common()))

    def heights(self, ruler: Ruler, *, has_all_styles: bool) -> Heights:
        """Reads the examples from a ruler. A shape that it lacks goes by the most frequent one."""
        laid_out = ruler.rows()
        known = {shape: laid_out[at] for shape, at in self._examples.items() if at in laid_out}
        usual = max(known, key=self._counts.__getitem__, default=None)
        rows = []
        for shape, cells in self._variants:
            like = shape if shape in known else usual
            height, may_break = known[like] if like else (0, False)
            height += shape.content_height - (like.content_height if like else 0)
            rows.append(Row(height, cells if may_break else ()))
        return Heights(ruler.room(), rows, self._blocks, has_all_styles and len(known) == len(self._examples))

    def _add(self, pattern: Pattern) -> None:
        columns = [self._texts_in(slot, len(pattern.blocks)) for row in pattern.rows for slot in row]
        contents = list(zip(*columns, strict=True)) or [()] * len(pattern.blocks)
        counts = Counter(contents)
        variants = {
            content: self._variants_of(pattern, content, block, counts[content])
            for content, block in dict(zip(contents, pattern.blocks, strict=True)).items()
        }
        for block, content in zip(pattern.blocks, contents, strict=True):
            self._blocks[block] = variants[content]

    def _texts_in(self, slot: Slot, count: int) -> list[Text]:
        counted = self._lines[slot.kind].texts
        paragraphs = [list(map(counted.get, texts, repeat(_ONE_LINE))) for texts in slot.paragraphs]
        if len(paragraphs) == 1:
            return paragraphs[0]
        cells = zip(repeat(Text(0), count), *paragraphs, strict=True)
        return [Text(sum(t.lines for t in own), any(t.has_other_script for t in own)) for own in cells]

    def _variants_of(
        self, pattern: Pattern, content: tuple[Text, ...], block: int, count: int
    ) -> tuple[int, ...]:
        texts = iter(content)
        rows = [[(slot, next(texts)) for slot in row] for row in pattern.rows]
        shapes = [self._shape(row) for row in rows]
        spanning = (self._height(slot, text) for row in rows for slot, text in row if slot.spans_rows)
        if max(spanning, default=0) > sum(shape.content_height for shape in shapes[:2]):
            # It may stretch the rows that it spans.
            shapes = [s._replace(details=(s.details, n, content)) for n, s in enumerate(shapes)]
        numbers = []
        for number, (row, shape) in enumerate(zip(rows, shapes, strict=True)):
            self._examples.setdefault(shape, RowAt(block, number))
            self._counts[shape] += count
            cells = (replace(self._lines[s.kind].cell, lines=text.lines) for s, text in row if text.lines)
            variant = (shape, tuple(dict.fromkeys(cells)))
            numbers.append(self._variants.setdefault(variant, len(self._variants)))
        return tuple(numbers)

    def _shape(self, row: list[tuple[Slot, Text]]) -> Shape:
        own = [(self._height(slot, text), slot.kind, text) for slot, text in row if not slot.spans_rows]
        height, kind, text = max(own, key=lambda cell: cell[0], default=(0, None, Text(0)))
        other_script = max((text.lines for *_, text in own if text.has_other_script), default=0)
        return Shape(tuple(kind for _, kind, _ in own), height, (text.lines > 1 and kind, other_script))

    def _height(self, slot: Slot, text: Text) -> float:
        return self._lines[slot.kind].cell.line_height * text.lines
