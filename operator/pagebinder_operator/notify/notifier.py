"""Makes the calls of `spec.notify`, beside the reconciles, so that a slow receiver holds up no conversion.

The status says that a call is owed before it is made, and that it was made only afterwards. So an operator
that is stopped in between makes it again.
"""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta
from typing import NamedTuple
from weakref import WeakValueDictionary

import httpx

from pagebinder.contract.errors import ConversionError, Reason
from pagebinder.contract.spec.lifecycle import Notify
from pagebinder.contract.status import stamp
from pagebinder.network.client import guarded_client
from pagebinder.network.urls import origin
from pagebinder_operator.data.dependencies import Dependencies
from pagebinder_operator.data.outputs import Outputs
from pagebinder_operator.kube.client import ApiError
from pagebinder_operator.notify import webhook
from pagebinder_operator.notify.webhook import Answer
from pagebinder_operator.resources.base import Json, Key
from pagebinder_operator.resources.conversion import Conversion, Notification
from pagebinder_operator.runtime.context import Context

log = logging.getLogger(__name__)

CALL_SECONDS = 20
CALLS_AT_ONCE, CALLS_PER_NAMESPACE = 32, 4


class _Try(NamedTuple):
    # The record that it started from.
    call: Notification
    task: asyncio.Task[Answer]


class Notifier:
    def __init__(self, context: Context, enqueue: Callable[[Key], None]) -> None:
        self._context = context
        self._enqueue = enqueue
        self._threads = ThreadPoolExecutor(CALLS_AT_ONCE)
        self._slots: WeakValueDictionary[str, asyncio.Semaphore] = WeakValueDictionary()
        self._tries: dict[Key, _Try] = {}

    def record(self, conversion: Conversion) -> None:
        """Puts into the status what is owed, and how a try has ended."""
        now = self._context.clock.now()
        call = conversion.status.notification = webhook.owed(conversion, now)
        current = self._tries.get(conversion.key)
        if current is None:
            return
        if current.call != call:
            self.forget(conversion.key)
        elif current.task.done():
            conversion.status.notification = webhook.after_try(current.call, current.task.result(), now)

    def call_if_due(self, conversion: Conversion) -> datetime | None:
        """Starts the call that the written status owes, if it is due. Returns when to look again."""
        key, call = conversion.key, conversion.status.notification
        if key in self._tries and self._tries[key].call == call:
            return None
        self.forget(key)
        if not (call and call.next_time):
            return None
        if (due := datetime.fromisoformat(call.next_time)) > self._context.clock.now():
            return due
        task = asyncio.create_task(self._try(conversion, call.id))
        task.add_done_callback(lambda _: self._enqueue(key))
        self._tries[key] = _Try(call, task)
        return None

    def forget(self, key: Key) -> None:
        if key in self._tries:
            self._tries.pop(key).task.cancel()

    async def _try(self, conversion: Conversion, identity: str) -> Answer:
        try:
            notify = conversion.notify
            assert notify
            async with self._slots.setdefault(conversion.namespace, asyncio.Semaphore(CALLS_PER_NAMESPACE)):
                return await self._call(conversion, notify, identity)
        except ConversionError as error:
            # A Secret can be mended, and a store can come back.
            is_final = error.reason in (Reason.ADDRESS_BLOCKED, Reason.INVALID_SPEC)
            return Answer(error.reason, error.message, is_final)
        except ApiError as error:
            return Answer(webhook.RETRYING, str(error))
        except Exception as error:
            # Counted as a try, so that the tries end.
            log.exception("the call to spec.notify.url crashed")
            return Answer(webhook.RETRYING, f"the call crashed: {type(error).__name__}")

    async def _call(self, conversion: Conversion, notify: Notify, identity: str) -> Answer:
        # Only this much of the address is ever shown: the rest often holds a token.
        if not (receiver := origin(notify.url)):
            raise ConversionError(Reason.INVALID_SPEC, "spec.notify.url is not a valid address")
        key = None
        if reference := notify.secret_ref:
            dependencies = Dependencies(self._context, conversion)
            secret = await dependencies.secret(reference, "spec.notify.secretRef", notify.url)
            key = webhook.signer(reference.name, secret.values)
        body = webhook.payload(conversion, await self._link(conversion))

        def post() -> Answer:
            headers = webhook.headers(identity, body, key, self._context.clock.now())
            with http.stream("POST", notify.url, content=body, headers=headers) as response:
                retry_after = response.headers.get("Retry-After", "")
                return webhook.judge(receiver, response.status_code, retry_after, self._context.clock.now())

        # Closing the client ends a call whose receiver answers a byte at a time.
        with guarded_client(self._context.settings.for_namespace(conversion.namespace)) as http:
            try:
                async with asyncio.timeout(CALL_SECONDS):
                    return await asyncio.get_running_loop().run_in_executor(self._threads, post)
            except (httpx.HTTPError, TimeoutError) as error:
                # Other errors may quote the receiver, which may echo the link.
                cause = error if isinstance(error, httpx.ConnectError) else type(error).__name__
                return Answer(webhook.RETRYING, f"{receiver} does not answer: {cause}")

    async def _link(self, conversion: Conversion) -> Json:
        """The download link for the payload, signed anew for each try."""
        if conversion.status.error:
            return {}
        valid = timedelta(seconds=self._context.config.link_seconds)
        async with Outputs(self._context, conversion, self._threads).published() as place:
            if not place:
                return {}
            loop = asyncio.get_running_loop()
            link = await loop.run_in_executor(self._threads, place.bucket.link, place.key, valid)
        return {"downloadUrl": link.url, "downloadExpiryTime": stamp(link.expiry)}
