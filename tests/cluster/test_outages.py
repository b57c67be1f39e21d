"""Faults that strike the operator, the store or the API server, and so every conversion."""

import json
import os
import zipfile
from datetime import UTC, datetime, timedelta
from io import BytesIO, StringIO

import pytest

from examples import movements
from pagebinder_operator.kube.kinds import CONVERSIONS, EVENTS, LEASES, PODS
from tests.cluster.api import DEPLOYMENTS, STATEFUL_SETS, eventually
from tests.cluster.installation import SYSTEM
from tests.cluster.machine import ROOT
from tests.cluster.space import TOO_GREEDY, Space, book, daily_at, page, texts
from tests.support.pdf import run_command


def kill_operator(installation):
    """Leaves none running, and returns the name of the pod that it had."""
    (pod,) = installation.operator_pods(1)
    name = pod["metadata"]["name"]
    # Frozen first, so that it cannot use the notice of its end to hand anything over.
    freeze = "kill -STOP $(cat /proc/1/task/1/children)"
    installation.machine.run("kubectl", "--namespace", SYSTEM, "exec", name, "--", "sh", "-c", freeze)
    installation.api.patch(DEPLOYMENTS, SYSTEM, "pagebinder", {"spec": {"replicas": 0}})
    installation.api.delete(PODS, SYSTEM, name, gracePeriodSeconds=0)
    return name


def test_failure_leaves_diagnostics(installation):
    """Not side by side with the others: on a starved machine, a failing page gives up on its screenshot."""
    space = Space(installation, "diagnostics")
    html = "<h1>Sales</h1><script>throw new Error('no data today')</script>"
    space.create("broken", source={"html": html}, browser={"timeout": "5m"}, failOn=["ScriptError"])
    place = space.fails("broken", "ScriptError")["diagnostics"]
    with zipfile.ZipFile(BytesIO(installation.read(place["key"], place["bucket"]))) as files:
        assert files.read("screenshot.png").startswith(b"\x89PNG")
        assert b"no data today" in files.read("console.txt")
    space.is_left_clean()
    space.delete("broken")
    assert space.objects() == []


def test_nothing_secret_was_shown(installation):
    """Comes early, while the operator's log still covers the tests that ran side by side."""
    (api,) = installation.api.list(PODS, SYSTEM, labelSelector="app.kubernetes.io/component=api")
    log = installation.operator_log() + installation.api.logs(SYSTEM, api["metadata"]["name"])
    statuses = [body["status"] for _, _, body in installation.conversions.events]
    pods = [body for _, _, body in installation.pods.events]
    shown = log + json.dumps([statuses, pods, installation.api.list(EVENTS)])
    # Every service account's token starts with eyJhbGci.
    for secret in ("X-Amz-", "eyJhbGci", installation.token, installation.keys["AWS_SECRET_ACCESS_KEY"]):
        assert secret not in shown
    lines = [json.loads(line) for line in log.splitlines()]
    assert not [line for line in lines if "exception" in line]
    assert all("conversion" in line for line in lines if line["message"].startswith("started the Job"))


def test_health_version_and_metrics(installation):
    assert installation.ask_operator("/health").json() == {"status": "ok"}
    assert installation.ask_operator("/version").json()["version"][0].isdigit()
    count = sum(one["status"].get("phase") == "Succeeded" for one in installation.api.list(CONVERSIONS))
    assert (
        f'pagebinder_conversions{{phase="Succeeded"}} {count}.0' in installation.ask_operator("/metrics").text
    )


def test_statements_outlive_the_operator_and_equal_the_command_lines(installation):
    """STATEMENTS sets their number."""
    if "STATEMENTS" in os.environ:
        installation.upgrade(limits={})
    space, count = Space(installation, "statements"), int(os.environ.get("STATEMENTS", "45"))
    example, editor = ROOT / "examples/kubernetes/statements", space.account("editor", "edit")
    movements.write(rows := StringIO(), count)
    installation.write(f"{space.name}/exports/2027-01-01.csv", rows.getvalue().encode())
    space.apply("-k", example)
    assert space.plugin(editor, "run", "statements", "--at", "2027-01-01T03:00").returncode == 0
    (run,) = space.runs("statements", 1)
    space.until(run, lambda status: status["phase"] == "Rendering")
    kill_operator(installation)
    installation.scale_operator(1)

    assert space.succeeds(run)["records"] == {"total": count, "done": count, "failed": 0}
    assert len(space.jobs("render")) > 1 and space.repeated_steps() == []
    files = [f"{number:06}.pdf" for number in range(1, count + 1)]
    assert space.objects()[1:] == [
        f"{space.name}/statements/2027-01-01/{name}" for name in (*files, "index.json")
    ]
    assert space.plugin(editor, "get", run, "-o", "theirs").returncode == 0
    (space.folder / "rows.csv").write_text(rows.getvalue(), encoding="utf-8")
    options = ("--spec", example / "schedule.yaml", "--data", "rows.csv", "-o", "ours")
    done = run_command("convert", example, *options, cwd=space.folder)
    assert done.returncode == 0, done.stderr
    for name in files:
        ours, theirs = (texts((space.folder / side / name).read_bytes()) for side in ("ours", "theirs"))
        assert ours == theirs and f"Account {name.removesuffix('.pdf')}" in ours[0]


def test_operator_is_killed_in_each_phase_and_two_take_over(installation):
    spaces = {stage: Space(installation, f"killed-in-{stage}") for stage in ("plan", "render", "merge")}
    for stage, space in spaces.items():
        space.hold(stage)
        space.create("book", **book("Alpha", "Beta"))
    expiring = Space(installation, "expires-meanwhile")
    hook = installation.serve("/hooks/restart", "", status=503)
    expiring.create("brief", source=page("Brief"), notify={"url": hook})
    tick = datetime.now(UTC) - timedelta(minutes=5)
    expiring.schedule("missed", {"source": page("x"), "resources": TOO_GREEDY}, schedule=daily_at(tick))
    later = Space(installation, "from-a-later-release")
    later.create("odd", source=page("x"), resources=TOO_GREEDY, ttlSecondsAfterFinished=9999)
    ended = later.fails("odd", "InvalidSpec")["completionTime"]
    installation.api.patch(CONVERSIONS, later.name, "odd/status", {"status": {"completionTime": "at noon"}})
    assert "at noon" in later.told("Unreadable")
    for space in spaces.values():
        space.waits("book", "PodRefused")
    expiring.notified("brief", "Retrying")

    name = kill_operator(installation)
    assert installation.api.get(LEASES, SYSTEM, "pagebinder")["spec"]["holderIdentity"] == name
    expiring.edit("brief", output={"expireAfter": "1s"})
    expiring.backdate("missed")
    installation.serve("/hooks/restart", "")
    for space in spaces.values():
        space.hold(None)
    assert len(installation.scale_operator(2)) == 2

    spaces["merge"].has_whole("book", "Alpha", "Beta")
    # As in a rollout, the one at work is told to stop while the other stands by.
    if holder := installation.api.get(LEASES, SYSTEM, "pagebinder")["spec"].get("holderIdentity"):
        cheapest = {"annotations": {"controller.kubernetes.io/pod-deletion-cost": "-1"}}
        installation.api.patch(PODS, SYSTEM, holder, {"metadata": cheapest})
    installation.scale_operator(1)

    installation.api.patch(CONVERSIONS, later.name, "odd/status", {"status": {"completionTime": ended}})
    later.delete("odd")
    expiring.until("brief", lambda status: status["phase"] == "Expired")
    assert expiring.objects() == []
    expiring.notified("brief", "Delivered")
    calls = installation.received("/hooks/restart")
    assert (calls[0]["status"], calls[-1]["status"]) == (503, 200)
    assert len({call["headers"]["webhook-id"] for call in calls}) == 1
    # Both new operators saw the missed tick. With its run gone, only the status says that it was made.
    (run,) = expiring.runs("missed", 1)
    expiring.delete(run)
    status = expiring.edit_schedule("missed", failedHistoryLimit=2)
    assert (status["lastScheduleTime"], status.get("active")) == (f"{tick:%Y-%m-%dT%H:%M}:00Z", [])
    assert expiring.runs("missed", 1) == [run]
    for space in spaces.values():
        space.has_whole("book", "Alpha", "Beta")
        assert not space.repeated_steps()
        space.is_left_clean()


def test_store_is_away(installation):
    space = Space(installation, "store-away")
    space.create("kept", source=page("Stored before"))
    space.create("midway", source={"url": installation.serve("/midway.html", "", status=0)})
    space.succeeds("kept")
    space.until("midway", lambda status: status["phase"] == "Planning")

    installation.api.patch(STATEFUL_SETS, SYSTEM, "pagebinder-minio", {"spec": {"replicas": 0}})
    try:
        eventually(lambda: not installation.api.get(PODS, SYSTEM, "pagebinder-minio-0"), "MinIO to stop")
        installation.serve("/midway.html", "<p>Rendered meanwhile")
        space.create("new", source=page("Applied meanwhile"), backoffLimit=0)
        space.create("dropped", source=page("Deleted meanwhile"))
        space.waits("new", "StorageUnavailable")
        space.waits("dropped", "StorageUnavailable")
        space.delete("dropped")
    finally:
        installation.api.patch(STATEFUL_SETS, SYSTEM, "pagebinder-minio", {"spec": {"replicas": 1}})

    assert space.text("new") == "Applied meanwhile"
    assert space.text("midway") == "Rendered meanwhile"
    assert space.text("kept") == "Stored before"
    space.is_left_clean()


def test_api_server_is_away(installation):
    if not installation.machine.is_local:
        pytest.skip("only the local cluster's network can be cut")
    space = Space(installation, "api-away")
    space.create("midway", source={"url": installation.serve("/api.html", "", status=0)})
    space.until("midway", lambda status: status["phase"] == "Planning")
    (pod,) = installation.operator_pods(1)
    with installation.cut_off(pod, 6443):
        installation.serve("/api.html", "<p>Rendered meanwhile")
        space.create("new", source=page("Applied meanwhile"))
        eventually(lambda: "work stops" in installation.operator_log(), "the operator to notice", every=2)
    assert space.text("midway") == "Rendered meanwhile"
    assert space.text("new") == "Applied meanwhile"
    assert not space.repeated_steps()
    space.is_left_clean()
