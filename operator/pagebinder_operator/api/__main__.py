import asyncio
import logging
import signal
import sys

import aiohttp
from kubernetes.aio.client import ApiClient

from pagebinder.contract.settings import Settings
from pagebinder_operator import logs
from pagebinder_operator.api.backlog import Backlog
from pagebinder_operator.api.endpoints import Endpoints
from pagebinder_operator.config import ApiConfig
from pagebinder_operator.kube.client import Kube, cluster_configuration
from pagebinder_operator.web import serving

log = logging.getLogger("pagebinder_operator.api")

# aiohttp waits this long twice, and then cancels what is left, within a pod's 30 s of grace.
SHUTDOWN_SECONDS = 12
# Most conversions that a client waits for end within this, and the rest are answered in good time.
LAST_WAIT_SECONDS = 10


async def serve(config: ApiConfig, settings: Settings) -> None:
    stop = asyncio.Event()
    asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, stop.set)
    timeout = aiohttp.ClientTimeout(sock_connect=10, sock_read=300)
    async with (
        ApiClient(cluster_configuration()) as client,
        aiohttp.ClientSession(timeout=timeout) as session,
        asyncio.TaskGroup() as tasks,
    ):
        kube = Kube(client)
        backlog = Backlog(kube, config)
        watches = [tasks.create_task(backlog.watch(namespace)) for namespace in config.scopes]
        endpoints = Endpoints(config, settings, kube, session, backlog)
        server = await serving.start(endpoints.routes, config.port, SHUTDOWN_SECONDS)
        log.info("ready")
        await stop.wait()
        endpoints.end_waits(LAST_WAIT_SECONDS)
        await server.cleanup()
        await endpoints.finish()
        for watch in watches:
            watch.cancel()


def main() -> int:
    logs.configure()
    try:
        config, settings = ApiConfig.from_environment(), Settings.from_environment()
    except ValueError as error:
        log.error("%s", error)
        return 2
    logs.configure(config.log_level)
    asyncio.run(serve(config, settings))
    return 0


if __name__ == "__main__":
    sys.exit(main())
