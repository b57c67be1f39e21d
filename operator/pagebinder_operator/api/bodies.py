"""Reads the spec in a request's body, in bounded memory."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from io import BytesIO

import msgspec
from aiohttp import web

from pagebinder.contract.errors import Reason
from pagebinder.contract.settings import Limit
from pagebinder.contract.spec import ConversionSpec
from pagebinder_operator.relay.client import BLOCK, with_upload
from pagebinder_operator.resources.base import validated
from pagebinder_operator.web.problems import ProblemError, Refusal

# A body is in memory several times over while it is decoded, so large ones take turns.
SMALL_BYTES, LARGE_AT_ONCE = 1024 * 1024, 2
READ_SECONDS = 120


@dataclass(frozen=True)
class Submission:
    spec: ConversionSpec
    # The HTML, which goes to the store: in the resource, every viewer of the namespace could read it.
    document: BytesIO | None = None


class Bodies:
    def __init__(self, body_bytes: int, source_bytes: Limit) -> None:
        self._body_bytes = Limit(body_bytes, "PAGEBINDER_API_BODY_BYTES", "api.bodyBytes")
        self._source_bytes = source_bytes
        self._large = asyncio.Semaphore(LARGE_AT_ONCE)

    @asynccontextmanager
    async def submission(self, request: web.Request) -> AsyncIterator[Submission]:
        async with AsyncExitStack() as turn:
            yield self._decode(await self._read(request, turn))

    async def _read(self, request: web.Request, turn: AsyncExitStack) -> bytearray:
        _require_within(self._body_bytes, request.content_length or 0, "the request's body")
        body = bytearray()
        try:
            await self._fill(body, request, SMALL_BYTES)
            if len(body) > SMALL_BYTES:
                await turn.enter_async_context(self._large)
                await self._fill(body, request, self._body_bytes.value)
        except TimeoutError:
            raise ProblemError(Refusal.REQUEST_TIMEOUT, f"the body took more than {READ_SECONDS} s") from None
        except web.RequestPayloadError:
            raise ProblemError(Refusal.BAD_REQUEST, "the body does not match its headers") from None
        _require_within(self._body_bytes, len(body), "the request's body")
        return body

    async def _fill(self, body: bytearray, request: web.Request, size: int) -> None:
        async with asyncio.timeout(READ_SECONDS):
            while len(body) <= size and (block := await request.content.read(BLOCK)):
                body += block

    def _decode(self, body: bytearray) -> Submission:
        try:
            fields = msgspec.json.decode(body)
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            raise ProblemError(Refusal.BAD_REQUEST, f"the body must be a spec as JSON: {error}") from None
        body.clear()
        spec = validated(ConversionSpec, fields)
        if spec.source.upload:
            raise ProblemError(Reason.INVALID_SPEC, "spec.source.upload: send the document as source.html")
        if spec.source.html is None:
            return Submission(spec)
        html = spec.source.html.encode()
        _require_within(self._source_bytes, len(html), "source.html")
        # It was text already, whatever its own <meta> says.
        spec.source.encoding = "utf-8"
        document = BytesIO(html)
        return Submission(with_upload(spec, "index.html", document), document)


def _require_within(limit: Limit, size: int, what: str) -> None:
    if size > limit.value:
        raise ProblemError(Reason.SOURCE_TOO_LARGE, f"{what} is larger than {limit}")
