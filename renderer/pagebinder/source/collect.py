"""Loads all that a document refers to, and all that those files refer to, into `Assets`."""

from collections import Counter
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from urllib.request import urlopen

from selectolax.lexbor import LexborHTMLParser, LexborNode
from tinycss2.bytes import decode_stylesheet_bytes
from w3lib.encoding import http_content_type_encoding
from webencodings import lookup

from pagebinder.contract.errors import Problem
from pagebinder.engines.traits import Traits
from pagebinder.exchange import progress
from pagebinder.exchange.assets import Assets
from pagebinder.network import urls
from pagebinder.source import addresses, font_formats, markup, media
from pagebinder.source.addresses import Kind, Reference
from pagebinder.source.decode import decode
from pagebinder.source.download import Budget, Download, LoadError, store
from pagebinder.source.loader import Loader
from pagebinder.source.static import has_active_scripts, make_static
from pagebinder.source.svg import embed_images

# A little above a browser's six per host: enough to hide latency without looking like a flood.
_CONCURRENT_LOADS = 8


class Collector:
    """`collect` loads what any engine needs, which is enough to choose one. `finish` does the rest."""

    def __init__(self, loader: Loader, assets: Assets, encoding: str) -> None:
        self._loader = loader
        self._assets = assets
        self._encoding = encoding
        self._seen: set[str] = set()
        self._pending: list[tuple[str, Kind, str]] = []
        self._only: Kind | None = None
        self._drawings: list[str] = []
        # What waits for an engine that draws frames: files by their keys, and each `srcdoc` with its base.
        self.framed: dict[str, tuple[str, Download]] = {}
        self._inline_frames: list[tuple[LexborNode, str]] = []
        # The CSS that has `@font-face`, each with its base.
        self._font_sheets: list[tuple[str, str]] = []
        self._other_schemes: list[str] = []
        self.found_scripted_frame = False
        # The keys of the font files that failed, and that another format makes up for.
        self.spare_fonts: set[str] = set()
        # For what no engine will ask for, so that none would report it.
        self.warnings: list[Problem] = []

    def collect(self, tree: LexborHTMLParser, base: str, css: str | None, only: Kind | None = None) -> None:
        self._only = only
        self._queue_tree(tree, base)
        self._queue(addresses.in_css(css or ""), base)
        self._note_fonts(css or "", base)
        self._inline_frames = [(frame, base) for frame in _inline_frames(tree)]
        self._load_pending()

    def finish(self, engine: Traits) -> None:
        if engine.draws_frames:
            self._load_frames()
        for url, _ in self.framed.values():
            self._fail(url, LoadError(f"is not an image, and {engine.name} draws nothing else in an object"))
        for css, base in self._font_sheets if self._assets.failed else ():
            self.spare_fonts.update(font_formats.fill_in(css, base, self._assets))
        if not engine.loads_images_in_svg_files:
            for url in self._drawings:
                embed_images(self._assets, url)
        if not engine.asks_for_any_scheme:
            self.warnings = [self._assets.failed[k] for k in self._other_schemes if k not in self.spare_fonts]

    def _load_frames(self) -> None:
        for frame, base in self._inline_frames:
            frame.attrs["srcdoc"] = self._frame(frame.attrs.sget("srcdoc"), base)
        while self.framed or self._pending:
            waiting, self.framed = self.framed, {}
            for url, download in waiting.values():
                try:
                    self._keep_frame(url, download)
                except LoadError as error:
                    self._fail(url, error)
            self._load_pending()

    def _load_pending(self) -> None:
        pool = ThreadPoolExecutor(_CONCURRENT_LOADS)
        try:
            while self._pending:
                batch, self._pending = self._pending, []
                loads = [pool.submit(self._load, url, base) for url, _, base in batch]
                for (url, kind, _), load in zip(batch, loads, strict=True):
                    try:
                        self._keep(url, kind, load.result())
                    except LoadError as error:
                        self._fail(url, error)
                    progress.tell(f"{len(self._assets.found):,} assets fetched")
        except BaseException:
            pool.shutdown(wait=False, cancel_futures=True)
            raise
        pool.shutdown()

    def _queue_tree(self, tree: LexborHTMLParser, base: str) -> None:
        self._queue(addresses.in_tree(tree), base)
        for scope in markup.scopes(tree):
            for style in scope.css("style"):
                self._note_fonts(style.text(), base)

    def _note_fonts(self, css: str, base: str) -> None:
        if "@font-face" in css.lower():
            self._font_sheets.append((css, base))

    def _queue(self, found: Iterable[Reference], base: str) -> None:
        count = Budget(self._loader.settings.limits.asset_files, "the number of the document's assets")
        for (reference, kind), uses in Counter(found).items():
            reference = reference.strip()
            scheme = urls.scheme(reference) if ":" in reference[:32] else ""
            is_self_contained = scheme in ("about", "javascript") or (
                scheme == "data" and kind is not Kind.STYLESHEET
            )
            if not reference or reference[0] == "#" or is_self_contained or self._only not in (None, kind):
                continue
            url = reference if scheme == "data" else urls.resolve(base, reference)
            self._assets.uses[key := urls.key(url)] += uses
            if key not in self._seen:
                self._seen.add(key)
                count.check(len(self._seen))
                self._pending.append((url, kind, base))

    def _load(self, url: str, base: str) -> Download:
        if urls.scheme(url) != "data":
            return self._loader.load(url)
        try:
            with urlopen(url) as data:
                budget = Budget(self._loader.settings.limits.source_bytes, "the size of a data: URL")
                return Download(base, store([data.read()], self._loader.scratch, budget))
        except (ValueError, OSError):
            raise LoadError("is not a valid data: URL") from None

    def _fail(self, url: str, error: LoadError) -> None:
        self._assets.fail(url, error.problem(urls.shown(url)))
        if not urls.is_http(url):
            self._other_schemes.append(urls.key(url))

    def _keep(self, url: str, kind: Kind, download: Download) -> None:
        if kind is Kind.STYLESHEET:
            self._keep_stylesheet(url, download)
            return
        media_type = media.sniff(download)
        if kind is Kind.FRAME and media_type in (None, media.HTML):
            self.framed[urls.key(url)] = (url, download)
            return
        if media_type == media.HTML:
            raise LoadError("is a web page, not an image or a font")
        if media_type is None:
            raise LoadError("is damaged, or not an image or a font in a format that can be drawn")
        if media_type == media.SVG:
            svg = markup.parse(self._text(download), self._loader.settings.limits.nesting, urls.shown(url))
            self._queue(addresses.in_tree(svg), download.url)
            self._drawings += [url] if svg.css_first('image:not([href^="data:"])') else []
        self._assets.add_file(url, download.path, media_type, download.url)

    def _text(self, download: Download) -> str:
        self._check_parsable(download)
        return decode(download)[1]

    def _check_parsable(self, download: Download) -> None:
        what = f"the size of {urls.shown(download.url)}"
        Budget(self._loader.settings.limits.source_bytes, what).check(download.path.stat().st_size)

    def _keep_stylesheet(self, url: str, download: Download) -> None:
        self._check_parsable(download)
        css, _ = decode_stylesheet_bytes(
            download.path.read_bytes(),
            protocol_encoding=http_content_type_encoding(download.header("content-type")),
            environment_encoding=lookup(self._encoding) if not self._encoding.startswith("utf") else None,
        )
        if css.lstrip()[:14].lower().startswith(("<!doctype html", "<html")):
            raise LoadError("is a web page, not a stylesheet")
        if css.startswith('@charset "'):
            css = css.partition(";")[2]
        self._assets.add(url, css.encode(), "text/css", download.url)
        self._queue(addresses.in_css(css), download.url)
        self._note_fonts(css, download.url)

    def _keep_frame(self, url: str, download: Download) -> None:
        if download.media_type == "text/plain":
            self._assets.add(url, self._text(download).encode("utf-8-sig"), "text/plain", download.url)
        elif media.sniff(download) == media.HTML or "html" in download.media_type:
            html = self._frame(self._text(download), download.url, needs_base=True)
            self._assets.add(url, html.encode("utf-8-sig"), media.HTML, download.url)
        else:
            raise LoadError("is not a page or an image, so it cannot be drawn in a frame")

    def _frame(self, html: str, url: str, needs_base: bool = False) -> str:
        tree = markup.parse(html, self._loader.settings.limits.nesting, "a frame")
        self.found_scripted_frame |= has_active_scripts(tree)
        make_static(tree, self._loader.files)
        base = addresses.base_url(tree, url)
        if needs_base:
            markup.set_base(tree, base)
        self._queue_tree(tree, base)
        for frame in _inline_frames(tree):
            frame.attrs["srcdoc"] = self._frame(frame.attrs.sget("srcdoc"), base)
        return markup.serialise(tree)


def _inline_frames(tree: LexborHTMLParser) -> list[LexborNode]:
    return [frame for scope in markup.scopes(tree) for frame in scope.css("iframe[srcdoc]")]
