"""Keeps the view's ResourceQuotas and LimitRanges current, and wakes the conversions that they bind."""

import asyncio
import logging
from collections.abc import Callable
from json import JSONDecodeError

from pagebinder_operator.kube.client import ApiError
from pagebinder_operator.kube.kinds import Kind
from pagebinder_operator.resources.base import Json, Key
from pagebinder_operator.runtime.context import Context

log = logging.getLogger(__name__)

SHORTEST_PAUSE, LONGEST_PAUSE = 1, 60


async def follow(context: Context, kind: Kind, scope: str | None, enqueue: Callable[[Key], None]) -> None:
    """Lists and watches one kind for ever. Without it Jobs still run, and only meet more refusals."""
    namespaces, pause = context.view.namespaces, SHORTEST_PAUSE
    while True:
        try:
            # A watch that starts again reports no deletions.
            namespaces.replace(kind, scope, [body async for body in context.kube.each(kind, scope)])
            pause = SHORTEST_PAUSE
            async for change, body in context.kube.watch(kind, scope):
                (namespaces.drop if change == "DELETED" else namespaces.put)(kind, body)
                for key in _running_beside(context, body):
                    enqueue(key)
        # A watch that is cut off in mid-line is no JSON.
        except (ApiError, JSONDecodeError) as error:
            level = logging.WARNING if pause == SHORTEST_PAUSE else logging.DEBUG
            log.log(level, "cannot watch %s: %s", kind.plural, error)
            # Figures that have stopped moving could hold Jobs back for ever.
            namespaces.replace(kind, scope, [])
            pause = min(2 * pause, LONGEST_PAUSE)
        await asyncio.sleep(pause)


def _running_beside(context: Context, body: Json) -> list[Key]:
    """The running conversions of the object's namespace, the oldest first."""
    namespace = body["metadata"]["namespace"]
    everyone = context.view.conversions.values()
    running = [one for one in everyone if one.running and one.key.namespace == namespace]
    return [one.key for one in sorted(running, key=lambda one: one.queue_time)]
