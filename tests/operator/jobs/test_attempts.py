import re

import pytest

from pagebinder.contract.errors import ConversionError, Reason
from pagebinder.contract.spec.lifecycle import Resources
from pagebinder_operator.jobs.quotas import Rules
from pagebinder_operator.jobs.retries import retry
from pagebinder_operator.jobs.sizing import Size
from pagebinder_operator.jobs.states import AttemptState, End, pod_state, sidecar_usage
from pagebinder_operator.jobs.task import Failure
from tests.operator.builders import TIME, attempt, config, limit_range, quota

GIB = 2**30
OOM = Failure(reason=Reason.OUT_OF_MEMORY, message="")


def size(**resources):
    return Size.of(Resources.model_validate(resources), config())


def ended(code, *, status=None, metadata=None, **state):
    containers = [{"name": "render", "state": {"terminated": {"exitCode": code, **state}}}]
    return {
        "metadata": {"creationTimestamp": TIME, **(metadata or {})},
        "status": {"containerStatuses": containers, **(status or {})},
    }


REPORT = Failure(reason=Reason.SOURCE_EMPTY, message="empty").bounded()
DISRUPTED = {"conditions": [{"type": "DisruptionTarget", "status": "True"}]}


@pytest.mark.parametrize(
    ("pod", "end", "reason"),
    [
        (ended(0), End.DONE, None),
        # With cgroup v1 a child can be killed while the renderer recovers.
        (ended(0, reason="OOMKilled"), End.DONE, None),
        (ended(1, reason="OOMKilled", message=REPORT), End.FAILED, "OutOfMemory"),
        (ended(137, reason="Error"), End.FAILED, "OutOfMemory"),
        (ended(137, status=DISRUPTED), End.INTERRUPTED, None),
        (ended(137, status=DISRUPTED | {"reason": "Evicted"}), End.EVICTED, None),
        (ended(143, metadata={"deletionTimestamp": TIME}), End.INTERRUPTED, None),
        (ended(137, status={"reason": "Evicted", "message": "disk"}), End.FAILED, "RenderFailed"),
        (ended(1, message=REPORT), End.FAILED, "SourceEmpty"),
        (ended(139, message="Segmentation fault"), End.FAILED, "RenderFailed"),
    ],
)
def test_how_a_pod_ended(pod, end, reason):
    state = pod_state(pod)
    assert (state.end, state.failure and state.failure.reason) == (end, reason)


RUNNING, PULL_FAILED = {"running": {}}, {"waiting": {"reason": "ErrImagePull"}}
DONE, CRASHED = ({"terminated": {"exitCode": code}} for code in (0, 1))
WAITING = {"waiting": {"reason": "PodInitializing"}}


@pytest.mark.parametrize("place", ["containerStatuses", "initContainerStatuses"])
@pytest.mark.parametrize(
    ("sidecar", "renderer", "end", "stuck", "lingers"),
    [
        (RUNNING, DONE, End.DONE, None, True),
        (RUNNING, CRASHED, End.FAILED, None, True),
        (CRASHED, DONE, End.DONE, None, False),
        (DONE, RUNNING, None, None, False),
        (PULL_FAILED, RUNNING, None, None, False),
        (PULL_FAILED, WAITING, None, "ImagePullFailed", False),
    ],
)
def test_a_sidecar_is_not_taken_for_the_renderer(place, sidecar, renderer, end, stuck, lingers):
    status = {"containerStatuses": [{"name": "render", "state": renderer}]}
    status.setdefault(place, []).insert(0, {"name": "istio-proxy", "state": sidecar})
    state = pod_state({"metadata": {"creationTimestamp": TIME}, "status": status})
    assert (state.end, state.stuck and state.stuck.reason, state.lingers) == (end, stuck, lingers)


def test_a_failed_init_container_is_named():
    status = {"phase": "Failed", "initContainerStatuses": [{"name": "istio-init", "state": CRASHED}]}
    assert (
        "istio-init" in pod_state({"metadata": {"creationTimestamp": TIME}, "status": status}).failure.message
    )


def test_what_sidecars_take_of_a_quota():
    def container(name, **more):
        return {"name": name, "resources": {"limits": {"cpu": 1}}, **more}

    spec = {
        "containers": [container("proxy"), container("merge")],
        "initContainers": [container("set-up"), container("native", restartPolicy="Always")],
        "overhead": {"memory": "1Gi"},
    }
    assert sidecar_usage({"spec": spec}) == {"limits.cpu": 2, "limits.memory": GIB, "requests.memory": GIB}


def tries(first, failure, of=None, limit=3):
    """All further attempts with their delays, and the final error."""
    made, state = [(first, None)], AttemptState(failure=failure)
    try:
        while len(made) < 50:
            made.append(retry(made[-1][0], state, of or size(), limit)[:2])
    except ConversionError as error:
        return made[1:], error
    return made[1:], None


def test_passing_fault_is_tried_for_over_a_minute():
    made, error = tries(attempt(), Failure(reason=Reason.SOURCE_UNREACHABLE, message="503", transient=True))
    assert [delay.total_seconds() for _, delay in made] == [15, 30, 60]
    assert (error.reason, error.transient) == ("SourceUnreachable", False)


def test_lasting_fault_is_not_tried_again():
    made, error = tries(attempt(), Failure(reason=Reason.SOURCE_EMPTY, message=""))
    assert (made, error.reason) == ([], "SourceEmpty")


@pytest.mark.parametrize(
    "failure", [None, Failure(reason=Reason.STORAGE_UNAVAILABLE, message="", transient=True)]
)
def test_eviction_and_an_absent_store_use_up_no_tries(failure):
    assert tries(attempt(), failure, limit=0)[1] is None


@pytest.mark.parametrize(("stage", "memory"), [("plan", [4, 8]), ("merge", [4, 8]), ("render", [4, 8, 8])])
def test_memory_doubles_up_to_the_ceiling(stage, memory):
    made, error = tries(attempt(stage=stage), OOM, limit=0)
    assert [size().memory(one.overruns) / GIB for one, _ in made] == memory
    assert error.reason == "OutOfMemory"


@pytest.mark.parametrize(
    ("rules", "source"),
    [
        (Rules(limit_ranges=[limit_range(max={"memory": "2Gi"})]), "the LimitRange small"),
        (Rules(quotas=[quota({"limits.memory": "2Gi"})]), "the ResourceQuota tight"),
    ],
)
def test_with_no_more_memory_to_give_the_window_shrinks_and_then_it_ends(rules, source):
    bounded = Size.of(None, config(), rules)
    made, error = tries(attempt(), OOM, bounded)
    assert [(bounded.memory(one.overruns), delay.total_seconds()) for one, delay in made] == [
        (2 * GIB, 0)
    ] * 3
    assert (error.reason, source in error.message) == ("OutOfMemory", True)


def test_each_eviction_asks_for_more_memory_and_delays_no_fault():
    latest, requests = attempt(), []
    for _ in range(3):
        latest = retry(latest, AttemptState(End.EVICTED), size(), 3).attempt
        requests.append(int(size().as_json(latest.overruns, latest.evictions)["requests"]["memory"]) / GIB)
    assert requests == [1, 2, 2]
    made, _ = tries(latest, Failure(reason=Reason.RENDER_FAILED, message="", transient=True))
    assert [delay.total_seconds() for _, delay in made] == [15, 30, 60]


def test_defaults_give_way_to_wishes():
    small = size(limits={"memory": "100Mi", "cpu": "250m"}).as_json(0)
    assert small["requests"] == small["limits"] == {"memory": str(100 * 2**20), "cpu": "0.250"}
    large = size(requests={"memory": "6Gi", "cpu": 4})
    assert (large.memory(0), large.cores) == (6 * GIB, 4)


@pytest.mark.parametrize(
    ("resources", "complaint"),
    [
        ({"requests": {"cpu": 9}}, "renderer.ceiling.cpu"),
        ({"limits": {"memory": 0}}, "more than 0"),
        ({"requests": {"memory": "2Gi"}, "limits": {"memory": "1Gi"}}, "above its limit"),
    ],
)
def test_impossible_resources(resources, complaint):
    with pytest.raises(ConversionError, match=complaint):
        size(**resources)


@pytest.mark.parametrize("name", ["a", "a.b" * 84, "a" * 24 + "-.-" + "b" * 200])
def test_job_names_are_valid(name):
    assert re.fullmatch(r"[a-z0-9][a-z0-9-]{0,55}[0-9]", attempt(conversion=name, number=12).job_name)


def test_long_failure_fits_a_termination_message():
    text = Failure(reason=Reason.RENDER_FAILED, message="žluť " * 5000).bounded()
    assert len(text.encode()) <= 4096
    assert Failure.model_validate_json(text).message.startswith("žluť žluť")
