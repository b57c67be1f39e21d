"""Finds the fixed bars that would cover text, and has them printed once instead."""

from math import inf

from pagebinder.engines.fitting.growing import FREE_HEIGHT, IN_FLOW
from pagebinder.engines.fitting.measures import Bar, Change, Measures, Patch
from pagebinder.exchange.markup import forced

# A line's box is a little larger than its letters.
_LEAST_OVERLAP = 3


def covering_bars(measures: Measures, *, fills_pages: bool) -> list[Bar]:
    """Finds the bars that cover a line.

    With `fills_pages`, text reaches the top and the bottom of some page, if not of one in this window.
    """
    lines = measures.lines
    if fills_pages:
        lines = [Patch(line.left, line.right, 0, inf, line.layer) for line in lines]
    lines = [*lines, *measures.lines_in_tables]
    return [bar for bar in measures.bars if any(_covers(bar.patch, line) for line in lines)]


def unpinned(bar: Bar) -> Change:
    """Puts a bar into the flow, where it is printed once."""
    patch = bar.patch
    is_top_bar = patch.top < _LEAST_OVERLAP and patch.right - patch.left > patch.bottom - patch.top
    if bar.is_in_row and is_top_bar:
        # In the flow it would become a column. It stays where a browser first shows it.
        return Change(bar.id, forced("position:absolute"))
    return Change(bar.id, forced(f"{IN_FLOW};{FREE_HEIGHT};transform:none;overflow:visible"))


def _covers(bar: Patch, line: Patch) -> bool:
    across = min(bar.right, line.right) - max(bar.left, line.left)
    down = min(bar.bottom, line.bottom) - max(bar.top, line.top)
    return bar.layer > line.layer and min(across, down) > _LEAST_OVERLAP
