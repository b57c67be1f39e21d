"""The real kopf, against a stand-in for the API server."""

import json
import subprocess
import sys
import threading

import pytest

from pagebinder_operator.kube.kinds import CONVERSIONS, JOBS, PODS, SCHEDULES, Kind
from pagebinder_operator.resources import names
from tests.operator.api_server import ApiServer, as_reply
from tests.operator.builders import body
from tests.support.server import Reply, in_turn

# In a process of its own, as kopf expects. It prints the first name that it sees.
PROGRAM = """
import asyncio, os, sys
from types import SimpleNamespace
from pagebinder_operator.controller.watches import watch
from pagebinder_operator.kube import client

def load(configuration):
    configuration.host, configuration.api_key["BearerToken"] = sys.argv[1], "bearer token"

def observe(kind, body, deleted):
    print(body["metadata"]["name"], flush=True)
    os._exit(0)

async def main():
    client.load_incluster_config = load
    kube = client.Kube(client.ApiClient(client.cluster_configuration()))
    context = SimpleNamespace(kube=kube, config=SimpleNamespace(watch_namespaces=[]))
    await watch(SimpleNamespace(context=context, observe=observe))

asyncio.run(main())
"""


def groups(*versions):
    def group(version):
        preferred = {"groupVersion": version, "version": version.partition("/")[2]}
        return {"name": version.partition("/")[0], "versions": [preferred], "preferredVersion": preferred}

    return as_reply({"groups": [*map(group, versions)]})


def resources(*kinds):
    fields = {"singularName": "", "namespaced": True, "verbs": ["get", "list", "watch", "patch"]}
    return as_reply({"resources": [fields | {"name": one.plural, "kind": one.plural} for one in kinds]})


@pytest.fixture
def server():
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
        yield server
        over.set()


def watch(server):
    command = [sys.executable, "-c", PROGRAM, server.origin]
    return subprocess.run(command, capture_output=True, text=True, timeout=100)


def test_an_operator_that_starts_before_its_crds_watches_once_they_come(server):
    server.routes["/apis"] = in_turn(groups("batch/v1"), server.routes["/apis"])
    done = watch(server)
    assert done.stdout == "report\n", done.stderr
    assert "the CRD pdfconversions.pagebinder.dev is not installed" in done.stderr


def test_a_good_token_that_is_refused_is_tried_again(server):
    answer, refusals = (
        server.routes[CONVERSIONS.path(None)],
        [as_reply({"kind": "Status", "code": 401}, 401)],
    )

    def refuse_at_first(request):
        return refusals.pop() if refusals and "watch=true" in request.query else answer(request)

    server.routes[CONVERSIONS.path(None)] = refuse_at_first
    done = watch(server)
    assert (done.stdout, refusals) == ("report\n", []), done.stderr
    assert {request.headers["Authorization"] for request in server.requests} == {"bearer token"}
