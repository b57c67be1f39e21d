"""What an adapter measures, and the changes that it is asked to make.

Lengths are CSS pixels as they are printed. In a right-to-left document they are mirrored, so that "right" is
always the side on which lines end.
"""

from collections.abc import Mapping
from typing import Literal

from msgspec import Struct

Overflow = Literal["visible", "scroll", "hidden"]

# A word this long, such as an address, may be broken rather than widen its table.
LONG_WORD = r"[!-~]{32}"
# From this opacity on, a background hides what is below it.
LEAST_OPACITY = 0.7
# A painted child of this share of its width and height makes a bar opaque.
MOST_OF_A_BAR = 0.6
# A fixed element with this many links is a site's menu, also if the print styles take away its background.
MENU_LINKS = 3


def label(tag: str, attributes: Mapping[str, str | None]) -> str:
    """Names an element for a message, as in <table#sales>."""
    classes = (attributes.get("class") or "").split()
    name = f"#{attributes['id']}" if attributes.get("id") else "".join(f".{name}" for name in classes[:1])
    return f"<{tag}{name[:60]}>"


class PageEdges(Struct, rename="camel"):
    """Of the page that a box is on."""

    # Where the page area ends, and beyond where something is lost.
    right: float
    paper_right: float
    height: float


class Text(Struct, array_like=True):
    """An element whose text could be made to wrap."""

    id: int
    # Whether its line breaks are kept, as in code.
    keeps_lines: bool


class Box(Struct, rename="camel"):
    """An element that overflows, is overflowed, or holds such an element. Inline elements are no boxes."""

    id: int
    # For messages, such as <table#sales>.
    name: str
    kind: Literal["block", "table", "cell", "picture", "field", "frame"]
    page: PageEdges
    left: float
    right: float
    top: float
    bottom: float
    # Where its content would end, inside its padding.
    inner_right: float
    # How far its own lines reach, and how far any text or picture inside it does.
    text_right: float
    content_right: float
    has_content: bool
    # Whether its content is taller than it. Where the box hides its overflow, only text counts.
    is_too_low: bool
    overflow_x: Overflow
    overflow_y: Overflow
    position: Literal["flow", "absolute", "fixed"]
    # Whether a transform, an offset or a negative margin moves it, or lets it hang out.
    is_shifted: bool
    # Whether a length sets its width or its least width, and anything at all its height or greatest height.
    has_set_width: bool
    has_set_height: bool
    # Whether an ellipsis, an indent, a clip or `visibility` hides content on purpose.
    hides_on_purpose: bool
    # How a flex or grid container places its children.
    items: Literal["", "row", "column", "grid"]
    keeps_lines: bool
    font_size: float
    # Of the text inside it, or 0.
    smallest_font_size: float
    # The scale that it has already, with that of its ancestors.
    zoom: float
    # Whether it runs off the page because the engine will not break it, or not go on with it.
    is_unbroken: bool = False
    # The inline elements in its lines that do not wrap.
    unwrapped: list[Text] = []
    # In a table: the code, and the blocks with a long word.
    breakable: list[Text] = []
    children: list["Box"] = []


class Patch(Struct, array_like=True):
    """A rectangle on the page, from the top left of the page area."""

    left: float
    right: float
    top: float
    bottom: float
    # Of two that overlap, the higher is painted later.
    layer: float


class Bar(Struct, array_like=True):
    """A fixed element that is opaque, or a menu."""

    id: int
    name: str
    patch: Patch
    # Whether its parent is a flex row.
    is_in_row: bool = False
    # Whether it prints a page number. The margin layer then draws it, and here it is unseen.
    is_numbered: bool = False


class Measures(Struct, rename="camel"):
    # A tree for each page or each kind of page, or none where everything fits.
    roots: list[Box]
    bars: list[Bar] = []
    # Measured only if there are bars. A table's repeated header or footer may keep its lines clear of them.
    lines: list[Patch] = []
    lines_in_tables: list[Patch] = []


class Change(Struct):
    id: int
    # Declarations that win over the element's own.
    style: str = ""
    # Multiplies its scale.
    zoom: float = 1
    # Asks that a field or a frame show all that it holds, which each engine does in a way of its own.
    unfold: bool = False
    # Declarations for every page.
    page_style: str = ""
