"""Repairs what watches miss: objects that vanished unseen, and scratch whose resource is gone."""

import asyncio
import logging
from collections.abc import Callable

from pagebinder_operator import names
from pagebinder_operator.controller.context import Context
from pagebinder_operator.controller.view import Key
from pagebinder_operator.kube import CONVERSIONS, ApiError, Kind

log = logging.getLogger(__name__)


async def resync(context: Context, kind: Kind) -> set[str]:
    """Lists a kind into the view. Returns the listed namespaces that could not be read."""
    # A watch that lists again after a gap reports no deletions.
    unseen = context.view.known(kind)
    selectors = {} if kind == CONVERSIONS else {"labelSelector": names.STAGE_LABEL}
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


async def count_conversions(context: Context) -> int:
    """Costs the API server next to nothing, unlike a list of them with all their documents."""
    total = 0
    for namespace in context.config.scopes:
        try:
            total += await context.kube.count(CONVERSIONS, namespace)
        except ApiError as error:
            if not namespace or not error.is_forbidden:
                raise
    return total


async def sweep(context: Context, enqueue: Callable[[Key], None]) -> None:
    # The store first: whatever it shows was written after its resource was created.
    runs = await asyncio.to_thread(context.scratch.inventory, "runs")
    chunks = await asyncio.to_thread(context.scratch.inventory, "chunks")
    known = context.view.known(CONVERSIONS)
    watched = context.config.watch_namespaces
    owners = {(namespace, uid) for namespace, uid in (*runs, *chunks) if not watched or namespace in watched}
    # Nothing is removed on the view's word alone.
    if any(uid not in known for _, uid in owners) or await count_conversions(context) != len(known):
        unread = await resync(context, CONVERSIONS)
        owners = {(namespace, uid) for namespace, uid in owners if namespace not in unread}
    existing = {summary.uid: summary for summary in context.view.conversions.values()}
    for inventory in (runs, chunks):
        for (namespace, uid), keys in inventory.items():
            if (namespace, uid) not in owners:
                continue
            if (owner := existing.get(uid)) is None:
                await asyncio.to_thread(context.store.remove_all, keys)
                log.info("swept %d objects of a conversion that is gone from %s", len(keys), namespace)
            elif owner.settled and (inventory is runs or not owner.keeps_cache):
                enqueue(owner.key)
