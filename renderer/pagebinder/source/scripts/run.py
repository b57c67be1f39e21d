"""One visit to the document in Chromium, behind the guard."""

import asyncio
import contextlib
from base64 import b64decode
from collections.abc import Awaitable
from http.cookiejar import Cookie
from pathlib import Path
from typing import Any, TypeVar

from playwright.async_api import Browser as Chromium
from playwright.async_api import CDPSession, Error, Page

from pagebinder.contract.errors import ConversionError, Problem, Reason
from pagebinder.contract.spec import ConversionSpec
from pagebinder.contract.spec.base import seconds
from pagebinder.contract.spec.source import Browser
from pagebinder.css.geometry import printable_size
from pagebinder.network import urls
from pagebinder.source import addresses, markup
from pagebinder.source.bundle import Bundle
from pagebinder.source.expectations import check_page
from pagebinder.source.loader import Loader
from pagebinder.source.original import Original
from pagebinder.source.scripts.browser import ScriptBrowser
from pagebinder.source.scripts.freezing import Freezer, script
from pagebinder.source.scripts.journal import Journal, crashed
from pagebinder.source.scripts.private_files import PrivateFiles
from pagebinder.source.scripts.relay import Relay
from pagebinder.source.scripts.waiting import Waiter

# Canvases are drawn at this many pixels to a CSS pixel, and so print at 192 dpi.
_PIXEL_RATIO = 2
# On top of `browser.timeout`: copying the largest tree that a browser holds.
_FREEZE_SECONDS = 60
_SCREENSHOT_SECONDS = 5

T = TypeVar("T")


def run_scripts(
    browser: ScriptBrowser,
    bundle: Bundle,
    original: Original,
    spec: ConversionSpec,
    loader: Loader,
    diagnostics: Path,
) -> dict[str, Problem]:
    """Replaces the bundle's tree with the frozen one. Returns the assets that failed, by URL."""
    options = spec.browser or Browser()
    if options.viewport:
        size = options.viewport.width, options.viewport.height
    else:
        size = printable_size(bundle.tree, bundle.sheet_reader(), spec)
    _prepare_text(bundle, original, spec, loader)
    private = PrivateFiles(bundle, spec, loader, original.encoding)
    journal = Journal(loader.credentials, browser.go_through(private.dialer))
    visit = _Visit(bundle, original, spec, loader, journal, diagnostics)
    try:
        browser.run(lambda chromium: visit.run(chromium, size, private))
    except Error as error:
        cause = journal.scrubbed(error.message.splitlines()[0])
        message = f"Chromium failed while running the document's scripts: {cause}"
        raise ConversionError(Reason.RENDER_FAILED, message, transient=True) from None
    finally:
        private.dialer.shut()
    bundle.warnings += journal.script_errors
    return journal.missing_assets


def _prepare_text(bundle: Bundle, original: Original, spec: ConversionSpec, loader: Loader) -> None:
    """Rewrites the text that the browser gets, but only if something in it has to change."""
    closed = 'template[shadowrootmode="closed" i]'
    if spec.source.base_url or any(scope.css_first(closed) for scope in markup.scopes(bundle.tree)):
        tree = markup.parse(original.text, loader.settings.limits.nesting, original.name, scripting=True)
        if spec.source.base_url:
            markup.set_base(tree, bundle.base_url)
        for scope in markup.scopes(tree):
            for template in scope.css(closed):
                template.attrs["shadowrootmode"] = "open"
        markup.keep_leading_newlines(tree)
        original.text = markup.serialise(tree)


class _Visit:
    def __init__(
        self,
        bundle: Bundle,
        original: Original,
        spec: ConversionSpec,
        loader: Loader,
        journal: Journal,
        diagnostics: Path,
    ) -> None:
        self._bundle = bundle
        self._original = original
        self._spec = spec
        self._options = spec.browser or Browser()
        self._loader = loader
        self._journal = journal
        self._diagnostics = diagnostics

    async def run(self, browser: Chromium, size: tuple[int, int], private: PrivateFiles) -> None:
        """After a failure the browser is of no further use."""
        session = await browser.new_browser_cdp_session()
        relay = Relay(session, self._loader, self._original, self._journal, private)
        await relay.start()
        page = await self._open(browser, size)
        # Attached now, because a page in an endless loop accepts no new session.
        inspector = await page.context.new_cdp_session(page)
        # Each session imposes its own medium on a new document, so both must name the same.
        medium: Any = self._options.media.lower()
        await page.emulate_media(media=medium)
        await inspector.send("Emulation.setEmulatedMedia", {"media": medium})
        is_wanted = True
        try:
            await self._capture(page, Waiter(page, relay, self._options))
            # A later stage turns these into a failure.
            is_wanted = bool(self._spec.fail_on and (self._journal.failures or self._journal.script_errors))
        finally:
            if is_wanted:
                self._journal.write(self._diagnostics)
                with contextlib.suppress(Error, TimeoutError):
                    async with asyncio.timeout(_SCREENSHOT_SECONDS):
                        await self._screenshot(inspector)
        await page.context.close()
        await session.detach()

    async def _screenshot(self, inspector: CDPSession) -> None:
        await inspector.send("Emulation.setScriptExecutionDisabled", {"value": True})
        await inspector.send("Runtime.terminateExecution")
        picture = await inspector.send("Page.captureScreenshot")
        (self._diagnostics / "screenshot.png").write_bytes(b64decode(picture["data"]))

    async def _open(self, browser: Chromium, size: tuple[int, int]) -> Page:
        options = self._options
        try:
            context = await browser.new_context(
                viewport={"width": max(size[0], 1), "height": max(size[1], 1)},
                device_scale_factor=_PIXEL_RATIO,
                locale=options.locale or "en-US",
                timezone_id=options.time_zone,
                service_workers="block",
                accept_downloads=False,
            )
            context.set_default_timeout(0)
            await context.add_init_script(script("hooks.js"))
            page = await context.new_page()
        except Error as error:
            if "locale" not in error.message.lower() and "timezone" not in error.message.lower():
                raise
            name = "timeZone" if "timezone" in error.message.lower() else "locale"
            value = options.time_zone if name == "timeZone" else options.locale
            raise ConversionError(Reason.INVALID_SPEC, f"browser.{name} {value!r} is not known") from None
        for cookie in self._loader.cookies:
            with contextlib.suppress(Error):  # one that a browser would not have kept either
                await context.add_cookies([_for_browser(cookie)])
        self._journal.watch(page)
        return page

    async def _capture(self, page: Page, waiter: Waiter) -> None:
        bundle, original = self._bundle, self._original
        timeout = seconds(self._options.timeout)
        freezer = Freezer(self._loader)
        try:
            await self._within(timeout, waiter.until_ready(original.url))
            self._refuse_error_page()
            html = await self._within(timeout + _FREEZE_SECONDS, freezer.freeze(page.main_frame))
        except TimeoutError:
            raise ConversionError(
                Reason.WAIT_TIMEOUT,
                f"browser.timeout ({self._options.timeout}) passed while waiting for "
                f"{self._journal.scrubbed(waiter.describe())}{self._journal.first_trouble()}",
            ) from None
        original.text = ""
        bundle.tree = markup.parse(html, self._loader.settings.limits.nesting, original.name)
        bundle.url = page.url.partition("#")[0] if urls.is_http(page.url) else bundle.url
        if not self._spec.source.base_url:
            bundle.base_url = addresses.base_url(bundle.tree, bundle.url)
        if freezer.needs_restoring:
            bundle.restore_script = script("restore.js")
            bundle.whole_because = "its scripts built a tree that HTML cannot express, such as a div in a p"
        try:
            check_page(
                bundle.tree,
                original.name,
                selector=self._spec.source.expect_selector,
                requested_url=original.requested_url or original.url,
                url=bundle.url,
            )
        except ConversionError as error:
            raise ConversionError(error.reason, error.message + self._journal.first_trouble()) from None

    def _refuse_error_page(self) -> None:
        """Fails if a script has sent the browser on to an error page."""
        if failure := self._journal.failures.get(self._journal.visited):
            error = failure[1]
            raise ConversionError(
                Reason.ADDRESS_BLOCKED if error.blocked else Reason.SOURCE_UNREACHABLE,
                f"a script in {self._original.name} went on to "
                f"{self._journal.scrubbed(self._journal.visited)}, which {error.cause}",
                error.transient,
            )

    async def _within(self, timeout: float, work: Awaitable[T]) -> T:
        """Also ends as soon as the journal holds a fatal error."""
        task = asyncio.ensure_future(work)
        try:
            async with asyncio.timeout(timeout):
                while not task.done() and not self._journal.fatal:
                    await asyncio.wait([task], timeout=0.1)
            if self._journal.fatal:
                raise self._journal.fatal
            return task.result()
        except Error as error:
            raise crashed() if "crashed" in error.message else error from None
        finally:
            if not task.cancel() and not task.cancelled():
                task.exception()


def _for_browser(cookie: Cookie) -> Any:
    # The cookie jar files a name without dots under ".local".
    domain = cookie.domain.removesuffix(".local") if cookie.domain.count(".") == 1 else cookie.domain
    return {
        "name": cookie.name,
        "value": cookie.value or "",
        "domain": domain,
        "path": cookie.path,
        "secure": cookie.secure,
        "httpOnly": cookie.has_nonstandard_attr("HttpOnly"),
    }
