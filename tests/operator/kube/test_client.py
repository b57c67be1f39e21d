import asyncio
import threading

import pytest
from kubernetes.aio.client import ApiClient

from pagebinder_operator.kube import client
from tests.operator.api_server import ApiServer
from tests.support.server import Server


def test_the_api_server_is_never_reached_through_a_proxy(monkeypatch):
    async def ask():
        async with ApiClient(client.cluster_configuration()) as api:
            kube = client.Kube(api)
            await kube.request("GET", "/version")
            async with kube.stream("GET", "/version"):
                pass

    with ApiServer() as server, Server() as proxy:
        monkeypatch.setattr(client, "load_incluster_config", lambda one: setattr(one, "host", server.origin))
        for name in ("http_proxy", "https_proxy", "HTTP_PROXY", "HTTPS_PROXY"):
            monkeypatch.setenv(name, proxy.origin)
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.setenv(name, "127.0.0.0/8")
        asyncio.run(ask())
    assert (server.count("/version"), proxy.connections) == (2, 0)


def test_a_timeout_says_so(monkeypatch):
    async def ask():
        async with server.kube() as kube:
            await kube.request("GET", "/silent")

    monkeypatch.setattr(client, "REQUEST_SECONDS", 0.05)
    over = threading.Event()
    with ApiServer() as server:
        server.routes["/silent"] = lambda _: str(over.wait(60))
        with pytest.raises(client.ApiError, match=r"does not answer: timed out$"):
            asyncio.run(ask())
        over.set()
