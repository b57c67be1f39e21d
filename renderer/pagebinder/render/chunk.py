"""Renders one chunk, window by window, each from a page start that the one before has found."""

from collections import Counter
from functools import partial
from pathlib import Path

from pagebinder.engines.interface import Draft
from pagebinder.engines.registry import open_engine
from pagebinder.exchange import progress
from pagebinder.exchange.assets import Assets
from pagebinder.exchange.flow import RESTART, ROWS_AHEAD
from pagebinder.exchange.layout import Layout, same_scale
from pagebinder.exchange.placeholders import fill
from pagebinder.exchange.task import CutPage, Report, Task, Window, rescaled
from pagebinder.exchange.window import overrun_end, window_html

_COMPARED_BLOCKS = 40
# Marks cost Chromium time, so only the end of a window gets them, unless no cut was found there.
_MARKED_PAGES = 8
# A window may grow this much to reach the chunk's end, and shrink this much to end at a forced break.
_STRETCH, _SQUEEZE = 1.25, 0.5
_MOST_SIDE_PAGES = 100
# With fewer blocks after a page, the window's end may have drawn lines off it, as `widows` does.
_BLOCKS_BEYOND_FULL_PAGE = 4


class ChunkRenderer:
    def __init__(self, task: Task, assets: Assets, out: Path, *, shrink: int, overlaps: bool) -> None:
        """Prepares the chunk. With `overlaps`, a window's PDF is written while the next is laid out."""
        self._task = task
        self._flow = task.flow
        self._assets = assets
        self._out = out
        self._overlaps = overlaps
        self._engine = open_engine(task.options.engine)
        self._weights = task.flow.running_weights()
        self._wanted = self._size = task.window_size.pages / 2**shrink
        self._scale = task.scale
        # The throwaway pages that a main column needs, for what stands beside it to end.
        self._side_pages = 0
        self._writing: tuple[Draft, Window] | None = None

    def render(self, name: str) -> Report:
        """Renders all its windows. Its progress goes by `name`."""
        task = self._task
        windows: list[Window] = []
        position, is_odd, growth = task.start, task.is_odd, 1
        setbacks: Counter[int] = Counter()
        while position < task.stop:
            progress.chunk_has(name, sum(len(kept.pages) for kept in windows))
            end, goal = self._extent(position, self._size * growth)
            draft = self._lay_out(position, end, goal, is_odd, marks_all=growth > 1)
            if unsteady := self._unsteady(draft.layout, position, windows[-1] if windows else None):
                draft.finish()
                return Report(windows, unsteady)
            window = self._choose(draft.layout, position, end, goal)
            if windows and not self._continues(windows[-1], draft.layout):
                # The cut changed the page. Give it up, and go further next time.
                draft.finish()
                self._flow.blocks[position].can_cut = False
                previous = windows.pop()
                position, is_odd = previous.start, previous.is_odd
                setbacks[position] += 1
                growth = 2 ** setbacks[position]
            elif window is None:
                draft.finish()
                if end == self._flow.end:
                    break
                growth *= 2
            else:
                self._save(draft, window, number=len(windows))
                windows.append(window)
                self._learn(window)
                if end == self._flow.end and goal is not None and self._flow.blocks[goal].is_row:
                    # It has seen all that the task holds, and no later page starts with a row.
                    break
                position, is_odd, growth = window.end, window.is_odd != bool(len(window.pages) % 2), 1
        self._finish_writing()
        return Report(windows)

    def _extent(self, start: int, size: float) -> tuple[int, int | None]:
        """How far to lay out, and the block that is expected to start a page there."""
        flow, stop, weights = self._flow, self._task.stop, self._weights
        if weights[stop] - weights[start] <= size * _STRETCH:
            return flow.end, stop
        end = flow.advance(start, weight=size)
        for index in range(min(end, stop - 1), start, -1):
            if weights[index] - weights[start] < size * _SQUEEZE:
                break
            if flow.starts_forced_page(index):
                return overrun_end(flow, index), index
        end = flow.advance(end, pages=1.5)
        return (flow.end, stop) if end >= stop else (end, None)

    def _lay_out(self, start: int, end: int, goal: int | None, is_odd: bool, *, marks_all: bool) -> Draft:
        flow = self._flow
        if (
            goal is not None
            and (flow.blocks[goal].forced or (goal == flow.end and flow.has_end))
            and not marks_all
        ):
            first_marked = goal - 1
        else:
            first_marked = start if marks_all else flow.retreat(end, pages=_MARKED_PAGES)
        marked = {*range(start, start + _COMPARED_BLOCKS), *range(max(first_marked, start), end)}
        draft = self._draft_on_side(start, end, marked, is_odd)
        flanked = draft.layout.flanked_pages(start) if start in draft.layout.marks else 0
        if 0 < flanked <= _MOST_SIDE_PAGES - self._side_pages:
            draft.finish()
            self._side_pages += flanked
            draft = self._draft_on_side(start, end, marked, is_odd)
        self._finish_writing()
        return draft

    def _draft_on_side(self, start: int, end: int, marked: set[int], is_odd: bool) -> Draft:
        """Lays a window out so that it starts on a left or a right page, as it does in the whole."""
        flow = self._flow
        write = partial(window_html, flow, start, side_pages=self._side_pages)
        extra_page = False
        if flow.needs_side and not (start == 0 and flow.has_beginning):
            probe = self._engine_draft(write(flow.first_content_end(start), {start}))
            probe.finish()
            spot = probe.layout.marks.get(start)
            extra_page = spot is not None and bool(spot.page % 2) != is_odd
        return self._engine_draft(write(end, marked, extra_page=extra_page))

    def _engine_draft(self, html: str) -> Draft:
        task = self._task
        html = fill(html, task.references, task.unknown_number)
        return self._engine.lay_out(html, task.options, self._assets, self._scale)

    def _unsteady(self, layout: Layout, start: int, previous: Window | None) -> tuple[int, int] | None:
        """Finds a container that may still be cut, although this window shows that it must not be."""
        flow = self._flow
        found = [(c.first, layout.columns_around(c.first).index(c)) for c in layout.columns if c.is_unsteady]
        if start in layout.marks:
            around = enumerate(layout.columns_around(start))
            found += [(start, depth) for depth, c in around if c.flanked_until >= layout.marks[start].page]
        containers = [(block, flow.columns_around(block)[depth]) for block, depth in found]
        if previous and previous.exit and not _is_void(previous, layout):
            entry = _cut_page(layout, start)
            if entry and (depth := previous.exit.unequal_column(entry)) is not None:
                containers.append((start, flow.columns_around(start)[depth]))
            if (
                scaled := rescaled(flow, (previous.start, previous.zooms), (start, layout.zooms))
            ) is not None:
                containers.append((start, scaled))
        for block, container in containers:
            if any(flow.blocks[index].can_cut for index in flow.blocks_in(container)):
                return block, flow.chain(flow.blocks[block].parent).index(container)
        return None

    def _continues(self, previous: Window, layout: Layout) -> bool:
        if _is_void(previous, layout):
            return previous.end in layout.marks
        entry = _cut_page(layout, previous.end)
        return previous.exit is not None and entry is not None and previous.exit.matches(entry)

    def _choose(self, layout: Layout, start: int, end: int, goal: int | None) -> Window | None:
        flow = self._flow
        is_beginning = start == 0 and flow.has_beginning
        if not is_beginning and start not in layout.marks:
            return None
        first_page = 0 if is_beginning else layout.marks[start].page
        if end == flow.end and (flow.has_end or flow.blocks[end].forced == RESTART) and goal == end:
            cut, end_page = end, len(layout.pages) if flow.has_end else layout.marks[end].page
        else:
            starts = [i for i in self._page_starts(layout) if i > start and layout.marks[i].page > first_page]
            if not starts:
                return None
            cut = next((index for index in starts if goal is not None and index >= goal), starts[-1])
            end_page = layout.marks[cut].page
        if flow.blocks[start].is_row and not flow.blocks[start].forced:
            # The break before a window's first row is forced, which would start a page group anew.
            layout.pages[first_page].opens_group = False
        return Window(
            start,
            cut,
            end,
            is_odd=bool(first_page % 2),
            starts_left=layout.starts_left,
            scale=layout.scale,
            pages=layout.pages[first_page:end_page],
            entry=_cut_page(layout, start),
            exit=_cut_page(layout, cut, may_get_more=self._may_reach_back(layout, cut, end)),
            spilled_anchors=layout.pages[end_page].anchors if end_page < len(layout.pages) else {},
            wider_rows=layout.wider_rows,
            row_starts=[
                (index, layout.marks[index].page - first_page)
                for index in self._page_starts(layout)
                if flow.blocks[index].is_row and start <= index <= cut
            ],
            body=layout.body,
            zooms=layout.zooms,
            first_in_file=first_page,
        )

    def _may_reach_back(self, layout: Layout, cut: int, end: int) -> bool:
        """Whether cuts are barred from the cut page to past the window, as by something positioned there."""
        if cut not in layout.marks:
            return False
        later = [index for index, spot in layout.marks.items() if spot.page > layout.marks[cut].page]
        return not any(self._flow.blocks[index].can_cut for index in (*later, end))

    def _page_starts(self, layout: Layout) -> list[int]:
        flow, marks = self._flow, layout.marks
        blocks = {index: flow.blocks[index] for index in marks if index < flow.end}
        last_page = max((marks[index].page for index in blocks), default=0)
        leaders = sorted(index for index in blocks if marks[index].leads and index - 1 in marks)
        # A row below the rest of a broken one stands lower than those right under the repeated header.
        highest: dict[int | None, float] = {}
        for index in leaders:
            table = flow.table_at(index)
            highest[table] = min(highest.get(table, marks[index].y), marks[index].y)
        starts = []
        for index in leaders:
            block, spot = blocks[index], marks[index]
            is_top_row = block.is_row and spot.y <= highest[flow.table_at(index)] and layout.guesses_rows
            # On the last page the window's own end may have pushed it there.
            is_far_from_end = spot.page < last_page or (
                index + ROWS_AHEAD - 1 in blocks and flow.is_amid_rows(index)
            )
            is_settled = is_far_from_end and (spot.opens_page or is_top_row)
            if block.can_cut and (block.forced or is_settled) and not layout.flanked_pages(index):
                starts.append(index)
        return starts

    def _save(self, draft: Draft, window: Window, number: int) -> None:
        printed = self._flow.references(self._flow.first_needed(window.start), window.laid_end)
        if not all(name in self._task.references for name in printed):
            # It shows blanks for page numbers, and will be rendered again.
            draft.finish()
            return
        window.file = f"{number}.pdf"
        pages = range(window.first_in_file, window.first_in_file + len(window.pages))
        window.first_in_file = draft.save(self._out / window.file, pages)
        self._writing = draft, window
        if not self._overlaps:
            self._finish_writing()

    def _finish_writing(self) -> None:
        if self._writing:
            draft, window = self._writing
            window.warnings, self._writing = draft.finish(), None

    def _learn(self, window: Window) -> None:
        if not same_scale(self._scale, window.scale):
            self._scale = min(self._scale, window.scale)
        weight = self._weights[window.end] - self._weights[window.start]
        size = self._wanted * weight / len(window.pages)
        if weight and (self._task.window_size.is_chosen or size < self._wanted):
            self._size = min(size, self._wanted * 4)


def _is_void(previous: Window, layout: Layout) -> bool:
    """Whether a new scale or a table's wider columns void the pages before. The merge orders them again."""
    return not same_scale(previous.scale, layout.scale) or bool(previous.wider_rows or layout.wider_rows)


def _cut_page(layout: Layout, cut: int, *, may_get_more: bool = False) -> CutPage | None:
    if cut not in layout.marks or layout.flanked_pages(cut):
        return None
    number = layout.marks[cut].page
    page = layout.pages[number]
    spots = {i: layout.marks.get(cut + i) for i in range(_COMPARED_BLOCKS)}
    blocks = {i: (spot.x, spot.y) for i, spot in spots.items() if spot is not None and spot.page == number}
    widths = tuple(column.width for column in layout.columns_around(cut))
    is_full = sum(spot.page > number for spot in layout.marks.values()) >= _BLOCKS_BEYOND_FULL_PAGE
    is_full = is_full and not may_get_more
    return CutPage(
        (page.width, page.height), page.name, blocks, widths, layout.texts.get(number, []), is_full
    )
