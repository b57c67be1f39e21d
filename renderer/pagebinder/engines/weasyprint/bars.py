"""Measures WeasyPrint's opaque fixed elements, and the lines that they might cover."""

from collections.abc import Iterator
from typing import Any

from weasyprint.draw.color import get_color
from weasyprint.formatting_structure import boxes

from pagebinder.engines.fitting.measures import (
    LEAST_OPACITY,
    MENU_LINKS,
    MOST_OF_A_BAR,
    Bar,
    Measures,
    Patch,
    label,
)
from pagebinder.engines.weasyprint.measuring import Elements, PageMeasurer, items_of
from pagebinder.exchange.attributes import NUMBERED

# Below any positioned box without a z-index.
_IN_FLOW = -0.5


def add_bars(measures: Measures, pages: list[tuple[Any, PageMeasurer]], elements: Elements) -> None:
    """Adds the bars that `PageMeasurer.measure` came across, and if there are any the lines of all pages."""
    fixed = {box.element: (box, page) for _, page in pages for box in page.fixed if _is_bar(box)}
    if not fixed:
        return
    order = {element: index for index, element in enumerate(pages[0][0].children[0].element.iter())}

    def layer(box: Any, below: float) -> float:
        """The layer of the outermost positioned box counts."""
        if box.style["position"] == "static" or below >= 1:
            return below
        z_index = 0 if box.style["z_index"] == "auto" else box.style["z_index"]
        return float(z_index + order.get(box.element, 0) / len(order) / 4)

    def lines(box: Any, page: PageMeasurer, at: float, in_table: bool) -> Iterator[tuple[Patch, bool]]:
        if isinstance(box, boxes.TextBox):
            if box.text.strip() and box.style["visibility"] == "visible" and box.element_tag != "pb-filler":
                yield Patch(*page.rectangle(box), at), in_table
        elif box.style["position"] != "fixed":
            children = getattr(box, "children", ())
            repeats = isinstance(box, boxes.TableBox) and any(g.is_header or g.is_footer for g in children)
            for child in children:
                yield from lines(getattr(child, "_box", child), page, layer(box, at), in_table or repeats)

    rows = (box for page, _ in pages for box in page.descendants() if items_of(box) == "row")
    in_rows = {child for box in rows for child in box.element}
    for element, (box, page) in fixed.items():
        left, right, top, bottom = page.rectangle(box)
        patch = Patch(left, right, top, min(bottom, page.edges.height), layer(box, _IN_FLOW))
        name = label(element.tag, element.attrib)
        is_numbered = NUMBERED in element.attrib
        measures.bars.append(Bar(elements.id_of(element), name, patch, element in in_rows, is_numbered))
    for page_box, page in pages:
        for patch, in_table in lines(page_box.children[0], page, _IN_FLOW, False):
            (measures.lines_in_tables if in_table else measures.lines).append(patch)


def _is_bar(box: Any) -> bool:
    is_menu = box.style["visibility"] == "visible" and len(box.element.findall(".//a[@href]")) >= MENU_LINKS
    return is_menu or _is_opaque(box, box)


def _is_opaque(box: Any, bar: Any) -> bool:
    style = box.style
    is_large = isinstance(box, boxes.ParentBox) and (
        box.border_width() >= MOST_OF_A_BAR * bar.border_width()
        and box.border_height() >= MOST_OF_A_BAR * bar.border_height()
    )
    is_drawn = style["visibility"] == "visible" or NUMBERED in bar.element.attrib
    if not is_large or style["opacity"] < LEAST_OPACITY or not is_drawn:
        return False
    has_gradient = any(kind.endswith("gradient") for kind, _ in style["background_image"])
    is_painted = has_gradient or get_color(style, "background_color").alpha >= LEAST_OPACITY
    return is_painted or any(_is_opaque(getattr(child, "_box", child), bar) for child in box.children)
