"""A running element makes WeasyPrint lay out single pages again. Left alone, such a page forgets the
footnotes and floats that ran over into it, and gets those of the page that was laid out last."""

from typing import Any

from weasyprint.layout import page

_remake_page = page.remake_page
# By layout context and page: what ran over into it.
_overflow: dict[tuple[Any, int], tuple[list[Any], dict[Any, Any]]] = {}


def install() -> None:
    page.remake_page = _remake_with_overflow


def _remake_with_overflow(index: int, context: Any, *rest: Any) -> Any:
    footnotes, floats = _overflow.get((context, index), ([], {}))
    context.reported_footnotes, context.broken_out_of_flow = [*footnotes], {**floats}
    made = _remake_page(index, context, *rest)
    _overflow[context, index + 1] = [*context.reported_footnotes], {**context.broken_out_of_flow}
    return made
