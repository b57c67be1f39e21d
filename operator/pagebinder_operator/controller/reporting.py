"""Writes a conversion's status, and tells of what changed in it: an Event, a log line, the metrics."""

import logging
from contextlib import suppress
from datetime import UTC, datetime
from http import HTTPStatus

from pagebinder_operator import names
from pagebinder_operator.controller import conditions, metrics
from pagebinder_operator.controller.context import Context
from pagebinder_operator.controller.webhook import DELIVERED
from pagebinder_operator.kube import CONVERSIONS, EVENTS, ApiError, Kind
from pagebinder_operator.resource import (
    UPLOAD_AWAITED,
    Condition,
    Conversion,
    ConversionStatus,
    Json,
    Resource,
    stamp,
)

log = logging.getLogger(__name__)

MAX_EVENT_MESSAGE = 1024


async def write(context: Context, conversion: Conversion) -> None:
    status = conversion.status
    before = ConversionStatus.model_validate(conversion.body["status"])
    if status != before:
        await replace_status(context, CONVERSIONS, conversion, status.as_json())
    context.view.put(CONVERSIONS, conversion.body)

    ready, was = conditions.ready(status), conditions.ready(before)
    if ready and (not was or was.reason != ready.reason or before.completion_time != status.completion_time):
        await _announce(context, conversion, ready)
    if status.completion_time and status.completion_time != before.completion_time:
        _count(status)
    call, earlier = status.notification, before.notification
    if call and call.tries and (not earlier or earlier.reason != call.reason):
        await event(context, conversion, call.reason, call.message, normal=call.reason == DELIVERED)


async def replace_status(context: Context, kind: Kind, resource: Resource, status: Json) -> None:
    """Gives way to another writer of the status, but not to an edit: it may tell of a PDF that has just been
    published, or of a tick that has just got its run."""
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


async def _announce(context: Context, conversion: Conversion, ready: Condition) -> None:
    normal = ready.reason == conversion.status.phase
    if ready.message == UPLOAD_AWAITED:
        return
    await event(context, conversion, ready.reason, ready.message, normal=normal)


async def event(context: Context, resource: Resource, reason: str, message: str, *, normal: bool) -> None:
    """Posted here because kopf can post Events only from within a handler."""
    log.log(logging.INFO if normal else logging.WARNING, "%s: %s", reason, message)
    now = stamp(datetime.now(UTC))
    body = {
        "metadata": {"generateName": f"{names.shortened(resource.name, 50)}-"},
        "involvedObject": resource.reference | {"namespace": resource.namespace},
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


def _count(status: ConversionStatus) -> None:
    metrics.FINISHED.labels(status.error.reason if status.error else "Succeeded").inc()
    if not status.error and status.result and status.start_time and status.completion_time:
        metrics.PAGES.inc(status.result.pages)
        taken = datetime.fromisoformat(status.completion_time) - datetime.fromisoformat(status.start_time)
        metrics.DURATION.observe(taken.total_seconds())
