"""Chromium, through Playwright. It runs no script of the document's and reaches no network."""

import base64
import json
import os
import re
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import Any
from uuid import uuid4

import msgspec
from playwright.sync_api import Browser, Error, Route, ViewportSize, sync_playwright

import pagebinder.pdf  # noqa: F401  It must be the first to import pypdf.
from pagebinder.contract.errors import ConversionError, Problem, Reason
from pagebinder.contract.settings import Settings
from pagebinder.engines.chromium import positions, tags
from pagebinder.engines.chromium.blank_pages import print_with_blanks
from pagebinder.engines.chromium.browser import find_browser, launch_options
from pagebinder.engines.chromium.file_server import FileServer, Reply
from pagebinder.engines.chromium.fitting import fit_window
from pagebinder.engines.chromium.hyphenation import hyphenate, without_soft_hyphens
from pagebinder.engines.chromium.ruler import ChromiumRuler
from pagebinder.engines.chromium.scripts import script
from pagebinder.engines.glyphs import glyph_missing
from pagebinder.engines.interface import Answer, Ruler, unreadable_image
from pagebinder.engines.processes import killed
from pagebinder.exchange.assets import Asset, Assets
from pagebinder.exchange.layout import Layout, Options, same_scale
from pagebinder.network import urls

# The file server has a local document's pictures and fonts. A route answers the rest, which may be https.
_ROUTED = re.compile(
    rf"^(?!{re.escape(urls.LOCAL_ORIGIN)}/[^?#]*\.(jpe?g|png|gif|webp|avif|svg|woff2?|[ot]tf)$)",
    re.IGNORECASE,
)
# A route sends the browser here for any other picture, which is faster than answering with the file.
_PICTURES = f"{urls.LOCAL_ORIGIN}/.pagebinder/pictures/"
# Printing needs neither a network nor WebGL, and each of their processes takes memory.
_LEAN_FLAGS = (
    "--in-process-gpu",
    "--disable-software-rasterizer",
    "--enable-features=NetworkServiceInProcess2",
)
# Fitting measures inside frames. No script of the document's runs, and every answer is a stored asset.
_FRAMES_FLAG = "--disable-web-security"
_HTML = "text/html; charset=utf-8"
_PIXELS_PER_INCH = 96
_READ_BYTES = 8 << 20
# In bytes: about forty pages of prose, and two photographs.
_MUCH_HTML, _MUCH_PDF = 150_000, 1_000_000
# Every system has a font for Latin letters and punctuation.
_ALWAYS_DRAWN = r"\x00-\u017f\u2013-\u2022\u2026\u20ac"
# Shows the document again, which before_printing.js hid. Marks and format characters vanish in shaping.
_LETTERS = rf"""document.adoptedStyleSheets.pop();
[...new Set(document.body.innerText.match(/[^{_ALWAYS_DRAWN}\s\p{{Cf}}\p{{M}}]/gu))]
    .join('').toWellFormed()"""
_SCRIPT = script(
    "before_printing",
    "helpers",
    "margin_assets",
    "margin_boxes",
    "paging",
    "leaders",
    "extents",
    "wider_rows",
)


def start() -> "Chromium":
    return Chromium()


class ChromiumDraft:
    def __init__(self, pdf: bytes, layout: Layout, warnings: list[Problem], is_tagged: bool) -> None:
        self.layout = layout
        self._is_tagged = is_tagged
        self._pdf = pdf
        self.size = len(pdf)
        self._warnings = warnings

    def save(self, path: Path, pages: range) -> int:
        path.write_bytes(self._pdf)
        if self._is_tagged:
            tags.save(self._pdf, path)
        return pages.start

    def finish(self) -> list[Problem]:
        self._pdf = b""
        return self._warnings


class Chromium:
    """Playwright's driver closes the browser when this process ends."""

    _tab: "_Tab"
    _windows_left: int
    # What the tab has printed since it last freed its memory. From 1 on that is worth the time.
    _remembered: float

    def __init__(self) -> None:
        find_browser()
        # Playwright's driver only passes messages on, and needs no large heap.
        os.environ.setdefault("NODE_OPTIONS", "--max-semi-space-size=1")
        self._playwright = sync_playwright().start()
        self._server = FileServer()
        self._launch()

    def lay_out(self, html: str, options: Options, assets: Assets, scale: float = 1) -> ChromiumDraft:
        with self._open_tab(options) as tab:
            if self._remembered >= 1:
                tab.forget()
                self._remembered = 0
            draft = tab.lay_out(html, assets, scale)
            self._remembered += len(html) / _MUCH_HTML + draft.size / _MUCH_PDF
            return draft

    def measure(self, html: str, options: Options, assets: Assets, work: Callable[[Ruler], Answer]) -> Answer:
        with self._open_tab(options) as tab:
            return work(tab.ruler(html, assets))

    @contextmanager
    def _open_tab(self, options: Options) -> Iterator["_Tab"]:
        try:
            if not self._windows_left:
                with suppress(Error):
                    self._browser.close()
                self._launch()
            self._windows_left -= 1
            if self._tab.locale != options.locale:
                self._tab = _Tab(self._browser, self._server, options.locale)
            self._tab.options = options
            yield self._tab
        except Error as error:
            self._windows_left = 0
            if "crash" in error.message.lower() or "closed" in error.message.lower():
                raise killed("Chromium", -9) from None
            message = f"Chromium failed: {urls.scrubbed(error.message.splitlines()[0])[:300]}"
            raise ConversionError(Reason.RENDER_FAILED, message, transient=True) from None

    def _launch(self) -> None:
        self._browser = self._playwright.chromium.launch(
            **launch_options(self._server.url, *_LEAN_FLAGS, _FRAMES_FLAG)
        )
        self._tab = _Tab(self._browser, self._server, None)
        self._remembered = 0
        self._windows_left = Settings.from_environment().limits.windows_per_browser.value


class _Tab:
    options: Options

    def __init__(self, browser: Browser, server: FileServer, locale: str | None) -> None:
        self.locale = locale
        context = browser.new_context(
            java_script_enabled=False,
            service_workers="block",
            locale=locale,
            extra_http_headers=server.headers,
        )
        context.set_default_timeout(0)
        context.route(_ROUTED, self._answer)
        server.reply_to = self._serve
        self._fetching = threading.Lock()
        self._page = context.new_page()
        self._session = context.new_cdp_session(self._page)
        self._strut_extra = 0
        self._refused: set[str] = set()

    def lay_out(self, html: str, assets: Assets, scale: float) -> ChromiumDraft:
        self._load(html, assets, scale)
        found = self._prepare(html, scale)
        pdf = print_with_blanks(self._page, found, self._print)
        if self._is_hyphenated:
            pdf = without_soft_hyphens(pdf)
        may_lack_glyphs = re.search(f"[^{_ALWAYS_DRAWN}]", html)
        letters = partial(self._page.evaluate, _LETTERS) if may_lack_glyphs else None
        layout, missing_letters = positions.read(pdf, found, letters)
        if layout.scale > scale and not same_scale(layout.scale, scale) and not self._strut_extra:
            # A page area of 642.5 px is 643 px to the scale, but 642 px to the strut's percentage.
            self._strut_extra = 1
            return self.lay_out(html, assets, scale)
        has_shrunk = layout.scale < scale and not same_scale(layout.scale, scale)
        if has_shrunk and (found["hasLeaders"] or layout.columns):
            # The lines are now longer than those that dots were counted for, and columns measured in.
            return self.lay_out(html, assets, layout.scale)
        warnings = self._warnings + [glyph_missing(letter) for letter in missing_letters]
        warnings += [unreadable_image(urls.shown(url)) for url in found["broken"] if url not in self._refused]
        return ChromiumDraft(pdf, layout, warnings, self.options.tagged)

    def forget(self) -> None:
        """Frees the last window.

        Left alone, Chromium keeps several windows' layouts before it collects any.
        """
        self._page.goto("about:blank")
        self._session.send("HeapProfiler.collectGarbage")

    def ruler(self, html: str, assets: Assets) -> Ruler:
        self._load(html, assets, 1)
        (_, height), (top, _, bottom, _) = self.options.paper, self.options.margins
        return ChromiumRuler(self._page, height - top - bottom)

    def _load(self, html: str, assets: Assets, scale: float) -> None:
        self._html, self._assets = html, assets
        self._warnings: list[Problem] = []
        # The pictures' own addresses, by those that a route has sent the browser on to.
        self._sent_on: dict[str, str] = {}
        # This session's settings replace Playwright's own.
        self._session.send("Emulation.setEmulatedMedia", {"media": self.options.media})
        # Fitting comes before any scale, so that every window fits alike.
        self._size_viewport(1 if self.options.fit else scale)
        self._page.goto(self.options.base_url)
        if self.options.restore_script:
            self._page.evaluate(self.options.restore_script)
        self._is_hyphenated = hyphenate(self._page, html)
        if self.options.fit:
            fit_window(self._page, html, self.options.fit)
            self._size_viewport(scale)

    def _prepare(self, html: str, scale: float) -> Any:
        arguments = {
            "scale": scale,
            "areas": msgspec.to_builtins(self.options.fit.areas) if self.options.fit else {},
            "probe": positions.PROBE,
            "probeSize": positions.PROBE_PIXELS,
            "strutExtra": self._strut_extra,
            "skipsContent": "content-visibility" in html,
        }
        return json.loads(self._page.evaluate(_SCRIPT, arguments))

    def _size_viewport(self, scale: float) -> None:
        """Makes the screen as wide as the printed page, so that it is laid out as it will be printed."""
        (width, height), (top, right, bottom, left) = self.options.paper, self.options.margins
        area = (max(width - left - right, 50), max(height - top - bottom, 50))
        # A little taller, so that before_printing.js can tell the two apart.
        size = ViewportSize(width=round(area[0] / scale), height=round(area[1] / scale) + 3)
        if size != self._page.viewport_size:
            self._page.set_viewport_size(size)

    def _print(self) -> bytes:
        """Prints the page, and reads the PDF as a stream: `page.pdf()` has a size limit."""
        names = ("paperWidth", "paperHeight", "marginTop", "marginRight", "marginBottom", "marginLeft")
        lengths = (*self.options.paper, *self.options.margins)
        settings = {name: length / _PIXELS_PER_INCH for name, length in zip(names, lengths, strict=True)}
        switches = {
            "preferCSSPageSize": True,
            "printBackground": True,
            "generateTaggedPDF": self.options.tagged,
        }
        printed = self._session.send(
            "Page.printToPDF", {**settings, **switches, "transferMode": "ReturnAsStream"}
        )
        pdf = BytesIO()
        while True:
            part = self._session.send("IO.read", {"handle": printed["stream"], "size": _READ_BYTES})
            pdf.write(base64.b64decode(part["data"]) if part.get("base64Encoded") else part["data"].encode())
            if part["eof"]:
                self._session.send("IO.close", {"handle": printed["stream"]})
                return pdf.getvalue()

    def _answer(self, route: Route) -> None:
        request = route.request
        if request.is_navigation_request() and request.frame == self._page.main_frame:
            route.fulfill(body=self._html, content_type=_HTML)
        elif request.resource_type == "image" and self._is_raster(request.url):
            self._sent_on[address := f"{_PICTURES}{uuid4().hex}.png"] = request.url
            route.fulfill(status=307, headers={"Location": address})
        else:
            body, headers, status = self._reply_to(request.url)
            route.fulfill(
                body=body.read_bytes() if isinstance(body, Path) else body, headers=headers, status=status
            )

    def _is_raster(self, url: str) -> bool:
        asset = self._assets.get(url)
        return (
            isinstance(asset, Asset)
            and asset.media_type.startswith("image/")
            and "svg" not in asset.media_type
        )

    def _reply_to(self, url: str) -> Reply:
        if not isinstance(asset := self._assets.get(url), Asset):
            self._warnings.append(asset)
            self._refused.add(url)
            return Reply(b"", {}, 404)
        charset = "; charset=utf-8" if asset.media_type == "text/css" else ""
        headers = {"Content-Type": asset.media_type + charset, "Access-Control-Allow-Origin": "*"}
        # A pod fetches its files one at a time.
        with self._fetching:
            return Reply(self._assets.path(asset), headers)

    def _serve(self, url: str) -> Reply:
        """Answers for the file server, which also gets a document that is named like a picture."""
        is_document = url == self.options.base_url
        return (
            Reply(self._html.encode(), {"Content-Type": _HTML})
            if is_document
            else self._reply_to(self._sent_on.get(url, url))
        )
