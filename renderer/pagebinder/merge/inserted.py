"""Copies the pages of a PDF that is a part. What they show is kept, and nothing that acts."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from pypdf.generic import DictionaryObject, NameObject

from pagebinder.merge.join import Arrival, Binder, OutputPage, PageHook
from pagebinder.merge.links import Link, Links, link_with
from pagebinder.network import urls
from pagebinder.pdf.copier import Copier, Inspector
from pagebinder.pdf.foreign import ForeignPdf, Note, listed, open_foreign, value
from pagebinder.pdf.syntax import ObjectId, written

_PAGE_KEYS = ("/MediaBox", "/CropBox", "/BleedBox", "/TrimBox", "/ArtBox", "/Rotate", "/UserUnit", "/Group")
_NOTE_KEYS = (
    *(
        "/Subtype",
        "/Rect",
        "/F",
        "/Contents",
        "/T",
        "/Subj",
        "/Name",
        "/C",
        "/IC",
        "/CA",
        "/BS",
        "/BE",
        "/Border",
    ),
    *("/QuadPoints", "/InkList", "/L", "/LE", "/Vertices", "/RD", "/DA", "/Q", "/OC"),
)
# Of a stream: what refers to other files, or to the PDF that it came from.
_DROPPED = (
    "/F",
    "/FFilter",
    "/FDecodeParms",
    "/Ref",
    "/OPI",
    "/Alternates",
    "/AF",
    "/Metadata",
    "/PieceInfo",
)
_SCHEMES = ("http", "https", "mailto", "tel", "ftp")


class Inserter:
    def __init__(self, binder: Binder, *, is_archival: bool) -> None:
        self._binder = binder
        self._is_archival = is_archival
        # The layers of optional content, and those of them that are switched off.
        self._layers: list[bytes] = []
        self._hidden: list[bytes] = []

    def add(
        self,
        path: Path,
        links: Links,
        *,
        takes_layers: bool,
        hooks: Iterable[PageHook],
        fonts: Inspector | None = None,
    ) -> None:
        """Appends a PDF's pages. The `fonts` of one that is ours can be united with others."""
        binder, copier = self._binder, Copier(self._binder.output, [self._inspect, *filter(None, [fonts])])
        with open_foreign(path) as pdf:
            before = len(binder.output_pages)
            pages = {
                i: binder.add_empty_page(paper.width, paper.height, links)
                for i, paper in enumerate(pdf.papers)
            }
            self._keep_layers(pdf, copier)
            for _, item in pdf.drawn_objects():
                # They number its own tags. The hooks give new ones.
                for key in ("/StructParent", "/StructParents") if hasattr(item, "get_data") else ():
                    item.pop(key, None)
            arrival = Arrival(copier, dict(enumerate(pdf.sheets)), pages, before)
            for index, sheet in arrival.originals.items():
                copier.copies[sheet.indirect_reference.idnum] = pages[index].at
                self._annotate(pdf, arrival, index)
            binder.store_links(arrival, hooks)
            for index, sheet in arrival.originals.items():
                self._fill(pages[index], sheet, copier)
                pages[index].takes_layers, pages[index].matrix = takes_layers, pdf.papers[index].matrix

    def finish(self) -> None:
        if self._layers:
            view = {"/Name": "Default", "/OFF": self._hidden, "/Order": self._layers}
            self._binder.output.catalog["/OCProperties"] = {"/OCGs": self._layers, "/D": view}

    def _fill(self, page: OutputPage, sheet: Any, copier: Copier) -> None:
        page.entries |= {
            key: copier.copy(value(sheet, key)) for key in _PAGE_KEYS if value(sheet, key) is not None
        }
        page.contents = [copier.copy(part) for part in listed(dict.get(sheet, "/Contents"))]
        if not isinstance(value(sheet, "/Resources"), dict):
            sheet[NameObject("/Resources")] = DictionaryObject()
        page.resources = copier.resources(sheet)
        self._binder.taken_names.update(name for names in page.resources.values() for name in names)

    def _annotate(self, pdf: ForeignPdf, arrival: Arrival, index: int) -> None:
        page, sheet, output = arrival.output_pages[index], arrival.originals[index], self._binder.output
        for annotation in pdf.links(sheet):
            if (target := _target(pdf, annotation, arrival, page.links)) and value(annotation, "/Rect"):
                rectangle = b"/Rect" + written([float(number) for number in value(annotation, "/Rect")])
                page.annotations.append(output.reserve())
                # A link that is no object of its own has no tag that could ask for it.
                number = getattr(annotation, "idnum", -1 - len(arrival.links))
                if number in arrival.links:
                    number = -1 - len(arrival.links)
                arrival.links[number] = page, page.annotations[-1], link_with(rectangle, target)
        for note in pdf.notes(sheet):
            if note.is_markup or note.appearance is not None:
                page.annotations.append(self._copy_note(note, arrival.copier))

    def _copy_note(self, note: Note, copier: Copier) -> ObjectId:
        """Copies a comment. A form field, an attachment or a film becomes a stamp of how it looks."""
        keys = _NOTE_KEYS if note.is_markup else ("/Rect", "/F", "/OC")
        entries = {key: copier.copy(note.entries.raw_get(key)) for key in keys if key in note.entries}
        appearance = {"/AP": {"/N": copier.copy(note.appearance)}} if note.appearance is not None else {}
        return self._binder.output.put({"/Type": b"/Annot", "/Subtype": b"/Stamp", **entries, **appearance})

    def _keep_layers(self, pdf: ForeignPdf, copier: Copier) -> None:
        """Keeps hidden what the PDF hides."""
        properties, output = value(pdf.root_object, "/OCProperties"), self._binder.output
        shown, hidden = (
            {one.idnum for one in listed(value(properties, "/D", key))} for key in ("/ON", "/OFF")
        )
        for layer in listed(value(properties, "/OCGs")):
            if value(layer) is not None:
                # Two layers with one name are still two.
                copier.copies[layer.idnum] = at = output.put(copier.entries(value(layer)))
                self._layers.append(at)
                is_off = value(properties, "/D", "/BaseState") == "/OFF" and layer.idnum not in shown
                if is_off or layer.idnum in hidden:
                    self._hidden.append(at)

    def _inspect(self, item: Any, _: Copier) -> None:
        for key in _DROPPED if hasattr(item, "get_data") else ():
            item.pop(key, None)
        if self._is_archival:
            # None of these changes what is drawn. PDF/A forbids the first, and is strict about the others.
            for key in ("/Interpolate", "/CIDSet", "/CharSet"):
                item.pop(key, None)
            if item.get("/Subtype") == "/CIDFontType2" and "/CIDToGIDMap" not in item:
                item[NameObject("/CIDToGIDMap")] = NameObject("/Identity")


def _target(pdf: ForeignPdf, annotation: Any, arrival: Arrival, links: Links) -> Link | None:
    target = pdf.target_of(annotation)
    if isinstance(target, tuple):
        index, x, y = target
        view = b"/Dest[%b/XYZ %.2f %.2f 0]" % (arrival.output_pages[index].at, x, y)
        return Link(view, f"page {arrival.page_number(index)}")
    return links.to_address(target) if target and urls.scheme(target) in _SCHEMES else None
