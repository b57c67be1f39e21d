"""A PdfConversion as the API server holds it, and its `status`."""

import re
from datetime import datetime
from functools import cached_property
from typing import NamedTuple

from pydantic import Field

from pagebinder.contract.spec import ConversionSpec
from pagebinder.contract.spec.base import Model, seconds
from pagebinder.contract.spec.data import Delivery
from pagebinder.contract.spec.lifecycle import Notify, Output
from pagebinder.contract.spec.location import Location
from pagebinder.contract.status import Status
from pagebinder_operator.resources import names
from pagebinder_operator.resources.base import Condition, Json, Resource, after, validated
from pagebinder_operator.resources.reading import without_unknown_fields

RUNNING = ("Planning", "Rendering", "Merging")
FINISHED = ("Succeeded", "Failed", "Expired")
# These do not change the PDF, but a conversion that failed may succeed with other values.
_TUNING = ("resources", "timeout", "backoffLimit")
# Every conversion with an upload starts by waiting for it, so this is no cause for a warning.
UPLOAD_AWAITED = "the document of spec.source.upload has not arrived"
OWN_RECORDS = ("run", "published", "notification", "relay")
_UID = re.compile(r"[0-9a-f-]{36}")


class Run(Model):
    """The operator's own record of the latest attempt to convert. Its form may change."""

    id: str
    """Names the run's Jobs and scratch objects."""
    content: str
    """A hash of the fields that decide the PDF and where it goes."""
    tuning: str
    """A hash of `resources`, `timeout` and `backoffLimit`."""
    image: str = ""
    """The renderer's image."""
    queue_time: str
    """When it joined the queue."""
    waiting_since: str | None = None
    """Since when it has waited, outside the queue, for a ConfigMap, a Secret or the user's own store."""
    spent_seconds: int = 0
    """How much of `timeout` it had used when it last went back to the queue."""
    steps: list[str] = Field(default_factory=list)
    """The scratch folders of the plan and merge steps that are done."""
    retries: dict[str, str] | None = None
    """By step: the further try of one whose failed Job was deleted, to make room in a quota."""


class Published(Model):
    """Where the PDF in `result` was put, which an edit of `spec.output` does not change."""

    s3: Location | None = None
    """The location that `spec.output` named, if any."""
    deliver: Delivery | None = None
    """How a batch was delivered."""
    time: str
    """When it was put there."""


class Diagnostics(Model):
    """A zip of what the failed step left: a screenshot, the console's errors, the failed URLs."""

    bucket: str
    """The bucket that holds it."""
    key: str
    """Its full key."""


class Notification(Model):
    """The operator's own record of the call to `notify.url`. The Notified condition sums it up."""

    id: str
    """The webhook-id, which is the same in every try."""
    tries: int = 0
    """How many have ended."""
    next_time: str | None = None
    """When the next is due. Unset: there will be none."""
    reason: str
    """A stable name for how it stands."""
    message: str
    """The same in words."""


class ConversionStatus(Status):
    """How the conversion stands."""

    observed_generation: int = -1
    """The generation that this status speaks of."""
    conditions: list[Condition] = Field(default_factory=list)
    """Ready, Reconciling and Stalled, as kstatus reads them, and Notified."""
    expiry_time: str | None = None
    """When the PDF is or was removed."""
    diagnostics: Diagnostics | None = None
    published: Published | None = None
    run: Run | None = None
    notification: Notification | None = None
    relay: str | None = None
    """The Service through which `kubectl pdf` reaches the operator, as namespace/name."""

    @property
    def finished(self) -> bool:
        return self.phase in FINISHED

    @property
    def has_delivered(self) -> bool:
        """Whether the result is the latest run's, as it can be even in a batch that has failed."""
        return bool(self.published and self.published.time == self.completion_time)

    def as_json(self) -> Json:
        return self.model_dump(mode="json", exclude_none=True)

    def for_clients(self) -> Json:
        """The status as JSON, without the operator's own records."""
        return {name: value for name, value in self.as_json().items() if name not in OWN_RECORDS}


class OwningSchedule(NamedTuple):
    name: str
    uid: str


class Conversion(Resource):
    KIND = names.KIND

    def __init__(self, body: Json) -> None:
        super().__init__(body)
        self.status = without_unknown_fields(ConversionStatus, body.get("status", {}))

    @classmethod
    def manifest(cls, metadata: Json, spec: Json) -> Json:
        return {"apiVersion": names.API_VERSION, "kind": cls.KIND, "metadata": metadata, "spec": spec}

    @cached_property
    def spec(self) -> ConversionSpec:
        return validated(ConversionSpec, self._spec)

    @property
    def notify(self) -> Notify | None:
        """Reads `spec.notify` alone, because a conversion whose other fields are invalid is announced too."""
        return validated(Notify, self._spec["notify"]) if "notify" in self._spec else None

    @cached_property
    def output(self) -> Output:
        """Reads `spec.output` alone, because clean-up must work when the other fields are invalid."""
        return without_unknown_fields(Output, self._spec.get("output", {}))

    @cached_property
    def content_hash(self) -> str:
        """A hash of the fields that decide the PDF and where it goes."""
        content = {
            name: value
            for name, value in self._spec.items()
            if name not in (*_TUNING, "ttlSecondsAfterFinished", "notify")
        }
        content["output"] = content.get("output", {}).get("s3")
        content["chunking"] = {**content.get("chunking", {}), "parallelism": None}
        return names.digest(content, length=16)

    @property
    def tuning_hash(self) -> str:
        return names.digest([self._spec.get(name) for name in _TUNING])

    @property
    def notify_hash(self) -> str | None:
        return names.digest(self._spec["notify"]) if "notify" in self._spec else None

    @property
    def finished(self) -> bool:
        return self.status.finished

    @property
    def has_verdict(self) -> bool:
        """Whether it has finished, with a status that speaks of its present spec."""
        return self.finished and self.status.observed_generation == self.generation

    @property
    def owes_notification(self) -> bool:
        return bool(self.status.notification and self.status.notification.next_time)

    @property
    def expires_at(self) -> datetime | None:
        if not (self.status.published and self.output.expire_after):
            return None
        return after(self.status.published.time, seconds(self.output.expire_after))

    @property
    def ttl_ends_at(self) -> datetime | None:
        ttl = self._spec.get("ttlSecondsAfterFinished")
        if ttl is None or not self.status.completion_time or self.owes_notification:
            return None
        return after(self.status.completion_time, ttl)

    @property
    def is_encrypted(self) -> bool:
        return "encryption" in self._spec.get("pdf", {}) or "password" in self._spec.get("each", {})

    @property
    def delivery(self) -> Delivery | None:
        """Reads `spec.each.deliver` alone, as `output` does."""
        delivery: Delivery | None = (
            self._spec["each"].get("deliver", "Files") if "each" in self._spec else None
        )
        return delivery

    @property
    def has_plain_chunks(self) -> bool:
        """As `ConversionSpec.has_plain_chunks`."""
        return self.is_encrypted and self.delivery in (None, "OnePdf")

    @property
    def keeps_cache(self) -> bool:
        """Whether its chunks may outlast a run, for the next one to reuse."""
        return self.status.phase != "Expired" and not self.has_plain_chunks and not self._has_lost_its_result

    @property
    def _has_lost_its_result(self) -> bool:
        """Whether a batch that failed has had its files removed. Its phase does not show that."""
        return bool(self.delivery and self.status.expiry_time and not self.status.published)

    @property
    def schedule(self) -> OwningSchedule | None:
        """The schedule whose run it is, if any."""
        for owner in self.metadata.get("ownerReferences", []):
            is_schedule = (owner["apiVersion"], owner["kind"]) == (names.API_VERSION, names.SCHEDULE_KIND)
            # Its author may have written anything there, and the UID becomes part of a key in the store.
            if is_schedule and _UID.fullmatch(owner["uid"]):
                return OwningSchedule(owner["name"], owner["uid"])
        return None

    @property
    def cache_owner(self) -> str:
        """The UID that its chunks are kept under. A schedule's runs share theirs."""
        return self.schedule.uid if self.schedule and not self.has_plain_chunks else self.uid
