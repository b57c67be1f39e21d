"""What is drawn over a page, as more content streams. The page's own stream is never opened."""

import re
from collections.abc import Iterable
from itertools import takewhile
from operator import eq
from typing import Any, NamedTuple

from pagebinder.pdf.engine_pdf import EnginePdf

_NAME = re.compile(rb"/[^\s/<>\[\]()]+")


class Layer(NamedTuple):
    content: bytes
    # Kind, name and value of each resource that it uses.
    resources: tuple[tuple[str, str, bytes], ...]


def read_layer(engine_pdf: EnginePdf, page: Any, prefix: str) -> Layer:
    """Reads a page as a layer.

    Its resources' names get a prefix, so that they can stand beside those of the page below.
    """
    resources = engine_pdf.resources(page)
    used: dict[tuple[str, str, bytes], None] = {}

    def renamed(match: re.Match[bytes]) -> bytes:
        old = match[0].decode("latin-1")
        new = f"/{prefix}.{old[1:]}"
        found = [(kind, new, named[old]) for kind, named in resources.items() if old in named]
        used.update(dict.fromkeys(found))
        return new.encode("latin-1") if found else match[0]

    return Layer(_NAME.sub(renamed, page["/Contents"].get_data()), tuple(used))


def split_by_likeness(content: bytes, neighbour: bytes) -> list[bytes]:
    """Splits content into what it shares with its neighbour's, and the lines between.

    Margins differ from page to page in a line or two. What is around those can be stored once.
    """
    mine, theirs = content.splitlines(keepends=True), neighbour.splitlines(keepends=True)
    start = _same_lines(mine, theirs)
    end = len(mine) - _same_lines(reversed(mine[start:]), reversed(theirs))
    return [b"".join(lines) for lines in (mine[:start], mine[start:end], mine[end:]) if lines]


def _same_lines(one: Iterable[bytes], other: Iterable[bytes]) -> int:
    return sum(takewhile(bool, map(eq, one, other)))
