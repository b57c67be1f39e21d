"""Measures the main columns of page layouts in WeasyPrint's boxes."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from weasyprint.formatting_structure import boxes

from pagebinder.exchange.attributes import COLUMN, MARK, SIDE
from pagebinder.exchange.layout import Column


def measure_columns(root: Any, page_boxes: list[Any]) -> list[Column]:
    columns = root.findall(f".//*[@{COLUMN}]")
    if not columns:
        return []
    # By element: its outermost box on each of its pages.
    pieces: dict[Any, dict[int, Any]] = defaultdict(dict)
    for number, page_box in enumerate(page_boxes):
        for box in page_box.descendants(placeholders=True):
            if box.element is not None and (COLUMN in box.element.attrib or SIDE in box.element.attrib):
                pieces[box.element].setdefault(number, box)
    found = []
    for column in columns:
        marks = [int(element.get(MARK)) for element in column.iterfind(f".//*[@{MARK}]")]
        if marks and (own := pieces.get(column)):
            inside = set(column.iter())
            sides = [
                side for element, side in pieces.items() if SIDE in element.attrib and element not in inside
            ]
            flanked = max((page for side in sides for page in _pages_beside(side, own)), default=-1)
            width = max(box.border_width() for box in own.values())
            # Fitting puts a float into the flow if the document ends before it does.
            is_unsteady = not all(box.is_floated() for box in own.values())
            found.append(Column(marks[0], marks[-1], width, flanked, is_unsteady))
    return found


def _pages_beside(side: dict[int, Any], column: dict[int, Any]) -> Iterator[int]:
    """Yields the pages on which a side has content above the column's end."""
    for number, box in side.items():
        content = (
            b for b in box.descendants(placeholders=True) if isinstance(b, boxes.TextBox | boxes.ReplacedBox)
        )
        if number < max(column) and any(True for _ in content):
            yield number
