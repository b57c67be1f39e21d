"""Has the workers draw the margin layer, each batch once."""

from collections.abc import Iterator
from concurrent.futures import Future
from dataclasses import dataclass
from math import ceil
from pathlib import Path

import msgspec

from pagebinder.contract.engine_name import EngineName
from pagebinder.contract.errors import Problem
from pagebinder.exchange.book import Book
from pagebinder.merge.margins import Batch, Overlay, batches
from pagebinder.merge.numbering import Numbering
from pagebinder.workers.errands import draw_margins
from pagebinder.workers.pool import Workers

# Bounds the memory that drawing margins takes.
_MOST_MARGIN_PAGES = 250
_FEWEST_MARGIN_PAGES = 50


@dataclass(frozen=True)
class Drawing:
    path: Path
    pages: tuple[int, ...]
    prefix: str
    engine: EngineName
    # Where in the file the first page is, and what went wrong.
    drawn: Future[tuple[int, list[Problem]]]


class MarginDrawer:
    def __init__(self, book: Book, assets: Path, workers: Workers, scratch: Path) -> None:
        self._book = book
        self._assets = assets
        self._workers = workers
        self._scratch = scratch
        self._started: dict[Batch, Drawing] = {}

    def start(self, numbering: Numbering) -> list[Drawing]:
        """Starts drawing every page's margins.

        May be called ahead of need: a later call finds the batches that have not changed.
        """
        overlays = [*_of_page_rules(numbering), *_of_bands(self._book, numbering)]
        return [
            self._draw(batch, overlay)
            for overlay in overlays
            if overlay.pages
            for batch in batches(overlay, numbering, _batch_size(len(overlay.pages)))
        ]

    def _draw(self, batch: Batch, overlay: Overlay) -> Drawing:
        if batch not in self._started:
            path, options = self._scratch / f"margins-{len(self._started)}.pdf", overlay.options
            drawn = self._workers.submit(
                draw_margins, batch.html, len(batch.pages), options, self._assets, path
            )
            self._started[batch] = Drawing(path, batch.pages, batch.prefix, options.engine, drawn)
        return self._started[batch]


def _of_page_rules(numbering: Numbering) -> list[Overlay]:
    """Lists the overlays for the members' own margins. The pages of a site have the same, and share one."""
    overlays: dict[bytes, Overlay] = {}
    for number, ((member, _), span) in enumerate(zip(numbering.members, numbering.spans, strict=True)):
        if (plan := member.plan) and (source := plan.margins):
            # Only elements inherit from the body, and have addresses that start from their own page.
            own = number if source.running or source.fixed else None
            looks = source.doctype, source.root_tag, source.sheets, plan.page_rules, member.style
            key = msgspec.json.encode([own, looks, plan.options.engine, plan.options.media])
            overlays.setdefault(key, Overlay(source, plan.options, member.style, [])).pages.extend(span)
    return list(overlays.values())


def _of_bands(book: Book, numbering: Numbering) -> Iterator[Overlay]:
    for number, band in enumerate(book.bands):
        pages = [
            index
            for member, span in zip(book.members, numbering.spans, strict=True)
            if number in member.bands
            for index in (span if member.bands[number] else span[1:])
        ]
        yield Overlay(band.source, band.options, "", pages, band=f"H{number}")


def _batch_size(total: int) -> int:
    # Not by the number of workers, so that the same input gives the same bytes on any machine.
    count = 1 if total < 2 * _FEWEST_MARGIN_PAGES else 2 * ceil(total / _MOST_MARGIN_PAGES / 2)
    return ceil(total / count)
