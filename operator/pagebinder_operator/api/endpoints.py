"""The API's requests. Whatever they do in the cluster, they do with the caller's token."""

import asyncio
import logging
import math
import re
import secrets
from base64 import b64encode
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from functools import partial

import aiohttp
from aiohttp import web

from pagebinder.contract.settings import Settings
from pagebinder.contract.spec import ConversionSpec
from pagebinder.contract.spec.base import seconds
from pagebinder_operator.api import openapi
from pagebinder_operator.api.backlog import Backlog
from pagebinder_operator.api.bodies import Bodies
from pagebinder_operator.api.zipping import as_zip
from pagebinder_operator.config import ApiConfig
from pagebinder_operator.kube.client import ApiError, Kube
from pagebinder_operator.kube.kinds import CONVERSIONS
from pagebinder_operator.relay.access import Caller
from pagebinder_operator.relay.client import Document, RelayClient, for_round_trip, result_of
from pagebinder_operator.resources import names
from pagebinder_operator.resources.base import Json, Key, as_json
from pagebinder_operator.resources.conversion import Conversion
from pagebinder_operator.web import serving
from pagebinder_operator.web.problems import ProblemError, Refusal

log = logging.getLogger(__name__)

# In case the watch that announces a conversion's end is down.
LOOK_SECONDS = 10
_NAMESPACE = re.compile(r"[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?")
# An id is the conversion's name, and says in which namespace that is.
_ID = re.compile(r"(.+)-[0-9a-f]{16}")


class Endpoints:
    def __init__(
        self,
        config: ApiConfig,
        settings: Settings,
        kube: Kube,
        session: aiohttp.ClientSession,
        backlog: Backlog,
    ) -> None:
        self._config = config
        self._kube = kube
        self._session = session
        self._backlog = backlog
        self._bodies = Bodies(config.api_body_bytes, settings.limits.source_bytes)
        self._removals: set[asyncio.Task[None]] = set()
        self._waits: set[asyncio.Timeout] = set()
        self._waits_end_at: float | None = None
        self.routes = [
            web.post("/convert", self._convert),
            web.post("/jobs", self._start_job),
            web.get("/jobs/{id}", self._show_job),
            web.get("/jobs/{id}/result", self._send_result, allow_head=False),
            web.delete("/jobs/{id}", self._delete_job),
            web.get("/health", _show_health),
            web.get("/version", serving.show_version),
            web.get("/openapi.json", _show_openapi),
        ]

    def end_waits(self, seconds: float) -> None:
        """Gives each /convert that much longer, and then answers it with a 503."""
        self._waits_end_at = asyncio.get_running_loop().time() + seconds
        for wait in self._waits:
            wait.reschedule(self._waits_end_at)

    async def finish(self) -> None:
        """Waits for the deletions that are under way."""
        await asyncio.gather(*self._removals)

    async def _convert(self, request: web.Request) -> web.StreamResponse:
        caller = await self._caller(request)
        spec_of = partial(for_round_trip, ttl=self._config.api_job_ttl_seconds)
        conversion = await self._submit(request, caller, spec_of)
        is_left_to_notify = False
        try:
            async with self._until_shutdown():
                conversion = await self._await_verdict(caller, conversion.key)
            is_left_to_notify = conversion.notify is not None
            if error := conversion.status.error:
                # Also for a batch that has delivered the rest, which a 200 would pass off as whole.
                raise ProblemError(error.reason, error.message)
            return await self._send_pdf(request, conversion)
        finally:
            if not is_left_to_notify:
                self._remove(caller, conversion.key)

    async def _start_job(self, request: web.Request) -> web.Response:
        conversion = await self._submit(request, await self._caller(request), self._with_ttl)
        return web.json_response(
            _job(conversion), status=202, headers={"Location": f"/jobs/{conversion.name}"}
        )

    async def _show_job(self, request: web.Request) -> web.Response:
        _, conversion = await self._named_job(request)
        return web.json_response(_job(conversion))

    async def _send_result(self, request: web.Request) -> web.StreamResponse:
        caller, conversion = await self._named_job(request)
        await caller.require_files_of(conversion)
        return await self._send_pdf(request, conversion)

    async def _delete_job(self, request: web.Request) -> web.Response:
        caller, conversion = await self._named_job(request)
        await caller.kube.delete(CONVERSIONS, *conversion.key)
        return web.Response(status=204)

    async def _caller(self, request: web.Request) -> Caller:
        return await Caller.of(self._kube, request.headers.get("Authorization", ""))

    async def _named_job(self, request: web.Request) -> tuple[Caller, Conversion]:
        caller, name = await self._caller(request), request.match_info["id"]
        ours = _ID.fullmatch(name)
        conversion = await caller.conversion(
            _namespace(request, ours[1] if ours else caller.default_namespace), name
        )
        if conversion.deleted_at:
            raise ProblemError(Refusal.NOT_FOUND, f"the job {name} was deleted")
        return caller, conversion

    def _with_ttl(self, spec: ConversionSpec) -> Json:
        # A PDF that is asked to last longer must not go with its job.
        ttl = max(self._config.api_job_ttl_seconds, math.ceil(seconds(spec.output.expire_after or "0s")))
        return {"ttlSecondsAfterFinished": ttl} | as_json(spec)

    async def _submit(
        self, request: web.Request, caller: Caller, spec_of: Callable[[ConversionSpec], Json]
    ) -> Conversion:
        namespace = _namespace(request, caller.default_namespace)
        # Before the body is read, so that a stranger's costs nothing.
        await asyncio.gather(caller.require("create", namespace), caller.require("get", namespace))
        if self._config.watch_namespaces and namespace not in self._config.watch_namespaces:
            message = f"the namespace {namespace} is not served (chart value watchNamespaces)"
            raise ProblemError(Refusal.BAD_REQUEST, message)
        self._backlog.require_room()
        key = Key(namespace, f"{namespace}-{secrets.token_hex(8)}")
        metadata = {"name": key.name, "annotations": {names.CREATOR_ANNOTATION: caller.fingerprint}}
        async with self._bodies.submission(request) as submission:
            with self._backlog.place_for(key):
                manifest = Conversion.manifest(metadata, spec_of(submission.spec))
                creation = asyncio.create_task(
                    caller.kube.request("POST", CONVERSIONS.path(namespace), manifest)
                )
                try:
                    conversion = Conversion(await asyncio.shield(creation))
                    if submission.document:
                        await self._relay(request).upload(conversion, submission.document)
                except BaseException:
                    # The API server carries on with it even if our client has left.
                    creation.add_done_callback(
                        lambda done: None if done.exception() else self._remove(caller, key)
                    )
                    raise
        log.info("%s made the conversion %s/%s", caller.name, *key)
        return conversion

    @asynccontextmanager
    async def _until_shutdown(self) -> AsyncIterator[None]:
        wait = asyncio.timeout_at(self._waits_end_at)
        try:
            async with wait:
                self._waits.add(wait)
                yield
        except TimeoutError:
            message = "the API is restarting, so the conversion was cancelled: send the request again"
            raise ProblemError(Refusal.UNAVAILABLE, message) from None
        finally:
            self._waits.discard(wait)

    async def _await_verdict(self, caller: Caller, key: Key) -> Conversion:
        ended = self._backlog.ended(key)
        while True:
            ended.clear()
            try:
                conversion = await caller.conversion(*key)
                if conversion.deleted_at:
                    raise ProblemError(Refusal.GONE, f"the conversion {conversion.name} was deleted")
                if conversion.has_verdict:
                    return conversion
            except ApiError as error:
                if not error.is_transient:
                    raise
            with suppress(TimeoutError):
                async with asyncio.timeout(LOOK_SECONDS):
                    await ended.wait()

    async def _send_pdf(self, request: web.Request, conversion: Conversion) -> web.StreamResponse:
        result = result_of(conversion)
        kind = "zip" if conversion.delivery in ("Files", "Zip") else "pdf"
        headers = {
            "Content-Type": f"application/{kind}",
            "Content-Disposition": f'attachment; filename="{conversion.name}.{kind}"',
            "Cache-Control": "no-store",
            "Pagebinder-Pages": str(result.pages),
            "Pagebinder-Warnings": str(conversion.status.warning_count),
        }
        async with self._relay(request).download(conversion) as blocks:
            if conversion.delivery == "Files":
                return await serving.send_pdf(request, as_zip(blocks, result), headers)
            headers["Content-Length"] = str(result.bytes)
            headers["Repr-Digest"] = f"sha-256=:{b64encode(bytes.fromhex(result.sha256)).decode()}:"
            return await serving.send_pdf(request, blocks, headers)

    def _relay(self, request: web.Request) -> RelayClient:
        relay = f"http://{self._config.name}.{self._config.namespace}.svc:{names.RELAY_PORT}"
        headers = {"Authorization": request.headers["Authorization"]}

        @asynccontextmanager
        async def ask(method: str, path: str, data: Document | None) -> AsyncIterator[aiohttp.ClientResponse]:
            try:
                async with self._session.request(
                    method, relay + path, headers=headers, data=data
                ) as response:
                    yield response
            except (aiohttp.ClientError, TimeoutError) as error:
                message = f"the operator does not answer: {type(error).__name__}"
                raise ProblemError(Refusal.UNAVAILABLE, message) from None

        return RelayClient(ask)

    def _remove(self, caller: Caller, key: Key) -> None:
        """Deletes a conversion, in a task of its own because the request's may have been cancelled."""

        async def remove() -> None:
            try:
                await caller.kube.delete(CONVERSIONS, *key)
            except ApiError as error:
                log.warning("%s/%s is left to its time to live: %s", *key, error)

        self._removals.add(task := asyncio.create_task(remove()))
        task.add_done_callback(self._removals.discard)


def _namespace(request: web.Request, default: str) -> str:
    namespace = request.query.get("namespace", default)
    if not _NAMESPACE.fullmatch(namespace):
        raise ProblemError(Refusal.BAD_REQUEST, "?namespace= must be the name of a namespace")
    return namespace


def _job(conversion: Conversion) -> Json:
    about = {"id": conversion.name, "namespace": conversion.namespace, "phase": "Queued"}
    return about | conversion.status.for_clients()


async def _show_health(_: web.Request) -> web.Response:
    return web.json_response({"status": "ok"})


async def _show_openapi(_: web.Request) -> web.Response:
    return web.json_response(openapi.document())
