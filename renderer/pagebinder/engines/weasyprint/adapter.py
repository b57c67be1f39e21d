"""WeasyPrint. Each window gets a process of its own, which needs no garbage collector and leaks nothing."""

import gc
import logging
import multiprocessing
import os
import sys
import tempfile
from collections.abc import Callable
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, cast

from weasyprint import HTML
from weasyprint.urls import URLFetcher, URLFetcherResponse

from pagebinder.contract.errors import ConversionError, Problem, Reason
from pagebinder.engines.glyphs import glyph_missing
from pagebinder.engines.interface import Answer, Ruler, unreadable_image
from pagebinder.engines.processes import end_with_parent, killed
from pagebinder.engines.weasyprint import caches, filled_pages, fonts, internals, pictures, remaking
from pagebinder.engines.weasyprint.ruler import WeasyPrintRuler
from pagebinder.engines.weasyprint.stack import call_with_room
from pagebinder.exchange import progress
from pagebinder.exchange.assets import Asset, Assets
from pagebinder.exchange.layout import Layout, Options
from pagebinder.network import urls

_Work = Callable[[Ruler], object] | None


def start() -> "WeasyPrint":
    caches.install()
    remaking.install()
    filled_pages.install()
    fonts.install()
    pictures.install()
    return WeasyPrint()


class WeasyPrint:
    def lay_out(self, html: str, options: Options, assets: Assets, scale: float = 1) -> "WeasyPrintDraft":
        return WeasyPrintDraft(html, options, assets)

    def measure(self, html: str, options: Options, assets: Assets, work: Callable[[Ruler], Answer]) -> Answer:
        draft = WeasyPrintDraft(html, options, assets, work)
        try:
            return cast(Answer, draft.receive())
        finally:
            draft.finish()


class WeasyPrintDraft:
    def __init__(self, html: str, options: Options, assets: Assets, work: _Work = None) -> None:
        # Pango starts threads, so only the child may touch a font.
        context = multiprocessing.get_context("fork")
        self._pipe, theirs = context.Pipe()
        # The child copies web fonts to a temporary folder, and is killed before it could remove it.
        self._scratch = tempfile.TemporaryDirectory(prefix="pagebinder-")
        arguments = (_serve, theirs, html, options, assets, self._scratch.name, work)
        self._child = context.Process(target=call_with_room, args=arguments)
        self._child.start()
        theirs.close()
        self._is_saving = False
        self.layout: Layout = self.receive()

    def save(self, path: Path, pages: range) -> int:
        self._pipe.send((path, pages))
        self._is_saving = True
        return 0

    def finish(self) -> list[Problem]:
        try:
            return self.receive() if self._is_saving else []
        finally:
            self._child.kill()
            self._child.join()
            self._pipe.close()
            self._scratch.cleanup()

    def receive(self) -> Any:
        try:
            answer = self._pipe.recv()
        except (EOFError, ConnectionError):
            self._child.join()
            raise killed("WeasyPrint", self._child.exitcode) from None
        if isinstance(answer, ConversionError):
            raise answer
        return answer


class _Fetcher(URLFetcher):  # type: ignore[misc]
    """Answers from the stored assets alone."""

    def __init__(self, assets: Assets, warnings: list[Problem]) -> None:
        super().__init__(allowed_protocols=["data"])
        self._assets = assets
        self._warnings = warnings
        self.refused: set[str] = set()

    def fetch(self, url: str, headers: Any = None) -> Any:
        if urls.scheme(url) == "data":
            return super().fetch(url, headers)
        asset = self._assets.get(url)
        if not isinstance(asset, Asset):
            self._warnings.append(asset)
            self.refused.add(url)
            raise FileNotFoundError(url)
        body = self._assets.path(asset).read_bytes()
        return URLFetcherResponse(asset.url, body, {"Content-Type": asset.media_type})


class _Listener(logging.Handler):
    """WeasyPrint reports lost content only in its log."""

    def __init__(self, fetcher: _Fetcher, warnings: list[Problem]) -> None:
        super().__init__()
        self._fetcher = fetcher
        self._warnings = warnings

    def emit(self, record: logging.LogRecord) -> None:
        message = str(record.msg)
        subject = str(record.args[0]) if isinstance(record.args, tuple) and record.args else ""
        is_known = subject in self._fetcher.refused
        if message.startswith(".notdef glyph"):
            self._warnings.append(glyph_missing(subject))
        elif message.startswith(("Failed to load image", "Failed to render SVG")) and not is_known:
            self._warnings.append(unreadable_image(urls.shown(subject)))


def _count_page(record: logging.LogRecord) -> bool:
    """Takes the number of the page that is being laid out from WeasyPrint's log, and drops the record."""
    if str(record.msg).endswith("Page %d") and isinstance(record.args, tuple):
        progress.window_has(int(str(record.args[0])))
    return False


def _serve(pipe: Connection, html: str, options: Options, assets: Assets, scratch: str, work: _Work) -> None:
    end_with_parent()
    tempfile.tempdir = scratch
    gc.disable()
    # Layout takes several frames for each level of nesting.
    sys.setrecursionlimit(10_000)
    # fontTools would write the time into variable and emoji fonts.
    os.environ["SOURCE_DATE_EPOCH"] = "0"
    warnings: list[Problem] = []
    fetcher = _Fetcher(assets, warnings)
    logger = logging.getLogger("weasyprint")
    logger.handlers, logger.propagate = [_Listener(fetcher, warnings)], False
    logger.getChild("progress").setLevel(logging.INFO)
    logger.getChild("progress").addFilter(_count_page)
    try:
        source = HTML(string=html, base_url=options.base_url, url_fetcher=fetcher, media_type=options.media)
        document, _, layout = rendered = internals.render(source, options)
        pipe.send(layout)
        if work:
            pipe.send(work(WeasyPrintRuler(source.etree_element, rendered)))
        path, pages = pipe.recv()
        kept = document.copy(document.pages[pages.start : pages.stop])
        _keep_outward_links(kept.pages)
        if options.tagged:
            from pagebinder.engines.weasyprint import tags

            tags.take_over(document.pages, pages, path)
        # The merge writes the named destinations, and would only lose time reading these.
        kept.write_pdf(path, finisher=lambda _, pdf: pdf.catalog.pop("Names", None), pdf_tags=options.tagged)
        pipe.send(warnings)
    except MemoryError:
        pipe.send(killed("WeasyPrint", -9))
    except Exception as error:
        message = f"WeasyPrint failed with {type(error).__name__}: {urls.scrubbed(str(error))[:300]}"
        pipe.send(ConversionError(Reason.RENDER_FAILED, f"{message}. Chromium may manage: set engine"))


def _keep_outward_links(pages: list[Any]) -> None:
    """Gives every link's target a stand-in.

    WeasyPrint drops a link whose target is in another window. The merge gives each its real place.
    """
    targets = {target for page in pages for kind, target, *_ in page.links if kind == "internal"}
    for page in pages:
        page.anchors, page.bookmarks = {}, []
    pages[0].anchors = dict.fromkeys(targets, (0, 0, 0, 0))
