"""Lets WeasyPrint lay out a single page again, as it does for running elements and page counts.

Left alone, such a page forgets the footnotes, floats and grid rows that ran over into it, and gets those of
the page that was laid out last.
"""

from functools import cache
from typing import Any, NamedTuple

from weasyprint.formatting_structure import boxes
from weasyprint.layout import page

_remake_page = page.remake_page


class _Overflow(NamedTuple):
    """What the pages before leave to a page."""

    waiting_footnotes: list[Any]
    reported_footnotes: list[Any]
    floats: dict[Any, Any]
    grid_rows: list[dict[Any, Any]]


# By layout context and page index.
_overflows: dict[tuple[Any, int], _Overflow] = {}


def install() -> None:
    page.remake_page = _remake_with_overflow


def has_waiting_footnotes(context: Any, index: int) -> bool:
    """Whether footnotes ran over into a page, even if it passed them on to the next."""
    return bool(_overflows[context, index].reported_footnotes)


def _remake_with_overflow(index: int, context: Any, root_box: Any, html: Any) -> Any:
    grids = _grids(root_box)
    left = _overflows.setdefault((context, index), _overflow(context, grids))
    context.footnotes, context.reported_footnotes = [*left.waiting_footnotes], [*left.reported_footnotes]
    context.broken_out_of_flow = {**left.floats}
    for grid, rows in zip(grids, left.grid_rows, strict=True):
        # The grid's copies share this dictionary.
        grid.advancements.clear()
        grid.advancements.update(rows)
    for pages in context.running_elements.values():
        # WeasyPrint 70 lays a page out twice if it has new running elements, which only notes need.
        if not any(box.is_note() for found in pages.values() for box in found[:1]):
            pages.setdefault(index + 1, [])
    made = _remake_page(index, context, root_box, html)
    _overflows[context, index + 1] = _overflow(context, grids)
    return made


def _overflow(context: Any, grids: list[Any]) -> _Overflow:
    rows = [{**grid.advancements} for grid in grids]
    return _Overflow(
        [*context.footnotes], [*context.reported_footnotes], {**context.broken_out_of_flow}, rows
    )


@cache
def _grids(root_box: Any) -> list[Any]:
    return [box for box in root_box.descendants() if isinstance(box, boxes.GridContainerBox)]
