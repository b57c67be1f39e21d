"""Copies the windows' pages into one PDF, and lays the margin layer over them."""

import posixpath
from collections.abc import Container, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from pypdf import PdfReader, PdfWriter
from pypdf.generic import (
    ArrayObject,
    DecodedStreamObject,
    DictionaryObject,
    IndirectObject,
    NameObject,
    TextStringObject,
)

from pagebinder.engines.chromium_pdf import PROBE
from pagebinder.source.urls import LOCAL_ORIGIN


class Binder:
    def __init__(self, base_url: str, destinations: Container[str]) -> None:
        self.writer = PdfWriter()
        self.writer.pdf_header = "%PDF-1.7"
        self.pages: list[Any] = []
        self._base_url = base_url
        self._destinations = destinations
        self._save_state = self._stream(b"q\n")

    def add_pages(self, path: Path, first: int, count: int) -> None:
        with self._reading(path) as reader:
            for original in reader.pages[first : first + count]:
                links = original.pop("/Annots", None)
                page = self.writer.add_page(original)
                kept = [link for link in links.get_object() if self._mend(link.get_object())] if links else []
                if kept:
                    page[NameObject("/Annots")] = ArrayObject(link.clone(self.writer) for link in kept)
                self.pages.append(page)

    def stamp(self, path: Path, first: int, pages: range) -> None:
        """As form XObjects, so that no content stream is opened."""
        with self._reading(path) as reader:
            for index, layer in zip(pages, reader.pages[first:], strict=False):
                form: Any = layer["/Contents"].clone(self.writer)
                form.update(
                    {
                        NameObject("/Subtype"): NameObject("/Form"),
                        NameObject("/BBox"): ArrayObject(self.pages[index].mediabox),
                        NameObject("/Resources"): layer.raw_get("/Resources").clone(self.writer),
                    }
                )
                self.overlay(index, f"/Margins{index}", form.indirect_reference)

    def overlay(self, index: int, name: str, form: IndirectObject) -> None:
        page = self.pages[index]
        page["/Resources"].setdefault(NameObject("/XObject"), DictionaryObject()).get_object()[
            NameObject(name)
        ] = form
        contents = page.raw_get("/Contents")
        body = list(contents) if isinstance(contents, ArrayObject) else [contents]
        drawing = self._stream(f"\nQ {name} Do".encode())
        page[NameObject("/Contents")] = ArrayObject([self._save_state, *body, drawing])

    def add(self, item: Any) -> IndirectObject:
        return self.writer._add_object(item)

    @contextmanager
    def _reading(self, path: Path) -> Iterator[PdfReader]:
        reader = PdfReader(path)
        yield reader
        self.writer.reset_translation(reader)
        reader.close()

    def _stream(self, content: bytes) -> IndirectObject:
        stream = DecodedStreamObject()
        stream.set_data(content)
        return self.add(stream)

    def _mend(self, link: Any) -> bool:
        """Gives a link its place in the whole. False if it leads nowhere."""
        if (target := link.get("/Dest")) is not None:
            # Chromium writes the fragment as a name, and WeasyPrint the id as a string.
            name = unquote(target[1:]) if isinstance(target, NameObject) else str(target)
            link[NameObject("/Dest")] = TextStringObject(name := name or "top")
            return name in self._destinations
        address = str(link.get("/A", {}).get("/URI", ""))
        if address.startswith(LOCAL_ORIGIN):
            folder = posixpath.dirname(urlsplit(self._base_url).path)
            relative = posixpath.relpath(address.removeprefix(LOCAL_ORIGIN) or "/", folder or "/")
            link["/A"][NameObject("/URI")] = TextStringObject(relative)
        return address != PROBE
