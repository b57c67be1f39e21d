"""Repairs what watches miss: objects that vanished unseen, and scratch whose resource is gone."""

import asyncio
import logging
from collections.abc import Callable

from pagebinder_operator.kube.client import ApiError
from pagebinder_operator.kube.kinds import CONVERSIONS, SCHEDULES, Kind
from pagebinder_operator.resources import names
from pagebinder_operator.resources.base import Key
from pagebinder_operator.runtime.context import Context

log = logging.getLogger(__name__)


async def resync(context: Context, kind: Kind) -> set[str]:
    """Lists a kind into the view. Returns the listed namespaces that could not be read."""
    # A watch that lists again after a gap reports no deletions.
    unseen = context.view.known(kind)
    selectors = {} if kind in (CONVERSIONS, SCHEDULES) else {"labelSelector": names.STAGE_LABEL}
    unread = set()
    for namespace in context.config.scopes:
        try:
            async for body in context.kube.each(kind, namespace, **selectors):
                context.view.put(kind, body)
                unseen.pop(body["metadata"]["uid"], None)
        except ApiError as error:
            if not namespace or not error.is_forbidden:
                raise
            log.warning("the namespace %s is passed over: %s", namespace, error)
            unread.add(namespace)
    for uid, key in unseen.items():
        context.view.drop(kind, key, uid)
    return unread


async def count(context: Context, kind: Kind) -> int:
    """Counts the objects of a kind, which costs the API server far less than a list with all documents."""
    total = 0
    for namespace in context.config.scopes:
        try:
            total += await context.kube.count(kind, namespace)
        except ApiError as error:
            if not namespace or not error.is_forbidden:
                raise
    return total


async def sweep(context: Context, enqueue: Callable[[Key], None]) -> None:
    """Removes the scratch objects of resources that are gone, and enqueues those that left some behind."""
    # The store first: whatever it shows was written after its resource was created.
    runs = await asyncio.to_thread(context.scratch.inventory, "runs")
    chunks = await asyncio.to_thread(context.scratch.inventory, "chunks")
    uploads = await asyncio.to_thread(context.scratch.inventory, "uploads")
    known, schedules = context.view.known(CONVERSIONS), context.view.known(SCHEDULES)
    watched = context.config.watch_namespaces
    owners = {
        (namespace, uid)
        for namespace, uid in (*runs, *chunks, *uploads)
        if not watched or namespace in watched
    }
    are_known = all(uid in known or uid in schedules for _, uid in owners)
    # Nothing is removed on the view's word alone.
    if (
        not are_known
        or await count(context, CONVERSIONS) != len(known)
        or await count(context, SCHEDULES) != len(schedules)
    ):
        unread = await resync(context, CONVERSIONS) | await resync(context, SCHEDULES)
        owners = {(namespace, uid) for namespace, uid in owners if namespace not in unread}
    existing = {summary.uid: summary for summary in context.view.conversions.values()}
    schedules, unreadable = context.view.known(SCHEDULES), set(context.view.unreadable.values())
    owners = {(namespace, uid) for namespace, uid in owners if uid not in unreadable}
    for inventory in (runs, chunks, uploads):
        for (namespace, uid), keys in inventory.items():
            if (namespace, uid) not in owners or (uid in schedules and schedules[uid].namespace == namespace):
                continue
            if (owner := existing.get(uid)) is None:
                await asyncio.to_thread(context.store.remove_all, keys)
                log.info("swept %d objects of a resource that is gone from %s", len(keys), namespace)
            elif owner.settled and (inventory is runs or (inventory is chunks and not owner.keeps_cache)):
                enqueue(owner.key)
