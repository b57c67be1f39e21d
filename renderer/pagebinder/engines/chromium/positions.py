"""Reads from Chromium's PDF where the elements that before_printing.js listed have landed."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any
from urllib.parse import unquote
from zlib import crc32

from pagebinder.exchange.layout import Assignment, Body, Column, Heading, Layout, Loss, Page, Spot
from pagebinder.pdf.quick_reader import QuickReader

PROBE = "http://probe.pagebinder.invalid/"
PROBE_PIXELS = 48
_POINTS_PER_PIXEL = 0.75
# Fragments of a float are taller in sum than the float unbroken, by up to a line for each.
_OVERHANG_SLACK = 30
# Glyph 0 is the box that stands for a letter that no font has.
_MISSING_GLYPH = re.compile(rb"<(?:[0-9A-F]{4})*?0000(?:[0-9A-F]{4})*> Tj")
_SPELLED_OUT = re.compile(rb"/ActualText <FEFF([0-9A-F]+)> >> BDC\n(?:[^<]*)<(?!0000>)")
_TEXT_RUN = re.compile(rb"^BT$(.*?)^ET$", re.MULTILINE | re.DOTALL)
_GLYPHS = re.compile(rb"<(\w+)> Tj")
_MAPPED = re.compile(rb"^<(\w+)> <(\w+)>(?: <(\w+)>)?$", re.MULTILINE)


@dataclass(frozen=True)
class _Area:
    """The page area: its top left corner in PDF points, and its scale."""

    left: float
    top: float
    scale: float


def read(pdf: bytes, found: Any, letters: Callable[[], str] | None) -> tuple[Layout, list[str]]:
    reader = QuickReader(pdf)
    sheets: list[Any] = list(reader.pages)
    pages = [Page(float(sheet.mediabox.width), float(sheet.mediabox.height)) for sheet in sheets]
    areas = [_area(sheet, page) for sheet, page in zip(sheets, pages, strict=True)]
    spots = _destinations(reader, sheets, pages)

    def point(spot: Spot) -> tuple[float, float]:
        area = areas[spot.page]
        factor = area.scale * _POINTS_PER_PIXEL
        return round(area.left + spot.x * factor, 2), round(area.top - spot.y * factor, 2)

    def located(entries: list[Any]) -> list[tuple[Any, Spot]]:
        return [(entry, spots[entry["name"]]) for entry in entries if entry["name"] in spots]

    for name in filter(spots.__contains__, found["anchors"]):
        pages[spots[name].page].anchors[name] = point(spots[name])
    for heading, spot in located(found["headings"]):
        pages[spot.page].headings.append(Heading(heading["level"], heading["label"], *point(spot)))
    for setter, spot in located(found["strings"]):
        opens_page = spot.y <= setter["margin"] + 1
        pages[spot.page].strings += [
            Assignment(name, value, opens_page) for name, value in setter["settings"]
        ]
    for entry, spot in located(found["losses"]):
        pages[spot.page].losses.append(Loss(*entry["loss"]))
    for entry, spot in located(found["running"]):
        pages[spot.page].running.append(entry["key"])
        if entry["isFirst"] and (entry["isForced"] or spot.y < 1):
            pages[spot.page].opened_by.append(entry["key"])
    _name_pages(pages, located(found["pageNames"]), located(found["sides"]))

    scale = min(area.scale for area in areas)
    marks = _marks(located(found["flow"]), pages, areas)
    columns = [_column(column, located(column["ends"]), pages, areas) for column in found["columns"]]
    layout = Layout(
        pages,
        marks,
        found["startsLeft"],
        guesses_rows=True,
        scale=1 if scale > 1 - 2e-6 else scale,
        wider_rows=sorted({*found["wider"]}),
        columns=columns,
        zooms=found["zooms"],
        body=_body(found["body"], spots, len(pages) - 1) if found["body"] else Body(),
        texts={spot.page: _text(sheets[spot.page]) for spot in marks.values() if spot.leads},
    )
    return layout, _missing_letters(sheets, letters) if letters else []


def pages_of(pdf: bytes) -> dict[str, int]:
    """Tells on which page each destination lies."""
    reader = QuickReader(pdf)
    sheets: list[Any] = list(reader.pages)
    spots = _destinations(reader, sheets, [Page(0, 0)] * len(sheets))
    return {name: spot.page for name, spot in spots.items()}


def _name_pages(pages: list[Page], changes: list[tuple[Any, Spot]], sides: list[tuple[Any, Spot]]) -> None:
    renamed = {spot.page: change["page"] for change, spot in changes}
    for number, page in enumerate(pages):
        page.name = renamed.get(number, pages[number - 1].name if number else "")
    for change, spot in changes:
        page = pages[spot.page]
        is_renamed = not spot.page or page.name != pages[spot.page - 1].name
        page.opens_group |= (
            change["isGroup"] and change["page"] == page.name and (is_renamed or change["isForced"])
        )
    for entry, spot in sides:
        if entry["hasBlank"]:
            pages[spot.page - 1].is_blank, pages[spot.page - 1].name = True, entry["page"]


def _area(sheet: Any, page: Page) -> _Area:
    for reference in reversed(sheet.get("/Annots", [])):
        annotation = reference.get_object()
        if annotation.get("/A", {}).get("/URI") == PROBE:
            left, _, right, top = map(float, annotation["/Rect"])
            return _Area(left, top, (right - left) / PROBE_PIXELS / _POINTS_PER_PIXEL)
    return _Area(0, page.height, 1)


def _destinations(reader: QuickReader, sheets: list[Any], pages: list[Page]) -> dict[str, Spot]:
    """Reads the named destinations, which Chromium writes as if the page had no margins and no scale."""
    numbers = {sheet.indirect_reference.idnum: number for number, sheet in enumerate(sheets)}
    root: Any = reader.root_object
    spots = {}
    for name, (sheet, _, x, y, *_) in root["/Dests"].items() if "/Dests" in root else ():
        number = numbers[sheet.idnum]
        from_top = pages[number].height - float(y)
        spots[unquote(name[1:])] = Spot(number, float(x) / _POINTS_PER_PIXEL, from_top / _POINTS_PER_PIXEL)
    return spots


def _marks(flow: list[tuple[Any, Spot]], pages: list[Page], areas: list[_Area]) -> dict[int, Spot]:
    marks = {}
    last_used_page = -1
    for entry, spot in flow:
        last_page = spot.page
        if "mark" in entry:
            leads = spot.page > last_used_page
            marks[entry["mark"]] = Spot(spot.page, spot.x, spot.y, leads, leads and abs(spot.y) < 0.5)
        else:
            last_page = _last_page(spot, entry["height"], pages, areas)
        last_used_page = max(last_used_page, last_page)
    return marks


def _last_page(spot: Spot, height: float, pages: list[Page], areas: list[_Area]) -> int:
    """Tells how far an element of this height may reach."""
    area = areas[spot.page]
    # The bottom margin is taken to be as large as the top one.
    room = max(2 * area.top - pages[spot.page].height, 50) / area.scale / _POINTS_PER_PIXEL
    return spot.page + int((spot.y + height + _OVERHANG_SLACK) // room)


def _column(found: Any, ends: list[tuple[Any, Spot]], pages: list[Page], areas: list[_Area]) -> Column:
    reaches = [_last_page(s, end["height"], pages, areas) if end["height"] else s.page for end, s in ends]
    return Column(
        found["first"], found["last"], found["width"], max(reaches, default=-1), found["isUnsteady"]
    )


def _body(found: Any, spots: dict[str, Spot], last_page: int) -> Body:
    located = ((spots.get(end["name"]), end["rest"]) for end in found["ends"])
    end = next(((at.y + rest) / found["zoom"] for at, rest in located if at and at.page == last_page), 1)
    gap_below = found["gapBelow"]
    if end < 0:
        # A float has outlasted the body by a page or more, and `html` ends with that.
        end, gap_below = end + gap_below, 0
    return Body(found["style"], found["rootStyle"], found["gapAbove"], max(end, 1), gap_below)


def _text(sheet: Any) -> list[int]:
    """Sums up each run of text on a page. A glyph has the same number in every window."""
    runs = _TEXT_RUN.findall(sheet["/Contents"].get_data())
    return [crc32(b"".join(_GLYPHS.findall(run))) for run in runs]


def _missing_letters(sheets: list[Any], letters: Callable[[], str]) -> list[str]:
    """Lists the document's letters that the PDF does not hold, if it shows a box at all."""
    streams = [sheet["/Contents"].get_data() for sheet in sheets]
    if not any(b"0000" in stream and _MISSING_GLYPH.search(stream) for stream in streams):
        return []
    drawn = "".join(_decoded(text) for stream in streams for text in _SPELLED_OUT.findall(stream))
    fonts = (font for sheet in sheets for font in sheet["/Resources"].get("/Font", {}).values())
    for font in {font.idnum: font.get_object() for font in fonts}.values():
        for first, second, third in _MAPPED.findall(
            font["/ToUnicode"].get_data() if "/ToUnicode" in font else b""
        ):
            if third:
                start = ord(_decoded(third)[0])
                drawn += "".join(map(chr, range(start, start + int(second, 16) - int(first, 16) + 1)))
            elif int(first, 16):
                drawn += _decoded(second)
    return sorted(set(letters()) - set(drawn))


def _decoded(digits: bytes) -> str:
    return bytes.fromhex(digits.decode()).decode("utf-16-be", "replace")
