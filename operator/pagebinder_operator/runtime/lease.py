"""Lets one operator pod act at a time. It is held only while there is work, so an idle one writes nothing."""

import asyncio
import logging
from contextlib import suppress
from typing import Self

from pagebinder_operator.config import Config
from pagebinder_operator.kube.client import ApiError, Kube
from pagebinder_operator.kube.kinds import LEASES
from pagebinder_operator.resources.base import Json
from pagebinder_operator.runtime.clock import Clock

log = logging.getLogger(__name__)

# The holder gives up after GIVE_UP without a renewal, well before another pod may take over.
DURATION = 12
GIVE_UP = 9
# Of the time between the two, this much may be spent waiting for calls that are under way.
LAST_CALLS = 2
RENEW_EVERY = 2.5
LOOK_EVERY = 1


class Lease:
    def __init__(self, kube: Kube, config: Config, clock: Clock, body: Json) -> None:
        self._kube = kube
        self._clock = clock
        self._place = (config.namespace, config.name)
        self._identity = config.pod_name
        self._body = body
        self._seen = self._clock.monotonic()
        self.uid: str = body["metadata"]["uid"]

    @classmethod
    async def open(cls, kube: Kube, config: Config, clock: Clock) -> Self:
        new = {"apiVersion": LEASES.api_version, "kind": "Lease", "metadata": {"name": config.name}}
        body = None
        while not body:
            body = await kube.get(LEASES, config.namespace, config.name)
            body = body or await kube.create(LEASES, config.namespace, new)
        return cls(kube, config, clock, body)

    async def acquire(self) -> None:
        while True:
            try:
                await self._look()
                holder = self._body.get("spec", {}).get("holderIdentity")
                # Measured on our own clock, which may differ from the holder's.
                if holder in (None, "", self._identity) or self._clock.monotonic() - self._seen > DURATION:
                    return await self._write(self._identity)
            except ApiError as error:
                log.debug("the lease was not taken: %s", error)
            await asyncio.sleep(LOOK_EVERY)

    async def renew(self) -> None:
        """Renews the lease when it is time to. Raises TimeoutError once it must count as lost."""
        async with asyncio.timeout(self._seen + GIVE_UP - self._clock.monotonic()):
            await asyncio.sleep(RENEW_EVERY)
            while True:
                try:
                    return await self._write(self._identity)
                except ApiError as error:
                    log.debug("the lease was not renewed: %s", error)
                    await asyncio.sleep(LOOK_EVERY)

    async def release(self) -> None:
        with suppress(ApiError, TimeoutError):
            async with asyncio.timeout(RENEW_EVERY):
                await self._write(None)

    async def _look(self) -> None:
        body = await self._kube.get(LEASES, *self._place)
        if body is None:
            raise RuntimeError("the Lease was deleted, and the next start makes a new one")
        if body["metadata"]["resourceVersion"] != self._body["metadata"]["resourceVersion"]:
            self._body, self._seen = body, self._clock.monotonic()

    async def _write(self, holder: str | None) -> None:
        asked = self._clock.monotonic()
        patch = {
            "metadata": {"resourceVersion": self._body["metadata"]["resourceVersion"]},
            "spec": {
                "holderIdentity": holder,
                "leaseDurationSeconds": DURATION,
                "renewTime": self._clock.now().strftime("%Y-%m-%dT%H:%M:%S.%fZ"),
            },
        }
        self._body, self._seen = await self._kube.patch(LEASES, *self._place, patch), asked
