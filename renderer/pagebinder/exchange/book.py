"""What planning leaves for the merge: the documents that make up the PDF. Most often there is one."""

from typing import Literal, NamedTuple
from urllib.parse import quote

from msgspec import Struct

from pagebinder.contract.errors import Problem
from pagebinder.exchange.finishing import Finishing
from pagebinder.exchange.layout import Options, Page
from pagebinder.exchange.plan import MarginSource, Plan

PLAN_FILE = "plan.json"
# The counter style of pages that print no number.
UNNUMBERED = "none"
# A member's number follows. Such an address is never looked up: the merge makes it a link inside the PDF.
MEMBER_ADDRESS = "http://book.pagebinder.invalid/"
# The name of a document's beginning, as in HTML.
TOP = "top"

# A page index, and a point on that page.
Destination = tuple[int, float, float]


class Entry(NamedTuple):
    """A line of the contents or the outline."""

    level: int
    label: str
    # The name of a place in its document, an address in the book, or the place itself.
    target: str | Destination
    is_open: bool = True


class Inserted(Struct):
    """A PDF whose pages are taken as they are."""

    # In the assets' folder.
    file: str
    # Their sizes are as a viewer shows them.
    pages: list[Page]
    outline: list[Entry]


class Band(Struct):
    """A header or footer that is written in HTML. It is a document of its own, laid over the pages."""

    options: Options
    # Its one fixed element stands in the margin.
    source: MarginSource


class Member(Struct):
    """One document of the book: a part, or one of the pages that a part's `follow` has led to."""

    # For messages. Empty if it is the only one.
    name: str
    # Its place in `spec.parts`.
    part: int
    # As `page_key` spells them.
    addresses: list[str]
    # An inserted PDF has one only if something is drawn over it, and then for its margins alone.
    plan: Plan | None
    inserted: Inserted | None = None
    title: str = ""
    # The counter style of its page numbers, if the spec sets one for it or for a part before it.
    style: str = ""
    start: int | None = None
    side: Literal["", "left", "right"] = ""
    # By place in `Book.bands`: whether its first page has that band too.
    bands: dict[int, bool] = {}


class Book(Struct):
    members: list[Member]
    bands: list[Band]
    # Those of the document that the status names the engine of. They also serve for the watermark.
    options: Options
    engine_reason: str
    finishing: Finishing
    fail_on: list[str]
    warnings: list[Problem]
    # Whether the spec has `parts`, so that a link to another file is one to a page that the book lacks.
    has_parts: bool


def address_in_book(member: int, name: str) -> str:
    return f"{MEMBER_ADDRESS}{member}#{quote(name)}"


def under_title(title: Entry, entries: list[Entry]) -> list[Entry]:
    """Puts a part's entries below its title. A sole top heading that says the same is left out."""
    if not title.label:
        return entries
    if entries and entries[0].label == title.label and all(e.level > entries[0].level for e in entries[1:]):
        entries = entries[1:]
    shift = title.level + 1 - min((entry.level for entry in entries), default=0)
    return [title, *(entry._replace(level=entry.level + shift) for entry in entries)]
