"""A PDF that a user brings, which any program may have written."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from pypdf import PdfReader
from pypdf.errors import DependencyError
from pypdf.generic import IndirectObject, NullObject

from pagebinder.contract.errors import ConversionError, Reason
from pagebinder.exchange.book import Destination

_LARGE_STREAM = 1 << 16
_BLOCK = 1 << 20
# A stream that inflates to more is copied unchecked.
_MOST_CHECKED_BLOCKS = 256
# These lead out of what a page draws.
_UNDRAWN = ("/Parent", "/P", "/Metadata", "/PieceInfo", "/Length")
_HIDDEN = 2
# They show nothing by themselves.
_WITHOUT_INK = ("/Link", "/Popup")
# Viewers draw these even if they bring no appearance.
_MARKUP = {"/Text", "/FreeText", "/Line", "/Square", "/Circle", "/Polygon", "/PolyLine", "/Ink", "/Caret"}
_MARKUP |= {"/Highlight", "/Underline", "/Squiggly", "/StrikeOut", "/Stamp"}
# By kind of destination: where its left and its top stand among its values.
_COORDINATES = {"/XYZ": (2, 3), "/FitR": (2, 5), "/FitH": (None, 2), "/FitBH": (None, 2)}


class DamagedError(Exception):
    """Part of the PDF cannot be read."""


class Paper(NamedTuple):
    """A page as a viewer shows it: cropped and turned."""

    width: float
    height: float
    # From that to the page's own coordinates.
    matrix: tuple[float, ...]

    @property
    def top_left(self) -> tuple[float, float]:
        _, _, c, d, e, f = self.matrix
        return c * self.height + e, d * self.height + f


class Note(NamedTuple):
    """An annotation that shows on the page, such as a highlight or a form field."""

    entries: Any
    # A reference to the form that draws it, if it has one.
    appearance: Any

    @property
    def is_markup(self) -> bool:
        return value(self.entries, "/Subtype") in _MARKUP


def value(item: Any, *keys: str) -> Any:
    """Looks up keys in turn. None for what is missing or null."""
    for key in keys:
        item = resolved(item)
        item = item.raw_get(key) if isinstance(item, dict) and key in item else None  # type: ignore[attr-defined]
    return resolved(item)


def resolved(item: Any) -> Any:
    item = item.get_object() if isinstance(item, IndirectObject) else item
    return None if isinstance(item, NullObject) else item


def listed(item: Any) -> list[Any]:
    """Reads what may be an array, one thing or nothing. References stay references."""
    found = resolved(item)
    return list(found) if isinstance(found, list) else [] if found is None else [item]


@contextmanager
def open_foreign(path: Path) -> Iterator["ForeignPdf"]:
    """Opens a PDF. Whatever keeps it from being read becomes a message."""
    encrypted = "it is an encrypted PDF: remove its password, as with qpdf --decrypt"
    try:
        with path.open("rb") as file:
            pdf = ForeignPdf(file)
            if pdf.is_encrypted:
                raise ConversionError(Reason.SOURCE_NOT_HTML, encrypted)
            yield pdf
    except DependencyError:
        raise ConversionError(Reason.SOURCE_NOT_HTML, encrypted) from None
    except (ConversionError, MemoryError):
        raise
    except Exception as error:
        # pypdf raises anything at all for a file that breaks the rules. A full disk has a number.
        if isinstance(error, OSError) and error.errno != 22:
            raise
        cause = " ".join(str(error).split())[:200] or type(error).__name__
        raise ConversionError(Reason.SOURCE_NOT_HTML, f"it is a damaged PDF: {cause}") from None


class ForeignPdf(PdfReader):
    def get_object(self, indirect_reference: int | IndirectObject) -> Any:
        """Reads an object. Pictures are not kept, so that memory does not grow with the file."""
        found: Any = super().get_object(indirect_reference)
        if len(getattr(found, "_data", b"")) > _LARGE_STREAM and found.get("/Subtype") == "/Image":
            self.resolved_objects.pop(
                (found.indirect_reference.generation, found.indirect_reference.idnum), None
            )
        return found

    @cached_property
    def sheets(self) -> list[Any]:
        sheets = list(self.pages)
        if not sheets or len(sheets) < (value(self.root_object, "/Pages", "/Count") or 0):
            raise DamagedError("pages are missing")
        return sheets

    @cached_property
    def papers(self) -> list[Paper]:
        return [_paper(sheet) for sheet in self.sheets]

    @cached_property
    def named_places(self) -> dict[str, Destination]:
        places = {name: self.place(found.dest_array) for name, found in self.named_destinations.items()}
        return {str(name).removeprefix("/"): place for name, place in places.items() if place}

    def place(self, target: Any) -> Destination | None:
        """Finds where a destination is. It may be a name."""
        if not isinstance(target, list):
            return self.named_places.get(str(target).removeprefix("/")) if target else None
        page = target[0] if target else None
        index = page if isinstance(page, int) else self.index_of(page)
        if index is None or not 0 <= index < len(self.sheets):
            return None
        values = dict(enumerate(map(resolved, target[1:]), 1))
        stated = (values.get(at or 0) for at in _COORDINATES.get(str(values.get(1)), (None, None)))
        x, y = (
            float(own) if isinstance(own, int | float) else corner
            for own, corner in zip(stated, self.papers[index].top_left, strict=True)
        )
        return index, x, y

    def index_of(self, page: Any) -> int | None:
        return self._indexes.get(getattr(getattr(page, "indirect_reference", None), "idnum", -1))

    def target_of(self, item: Any) -> Destination | str | None:
        """Tells the place or address that a link or an outline entry leads to. Other actions have none."""
        kind = value(item, "/A", "/S")
        if kind == "/URI":
            address = value(item, "/A", "/URI")
            return address.decode(errors="replace") if isinstance(address, bytes) else str(address)
        return self.place(value(item, "/A", "/D") if kind == "/GoTo" else value(item, "/Dest"))

    def links(self, sheet: Any) -> list[Any]:
        return [link for link in listed(sheet.get("/Annots")) if value(link, "/Subtype") == "/Link"]

    def notes(self, sheet: Any) -> Iterator[Note]:
        for entries in filter(None, map(resolved, listed(sheet.get("/Annots")))):
            if value(entries, "/Subtype") not in _WITHOUT_INK and not (value(entries, "/F") or 0) & _HIDDEN:
                states, state = value(entries, "/AP"), "/N"
                if not hasattr(value(states, state), "_data"):
                    states, state = value(states, state), value(entries, "/AS")
                yield Note(entries, states.raw_get(state) if hasattr(value(states, state), "_data") else None)

    def drawn_objects(self) -> Iterator[tuple[int, Any]]:
        """Yields once each dictionary and stream that a page draws with, and that page's number.

        Raises DamagedError for one that is missing or does not inflate.
        """
        seen = set(self._indexes)
        for number, sheet in enumerate(self.sheets, 1):
            pending = [dict.get(sheet, key) for key in ("/Contents", "/Resources", "/Group")]
            pending += (note.appearance for note in self.notes(sheet))
            while pending:
                item = pending.pop()
                if isinstance(item, IndirectObject):
                    if item.idnum not in seen:
                        seen.add(item.idnum)
                        pending.append(_intact(item.get_object(), number))
                elif isinstance(item, list):
                    pending += item
                elif isinstance(item, dict):
                    yield number, item
                    pending += (inner for key, inner in dict.items(item) if key not in _UNDRAWN)

    @cached_property
    def _indexes(self) -> dict[int, int]:
        references = (sheet.indirect_reference for sheet in self.sheets)
        return {reference.idnum: index for index, reference in enumerate(references) if reference}


def _intact(item: Any, page: int) -> Any:
    if item is None:
        raise DamagedError(f"something that page {page} draws is missing")
    if hasattr(item, "_data") and listed(item.get("/Filter"))[:1] == ["/FlateDecode"]:
        # pypdf would keep what inflates, and say nothing of the rest.
        inflater, rest = zlib.decompressobj(), item._data
        try:
            for _ in range(_MOST_CHECKED_BLOCKS):
                inflater.decompress(rest, _BLOCK)
                if inflater.eof or not (rest := inflater.unconsumed_tail):
                    break
        except zlib.error:
            raise DamagedError(f"something that page {page} draws cannot be inflated") from None
    return item


def _paper(sheet: Any) -> Paper:
    boxes = [[float(number) for number in box] for box in (sheet.mediabox, sheet.cropbox)]
    left, bottom = (max(min(box[axis::2]) for box in boxes) for axis in (0, 1))
    right, top = (min(max(box[axis::2]) for box in boxes) for axis in (0, 1))
    if right <= left or top <= bottom:
        raise DamagedError("a page has no area")
    unit, turns = float(value(sheet, "/UserUnit") or 1), int(value(sheet, "/Rotate") or 0) // 90 % 4
    *turn, x, y = [
        (1, 0, 0, 1, left, bottom),
        (0, 1, -1, 0, right, bottom),
        (-1, 0, 0, -1, right, top),
        (0, -1, 1, 0, left, top),
    ][turns]
    sides = [(right - left) * unit, (top - bottom) * unit]
    return Paper(sides[turns % 2], sides[1 - turns % 2], (*(factor / unit for factor in turn), x, y))
