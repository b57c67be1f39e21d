"""Writes a conversion's status, and tells of what changed in it: an Event, a log line, the metrics."""

import logging
from contextlib import suppress
from datetime import UTC, datetime

from pagebinder_operator import names
from pagebinder_operator.controller import conditions, metrics
from pagebinder_operator.controller.context import Context
from pagebinder_operator.kube import CONVERSIONS, EVENTS, ApiError
from pagebinder_operator.resource import Condition, Conversion, ConversionStatus, stamp

log = logging.getLogger(__name__)

MAX_EVENT_MESSAGE = 1024


async def write(context: Context, conversion: Conversion) -> None:
    status, stored = conversion.status, conversion.body["status"]
    before = ConversionStatus.model_validate(stored)
    if status == before:
        context.view.put(CONVERSIONS, conversion.body)
        return
    # Locked against other writers of the status only. An edit of the spec must not lose the record of
    # a PDF that has just been published.
    patch = [
        {"op": "test", "path": "/metadata/uid", "value": conversion.uid},
        {"op": "test", "path": "/status", "value": stored},
        {"op": "replace", "path": "/status", "value": status.as_json()},
    ]
    conversion.body = await context.kube.patch(
        CONVERSIONS, conversion.namespace, f"{conversion.name}/status", [*patch]
    )
    context.view.put(CONVERSIONS, conversion.body)

    ready, was = conditions.ready(status), conditions.ready(before)
    if ready and (not was or was.reason != ready.reason or before.completion_time != status.completion_time):
        await _announce(context, conversion, ready)
    if status.completion_time and status.completion_time != before.completion_time:
        _count(status)


async def _announce(context: Context, conversion: Conversion, ready: Condition) -> None:
    normal = ready.reason == conversion.status.phase
    await event(context, conversion, ready.reason, ready.message, normal=normal)


async def event(context: Context, conversion: Conversion, reason: str, message: str, *, normal: bool) -> None:
    """Posted here because kopf can post Events only from within a handler."""
    log.log(logging.INFO if normal else logging.WARNING, "%s: %s", reason, message)
    now = stamp(datetime.now(UTC))
    body = {
        "metadata": {"generateName": f"{names.shortened(conversion.name, 50)}-"},
        "involvedObject": conversion.reference | {"namespace": conversion.namespace},
        "type": "Normal" if normal else "Warning",
        "reason": reason,
        "message": message[:MAX_EVENT_MESSAGE],
        "source": {"component": "pagebinder"},
        "firstTimestamp": now,
        "lastTimestamp": now,
        "count": 1,
    }
    with suppress(ApiError):
        await context.kube.create(EVENTS, conversion.namespace, body)


def _count(status: ConversionStatus) -> None:
    metrics.FINISHED.labels(status.error.reason if status.error else "Succeeded").inc()
    if not status.error and status.result and status.start_time and status.completion_time:
        metrics.PAGES.inc(status.result.pages)
        taken = datetime.fromisoformat(status.completion_time) - datetime.fromisoformat(status.start_time)
        metrics.DURATION.observe(taken.total_seconds())
