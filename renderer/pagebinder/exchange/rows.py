"""What has been measured of a long table, from which its page starts follow. Lengths are CSS pixels."""

from msgspec import Struct

# The beginnings of the names of properties that change no size.
PAINT_PROPERTIES = (
    *("background", "color", "opacity", "cursor", "box-shadow", "outline", "transition"),
    *("text-align", "text-decoration", "text-shadow", "border-color", "border-radius"),
)


class Cell(Struct, array_like=True, frozen=True):
    lines: int
    line_height: float
    # Its padding and border above and below the lines.
    top: float
    bottom: float
    orphans: int
    widows: int


class Row(Struct, array_like=True, frozen=True):
    # From its top to that of the next row.
    height: float
    # Its cells with text, of those that are alike only one. None if it may not be broken.
    cells: tuple[Cell, ...] = ()


class Room(Struct, array_like=True, frozen=True):
    """A page in the middle of the table."""

    # What the repeated header and footer leave to the rows.
    height: float
    # The part of a row's height that is the gap below it.
    spacing: float = 0
    # What the rest of a broken row takes above its first line.
    above_rest: float = 0
    # The part of `height` that lies beyond the page, since the gap below its last row needs no room.
    overhang: float = 0


class Heights(Struct):
    room: Room
    rows: list[Row]
    # For each of the table's blocks: its rows, as positions in `rows`.
    blocks: list[tuple[int, ...]]
    # Whether the engine has laid out a row of every shape, and its ruler has had every style of text.
    is_complete: bool

    def of_block(self, block: tuple[int, ...]) -> float:
        """Adds up the heights of one of the `blocks`."""
        return sum(self.rows[number].height for number in block)
