"""What a decision starts from: all that was read about a conversion, and what came of acting on it."""

from dataclasses import dataclass, field
from datetime import datetime
from enum import Enum, auto

from pagebinder.contract.errors import Problem
from pagebinder.contract.status import Progress, Result
from pagebinder.contract.steps import Outcome
from pagebinder_operator.jobs.sizing import Size
from pagebinder_operator.jobs.states import End
from pagebinder_operator.resources.conversion import Diagnostics
from pagebinder_operator.runtime.view import Child


class Cause(Enum):
    """The kinds of setback, told apart by what happens next."""

    # The run fails.
    FINAL = auto()
    # The run waits, until `timeout`.
    TRANSIENT = auto()
    # It waits without a warning, since every conversion with an upload starts so.
    UPLOAD_AWAITED = auto()
    # The API server turned an object down. It waits, and may lose its turn.
    REFUSED = auto()
    # The run's own objects have left the store. It starts over.
    DATA_GONE = auto()


@dataclass(frozen=True)
class Setback:
    """An error that ended gathering, deciding or acting early."""

    cause: Cause
    problem: Problem


class Admission(Enum):
    """How a run that has not started stands with the queue."""

    DEPENDENCY_MISSING = auto()
    NO_TURN = auto()
    GRANTED = auto()


@dataclass(frozen=True)
class StepJob:
    """The latest Job of a step."""

    job: Child
    has_pod: bool = True
    # Whether this process has made its Secret and NetworkPolicy.
    has_companions: bool = True
    # What the cluster said when it refused the Job's pod.
    refusal: str | None = None
    # When a node last had a pod like its own.
    last_room: datetime | None = None
    # When its URLs were last signed, if that was with borrowed keys.
    signed: datetime | None = None

    @property
    def finished_folder(self) -> str | None:
        """The scratch folder with its results, once it has succeeded."""
        return self.job.attempt.folder if self.job.state.end == End.DONE else None


@dataclass
class Facts:
    """What was read for one reconcile. After a `setback`, the fields not yet read keep their defaults."""

    # When the reading began.
    time: datetime
    image: str
    setback: Setback | None = None
    size: Size | None = None
    # A hash of the settings that a pod would start with now.
    pod_tuning: str = ""
    # None if the run had started before.
    admission: Admission | None = None
    # By step.
    jobs: dict[str, StepJob] = field(default_factory=dict)
    # The folder of a plan or merge that is done, but not yet in the status.
    new_folder: str | None = None
    # Of each plan and merge that is done, in order.
    outcomes: list[Outcome] = field(default_factory=list)
    # The run that rendered each chunk in the store.
    rendered: dict[str, str] = field(default_factory=dict)
    # What the pods have said of their progress: those whose steps are done, and those at work.
    last_reports: list[Progress] = field(default_factory=list)
    reports: list[Progress] = field(default_factory=list)
    others_need_jobs: bool = False
    # Pods of the whole namespace that its quotas do not count yet.
    awaited_pods: int = 0
    # One of its own pods has succeeded or is being deleted, so room is about to come free.
    has_leaving_pod: bool = False

    @property
    def is_at_work(self) -> bool:
        """Whether one of its pods is running."""
        return any(latest.job.state.started for latest in self.jobs.values())

    @property
    def ordered_chunks(self) -> set[str]:
        """Every chunk that the run has asked for so far."""
        return {chunk for outcome in self.outcomes for chunk in outcome.chunks}


@dataclass
class Effects:
    """What came of a decision's actions."""

    setback: Setback | None = None
    published: Result | None = None
    diagnostics: Diagnostics | None = None
    # A Job was not started, for the limit on Jobs.
    needs_job: bool = False
