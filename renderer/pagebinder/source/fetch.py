"""One HTTP exchange through the guard: retried if the fault may pass, and bounded in size and time."""

import ssl
import threading
import time
import zlib
from collections.abc import Iterator
from http.cookiejar import Cookie
from pathlib import Path

import httpx

from pagebinder.contract.errors import ConversionError, Reason
from pagebinder.contract.settings import Settings
from pagebinder.network import urls
from pagebinder.network.client import guarded_client
from pagebinder.source.download import Budget, Download, LoadError, store

_PAUSES = (0.2, 0.6, 1.5)
_LONGEST_RETRY_AFTER = 15
# httpx times each read, so a server that drips would never time out.
_LONGEST_BODY_SECONDS = 600
_PIECE = 1 << 18
_OWN_HEADERS = {"accept": "text/html,text/css,image/*,*/*;q=0.8", "user-agent": "Mozilla/5.0 pagebinder"}


def may_pass(status: int) -> bool:
    return status in (408, 429) or (status >= 500 and status != 501)


class Fetcher:
    def __init__(self, settings: Settings, scratch: Path) -> None:
        self._client = guarded_client(settings)
        self._scratch = scratch
        self._closed = threading.Event()
        # A thousand images on a dead host must not each wait for it.
        self._dead: dict[str | None, LoadError] = {}

    def close(self) -> None:
        self._closed.set()
        self._client.close()

    @property
    def cookies(self) -> list[Cookie]:
        return list(self._client.cookies.jar)

    def exchange(
        self,
        url: str,
        budget: Budget,
        secret_headers: dict[str, str],
        *,
        method: str = "GET",
        browser_headers: dict[str, str] | None = None,
        body: bytes | None = None,
    ) -> Download:
        """Follows no redirect, and returns error pages like any other."""
        request = self._request(method, url, secret_headers, browser_headers, body)
        for pause in _PAUSES if method in ("GET", "HEAD") else ():
            try:
                download = self._send(request, url, budget)
                if not may_pass(download.status):
                    return download
                asked = download.header("retry-after") or ""
                pause = min(int(asked), _LONGEST_RETRY_AFTER) if asked.isdecimal() else pause
            except LoadError as error:
                if not error.transient or urls.origin(url) in self._dead:
                    raise
            if self._closed.wait(pause):
                break
        try:
            return self._send(request, url, budget)
        except LoadError as error:
            if method == "GET" and isinstance(error.__cause__, httpx.ConnectError | httpx.ConnectTimeout):
                self._dead[urls.origin(url)] = error
            raise

    def _request(
        self,
        method: str,
        url: str,
        secret_headers: dict[str, str],
        browser_headers: dict[str, str] | None,
        body: bytes | None,
    ) -> httpx.Request:
        try:
            request = httpx.Request(method, url, content=body, extensions={"timeout": self._timeouts})
        except (httpx.InvalidURL, ValueError):
            raise LoadError("is not a valid URL") from None
        if browser_headers is None:
            self._client.cookies.set_cookie_header(request)
        headers = {**request.headers, **(browser_headers or _OWN_HEADERS), "accept-encoding": "gzip"}
        cookies = [cookie for cookie in (secret_headers.get("cookie"), headers.get("cookie")) if cookie]
        headers |= secret_headers | ({"cookie": "; ".join(cookies)} if cookies else {})
        request.headers = httpx.Headers(headers, encoding="utf-8")
        return request

    @property
    def _timeouts(self) -> dict[str, float | None]:
        return self._client.timeout.as_dict()

    def _send(self, request: httpx.Request, url: str, budget: Budget) -> Download:
        if self._closed.is_set():
            raise LoadError("was no longer needed")
        if dead := self._dead.get(urls.origin(url)):
            raise LoadError(dead.cause, transient=dead.transient)
        try:
            response = self._client.send(request, stream=True)
            try:
                length = response.headers.get("content-length", "")
                path = store(self._body(response), self._scratch, budget, int(length or 0))
            finally:
                response.close()
        except ConversionError as error:
            if error.reason is Reason.ADDRESS_BLOCKED:
                raise LoadError(f"was refused: {error.message}", blocked=True) from None
            raise
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise _explained(error) from error
        except zlib.error:
            raise LoadError("was sent with damaged compression") from None
        return Download(url, path, response.headers.multi_items(), response.status_code)

    def _body(self, response: httpx.Response) -> Iterator[bytes]:
        """Yields the body in pieces of bounded size. httpx would inflate a whole bomb in one piece."""
        coding = response.headers.get("content-encoding", "").strip().lower()
        compressed = coding in ("gzip", "x-gzip", "deflate")
        if not compressed and any(name in coding for name in ("gzip", "deflate", "br", "zstd", "compress")):
            raise LoadError(f"was sent with Content-Encoding {coding[:40]!r}, though only gzip was asked for")
        inflater = zlib.decompressobj(zlib.MAX_WBITS | 32)
        deadline = time.monotonic() + _LONGEST_BODY_SECONDS
        for data in response.iter_raw():
            if self._closed.is_set() or time.monotonic() > deadline:
                raise LoadError(f"took more than {_LONGEST_BODY_SECONDS} s to arrive")
            if not compressed:
                yield data
                continue
            while data:
                if inflater.eof:
                    inflater = zlib.decompressobj(zlib.MAX_WBITS | 32)
                yield inflater.decompress(data, _PIECE)
                data = inflater.unused_data if inflater.eof else inflater.unconsumed_tail
        if compressed and response.num_bytes_downloaded:
            yield inflater.flush()
            if not inflater.eof:
                raise LoadError("was cut short", transient=True)


def _explained(error: Exception) -> LoadError:
    cause: BaseException | None = error
    while cause and not isinstance(cause, ssl.SSLCertVerificationError):
        cause = cause.__cause__ or cause.__context__
    if isinstance(cause, ssl.SSLCertVerificationError):
        return LoadError(
            f"has a certificate that is not trusted ({cause.verify_message}). A private authority goes in "
            "the chart value network.caBundle, or PAGEBINDER_CA_BUNDLE"
        )
    if isinstance(error, httpx.TimeoutException):
        return LoadError("did not answer in time", transient=True)
    if isinstance(error, httpx.NetworkError):
        return LoadError(f"could not be reached: {error}", transient=True)
    # A protocol error quotes what was sent or received, which may be a secret.
    return LoadError("did not send a whole, valid answer", transient=True)
