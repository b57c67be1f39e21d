import pytest

from pagebinder_operator.jobs import manifests
from pagebinder_operator.kube.kinds import CONVERSIONS, JOBS, PODS
from pagebinder_operator.resources import names
from pagebinder_operator.resources.base import Key
from pagebinder_operator.resources.conversion import Conversion
from pagebinder_operator.runtime.turns import Turns
from pagebinder_operator.runtime.view import View
from tests.operator.builders import TIME, attempt, body, config
from tests.operator.conversion.situations import at


def queue(keys, **limits):
    view = View(lambda kind, key: None)
    for key in keys.split():
        namespace, name = key.split("/")
        view.put(CONVERSIONS, body(name, namespace))
    return view, Turns(view, config(**limits))


def order_of_running(keys, **limits):
    view, turns = queue(keys, **limits)
    order = []
    while chosen := turns.next_conversions():
        key = chosen[0]
        assert turns.admit(view.conversions[key])
        order.append("/".join(key))
        view.drop(CONVERSIONS, key, view.conversions[key].uid)
        turns.recorded(key)
    return " ".join(order)


def test_oldest_first_and_namespaces_in_turn():
    assert order_of_running("a/z a/y a/x b/1 c/1 b/2", concurrent_conversions=1) == "a/z b/1 c/1 a/y b/2 a/x"


def test_age_counts_before_arrival():
    view, turns = queue("a/new", concurrent_conversions=1)
    view.put(CONVERSIONS, body("old", "a", created="2020-01-01T00:00:00Z"))
    assert turns.next_conversions() == [("a", "old")]


def test_a_turn_counts_before_its_status_is_written():
    view, turns = queue("a/1", concurrent_conversions=1)
    assert turns.admit(view.conversions["a", "1"])
    view.put(CONVERSIONS, body("1", "b"))
    assert not turns.admit(view.conversions["b", "1"])


def test_limit_per_namespace():
    _, turns = queue("a/1 a/2 a/3 b/1", conversions_per_namespace=2)
    assert turns.next_conversions() == [("a", "1"), ("b", "1"), ("a", "2")]


def test_waiting_for_a_secret_takes_no_turn():
    view, turns = queue("a/waits a/next", concurrent_conversions=1)
    run = {"id": "1", "content": "", "tuning": "", "queueTime": TIME, "waitingSince": TIME}
    view.put(CONVERSIONS, body("waits", "a", {"phase": "Queued", "run": run}, version=2))
    assert turns.next_conversions() == [("a", "next")]


def test_older_news_is_ignored():
    view, _ = queue("")
    view.put(CONVERSIONS, body(status={"phase": "Rendering"}, version=10))
    view.put(CONVERSIONS, body(status={"phase": "Queued"}, version=9))
    assert view.conversions["team", "report"].running


@pytest.mark.parametrize(
    ("asking", "seconds", "count"),
    [("team/report", 99, 1), ("team/other", 1, 1), ("team/other", 99, 0), ("elsewhere/other", 1, 0)],
)
def test_a_job_without_a_pod_keeps_its_room_in_the_quota(asking, seconds, count):
    view, turns = queue("")
    view.put(JOBS, stored_job("1"))
    assert turns.awaited_pods(Key(*asking.split("/")), at(seconds)) == count


def stored_job(uid):
    job = manifests.job(Conversion(body()), attempt(folder=uid), {}, 60, config())
    job["metadata"] |= {"uid": uid, "namespace": "team", "resourceVersion": "1", "creationTimestamp": TIME}
    return job


def test_a_free_job_goes_to_the_conversion_with_the_fewest():
    view, turns = queue("", concurrent_jobs=2)
    large, small = ("team", "report"), ("team", "small")
    for uid in "12":
        assert turns.claim_job(large)
        view.put(JOBS, stored_job(uid))
        turns.job_started(large)
    assert not turns.claim_job(large)
    assert not turns.claim_job(small)
    view.drop(JOBS, large, "1")
    assert not turns.claim_job(large)
    assert turns.claim_job(small)


@pytest.mark.parametrize(
    ("state", "overruns", "last"),
    [
        ({"running": {}}, 0, at(50)),
        ({"terminated": {"exitCode": 0, "finishedAt": TIME}}, 0, at(0)),
        ({"running": {}}, 1, None),
        ({"waiting": {}}, 0, None),
    ],
)
def test_when_a_node_last_had_a_pod_of_the_same_shape(state, overruns, last):
    view, _ = queue("")
    annotations = {names.ATTEMPT_ANNOTATION: attempt(conversion="other", overruns=overruns).model_dump_json()}
    metadata = body("other")["metadata"] | {"annotations": annotations}
    view.put(
        PODS, {"metadata": metadata, "status": {"containerStatuses": [{"name": "render", "state": state}]}}
    )
    if "terminated" in state:
        view.drop(PODS, Key("team", "other"), metadata["uid"])
    assert view.last_on_a_node(attempt(), at(50)) == last
