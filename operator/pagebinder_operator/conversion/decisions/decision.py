"""What a decision comes to: a new status, and the actions to take before it is written."""

import logging
from dataclasses import dataclass, field
from datetime import datetime

from pagebinder.contract.errors import Problem
from pagebinder.contract.status import Result
from pagebinder_operator.conversion.decisions.facts import Setback
from pagebinder_operator.jobs.attempts import Attempt
from pagebinder_operator.resources.conversion import ConversionStatus
from pagebinder_operator.runtime.view import Child


@dataclass(frozen=True)
class DiscardEarlierRuns:
    """Remove the scratch objects and diagnostics of all runs but the present one."""


@dataclass(frozen=True)
class StartJobs:
    """Start these attempts side by side, as far as the limit on Jobs allows."""

    attempts: list[Attempt]
    # For a merge: the run that rendered each of its chunks.
    chunks: dict[str, str] = field(default_factory=dict)
    # By step: the Event to post once its Job is created.
    news: dict[str, Problem] = field(default_factory=dict)


@dataclass(frozen=True)
class CreateCompanions:
    """Make the Secret and NetworkPolicy of a Job that may lack them."""

    job: Child


@dataclass(frozen=True)
class RenewLinks:
    """Give a Job's pod URLs that the latest borrowed keys have signed."""

    job: Child
    # For a merge: the run that rendered each of its chunks.
    chunks: dict[str, str]


@dataclass(frozen=True)
class DeleteJob:
    job: Child


@dataclass(frozen=True)
class DiscardChunks:
    """Remove chunks that a merge found damaged, and post an Event."""

    chunks: set[str]


@dataclass(frozen=True)
class KeepDiagnostics:
    """Copy what a failed attempt left to where its user can read it."""

    attempt: Attempt


@dataclass(frozen=True)
class Publish:
    """Copy the last step's PDF to its place, and remove an earlier one that lies elsewhere."""

    result: Result


@dataclass(frozen=True)
class Warn:
    """Post an Event."""

    problem: Problem


@dataclass(frozen=True)
class Log:
    message: str
    level: int = logging.INFO


Action = (
    DiscardEarlierRuns
    | StartJobs
    | CreateCompanions
    | RenewLinks
    | DeleteJob
    | DiscardChunks
    | KeepDiagnostics
    | Publish
    | Warn
    | Log
)


@dataclass
class Decision:
    status: ConversionStatus
    # In order. One that fails ends the list.
    actions: list[Action] = field(default_factory=list)
    setback: Setback | None = None
    # The run ends with this once its result is published.
    error: Problem | None = None
    # What the run waits for. The conditions show it.
    obstacle: Problem | None = None
    # The obstacle is only the upload, which is no cause for an Event.
    awaits_upload: bool = False
    # A Job or its pod cannot be created or started.
    is_stuck: bool = False
    # It keeps its place among those that wait for a Job.
    needs_job: bool = False
    wake_times: list[datetime] = field(default_factory=list)
    # The steps whose Jobs are still of use. None: not known, so all.
    needed_steps: list[str] | None = None
    # The chunks of a run that is being published, which stay for the next. None otherwise.
    used_chunks: set[str] | None = None
