"""What all models share: camelCase names, no unknown fields, and durations."""

import re
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field
from pydantic.alias_generators import to_camel

from pagebinder.contract.validation import form

_SECONDS_PER_UNIT = {"ms": 0.001, "s": 1, "m": 60, "h": 3600}


class Model(BaseModel):
    model_config = ConfigDict(
        alias_generator=to_camel,
        validate_by_name=True,
        serialize_by_alias=True,
        extra="forbid",
        use_attribute_docstrings=True,
        defer_build=True,
    )


Duration = Annotated[
    str, Field(pattern=form(r"^([0-9]{1,6}(ms|s|m|h))+$", "a duration such as 30s or 1h30m"), max_length=32)
]
NOT_BLANK = form(r"\S", "more than white space")


def seconds(duration: Duration) -> float:
    parts = re.findall(r"(\d+)(ms|s|m|h)", duration)
    return sum(int(count) * _SECONDS_PER_UNIT[unit] for count, unit in parts)


class ObjectName(Model):
    name: str = Field(min_length=1, max_length=253)
    """The name of an object in the same namespace."""
