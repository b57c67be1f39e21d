"""Reads from WeasyPrint's boxes where the marked blocks have landed, and what a page says."""

from typing import Any
from zlib import crc32

from weasyprint.formatting_structure import boxes
from weasyprint.layout import inline

from pagebinder.engines.weasyprint.remaking import has_waiting_footnotes
from pagebinder.exchange.attributes import COLUMN, MARK, SIDE
from pagebinder.exchange.layout import Spot

_HOLDING_BLOCKS = boxes.BlockBox | boxes.TableBox | boxes.TableRowGroupBox | boxes.FlexBox | boxes.GridBox
_split_inline_level = inline.split_inline_level


def overlook_line_marks() -> None:
    """Keeps a text after our mark at the start of its line, since only there is a long word broken."""

    def split(context: Any, box: Any, *arguments: Any) -> Any:
        *before, in_line, first_letter_style, first_line_style = arguments
        if type(box) is boxes.TextBox and len(in_line) == 1 and in_line[0][1].element_tag == "pb-line":
            in_line = []
        return _split_inline_level(context, box, *before, in_line, first_letter_style, first_line_style)

    inline.split_inline_level = split


def add_marks(marks: dict[int, Spot], page_box: Any, number: int, context: Any) -> None:
    is_empty = not has_waiting_footnotes(context, number)

    def note(box: Any, y: float) -> None:
        nonlocal is_empty
        mark = box.element.get(MARK) if box.element is not None else None
        if mark is not None and "::" not in box.element_tag and int(mark) not in marks:
            marks[int(mark)] = Spot(number, box.border_box_x(), y, is_empty, is_empty)
            is_empty = False

    def visit(box: Any) -> None:
        nonlocal is_empty
        attributes = box.element.attrib if box.element is not None else {}
        if isinstance(box, boxes.LineBox):
            first = box
            while first.element_tag != "pb-line" and getattr(first, "children", ()):
                first = first.children[0]
            if first.element_tag == "pb-line":
                note(first, box.position_y)
            is_empty = False
            return
        note(box, box.border_box_y())
        # How far a side reaches is measured with its column.
        if box.style["position"] == "fixed" or getattr(box, "is_header", False) or SIDE in attributes:
            return
        is_in_flow = box.is_in_normal_flow() or COLUMN in attributes
        box = getattr(box, "_box", box)
        if isinstance(box, _HOLDING_BLOCKS) and box.children and is_in_flow:
            for child in box.children:
                visit(child)
        else:
            is_empty = False

    for child in page_box.children[0].children:
        visit(child)


def text_of(page_box: Any) -> list[int]:
    """Sums up each piece of text on a page."""
    found = page_box.descendants(placeholders=True)
    return [crc32(box.text.encode(errors="replace")) for box in found if isinstance(box, boxes.TextBox)]
