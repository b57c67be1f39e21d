"""The Chromium that runs scripts. Documents visit it in turn, each in a context of its own."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack, suppress

from playwright.async_api import Browser, Error, async_playwright

from pagebinder.engines.chromium.browser import launch_options
from pagebinder.network.dialer import Dialer
from pagebinder.network.proxy import GuardProxy, guard_proxy


class ScriptBrowser:
    def __init__(self) -> None:
        self._runner = asyncio.Runner()
        self._stack = AsyncExitStack()
        self._proxy: GuardProxy | None = None
        self._browser: Browser | None = None

    def go_through(self, dialer: Dialer) -> dict[str, str]:
        """Makes this the browser's only way out. Returns where the refusals will be noted, by host."""
        self._proxy = self._proxy or self._stack.enter_context(guard_proxy(dialer))
        self._proxy.dialer, self._proxy.refusals = dialer, {}
        return self._proxy.refusals

    def run(self, visit: Callable[[Browser], Awaitable[None]]) -> None:
        self._runner.run(self._run(visit))

    def close(self) -> None:
        with self._runner, suppress(Error):
            self._runner.run(self._stack.aclose())

    async def _run(self, visit: Callable[[Browser], Awaitable[None]]) -> None:
        if self._browser is None:
            assert self._proxy
            launch = launch_options(self._proxy.url, "--blink-settings=lazyLoadEnabled=false")
            playwright = await self._stack.enter_async_context(async_playwright())
            self._browser = await self._stack.enter_async_context(await playwright.chromium.launch(**launch))
        await visit(self._browser)
