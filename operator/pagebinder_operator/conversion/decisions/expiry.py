"""When a PDF is removed for `spec.output.expireAfter`, and what the status says then."""

from datetime import datetime, timedelta
from typing import NamedTuple

from pagebinder.contract.status import stamp
from pagebinder_operator.conversion.decisions.phase import set_phase
from pagebinder_operator.resources.conversion import Conversion, ConversionStatus, Published

# A removal that fails is tried again after a quarter of the time that it is overdue.
SHORTEST_RETRY, LONGEST_RETRY = timedelta(seconds=15), timedelta(minutes=10)
RETRY_SHARE = 1 / 4


class Expiry(NamedTuple):
    status: ConversionStatus
    # The PDF to remove now.
    remove: Published | None = None
    wake_time: datetime | None = None


def decide(conversion: Conversion, now: datetime) -> Expiry:
    """Records when the PDF expires, and orders its removal once that time has come."""
    status, expires = conversion.status.model_copy(), conversion.expires_at
    if not status.published:
        return Expiry(status)
    status.expiry_time = stamp(expires) if expires else None
    if expires and now >= expires:
        return Expiry(status, remove=status.published)
    return Expiry(status, wake_time=expires)


def conclude(conversion: Conversion, now: datetime, *, removed: bool) -> Expiry:
    """Records that the expired PDF is gone, or says when to try again."""
    status, expires = conversion.status.model_copy(), conversion.expires_at
    assert expires
    if not removed:
        pause = max(SHORTEST_RETRY, min((now - expires) * RETRY_SHARE, LONGEST_RETRY))
        return Expiry(status, wake_time=now + pause)
    status.result = status.published = None
    set_phase(status)
    return Expiry(status)
