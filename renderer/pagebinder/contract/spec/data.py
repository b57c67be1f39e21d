"""The data that templates are filled with, and how it is split into records."""

from typing import Any, Literal, Self

from pydantic import Field, model_validator

from pagebinder.contract.spec.base import Model, ObjectName
from pagebinder.contract.spec.location import FILE_RULE, Location

DataFormat = Literal["JSON", "JSONLines", "YAML", "CSV"]
Delivery = Literal["Files", "Zip", "OnePdf"]

ORIGIN_RULE = "set exactly one of values, url and s3"
PASSWORD_RULE = "OnePdf is one file, so it cannot have a password for each record"


class Data(Model):
    """Makes the source and its parts Jinja templates. Set exactly one of `values`, `url` and `s3`."""

    values: Any = None
    """The data itself. Whoever may read the resource can read it."""
    url: str | None = Field(None, min_length=1, max_length=8192)
    """Its address, which may be relative to the source."""
    s3: Location | None = None
    """An object that holds it."""
    format: DataFormat | None = None
    """Default: by its name or media type."""
    encoding: str | None = Field(None, max_length=40)
    """For a file that is neither UTF-8 nor marked as UTF-16, such as windows-1252."""
    delimiter: str | None = Field(None, min_length=1, max_length=1)
    """What stands between the cells of a CSV. Default: the one that its first rows agree on."""
    headers_secret_ref: ObjectName | None = None
    """A Secret whose keys are headers, sent to the origin of `url` alone."""

    @model_validator(mode="after")
    def _has_one_origin(self) -> Self:
        if sum(origin is not None for origin in (self.values, self.url, self.s3)) != 1:
            raise ValueError(ORIGIN_RULE)
        if self.s3 and self.s3.is_folder:
            raise ValueError(f"s3 {FILE_RULE}")
        return self


class Each(Model):
    """Makes one PDF for each record of the data."""

    of: str | None = Field(None, min_length=1, max_length=200)
    """The list inside the data, such as accounts or report.accounts. Default: the data itself."""
    group_by: str | None = Field(None, min_length=1, max_length=200)
    """Rows that agree in this field are one record."""
    file_name: str | None = Field(None, min_length=1, max_length=1000)
    """A template for the name of a record's file. Default: the record's number."""
    password: str | None = Field(None, min_length=1, max_length=1000)
    """A template for the password of a record's file."""
    deliver: Delivery = "Files"
    """Files with an index, one zip, or one PDF in which each record numbers its own pages."""
    start_on: Literal["Any", "Right", "Left"] = "Any"
    """For OnePdf: the side of each record's first page."""

    @model_validator(mode="after")
    def _has_files_for_passwords(self) -> Self:
        if self.password and self.deliver == "OnePdf":
            raise ValueError(PASSWORD_RULE)
        return self
