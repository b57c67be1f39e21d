"""What a document must know of the book that it is in."""

from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass, field

from pagebinder.exchange.book import Entry


@dataclass(frozen=True)
class Surroundings:
    # If it holds the contents: gives all their lines, from its own.
    contents: Callable[[list[Entry]], list[Entry]] | None = list
    # Of the book's pages, as `page_key` spells them.
    addresses: Container[str] = ()
    # Whether some page of the book prints {chapter}, which this document may set.
    prints_chapter: bool = False
    # Of the headings that open a chapter. Empty if that is up to the document.
    chapter_tags: Sequence[str] = ()
    language: str = ""
    # By edge: the margin that its header or footer needs, in CSS pixels.
    rooms: dict[str, float] = field(default_factory=dict)


ALONE = Surroundings()
