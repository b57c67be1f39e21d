"""Measures texts in the styles of a table's cells, and its rows, in a window that Chromium has loaded."""

import json
from typing import Any

import msgspec
from playwright.sync_api import Page

from pagebinder.engines.chromium.scripts import script
from pagebinder.engines.interface import CellAt, CellBox, RowAt, RowBox, Texts
from pagebinder.exchange.rows import Room

_SCRIPT = script("ruler", "wider_rows")


class ChromiumRuler:
    def __init__(self, page: Page, area_height: float) -> None:
        self._page = page
        self._area_height = area_height

    def widest_rows(self) -> list[int]:
        return sorted({*self._ask("widestRows")})

    def widths(self, asked: Texts, *, wraps: bool) -> list[list[float]]:
        return list(self._ask("widths", asked, "min-content" if wraps else "max-content"))

    def lines(self, asked: Texts) -> list[list[int]]:
        return list(self._ask("lines", asked))

    def cells(self, asked: list[CellAt]) -> list[CellBox]:
        return msgspec.convert(self._ask("cells", asked), list[CellBox])

    def rows(self) -> dict[RowAt, RowBox]:
        return dict(msgspec.convert(self._ask("rows"), list[tuple[RowAt, RowBox]]))

    def room(self) -> Room:
        return msgspec.convert(self._ask("room", self._area_height), Room)

    def _ask(self, method: str, *arguments: object) -> Any:
        # Playwright passes one long text far faster than many short ones.
        return json.loads(self._page.evaluate(_SCRIPT, json.dumps([method, *arguments])))
