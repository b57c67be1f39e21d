"""Shares a long table out among chunks, at the rows that are predicted to start pages."""

from collections.abc import Callable
from typing import NamedTuple

from pagebinder.engines.traits import Traits
from pagebinder.exchange.findings import Findings, Wave
from pagebinder.exchange.flow import Flow
from pagebinder.tables.pages import Paginator

# All chunks after a wrong prediction are lost. So unless it is certain, a round orders only so many.
_FIRST_WAVE, _WAVE_AFTER_MISS, _LARGEST_WAVE = 6, 4, 12
_ALL = 10**6
# Then the rest is left to one chunk.
_MOST_MISSES = 5
_TELLING, _LEAST_EXPLAINED = 3, 0.5


class Stretch(NamedTuple):
    """The part of a table from a row that starts a page up to a boundary, or to the table's end."""

    table: int
    # The table's first block.
    origin: int
    start: int
    last: int
    boundary: int


class Predictor:
    def __init__(self, flow: Flow, findings: Findings, engine: Traits, chunk_limit: float) -> None:
        self._flow = flow
        self._findings = findings
        self._engine = engine
        self._limit = chunk_limit
        self._weights = flow.running_weights()

    def stops(
        self, stretch: Stretch, seen: list[tuple[int, int, int]], has_window: Callable[[int], bool]
    ) -> list[int]:
        """Lists where this round's chunks end. `seen` are stretches of pages that windows have reported."""
        table, origin, start, last, boundary = stretch
        blocks = self._flow.blocks
        forced = {index - origin for index in range(origin, last + 1) if blocks[index].forced}
        paginator = Paginator(self._findings.heights[table], forced, self._engine)
        explained = paginator.adjust_to([(first - origin, end - origin, n) for first, end, n in seen])
        starts = [None if index is None else origin + index for index in paginator.starts(start - origin)]
        is_certain = bool(seen) and explained == 1 and paginator.is_even
        is_certain |= explained == 1 and paginator.is_as_measured and not paginator.has_broken_rows
        wave = self._wave(f"{boundary} {table}", start, is_certain)
        if (len(seen) >= _TELLING and explained < _LEAST_EXPLAINED) or wave.misses > _MOST_MISSES:
            return [boundary]
        # An even number of pages keeps each chunk on the same side.
        usable = starts[1::2] if self._flow.needs_side else starts
        cuts = [index for index in usable if index is not None and index < last and blocks[index].can_cut]
        # Two ways to fill the pages may meet again, and what was rendered from there on holds.
        end = next(filter(has_window, cuts), boundary)
        stops = self._spread(start, [cut for cut in cuts if cut < end], min(end, last))
        stops = [*stops, end][: wave.size]
        wave.end = stops[-1]
        return stops

    def _wave(self, key: str, start: int, is_certain: bool) -> Wave:
        waves = self._findings.waves
        if (before := waves.get(key)) is None:
            waves[key] = Wave(start, start, _ALL if is_certain else _FIRST_WAVE, 0)
        elif start == before.end:
            waves[key] = Wave(start, start, min(2 * before.size, _LARGEST_WAVE), before.misses)
        elif start != before.start:
            waves[key] = Wave(start, start, _WAVE_AFTER_MISS, before.misses + 1)
        return waves[key]

    def _spread(self, start: int, cuts: list[int], last: int) -> list[int]:
        """Picks cuts about a chunk apart. The last chunks are halved, so that workers end together."""
        weights, stops = self._weights, [start]
        for cut, following in zip(cuts, [*cuts[1:], last], strict=False):
            left = weights[last] - weights[stops[-1]]
            size = self._limit if left > 2 * self._limit else self._limit / 2
            is_full = (weights[cut] + weights[following]) / 2 - weights[stops[-1]] >= size
            if is_full and weights[last] - weights[cut] > size / 3:
                stops.append(cut)
        return stops[1:]
