"""Writes a conversion's status, and tells of what changed in it: an Event, a log line, the metrics."""

from datetime import datetime

from pagebinder_operator.conversion.decisions.news import news
from pagebinder_operator.kube.kinds import CONVERSIONS
from pagebinder_operator.resources.conversion import Conversion, ConversionStatus
from pagebinder_operator.runtime import metrics
from pagebinder_operator.runtime.context import Context
from pagebinder_operator.runtime.reporting import event, replace_status


async def write_status(context: Context, conversion: Conversion, *, awaits_upload: bool) -> None:
    """Writes the status if it differs from the one that was read, and then reports what is new in it."""
    status = conversion.status
    before = Conversion(conversion.body).status
    if status != before:
        await replace_status(context, CONVERSIONS, conversion, status.as_json())
    context.view.put(CONVERSIONS, conversion.body)

    for reason, message, is_normal in news(before, status, awaits_upload=awaits_upload):
        await event(context, conversion, reason, message, normal=is_normal)
    if status.completion_time and status.completion_time != before.completion_time:
        _update_metrics(status)


def _update_metrics(status: ConversionStatus) -> None:
    metrics.FINISHED.labels(status.error.reason if status.error else "Succeeded").inc()
    if not status.error and status.result and status.start_time and status.completion_time:
        metrics.PAGES.inc(status.result.pages)
        taken = datetime.fromisoformat(status.completion_time) - datetime.fromisoformat(status.start_time)
        metrics.DURATION.observe(taken.total_seconds())
