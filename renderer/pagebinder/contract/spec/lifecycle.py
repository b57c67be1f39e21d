"""Where the PDF goes, how long it stays, who is told, and what the pods may use."""

from typing import Annotated, Literal

from pydantic import Field

from pagebinder.contract.spec.base import Duration, Model, ObjectName
from pagebinder.contract.spec.location import Location
from pagebinder.contract.validation import form

Quantity = (
    Annotated[
        str,
        Field(
            pattern=form(
                r"^[0-9]{1,18}(\.[0-9]{1,9})?(m|k|[MGT]|[KMGT]i)?$", "a quantity such as 2, 500m or 2Gi"
            )
        ),
    ]
    | int
)


class Output(Model):
    """Where the PDF goes and how long it stays."""

    s3: Location | None = None
    """Where to store it. Unset: the operator chooses."""
    deletion_policy: Literal["Retain", "Delete"] | None = None
    """What deleting the resource does to the PDF. Default: Retain if you named the location, else Delete."""
    expire_after: Duration | None = None
    """Remove the PDF this long after it was made. The resource stays, Expired and Ready."""


class Notify(Model):
    """Posts the final status, with a download link, as Standard Webhooks specifies."""

    url: str = Field(
        pattern=form(r"^https?://[^/?#\s]+([/?#]\S*)?$", "an http or https address"), max_length=2048
    )
    """The http or https address to post to."""
    secret_ref: ObjectName | None = None
    """A Secret whose key `secret`, or only key, holds the signing secret: whsec_ and base64.
    Unset: the call is not signed."""


class Amounts(Model):
    """As on a container."""

    cpu: Quantity | None = None
    """Cores, such as 2 or 500m."""
    memory: Quantity | None = None
    """Bytes, such as 2Gi."""
    ephemeral_storage: Quantity | None = Field(None, alias="ephemeral-storage")
    """Bytes of scratch space, such as 10Gi."""


class Resources(Model):
    """Of each renderer pod, within the administrator's ceiling."""

    requests: Amounts | None = None
    """What each pod is sure to get."""
    limits: Amounts | None = None
    """What each pod may use at most."""
