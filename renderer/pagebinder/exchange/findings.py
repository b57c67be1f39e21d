"""What one round of a conversion leaves for the next."""

from msgspec import Struct

from pagebinder.exchange.rows import Heights


class Order(Struct):
    start: int
    stop: int
    is_odd: bool
    scale: float
    references: dict[str, str]
    widest_rows: dict[int, list[int]]
    # How many of its blocks may be cut at. With fewer, the same stretch may get another answer.
    cuts: int


class Wave(Struct):
    """The chunks that were last ordered from the predicted page starts of a table."""

    start: int
    end: int
    # The most that it could have had.
    size: int
    # How many earlier waves did not end where they should.
    misses: int


class Findings(Struct):
    """What the rounds so far have learnt of one document. Positions count blocks in the whole flow."""

    widest_rows: dict[int, list[int]]
    # By their chunk's key and their place in it. Stretches that are alike share one.
    orders: dict[str, list[Order]] = {}
    scale: float = 1
    references: dict[str, str] = {}
    reference_rounds: int = 0
    # Blocks where a cut changed the page, and those where no page turned out to start.
    bad_cuts: list[int] = []
    missed_stops: list[int] = []
    # Those that turned out to change with the part of them that a window holds.
    whole_containers: list[int] = []
    # Whether the document has shrunk, and has no cut since `Flow.is_whole_if_shrunk` is set.
    is_whole_for_scale: bool = False
    # By table: those long enough to be shared out.
    heights: dict[int, Heights] = {}
    # By the boundary that ends a stretch of such a table, and the table.
    waves: dict[str, Wave] = {}
