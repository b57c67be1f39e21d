"""Turns changes into reconciles, and runs them while this pod holds the lease."""

import asyncio
import logging
from collections import Counter
from collections.abc import Awaitable, Callable
from contextlib import suppress
from datetime import datetime
from itertools import chain, product
from typing import TypeVar

from pagebinder.contract.errors import ConversionError
from pagebinder.contract.settings import Settings
from pagebinder_operator import logs
from pagebinder_operator.config import Config
from pagebinder_operator.controller import quotas
from pagebinder_operator.controller.rights import reconcile_rights
from pagebinder_operator.controller.sweep import count, resync, sweep
from pagebinder_operator.conversion.reconcile import reconcile
from pagebinder_operator.jobs.attempts import Attempt
from pagebinder_operator.kube.client import ApiError, Kube
from pagebinder_operator.kube.kinds import CONVERSIONS, JOBS, PODS, SCHEDULES, Kind
from pagebinder_operator.notify.notifier import Notifier
from pagebinder_operator.resources.base import Json, Key
from pagebinder_operator.runtime import metrics
from pagebinder_operator.runtime.clock import Clock
from pagebinder_operator.runtime.context import Context
from pagebinder_operator.runtime.lease import LAST_CALLS, Lease
from pagebinder_operator.runtime.namespaces import LIMIT_RANGES, QUOTAS
from pagebinder_operator.runtime.threads import Threads
from pagebinder_operator.runtime.turns import Turns
from pagebinder_operator.runtime.view import View
from pagebinder_operator.runtime.workqueue import WorkQueue
from pagebinder_operator.schedule.reconcile import reconcile_schedule
from pagebinder_operator.store.buckets import Store
from pagebinder_operator.store.scratch import Scratch

log = logging.getLogger(__name__)
T = TypeVar("T")

WORKERS = 16
SHORTEST_BACKOFF, LONGEST_BACKOFF = 0.25, 15
RESYNC_SECONDS = 60
# Half-seconds without news, after which the operator lists the conversions itself.
MAX_STALLS = 20
# Schedules share the queue with conversions, whose names cannot hold a slash.
SCHEDULE_MARK = "schedule/"
# So do the operator's rights in each listed namespace.
RIGHTS_MARK = "rights/"


class StrayCallError(Exception):
    """A call to a store has outlived the lease. Only the end of the process can stop it."""


async def until_it_works(action: Callable[[], Awaitable[T]], what: str) -> T:
    """Repeats an action, with growing pauses, until the API server or the store lets it through."""
    delay = 1
    while True:
        try:
            return await action()
        except (ApiError, ConversionError) as error:
            log.warning("cannot %s yet: %s", what, error)
        await asyncio.sleep(delay)
        delay = min(2 * delay, LONGEST_BACKOFF)


def _backoff_seconds(failures: int) -> float:
    # The exponent is bounded so that the power stays within a float.
    return min(SHORTEST_BACKOFF * 2.0 ** min(failures, 10), LONGEST_BACKOFF)


class Loop:
    def __init__(
        self, config: Config, settings: Settings, kube: Kube, store: Store, lease: Lease, clock: Clock
    ) -> None:
        self._lease = lease
        self._queue = WorkQueue(per_namespace=WORKERS // 2)
        self._failures: Counter[Key] = Counter()
        self._turn_came = asyncio.Event()
        self._schedule_gone = asyncio.Event()
        self.enqueue = self._queue.add
        self.ready = False
        # Each worker may be waiting for a store, and name lookups need a thread too.
        self.threads = Threads(WORKERS + 4)
        # Whether each listed namespace had conversions when its rights were last looked at.
        self._has_conversions: dict[str, bool] = {}
        view = View(self._changed)
        # The Lease outlives upgrades and reinstalls, and its UID differs in every other cluster.
        scratch = Scratch(store, f"{config.name}-{lease.uid[:8]}")
        self.context = Context(config, settings, kube, store, scratch, view, Turns(view, config), clock)
        self._notifier = Notifier(self.context, self.enqueue)

    def observe(self, kind: Kind, body: Json, *, deleted: bool) -> None:
        metadata = body["metadata"]
        if not deleted:
            self.context.view.put(kind, body)
        elif kind in (CONVERSIONS, SCHEDULES):
            self.context.view.deleted.append(metadata["uid"])
            self.context.view.drop(kind, Key(metadata["namespace"], metadata["name"]), metadata["uid"])
        elif attempt := Attempt.of(body):
            self.context.view.drop(kind, Key(metadata["namespace"], attempt.conversion), metadata["uid"])

    async def run(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            for kind, scope in product((QUOTAS, LIMIT_RANGES), self.context.config.scopes):
                tasks.create_task(quotas.follow(self.context, kind, scope, self.enqueue))
            await self._learn_what_exists()
            for task in (self._lead(), self._enqueue_next_in_line(), self._resync(), self._sweep()):
                tasks.create_task(task)

    async def _learn_what_exists(self) -> None:
        # The limits hold only if everything that is running is known before anything is started.
        await self._list(JOBS)
        await self._list(PODS)
        await self._list(SCHEDULES)
        await self._await_conversions()
        self.ready = True
        log.info("ready, with %d conversions", len(self.context.view.conversions))
        for namespace in self.context.config.watch_namespaces:
            self._check_rights(namespace)

    async def _list(self, kind: Kind) -> None:
        await until_it_works(lambda: resync(self.context, kind), f"list {kind.plural}")

    async def _await_conversions(self) -> None:
        """Waits until the view has all conversions. kopf lists them, and does not say when it is through."""
        view, seen, stalls = self.context.view, 0, 0
        while True:
            existing = await until_it_works(lambda: count(self.context, CONVERSIONS), "count")
            if existing <= len(view.known(CONVERSIONS)):
                return
            stalls = stalls + 1 if len(view.conversions) == seen else 0
            if stalls > MAX_STALLS:
                await self._list(CONVERSIONS)
                return
            seen = len(view.conversions)
            await asyncio.sleep(0.5)

    def _changed(self, kind: Kind, key: Key) -> None:
        if kind == SCHEDULES:
            self._queue.add(Key(key.namespace, SCHEDULE_MARK + key.name))
            if key not in self.context.view.schedules:
                self._schedule_gone.set()
            return
        self._turn_came.set()
        if kind == CONVERSIONS:
            self._check_rights(key.namespace)
        summary = self.context.view.conversions.get(key)
        if kind == CONVERSIONS and summary and summary.settled and not summary.deleting:
            # Nothing to do until it is due, not even to read it.
            if summary.due or key not in self._failures:
                self._wake_at(key, summary.due)
        else:
            self._queue.add(key)

    def _check_rights(self, namespace: str) -> None:
        """Enqueues a listed namespace's rights once it has got its first conversion or lost its last."""
        if not self.context.config.clean_up_role:
            return
        view = self.context.view
        has_any = any(key.namespace == namespace for key in chain(view.conversions, view.unreadable))
        if self._has_conversions.get(namespace) != has_any:
            self._has_conversions[namespace] = has_any
            self._queue.add(Key(namespace, RIGHTS_MARK))

    def _wake_at(self, key: Key, time: datetime | None) -> None:
        self._queue.add_after(key, (time - self.context.clock.now()).total_seconds() if time else None)

    async def _enqueue_next_in_line(self) -> None:
        while True:
            await self._turn_came.wait()
            self._turn_came.clear()
            turns = self.context.turns
            for key in filter(None, (*turns.next_conversions(), turns.next_job())):
                if key not in self._failures:
                    self._queue.add(key)
            # Changes come in bursts, and each look goes through all conversions.
            await asyncio.sleep(0.1)

    async def _lead(self) -> None:
        """Takes the lease whenever there is work, and runs the workers while it is held."""
        while True:
            await self._queue.wait()
            await self._lease.acquire()
            workers = [asyncio.create_task(self._work()) for _ in range(WORKERS)]
            try:
                while self._is_busy():
                    await self._lease.renew()
            except TimeoutError:
                log.warning("the lease was not renewed in time, so work stops until it is taken again")
            finally:
                await self._stop(workers)
                await self._lease.release()

    async def _stop(self, workers: list[asyncio.Task[None]]) -> None:
        """Ends all work before another pod may take the lease, so that no upload lands after that pod's."""
        for worker in workers:
            worker.cancel()
        await asyncio.gather(*workers, return_exceptions=True)
        if not await self.threads.have_ended(workers, LAST_CALLS):
            raise StrayCallError("a call to a store is still under way, and the lease is running out")

    def _is_busy(self) -> bool:
        return not self._queue.idle or any(one.running for one in self.context.view.conversions.values())

    async def _work(self) -> None:
        while True:
            key = await self._queue.take()
            logs.conversion.set("/".join(key))
            try:
                self._wake_at(key, await self._reconcile(key))
                del self._failures[key]
            except asyncio.CancelledError:
                self._queue.add(key)
                raise
            except Exception as error:
                expected = isinstance(error, ApiError | ConversionError)
                log.warning("will be tried again: %s", error, exc_info=not expected)
                metrics.RECONCILE_ERRORS.inc()
                self._queue.add_after(key, _backoff_seconds(self._failures[key]))
                self._failures[key] += 1
            finally:
                self._queue.done(key)
                self._turn_came.set()

    async def _reconcile(self, key: Key) -> datetime | None:
        if key.name == RIGHTS_MARK:
            await reconcile_rights(self.context, key.namespace)
            return None
        if key.name.startswith(SCHEDULE_MARK):
            schedule = Key(key.namespace, key.name.removeprefix(SCHEDULE_MARK))
            return await reconcile_schedule(self.context, schedule)
        return await reconcile(self.context, self._notifier, key)

    async def _resync(self) -> None:
        while True:
            await asyncio.sleep(RESYNC_SECONDS)
            view = self.context.view
            unfinished = [key for key, one in view.conversions.items() if one.running or one.deleting]
            if unfinished or view.children[JOBS] or view.children[PODS]:
                await self._list(JOBS)
                await self._list(PODS)
            for key in unfinished:
                self._queue.add(key)

    async def _sweep(self) -> None:
        await until_it_works(lambda: asyncio.to_thread(self.context.store.create), "find or make the bucket")
        while True:
            self._schedule_gone.clear()
            await until_it_works(lambda: sweep(self.context, self._queue.add), "sweep")
            # A schedule has no finalizer, so this is what removes its chunks.
            with suppress(TimeoutError):
                await asyncio.wait_for(self._schedule_gone.wait(), self.context.config.sweep_seconds)
