"""What a chunk is asked to render, and what it reports. Positions count blocks in the task's own flow."""

from collections import Counter

from msgspec import Struct

from pagebinder.contract.errors import Problem
from pagebinder.exchange.flow import Flow
from pagebinder.exchange.layout import Body, Options, Page

TASKS_FOLDER = "tasks"
REPORT_FILE = "report.json"
# Chromium snaps positions to pixels, so a real difference is far larger than this.
_TOLERANCE = 0.05


class WindowSize(Struct, frozen=True):
    # The weight that is laid out at once, and the pages that it should come to.
    pages: float
    # Whether the user chose it, so that it follows the pages counted and not their elements.
    is_chosen: bool


class Task(Struct):
    options: Options
    window_size: WindowSize
    # Stands for the fonts, the engine's version, the assets and pagebinder's own code.
    environment: str
    flow: Flow
    start: int
    stop: int
    # The assumptions: an odd number of pages before it, the document's scale, and the page numbers it prints.
    is_odd: bool
    scale: float
    references: dict[str, str]
    unknown_number: str
    # What a failure calls the document, if it is one of a book.
    name: str = ""


class CutPage(Struct):
    """The page that starts at a cut. The windows on both sides lay it out, and must agree."""

    size: tuple[float, float]
    name: str
    # By distance from the cut.
    blocks: dict[int, tuple[float, float]]
    # Of the main columns that the cut goes through.
    column_widths: tuple[float, ...] = ()
    # A checksum of each piece of its text.
    text: list[int] = []
    # Whether the window went on to a later page, and so holds all of that text.
    is_full: bool = False

    def matches(self, later: "CutPage") -> bool:
        """Whether the window after the cut has laid it out as the one before did."""
        text, later_text = Counter(self.text), Counter(later.text)
        return (
            self.name == later.name
            and _are_close(self.size, later.size)
            and self.unequal_column(later) is None
            and 0 in self.blocks.keys() & later.blocks
            and all(_are_close(spot, later.blocks.get(i, spot)) for i, spot in self.blocks.items())
            and (text == later_text if self.is_full else text <= later_text)
        )

    def unequal_column(self, later: "CutPage") -> int | None:
        """Tells which of the main columns around the cut is the outermost with another width."""
        pairs = enumerate(zip(self.column_widths, later.column_widths, strict=False))
        return next((depth for depth, (mine, theirs) in pairs if abs(mine - theirs) >= _TOLERANCE), None)


def _are_close(one: tuple[float, ...], other: tuple[float, ...]) -> bool:
    return all(abs(a - b) < _TOLERANCE for a, b in zip(one, other, strict=True))


class Window(Struct):
    """The pages that start at block `start`, up to the page that starts at block `end`."""

    start: int
    end: int
    # How far it was laid out to see that.
    laid_end: int
    is_odd: bool
    starts_left: bool
    scale: float
    pages: list[Page]
    entry: CutPage | None
    exit: CutPage | None
    # Anchors just before `end` that take no room and landed on the next page.
    spilled_anchors: dict[str, tuple[float, float]]
    wider_rows: list[int]
    # Some of the table rows that start its pages, or the page after them, each with that page.
    row_starts: list[tuple[int, int]]
    body: Body = Body()
    zooms: list[float] = []
    file: str = ""
    first_in_file: int = 0
    warnings: list[Problem] = []


class Report(Struct):
    """It may end a little before or after `Task.stop`, if no page starts there."""

    windows: list[Window]
    # It stopped, since a container changes with the part of it that a window holds.
    # A block in that container, and the container's place in the block's chain.
    unsteady: tuple[int, int] | None = None


def rescaled(flow: Flow, *windows: tuple[int, list[float]]) -> int | None:
    """Finds the outermost container that two windows, each a start and its `zooms`, have scaled unlike."""
    one, other = (
        dict(zip(flow.chain(flow.blocks[start].parent), zooms, strict=False)) for start, zooms in windows
    )
    return next((number for number, zoom in one.items() if other.get(number, zoom) != zoom), None)
