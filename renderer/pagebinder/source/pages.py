"""Loads one page of a book, and takes a first look at it."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser

from pagebinder.contract.errors import ConversionError, Reason
from pagebinder.contract.spec.parts import Part
from pagebinder.network import urls
from pagebinder.source import addresses, markup
from pagebinder.source.download import ZIP_SIGNATURES, Download, LoadError, SourceBudget
from pagebinder.source.loader import Loader
from pagebinder.source.original import Original, without_login
from pagebinder.source.selection import matching
from pagebinder.source.static import has_active_scripts


class Glance(NamedTuple):
    """What the book must know of a page before any is planned. Its scripts have not run."""

    title: str = ""
    language: str = ""
    # The tag of each.
    headings: tuple[str, ...] = ()
    has_scripts: bool = False
    has_contents_slot: bool = False


@dataclass
class Found:
    """A document of the book. It waits on disk, since a site may have thousands."""

    name: str
    loader: Loader
    # Those that lead to it, as `page_key` spells them.
    addresses: list[str]
    # Its text in UTF-8, or the PDF if there is no `original`.
    file: Path
    original: Original | None = None
    glance: Glance = field(default_factory=Glance)

    def read(self) -> Original:
        assert self.original
        return replace(self.original, text=self.file.read_bytes().decode(errors="surrogatepass"))


def load_page(url: str, loader: Loader, *, only_own: bool = False) -> Download:
    """Loads a page, with `only_own` from the source's files alone. Raises LoadError."""
    budget = SourceBudget(loader.settings.limits, urls.shown(url))
    download = loader.own_page(url, budget)
    if not download and only_own:
        raise LoadError("is not among the source's files", is_absent=True)
    download = download or loader.load(url, budget)
    return replace(download, url=without_login(download.url).partition("#")[0])


def is_pdf(download: Download) -> bool:
    """Goes by the content. A file that is only named so counts too, and is refused as a damaged one."""
    start = download.start()
    if start.startswith(ZIP_SIGNATURES):
        message = f"{urls.shown(download.url)} is a zip, which can only be the source: name the files in it"
        raise ConversionError(Reason.SOURCE_NOT_HTML, message)
    return (
        start.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"%PDF-") or download.media_type == "application/pdf"
    )


def put_aside(original: Original, tree: LexborHTMLParser, part: Part, loader: Loader) -> Found:
    with NamedTemporaryFile(dir=loader.scratch, delete=False) as file:
        file.write(original.text.encode(errors="surrogatepass"))
    printed = matching(tree, part.select or "body", "select")
    headings = {node.mem_id: node.tag or "" for outer in printed for node in outer.css(markup.HEADINGS)}
    glance = Glance(
        markup.title(tree),
        markup.language(tree),
        tuple(headings.values()),
        has_active_scripts(tree),
        any(outer.css_first("[data-toc]") for outer in printed),
    )
    known = [urls.page_key(url) for url in (original.url, original.requested_url) if url]
    return Found(original.name, loader, known, Path(file.name), replace(original, text=""), glance)


def links_to_follow(tree: LexborHTMLParser, url: str, selector: str) -> list[str]:
    """Lists the addresses of the links that match, or that are inside what matches."""
    base = addresses.base_url(tree, url)
    found = matching(tree, selector, "follow")
    links = (link for node in found for link in ([node] if "href" in node.attrs else node.css("a[href]")))
    return list(
        dict.fromkeys(urls.resolve(base, link.attrs.sget("href")).partition("#")[0] for link in links)
    )
