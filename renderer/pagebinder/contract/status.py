"""The part of `status` that the operator and the command line share."""

from datetime import UTC, datetime
from typing import Literal

from pydantic import Field

from pagebinder.contract.engine_name import EngineName
from pagebinder.contract.errors import Problem
from pagebinder.contract.spec.base import Model

MAX_LISTED = 20
# How often a step that is at work says how far it has come.
PROGRESS_SECONDS = 5

Phase = Literal["Queued", "Planning", "Rendering", "Merging", "Succeeded", "Failed", "Expired"]


class ChunkCounts(Model):
    total: int = 0
    """Chunks ordered so far."""
    done: int = 0
    """Those that are finished."""
    reused: int = 0
    """Those taken from an earlier conversion."""


class RecordCounts(Model):
    total: int = Field(0, ge=0, le=10**9)
    """Records in the data."""
    done: int = Field(0, ge=0, le=10**9)
    """Those that have their PDF. It is known once all are rendered."""
    failed: int = Field(0, ge=0, le=10**9)
    """Those that have none."""


class Progress(Model):
    """How far the work has come, while it goes on."""

    pages: int = 0
    """Pages laid out so far. Those laid out twice count twice, and those of reused chunks not at all."""
    activity: str | None = None
    """What is being done, if that is not laying out pages."""
    update_time: str
    """When the work was last seen to go on."""

    def in_words(self) -> list[str]:
        pages = f"{self.pages:,} page{'' if self.pages == 1 else 's'} laid out"
        return [words for words in (self.pages and pages, self.activity) if words]


class Result(Model):
    """The finished PDF. Of a batch: its index, its zip or its PDF."""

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
    records: RecordCounts | None = None
    """Of a batch."""
    progress: Progress | None = None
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


def stamp(time: datetime) -> str:
    """Writes a time as Kubernetes does."""
    return time.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def now() -> str:
    return stamp(datetime.now(UTC))
