"""Writes a resource's status and posts its Events."""

import logging
from contextlib import suppress
from http import HTTPStatus

from pagebinder.contract.status import stamp
from pagebinder_operator.kube.client import ApiError
from pagebinder_operator.kube.kinds import EVENTS, Kind
from pagebinder_operator.resources import names
from pagebinder_operator.resources.base import Json, Resource
from pagebinder_operator.runtime.context import Context

MAX_EVENT_MESSAGE = 1024


log = logging.getLogger(__name__)


async def replace_status(context: Context, kind: Kind, resource: Resource, status: Json) -> None:
    """Writes a status, unless someone else has written one since the resource was read.

    An edit of the spec does not stop it: the status may tell of a PDF that has just been published, or of a
    tick that has just got its run.
    """
    read = resource.body
    try:
        resource.body = await context.kube.put_status(kind, read, status)
    except ApiError as error:
        if error.status != HTTPStatus.CONFLICT:
            raise
        fresh = await context.kube.get(kind, *resource.key)
        if not fresh or (fresh["metadata"]["uid"], fresh["status"]) != (resource.uid, read["status"]):
            raise
        resource.body = await context.kube.put_status(kind, fresh, status)


async def event(context: Context, resource: Resource, reason: str, message: str, *, normal: bool) -> None:
    """Logs a message and posts it as an Event. kopf can post Events only from within a handler."""
    log.log(logging.INFO if normal else logging.WARNING, "%s: %s", reason, message)
    now = stamp(context.clock.now())
    body = {
        "metadata": {"generateName": f"{names.shortened(resource.name, 50)}-"},
        "involvedObject": resource.object_reference | {"namespace": resource.namespace},
        "type": "Normal" if normal else "Warning",
        "reason": reason,
        "message": message[:MAX_EVENT_MESSAGE],
        "source": {"component": "pagebinder"},
        "firstTimestamp": now,
        "lastTimestamp": now,
        "count": 1,
    }
    with suppress(ApiError):
        await context.kube.create(EVENTS, resource.namespace, body)
