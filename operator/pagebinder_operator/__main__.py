import asyncio
import logging
import os
import sys

from kubernetes.aio.client import ApiClient

from pagebinder.contract.settings import Settings
from pagebinder_operator import logs
from pagebinder_operator.config import Config
from pagebinder_operator.controller.loop import Loop, until_it_works
from pagebinder_operator.controller.server import serve
from pagebinder_operator.controller.watches import watch
from pagebinder_operator.jobs.sizing import Size
from pagebinder_operator.kube.client import Kube, cluster_configuration
from pagebinder_operator.runtime.clock import Clock
from pagebinder_operator.runtime.lease import Lease
from pagebinder_operator.store.buckets import Store

log = logging.getLogger("pagebinder_operator")


async def operate(config: Config, settings: Settings, store: Store) -> None:
    async with ApiClient(cluster_configuration()) as client:
        kube, clock = Kube(client), Clock()
        lease = await until_it_works(lambda: Lease.open(kube, config, clock), "read the lease")
        loop = Loop(config, settings, kube, store, lease, clock)
        asyncio.get_running_loop().set_default_executor(loop.threads)
        servers = await serve(loop)
        # Started before kopf, which at its end cancels every task that is younger than itself.
        work = asyncio.create_task(loop.run())
        watches = asyncio.create_task(watch(loop))
        ended, _ = await asyncio.wait([work, watches], return_when=asyncio.FIRST_COMPLETED)
        work.cancel()
        await asyncio.wait([work])
        if not work.cancelled():
            # It may have left an upload running, so there is no time for downloads to end.
            work.result()
        await asyncio.gather(*(server.cleanup() for server in servers))
        for task in ended:
            task.result()


def main() -> int:
    logs.configure()
    try:
        config, settings = Config.from_environment(), Settings.from_environment()
        logs.configure(config.log_level)
        Size.of(None, config)
        store = Store(config, settings)
    except KeyError as error:
        log.error(
            "%s is not set: the Secret in the chart value storage.existingSecret must have that key", error
        )
        return 2
    except ValueError as error:
        log.error("%s", error)
        return 2
    try:
        asyncio.new_event_loop().run_until_complete(operate(config, settings, store))
    except Exception:
        log.exception("the operator stops")
        return 1
    return 0


if __name__ == "__main__":
    status = main()
    sys.stderr.flush()
    # An upload in a thread must end with the lease, and cannot be cancelled otherwise.
    os._exit(status)
