"""/health, /version and /metrics on one port, and the relay on another."""

from aiohttp import web
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from pagebinder_operator.controller.loop import Loop
from pagebinder_operator.relay.server import Relay
from pagebinder_operator.resources import names
from pagebinder_operator.runtime import metrics
from pagebinder_operator.web import serving

# Pods that overlap in a rollout let transfers end, but not for long: the Lease is already given up.
SHUTDOWN_SECONDS = 10


async def serve(loop: Loop) -> list[web.AppRunner]:
    # A task that fails ends the process, so an answer means that all of them are alive.
    async def health(_: web.Request) -> web.Response:
        return web.json_response(
            {"status": "ok" if loop.ready else "starting"}, status=200 if loop.ready else 503
        )

    async def show_metrics(_: web.Request) -> web.Response:
        metrics.refresh(loop.context.view, loop.context.turns)
        return web.Response(body=generate_latest(), headers={"Content-Type": CONTENT_TYPE_LATEST})

    routes = [
        web.get("/health", health),
        web.get("/version", serving.show_version),
        web.get("/metrics", show_metrics),
    ]
    return [
        await serving.start(routes, loop.context.config.port, SHUTDOWN_SECONDS),
        await serving.start(Relay(loop.context, loop.enqueue).routes, names.RELAY_PORT, SHUTDOWN_SECONDS),
    ]
