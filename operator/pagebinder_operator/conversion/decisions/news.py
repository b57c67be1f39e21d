"""Which changes of a conversion's status are worth an Event. A healthy run has one: its outcome."""

from typing import NamedTuple

from pagebinder_operator.conversion.decisions.room import WAITING_FOR_NODE, WAITING_FOR_QUOTA
from pagebinder_operator.notify.webhook import DELIVERED
from pagebinder_operator.resources import conditions
from pagebinder_operator.resources.conversion import RUNNING, ConversionStatus

# The conditions show these, and every healthy run may pass through them.
_ROUTINE = ("Queued", *RUNNING, WAITING_FOR_NODE, WAITING_FOR_QUOTA)


class News(NamedTuple):
    reason: str
    message: str
    is_normal: bool


def news(before: ConversionStatus, status: ConversionStatus, *, awaits_upload: bool) -> list[News]:
    found = []
    ready, was = conditions.ready(status), conditions.ready(before)
    if ready and ready.reason not in _ROUTINE and not awaits_upload:
        is_new = not was or was.reason != ready.reason or before.completion_time != status.completion_time
        if is_new:
            found.append(News(ready.reason, ready.message, is_normal=ready.reason == status.phase))
    call, earlier = status.notification, before.notification
    if call and call.tries and (not earlier or earlier.reason != call.reason):
        found.append(News(call.reason, call.message, is_normal=call.reason == DELIVERED))
    return found
