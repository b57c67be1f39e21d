"""What a chunk is asked to render, and what it reports. Positions count blocks in the task's own flow."""

from msgspec import Struct

from pagebinder.contract.errors import Problem
from pagebinder.exchange.flow import Flow
from pagebinder.exchange.layout import Options, Page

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


class CutPage(Struct):
    """The page that starts at a cut. The windows on both sides lay it out, and must agree."""

    size: tuple[float, float]
    name: str
    # By distance from the cut.
    blocks: dict[int, tuple[float, float]]

    def matches(self, other: "CutPage") -> bool:
        pairs = [(self.size, other.size)]
        pairs += [(spot, other.blocks[i]) for i, spot in self.blocks.items() if i in other.blocks]
        is_close = all(
            abs(a - b) < _TOLERANCE for mine, theirs in pairs for a, b in zip(mine, theirs, strict=True)
        )
        return is_close and self.name == other.name and 0 in self.blocks and 0 in other.blocks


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
    # Set if it ends among table rows of one height.
    rows_per_page: int
    file: str = ""
    first_in_file: int = 0
    warnings: list[Problem] = []


class Report(Struct):
    """It may end a little before or after `Task.stop`, if no page starts there."""

    windows: list[Window]
