"""Puts the small orders of a book together, so that short pages share a Job."""

from collections.abc import Iterator
from typing import NamedTuple
from zlib import crc32

from pagebinder.exchange.book import Member
from pagebinder.exchange.findings import Order

# Up to this many parts, none shares a chunk with another, so that editing one renders no other again.
_MOST_PARTS_APART = 40
_CHUNKS_WANTED = 16
# Opening a document takes about this share of a window's time.
_OPENING = 1 / 16


class Wanted(NamedTuple):
    """An order, with the member that it is for."""

    number: int
    member: Member
    order: Order
    weight: float
    # Of its member's windows.
    window: float

    @property
    def work(self) -> float:
        """How many windows' time it takes."""
        return self.weight / self.window + _OPENING


def pack(orders: list[Wanted]) -> Iterator[list[Wanted]]:
    """Yields the orders of each chunk.

    A chunk ends where a page's name hashes low, so that an edit seldom changes any other chunk.
    """
    size = 1
    while sum(wanted.work for wanted in orders) / size > 2 * _CHUNKS_WANTED:
        size *= 2
    keeps_parts_apart = len({wanted.member.part for wanted in orders}) <= _MOST_PARTS_APART
    chunk: list[Wanted] = []
    for wanted, following in zip(orders, [*orders[1:], None], strict=True):
        chunk.append(wanted)
        chance = crc32(f"{wanted.member.name} {wanted.order.start}".encode(errors="replace")) / 2**32
        if (
            following is None
            or chance < wanted.work / size
            or sum(one.work for one in chunk) >= 2 * size
            or (following.member.part != wanted.member.part and keeps_parts_apart)
        ):
            yield chunk
            chunk = []
