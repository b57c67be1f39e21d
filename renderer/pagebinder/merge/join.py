"""Copies the windows' pages into one PDF, and lays the margins and the watermark over them."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pagebinder.merge.layers import Layer, read_layer, split_by_likeness
from pagebinder.merge.links import Link, Links
from pagebinder.pdf.copier import Copier, Inspector, Resources
from pagebinder.pdf.engine_pdf import EnginePdf
from pagebinder.pdf.output import Output
from pagebinder.pdf.syntax import ObjectId, object_id

_COPIED_APART = ("/Annots", "/Contents", "/Resources")
_UPRIGHT = (1, 0, 0, 1, 0, 0)


@dataclass
class OutputPage:
    """A page of the output, which stays open until its layers are known."""

    page: Any
    at: ObjectId
    # Those of its document.
    links: Links
    contents: list[ObjectId] = field(default_factory=list)
    resources: Resources = field(default_factory=dict)
    annotations: list[ObjectId] = field(default_factory=list)
    has_other_annotations: bool = False
    layer_resources: tuple[tuple[str, str, bytes], ...] = ()
    entries: dict[str, Any] = field(default_factory=dict)
    # False for a page of an inserted PDF that is to stay as it is.
    takes_layers: bool = True
    has_layers: bool = False
    # From a layer's coordinates to its own, which an inserted page may have turned or cropped.
    matrix: tuple[float, ...] = _UPRIGHT


@dataclass
class Arrival:
    """A window's pages before their content is copied. Pages go by their index, links by number."""

    copier: Copier
    originals: dict[int, Any]
    output_pages: dict[int, OutputPage]
    pages_before: int
    links: dict[int, tuple[OutputPage, ObjectId, Link]] = field(default_factory=dict)

    def page_number(self, index: int) -> int:
        return self.pages_before + index - min(self.output_pages) + 1


# Sees pages and their links before they are stored.
PageHook = Callable[[Arrival], None]


class Binder:
    def __init__(self, output: Output) -> None:
        self.output = output
        self.output_pages: list[OutputPage] = []
        self.inspectors: list[Inspector] = []
        # Of the resources of inserted pages, which may have had layers of ours before.
        self.taken_names: set[str] = set()

    def add_pages(self, path: Path, pages: range, links: Links, hooks: Iterable[PageHook]) -> None:
        with self.open(path) as engine_pdf:
            everything: list[Any] = list(engine_pdf.pages)
            originals = {index: everything[index] for index in pages}
            output_pages = {
                index: self._register(self.output.add_page(original, _COPIED_APART), links)
                for index, original in originals.items()
            }
            for index, original in enumerate(everything):
                engine_pdf.copies[original.indirect_reference.idnum] = (
                    output_pages[index].at if index in pages else b"null"
                )
            before = len(self.output_pages) - len(output_pages)
            self._annotate(engine_pdf, Arrival(engine_pdf, originals, output_pages, before), hooks)
            for index, original in originals.items():
                output_pages[index].contents = [engine_pdf.copy(original.raw_get("/Contents"))]
                output_pages[index].resources = engine_pdf.resources(original)

    def add_empty_page(self, width: float, height: float, links: Links) -> OutputPage:
        return self._register(self.output.add_blank_page(width, height), links)

    def free_prefix(self, prefix: str) -> str:
        """Lengthens a layer's prefix until no inserted page has a resource that starts with it."""
        while any(name.startswith(f"/{prefix}.") for name in self.taken_names):
            prefix += "x"
        return prefix

    def add_margins(
        self, path: Path, first: int, pages: Sequence[int], prefix: str, hooks: Iterable[PageHook]
    ) -> None:
        with self.open(path) as engine_pdf:
            originals = dict(enumerate(engine_pdf.pages[first : first + len(pages)]))
            output_pages = {position: self.output_pages[index] for position, index in enumerate(pages)}
            # A running element may hold links.
            self._annotate(engine_pdf, Arrival(engine_pdf, originals, output_pages, pages[0]), hooks)
            prefix = self.free_prefix(prefix)
            layers = [read_layer(engine_pdf, page, prefix) for page in originals.values()]
        for position, index in enumerate(pages):
            neighbour = layers[abs(position - 1) % len(layers)]
            self.overlay(self.output_pages[index], layers[position], b"/Type/Pagination", neighbour.content)

    def overlay(
        self, output_page: OutputPage, layer: Layer, artifact: bytes, neighbour: bytes | None = None
    ) -> None:
        if not output_page.has_layers:
            output_page.has_layers = True
            output_page.contents.insert(0, self.output.stream({}, b"q\n"))
            opening = b"\nQ\n"
        else:
            opening = b""
        opening += b"q/Artifact<<%b>>BDC\n" % artifact
        if output_page.matrix != _UPRIGHT:
            opening += b"%f %f %f %f %f %f cm\n" % output_page.matrix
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
            }
            entries |= {"/Contents": output_page.contents} if output_page.contents else {}
            self.output.put(
                entries | ({"/Annots": output_page.annotations} if output_page.annotations else {}),
                output_page.at,
            )

    def open(self, path: Path) -> closing[EnginePdf]:
        return closing(EnginePdf(path, self.output, self.inspectors))

    def store_links(self, arrival: Arrival, hooks: Iterable[PageHook]) -> None:
        for hook in hooks:
            hook(arrival)
        for _, at, link in arrival.links.values():
            self.output.put(b"<<%b>>" % link.entries, at)

    def _register(self, page: Any, links: Links) -> OutputPage:
        self.output_pages.append(OutputPage(page, object_id(page.indirect_reference), links))
        return self.output_pages[-1]

    def _annotate(self, engine_pdf: EnginePdf, arrival: Arrival, hooks: Iterable[PageHook]) -> None:
        for index, output_page in arrival.output_pages.items():
            for annotation in arrival.originals[index].get("/Annots", ()):
                found = Links.match(engine_pdf.syntax_of(annotation.idnum))
                if found is None:
                    output_page.annotations.append(engine_pdf.copy(annotation))
                    output_page.has_other_annotations = True
                # On a turned page the link would not be where its text is.
                elif output_page.matrix == _UPRIGHT and (link := output_page.links.mend(found)):
                    output_page.annotations.append(self.output.reserve())
                    arrival.links[annotation.idnum] = output_page, output_page.annotations[-1], link
        self.store_links(arrival, hooks)
