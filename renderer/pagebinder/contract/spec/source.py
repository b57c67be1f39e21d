"""Where the document comes from, and how its scripts run."""

from typing import Literal, Self

from pydantic import Field, model_validator

from pagebinder.contract.spec.base import Duration, Model, ObjectName
from pagebinder.contract.spec.location import FILE_RULE, Location
from pagebinder.contract.validation import form


class ConfigMapSource(ObjectName):
    key: str = Field("index.html", min_length=1, max_length=253)
    """The key that holds the document. The other keys are its assets."""


class Upload(Model):
    """A document that `kubectl pdf convert` or the HTTP API hands to the operator. They set this."""

    name: str = Field(pattern=form(r"^[A-Za-z0-9][A-Za-z0-9._-]*$", "a plain file name"), max_length=100)
    """What messages call it."""
    bytes: int = Field(ge=0)
    """Its size."""
    sha256: str = Field(pattern=form(r"^[0-9a-f]{64}$", "64 hexadecimal digits"))
    """Its checksum."""
    private: bool = False
    """It is a zip of files from a user's folder: a script that reads one of them loses its network."""


class Source(Model):
    """The document: exactly one of `html`, `url`, `configMapRef` and `s3`."""

    html: str | None = None
    """The document itself."""
    url: str | None = Field(None, max_length=8192)
    """An http or https address to fetch it from."""
    config_map_ref: ConfigMapSource | None = None
    """A ConfigMap that holds it."""
    s3: Location | None = None
    """An object that holds it: HTML, or a zip with its assets."""
    upload: Upload | None = None
    entry: str | None = Field(None, max_length=1024)
    """The document's path inside a zip."""
    base_url: str | None = Field(None, max_length=8192)
    """The address that relative links and assets start from."""
    encoding: str | None = Field(None, max_length=40)
    """Overrides the encoding that the document and its server declare."""
    headers_secret_ref: ObjectName | None = None
    """A Secret whose keys are headers, sent to the source's origin alone."""
    expect_selector: str | None = Field(None, max_length=1024)
    """Fail unless the document has an element that matches this CSS selector."""

    @model_validator(mode="after")
    def _has_one_origin(self) -> Self:
        origins = (self.html, self.url, self.config_map_ref, self.s3, self.upload)
        if sum(origin is not None for origin in origins) != 1:
            raise ValueError("set exactly one of html, url, configMapRef and s3")
        if self.s3 and self.s3.is_folder:
            raise ValueError(f"s3 {FILE_RULE}")
        return self


class Viewport(Model):
    width: int = Field(ge=100, le=10_000)
    """In CSS pixels."""
    height: int = Field(ge=100, le=10_000)
    """In CSS pixels."""


class Browser(Model):
    """How Chromium runs the document's scripts."""

    wait_for_selector: str | None = Field(None, max_length=1024)
    """Wait until an element matches this CSS selector."""
    wait_for_expression: str | None = Field(None, max_length=4096)
    """Wait until this JavaScript expression is true."""
    timeout: Duration = "30s"
    """How long loading and waiting may take."""
    media: Literal["Print", "Screen"] = "Print"
    """Which of the document's media rules apply."""
    viewport: Viewport | None = None
    """The window that scripts see. Default: the page's printable area."""
    locale: str | None = Field(None, max_length=40)
    """The language that scripts see, such as cs-CZ."""
    time_zone: str | None = Field(None, max_length=64)
    """The time zone that scripts see, such as Europe/Prague."""
