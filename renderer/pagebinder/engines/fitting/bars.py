"""Finds the fixed bars that would cover text, and has them printed once or given room."""

from math import ceil, inf

from pagebinder.engines.fitting.growing import FREE_HEIGHT, IN_FLOW
from pagebinder.engines.fitting.measures import Bar, Change, Measures, Patch
from pagebinder.exchange.markup import forced

# A line's box is a little larger than its letters.
_LEAST_OVERLAP = 3
# The share of a page that one bar may take from its text.
_MOST_ROOM = 0.3


def covering_bars(measures: Measures, *, fills_pages: bool) -> list[Bar]:
    """Finds the bars that cover a line.

    With `fills_pages`, text reaches the top and the bottom of some page, if not of one in this window.
    """
    lines = measures.lines
    if fills_pages:
        lines = [Patch(line.left, line.right, 0, inf, line.layer) for line in lines]
    lines = [*lines, *measures.lines_in_tables]
    return [bar for bar in measures.bars if any(_covers(bar, line) for line in lines)]


def with_room(bars: list[Bar], page_height: float) -> dict[int, Change]:
    """Keeps the text of every page clear of those bars that lie near its top or its bottom."""
    sides = {bar.id: _room(bar.patch, page_height) for bar in bars}
    rooms = {number: room for number, room in sides.items() if room[1] <= page_height * _MOST_ROOM}
    # Sorted, so that the largest room on each side wins.
    style = forced(";".join(f"padding-{side}:{ceil(room)}px" for side, room in sorted(rooms.values())))
    return {number: Change(number, page_style=style) for number in rooms}


def _room(bar: Patch, page_height: float) -> tuple[str, float]:
    return ("top", bar.bottom) if bar.top + bar.bottom < page_height else ("bottom", page_height - bar.top)


def unpinned(bar: Bar) -> Change:
    """Puts a bar into the flow, where it is printed once."""
    patch = bar.patch
    is_top_bar = patch.top < _LEAST_OVERLAP and patch.right - patch.left > patch.bottom - patch.top
    if bar.is_in_row and is_top_bar:
        # In the flow it would become a column. It stays where a browser first shows it.
        return Change(bar.id, forced("position:absolute"))
    return Change(bar.id, forced(f"{IN_FLOW};{FREE_HEIGHT};transform:none;overflow:visible"))


def _covers(bar: Bar, line: Patch) -> bool:
    patch = bar.patch
    across = min(patch.right, line.right) - max(patch.left, line.left)
    down = min(patch.bottom, line.bottom) - max(patch.top, line.top)
    # The margin layer lies over everything.
    return (bar.is_numbered or patch.layer > line.layer) and min(across, down) > _LEAST_OVERLAP
