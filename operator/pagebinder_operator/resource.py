"""A PdfConversion as the API server holds it, and its `status`."""

import re
from datetime import UTC, datetime, timedelta
from functools import cached_property
from typing import Any, Literal, TypeVar

from pydantic import ConfigDict, Field, ValidationError

from pagebinder.contract.errors import ConversionError, Reason
from pagebinder.contract.spec import ConversionSpec
from pagebinder.contract.spec.base import Model, seconds
from pagebinder.contract.spec.lifecycle import Notify, Output
from pagebinder.contract.spec.location import Location
from pagebinder.contract.status import Status
from pagebinder.contract.validation import describe_faults
from pagebinder_operator import names

Json = dict[str, Any]
M = TypeVar("M", bound=Model)

RUNNING = ("Planning", "Rendering", "Merging")
FINISHED = ("Succeeded", "Failed", "Expired")
# These do not change the PDF, but a conversion that failed may succeed with other values.
_TUNING = ("resources", "timeout", "backoffLimit")
# Every conversion with an upload starts by waiting for it, so this is no cause for a warning.
UPLOAD_AWAITED = "the document of spec.source.upload has not arrived"
OWN_RECORDS = ("run", "published", "notification", "relay")
_UID = re.compile(r"[0-9a-f-]{36}")


def validated(model: type[M], spec: object) -> M:
    try:
        return model.model_validate(spec)
    except ValidationError as error:
        faults = describe_faults(error, lambda path: f"spec.{path}".removesuffix("."))
        raise ConversionError(Reason.INVALID_SPEC, faults) from None


def as_json(spec: Model) -> Json:
    """Only what was set: stored in a resource, a default would look like a choice."""
    return spec.model_dump(mode="json", exclude_unset=True, exclude_none=True)


def stamp(time: datetime) -> str:
    return time.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


class Condition(Model):
    type: str
    """Ready, Reconciling, Stalled or Notified."""
    status: Literal["True", "False", "Unknown"]
    """Whether it holds."""
    reason: str
    """A stable name for why."""
    message: str
    """Why, in words."""
    last_transition_time: str
    """When `status` last changed."""
    observed_generation: int
    """The generation that it speaks of."""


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


class Published(Model):
    """Where the PDF in `result` was put, which an edit of `spec.output` does not change."""

    s3: Location | None = None
    """The location that `spec.output` named, if any."""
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

    # After a rollback, a later release's fields are still stored.
    model_config = ConfigDict(extra="ignore")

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

    def as_json(self) -> Json:
        return self.model_dump(mode="json", exclude_none=True)

    def for_clients(self) -> Json:
        """Without the operator's own records."""
        return {name: value for name, value in self.as_json().items() if name not in OWN_RECORDS}


class Resource:
    """`status` is a copy to work on. `body` stays as it was read."""

    KIND: str

    def __init__(self, body: Json) -> None:
        self.body = body
        self.metadata: Json = body["metadata"]
        self.namespace: str = self.metadata["namespace"]
        self.name: str = self.metadata["name"]
        self.uid: str = self.metadata["uid"]
        self.generation: int = self.metadata["generation"]
        self._spec: Json = body["spec"]

    @property
    def key(self) -> tuple[str, str]:
        return self.namespace, self.name

    @property
    def deleted_at(self) -> datetime | None:
        time = self.metadata.get("deletionTimestamp")
        return datetime.fromisoformat(time) if time else None

    @property
    def reference(self) -> Json:
        return {"apiVersion": names.API_VERSION, "kind": self.KIND, "name": self.name, "uid": self.uid}


class Conversion(Resource):
    KIND = names.KIND

    def __init__(self, body: Json) -> None:
        super().__init__(body)
        self.status = ConversionStatus.model_validate(body.get("status", {}))

    @classmethod
    def manifest(cls, metadata: Json, spec: Json) -> Json:
        return {"apiVersion": names.API_VERSION, "kind": cls.KIND, "metadata": metadata, "spec": spec}

    @cached_property
    def spec(self) -> ConversionSpec:
        return validated(ConversionSpec, self._spec)

    @property
    def notify(self) -> Notify | None:
        """Apart from `spec`, because an invalid one is announced too."""
        return validated(Notify, self._spec["notify"]) if "notify" in self._spec else None

    @cached_property
    def output(self) -> Output:
        """Apart from `spec`, because clean-up must work when the rest is invalid."""
        return Output.model_validate(self._spec.get("output", {}))

    @cached_property
    def content_hash(self) -> str:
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
        return self.status.phase in FINISHED

    @property
    def has_verdict(self) -> bool:
        """Finished, and its status speaks of its present spec."""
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
        return "encryption" in self._spec.get("pdf", {})

    @property
    def keeps_cache(self) -> bool:
        """Whether its chunks may outlast a run, for the next one to reuse."""
        return self.status.phase != "Expired" and not self.is_encrypted

    @property
    def schedule(self) -> tuple[str, str] | None:
        """The name and UID of the schedule whose run it is."""
        for owner in self.metadata.get("ownerReferences", []):
            is_schedule = (owner["apiVersion"], owner["kind"]) == (names.API_VERSION, names.SCHEDULE_KIND)
            # Its author may have written anything there, and the UID becomes part of a key in the store.
            if is_schedule and _UID.fullmatch(owner["uid"]):
                return owner["name"], owner["uid"]
        return None

    @property
    def cache_owner(self) -> str:
        """The UID that its chunks are kept under. A schedule's runs share theirs."""
        return self.schedule[1] if self.schedule and not self.is_encrypted else self.uid


def after(time: str, delay: float) -> datetime:
    # A thousand years is as good as never, and cannot overflow.
    return datetime.fromisoformat(time) + timedelta(seconds=min(delay, 3e10))
