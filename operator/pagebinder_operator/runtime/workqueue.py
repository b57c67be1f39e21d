"""Keys that need a reconcile: each at most once, and never in two workers at a time."""

import asyncio
from collections import Counter

from pagebinder_operator.resources.base import Key


class WorkQueue:
    def __init__(self, per_namespace: int) -> None:
        # A namespace whose own store is slow to answer must not tie up every worker.
        self._per_namespace = per_namespace
        self._waiting: dict[Key, None] = {}
        self._taken: set[Key] = set()
        self._timers: dict[Key, asyncio.TimerHandle] = {}
        self._changed = asyncio.Event()

    @property
    def idle(self) -> bool:
        return not self._waiting and not self._taken

    def add(self, key: Key) -> None:
        self._waiting.setdefault(key)
        self._changed.set()

    def add_after(self, key: Key, seconds: float | None) -> None:
        """Replaces the key's earlier wake-up. None only cancels it."""
        if timer := self._timers.pop(key, None):
            timer.cancel()
        if seconds is not None:
            self._timers[key] = asyncio.get_running_loop().call_later(max(seconds, 0), self.add, key)

    async def wait(self) -> Key:
        """Waits until a key could be taken, and returns it."""
        while True:
            busy = Counter(namespace for namespace, _ in self._taken)
            for key in self._waiting:
                if key not in self._taken and busy[key[0]] < self._per_namespace:
                    return key
            self._changed.clear()
            await self._changed.wait()

    async def take(self) -> Key:
        key = await self.wait()
        del self._waiting[key]
        self._taken.add(key)
        return key

    def done(self, key: Key) -> None:
        self._taken.discard(key)
        self._changed.set()
