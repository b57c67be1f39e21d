from copy import deepcopy
from datetime import UTC, datetime
from pathlib import Path

import pytest
import yaml
from lupa.lua51 import LuaRuntime

from pagebinder.contract.errors import Problem
from pagebinder_operator.conversion.decisions import conditions
from pagebinder_operator.kube.kinds import CONVERSIONS
from pagebinder_operator.resources.conversion import Conversion, ConversionStatus
from pagebinder_operator.runtime.view import View, read_conversion
from tests.operator.builders import body
from tests.operator.conversion.situations import conversion

ARGO_CD = Path(__file__).parents[3] / "examples/kubernetes/argocd/argocd-cm.yaml"
EARLIER, LATER = (datetime(2027, 1, day, tzinfo=UTC) for day in (1, 2))


def status_in(phase, obstacle=None):
    error = Problem(reason="SourceEmpty", message="it is empty") if phase == "Failed" else None
    status = ConversionStatus(phase=phase, observed_generation=1, error=error)
    status.conditions = conditions.derive(status, obstacle, EARLIER)
    return status


def argo_cd_health(resource):
    lua = LuaRuntime()
    (script,) = set(yaml.safe_load(ARGO_CD.read_text())["data"].values())
    lua.globals().obj = lua.table_from(resource, recursive=True)
    return lua.execute(script)["status"]


@pytest.mark.parametrize(
    ("phase", "true", "health"),
    [
        ("Queued", "Reconciling", "Progressing"),
        ("Rendering", "Reconciling", "Progressing"),
        ("Succeeded", "Ready", "Healthy"),
        ("Expired", "Ready", "Healthy"),
        ("Failed", "Stalled", "Degraded"),
    ],
)
def test_what_gitops_tools_see(phase, true, health):
    status = status_in(phase)
    assert [one.type for one in status.conditions if one.status == "True"] == [true]
    resource = body(status=status.as_json())
    assert argo_cd_health(resource) == health
    resource["metadata"]["generation"] = 2
    assert argo_cd_health(resource) == "Progressing"


def test_transition_time_moves_only_when_a_condition_flips():
    status = status_in("Merging", Problem(reason="Unschedulable", message=""))
    status.phase = "Succeeded"
    days = {one.type: one.last_transition_time[:10] for one in conditions.derive(status, None, LATER)}
    assert days == {"Ready": "2027-01-02", "Reconciling": "2027-01-02", "Stalled": "2027-01-01"}


@pytest.mark.parametrize(
    ("edit", "converts_again"),
    [
        ({"revision": "2"}, True),
        ({"css": "p {}"}, True),
        ({"toc": {}}, True),
        ({"chunking": {"pages": 5}}, True),
        ({"output": {"s3": {"path": "a.pdf"}}}, True),
        ({"chunking": {"parallelism": 2}}, False),
        ({"output": {"expireAfter": "1h", "deletionPolicy": "Retain"}}, False),
        ({"resources": {"limits": {"cpu": 1}}, "timeout": "2h", "backoffLimit": 1}, False),
        ({"ttlSecondsAfterFinished": 5}, False),
        ({"notify": {"url": "https://example.com/"}}, False),
    ],
)
def test_which_edits_convert_again(edit, converts_again):
    assert (Conversion(body(**edit)).content_hash != Conversion(body()).content_hash) == converts_again


def test_a_late_list_does_not_bring_back_what_was_deleted():
    view = View(lambda *_: None)
    view.deleted.append("team-gone")
    for name in ("gone", "kept"):
        view.put(CONVERSIONS, body(name))
    assert list(view.conversions) == [("team", "kept")]


def test_unknown_fields_of_a_later_release_are_passed_over():
    stored = conversion("Succeeded", output={"expireAfter": "1h"}).body
    stored["status"] |= {"warnings": [{"reason": "a", "message": "b"}], "chunks": {"total": 1}}
    later = deepcopy(stored)
    status = later["status"]
    parts = [status[name] for name in ("run", "result", "published", "chunks")]
    for part in (status, *parts, status["warnings"][0], later["spec"]["output"]):
        part["novelty"] = 1
    assert read_conversion(later).status == Conversion(stored).status
    assert read_conversion(later).expires_at == Conversion(stored).expires_at


@pytest.mark.parametrize(
    "status",
    [{"phase": "Polishing"}, {"run": {"id": "1"}}, {"published": {"time": "at noon"}}, {"conditions": 1}],
)
def test_an_unreadable_conversion_is_known_but_takes_no_part(status):
    changes = []
    view = View(lambda _, key: changes.append(key))
    view.put(CONVERSIONS, body())
    for version in (2, 3):
        view.put(CONVERSIONS, body(status=status, version=version, output={"expireAfter": "1h"}))
    assert (view.conversions, list(view.known(CONVERSIONS)), len(changes)) == ({}, ["team-report"], 2)
    view.put(CONVERSIONS, body(version=4))
    assert (list(view.conversions), view.unreadable) == ([("team", "report")], {})
