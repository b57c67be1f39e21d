"""A place in an object store."""

from pydantic import Field

from pagebinder.spec.base import Model, Reference


class Location(Model):
    """Either `path`, in the operator's bucket, or `endpoint`, `bucket`, `key` and `secretRef`."""

    path: str | None = Field(None, min_length=1, max_length=700)
    """A key below `<namespace>/` in the operator's bucket."""
    endpoint: str | None = Field(None, max_length=300)
    """The URL of another S3 store."""
    bucket: str | None = Field(None, max_length=63)
    """The bucket in that store."""
    region: str | None = Field(None, max_length=63)
    """The bucket's region. Default: us-east-1."""
    key: str | None = Field(None, min_length=1, max_length=1024)
    """The object's key in that bucket."""
    secret_ref: Reference | None = None
    """A Secret with AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY for that store."""
