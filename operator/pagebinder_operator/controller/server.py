"""/health, /version and /metrics."""

from importlib.metadata import version

from aiohttp import web
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from pagebinder_operator.controller import metrics
from pagebinder_operator.controller.loop import Loop


async def serve(loop: Loop) -> web.AppRunner:
    # A task that fails ends the process, so an answer means that all of them are alive.
    async def health(_: web.Request) -> web.Response:
        return web.json_response(
            {"status": "ok" if loop.ready else "starting"}, status=200 if loop.ready else 503
        )

    async def show_version(_: web.Request) -> web.Response:
        return web.json_response({"version": version("pagebinder")})

    async def show_metrics(_: web.Request) -> web.Response:
        metrics.refresh(loop.context.view, loop.context.turns)
        return web.Response(body=generate_latest(), headers={"Content-Type": CONTENT_TYPE_LATEST})

    application = web.Application()
    application.add_routes(
        [web.get("/health", health), web.get("/version", show_version), web.get("/metrics", show_metrics)]
    )
    runner = web.AppRunner(application, access_log=None)
    await runner.setup()
    await web.TCPSite(runner, port=loop.context.config.port).start()
    return runner
