"""Has the workers draw the margin layer, each batch once."""

from concurrent.futures import Future
from dataclasses import dataclass
from math import ceil
from pathlib import Path

from pagebinder.contract.errors import Problem
from pagebinder.engines.registry import TRAITS
from pagebinder.exchange.plan import Plan
from pagebinder.merge import margins
from pagebinder.merge.numbering import Numbering
from pagebinder.workers.errands import draw_margins
from pagebinder.workers.pool import Workers

# Bounds the memory that drawing margins takes.
_MOST_MARGIN_PAGES = 250
_FEWEST_MARGIN_PAGES = 50


@dataclass(frozen=True)
class Drawing:
    path: Path
    pages: range
    prefix: str
    # Where in the file the first page is, and what went wrong.
    drawn: Future[tuple[int, list[Problem]]]


class MarginDrawer:
    def __init__(self, plan: Plan, assets: Path, workers: Workers, scratch: Path) -> None:
        self._plan = plan
        self._assets = assets
        self._workers = workers
        self._scratch = scratch
        self._started: dict[margins.Batch, Drawing] = {}

    def start(self, numbering: Numbering) -> list[Drawing]:
        """Starts drawing every page's margins.

        May be called ahead of need: a later call finds the batches that have not changed.
        """
        source, engine = self._plan.margins, TRAITS[self._plan.options.engine]
        batches = margins.batches(source, numbering, engine, _batch_size(numbering)) if source else ()
        return [self._draw(batch) for batch in batches]

    def _draw(self, batch: margins.Batch) -> Drawing:
        if batch not in self._started:
            path = self._scratch / f"margins-{len(self._started)}.pdf"
            drawn = self._workers.submit(
                draw_margins, batch.html, len(batch.pages), self._plan.options, self._assets, path
            )
            self._started[batch] = Drawing(path, batch.pages, batch.prefix, drawn)
        return self._started[batch]


def _batch_size(numbering: Numbering) -> int:
    total = len(numbering.pages)
    # Not by the number of workers, so that the same input gives the same bytes on any machine.
    count = 1 if total < 2 * _FEWEST_MARGIN_PAGES else 2 * ceil(total / _MOST_MARGIN_PAGES / 2)
    return ceil(total / count)
