"""What an engine is asked, and what it answers."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple, Protocol, TypeVar

from pagebinder.contract.errors import Problem, Reason
from pagebinder.exchange.assets import Assets
from pagebinder.exchange.layout import Layout, Options
from pagebinder.exchange.rows import Cell, Room

Answer = TypeVar("Answer")


class Draft(Protocol):
    """A window that is laid out. Its PDF may be written while the next one is."""

    layout: Layout

    def save(self, path: Path, pages: range) -> int:
        """Starts writing a PDF that holds these pages, and tells where in it the first one is."""

    def finish(self) -> list[Problem]:
        """Waits for the PDF, if one was asked for, and frees the window's memory."""


class RowAt(NamedTuple):
    # The `ROW` attribute of the first row of its block, and its place in that block.
    block: int
    row: int


class CellAt(NamedTuple):
    block: int
    row: int
    cell: int


class CellBox(NamedTuple):
    # What its text has, in em.
    width: float
    # As it would be with one line.
    line: Cell


class RowBox(NamedTuple):
    # From its top to that of the next row.
    height: float
    may_break: bool


# Texts, with the cell in whose style and width they are measured.
Texts = list[tuple[CellAt, list[str]]]


class Ruler(Protocol):
    """Measures in a window that holds some rows of one table."""

    def widest_rows(self) -> list[int]:
        """Finds each column's widest rows, also where they change no column at this width."""

    def widths(self, asked: Texts, *, wraps: bool) -> list[list[float]]:
        """Measures each text in em, on one line or with `wraps` on as many as it can have."""

    def lines(self, asked: Texts) -> list[list[int]]: ...

    def cells(self, asked: list[CellAt]) -> list[CellBox]: ...

    def rows(self) -> dict[RowAt, RowBox]: ...

    def room(self) -> Room: ...


class Engine(Protocol):
    def lay_out(self, html: str, options: Options, assets: Assets, scale: float = 1) -> Draft: ...

    def measure(self, html: str, options: Options, assets: Assets, work: Callable[[Ruler], Answer]) -> Answer:
        """Lays a window out and gives `work` a ruler. Its answer may come from a forked process."""


def unreadable_image(address: str) -> Problem:
    return Problem(Reason.ASSET_MISSING, f"{address} is not an image that the engine can read")
