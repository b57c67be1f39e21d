"""Answers the browser's requests from the loader, so that each is checked, counted and fetched once.

It listens on the browser itself. Playwright's routes would miss redirects and shared workers.
"""

import asyncio
import contextlib
import threading
import time
from base64 import b64decode, b64encode
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

from playwright.async_api import CDPSession, Error
from w3lib.encoding import to_unicode

from pagebinder.contract.errors import ConversionError, Reason
from pagebinder.network import urls
from pagebinder.source import media
from pagebinder.source.download import Download, LoadError
from pagebinder.source.loader import Loader, raise_for_status
from pagebinder.source.original import Original
from pagebinder.source.scripts.journal import Journal
from pagebinder.source.scripts.private_files import PrivateFiles

# A body crosses to Chromium as one message of at most 100 MiB, in base64.
LARGEST_BODY = 72 * 1024 * 1024
_CONCURRENT_REQUESTS = 24
_STATIC_TYPES = ("Stylesheet", "Image", "Font", "Script")
# These describe the bytes as they travelled.
_TRANSPORT_HEADERS = ("connection", "content-encoding", "content-length", "transfer-encoding", "alt-svc")
_KEPT_DOCUMENT_HEADERS = ("content-security-policy", "referrer-policy", "last-modified")

Answer = tuple[int, list[tuple[str, str]], bytes]


class Relay:
    def __init__(
        self, session: CDPSession, loader: Loader, original: Original, journal: Journal, private: PrivateFiles
    ) -> None:
        self._private = private
        self._session = session
        self._loader = loader
        self._original = original
        self._journal = journal
        self._has_served_original = False
        self._slots = asyncio.Semaphore(_CONCURRENT_REQUESTS)
        # Requests whose chain of redirects has been outside the source's origin.
        self._anonymous: set[str] = set()
        self._last_answer = time.monotonic()
        self.pending: dict[str, str] = {}

    async def start(self) -> None:
        self._session.on("Fetch.requestPaused", self._on_request)
        await self._session.send("Fetch.enable")

    def quiet_seconds(self) -> float:
        return 0 if self.pending else time.monotonic() - self._last_answer

    async def _on_request(self, event: dict[str, Any]) -> None:
        request_id, url = event["requestId"], event["request"]["url"]
        is_foreign = urls.origin(url) != self._loader.credentials.origin
        if is_foreign or event.get("redirectedRequestId") in self._anonymous:
            self._anonymous.add(request_id)
        self.pending[request_id] = url
        try:
            command, parameters = await self._decide(event)
            with contextlib.suppress(Error):  # the page has moved on, or is closing
                await self._session.send(command, {"requestId": request_id, **parameters})
        finally:
            del self.pending[request_id]
            self._last_answer = time.monotonic()

    async def _decide(self, event: dict[str, Any]) -> tuple[str, dict[str, Any]]:
        request, kind = event["request"], event["resourceType"]
        headers = {name.lower(): value for name, value in request["headers"].items()}
        anonymous = event["requestId"] in self._anonymous
        if kind in ("Media", "Ping", "CSPViolationReport", "Prefetch"):
            return "Fetch.failRequest", {"errorReason": "Aborted"}
        if headers.get("accept") == "text/event-stream" and request["method"] == "GET":
            # It never ends, so it goes out through the guard's proxy.
            headers |= {} if anonymous else self._loader.credentials.headers
            return "Fetch.continueRequest", {"headers": _entries(list(headers.items()))}
        try:
            async with self._slots:
                status, answer_headers, body = await _in_thread(
                    lambda: self._answer(event, headers, anonymous)
                )
        except LoadError as error:
            self._journal.failed(request["url"], kind, error)
            return "Fetch.failRequest", {"errorReason": "Failed"}
        except Exception as error:  # a callback has no caller to raise it to
            self._journal.abort(error)
            return "Fetch.failRequest", {"errorReason": "Failed"}
        return "Fetch.fulfillRequest", {
            "responseCode": status,
            "responsePhrase": "OK" if status == 200 else "Status",
            "responseHeaders": _entries(answer_headers),
            "body": b64encode(body).decode(),
        }

    def _answer(self, event: dict[str, Any], headers: dict[str, str], anonymous: bool) -> Answer:
        request, kind = event["request"], event["resourceType"]
        url = request["url"]
        if kind == "Document" and request["method"] == "GET" and self._is_original(url):
            self._has_served_original = True
            kept = [header for header in self._original.headers if header[0] in _KEPT_DOCUMENT_HEADERS]
            body = self._original.text.encode(errors="replace")
            if len(body) > LARGEST_BODY:
                raise ConversionError(
                    Reason.SOURCE_TOO_LARGE,
                    f"{self._original.name} has scripts and is over {LARGEST_BODY >> 20} MiB, which is too "
                    "large to run them in: remove them, or set engine to WeasyPrint",
                )
            return 200, [("content-type", "text/html; charset=utf-8"), *kept], body
        if picture := self._private.picture(url, kind, headers):
            return self._as_the_browser_needs(picture, kind)
        download = self._loader.step(
            url,
            anonymous=anonymous,
            method=request["method"],
            browser_headers={name: value for name, value in headers.items() if not name.startswith("if-")},
            body=b"".join(b64decode(part.get("bytes", "")) for part in request.get("postDataEntries", ())),
            fresh=kind not in _STATIC_TYPES,
        )
        if download.path.stat().st_size > LARGEST_BODY:
            raise LoadError(f"is over {LARGEST_BODY >> 20} MiB, which is too large to hand to a script")
        try:
            if not download.redirect and request["method"] != "OPTIONS":
                raise_for_status(download)
            self._journal.succeeded(url)
        except LoadError as error:
            self._journal.failed(url, kind, error)
        return self._as_the_browser_needs(self._private.hand_over(download, kind), kind)

    def _is_original(self, url: str) -> bool:
        """Whether to answer with the document as it was fetched.

        A served page that reloads itself, say after setting a cookie, expects a new answer.
        """
        is_reload = self._has_served_original and self._original.requested_url is not None
        return urls.key(url) == urls.key(self._original.url) and not is_reload

    def _as_the_browser_needs(self, download: Download, kind: str) -> Answer:
        body = b"" if download.redirect else download.path.read_bytes()
        media_type = download.header("content-type") or "text/plain"
        if download.status == 200 and download.media_type != media.HTML:
            charset = "".join(media_type.partition(";")[1:])
            if kind == "Stylesheet":
                media_type = "text/css" + charset
            elif kind == "Image":
                media_type = media.sniff(download) or media_type
            elif kind == "Script" and not charset and not self._original.encoding.startswith("utf"):
                # A script is in its document's encoding, and the browser was given that as UTF-8.
                body = to_unicode(body, self._original.encoding).encode()
        kept = [
            header for header in download.headers if header[0] not in (*_TRANSPORT_HEADERS, "content-type")
        ]
        return download.status, [*kept, ("content-type", media_type)], body


def _entries(headers: list[tuple[str, str]]) -> list[dict[str, str]]:
    return [{"name": name, "value": value} for name, value in headers]


async def _in_thread(work: Callable[[], Answer]) -> Answer:
    """Unlike an executor's, this thread does not hold up the exit while a server stays silent."""
    future: Future[Answer] = Future()
    future.set_running_or_notify_cancel()

    def run() -> None:
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return await asyncio.wrap_future(future)
