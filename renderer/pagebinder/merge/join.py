"""Copies the windows' pages into one PDF, and lays the margins and the watermark over them."""

from collections.abc import Callable, Iterable
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pagebinder.merge.layers import Layer, read_layer, split_by_likeness
from pagebinder.merge.links import Link, Links
from pagebinder.pdf.engine_pdf import Inspector, Part, Resources
from pagebinder.pdf.output import Output
from pagebinder.pdf.syntax import Reference, reference

_COPIED_APART = ("/Annots", "/Contents", "/Resources")


@dataclass
class Sheet:
    """A page of the output, which stays open until its layers are known."""

    page: Any
    at: Reference
    contents: list[Reference] = field(default_factory=list)
    resources: Resources = field(default_factory=dict)
    annotations: list[Reference] = field(default_factory=list)
    has_other_annotations: bool = False
    layer_resources: tuple[tuple[str, str, bytes], ...] = ()
    entries: dict[str, Any] = field(default_factory=dict)


@dataclass
class Arrival:
    """A window's pages before their content is copied. Pages go by their index, links by number."""

    part: Part
    originals: dict[int, Any]
    sheets: dict[int, Sheet]
    pages_before: int
    links: dict[int, tuple[Sheet, Reference, Link]] = field(default_factory=dict)

    def page_number(self, index: int) -> int:
        return self.pages_before + index - min(self.sheets) + 1


# Sees pages and their links before they are stored.
Step = Callable[[Arrival], None]


class Binder:
    def __init__(self, output: Output, links: Links) -> None:
        self.output = output
        self.sheets: list[Sheet] = []
        self._links = links
        self.inspectors: list[Inspector] = []

    def add_pages(self, path: Path, pages: range, steps: Iterable[Step]) -> None:
        with self.open(path) as part:
            everything: list[Any] = list(part.pages)
            originals = {index: everything[index] for index in pages}
            sheets = {index: self._add_sheet(original) for index, original in originals.items()}
            for index, original in enumerate(everything):
                part.copies[original.indirect_reference.idnum] = (
                    sheets[index].at if index in pages else b"null"
                )
            self._annotate(Arrival(part, originals, sheets, len(self.sheets) - len(sheets)), steps)
            for index, original in originals.items():
                sheets[index].contents = [part.copy(original.raw_get("/Contents"))]
                sheets[index].resources = part.resources(original)

    def add_margins(self, path: Path, first: int, pages: range, steps: Iterable[Step]) -> None:
        with self.open(path) as part:
            originals = dict(enumerate(part.pages[first : first + len(pages)]))
            sheets = dict(enumerate(self.sheets[pages.start : pages.stop]))
            # A running element may hold links.
            self._annotate(Arrival(part, originals, sheets, pages.start), steps)
            layers = [read_layer(part, page, "M") for page in originals.values()]
        for position, index in enumerate(pages):
            neighbour = layers[abs(position - 1) % len(layers)]
            self.overlay(self.sheets[index], layers[position], b"/Type/Pagination", neighbour.content)

    def overlay(self, sheet: Sheet, layer: Layer, artifact: bytes, neighbour: bytes | None = None) -> None:
        if len(sheet.contents) == 1:
            sheet.contents.insert(0, self.output.stream({}, b"q\n"))
            opening = b"\nQ\n"
        else:
            opening = b""
        opening += b"q/Artifact<<%b>>BDC\n" % artifact
        mine, theirs = (b"%b%b\nEMC Q\n" % (opening, c) for c in (layer.content, neighbour or layer.content))
        sheet.contents += [self.output.stream({}, piece) for piece in split_by_likeness(mine, theirs)]
        sheet.layer_resources += layer.resources

    def close_pages(self) -> None:
        stored: dict[tuple[Any, ...], Reference] = {}
        for sheet in self.sheets:
            key = (id(sheet.resources), sheet.layer_resources)
            if key not in stored:
                resources = dict(sheet.resources)
                for kind, name, value in sheet.layer_resources:
                    resources[kind] = {**resources.get(kind, {}), name: value}
                stored[key] = self.output.share(resources)
            entries = {**sheet.page, **sheet.entries, "/Resources": stored[key], "/Contents": sheet.contents}
            self.output.put(entries | ({"/Annots": sheet.annotations} if sheet.annotations else {}), sheet.at)

    def open(self, path: Path) -> closing[Part]:
        return closing(Part(path, self.output, self.inspectors))

    def _add_sheet(self, original: Any) -> Sheet:
        page = self.output.add_page(original, _COPIED_APART)
        self.sheets.append(Sheet(page, reference(page.indirect_reference)))
        return self.sheets[-1]

    def _annotate(self, arrival: Arrival, steps: Iterable[Step]) -> None:
        for index, sheet in arrival.sheets.items():
            for annotation in arrival.originals[index].get("/Annots", ()):
                found = self._links.match(arrival.part.syntax_of(annotation.idnum))
                if found is None:
                    sheet.annotations.append(arrival.part.copy(annotation))
                    sheet.has_other_annotations = True
                elif link := self._links.mend(found):
                    sheet.annotations.append(self.output.reserve())
                    arrival.links[annotation.idnum] = sheet, sheet.annotations[-1], link
        for step in steps:
            step(arrival)
        for _, at, link in arrival.links.values():
            self.output.put(b"<<%b>>" % link.entries, at)
