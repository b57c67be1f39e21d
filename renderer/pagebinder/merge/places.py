"""The named places of all documents, and where links to them lead."""

from collections.abc import Iterable
from typing import NamedTuple
from urllib.parse import unquote

from pagebinder.exchange.book import MEMBER_ADDRESS, TOP, Destination, Member
from pagebinder.exchange.layout import Page
from pagebinder.merge.chain import Placed
from pagebinder.network import urls


class Laid(NamedTuple):
    """A member whose pages are known."""

    member: Member
    # Empty for an inserted PDF.
    chain: list[Placed]

    @property
    def pages(self) -> list[Page]:
        inserted = self.member.inserted
        return inserted.pages if inserted else [page for placed in self.chain for page in placed.window.pages]


class Places:
    """An id that an earlier document has taken gets the number of its own document added."""

    def __init__(self, members: Iterable[tuple[Laid, int]]) -> None:
        """Takes each member with the index of its first page."""
        # The PDF's named destinations.
        self.named: dict[str, Destination] = {}
        # For each member: their names by its own.
        self._names: list[dict[str, str]] = []
        self._members: dict[str, int] = {}
        for number, (laid, first) in enumerate(members):
            self._names.append(names := {})
            for own, place in _own_places(laid, first).items():
                name = own
                while name in self.named:
                    name += f"@{number + 1}"
                names[own], self.named[name] = name, place
            for address in laid.member.addresses:
                self._members.setdefault(address, number)
        # Many servers give a page without its suffix too, and its links rely on that.
        self._members = {a.removesuffix(".html"): n for a, n in self._members.items()} | self._members

    def name(self, member: int, own: str) -> str | None:
        """Gives the book's name for a place in a member."""
        return self._names[member].get(own)

    def locate(self, address: str) -> tuple[int, str] | None:
        """Finds the member and the fragment that an address stands for. None if it is not in the book."""
        page, _, fragment = address.partition("#")
        number = page.removeprefix(MEMBER_ADDRESS)
        if number != page and number.isdecimal() and int(number) < len(self._names):
            return int(number), unquote(fragment) or TOP
        member = self._members.get(urls.page_key(page)) if self._members and urls.is_http(page) else None
        if member is None:
            return None
        return member, fragment if fragment in self._names[member] else unquote(fragment) or TOP

    def find(self, member: int, target: str) -> Destination | None:
        """Finds a reference's target: a name in this member, or an address."""
        name = self.name(member, target)
        if name is None and (located := self.locate(target)):
            name = self.name(*located)
        return None if name is None else self.named[name]


def _own_places(laid: Laid, first: int) -> dict[str, Destination]:
    pages = laid.pages
    found: dict[str, Destination] = {}
    for index, page in enumerate(pages, first):
        for name, (x, y) in page.anchors.items():
            found.setdefault(name, (index, x, y))
    spilled: dict[str, Destination] = {}
    index = first
    for placed in laid.chain[:-1]:
        index += len(placed.window.pages)
        spilled |= {name: (index, x, y) for name, (x, y) in placed.window.spilled_anchors.items()}
    return {TOP: (first, 0, pages[0].height)} | spilled | found
