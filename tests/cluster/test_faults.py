"""Faults that strike one conversion. Each ends in the right PDF or one clear error, and leaves nothing."""

import time

from kubernetes.utils.quantity import parse_quantity

from pagebinder_operator.kube.kinds import JOBS, PODS
from tests.cluster.api import QUOTAS, eventually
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
    assert set(space.repeated_steps()) == {attempt(deleted)["step"], attempt(evicted)["step"]}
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


def test_out_of_memory_at_the_ceiling(space):
    script = "<p>Greedy<script>const all = []; for (;;) all.push(new Uint8Array(1 << 26).fill(1))</script>"
    limits = {"limits": {"memory": "512Mi"}}
    space.create("greedy", source={"html": script}, browser={"timeout": "5m"}, resources=limits)
    message = space.fails("greedy", "OutOfMemory")["error"]["message"]
    assert "1024 MiB" in message
    assert "renderer.ceiling.memory" in message
    assert [_memory(job) for job in space.jobs()] == [512, 1024]
    space.is_left_clean()


def test_unschedulable_until_the_timeout(space):
    space.create("huge", source=page("Fits now"), resources={"requests": {"cpu": 999}})
    assert "Insufficient cpu" in space.waits("huge", "Unschedulable")
    space.edit("huge", timeout="1s")
    assert "Insufficient cpu" in space.fails("huge", "DeadlineExceeded")["error"]["message"]
    space.is_left_clean()

    space.edit("huge", resources=None, timeout=None)
    assert space.text("huge") == "Fits now"


def test_quota_refuses_the_job_and_then_the_pod(space):
    def limit(hard):
        space.api.patch(QUOTAS, space.name, "tight", {"spec": {"hard": hard}})

    space.api.create(QUOTAS, space.name, "tight", spec={"hard": {"count/jobs.batch": "0", "pods": "0"}})
    eventually(lambda: space.api.get(QUOTAS, space.name, "tight")["status"].get("used"), "the quota")
    space.create("waits", source=page("Allowed"))
    assert "exceeded quota" in space.waits("waits", "JobRefused")
    limit({"count/jobs.batch": "1"})
    assert "exceeded quota" in space.waits("waits", "PodRefused")
    limit({"pods": "1"})
    space.nudge()
    assert space.text("waits") == "Allowed"
    space.is_left_clean()


def _memory(job):
    """In MiB."""
    return (
        parse_quantity(job["spec"]["template"]["spec"]["containers"][0]["resources"]["limits"]["memory"])
        / 2**20
    )
