"""Finds a conversion's templates, has the workers fill them, and makes a plain request of the result."""

import re
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import PurePosixPath
from typing import NamedTuple, TypeVar

from pagebinder.contract.spec import ConversionSpec
from pagebinder.contract.steps import Request
from pagebinder.data.fetch import fetch_data
from pagebinder.data.templates import Kind, Sources, UnreadError, fill_once
from pagebinder.network import urls
from pagebinder.source.decode import decode, is_markdown
from pagebinder.source.download import Download, LoadError
from pagebinder.source.loader import Loader
from pagebinder.source.original import read_original, unreachable, without_login
from pagebinder.source.pages import is_pdf, load_page
from pagebinder.workers.pool import Workers

Answer = TypeVar("Answer")

_MEDIA_TYPES = {"html": "text/html", "markdown": "text/html", "xml": "text/xml"}
_LANGUAGE = re.compile(r"""(?:<html[^>]*\slang=|^lang: *)["']?([A-Za-z]{2,3}(?:-[A-Za-z]+)*)""", re.MULTILINE)
# Of a folder that was only assumed to be the template's, it may include no other files.
_TEMPLATE_SUFFIXES = (".html", ".htm", ".md", ".xml", ".svg", ".css", ".j2", ".jinja", ".jinja2")


class Place(NamedTuple):
    """Where a filled template stands."""

    # As it is asked for, and after redirects.
    url: str
    final_url: str
    media_type: str


class Templates:
    def __init__(self, request: Request, loader: Loader, workers: Workers) -> None:
        spec = request.spec
        assert spec.data
        self._loader = loader
        self._workers = workers
        self._encoding = spec.source.encoding
        self._texts: dict[str, str | None] = {}
        self._kinds: dict[str, Kind] = {}
        # By template.
        self.places: dict[str, Place] = {}
        source = read_original(request, loader)
        self.source_url = source.url
        self._base = without_login(spec.source.base_url or source.url)
        if spec.prints_source:
            self._add(
                source.name, source.text, "markdown" if source.is_markdown else "html", source.url, source.url
            )
        for url in dict.fromkeys(part.url for part in spec.parts if part.url):
            self._fetch(url, "html")
        if spec.pdf.factur_x:
            self._fetch(spec.pdf.factur_x.url, "xml")
        declared = (found[1] for text in self._texts.values() if (found := _LANGUAGE.search(text or "")))
        self._locale = spec.pdf.metadata.language or next(declared, "en")
        self.data = fetch_data(request, spec.data, self._base, loader)

    def add_text(self, name: str, text: str) -> None:
        """Adds a template that is a field of the spec."""
        self._texts[name], self._kinds[name] = text, "text"

    def start(self, work: Callable[..., Answer], *arguments: object) -> Callable[[], Answer]:
        """Gives a worker the sources and these arguments. Returns the function that waits for its answer."""

        def submit() -> Future[Answer]:
            limits, texts, kinds = self._loader.settings.limits, self._texts.items(), self._kinds.items()
            sources = Sources(
                (*texts,), (*kinds,), self._locale, limits.source_bytes, limits.template_seconds
            )
            return self._workers.submit(work, sources, *arguments)

        def wait(future: Future[Answer]) -> Answer:
            while True:
                try:
                    return future.result()
                except UnreadError as unread:
                    self._texts[unread.args[0]] = self._included(unread.args[0])
                    future = submit()

        first = submit()
        return lambda: wait(first)

    def _add(self, name: str, text: str, kind: Kind, url: str, final_url: str) -> None:
        self._texts[name], self._kinds[name] = text, kind
        self.places[name] = Place(url, final_url, _MEDIA_TYPES[kind])

    def _fetch(self, address: str, kind: Kind) -> None:
        url = urls.resolve(self._base, address).partition("#")[0]
        is_sources = urls.origin(url) in (urls.origin(self._base), self._loader.credentials.origin)
        try:
            with closing(self._loader.for_strangers()) as strangers:
                download = load_page(url, self._loader if is_sources else strangers)
        except LoadError as error:
            raise unreachable(urls.shown(url), error) from None
        if not is_pdf(download):
            kind = "markdown" if is_markdown(download) else kind
            self._add(urls.shown(url), self._text(download), kind, url, download.url)

    def _included(self, name: str) -> str | None:
        """Reads a file of the source's own. None if there is no such file, or a template may not have it."""
        url, loader = urls.resolve(self._base, name), self._loader
        is_allowed = not loader.has_private_files or PurePosixPath(name).suffix.lower() in _TEMPLATE_SUFFIXES
        if is_allowed and urls.origin(url) == urls.origin(self._base) and urls.shown(url) != self.data.name:
            with suppress(LoadError):
                download = loader.load(url)
                if urls.origin(download.url) == urls.origin(url) and download.path != self.data.path:
                    return self._text(download)
        return None

    def _text(self, download: Download) -> str:
        return decode(download, self._encoding)[1]


def filled_request(request: Request, loader: Loader, workers: Workers) -> Request:
    """Fills the templates once, with all of the data."""
    templates = Templates(request, loader, workers)
    provide(templates.start(fill_once, templates.data)(), templates.places, loader)
    return replace(request, spec=without_data(request.spec), filled_url=templates.source_url)


def provide(texts: Mapping[str, str], places: Mapping[str, Place], loader: Loader) -> None:
    """Makes the loader answer with filled templates."""
    for name, (url, final_url, media_type) in places.items():
        # The mark wins over what a page declares. XML is attached as it is, and was written for UTF-8.
        content = texts[name].encode("utf-8" if media_type == "text/xml" else "utf-8-sig", "replace")
        loader.replace(url, final_url, content, media_type)


def without_data(spec: ConversionSpec) -> ConversionSpec:
    source = spec.source.model_copy(update={"encoding": None})
    return spec.model_copy(update={"data": None, "each": None, "source": source})
