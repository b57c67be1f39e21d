"""Predicts where the pages of a table start, from the heights of its rows."""

from collections.abc import Container, Iterator
from itertools import accumulate, islice, pairwise

from msgspec.structs import replace

from pagebinder.engines.traits import Traits
from pagebinder.exchange.rows import Cell, Heights, Row

# A table is shared out among chunks if it weighs as much as this many.
SHARED_FROM_CHUNKS = 1.5
# Far less than the 1/64 px that Chromium counts in.
_EXACT = 1e-3


class Paginator:
    """Blocks count from the table's first. `forced` are those at which the CSS starts a page."""

    def __init__(self, heights: Heights, forced: Container[int], engine: Traits) -> None:
        self._heights = heights
        self._forced = forced
        self._breaking = engine.rows
        self._room = heights.room.height
        self.has_broken_rows = False

    @property
    def is_even(self) -> bool:
        """Whether all rows have one height and one line, so that each page holds as many."""
        rows = self._heights.rows
        is_flat = all(cell.lines == 1 for row in rows for cell in row.cells)
        return is_flat and max(row.height for row in rows) - min(row.height for row in rows) < _EXACT

    def adjust_to(self, seen: list[tuple[int, int, int]]) -> float:
        """Takes the page height that best explains what was seen, and tells which share of it that does.

        Each stretch seen is a block that starts a page, a later one that does, and the pages between them.
        """
        filled = [self._height(first, end) for first, end, pages in seen if pages == 1]
        overfilled = [self._height(first, end + 1) for first, end, pages in seen if pages == 1]
        measured = self._heights.room.height
        rooms = [measured, max(filled, default=measured), min(overfilled, default=measured) - 2 * _EXACT]

        def explained(room: float) -> int:
            self._room = room
            return sum([*islice(self.starts(first), pages)][-1:] == [end] for first, end, pages in seen)

        best = max(sorted(rooms, key=lambda room: abs(room - measured)), key=explained)
        return explained(best) / len(seen) if seen else 1

    @property
    def is_as_measured(self) -> bool:
        return self._heights.is_complete and self._room == self._heights.room.height

    def starts(self, first: int) -> Iterator[int | None]:
        """Yields the block that starts each page after that of `first`, or None for a page inside a block."""
        rows, blocks = self._heights.rows, self._heights.blocks
        used = 0.0
        for index in range(first, len(blocks)):
            is_held = (
                self._breaking.avoids_along_rowspan and blocks[index] and not rows[blocks[index][0]].cells
            )
            is_moved = is_held and used + self._height(index, index + 1) > self._room + _EXACT
            if used and (is_moved or index in self._forced):
                used = 0
                yield index
            for place, number in enumerate(blocks[index]):
                row = rows[number]
                while used + row.height > self._room + _EXACT:
                    if rest := self._rest(row, self._room - self._heights.room.overhang - used):
                        row, self.has_broken_rows = rest, True
                    elif not used:
                        break
                    used = 0
                    yield index if row is rows[number] and not place else None
                used += row.height

    def _rest(self, row: Row, left: float) -> Row | None:
        """Breaks a row with this much of the page left. None if it moves to the next page whole."""
        kept = [self._lines_kept(cell, left) for cell in row.cells]
        cells = tuple(
            replace(cell, lines=cell.lines - count, top=0)
            for cell, count in zip(row.cells, kept, strict=True)
            if count < cell.lines
        )
        if not cells or not (any(kept) if self._breaking.lets_cells_wait else all(kept)):
            return None
        room = self._heights.room
        height = max(cell.lines * cell.line_height + cell.bottom for cell in cells)
        return Row(room.above_rest + height + room.spacing, cells)

    def _lines_kept(self, cell: Cell, left: float) -> int:
        room = left - cell.top + _EXACT
        if cell.lines * cell.line_height + cell.bottom <= room:
            return cell.lines
        fitting = int(room // cell.line_height) if cell.line_height else 0
        most = cell.lines - cell.widows
        # Not if only its padding is over the edge.
        if self._breaking.gives_up_widows and fitting < cell.lines:
            most = max(most, cell.orphans)
        count = min(fitting, most)
        return count if count >= cell.orphans else 0

    def _height(self, first: int, end: int) -> float:
        return sum(map(self._heights.of_block, self._heights.blocks[first:end]))


def blocks_filling(heights: Heights, pages: float) -> int:
    """Counts the table's first blocks that together are higher than so many pages."""
    totals = accumulate(map(heights.of_block, heights.blocks))
    limit = pages * heights.room.height
    return next((count for count, total in enumerate(totals, 1) if total > limit), len(heights.blocks))


def stretches(starts: list[tuple[int, int]]) -> list[tuple[int, int, int]]:
    """Turns blocks that start pages, each with its page, into the stretches between them."""
    return [(first, end, page - before) for (first, before), (end, page) in pairwise(starts)]
