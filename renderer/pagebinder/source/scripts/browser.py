"""The Chromium that runs scripts. Documents visit it in turn, each in a context of its own."""

import asyncio
import threading
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack, suppress

from playwright.async_api import Browser, Error, async_playwright

from pagebinder.engines.chromium.browser import launch_options
from pagebinder.network.dialer import Dialer
from pagebinder.network.proxy import GuardProxy, guard_proxy


class ScriptBrowser:
    """It has a thread of its own, since the caller's may have a loop running."""

    def __init__(self) -> None:
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        self._stack = AsyncExitStack()
        self._proxy: GuardProxy | None = None
        self._browser: Browser | None = None

    def go_through(self, dialer: Dialer) -> dict[str, str]:
        """Makes this the browser's only way out. Returns where the refusals will be noted, by host."""
        self._proxy = self._proxy or self._stack.enter_context(guard_proxy(dialer))
        self._proxy.dialer, self._proxy.refusals = dialer, {}
        return self._proxy.refusals

    def run(self, visit: Callable[[Browser], Awaitable[None]]) -> None:
        running = asyncio.run_coroutine_threadsafe(self._run(visit), self._loop)
        try:
            running.result()
        finally:
            running.cancel()

    def close(self) -> None:
        asyncio.run_coroutine_threadsafe(self._close(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    async def _close(self) -> None:
        with suppress(Error):
            await self._stack.aclose()
        others = asyncio.all_tasks() - {asyncio.current_task()}
        for task in others:
            task.cancel()
        await asyncio.gather(*others, return_exceptions=True)

    async def _run(self, visit: Callable[[Browser], Awaitable[None]]) -> None:
        if self._browser is None:
            assert self._proxy
            launch = launch_options(self._proxy.url, "--blink-settings=lazyLoadEnabled=false")
            playwright = await self._stack.enter_async_context(async_playwright())
            self._browser = await self._stack.enter_async_context(await playwright.chromium.launch(**launch))
        await visit(self._browser)
