"""Hands a conversion's PDF out and takes its upload in, for `kubectl pdf` and the HTTP API.

Neither of them then needs the store's keys, or a route to it.
"""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from aiohttp import web

from pagebinder_operator.data.dependencies import Dependencies
from pagebinder_operator.data.outputs import Outputs
from pagebinder_operator.kube.kinds import CONVERSIONS
from pagebinder_operator.relay.access import PASS_HEADER, Caller, pass_annotation, pass_holds
from pagebinder_operator.relay.client import result_of
from pagebinder_operator.resources.base import Key
from pagebinder_operator.resources.conversion import Conversion
from pagebinder_operator.runtime.context import Context
from pagebinder_operator.store.checksums import verified
from pagebinder_operator.store.transfer import BLOCK
from pagebinder_operator.web import serving
from pagebinder_operator.web.problems import ProblemError, Refusal

# Each holds a few blocks in memory. Further ones wait.
DOWNLOADS_AT_ONCE, UPLOADS_AT_ONCE = 32, 8


class Relay:
    def __init__(self, context: Context, enqueue: Callable[[Key], None]) -> None:
        self._context = context
        self._enqueue = enqueue
        # Threads of their own, so that slow clients and stores hold up no reconcile.
        self._downloads = ThreadPoolExecutor(DOWNLOADS_AT_ONCE)
        self._uploads = ThreadPoolExecutor(UPLOADS_AT_ONCE)
        self._room = asyncio.Semaphore(DOWNLOADS_AT_ONCE)
        self.routes = [
            web.get("/{namespace}/{name}/pdf", self._download, allow_head=False),
            web.put("/{namespace}/{name}/upload", self._upload),
        ]

    async def _authorized_conversion(self, request: web.Request) -> Conversion:
        key = Key(request.match_info["namespace"], request.match_info["name"])
        if PASS_HEADER not in request.headers:
            caller = await Caller.of(self._context.kube, request.headers.get("Authorization", ""))
            conversion = await caller.conversion(*key)
            await caller.require_files_of(conversion)
            return conversion
        body = await self._context.kube.get(CONVERSIONS, *key)
        annotation = pass_annotation(request.headers[PASS_HEADER])
        # The same answer whether or not it exists.
        if not body or annotation not in body["metadata"].get("annotations", {}):
            raise ProblemError(Refusal.FORBIDDEN, "that conversion has no such pass")
        conversion = Conversion(body)
        if not pass_holds(conversion, annotation, self._context.kube.answered_at):
            raise ProblemError(Refusal.FORBIDDEN, "that pass has run out: run kubectl pdf get again")
        return conversion

    async def _download(self, request: web.Request) -> web.StreamResponse:
        conversion = await self._authorized_conversion(request)
        result = result_of(conversion)
        outputs = Outputs(self._context, conversion, self._downloads)
        async with self._room, outputs.published() as place:
            if not place:
                message = f"{result.key} was removed from the store, or replaced by a later PDF"
                raise ProblemError(Refusal.GONE, message)
            blocks = outputs.blocks(place, result)
            try:
                # The result describes only the index of a batch's files.
                headers = {} if conversion.delivery == "Files" else {"Content-Length": str(result.bytes)}
                return await serving.send_pdf(request, self._read_in_thread(blocks), headers)
            finally:
                # If a thread is still reading it, it is closed when that lets go.
                with suppress(ValueError):
                    blocks.close()

    async def _read_in_thread(self, blocks: Iterator[bytes]) -> AsyncIterator[bytes]:
        filled, loop = filter(None, blocks), asyncio.get_running_loop()
        while block := await loop.run_in_executor(self._downloads, next, filled, b""):
            yield block

    async def _upload(self, request: web.Request) -> web.Response:
        conversion = await self._authorized_conversion(request)
        upload = conversion.spec.source.upload
        if not upload or conversion.deleted_at:
            raise ProblemError(Refusal.BAD_REQUEST, "that conversion expects no upload")
        key, loop = Dependencies(self._context, conversion).upload_key(upload), asyncio.get_running_loop()

        def receive() -> bytes:
            reading = asyncio.wait_for(request.content.read(BLOCK), serving.STALL_SECONDS)
            try:
                return asyncio.run_coroutine_threadsafe(reading, loop).result()
            except TimeoutError:
                raise ProblemError(Refusal.REQUEST_TIMEOUT, "the upload stalled") from None

        blocks = verified(iter(receive, b""), upload)
        write = self._context.store.write
        await loop.run_in_executor(
            self._uploads, write, key, blocks, upload.bytes, "application/octet-stream", {}
        )
        self._enqueue(conversion.key)
        return web.Response(status=204)
