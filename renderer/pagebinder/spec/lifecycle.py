"""Where the PDF goes, how long it stays, and what the pods may use."""

from typing import Literal

from pagebinder.spec.base import Duration, Model
from pagebinder.spec.location import Location


class Output(Model):
    """Where the PDF goes and how long it stays."""

    s3: Location | None = None
    """Where to store it. Unset: the operator chooses."""
    deletion_policy: Literal["Retain", "Delete"] | None = None
    """What deleting the resource does to the PDF. Default: Retain if you named the location, else Delete."""
    expire_after: Duration | None = None
    """Remove the PDF this long after it was made. The resource stays, Expired and Ready."""


class Resources(Model):
    """Of each renderer pod, within the administrator's ceiling."""

    requests: dict[str, str | int] | None = None
    """As on a container."""
    limits: dict[str, str | int] | None = None
    """As on a container."""
