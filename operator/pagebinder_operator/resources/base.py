"""What both kinds of resource share."""

from datetime import datetime, timedelta
from typing import Any, Literal, NamedTuple, TypeVar

from pydantic import ConfigDict, ValidationError

from pagebinder.contract.errors import ConversionError, Reason
from pagebinder.contract.spec.base import Model
from pagebinder.contract.validation import describe_faults
from pagebinder_operator.resources import names

Json = dict[str, Any]
M = TypeVar("M", bound=Model)


# A thousand years is as good as never, and cannot overflow.
_LONGEST_DELAY_SECONDS = 3e10


class Key(NamedTuple):
    """Identifies a conversion or a schedule."""

    namespace: str
    name: str


def validated(model: type[M], spec: object) -> M:
    """Reads a spec into its model. Raises InvalidSpec, naming the fields at fault."""
    try:
        return model.model_validate(spec)
    except ValidationError as error:
        faults = describe_faults(error, lambda path: f"spec.{path}".removesuffix("."), model)
        raise ConversionError(Reason.INVALID_SPEC, faults) from None


def as_json(spec: Model) -> Json:
    """The fields that were set, as JSON. Stored in a resource, a default would look like a choice."""
    return spec.model_dump(mode="json", exclude_unset=True, exclude_none=True)


class Condition(Model):
    model_config = ConfigDict(extra="ignore")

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


class Resource:
    """A resource as it was read. Its `status` is a copy to work on, apart from `body`."""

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
    def key(self) -> Key:
        return Key(self.namespace, self.name)

    @property
    def deleted_at(self) -> datetime | None:
        time = self.metadata.get("deletionTimestamp")
        return datetime.fromisoformat(time) if time else None

    @property
    def object_reference(self) -> Json:
        return {"apiVersion": names.API_VERSION, "kind": self.KIND, "name": self.name, "uid": self.uid}


def after(time: str, delay: float) -> datetime:
    """The time `delay` seconds after a written one."""
    return datetime.fromisoformat(time) + timedelta(seconds=min(delay, _LONGEST_DELAY_SECONDS))
