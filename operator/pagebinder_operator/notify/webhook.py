"""What is posted to `notify.url`, and when it is tried again, after Standard Webhooks. No I/O."""

import json
import math
import random
import re
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime
from http import HTTPStatus

from standardwebhooks import Webhook

from pagebinder.contract.errors import ConversionError, Reason
from pagebinder.contract.status import stamp
from pagebinder_operator.resources import names
from pagebinder_operator.resources.base import Json
from pagebinder_operator.resources.conversion import Conversion, Notification

SENDING, DELIVERED, RETRYING, FAILED = "Sending", "Delivered", "Retrying", "DeliveryFailed"
SECRET_KEY = "secret"
# About a day in all.
RETRY_SECONDS = (2, 5, 10, 20, 30, 60, 120, 300, 900, 1800, 3600, 7200, 14_400, 28_800, 28_800)
LONGEST_RETRY_AFTER = 3600
_SIGNING_SECRET = re.compile(r"(whsec_)?(?=.{8})([A-Za-z0-9+/]{4})*([A-Za-z0-9+/]{2,3}={0,2})?")


@dataclass(frozen=True)
class Answer:
    """How one try ended."""

    reason: str
    message: str
    is_final: bool = False
    retry_after: int = 0


def owed(conversion: Conversion, now: datetime) -> Notification | None:
    """The call that is owed or was made: one for each run that ends, and for each later `notify`."""
    status = conversion.status
    if not (conversion.notify_hash and conversion.finished and status.run):
        return None
    identity = f"msg_{names.digest(conversion.uid, status.run.id, conversion.notify_hash, length=32)}"
    if status.notification and status.notification.id == identity:
        return status.notification
    return Notification(id=identity, next_time=stamp(now), reason=SENDING, message="calling spec.notify.url")


def payload(conversion: Conversion, link: Json) -> bytes:
    status = conversion.status
    told = {name: value for name, value in status.for_clients().items() if name != "conditions"}
    about = {"namespace": conversion.namespace, "name": conversion.name, "uid": conversion.uid}
    event = {
        "type": f"pdfconversion.{'failed' if status.error else 'succeeded'}",
        "timestamp": status.completion_time,
        "data": about | {"labels": conversion.metadata.get("labels", {})} | told | link,
    }
    return json.dumps(event, separators=(",", ":")).encode()


def signer(name: str, values: dict[str, str]) -> Webhook:
    """Makes the signer from a Secret's only value, or from its key `secret`."""
    if len(values) == 1:
        (text,) = values.values()
    else:
        text = values.get(SECRET_KEY, "")
    text = text.strip()
    # The library would skip over what is not base64, and sign with whatever is left.
    if not _SIGNING_SECRET.fullmatch(text):
        message = (
            f"the Secret {name} of spec.notify.secretRef needs the key {SECRET_KEY}, "
            "with whsec_ and then the signing key in base64"
        )
        raise ConversionError(Reason.REFERENCE_NOT_FOUND, message)
    return Webhook(text)


def headers(identity: str, body: bytes, key: Webhook | None, now: datetime) -> dict[str, str]:
    signature = {"webhook-signature": key.sign(identity, now, body)} if key else {}
    return {
        "content-type": "application/json",
        "webhook-id": identity,
        "webhook-timestamp": str(int(now.timestamp())),
        **signature,
    }


def judge(receiver: str, code: int, retry_after: str, now: datetime) -> Answer:
    """Reads a receiver's answer.

    A redirect is a failure: following it would take the link where the Secret does not allow.
    """
    message = f"{receiver} answered {code}"
    if HTTPStatus.OK <= code < HTTPStatus.MULTIPLE_CHOICES:
        return Answer(DELIVERED, message, is_final=True)
    if code == HTTPStatus.GONE:
        return Answer(FAILED, message, is_final=True)
    return Answer(RETRYING, message, retry_after=min(_seconds_asked(retry_after, now), LONGEST_RETRY_AFTER))


def _seconds_asked(retry_after: str, now: datetime) -> int:
    """Reads Retry-After, which is a number of seconds or a date."""
    if re.fullmatch(r"[0-9]{1,9}", retry_after):
        return int(retry_after)
    try:
        date = parsedate_to_datetime(retry_after)
    except (ValueError, OverflowError):
        return 0
    # One of HTTP's three forms names no zone.
    return max(math.ceil((date.replace(tzinfo=date.tzinfo or UTC) - now).total_seconds()), 0)


def after_try(call: Notification, answer: Answer, now: datetime) -> Notification:
    """The record of a call after one more try, with the time of the next if there is one."""
    ended = Notification(id=call.id, tries=call.tries + 1, reason=answer.reason, message=answer.message)
    if answer.is_final:
        return ended
    if call.tries >= len(RETRY_SECONDS):
        ended.reason, ended.message = (
            FAILED,
            f"{answer.message}, and that was the last of {ended.tries} tries",
        )
        return ended
    # Spread out, so that a receiver that comes back does not get every call at once.
    delay = max(RETRY_SECONDS[call.tries] * random.uniform(1, 1.2), answer.retry_after + 1)
    ended.next_time = stamp(now + timedelta(seconds=delay))
    ended.message += f"; the next try is at {ended.next_time}"
    return ended
