"""Loads a page in Chromium, in print media and with no network, and records its layout."""

import gzip
import hashlib
import json
import mimetypes
import re
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote, urlsplit

from playwright.sync_api import Browser, Error, Playwright, Route, ViewportSize, sync_playwright

from benchmarks.sweep.layout import STYLES
from pagebinder.engines.chromium.browser import find_browser

_ORIGIN = "https://sweep.invalid"
# A4 less 20 mm on each side, in CSS pixels.
_DEFAULT_AREA = ViewportSize(width=643, height=971)
_PAGE_RULES = Path(__file__).with_name("page_rules.js").read_text()
# The second flag closes what a route cannot see, such as a WebSocket or a preconnect.
_FLAGS = ("--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND", "--no-proxy-server")
_SETTLE_MILLISECONDS = 400
_OPEN_DETAILS = "[...document.querySelectorAll('details:not([open])')].map(d => d.open = true).length"
_BEFORE_PRINTING = """document.fonts.ready.then(() => {
  dispatchEvent(new Event('beforeprint'));
  scrollTo({left: 0, top: 0, behavior: 'instant'});
  for (const animation of document.getAnimations()) try { animation.finish() } catch {}
})"""

Recording = dict[str, Any]


class Recorder:
    """Starts the browser only when a page is not in the cache."""

    def __init__(self, root: Path, cache: Path) -> None:
        self._root = root.resolve()
        self._cache = cache
        self._playwright: Playwright | None = None

    def record(self, path: Path) -> Path:
        """Gives the file that holds the recording of a page. `load` reads it."""
        method = Path(__file__).read_text() + _PAGE_RULES + " ".join(STYLES)
        key = hashlib.sha256(f"{method} {path}".encode() + path.read_bytes()).hexdigest()
        stored = self._cache / f"{key[:32]}.json.gz"
        if not stored.exists():
            self._cache.mkdir(parents=True, exist_ok=True)
            partial = stored.with_suffix(".partial")
            partial.write_bytes(gzip.compress(json.dumps(self._visit(path)).encode(), 1))
            partial.replace(stored)
        return stored

    def close(self) -> None:
        if self._playwright:
            self._playwright.stop()

    @cached_property
    def _browser(self) -> Browser:
        self._playwright = self._playwright or sync_playwright().start()
        return self._playwright.chromium.launch(executable_path=find_browser(), args=_FLAGS)

    def _visit(self, path: Path) -> Recording:
        drawings: list[str] = []
        with self._browser.new_context(viewport=_DEFAULT_AREA, service_workers="block") as context:
            context.route("**/*", lambda route: self._answer(route, drawings))
            page = context.new_page()
            page.emulate_media(media="print")
            page.goto(f"{_ORIGIN}/{quote(str(path.resolve().relative_to(self._root)))}")
            rules = page.evaluate(_PAGE_RULES)
            if rules["area"] != _DEFAULT_AREA:
                page.set_viewport_size(rules["area"])
                page.reload()
            if page.evaluate("document.scripts.length"):
                page.wait_for_load_state("networkidle")
                page.wait_for_timeout(_SETTLE_MILLISECONDS)
            page.evaluate(_BEFORE_PRINTING)
            session = context.new_cdp_session(page)
            # Unlike the DOM, a snapshot has generated text, with its counters worked out.
            request = ("DOMSnapshot.captureSnapshot", {"computedStyles": list(STYLES)})
            snapshot = session.send(*request)
            opened = session.send(*request) if page.evaluate(_OPEN_DETAILS) else None
        return {**rules, "snapshot": snapshot, "opened": opened, "drawings": drawings}

    def _answer(self, route: Route, drawings: list[str]) -> None:
        # The page may have gone on, or been closed, since it asked.
        with suppress(Error):
            path = (self._root / unquote(urlsplit(route.request.url).path).lstrip("/")).resolve()
            if not route.request.url.startswith(f"{_ORIGIN}/") or not path.is_relative_to(self._root):
                route.abort()
            elif not path.is_file():
                route.fulfill(status=404)
            else:
                body = path.read_bytes()
                if path.suffix == ".svg" and b"<text" in body:
                    drawings.append(body.decode(errors="replace"))
                route.fulfill(body=body, content_type=_content_type(route.request.url, body))


def load(stored: Path) -> Recording:
    return json.loads(gzip.decompress(stored.read_bytes()))


def _content_type(url: str, body: bytes) -> str:
    """Names UTF-8 where a browser would detect it in a local file."""
    kind = mimetypes.guess_type(urlsplit(url).path)[0] or "application/octet-stream"
    if kind.startswith("text/") and not re.search(rb"(?i)charset\s*=", body[:2048]):
        with suppress(UnicodeDecodeError):
            body.decode()
            return f"{kind}; charset=utf-8"
    return kind
