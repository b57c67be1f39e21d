"""Finds all the documents of a book: its parts, and the pages that their `follow` leads to."""

from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from typing import NamedTuple
from urllib.parse import urlsplit

from selectolax.lexbor import LexborHTMLParser

from pagebinder.contract.errors import ConversionError, Problem, Reason, naming
from pagebinder.contract.spec.parts import Part
from pagebinder.contract.steps import Request
from pagebinder.exchange import progress
from pagebinder.network import urls
from pagebinder.source import markup
from pagebinder.source.decode import is_markdown
from pagebinder.source.download import Budget, Download, LoadError
from pagebinder.source.loader import Loader, named_type
from pagebinder.source.original import (
    Original,
    as_page,
    read_original,
    read_source,
    refresh_target,
    unreachable,
    without_login,
)
from pagebinder.source.pages import Found, is_pdf, links_to_follow, load_page, put_aside

# Gentle on a server that we do not own.
_CONCURRENT_PAGES = 4
_PAGE_TYPES = ("html", "markdown")


class Listing(NamedTuple):
    # Where the spec's relative addresses start.
    base_url: str
    # For each of `spec.parts`. The contents have none.
    documents: list[list[Found]]
    warnings: list[Problem]


def find_documents(request: Request, loader: Loader, strangers: Loader) -> Listing:
    """Loads every document. Those of other origins than the source's get the `strangers`' loader."""
    with closing(_Finder(request, loader, strangers)) as finder:
        documents = [list(finder.documents(part)) for part in request.spec.parts]
        return Listing(finder.base_url, documents, finder.warnings)


class _Finder:
    def __init__(self, request: Request, loader: Loader, strangers: Loader) -> None:
        spec, limits = request.spec, loader.settings.limits
        self._spec = spec
        self._loader = loader
        self._strangers = strangers
        self._source = (
            read_source(request, loader)[0] if spec.prints_source else read_original(request, loader)
        )
        self.base_url = without_login(spec.source.base_url or self._source.url)
        self.warnings: list[Problem] = []
        self._pool = ThreadPoolExecutor(_CONCURRENT_PAGES)
        self._loads: dict[str, Future[Download]] = {}
        self._followed = Budget(limits.followed_pages, "the number of pages that follow leads to")
        self._bytes = Budget(limits.asset_bytes, "the size of all parts")
        # A page that is a part of its own comes where the spec puts it.
        named = [self._address(part) for part in spec.parts if not part.toc]
        self._seen: dict[str, Found | None] = dict.fromkeys(map(urls.page_key, named))
        for part in spec.parts:
            if part.url:
                self._start(self._address(part))

    def close(self) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)

    def documents(self, part: Part) -> Iterator[Found]:
        if part.toc:
            return
        if not part.url:
            yield from self._site(part, self._source, self._parse(self._source), self._loader)
            return
        url = self._address(part)
        name, loader = urls.shown(url) or part.url, self._loader_for(url)
        try:
            download, page = self._arrive(url, name)
        except LoadError as error:
            raise unreachable(name, error, anonymous=loader is self._strangers) from None
        if page:
            yield from self._site(part, *page, loader)
        elif part.select or part.follow:
            raise ConversionError(Reason.INVALID_SPEC, f"{name} is a PDF, which takes no select or follow")
        else:
            yield Found(name, loader, [urls.page_key(url), urls.page_key(download.url)], download.path)

    def _site(self, part: Part, first: Original, tree: LexborHTMLParser, loader: Loader) -> Iterator[Found]:
        """Yields a page and those that it leads to, depth first."""
        origin = urls.origin(first.url)
        is_own = loader.files is not None
        # Each link with the page that has it. The last comes next.
        pending: list[tuple[str, str]] = []
        page: tuple[Original, LexborHTMLParser] | None = first, tree
        while page or pending:
            if page:
                original, tree = page
                with naming(original.name):
                    found = put_aside(original, tree, part, loader)
                    links = links_to_follow(tree, original.url, part.follow) if part.follow else []
                if part.follow and original is first and not links:
                    message = f"{first.name} has no link that matches follow {part.follow!r}"
                    self.warnings.append(Problem(Reason.LINK_BROKEN, message))
                self._seen |= dict.fromkeys(found.addresses, found)
                progress.tell(f"{len(self._loads):,} pages found")
                yield found
                links = [url for url in links if urls.origin(url) == origin and self._is_new(url)]
                for url in links:
                    self._followed.spend(url not in self._loads)
                    self._start(url, only_own=is_own)
                pending += ((url, original.name) for url in reversed(links))
            page = self._follow(*pending.pop(), origin) if pending else None

    def _follow(
        self, url: str, referrer: str, origin: str | None
    ) -> tuple[Original, LexborHTMLParser] | None:
        """Takes the page that a link leads to, unless the book has it or cannot."""
        if not self._is_new(url):
            return None
        self._seen[urls.page_key(url)] = None
        name = urls.shown(url)
        try:
            first = self._loads[url].result()
            if not is_markdown(first) and not any(kind in first.media_type for kind in _PAGE_TYPES):
                return None
            download, page = self._arrive(url, name)
            if urls.origin(download.url) != origin:
                raise LoadError(f"leads on to {urls.shown(download.url)}, on another site", is_absent=True)
        except LoadError as error:
            if not error.is_absent:
                raise unreachable(f"{name}, which {referrer} leads to,", error) from None
            self.warnings.append(
                Problem(Reason.LINK_BROKEN, f"{referrer} leads to {name}, which {error.cause}")
            )
            return None
        arrived = urls.page_key(download.url)
        if arrived != urls.page_key(url) and arrived in self._seen:
            if known := self._seen[arrived]:
                known.addresses.append(urls.page_key(url))
            return None
        return page

    def _arrive(self, url: str, name: str) -> tuple[Download, tuple[Original, LexborHTMLParser] | None]:
        """Reads the page at an address, or at the one that it refreshes to at once. A PDF has no tree."""
        limit, loader = self._loader.settings.limits.redirects, self._loader_for(url)
        download = self._loads[url].result()
        for _ in range(limit.value + 1):
            self._bytes.spend(download.path.stat().st_size)
            if is_pdf(download):
                return download, None
            source = self._spec.source
            is_sources = download.is_own_file or (source.url and loader is self._loader)
            original = as_page(download, name, source.encoding if is_sources else None)
            original.requested_url = url
            tree = self._parse(original)
            if not (target := refresh_target(tree, download.url)):
                return download, (original, tree)
            is_same_site = urls.origin(target) == urls.origin(download.url) == urls.origin(url)
            download = load_page(target, loader if is_same_site else self._strangers)
        raise LoadError(f"redirects more often than {limit}")

    def _start(self, url: str, *, only_own: bool = False) -> None:
        if url not in self._loads:
            self._loads[url] = self._pool.submit(load_page, url, self._loader_for(url), only_own=only_own)

    def _is_new(self, url: str) -> bool:
        """Whether a link may lead to a page that the book does not have yet."""
        kinds = (kind for _, kind in named_type(urlsplit(url).path))
        is_other_file = any(not any(word in kind for word in _PAGE_TYPES) for kind in kinds)
        return urls.page_key(url) not in self._seen and not is_other_file

    def _address(self, part: Part) -> str:
        return urls.resolve(self.base_url, part.url).partition("#")[0] if part.url else self._source.url

    def _loader_for(self, url: str) -> Loader:
        is_sources = urls.origin(url) in (urls.origin(self.base_url), self._loader.credentials.origin)
        return self._loader if is_sources else self._strangers

    def _parse(self, original: Original) -> LexborHTMLParser:
        return markup.parse(original.text, self._loader.settings.limits.nesting, original.name)
