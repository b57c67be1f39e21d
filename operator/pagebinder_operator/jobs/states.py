"""How an attempt stands, as its Job and its pod tell it."""

from dataclasses import dataclass
from datetime import datetime
from enum import Enum
from typing import get_args

from pydantic import ValidationError

from pagebinder.contract.errors import Problem, Reason
from pagebinder_operator.jobs.quotas import Usage, amounts, total, usage_of
from pagebinder_operator.jobs.task import Failure, Stage
from pagebinder_operator.resources.base import Json

# The exit code after SIGKILL: 128 + 9.
KILLED = 137
UNSCHEDULABLE = "Unschedulable"

# The renderer's container has its stage's name. Any other was added by a mesh or the like.
_OUR_CONTAINERS = get_args(Stage)
_CANNOT_START = {
    "ErrImagePull": "ImagePullFailed",
    "ImagePullBackOff": "ImagePullFailed",
    "ErrImageNeverPull": "ImagePullFailed",
    "InvalidImageName": "ImagePullFailed",
    "CreateContainerConfigError": "PodNotStarted",
    "CreateContainerError": "PodNotStarted",
    "CrashLoopBackOff": "PodNotStarted",
}


class End(Enum):
    DONE = "done"
    FAILED = "failed"
    # By a drain, a preemption or a deletion.
    INTERRUPTED = "interrupted"
    # By a kubelet whose node ran short.
    EVICTED = "evicted"


@dataclass(frozen=True)
class AttemptState:
    """How an attempt stands. With no `end` it goes on, or with `stuck` cannot begin."""

    end: End | None = None
    at: datetime | None = None
    failure: Failure | None = None
    stuck: Problem | None = None
    started: bool = False
    # The renderer has ended, and a sidecar keeps the pod running until its Job is deleted.
    lingers: bool = False


def pod_state(pod: Json) -> AttemptState:
    """Reads an attempt's state from its pod. Once the renderer has started, no other container counts."""
    status = pod.get("status", {})
    containers = [*status.get("initContainerStatuses", []), *status.get("containerStatuses", [])]
    states = {container["name"]: container.get("state", {}) for container in containers}
    ours: Json = next((state for name, state in states.items() if name in _OUR_CONTAINERS), {})
    conditions = {condition["type"]: condition for condition in status.get("conditions", [])}
    if "terminated" not in ours and status.get("phase") != "Failed":
        if "running" in ours:
            return AttemptState(started=True)
        return AttemptState(stuck=_obstacle(conditions.get("PodScheduled", {}), states))

    ended = ours.get("terminated", {})
    at = datetime.fromisoformat(ended.get("finishedAt") or pod["metadata"]["creationTimestamp"])
    lingers = any("running" in state for state in states.values())
    is_disrupted = conditions.get("DisruptionTarget", {}).get("status") == "True"
    if ended.get("exitCode") == 0:
        return AttemptState(End.DONE, at, lingers=lingers)
    if is_disrupted and status.get("reason") == "Evicted":
        return AttemptState(End.EVICTED, at)
    if is_disrupted or "deletionTimestamp" in pod["metadata"]:
        return AttemptState(End.INTERRUPTED, at)
    return AttemptState(End.FAILED, at, _failure(ended, status, states), lingers=lingers)


def _obstacle(scheduling: Json, states: dict[str, Json]) -> Problem | None:
    """What keeps a pod from starting the renderer, if anything does."""
    if scheduling.get("reason") == UNSCHEDULABLE:
        advice = "lower spec.resources, or check the chart's renderer values"
        message = f"a pod cannot be scheduled: {scheduling.get('message', '')} ({advice})"
        return Problem(reason=UNSCHEDULABLE, message=message)
    for name, state in states.items():
        waiting = state.get("waiting", {})
        if reason := _CANNOT_START.get(waiting.get("reason", "")):
            is_ours = name in _OUR_CONTAINERS
            advice = "check the chart's image and renderer values" if is_ours else f"in its sidecar {name}"
            message = f"a pod cannot start: {waiting.get('message', waiting['reason'])} ({advice})"
            return Problem(reason=reason, message=message)
    return None


def _failure(ended: Json, status: Json, states: dict[str, Json]) -> Failure:
    if status.get("reason"):
        # The kubelet's own doing, such as an eviction for too much scratch space.
        message = f"the pod was stopped ({status['reason']}): {status.get('message', '')}"
        return Failure(reason=Reason.RENDER_FAILED, message=message, transient=True)
    if not ended:
        failed = [name for name, state in states.items() if state.get("terminated", {}).get("exitCode")]
        message = f"the pod failed before the renderer started, in {', '.join(failed) or 'its set-up'}"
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


def sidecar_usage(pod: Json) -> Usage:
    """What a pod takes of a quota beyond the renderer's container: sidecars, and the runtime's overhead."""
    spec = pod.get("spec", {})
    sidecars = [one for one in spec.get("containers", []) if one["name"] not in _OUR_CONTAINERS]
    sidecars += [one for one in spec.get("initContainers", []) if one.get("restartPolicy") == "Always"]
    overhead = amounts(spec.get("overhead", {}))
    resources = [{"requests": overhead, "limits": overhead}, *(one.get("resources", {}) for one in sidecars)]
    return total(*map(usage_of, resources))
