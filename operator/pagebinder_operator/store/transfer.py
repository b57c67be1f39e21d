"""Moves objects through signed URLs, whose text must reach no message."""

import hashlib
import ssl
from base64 import b64encode
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from http import HTTPStatus
from typing import Any

import httpx

from pagebinder.contract.errors import ConversionError, Reason
from pagebinder.contract.settings import Limit, Settings
from pagebinder.network.client import TIMEOUT, tls_context
from pagebinder_operator.store.answers import read_fault

BLOCK = 1024 * 1024
_MAX_FAULT_BYTES = 16 * 1024


class RefusalError(ConversionError):
    """The store answers, and would answer the same URL in the same way again."""

    status = 0
    # S3's name for the error, if the answer had one.
    code = ""

    @property
    def is_unsupported(self) -> bool:
        """Whether the store has no such request at all."""
        statuses = (HTTPStatus.METHOD_NOT_ALLOWED, HTTPStatus.NOT_IMPLEMENTED)
        return self.status in statuses or self.code == "NotImplemented"


class MissingObjectError(RefusalError):
    """The store answers, and has no such object."""


def largest_source(settings: Settings) -> Limit:
    """The limit on a source, which may be a zip with assets. `plan` holds the document to its own limit."""
    return max(settings.limits.asset_bytes, settings.limits.source_bytes, key=lambda limit: limit.value)


def direct_client(settings: Settings, endpoint: str) -> httpx.Client:
    """An unguarded client for the operator's own store, which the administrator chose."""
    # Loading the authorities takes a noticeable share of a small Job.
    context = (
        tls_context(settings) if endpoint.startswith("https:") else ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    )
    return httpx.Client(
        verify=context,
        timeout=TIMEOUT,
        trust_env=False,
        headers={"Accept-Encoding": "identity"},
        # The callers' threads are bounded, and slow downloads must not take the connections of the rest.
        limits=httpx.Limits(max_connections=None, max_keepalive_connections=20),
    )


def content_headers(blocks: Iterable[bytes], *observers: Callable[[bytes], None]) -> dict[str, str]:
    """The length of a body, and the checksum without which a bucket with Object Lock refuses it.

    The `observers` see each block too, which spares them a reading of their own.
    """
    size, checksum = 0, hashlib.md5(usedforsecurity=False)
    for block in blocks:
        size += len(block)
        for observe in (checksum.update, *observers):
            observe(block)
    return {"Content-Length": str(size), "Content-MD5": b64encode(checksum.digest()).decode()}


@contextmanager
def exchange(client: httpx.Client, method: str, url: str, **options: Any) -> Iterator[httpx.Response]:
    """Makes a request and yields its streaming response. Every fault is a StorageUnavailable.

    A `content` of bytes is sent with its checksum.
    """
    address = httpx.URL(url)
    store = f"the store at {address.scheme}://{address.netloc.decode()}"
    if isinstance(content := options.get("content"), bytes):
        options["headers"] = content_headers([content]) | options.get("headers", {})
    try:
        with client.stream(method, url, **options) as response:
            if not response.is_success:
                raise _error(response, store)
            yield response
    except httpx.TransportError as error:
        cause = str(error) or type(error).__name__
        raise ConversionError(Reason.STORAGE_UNAVAILABLE, f"{store} does not answer: {cause}", True) from None


def _error(response: httpx.Response, store: str) -> ConversionError:
    status, request = response.status_code, response.request
    code, explanation = read_fault(next(response.iter_raw(_MAX_FAULT_BYTES), b""))
    name = code or httpx.codes.get_reason_phrase(status)
    message = f"{store} answered {status} {name} to {request.method} {request.url.path}"
    if explanation:
        message += f": {explanation}"
    region = response.headers.get("x-amz-bucket-region", "")
    if region and status in (HTTPStatus.MOVED_PERMANENTLY, HTTPStatus.BAD_REQUEST):
        message += f" (the bucket is in the region {region[:60]})"

    is_busy = status in (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS) or code == "RequestTimeout"
    if is_busy or (response.is_server_error and status != HTTPStatus.NOT_IMPLEMENTED):
        return ConversionError(Reason.STORAGE_UNAVAILABLE, message, True)
    is_missing = status == HTTPStatus.NOT_FOUND and request.method in ("GET", "HEAD")
    error = (MissingObjectError if is_missing else RefusalError)(Reason.STORAGE_UNAVAILABLE, message, True)
    error.status, error.code = status, code
    return error
