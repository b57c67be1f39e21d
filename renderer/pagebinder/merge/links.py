"""Gives links their place in the whole. They are the most numerous objects, so only targets are parsed."""

import re
from io import BytesIO
from itertools import takewhile
from operator import eq
from typing import Any, NamedTuple
from urllib.parse import unquote, urlsplit

from pypdf.generic import NameObject, read_object

from pagebinder.engines.chromium.positions import PROBE
from pagebinder.exchange.book import TOP
from pagebinder.merge.places import Places
from pagebinder.network import urls
from pagebinder.network.urls import LOCAL_ORIGIN
from pagebinder.pdf.syntax import written

# As both engines write a link. The last group starts with its target.
_LINK = re.compile(
    rb"<<\s*/Type /Annot\s*/Subtype /Link[^(]*?(/Rect \[[^]]*]).*?/(?:(Dest) |URI (?=[(<]))(.*)", re.DOTALL
)


class Link(NamedTuple):
    # Of its dictionary, as syntax.
    entries: bytes
    description: str
    is_tagged: bool = False


class Links:
    """Mends the links of one member."""

    def __init__(self, places: Places, member: int, base_url: str, *, is_in_book: bool) -> None:
        self._folders = urlsplit(base_url).path.split("/")[1:-1]
        self._places = places
        self._member = member
        self._is_in_book = is_in_book
        self._targets: dict[bytes, Link | None] = {}
        # By address: what is wrong with the links to other pages.
        self.broken: dict[str, str] = {}

    @staticmethod
    def match(annotation: bytes) -> re.Match[bytes] | None:
        return _LINK.match(annotation)

    def mend(self, found: re.Match[bytes]) -> Link | None:
        """Rewrites a link for the joined PDF. None if it leads nowhere."""
        rectangle, is_internal, rest = found.groups()
        if rest not in self._targets:
            value: Any = read_object(BytesIO(rest), None)
            self._targets[rest] = self._internal(value) if is_internal else self.to_address(str(value))
        target = self._targets[rest]
        return target and link_with(rectangle, target)

    def to_address(self, address: str) -> Link | None:
        if address == PROBE:
            return None
        if located := self._places.locate(address):
            member, name = located
            if not (link := self._to_place(member, name)):
                self.broken[f"{urls.shown(address)}#{name[:200]}"] = (
                    "has no target, and leads to that page's top"
                )
            return link or self._to_place(member, TOP)
        if address.startswith(LOCAL_ORIGIN):
            if self._is_in_book:
                self.broken[urls.shown(address)] = (
                    "is dropped: the book lacks that page, and source.baseUrl is not set"
                )
                return None
            address = _relative(address.removeprefix(LOCAL_ORIGIN), self._folders)
        return Link(b"/A<</S/URI/URI%b>>" % written("".join(address)), address)

    def _internal(self, target: str) -> Link | None:
        # Chromium writes the fragment as a name, and WeasyPrint the id as a string.
        own = unquote(target[1:]) if type(target) is NameObject else "".join(target)
        return self._to_place(self._member, own or TOP)

    def _to_place(self, member: int, own: str) -> Link | None:
        name = self._places.name(member, own)
        return None if name is None else Link(b"/Dest" + written(name), own)


def link_with(rectangle: bytes, target: Link) -> Link:
    """Completes a link that has only its target."""
    return Link(
        b"/Type/Annot/Subtype/Link/F 4/Border[0 0 0]%b%b" % (rectangle, target.entries), target.description
    )


def _relative(address: str, folders: list[str]) -> str:
    """Writes an address from the root as one from the document's folder. Only its start changes."""
    path = re.split("[?#]", address, maxsplit=1)[0]
    steps = path.split("/")[1:] or [""]
    shared = sum(takewhile(bool, map(eq, folders, steps[:-1])))
    steps = [".."] * (len(folders) - shared) + steps[shared:]
    # An empty first step would name the document itself or the root, and one with a colon a scheme.
    start = "./" if not steps[0] or ":" in steps[0] else ""
    return start + "/".join(steps) + address[len(path) :]
