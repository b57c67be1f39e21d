"""Faults that strike one conversion. Each ends in the right PDF or one clear error, and leaves nothing."""

import time

from kubernetes.utils.quantity import parse_quantity

from pagebinder_operator.kube.kinds import JOBS, PODS
from pagebinder_operator.runtime.namespaces import LIMIT_RANGES
from tests.cluster.api import NAMESPACES, eventually
from tests.cluster.installation import SIDECAR_LABEL, restricted_pod
from tests.cluster.space import attempt, book, page


def test_source_is_down_for_a_minute(space):
    space.create("patient", source={"url": space.installation.serve("/flaky.html", "later", status=503)})
    assert "503" in space.waits("patient", "SourceUnreachable")
    # The first try has failed, so at least this long was spent on it.
    time.sleep(55)
    space.installation.serve("/flaky.html", "<p>Back again")
    assert space.text("patient") == "Back again"
    space.is_left_clean()


def test_evicted_pod_and_deleted_job(space):
    space.hold("render")
    space.create("book", **book("Alpha", "Beta", "Gamma"))
    space.waits("book", "PodRefused")
    deleted = space.jobs("render")[0]
    space.api.delete(JOBS, space.name, deleted["metadata"]["name"])
    space.hold(None)

    def another_chunks_pod():
        pods = space.installation.pods.present(space.name)
        others = (pod for pod in pods if attempt(pod)["step"] != attempt(deleted)["step"])
        return next((pod for pod in others if attempt(pod)["stage"] == "render"), None)

    evicted = eventually(another_chunks_pod, "a render pod", every=0.05)
    name = evicted["metadata"]["name"]
    eviction = {"apiVersion": "policy/v1", "kind": "Eviction", "metadata": {"name": name}}
    space.api.call("POST", f"{PODS.path(space.name, name)}/eviction", eviction)

    space.has_whole("book", "Alpha", "Beta", "Gamma")
    # On a busy machine the eviction may come so late that the pod still stores its chunk.
    assert set(space.repeated_steps()) - {attempt(evicted)["step"]} == {attempt(deleted)["step"]}
    assert "run again" in space.told("Interrupted")
    space.is_left_clean()


def test_out_of_memory_is_tried_with_more(space):
    space.hold("render")
    space.create("book", **book("Alpha", "Beta"))
    space.waits("book", "PodRefused")
    space.edit("book", resources={"limits": {"memory": "40Mi"}})

    def starved():
        return [job for job in space.jobs("render") if _memory(job) == 40]

    eventually(starved, "the Jobs that cannot start to take the new resources")
    space.hold(None)
    eventually(lambda: any(attempt(job)["overruns"] for job in space.jobs("render")), "a further try")
    assert {_memory(job) for job in space.jobs("render") if attempt(job)["overruns"] == 1} == {80}
    # Spares each later step the same climb.
    space.edit("book", resources=None)
    space.has_whole("book", "Alpha", "Beta")
    space.is_left_clean()


def test_out_of_memory_under_a_limit_range_and_a_quota(space):
    space.api.create(
        LIMIT_RANGES,
        space.name,
        "small",
        spec={"limits": [{"type": "Container", "max": {"memory": "768Mi"}}]},
    )
    # The failed Job alone fills this.
    space.limit({"count/jobs.batch": "1", "count/pods": "1"})
    script = "<p>Greedy<script>const all = []; for (;;) all.push(new Uint8Array(1 << 26).fill(1))</script>"
    limits = {"limits": {"memory": "512Mi"}}
    space.create("greedy", source={"html": script}, browser={"timeout": "5m"}, resources=limits)
    message = space.fails("greedy", "OutOfMemory")["error"]["message"]
    assert "768 MiB" in message
    assert "the LimitRange small" in message
    assert [_memory(job) for job in space.jobs()] == [512, 768]
    assert "run again with 768 MiB" in space.told("MemoryRetry")
    space.is_left_clean()


def test_unschedulable_until_the_timeout(space):
    space.create("huge", source=page("Fits now"), resources={"requests": {"cpu": 999}})
    assert "Insufficient cpu" in space.waits("huge", "WaitingForNode")
    space.edit("huge", timeout="1s")
    assert "Insufficient cpu" in space.fails("huge", "DeadlineExceeded")["error"]["message"]
    space.is_left_clean()

    space.edit("huge", resources=None, timeout=None)
    assert space.text("huge") == "Fits now"


def test_jobs_wait_for_the_quota_and_not_for_their_sidecars(space):
    space.api.patch(NAMESPACES, None, space.name, {"metadata": {"labels": {SIDECAR_LABEL: "true"}}})
    probe = {"metadata": {"name": "probe"}, "spec": restricted_pod({"name": "probe", "image": "none"})}
    eventually(
        lambda: (
            "istio-proxy"
            in space.api.http.post(PODS.path(space.name), json=probe, params={"dryRun": "All"}).text
        ),
        "the injector",
    )
    space.limit({"pods": "0"})
    space.create("book", **book("Alpha", "Beta"))
    assert "ResourceQuota tight" in space.waits("book", "QuotaTooSmall")
    space.limit({"pods": "1"})

    space.has_whole("book", "Alpha", "Beta")
    assert {len(pod["spec"]["containers"]) for pod in space.installation.pods.ever(space.name)} == {2}
    assert "FailedCreate" not in {event["reason"] for event in space.events("Job")}
    assert not space.repeated_steps()
    space.is_left_clean()


def test_damaged_chunk_is_rendered_again(space):
    space.hold("merge")
    space.create("book", **book("Alpha", "Beta"))
    space.waits("book", "PodRefused")
    key = space.scratch("chunks")[0]
    chunk, content = key.rpartition("/")[2].partition(".")[0], space.installation.read(key)
    space.installation.write(key, content[:1000] + bytes(200) + content[1200:])
    space.hold(None)

    space.has_whole("book", "Alpha", "Beta")
    assert chunk in space.told("ChunkDamaged")
    assert set(space.repeated_steps()) == {chunk, "1"}
    space.is_left_clean()


def _memory(job):
    """In MiB."""
    return (
        parse_quantity(job["spec"]["template"]["spec"]["containers"][0]["resources"]["limits"]["memory"])
        / 2**20
    )
