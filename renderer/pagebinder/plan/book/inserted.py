"""Reads from a PDF that is a part what the book needs before its pages are copied."""

import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pagebinder.contract.errors import ConversionError, Problem, Reason
from pagebinder.contract.spec.pdf import Pdf
from pagebinder.exchange.book import TOP, Destination, Entry, Inserted
from pagebinder.exchange.layout import Page
from pagebinder.pdf.foreign import ForeignPdf, open_foreign, value
from pagebinder.plan.book.standards import check_object, check_whole

_DEEPEST_OUTLINE = 50


def read_inserted(file: Path, stored: Path, options: Pdf) -> tuple[Inserted, list[Problem]]:
    """Checks a PDF, and keeps it as `stored`."""
    with open_foreign(file) as pdf:
        pages = [Page(paper.width, paper.height) for paper in pdf.papers]
        if options.standard:
            check_whole(pdf, options.standard)
        for number, item in pdf.drawn_objects():
            if options.standard:
                check_object(item, number, options.standard)
        _refuse_undrawn_fields(pdf)
        places = {f"page={index + 1}": (index, *paper.top_left) for index, paper in enumerate(pdf.papers)}
        places = pdf.named_places | places | {TOP: places["page=1"]}
        outline: list[Entry] = []
        place = places[TOP]
        for level, item in _outline_items(value(pdf.root_object, "/Outlines"), 1, set()):
            # An entry that leads out of the PDF may still have others below it.
            target = pdf.target_of(item)
            place = target if isinstance(target, tuple) else place
            name = f"outline={len(outline) + 1}"
            places[name] = place
            outline.append(Entry(level, _label(item), name, (value(item, "/Count") or 0) >= 0))
        is_untagged = options.is_tagged and not value(pdf.root_object, "/StructTreeRoot")
    _add_anchors(pages, places)
    stored.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(file, stored)
    untagged = Problem(Reason.NOT_SUPPORTED, "this PDF has no tags, so its pages have none in the book")
    return Inserted(stored.name, pages, outline), [untagged] if is_untagged else []


def _add_anchors(pages: list[Page], places: dict[str, Destination]) -> None:
    for name, (index, x, y) in places.items():
        pages[index].anchors[name] = (x, y)


def _outline_items(parent: Any, level: int, seen: set[int]) -> Iterator[tuple[int, Any]]:
    item = value(parent, "/First")
    while item is not None and id(item) not in seen and level <= _DEEPEST_OUTLINE:
        seen.add(id(item))
        yield level, item
        yield from _outline_items(item, level + 1, seen)
        item = value(item, "/Next")


def _label(item: Any) -> str:
    title = value(item, "/Title") or ""
    text = title.decode(errors="replace") if isinstance(title, bytes) else str(title)
    return " ".join(text.replace("\0", "").split())


def _refuse_undrawn_fields(pdf: ForeignPdf) -> None:
    """Fails for a form that leaves it to the viewer to draw what was filled in, since that would be lost."""
    for number, sheet in enumerate(pdf.sheets, 1):
        for note in pdf.notes(sheet):
            filled = value(note.entries, "/V") or value(note.entries, "/Parent", "/V")
            is_text = isinstance(filled, str | bytes) and filled[:1] != "/"
            if is_text and filled and note.appearance is None:
                message = (
                    f"a form field on page {number} has a value that is not drawn: print the form to PDF"
                )
                raise ConversionError(Reason.SOURCE_NOT_HTML, message)
