"""Shows progress while something long is awaited."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress

from pagebinder.contract.status import PROGRESS_SECONDS


@asynccontextmanager
async def ticking(show: Callable[[], Awaitable[None]]) -> AsyncIterator[None]:
    """Calls `show` every few seconds. A call that is under way at the end is waited for, unless cancelled."""
    ended = asyncio.Event()

    async def repeat() -> None:
        while True:
            with suppress(TimeoutError):
                await asyncio.wait_for(ended.wait(), PROGRESS_SECONDS)
            if ended.is_set():
                return
            await show()

    repeating = asyncio.create_task(repeat())
    try:
        yield
    except asyncio.CancelledError:
        repeating.cancel()
        raise
    finally:
        ended.set()
        await repeating
