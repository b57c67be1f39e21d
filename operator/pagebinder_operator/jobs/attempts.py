"""One try at one step: what its Job and pod say of it, and what to try next. No I/O."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import Enum
from typing import NamedTuple, Self

from pydantic import ConfigDict, Field, ValidationError

from pagebinder.contract.errors import ConversionError, Problem, Reason
from pagebinder.contract.spec.base import Model
from pagebinder_operator.jobs.sizing import Size
from pagebinder_operator.jobs.task import Failure, Stage
from pagebinder_operator.resources import names
from pagebinder_operator.resources.base import Json

# 15 + 30 + 60 s: the default of three further tries outlasts a source that is down for a minute.
FIRST_DELAY = timedelta(seconds=15)
LONGEST_DELAY = timedelta(minutes=5)
# With no more memory to give, an eighth of the window is the last thing to try.
MAX_SHRINK = 3
# The exit code after SIGKILL: 128 + 9.
KILLED = 137
# Long enough for a pod's own status to arrive after its Job's.
POD_STATUS_DELAY = timedelta(seconds=2)

_CANNOT_START = {
    "ErrImagePull": "ImagePullFailed",
    "ImagePullBackOff": "ImagePullFailed",
    "ErrImageNeverPull": "ImagePullFailed",
    "InvalidImageName": "ImagePullFailed",
    "CreateContainerConfigError": "PodNotStarted",
    "CreateContainerError": "PodNotStarted",
}


class Attempt(Model):
    """One try at one step, as an annotation of its Job and pod.

    It carries the step's history, so only the latest Job matters.
    """

    model_config = ConfigDict(frozen=True, extra="ignore")

    conversion: str
    uid: str
    run: str
    stage: Stage
    step: str
    """A chunk's key, or the number of a plan or merge step."""
    number: int = Field(0, ge=0, lt=100_000)
    faults: int = Field(0, ge=0, le=100)
    """Those that count against `backoffLimit`."""
    overruns: int = Field(0, ge=0, le=100)
    """How often it ran out of memory."""
    tuning: str = ""
    folder: str = Field("", pattern=r"^[0-9a-f]{0,16}$")
    """Random, so that the pod of a deleted Job cannot write into its successor's."""

    @classmethod
    def of(cls, child: Json) -> Self | None:
        try:
            return cls.model_validate_json(child["metadata"]["annotations"][names.ATTEMPT_ANNOTATION])
        except (KeyError, ValidationError):
            return None

    @property
    def job_name(self) -> str:
        """Names its Job, alike for everyone who asks, so that the API server lets only one create it."""
        step = {"plan": "plan", "merge": f"merge{self.step}", "render": f"render-{self.step[:12]}"}
        suffix = f"-{self.run}-{step[self.stage]}-{self.number}"
        # Pods get six more characters, and are cut to the same length.
        return names.shortened(self.conversion, names.MAX_NAME - 6 - len(suffix)).replace(".", "-") + suffix


class End(Enum):
    DONE = "done"
    FAILED = "failed"
    INTERRUPTED = "interrupted"


@dataclass(frozen=True)
class AttemptState:
    """How an attempt stands. With no `end` it goes on, or with `stuck` cannot begin."""

    end: End | None = None
    at: datetime | None = None
    failure: Failure | None = None
    stuck: Problem | None = None
    started: bool = False


def pod_state(pod: Json) -> AttemptState:
    """Reads an attempt's state from its pod."""
    status = pod.get("status", {})
    state = (status.get("containerStatuses") or [{}])[0].get("state", {})
    conditions = {condition["type"]: condition for condition in status.get("conditions", [])}
    ended = state.get("terminated")
    created = pod["metadata"]["creationTimestamp"]
    at = datetime.fromisoformat((ended or {}).get("finishedAt") or created)
    if ended and ended["exitCode"] == 0:
        return AttemptState(End.DONE, at)
    if ended or status.get("phase") == "Failed":
        disrupted = conditions.get("DisruptionTarget", {}).get("status") == "True"
        if disrupted or "deletionTimestamp" in pod["metadata"]:
            return AttemptState(End.INTERRUPTED, at)
        return AttemptState(End.FAILED, at, _failure(ended or {}, status))

    scheduling, waiting = conditions.get("PodScheduled", {}), state.get("waiting", {})
    if scheduling.get("reason") == "Unschedulable":
        advice = "lower spec.resources, or check the chart's renderer values"
        message = f"a pod cannot be scheduled: {scheduling.get('message', '')} ({advice})"
        return AttemptState(stuck=Problem(reason="Unschedulable", message=message))
    if reason := _CANNOT_START.get(waiting.get("reason", "")):
        advice = "check the chart's image and renderer values"
        message = f"a pod cannot start: {waiting.get('message', waiting['reason'])} ({advice})"
        return AttemptState(stuck=Problem(reason=reason, message=message))
    return AttemptState(started="running" in state)


def _failure(ended: Json, status: Json) -> Failure:
    if status.get("reason"):
        # The kubelet's own doing, such as an eviction for too much scratch space.
        message = f"the pod was stopped ({status['reason']}): {status.get('message', '')}"
        return Failure(reason=Reason.RENDER_FAILED, message=message, transient=True)
    # Runtimes sometimes miss the kernel's notice, and then report only the signal.
    if ended.get("reason") == "OOMKilled" or ended.get("exitCode") == KILLED:
        return Failure(reason=Reason.OUT_OF_MEMORY, message="the pod was killed for lack of memory")
    try:
        return Failure.model_validate_json(ended.get("message", ""))
    except ValidationError:
        message = f"the renderer ended with status {ended.get('exitCode')}: {ended.get('message', '')[-500:]}"
        return Failure(reason=Reason.RENDER_FAILED, message=message, transient=True)


def job_state(job: Json) -> AttemptState:
    """Reads an attempt's state from its Job, which is all there is to go by once the pod is gone."""
    for condition in job.get("status", {}).get("conditions", []):
        if condition["status"] == "True" and condition["type"] in ("Complete", "Failed"):
            end = End.DONE if condition["type"] == "Complete" else End.INTERRUPTED
            return AttemptState(end, datetime.fromisoformat(condition["lastTransitionTime"]))
    return AttemptState()


class Retry(NamedTuple):
    attempt: Attempt
    # From the end of the attempt before it.
    delay: timedelta


def retry(attempt: Attempt, failure: Failure | None, size: Size, backoff_limit: int) -> Retry:
    """The next attempt and how long to wait before it. Raises the final error if there is none."""
    changes = {"number": attempt.number + 1}
    first_delay = FIRST_DELAY if failure else POD_STATUS_DELAY
    delay = min(first_delay * 2 ** min(attempt.number, 10), LONGEST_DELAY)
    if failure and failure.reason == Reason.OUT_OF_MEMORY:
        can_grow = size.memory(attempt.overruns + 1) > size.memory(attempt.overruns)
        if not can_grow and (attempt.stage != "render" or attempt.overruns >= MAX_SHRINK):
            raise ConversionError(
                Reason.OUT_OF_MEMORY,
                f"the {attempt.stage} step needs more than {size.memory(attempt.overruns) // 2**20} MiB: "
                "raise the chart value renderer.ceiling.memory, or lower spec.chunking.pages",
            )
        changes["overruns"], delay = attempt.overruns + 1, timedelta()
    elif failure and not (failure.reason == Reason.STORAGE_UNAVAILABLE and failure.transient):
        # An absent store is no fault of the conversion's, and only `timeout` ends the wait for it.
        if not failure.transient or attempt.faults >= backoff_limit:
            raise ConversionError(failure.reason, failure.message)
        changes["faults"] = attempt.faults + 1
    return Retry(attempt.model_copy(update=changes), delay)
