"""What an engine is told about a document, and what it reports about the pages."""

from msgspec import Struct

from pagebinder.contract.engine_name import EngineName
from pagebinder.exchange.assets import INDEX_FILE


class Fit(Struct, frozen=True):
    """What fitting a window must know of the whole document."""

    # False for `page.overflow: Clip`, which only reports what is lost.
    mends: bool
    # The width and height of the page area, for "" and each page name with another.
    areas: dict[str, tuple[float, float]]
    # That of the first page, if it has its own.
    first_area: tuple[float, float] | None
    # Whether text runs on from page to page somewhere, even if not in this window.
    fills_pages: bool


class Options(Struct, frozen=True):
    engine: EngineName
    base_url: str
    media: str
    # Of an ordinary page, in CSS pixels.
    paper: tuple[float, float]
    margins: tuple[float, ...]
    locale: str | None = None
    restore_script: str | None = None
    tagged: bool = False
    # None for pages of our own making, such as the margin layer.
    fit: Fit | None = None
    asset_index: str = INDEX_FILE


class Heading(Struct, array_like=True):
    level: int
    label: str
    x: float
    y: float
    is_open: bool = True


class Assignment(Struct, array_like=True):
    """A value that `string-set` gives on a page."""

    name: str
    value: str
    opens_page: bool


class Loss(Struct, array_like=True):
    """Something that did not fit. The merge makes a warning of it, once it knows the page's number."""

    reason: str
    element: str
    # Continues a sentence that starts with the element and its page.
    cause: str


class Page(Struct):
    """Positions are in PDF points from the bottom left."""

    width: float
    height: float
    name: str = ""
    is_blank: bool = False
    opens_group: bool = False
    anchors: dict[str, tuple[float, float]] = {}
    headings: list[Heading] = []
    strings: list[Assignment] = []
    # The `RUNNING` attribute of the running elements that it holds.
    running: list[str] = []
    # Those of them that nothing on the page comes before, if the engine leaves `element()` to the merge.
    opened_by: list[str] = []
    losses: list[Loss] = []


class Spot(Struct, array_like=True):
    """Where a marked block starts: CSS pixels from a corner that is the same for pages of one kind."""

    page: int
    x: float
    y: float
    # No earlier marked block, float or footnote is on its page.
    leads: bool = False
    # Nothing at all is, as far as the engine can tell.
    opens_page: bool = False


class Column(Struct, array_like=True):
    """The main column of a page layout."""

    # The first and the last marked block in it.
    first: int
    last: int
    width: float
    # The last page on which something stands beside it, or -1.
    flanked_until: int
    # Whether its neighbours would be placed otherwise in another window.
    is_unsteady: bool


class Body(Struct, array_like=True, frozen=True):
    """The `body` element of a document whose backgrounds are drawn apart. Lengths are CSS pixels."""

    # Its `style` attribute and that of `html`, after fitting.
    style: str = ""
    root_style: str = ""
    # Between it and the content edges of `html`, and from the top of the last page to its content's end.
    gap_above: float = 0
    end: float = 0
    gap_below: float = 0


class Layout(Struct):
    pages: list[Page]
    marks: dict[int, Spot]
    starts_left: bool = False
    # Whether `opens_page` is unknown for table rows, which a repeated header pushes down.
    guesses_rows: bool = False
    # Below 1 where Chromium shrank the document to fit.
    scale: float = 1
    # The `ROW` attribute of rows that are wider than those taken as their table's widest.
    wider_rows: list[int] = []
    columns: list[Column] = []
    body: Body = Body()
    # How far fitting has scaled each element that the window opens again, from `html` inwards.
    zooms: list[float] = []
    # For each page that a marked block leads: a checksum of each piece of its text.
    texts: dict[int, list[int]] = {}

    def columns_around(self, mark: int) -> list[Column]:
        return [column for column in self.columns if column.first <= mark <= column.last]

    def flanked_pages(self, mark: int) -> int:
        """Counts the pages, from this block's on, that have something beside a column that it is in."""
        last = max((column.flanked_until for column in self.columns_around(mark)), default=-1)
        return max(0, last + 1 - self.marks[mark].page)


def same_scale(one: float, other: float) -> bool:
    """Whether two scales count as equal.

    A strut is exact to 1/64 px of the first page's width. The least shrinking already widens a page.
    """
    return abs(one - other) < 7e-5 and (one == 1) == (other == 1)
