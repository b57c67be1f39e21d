"""The real kopf, against a stand-in for the API server."""

import asyncio
import json
import threading
from types import SimpleNamespace

import pytest

from pagebinder_operator.controller import watches
from pagebinder_operator.kube.kinds import CONVERSIONS, JOBS, PODS, SCHEDULES, Kind
from pagebinder_operator.resources import names
from tests.operator.api_server import ApiServer, as_reply
from tests.operator.builders import body, config
from tests.support.server import Reply, in_turn


def groups(*versions):
    def group(version):
        preferred = {"groupVersion": version, "version": version.partition("/")[2]}
        return {"name": version.partition("/")[0], "versions": [preferred], "preferredVersion": preferred}

    return as_reply({"groups": [*map(group, versions)]})


def resources(*kinds):
    fields = {"singularName": "", "namespaced": True, "verbs": ["get", "list", "watch", "patch"]}
    return as_reply({"resources": [fields | {"name": one.plural, "kind": one.plural} for one in kinds]})


@pytest.fixture
def server(monkeypatch):
    """It has one conversion, which only a watch tells of."""
    over = threading.Event()

    def stream(objects):
        for one in objects:
            yield json.dumps({"type": "ADDED", "object": one}).encode() + b"\n"
        over.wait(120)

    def listing(*objects):
        empty = as_reply({"items": [], "metadata": {"resourceVersion": "1"}})
        return lambda request: Reply(stream(objects)) if "watch=true" in request.query else empty

    with ApiServer() as server:
        server.routes |= {
            "/api": as_reply({"versions": ["v1"]}),
            "/api/v1": resources(PODS, Kind("v1", "namespaces")),
            "/apis": groups("batch/v1", names.API_VERSION),
            "/apis/batch/v1": resources(JOBS),
            f"/apis/{names.API_VERSION}": resources(CONVERSIONS, SCHEDULES),
            **{kind.path(None): listing() for kind in (SCHEDULES, JOBS, PODS)},
            CONVERSIONS.path(None): listing(body() | {"apiVersion": names.API_VERSION, "kind": names.KIND}),
        }
        monkeypatch.setattr(watches, "cluster_configuration", server.configuration)
        monkeypatch.setattr(watches, "LOGIN_PAUSE_SECONDS", 0)
        yield server
        over.set()


async def first_seen(server):
    seen = asyncio.get_running_loop().create_future()

    def observe(_kind, body, **_):
        if not seen.done():
            seen.set_result(body["metadata"]["name"])

    async with server.kube() as kube:
        loop = SimpleNamespace(context=SimpleNamespace(kube=kube, config=config()), observe=observe)
        watching = asyncio.create_task(watches.watch(loop))
        await asyncio.wait([watching, seen], timeout=60, return_when=asyncio.FIRST_COMPLETED)
        assert not watching.done(), watching.exception()
        watching.cancel()
        await asyncio.wait([watching])
    return seen.result()


def test_an_operator_that_starts_before_its_crds_watches_once_they_come(server, caplog):
    server.routes["/apis"] = in_turn(groups("batch/v1"), server.routes["/apis"])
    assert asyncio.run(first_seen(server)) == "report"
    assert "the CRD pdfconversions.pagebinder.dev is not installed" in caplog.text


def test_a_good_token_that_is_refused_is_tried_again(server):
    answer, refusals = (
        server.routes[CONVERSIONS.path(None)],
        [as_reply({"kind": "Status", "code": 401}, 401)] * 2,
    )

    def refuse_at_first(request):
        return refusals.pop() if refusals and "watch=true" in request.query else answer(request)

    server.routes[CONVERSIONS.path(None)] = refuse_at_first
    assert asyncio.run(first_seen(server)) == "report"
    assert refusals == []
