"""What an engine is asked, and what it answers."""

from pathlib import Path
from typing import Protocol

from pagebinder.contract.errors import Problem, Reason
from pagebinder.exchange.assets import Assets
from pagebinder.exchange.layout import Layout, Options


class Draft(Protocol):
    """A window that is laid out. Its PDF may be written while the next one is."""

    layout: Layout

    def save(self, path: Path, pages: range) -> int:
        """Starts writing a PDF that holds these pages, and tells where in it the first one is."""

    def finish(self) -> list[Problem]:
        """Waits for the PDF, if one was asked for, and frees the window's memory."""


class Engine(Protocol):
    def lay_out(self, html: str, options: Options, assets: Assets, scale: float = 1) -> Draft: ...

    def measure_rows(self, html: str, options: Options, assets: Assets) -> list[int]:
        """Finds each column's widest rows, also where they change no column at this width."""


def unreadable_image(address: str) -> Problem:
    return Problem(Reason.ASSET_MISSING, f"{address} is not an image that the engine can read")
