"""A place in an object store."""

import re
from typing import Self

from pydantic import Field, model_validator

from pagebinder.contract.spec.base import Model, ObjectName
from pagebinder.contract.validation import form

# No name is empty or only dots: clients and stores resolve those, which would lead out of the folder.
_NAME = r"\.*[^/\\.\x00-\x1f][^/\\\x00-\x1f]*"
KEY_PATTERN = rf"^{_NAME}(/{_NAME})*/?$"
KEY_RULE = "must be names joined by single slashes, such as reports/may.pdf, with no '.', '..' or backslash"
FILE_RULE = "must name a file: only the output of each.deliver Files ends in a slash"
FORM_RULE = "set either path alone, or endpoint, bucket, key and secretRef"


class Location(Model):
    """Either `path`, in the operator's bucket, or `endpoint`, `bucket`, `key` and `secretRef`."""

    path: str | None = Field(None, min_length=1, max_length=700)
    """A key below `<namespace>/` in the operator's bucket."""
    endpoint: str | None = Field(
        None,
        pattern=form(r"^https?://[^/?#@\s]+/?$", "an http or https address with no path"),
        max_length=300,
    )
    """The URL of another S3 store, with no path."""
    bucket: str | None = Field(
        None,
        pattern=form(
            r"^[a-z0-9][a-z0-9.-]+[a-z0-9]$", "a name of lower-case letters, digits, dots and hyphens"
        ),
        max_length=63,
    )
    """The bucket in that store."""
    region: str | None = Field(
        None, pattern=form(r"^[A-Za-z0-9][A-Za-z0-9_-]*$", "a name such as eu-west-1"), max_length=63
    )
    """The bucket's region. Default: us-east-1."""
    key: str | None = Field(None, min_length=1, max_length=1024)
    """The object's key in that bucket."""
    secret_ref: ObjectName | None = None
    """A Secret with AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY for that store."""

    @property
    def is_folder(self) -> bool:
        return (self.path or self.key or "").endswith("/")

    @model_validator(mode="after")
    def _has_one_form(self) -> Self:
        elsewhere = (self.endpoint, self.bucket, self.key, self.secret_ref)
        if (any(elsewhere) or self.region) if self.path else not all(elsewhere):
            raise ValueError(FORM_RULE)
        if not re.fullmatch(KEY_PATTERN, self.path or self.key or ""):
            raise ValueError(f"{'path' if self.path else 'key'} {KEY_RULE}")
        return self
