"""The other end of the operator's relay, and what else `kubectl pdf` and the HTTP API do alike."""

import hashlib
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from dataclasses import dataclass
from io import BufferedReader, BytesIO

import aiohttp

from pagebinder.contract.spec import ConversionSpec
from pagebinder.contract.spec.source import Upload
from pagebinder.contract.status import Result
from pagebinder_operator.resources.base import Json, as_json
from pagebinder_operator.resources.conversion import Conversion
from pagebinder_operator.web.problems import ProblemError, Refusal

Document = BufferedReader | BytesIO
BLOCK = 256 * 1024


def result_of(conversion: Conversion) -> Result:
    """The PDF of the present spec. Raises if there is none: an earlier run's must not pass for it."""
    status = conversion.status
    if not conversion.has_verdict:
        raise ProblemError(Refusal.NOT_FINISHED, f"{conversion.name} has not finished")
    if status.error and not status.has_delivered:
        raise ProblemError(status.error.reason, status.error.message)
    if not status.result:
        raise ProblemError(Refusal.GONE, "the PDF was removed after spec.output.expireAfter")
    return status.result


def with_upload(spec: ConversionSpec, name: str, document: Document) -> ConversionSpec:
    """The same spec, with `document` to be uploaded in place of its inline HTML."""
    checksum = hashlib.file_digest(document, "sha256").hexdigest()
    upload = Upload(name=name, bytes=document.seek(0, 2), sha256=checksum)
    document.seek(0)
    return spec.model_copy(update={"source": spec.source.model_copy(update={"html": None, "upload": upload})})


def for_round_trip(spec: ConversionSpec, ttl: int) -> Json:
    """The spec as JSON, with a time to live of at least `ttl`.

    The conversion then outlasts its download, and goes by itself should whoever waits for it be killed.
    """
    return as_json(spec) | {"ttlSecondsAfterFinished": max(spec.ttl_seconds_after_finished or 0, ttl)}


@dataclass(frozen=True)
class RelayClient:
    # Takes a method, a path at the relay, and `data`.
    request: Callable[..., AbstractAsyncContextManager[aiohttp.ClientResponse]]

    async def upload(self, conversion: Conversion, document: Document) -> None:
        async with self._exchange("PUT", conversion, "upload", document):
            pass

    @asynccontextmanager
    async def download(self, conversion: Conversion) -> AsyncIterator[AsyncIterator[bytes]]:
        async with self._exchange("GET", conversion, "pdf") as response:
            yield response.content.iter_chunked(BLOCK)

    @asynccontextmanager
    async def _exchange(
        self, method: str, conversion: Conversion, file: str, data: Document | None = None
    ) -> AsyncIterator[aiohttp.ClientResponse]:
        async with self.request(
            method, f"/{conversion.namespace}/{conversion.name}/{file}", data
        ) as response:
            if response.ok:
                yield response
                return
            answer = await response.json() if response.content_type.endswith("json") else {}
            if "detail" in answer:
                raise ProblemError(answer["reason"], answer["detail"])
            # Not the relay's own answer, but that of the API server on the way to it.
            cause = answer.get("message", response.reason)
            raise ProblemError.with_code(response.status, f"the operator cannot be reached: {cause}")
