"""Decides when a page has finished making itself."""

import asyncio
import contextlib
import time
from collections.abc import Awaitable, Callable

from playwright.async_api import Error, Page

from pagebinder.contract.errors import ConversionError, Reason
from pagebinder.contract.spec.source import Browser
from pagebinder.network import urls
from pagebinder.source.scripts.relay import Relay

_POLL_SECONDS = 0.03
_QUIET_SECONDS = 0.2
# Chart libraries animate for about a second. Clocks and carousels never stop, and are taken as they are.
_LONGEST_MOTION_SECONDS = 4
# How long a network that never rests is waited for once the user's own conditions hold.
_GRACE_SECONDS = 2


class Waiter:
    def __init__(self, page: Page, relay: Relay, options: Browser) -> None:
        self._page = page
        self._relay = relay
        self._options = options
        self._awaited = "the page to load"

    def describe(self) -> str:
        """What was being waited for."""
        pending = ", ".join(urls.shown(url) for url in list(self._relay.pending.values())[:3])
        return self._awaited + (f", with no answer yet from {pending}" if pending else "")

    async def until_ready(self, url: str) -> None:
        await self._page.goto(url, wait_until="commit")
        while True:
            try:
                await self._prepare()
                return
            except Error as error:
                # A script has gone on to another page, which is then the document.
                if "context was destroyed" not in error.message:
                    raise

    async def _prepare(self) -> None:
        self._awaited = "the page to load and its scripts to end"
        await self._until(lambda: self._page.evaluate("document.readyState === 'complete'"))
        await self._settle()
        if await self._page.evaluate("__pagebinder.reveal()"):
            await self._settle()
        if self._has_conditions:
            await self._until(self._conditions_hold)
            await self._settle()
        self._awaited = "the page's beforeprint handlers to end"
        if await self._page.evaluate("__pagebinder.beforePrint()"):
            await self._settle()

    @property
    def _has_conditions(self) -> bool:
        return bool(self._options.wait_for_selector or self._options.wait_for_expression)

    async def _until(self, condition: Callable[[], Awaitable[bool]]) -> None:
        while not await condition():
            await asyncio.sleep(_POLL_SECONDS)

    async def _settle(self) -> None:
        began = still_since = time.monotonic()
        while True:
            await asyncio.sleep(_POLL_SECONDS)
            now = time.monotonic()
            if self._relay.pending:
                still_since = now
            is_moving = await self._is_moving() and now - still_since < _LONGEST_MOTION_SECONDS
            if not is_moving and self._relay.quiet_seconds() >= _QUIET_SECONDS:
                return
            if self._has_conditions and now - began > _GRACE_SECONDS and await self._conditions_hold():
                if not is_moving or now - began > _LONGEST_MOTION_SECONDS:
                    return
            elif not self._has_conditions and now - still_since > _LONGEST_MOTION_SECONDS:
                return

    async def _is_moving(self) -> bool:
        self._awaited = "a script to end"
        moving = [await self._page.evaluate("__pagebinder.isBusy()")]
        for frame in self._page.frames[1:]:
            with contextlib.suppress(Error):  # frames come and go
                if frame.url:
                    moving.append(await frame.evaluate("window.__pagebinder?.isBusy()"))
        self._awaited = "a quiet network (browser.waitForSelector can name a better sign)"
        return any(moving)

    async def _conditions_hold(self) -> bool:
        if selector := self._options.wait_for_selector:
            self._awaited = f"browser.waitForSelector {selector!r}"
            try:
                if not await self._page.locator(f"css={selector}").count():
                    return False
            except Error as error:
                if "selector" not in error.message:
                    raise
                message = f"browser.waitForSelector {selector!r} is not a CSS selector"
                raise ConversionError(Reason.INVALID_SPEC, message) from None
        if expression := self._options.wait_for_expression:
            self._awaited = f"browser.waitForExpression {expression!r}"
            # It throws for as long as what it names does not exist.
            test = (
                f"async () => {{ try {{ const value = await ({expression.strip().rstrip(';')}\n);"
                "return !!(typeof value === 'function' ? await value() : value) } catch { return false } }"
            )
            try:
                return bool(await self._page.evaluate(test))
            except Error as error:
                if "SyntaxError" not in error.message:
                    raise
                message = f"browser.waitForExpression {expression!r} is not a JavaScript expression"
                raise ConversionError(Reason.INVALID_SPEC, message) from None
        return True
