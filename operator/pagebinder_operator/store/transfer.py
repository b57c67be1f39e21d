"""Moves objects through signed URLs, whose text must reach no message."""

import ssl
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from xml.etree import ElementTree

import httpx

from pagebinder.contract.errors import ConversionError, Reason
from pagebinder.contract.settings import Limit, Settings
from pagebinder.network.client import TIMEOUT, tls_context

BLOCK = 1024 * 1024


class RefusalError(ConversionError):
    """The store answers, and would answer the same URL in the same way again."""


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
        verify=context, timeout=TIMEOUT, trust_env=False, headers={"Accept-Encoding": "identity"}
    )


@contextmanager
def exchange(client: httpx.Client, method: str, url: str, **options: Any) -> Iterator[httpx.Response]:
    """Makes a request and yields its streaming response. Every fault is a transient StorageUnavailable."""
    address = httpx.URL(url)
    store = f"the store at {address.scheme}://{address.netloc.decode()}"
    try:
        with client.stream(method, url, **options) as response:
            if not response.is_success:
                answer = f"{response.status_code} {_error_code(response)}"
                message = f"{store} answered {answer} to {method} {address.path}"
                raise _error_type(response)(Reason.STORAGE_UNAVAILABLE, message, True)
            yield response
    except httpx.TransportError as error:
        cause = str(error) or type(error).__name__
        raise ConversionError(Reason.STORAGE_UNAVAILABLE, f"{store} does not answer: {cause}", True) from None


def _error_type(response: httpx.Response) -> type[ConversionError]:
    if response.status_code == httpx.codes.NOT_FOUND and response.request.method in ("GET", "HEAD"):
        return MissingObjectError
    is_busy = response.status_code in (httpx.codes.REQUEST_TIMEOUT, httpx.codes.TOO_MANY_REQUESTS)
    return RefusalError if response.is_client_error and not is_busy else ConversionError


def _error_code(response: httpx.Response) -> str:
    """Reads S3's error code, and nothing else: the rest of its answer repeats the signature."""
    try:
        code = ElementTree.fromstring(next(response.iter_raw(16 * 1024), b"")).findtext("Code", "")
    except ElementTree.ParseError:
        code = ""
    return code[:60] if code.isalnum() else httpx.codes.get_reason_phrase(response.status_code)
