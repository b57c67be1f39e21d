"""Copies the windows' pages into one PDF, and lays the margins and the watermark over them."""

from collections.abc import Callable, Iterable
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pagebinder.merge.layers import Layer, read_layer, split_by_likeness
from pagebinder.merge.links import Link, Links
from pagebinder.pdf.engine_pdf import EnginePdf, Inspector, Resources
from pagebinder.pdf.output import Output
from pagebinder.pdf.syntax import ObjectId, object_id

_COPIED_APART = ("/Annots", "/Contents", "/Resources")


@dataclass
class OutputPage:
    """A page of the output, which stays open until its layers are known."""

    page: Any
    at: ObjectId
    contents: list[ObjectId] = field(default_factory=list)
    resources: Resources = field(default_factory=dict)
    annotations: list[ObjectId] = field(default_factory=list)
    has_other_annotations: bool = False
    layer_resources: tuple[tuple[str, str, bytes], ...] = ()
    entries: dict[str, Any] = field(default_factory=dict)


@dataclass
class Arrival:
    """A window's pages before their content is copied. Pages go by their index, links by number."""

    engine_pdf: EnginePdf
    originals: dict[int, Any]
    output_pages: dict[int, OutputPage]
    pages_before: int
    links: dict[int, tuple[OutputPage, ObjectId, Link]] = field(default_factory=dict)

    def page_number(self, index: int) -> int:
        return self.pages_before + index - min(self.output_pages) + 1


# Sees pages and their links before they are stored.
PageHook = Callable[[Arrival], None]


class Binder:
    def __init__(self, output: Output, links: Links) -> None:
        self.output = output
        self.output_pages: list[OutputPage] = []
        self._links = links
        self.inspectors: list[Inspector] = []

    def add_pages(self, path: Path, pages: range, hooks: Iterable[PageHook]) -> None:
        with self.open(path) as engine_pdf:
            everything: list[Any] = list(engine_pdf.pages)
            originals = {index: everything[index] for index in pages}
            output_pages = {index: self._add_output_page(original) for index, original in originals.items()}
            for index, original in enumerate(everything):
                engine_pdf.copies[original.indirect_reference.idnum] = (
                    output_pages[index].at if index in pages else b"null"
                )
            self._annotate(
                Arrival(engine_pdf, originals, output_pages, len(self.output_pages) - len(output_pages)),
                hooks,
            )
            for index, original in originals.items():
                output_pages[index].contents = [engine_pdf.copy(original.raw_get("/Contents"))]
                output_pages[index].resources = engine_pdf.resources(original)

    def add_margins(
        self, path: Path, first: int, pages: range, prefix: str, hooks: Iterable[PageHook]
    ) -> None:
        with self.open(path) as engine_pdf:
            originals = dict(enumerate(engine_pdf.pages[first : first + len(pages)]))
            output_pages = dict(enumerate(self.output_pages[pages.start : pages.stop]))
            # A running element may hold links.
            self._annotate(Arrival(engine_pdf, originals, output_pages, pages.start), hooks)
            layers = [read_layer(engine_pdf, page, prefix) for page in originals.values()]
        for position, index in enumerate(pages):
            neighbour = layers[abs(position - 1) % len(layers)]
            self.overlay(self.output_pages[index], layers[position], b"/Type/Pagination", neighbour.content)

    def overlay(
        self, output_page: OutputPage, layer: Layer, artifact: bytes, neighbour: bytes | None = None
    ) -> None:
        if len(output_page.contents) == 1:
            output_page.contents.insert(0, self.output.stream({}, b"q\n"))
            opening = b"\nQ\n"
        else:
            opening = b""
        opening += b"q/Artifact<<%b>>BDC\n" % artifact
        mine, theirs = (b"%b%b\nEMC Q\n" % (opening, c) for c in (layer.content, neighbour or layer.content))
        output_page.contents += [self.output.stream({}, piece) for piece in split_by_likeness(mine, theirs)]
        output_page.layer_resources += layer.resources

    def underlay(self, output_page: OutputPage, layer: Layer) -> None:
        """Puts a layer below all else. Call it after the last `overlay`."""
        content = b"q/Artifact<</Type/Layout>>BDC\n%b\nEMC Q\n" % layer.content
        output_page.contents.insert(0, self.output.stream({}, content))
        output_page.layer_resources += layer.resources

    def close_pages(self) -> None:
        stored: dict[tuple[Any, ...], ObjectId] = {}
        for output_page in self.output_pages:
            key = (id(output_page.resources), output_page.layer_resources)
            if key not in stored:
                resources = dict(output_page.resources)
                for kind, name, value in output_page.layer_resources:
                    resources[kind] = {**resources.get(kind, {}), name: value}
                stored[key] = self.output.share(resources)
            entries = {
                **output_page.page,
                **output_page.entries,
                "/Resources": stored[key],
                "/Contents": output_page.contents,
            }
            self.output.put(
                entries | ({"/Annots": output_page.annotations} if output_page.annotations else {}),
                output_page.at,
            )

    def open(self, path: Path) -> closing[EnginePdf]:
        return closing(EnginePdf(path, self.output, self.inspectors))

    def _add_output_page(self, original: Any) -> OutputPage:
        page = self.output.add_page(original, _COPIED_APART)
        self.output_pages.append(OutputPage(page, object_id(page.indirect_reference)))
        return self.output_pages[-1]

    def _annotate(self, arrival: Arrival, hooks: Iterable[PageHook]) -> None:
        for index, output_page in arrival.output_pages.items():
            for annotation in arrival.originals[index].get("/Annots", ()):
                found = self._links.match(arrival.engine_pdf.syntax_of(annotation.idnum))
                if found is None:
                    output_page.annotations.append(arrival.engine_pdf.copy(annotation))
                    output_page.has_other_annotations = True
                elif link := self._links.mend(found):
                    output_page.annotations.append(self.output.reserve())
                    arrival.links[annotation.idnum] = output_page, output_page.annotations[-1], link
        for hook in hooks:
            hook(arrival)
        for _, at, link in arrival.links.values():
            self.output.put(b"<<%b>>" % link.entries, at)
