"""The settings that the chart passes as PAGEBINDER_* environment variables."""

import json
import os
from collections.abc import Mapping
from typing import Annotated, Any, Self, get_origin

from kubernetes.utils.quantity import parse_quantity
from pydantic import BaseModel, BeforeValidator, Field, PositiveFloat, PositiveInt, ValidationError

from pagebinder.contract.validation import describe_faults, form
from pagebinder_operator.resources.base import Json

Endpoint = Annotated[
    str, Field(pattern=form(r"^https?://[^/?#@\s]+/?$", "an http or https address with no path"))
]


class SharedConfig(BaseModel):
    """The settings of both servers. Each is read from its name in capitals, lists and maps as JSON."""

    name: str = "pagebinder"
    """The release's name, and that of its Lease."""
    namespace: str
    watch_namespaces: list[str] = Field(default_factory=list)
    """Empty: all of them."""
    log_level: str = "INFO"
    port: int = 8080
    concurrent_conversions: PositiveInt = 10

    @classmethod
    def from_environment(cls, environment: Mapping[str, str] = os.environ) -> Self:
        """Reads the settings. Raises ValueError, naming the variable, for a value that makes no sense."""
        values: dict[str, Any] = {}
        for name, field in cls.model_fields.items():
            if text := environment.get(_variable(name)):
                structured = get_origin(field.annotation) in (list, dict)
                try:
                    values[name] = json.loads(text) if structured else text
                except ValueError as error:
                    raise ValueError(f"{_variable(name)}: {error}") from None
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            faults = describe_faults(error, lambda path: _variable(path.partition(".")[0]))
            raise ValueError(faults) from None

    @property
    def scopes(self) -> list[str | None]:
        """The namespaces to list things in. None is the whole cluster."""
        return [*self.watch_namespaces] or [None]


class Config(SharedConfig):
    pod_name: str
    clean_up_role: str = ""
    """With `watch_namespaces`: the ClusterRole for cleaning up in a namespace that is being deleted."""

    storage_endpoint: Endpoint
    storage_public_endpoint: Endpoint | None = None
    """The same store, as those who get a download link reach it."""
    link_seconds: PositiveInt = 3600
    storage_bucket: str
    storage_region: str = "us-east-1"
    storage_workload_identity: bool = False
    """Take the pod's cloud identity in place of AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY."""
    storage_sts_endpoint: str | None = None
    sweep_seconds: PositiveFloat = 600

    conversions_per_namespace: PositiveInt | None = None
    concurrent_jobs: PositiveInt = 32

    image: str
    renderer_resources: Json = Field(default_factory=dict)
    """`requests` and `limits` of a pod whose conversion sets none."""
    renderer_ceiling: Json = Field(default_factory=dict)
    renderer_metadata: Json = Field(default_factory=dict)
    """`labels` and `annotations` for the pods."""
    renderer_pod: Json = Field(default_factory=dict)
    """Fields of their pod spec."""
    renderer_container: Json = Field(default_factory=dict)
    """Fields of their container."""
    renderer_egress: list[Json] = Field(default_factory=list)
    """NetworkPolicy rules that reach the store and DNS. Empty: make no policies."""


class ApiConfig(SharedConfig):
    queued_conversions: PositiveInt = 1000
    api_job_ttl_seconds: PositiveInt = 3600
    api_body_bytes: Annotated[PositiveInt, BeforeValidator(parse_quantity)] = 64 * 2**20


def _variable(name: str) -> str:
    return f"PAGEBINDER_{name.upper()}"
