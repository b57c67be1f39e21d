"""The part of `status` that the operator and the command line share."""

from typing import Literal

from pydantic import Field

from pagebinder.contract.engine_name import EngineName
from pagebinder.contract.errors import Problem
from pagebinder.contract.spec.base import Model

MAX_LISTED = 20

Phase = Literal["Queued", "Planning", "Rendering", "Merging", "Succeeded", "Failed", "Expired"]


class ChunkCounts(Model):
    total: int = 0
    """Chunks ordered so far."""
    done: int = 0
    """Those that are finished."""
    reused: int = 0
    """Those taken from an earlier conversion."""


class Result(Model):
    """The finished PDF."""

    bucket: str | None = None
    """The bucket that holds it."""
    key: str | None = None
    """Its full key."""
    pages: int
    """Its number of pages."""
    bytes: int
    """Its size."""
    sha256: str
    """Its checksum."""


class Status(Model):
    phase: Phase | None = None
    """How far the conversion has come."""
    engine: EngineName | None = None
    """The engine that renders it."""
    engine_reason: str | None = None
    """Why that engine."""
    chunks: ChunkCounts | None = None
    """Progress, in chunks."""
    cuts: int | None = None
    """Places where the document was cut, between chunks and inside them."""
    notes: list[str] = Field(default_factory=list)
    """Long stretches that could not be cut, and why."""
    start_time: str | None = None
    """When work began."""
    completion_time: str | None = None
    """When it succeeded or failed."""
    result: Result | None = None
    warnings: list[Problem] = Field(default_factory=list)
    """Up to 20 warnings, of each reason in turn."""
    warning_count: int = 0
    """How many warnings there were."""
    error: Problem | None = None
    """Why it failed."""
