"""The pool of threads that blocking calls run in. It knows which calls outlive a cancelled task."""

import asyncio
from collections.abc import Callable, Collection
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")


class Threads(ThreadPoolExecutor):
    def __init__(self, count: int) -> None:
        super().__init__(count)
        # The task that made each call that has not ended.
        self._callers: dict[Future[Any], asyncio.Task[Any] | None] = {}

    def submit(self, function: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        call = super().submit(function, *args, **kwargs)
        self._callers[call] = asyncio.current_task()
        call.add_done_callback(self._callers.pop)
        return call

    async def have_ended(self, tasks: Collection[asyncio.Task[Any]], within: float) -> bool:
        """Waits up to `within` seconds for the calls that these tasks made. Says whether all have ended."""
        calls = [call for call, caller in self._callers.copy().items() if caller in tasks]
        waiting = asyncio.gather(*map(asyncio.wrap_future, calls), return_exceptions=True)
        await asyncio.wait([waiting], timeout=within)
        return all(call.done() for call in calls)
