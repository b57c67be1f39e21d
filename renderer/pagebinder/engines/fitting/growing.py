"""Lets a box grow to its content, along with all that would hold it back."""

from collections.abc import Iterator

from pagebinder.engines.fitting.measures import Box, Change
from pagebinder.exchange.markup import forced

FREE_HEIGHT = "height:auto;max-height:none"
IN_FLOW = "position:relative;top:auto;right:auto;bottom:auto;left:auto"
# A box at least this share of the page's height stands for the browser's window.
_WINDOW_HIGH = 0.6


def is_window_high(box: Box) -> bool:
    return box.bottom - box.top >= _WINDOW_HIGH * box.page.height


def grow(lineage: list[Box]) -> Iterator[Change]:
    """Frees the height of the last box, and of its ancestors, which come before it."""
    for parent, box in zip([None, *lineage], lineage, strict=False):
        is_last = box is lineage[-1]
        styles = []
        if is_last or box.has_set_height:
            styles.append(FREE_HEIGHT)
        if box.has_set_height and not is_last and not is_window_high(box):
            styles.append(f"min-height:{_length(box, box.bottom - box.top)}")
        if is_last or box.overflow_y == "scroll":
            styles.append("overflow:visible")
        if parent and parent.items == "column":
            styles.append("flex-basis:auto;flex-shrink:0")
        if parent and box.position != "flow":
            styles.append(_unpinned(box, parent))
            if _is_main_pane(box):
                # What was pinned below it would now lie over its text.
                below = (b for b in parent.children if b.position == "absolute" and b.top >= box.bottom - 1)
                yield from (Change(sibling.id, forced(IN_FLOW)) for sibling in below)
        if styles:
            yield Change(box.id, forced(";".join(styles)))


def _unpinned(box: Box, parent: Box) -> str:
    """A main pane joins the flow where it stands. A side pane stays beside it, and is printed once."""
    if not _is_main_pane(box):
        return "position:absolute;bottom:auto"
    offsets = (box.top - parent.top, parent.right - box.right, 0, box.left - parent.left)
    margins = " ".join(_length(box, max(offset, 0)) for offset in offsets)
    return f"{IN_FLOW};width:auto;margin:{margins}"


def _is_main_pane(box: Box) -> bool:
    return box.right - box.left > box.page.right / 2 and is_window_high(box)


def _length(box: Box, printed: float) -> str:
    return f"{printed / box.zoom:.2f}px"
