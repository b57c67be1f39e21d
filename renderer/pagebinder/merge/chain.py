"""Chains rendered windows from the first block to the last, and orders chunks for the gaps.

A chunk is rendered on assumptions: where it starts, left or right, the scale, column widths and the page
numbers that it prints. Each round checks them against what the chunks have reported.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from pagebinder.contract.errors import ConversionError, Reason
from pagebinder.contract.steps import MAX_ROUNDS
from pagebinder.engines.traits import Traits
from pagebinder.exchange.findings import Findings, Order
from pagebinder.exchange.flow import RESTART, SIDES, Flow
from pagebinder.exchange.layout import same_scale
from pagebinder.exchange.task import Report, Window, rescaled
from pagebinder.exchange.window import overrun_end
from pagebinder.merge.predictions import Predictor, Stretch
from pagebinder.tables.pages import SHARED_FROM_CHUNKS, blocks_filling, stretches

# A sample of a table should hold a full page. It grows if none of its pages starts with a whole row.
_SAMPLE_PAGES = (2.2, 6, 18)
_TELLING_WINDOWS = 8
# Over all rounds. Each chunk is a Job.
MOST_CHUNKS = 200


@dataclass(frozen=True)
class Placed:
    order: Order
    window: Window
    folder: Path
    offset: int

    @property
    def start(self) -> int:
        return self.offset + self.window.start

    @property
    def end(self) -> int:
        return self.offset + self.window.end


class _Gap(NamedTuple):
    """A stretch that has to be ordered."""

    # Where each of its chunks ends.
    stops: list[int]
    # Where the walk goes on, and how many pages are expected before that.
    end: int
    pages: int = 0


def unsettled() -> ConversionError:
    return ConversionError(
        Reason.RENDER_FAILED, "the page breaks did not settle: set chunking.enabled to false"
    )


class ChainBuilder:
    def __init__(
        self, flow: Flow, findings: Findings, boundaries: list[int], chunk_limit: float, engine: Traits
    ) -> None:
        self._predictor = Predictor(flow, findings, engine, chunk_limit)
        self._flow = flow
        self._findings = findings
        self._boundaries = boundaries
        self._limit = chunk_limit
        self._weights = flow.running_weights()
        self._starting_at: dict[int, list[Placed]] = defaultdict(list)
        self._answered: list[Order] = []
        self._rows: dict[int, list[int]] = defaultdict(list)
        for index in range(flow.end):
            if (table := flow.table_at(index)) is not None:
                self._rows[table].append(index)
        for index in findings.bad_cuts:
            flow.blocks[index].can_cut = False
        for container in list(findings.whole_containers):
            self._keep_whole(container)
        if findings.is_whole_for_scale:
            self._give_up_all_cuts()

    def learn(self, reports: Mapping[str, tuple[Path, Report]]) -> None:
        findings = self._findings
        answers = ((order, *answer) for key, answer in reports.items() for order in findings.orders[key])
        for order, folder, report in answers:
            offset = self._flow.first_needed(order.start)
            placed = [Placed(order, window, folder, offset) for window in report.windows]
            for scale in (window.scale for window in report.windows):
                if scale < findings.scale and not same_scale(scale, findings.scale):
                    self._shrink_to(scale)
            if report.unsteady is None:
                self._answered.append(order)
                if order.stop not in (*findings.missed_stops, *(window.end for window in placed)):
                    findings.missed_stops.append(order.stop)
            else:
                block, depth = report.unsteady
                self._keep_whole(self._flow.chain(self._flow.blocks[offset + block].parent)[depth])
            for window in placed:
                self._starting_at[window.start].insert(0, window)
                for row in window.window.wider_rows:
                    if (table := self._flow.table_at(offset + row)) is not None:
                        findings.widest_rows[table] = sorted({*findings.widest_rows[table], offset + row})

    def walk(self) -> tuple[list[Placed], list[Order]]:
        """Chains the windows that hold so far, and orders the rest. With no orders, they are the document."""
        chain: list[Placed] = []
        orders: list[Order] = []
        position, is_odd = 0, False
        while position < self._flow.end:
            previous = chain[-1] if chain and chain[-1].end == position else None
            usable = [window for window in self._starting_at[position] if self._is_usable(window)]
            current = next((window for window in usable if self._is_current(window, is_odd)), None)
            if current is None:
                gap = self._redo(usable[0], is_odd) if usable else self._explore(position, is_odd, chain)
                orders += [
                    self._order(start, stop, is_odd) for start, stop in pairwise([position, *gap.stops])
                ]
                position, is_odd = gap.end, is_odd != bool(gap.pages % 2)
            elif previous and not self._meet(previous, current):
                leaving, entering = previous.window.exit, current.window.entry
                if leaving and entering and (depth := leaving.unequal_column(entering)) is not None:
                    self._keep_whole(self._flow.columns_around(position)[depth])
                zooms = ((placed.start, placed.window.zooms) for placed in (previous, current))
                if (scaled := rescaled(self._flow, *zooms)) is not None:
                    self._keep_whole(scaled)
                return self._walk_without([position])
            else:
                chain.append(current)
                position, is_odd = current.end, is_odd != bool(len(current.window.pages) % 2)
        orders = self._within_allowance(orders)
        # The same order would get the same answer, which was of no use.
        if futile := [order.start or order.stop for order in orders if order in self._answered]:
            return self._walk_without(futile)
        return chain, orders

    def _within_allowance(self, orders: list[Order]) -> list[Order]:
        """Joins the closest orders, with what lies between, until this round may have that many.

        A round may use two thirds of the chunks that are left, once one is set aside for every round.
        """
        left = MOST_CHUNKS - MAX_ROUNDS - len(self._findings.orders)
        allowance = max(1, left * 2 // 3)
        if len(orders) <= allowance:
            return orders
        # No chunk runs across a restart.
        restarts = [index for index, block in enumerate(self._flow.blocks) if block.forced == RESTART]
        spans = [(order.start, order.stop, order.is_odd) for order in orders]
        while len(spans) > allowance:
            joinable = [
                (self._weights[stop] - self._weights[start], index)
                for index, ((start, _, _), (_, stop, _)) in enumerate(pairwise(spans))
                if bisect_right(restarts, start) == bisect_right(restarts, stop - 1)
            ]
            if not joinable:
                break
            _, index = min(joinable)
            (start, _, is_odd), (_, stop, _) = spans[index : index + 2]
            spans[index : index + 2] = [(start, stop, is_odd)]
        return [self._order(*span) for span in spans]

    def _walk_without(self, cuts: list[int]) -> tuple[list[Placed], list[Order]]:
        if self._flow.end in cuts:
            raise unsettled()
        for index in cuts:
            self._findings.bad_cuts.append(index)
            self._flow.blocks[index].can_cut = False
        return self.walk()

    def _shrink_to(self, scale: float) -> None:
        if not self._flow.is_whole_if_shrunk:
            self._findings.scale = scale
        elif not self._findings.is_whole_for_scale:
            # The engine takes the scale from the pages that it first makes, and no shrunk window has those.
            self._give_up_all_cuts()

    def _give_up_all_cuts(self) -> None:
        self._findings.is_whole_for_scale = True
        for block in self._flow.blocks[:-1]:
            block.can_cut = False

    def _keep_whole(self, container: int) -> None:
        """Gives up all the cuts in a container. One by one, each would take a round."""
        if container not in self._findings.whole_containers:
            self._findings.whole_containers.append(container)
        for index in self._flow.blocks_in(container):
            self._flow.blocks[index].can_cut = False

    def _meet(self, before: Placed, after: Placed) -> bool:
        if self._flow.blocks[after.start].forced == RESTART:
            return True
        leaving, entering = before.window.exit, after.window.entry
        return leaving is not None and entering is not None and leaving.matches(entering)

    def _is_usable(self, placed: Placed) -> bool:
        """Whether its pages break where the document's do, as far as is known."""
        flow, findings = self._flow, self._findings
        tables = {
            flow.table_at(i) for i in (placed.start, placed.end, placed.offset + placed.window.laid_end)
        }
        return (
            flow.blocks[placed.end].can_cut
            and (findings.is_whole_for_scale or same_scale(placed.window.scale, findings.scale))
            and all(placed.order.widest_rows[t] == findings.widest_rows[t] for t in tables if t is not None)
        )

    def _is_current(self, placed: Placed, is_odd: bool) -> bool:
        flow, printed = self._flow, placed.order.references
        if flow.needs_side and placed.window.is_odd != is_odd and not self._has_own_side(placed.start):
            return False
        references = flow.references(flow.first_needed(placed.start), placed.offset + placed.window.laid_end)
        return all(printed.get(name) == self._findings.references.get(name) for name in references)

    def _has_own_side(self, index: int) -> bool:
        return self._flow.blocks[index].forced in SIDES

    def _redo(self, stale: Placed, is_odd: bool) -> _Gap:
        """Orders a window again whose side or page numbers are wrong, to end where it did."""
        last, pages = stale, len(stale.window.pages)
        while following := [w for w in self._starting_at[last.end] if w.order is stale.order]:
            if self._is_current(following[0], is_odd != bool(pages % 2)) or not self._is_usable(following[0]):
                break
            last = following[0]
            pages += len(last.window.pages)
        stop = last.end if last.end not in self._findings.missed_stops else self._boundary_after(last.end)
        return _Gap([stop], stop, pages)

    def _explore(self, position: int, is_odd: bool, chain: list[Placed]) -> _Gap:
        """Orders what no window covers: up to the next boundary, or a long table in predicted pieces."""
        boundary = self._boundary_after(position)
        for table, heights in self._findings.heights.items():
            rows = self._rows[table]
            first, last = max(rows[0], position), min(rows[-1], boundary)
            if self._weights[last] - self._weights[first] < SHARED_FROM_CHUNKS * self._limit:
                continue
            if position > rows[0]:
                stretch = Stretch(table, rows[0], position, last, boundary)
                stops = self._predictor.stops(stretch, _seen_in(rows, chain), self._has_window)
                return _Gap(stops, stops[-1] if self._has_window(stops[-1]) else boundary)
            # Only a render tells how much of its first page is left to the table.
            for pages in _SAMPLE_PAGES:
                end = first + blocks_filling(heights, pages)
                if end < last and self._order(position, end, is_odd) not in self._answered:
                    return _Gap([end], boundary)
        return _Gap([boundary], boundary)

    def _has_window(self, position: int) -> bool:
        return any(map(self._is_usable, self._starting_at.get(position, ())))

    def _boundary_after(self, position: int) -> int:
        later = self._boundaries[bisect_right(self._boundaries, position) :]
        usable = (i for i in later if self._flow.blocks[i].can_cut and i not in self._findings.missed_stops)
        return next(usable, self._flow.end)

    def _order(self, start: int, stop: int, is_odd: bool) -> Order:
        flow, findings = self._flow, self._findings
        first, end = flow.first_needed(start), overrun_end(flow, stop)
        known = findings.references
        return Order(
            start,
            stop,
            is_odd and flow.needs_side and not self._has_own_side(start),
            findings.scale,
            {name: known[name] for name in sorted(set(flow.references(first, end))) if name in known},
            {table: findings.widest_rows[table] for table in self._tables_in(first, end)},
            sum(block.can_cut for block in flow.blocks[first:end]),
        )

    def _tables_in(self, first: int, end: int) -> Iterator[int]:
        return (table for table, rows in self._rows.items() if rows[0] <= end and rows[-1] >= first)


def _seen_in(rows: list[int], chain: list[Placed]) -> list[tuple[int, int, int]]:
    """Lists the stretches between two of these rows that the latest windows have seen to start pages."""
    return [
        (placed.offset + first, placed.offset + end, pages)
        for placed in chain[-_TELLING_WINDOWS:]
        for first, end, pages in stretches(placed.window.row_starts)
        if rows[0] < placed.offset + first and placed.offset + end <= rows[-1]
    ]
