"""What passes between the stages and whoever drives them: the operator, or the command line.

A driver runs `plan`. While the last outcome has no result, it renders those of `Outcome.chunks` that it does
not have yet and runs `merge` on all of them. Each step reads folders that earlier steps wrote and fills one
of its own, so a driver needs to know nothing about HTML.
"""

from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import Annotated

from pydantic import Field

from pagebinder.contract.engine_name import EngineName
from pagebinder.contract.errors import Problem
from pagebinder.contract.spec import ConversionSpec
from pagebinder.contract.spec.base import Model
from pagebinder.contract.status import MAX_LISTED, RecordCounts, Result

RESULT_FILE = "result.pdf"
# In the folder of a batch's chunk. A later plan reads it, to tell which records it need not render again.
RECORDS_REPORT = "records.json"
DIAGNOSTICS_FOLDER = "diagnostics"
MAX_ROUNDS = 40

# A hash of everything that the chunk's pages depend on: the same key is the same work.
ChunkKey = Annotated[str, Field(pattern=r"^[0-9a-f]{32}$")]


@dataclass(frozen=True)
class Secret:
    values: dict[str, str] = field(repr=False)
    # Where it may be sent. None on the command line, where the user's own secrets may go anywhere.
    origins: list[str] | None = None


@dataclass(frozen=True)
class Request:
    """The input of `plan`. The driver has resolved what only it can reach."""

    spec: ConversionSpec
    today: date
    # The document, zip or folder where the driver has it on disk, in place of the origin in `spec.source`.
    file: Path | None = None
    # The folder below which `file` may load assets.
    root: Path | None = None
    # For a source in the user's own store: a signed URL, fetched through the guard and never shown.
    signed_url: str | None = field(default=None, repr=False)
    secrets: dict[str, Secret] = field(default_factory=dict)
    # Whether `root` was only assumed, so that what a script reads from it must not leave the machine.
    has_private_files: bool = False
    # If not all of `root` may be read: the folders below it that may.
    readable: tuple[Path, ...] = ()
    # The data where the driver has it on disk, or a signed URL for it in the user's own store.
    data_file: Path | None = None
    data_signed_url: str | None = field(default=None, repr=False)
    # By key: the `RECORDS_REPORT` of each chunk that the driver has from earlier runs.
    earlier_chunks: dict[str, Path] = field(default_factory=dict)
    # Once the templates are filled: the source's address, at which the loader has its text.
    filled_url: str | None = field(default=None, repr=False)


class Outcome(Model):
    """The answer of `plan` and `merge`: the chunks that the next merge needs, or the result."""

    engine: EngineName
    engine_reason: str | None = None
    chunks: list[ChunkKey] = Field(default_factory=list, max_length=5000)
    # The step's folder then holds RESULT_FILE.
    result: Result | None = None
    records: RecordCounts | None = None
    # Ends a batch as failed. With a result, that is delivered first.
    error: Problem | None = None
    cuts: int = 0
    notes: list[str] = Field(default_factory=list, max_length=MAX_LISTED)
    warnings: list[Problem] = Field(default_factory=list, max_length=MAX_LISTED)
    warning_count: int = 0

    @property
    def is_final(self) -> bool:
        return self.result is not None or self.error is not None
