"""Measures texts in the styles of a table's cells, and its rows, in a window that WeasyPrint has laid out."""

from collections.abc import Iterator
from typing import Any

from weasyprint.formatting_structure import boxes
from weasyprint.layout.block import avoid_page_break
from weasyprint.text.line_break import split_first_line, strut

from pagebinder.engines.interface import CellAt, CellBox, RowAt, RowBox, Texts
from pagebinder.engines.weasyprint.internals import Rendered
from pagebinder.exchange.attributes import FIRST_ROW, ROW
from pagebinder.exchange.rows import Cell, Room

_NO_CELL = CellBox(float("inf"), Cell(1, 0, 0, 0, 1, 1))


class WeasyPrintRuler:
    def __init__(self, root: Any, rendered: Rendered) -> None:
        self._context = rendered.context
        self._widest_rows = rendered.layout.wider_rows
        self._rows: dict[RowAt, Any] = {}
        for section in root.iter("tbody"):
            rows = section.findall("tr")
            for first, row in enumerate(rows):
                if block := row.get(ROW):
                    self._rows |= {RowAt(int(block), n): later for n, later in enumerate(rows[first:])}
        # By element, for rows and cells. Each row comes with its table and its page.
        self._cell_boxes: dict[Any, Any] = {}
        self._row_boxes: dict[Any, tuple[Any, Any, Any]] = {}
        for page in (page._page_box for page in rendered.document.pages):
            for table in (box for box in page.descendants() if isinstance(box, boxes.TableBox)):
                for row in (row for group in table.children for row in group.children):
                    self._row_boxes.setdefault(row.element, (row, table, page))
                    for cell in row.children:
                        self._cell_boxes.setdefault(cell.element, cell)

    def widest_rows(self) -> list[int]:
        return self._widest_rows

    def widths(self, asked: Texts, *, wraps: bool) -> list[list[float]]:
        found = []
        for at, texts in asked:
            if (place := self._text_in(at)) is None:
                found.append([0.0] * len(texts))
                continue
            _, sample, _ = place
            lines = (self._line_widths(sample, text, 0 if wraps else None) for text in texts)
            found.append([max(widths, default=0) / sample.style["font_size"] for widths in lines])
        return found

    def lines(self, asked: Texts) -> list[list[int]]:
        found = []
        for at, texts in asked:
            if (place := self._text_in(at)) is None:
                found.append([1] * len(texts))
                continue
            _, sample, block = place
            found.append([len(list(self._line_widths(sample, text, block.width))) for text in texts])
        return found

    def cells(self, asked: list[CellAt]) -> list[CellBox]:
        return [_cell_box(*place) if (place := self._text_in(at)) else _NO_CELL for at in asked]

    def rows(self) -> dict[RowAt, RowBox]:
        found = dict.fromkeys(self._rows, RowBox(0, may_break=False))
        for at, element in self._rows.items():
            if element in self._row_boxes:
                row, table, _ = self._row_boxes[element]
                rules = (box.style["break_inside"] for box in (row, *row.children))
                is_kept = any(avoid_page_break(rule, self._context) for rule in rules)
                found[at] = RowBox(row.height + _spacing(table), may_break=not is_kept)
        return found

    def room(self) -> Room:
        firsts = (found for element, found in self._row_boxes.items() if FIRST_ROW in element.attrib)
        row, table, page = next(firsts, (None, None, None))
        if row is None or table is None or page is None:
            return Room(0)
        footer = sum(group.height + _spacing(table) for group in table.children if group.is_footer)
        height = page.content_box_y() + page.height - row.position_y - footer
        titles = [cell for g in table.children if g.is_header for r in g.children[-1:] for cell in r.children]
        is_collapsed = table.style["border_collapse"] == "collapse"
        above_rest = max((cell.border_bottom_width for cell in titles if is_collapsed), default=0)
        return Room(height, _spacing(table), above_rest)

    def _text_in(self, at: CellAt) -> tuple[Any, Any, Any] | None:
        """Finds a cell's box, the box of its longest text, and the block that holds that."""
        row = self._rows.get(RowAt(at.block, at.row), ())
        cells = [element for element in row if element.tag in ("td", "th")][at.cell : at.cell + 1]
        if not cells or (cell := self._cell_boxes.get(cells[0])) is None:
            return None
        texts = [
            (cell, text, block)
            for block in cell.descendants()
            for line in getattr(block, "children", ())
            if isinstance(line, boxes.LineBox)
            for text in line.descendants()
            if isinstance(text, boxes.TextBox) and text.style["font_size"]
        ]
        return max(texts, key=lambda place: len(place[1].text), default=None)

    def _line_widths(self, sample: Any, text: str, room: float | None) -> Iterator[float]:
        if not text:
            return
        box = sample.copy_with_text(text)
        box.process_whitespace()
        box.process_text_transform()
        rest = box.text.encode()
        # As for a line box, which allows for the rounding of floats.
        limit = room and room * (1 + 1e-9)
        while rest:
            _, _, end, width, *_ = split_first_line(
                rest.decode(), box.style, self._context, limit, 0, minimum=room == 0
            )
            yield width
            rest = rest[end:].lstrip(b" ") if end else b""


def _cell_box(cell: Any, text: Any, block: Any) -> CellBox:
    style = block.style
    # The box's own padding has grown to align it.
    top, bottom = (
        getattr(cell.style[f"padding_{side}"], "value", 0) + getattr(cell, f"border_{side}_width")
        for side in ("top", "bottom")
    )
    line_height = max(strut(style)[0], strut(text.style)[0])
    line = Cell(1, line_height, top, bottom, style["orphans"], style["widows"])
    return CellBox(block.width / text.style["font_size"], line)


def _spacing(table: Any) -> float:
    return 0 if table.style["border_collapse"] == "collapse" else float(table.style["border_spacing"][1])
