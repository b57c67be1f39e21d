"""Follows the phases of all conversions, to tell when the queue is full and when one has moved on."""

import asyncio
import logging
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from weakref import WeakValueDictionary

from pagebinder_operator.config import ApiConfig
from pagebinder_operator.kube.client import ApiError, Kube
from pagebinder_operator.kube.kinds import CONVERSIONS
from pagebinder_operator.resources.base import Key
from pagebinder_operator.resources.conversion import FINISHED, RUNNING
from pagebinder_operator.web.problems import ProblemError, Refusal

log = logging.getLogger(__name__)

RETRY_SECONDS = 2


class Backlog:
    def __init__(self, kube: Kube, config: ApiConfig) -> None:
        self._kube = kube
        self._config = config
        # Of the unfinished ones. None: the operator has not seen it yet.
        self._phases: dict[Key, str | None] = {}
        self._ended: WeakValueDictionary[Key, asyncio.Event] = WeakValueDictionary()

    async def watch(self, namespace: str | None) -> None:
        while True:
            # A new watch tells of all that exists, and of nothing that went in the gap.
            self._phases = {
                key: one for key, one in self._phases.items() if namespace not in (None, key.namespace)
            }
            try:
                async for change, body in self._kube.watch(CONVERSIONS, namespace):
                    metadata = body["metadata"]
                    is_gone = change == "DELETED" or "deletionTimestamp" in metadata
                    self.note(
                        Key(metadata["namespace"], metadata["name"]), body["status"].get("phase"), is_gone
                    )
            except ApiError as error:
                log.warning("cannot watch conversions: %s", error)
            await asyncio.sleep(RETRY_SECONDS)

    def note(self, key: Key, phase: str | None, is_gone: bool = False) -> None:
        if not is_gone and phase not in FINISHED:
            self._phases[key] = phase
            return
        self._phases.pop(key, None)
        if ended := self._ended.get(key):
            ended.set()

    def ended(self, key: Key) -> asyncio.Event:
        """An event that is set when the conversion ends or is deleted, while the caller holds on to it."""
        return self._ended.setdefault(key, asyncio.Event())

    def require_room(self) -> None:
        counts = Counter(self._phases.values())
        free_turns = max(self._config.concurrent_conversions - sum(counts[phase] for phase in RUNNING), 0)
        waiting = counts["Queued"] + max(counts[None] - free_turns, 0)
        if waiting >= self._config.queued_conversions:
            message = f"{waiting} conversions are waiting (chart value limits.queuedConversions)"
            raise ProblemError(Refusal.QUEUE_FULL, message)

    @contextmanager
    def place_for(self, key: Key) -> Iterator[None]:
        """Counts a new conversion before the watch does, so that a burst cannot overrun the limit."""
        self.require_room()
        self._phases[key] = None
        try:
            yield
        except BaseException:
            self._phases.pop(key, None)
            raise
