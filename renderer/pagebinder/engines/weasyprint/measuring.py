"""Measures WeasyPrint's laid-out pages for engines/fitting/. It reads WeasyPrint's internals."""

import re
from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace
from weasyprint.formatting_structure import boxes

from pagebinder.engines.fitting.measures import LONG_WORD, Box, Overflow, PageEdges, Text, label

_FIELDS = ("input", "textarea", "select")
_OVERFLOWS: dict[str, Overflow] = {"visible": "visible", "auto": "scroll", "scroll": "scroll"}
_NO_BOX = (boxes.LineBox, boxes.InlineBox, boxes.TableRowGroupBox, boxes.TableRowBox)
_KEEPING_LINES = ("pre", "pre-wrap", "break-spaces")
# A line's box is taller than its letters, by up to this share of the font size.
_LEADING = 0.4


class Elements:
    """Numbers the elements that are measured, and remembers how far each is scaled."""

    def __init__(self) -> None:
        self.listed: list[Any] = []
        self.zooms: dict[Any, float] = {}
        self._ids: dict[Any, int] = {}

    def id_of(self, element: Any) -> int:
        if element not in self._ids:
            self._ids[element] = len(self.listed)
            self.listed.append(element)
        return self._ids[element]


class PageMeasurer:
    def __init__(self, page_box: Any, elements: Elements, *, is_last: bool) -> None:
        self._page_box = page_box
        self._is_last = is_last
        self._elements = elements
        self._left, self._top = page_box.content_box_x(), page_box.content_box_y()
        self._is_mirrored = page_box.children[0].style["direction"] == "rtl"
        paper_right = self.span(0, page_box.margin_width())[1]
        self.edges = PageEdges(page_box.width, paper_right, page_box.height)
        self.fixed: list[Any] = []

    def span(self, x: float, width: float) -> tuple[float, float]:
        """The left and right of something that starts at WeasyPrint's `x`."""
        left = x - self._left
        if self._is_mirrored:
            left = self._page_box.width - left - width
        return left, left + width

    def rectangle(self, box: Any) -> tuple[float, float, float, float]:
        """Its left, right, top and bottom."""
        top = box.border_box_y() - self._top
        return *self.span(box.border_box_x(), box.border_width()), top, top + box.border_height()

    def measure(self) -> Box | None:
        """The tree of what overflows on this page, if anything does."""
        root = self._measure(self._page_box.children[0], self.edges.right, 1)
        if root:
            # WeasyPrint has moved the root's `overflow` to the page.
            root.overflow_x = "hidden" if self._page_box.style["overflow"] == "hidden" else "visible"
        return root

    def _measure(self, box: Any, edge: float, zoom: float, *, is_wanted: bool = False) -> Box | None:
        style = box.style
        if style["position"] == "fixed":
            self.fixed.append(box)
        if style["transform"]:
            # Its place is worked out only when it is drawn.
            return None
        zoom *= self._elements.zooms.get(box.element, 1)
        _, right, _, bottom = self.rectangle(box)
        if _is_rest_of_float(box) and right > self.edges.paper_right + 1:
            # Like one that is dropped, it is put back into the flow. Scaling would shrink the whole page.
            return replace(
                self._describe(box, zoom), left=0, right=self.edges.right, is_unbroken=True, is_shifted=False
            )
        texts: list[Any] = []
        inner: list[Any] = []
        _sort_content(box, box.element, texts, inner)
        own_edge = min(right, self.edges.right)
        children = [found for child in inner if (found := self._measure(child, own_edge, zoom))]
        text_right = max(map(self._text_right, texts), default=0)
        padding = box.padding_left if self._is_mirrored else box.padding_right
        is_dropped = self._is_dropped(box)
        clips = style["overflow"] != "visible" or box.element_tag in _FIELDS
        is_too_low = clips and self._is_too_low(box)
        is_too_tall = bottom > self.edges.height + 1 and box.is_monolithic()
        sticks_out = right > edge + 1
        if not (
            is_wanted
            or is_dropped
            or children
            or sticks_out
            or is_too_low
            or is_too_tall
            or text_right > right - padding + 1
        ):
            return None
        has_panes = any(child.position != "flow" for child in children)
        if sticks_out or has_panes or items_of(box):
            # The fitter compares what overflows with its siblings.
            known = {child.id for child in children}
            others = (
                c for c in inner if not box.is_table_wrapper and self._elements.id_of(c.element) not in known
            )
            children += filter(None, (self._measure(c, own_edge, zoom, is_wanted=True) for c in others))
        found = self._describe(box, zoom)
        found.children, found.text_right, found.is_too_low = children, text_right, is_too_low
        found.is_unbroken = is_too_tall and self._has_text_below(box, self._top + self.edges.height)
        if is_dropped and box.is_floated():
            found.is_unbroken = True
        elif is_dropped:
            found.is_too_low, found.overflow_y = True, "scroll"
        if text_right > found.inner_right:
            found.unwrapped = self._texts(t for t in texts if t.style["white_space"] in ("pre", "nowrap"))
        if found.kind == "table" and sticks_out:
            found.breakable = self._texts(_breakable(box))
        return found

    def _describe(self, box: Any, zoom: float) -> Box:
        style, element = box.style, box.element
        left, right, top, bottom = self.rectangle(box)
        content = [b for b in _drawn(box) if isinstance(b, boxes.ReplacedBox) or b.text.strip()]
        sizes = [b.style["font_size"] for b in content if len(getattr(b, "text", "").strip()) >= 3]
        overflow = "visible" if box.is_table_wrapper else _OVERFLOWS.get(style["overflow"], "hidden")
        content_right = max((self.rectangle(b)[1] for b in content), default=0)
        is_pinned = box.is_absolutely_positioned() and "auto" not in (style["top"], style["bottom"])
        is_offset = style["position"] == "relative" and (style["left"], style["right"]) != ("auto", "auto")
        is_offset = is_offset or _is_rest_of_float(box)
        return Box(
            id=self._elements.id_of(element),
            name=label(element.tag.rpartition("}")[2], element.attrib),
            kind=_kind(box),
            page=self.edges,
            left=left,
            right=right,
            top=top,
            bottom=bottom,
            inner_right=self.span(box.content_box_x(), box.width)[1],
            text_right=0,
            content_right=content_right if overflow == "visible" else min(content_right, right),
            has_content=bool(content),
            is_too_low=False,
            overflow_x=overflow,
            overflow_y=overflow,
            position=style["position"] if box.is_absolutely_positioned() else "flow",
            is_shifted=is_offset or any(_amount(style[side]) < 0 for side in ("margin_left", "margin_right")),
            has_set_width=any(_is_length(style[name]) for name in ("width", "min_width")),
            has_set_height=style["height"] != "auto" or _amount(style["max_height"]) < 1e9 or is_pinned,
            hides_on_purpose=_hides_on_purpose(box),
            items=items_of(box),
            keeps_lines=style["white_space"] in _KEEPING_LINES,
            font_size=style["font_size"],
            smallest_font_size=min(sizes, default=0),
            zoom=zoom,
        )

    def _text_right(self, text: Any) -> float:
        """Where a text ends. White space at the end of a line may hang out of its box."""
        width = text.width
        if text.text.endswith((" ", "\t")):
            width *= len(text.text.rstrip()) / len(text.text)
        return self.span(text.position_x, width)[1] if width else 0

    def _is_dropped(self, box: Any) -> bool:
        """Whether it is out of the flow and goes on beyond this page, where WeasyPrint will not follow it."""
        ends_here = self._is_last or box.style["position"] == "fixed"
        return bool(ends_here and not box.is_in_normal_flow() and "bottom" in box.remove_decoration_sides)

    def _is_too_low(self, box: Any) -> bool:
        return self._has_text_below(box, box.padding_box_y() + box.padding_height())

    @staticmethod
    def _has_text_below(box: Any, bottom: float) -> bool:
        texts = (b for b in _drawn(box, only_in_flow=True) if isinstance(b, boxes.TextBox) and b.text.strip())
        return any(t.position_y + t.margin_height() > bottom + _LEADING * t.style["font_size"] for t in texts)

    def _texts(self, found: Iterator[Any]) -> list[Text]:
        keeps = {box.element: box.style["white_space"] in _KEEPING_LINES for box in found}
        return [Text(self._elements.id_of(element), keeps_lines) for element, keeps_lines in keeps.items()]


def _is_rest_of_float(box: Any) -> bool:
    """Such a box keeps the place that it had on the page before, which may have been wider."""
    return bool(box.is_floated() and "top" in box.remove_decoration_sides)


def _sort_content(box: Any, element: Any, texts: list[Any], inner: list[Any]) -> None:
    """Sorts what is in an element's box into its own texts and the boxes of other elements."""
    for child in getattr(box, "children", ()):
        if type(child) is boxes.TextBox:
            texts.append(child)
            continue
        child = getattr(child, "_box", child)
        if "::" in child.element_tag and (child.is_absolutely_positioned() or child.is_floated()):
            continue
        if child.element is element or isinstance(child, _NO_BOX) or "::" in child.element_tag:
            if not child.is_leader:
                _sort_content(child, element, texts, inner)
        else:
            inner.append(child)


def _drawn(box: Any, *, only_in_flow: bool = False) -> Iterator[Any]:
    """The texts and pictures in a box. With `only_in_flow`, not those that are positioned or clipped."""
    if isinstance(box, boxes.TextBox | boxes.ReplacedBox) and box.style["visibility"] == "visible":
        yield box
    for child in getattr(box, "children", ()):
        child = getattr(child, "_box", child)
        is_apart = child.is_absolutely_positioned() or child.style["overflow"] != "visible"
        if not (only_in_flow and is_apart and child.element is not box.element):
            yield from _drawn(child, only_in_flow=only_in_flow)


def _breakable(box: Any, in_code: bool = False) -> Iterator[Any]:
    """The code and the long words below a box, each with the block that holds it."""
    texts: list[Any] = []
    inner: list[Any] = []
    _sort_content(box, box.element, texts, inner)
    in_code = in_code or box.element_tag == "pre"
    wrapping = (text for text in texts if text.style["white_space"] not in ("pre", "nowrap"))
    if found := texts if in_code else [text for text in wrapping if re.search(LONG_WORD, text.text)]:
        yield from (box, *found)
    for child in inner:
        yield from _breakable(child, in_code)


def _hides_on_purpose(box: Any) -> bool:
    style = box.style
    if style["visibility"] != "visible" or style["opacity"] == 0:
        return True
    if style["overflow"] == "visible":
        return bool(style["clip"] and box.is_absolutely_positioned())
    width = 100 if getattr(style["text_indent"], "unit", "") == "%" else max(box.width, 1)
    is_indented_away = abs(_amount(style["text_indent"])) >= width
    return is_indented_away or style["text_overflow"] != "clip" or style["max_lines"] != "none"


def _kind(box: Any) -> Any:
    if isinstance(box, boxes.ReplacedBox):
        return "picture"
    if box.is_table_wrapper:
        return "table"
    if box.element_tag in _FIELDS:
        return "field"
    return "cell" if isinstance(box, boxes.TableCellBox) else "block"


def items_of(box: Any) -> Any:
    if isinstance(box, boxes.FlexContainerBox):
        return box.style["flex_direction"].partition("-")[0]
    return "grid" if isinstance(box, boxes.GridContainerBox) else ""


def _amount(value: Any) -> float:
    """The number of a computed length or percentage, and 0 for anything else."""
    return float(value.value) if hasattr(value, "unit") else 0


def _is_length(value: Any) -> bool:
    return getattr(value, "unit", None) == "px" and value.value > 0
