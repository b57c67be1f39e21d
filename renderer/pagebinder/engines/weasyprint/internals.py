"""Everything that is read from WeasyPrint's internals. pyproject.toml bounds its version for such files."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from weasyprint import DEFAULT_OPTIONS, Document
from weasyprint.formatting_structure import boxes
from weasyprint.layout.preferred import table_cell_min_max_content_width

from pagebinder.engines.weasyprint.columns import measure_columns
from pagebinder.engines.weasyprint.fitting import WindowFitter
from pagebinder.engines.weasyprint.marks import add_marks, overlook_line_marks, text_of
from pagebinder.engines.weasyprint.zoom import apply_zooms
from pagebinder.exchange.attributes import REOPENED, ROW, RUNNING, WIDEST_ROW
from pagebinder.exchange.layout import Assignment, Heading, Layout, Options, Page, Spot

_POINTS_PER_PIXEL = 0.75


class Rendered(NamedTuple):
    document: Any
    context: Any
    layout: Layout


def render(source: Any, options: Options) -> Rendered:
    """Lays a window out, and again for as long as that shows something to mend."""
    if source.etree_element.find(".//pb-line") is not None:
        overlook_line_marks()
    contexts = []
    fitter = WindowFitter(options.fit) if options.fit else None

    class Observed(Document):  # type: ignore[misc]
        @classmethod
        def _build_layout_context(cls, *arguments: Any) -> Any:
            contexts.append(super()._build_layout_context(*arguments))
            if fitter and fitter.zooms:
                apply_zooms(contexts[-1].style_for, source.etree_element, fitter.zooms)
            return contexts[-1]

    settings = {**DEFAULT_OPTIONS, "presentational_hints": True}
    released: set[Any] = set()
    while True:
        document = Observed._render(source, None, None, None, settings)
        context = contexts.pop()
        page_boxes = [page._page_box for page in document.pages]
        # WeasyPrint drops what overflows both a box's height and the page, as with `body { height: 100% }`.
        too_low = {e for page in page_boxes for e in _cut_short(page.children[0], context)} - released
        if not too_low and not (fitter and fitter.mend(page_boxes)):
            break
        released |= too_low
        for element in too_low:
            element.set("style", f"height:auto!important;{element.get('style', '')}")
    marks: dict[int, Spot] = {}
    for number, page_box in enumerate(page_boxes):
        add_marks(marks, page_box, number, context)
    pages = [_page(page, number, context) for number, page in enumerate(document.pages, 1)]
    if fitter:
        fitter.add_losses(page_boxes, pages)
    zooms = fitter.zooms if fitter else {}
    starts_left = page_boxes[0].page_type.side == "left"
    layout = Layout(
        pages,
        marks,
        starts_left,
        wider_rows=sorted(_wider_rows(context)),
        columns=measure_columns(source.etree_element, page_boxes),
        zooms=[
            zooms.get(element, 1) for element in source.etree_element.iter() if REOPENED in element.attrib
        ],
        texts={spot.page: text_of(page_boxes[spot.page]) for spot in marks.values() if spot.leads},
    )
    return Rendered(document, context, layout)


def _cut_short(box: Any, context: Any) -> Iterator[Any]:
    """The elements of fixed height that end here although their content does not."""
    children = [child for child in box.children if child.is_in_normal_flow()]
    is_fixed = box.style["height"] != "auto" and box.style["overflow"] == "visible"
    if is_fixed and children and "bottom" not in box.remove_decoration_sides:
        last = children[-1]
        is_broken = (
            last.resume_at
            if isinstance(last, boxes.LineBox)
            else "bottom" in getattr(last, "remove_decoration_sides", ())
        )
        blocks = [element for element in box.element if _is_block(context.style_for(element))]
        if is_broken or (
            blocks and all(child.element is not blocks[-1] for child in children) and last.element in blocks
        ):
            yield box.element
    for child in children:
        if isinstance(child, boxes.BlockBox):
            yield from _cut_short(child, context)


def _is_block(style: Any) -> bool:
    return bool(
        style
        and style["display"][0] == "block"
        and style["float"] == "none"
        and style["position"] in ("static", "relative")
    )


def _page(page: Any, number: int, context: Any) -> Page:
    def point(x: float, y: float) -> tuple[float, float]:
        return round(x * _POINTS_PER_PIXEL, 2), round((page.height - y) * _POINTS_PER_PIXEL, 2)

    kind = page._page_box.page_type
    opening = {name for box in _first_boxes(page._page_box) for name, _ in _strings_set_by(box)}
    return Page(
        width=page.width * _POINTS_PER_PIXEL,
        height=page.height * _POINTS_PER_PIXEL,
        name=kind.name or "",
        is_blank=kind.blank,
        opens_group=(kind.name, 0) in kind.groups,
        anchors={name: point(x, y) for name, (x, y, *_) in page.anchors.items()},
        headings=[
            Heading(level, label, *point(*position), state != "closed")
            for level, label, position, state in page.bookmarks
        ],
        strings=[
            Assignment(name, value, name in opening)
            for name, pages in context.string_set.items()
            for value in pages.get(number, ())
        ],
        running=[
            key
            for pages in context.running_elements.values()
            for box in pages.get(number, ())
            if (key := box.element.get(RUNNING))
        ],
    )


def _strings_set_by(box: Any) -> Any:
    return () if box.style["string_set"] == "none" else box.style["string_set"]


def _first_boxes(box: Any) -> Iterator[Any]:
    while box is not None:
        yield box
        box = next(iter(getattr(box, "children", ())), None)


def _wider_rows(context: Any) -> set[int]:
    """Finds the widest row of each column, where none of those taken as widest is as wide."""
    wider = set()
    for table, widths in context.tables.items():
        _, _, narrowest, widest, *_ = widths[False]
        guessed: list[tuple[Any, str | None]] = []
        known: list[tuple[Any, str | None]] = []
        for group in table.children:
            index = None
            for row in group.children:
                attributes = row.element.attrib if row.element is not None else {}
                index = None if WIDEST_ROW in attributes else attributes.get(ROW, index)
                (known if index is None else guessed).extend((cell, index) for cell in row.children)
        if not guessed:
            continue
        best: dict[tuple[int, int, int], tuple[float, str | None]] = defaultdict(lambda: (0, None))
        _measure(context, known, best)
        # Only a column that is wider than its widest rows needs its other cells measured again.
        outgrown = {
            column
            for column, found in enumerate(zip(narrowest, widest, strict=True))
            if any(width > best[column, 1, bound][0] + 1e-6 for bound, width in enumerate(found))
        }
        _measure(context, [(c, index) for c, index in guessed if c.grid_x in outgrown or c.colspan > 1], best)
        wider |= {int(index) for _, index in best.values() if index is not None}
    return wider


def _measure(
    context: Any,
    cells: list[tuple[Any, str | None]],
    best: dict[tuple[int, int, int], tuple[float, str | None]],
) -> None:
    for cell, index in cells:
        for bound, width in enumerate(table_cell_min_max_content_width(context, cell)):
            if width > best[cell.grid_x, cell.colspan, bound][0] + 1e-6:
                best[cell.grid_x, cell.colspan, bound] = (width, index)
