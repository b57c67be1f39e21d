"""The API's whole server, against stand-ins for the API server and the operator's relay."""

import asyncio
import json
import signal
from contextlib import asynccontextmanager, suppress

import aiohttp
import pytest

from pagebinder.contract.settings import Settings
from pagebinder_operator.api import __main__ as program
from pagebinder_operator.config import ApiConfig
from pagebinder_operator.relay.client import RelayClient
from tests.operator.api_server import ApiServer, free_port


@pytest.fixture
def server(monkeypatch):
    async def upload(_self, _conversion, document):
        server.uploads.append(document.read())

    with ApiServer() as server:
        server.uploads = []
        monkeypatch.setattr(program, "cluster_configuration", server.configuration)
        monkeypatch.setattr(program, "LAST_WAIT_SECONDS", 0)
        monkeypatch.setattr(RelayClient, "upload", upload)
        yield server


@asynccontextmanager
async def running():
    """Yields a client of the API. The API stops at a SIGTERM."""
    config = ApiConfig(namespace="system", port=free_port())
    serving = asyncio.create_task(program.serve(config, Settings()))
    base, headers = f"http://127.0.0.1:{config.port}", {"Authorization": "Bearer token"}
    async with aiohttp.ClientSession(base, headers=headers) as http, asyncio.timeout(90):
        while not serving.done():
            with suppress(aiohttp.ClientConnectionError):
                await http.get("/health")
                break
            await asyncio.sleep(0.01)
        yield http
        await serving


def test_a_callers_html_stays_out_of_the_resource(server):
    async def submit():
        async with running() as http:
            response = await http.post("/jobs", json={"source": {"html": "<p>Mzda: tajné"}})
            signal.raise_signal(signal.SIGTERM)
        return response.status

    assert asyncio.run(submit()) == 202
    (resource,) = server.conversions.values()
    assert "Mzda" not in json.dumps(resource)
    assert (resource["spec"]["source"]["encoding"], server.uploads) == ("utf-8", ["<p>Mzda: tajné".encode()])


def test_a_restart_answers_those_who_wait(server):
    async def interrupt():
        async with running() as http:
            asking = asyncio.ensure_future(http.post("/convert", json={"source": {"html": "<p>x"}}))
            while not server.uploads:
                await asyncio.sleep(0.01)
            signal.raise_signal(signal.SIGTERM)
            response = await asking
            return response.status, response.headers["Retry-After"], await response.json(content_type=None)

    status, retry_after, problem = asyncio.run(interrupt())
    assert (status, retry_after, problem["reason"]) == (503, "10", "Unavailable")
    assert "send the request again" in problem["detail"]
    assert server.conversions == {}
