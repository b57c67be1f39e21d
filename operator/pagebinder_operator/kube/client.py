"""The few calls that are made to the API server, on plain JSON."""

import json
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from http import HTTPStatus
from typing import Any

import aiohttp
from kubernetes.aio.client import ApiClient, Configuration
from kubernetes.aio.client.api_client import RequestSerialized
from kubernetes.aio.config import load_incluster_config

from pagebinder_operator.kube.kinds import (
    Kind,
)
from pagebinder_operator.resources.base import Json

REQUEST_SECONDS = 30
# A resource with inline HTML may weigh a megabyte.
PAGE_SIZE = 50
# A dead connection would look like a quiet watch for ever.
WATCH_SECONDS = 600
MAX_CAUSE = 500
OBJECT_NAME = re.compile(r"[a-z0-9][a-z0-9.-]*")


class ApiError(Exception):
    """A refusal, or with no `status` no answer at all."""

    def __init__(self, status: int | None, message: str) -> None:
        super().__init__(message)
        self.status = status

    @property
    def is_forbidden(self) -> bool:
        return self.status == HTTPStatus.FORBIDDEN

    @property
    def is_rejection(self) -> bool:
        """Whether a quota, a policy or a schema turned an object down."""
        return self.status in (HTTPStatus.FORBIDDEN, HTTPStatus.UNPROCESSABLE_ENTITY, HTTPStatus.BAD_REQUEST)

    @property
    def is_transient(self) -> bool:
        if self.status is None:
            return True
        return self.status == HTTPStatus.TOO_MANY_REQUESTS or self.status >= HTTPStatus.INTERNAL_SERVER_ERROR


def direct_configuration(**session: Any) -> Configuration:
    """A configuration that ignores HTTPS_PROXY and its like, which clusters inject into every pod."""
    configuration = Configuration()
    configuration.client_session_kwargs = {"trust_env": False, **session}
    return configuration


def cluster_configuration() -> Configuration:
    configuration = direct_configuration()
    load_incluster_config(configuration)
    return configuration


class Kube:
    """Calls the API server with plain JSON. Typed calls would build models that nothing here reads."""

    def __init__(self, client: ApiClient, token: str | None = None) -> None:
        self._client = client
        self._token = token
        # The API server's time in its latest answer. A laptop's own clock may be far off.
        self.answered_at = datetime.now(UTC)

    def with_token(self, token: str) -> "Kube":
        """A client with the rights of that token's owner, and none of ours."""
        return Kube(self._client, token)

    async def get(self, kind: Kind, namespace: str, name: str) -> Json | None:
        # Users choose these names, and one with a slash would lead to another namespace's object.
        if not (OBJECT_NAME.fullmatch(name) and OBJECT_NAME.fullmatch(namespace)):
            return None
        return await self._unless(HTTPStatus.NOT_FOUND, "GET", kind.path(namespace, name))

    async def each(self, kind: Kind, namespace: str | None, **selectors: str) -> AsyncIterator[Json]:
        query = {**selectors, "limit": str(PAGE_SIZE)}
        while True:
            page = await self.request("GET", kind.path(namespace), query=query)
            for item in page["items"]:
                yield item
            if not (token := page["metadata"].get("continue")):
                return
            query["continue"] = token

    async def watch(self, kind: Kind, namespace: str | None) -> AsyncIterator[tuple[str, Json]]:
        """Yields all objects that exist, as ADDED, and then each change, until the API server ends it."""
        # Version 0 starts from the API server's cache at once. Without it, the watch fails while that lags.
        path = f"{kind.path(namespace)}?watch=true&resourceVersion=0&timeoutSeconds={WATCH_SECONDS}"
        async with self.stream("GET", path) as response:
            if not response.ok:
                raise ApiError(response.status, f"watching {kind.plural}: {response.reason}")
            async for line in response.content:
                event = json.loads(line)
                if event["type"] == "ERROR":
                    raise ApiError(event["object"].get("code"), event["object"].get("message", ""))
                yield event["type"], event["object"]

    async def count(self, kind: Kind, namespace: str | None) -> int:
        page = await self.request("GET", kind.path(namespace), query={"limit": "1"})
        return len(page["items"]) + int(page["metadata"].get("remainingItemCount", 0))

    async def create(self, kind: Kind, namespace: str, body: Json) -> Json | None:
        """Creates an object and returns it, or None if it exists already."""
        return await self._unless(HTTPStatus.CONFLICT, "POST", kind.path(namespace), body)

    async def patch(self, kind: Kind, namespace: str, name: str, patch: Json) -> Json:
        path = kind.path(namespace, name)
        return await self.request("PATCH", path, patch, content_type="application/merge-patch+json")

    async def put_status(self, kind: Kind, read: Json, status: Json) -> Json:
        """Replaces a status without sending the spec. Refused if the object has changed since `read`."""
        metadata = {field: read["metadata"][field] for field in ("namespace", "name", "resourceVersion")}
        body = {
            "apiVersion": read["apiVersion"],
            "kind": read["kind"],
            "metadata": metadata,
            "status": status,
        }
        return await self.request("PUT", f"{kind.path(metadata['namespace'], metadata['name'])}/status", body)

    async def delete(self, kind: Kind, namespace: str, name: str, **preconditions: str) -> None:
        # Without a policy, a Job's pods would be left running.
        options = {"propagationPolicy": "Background", "preconditions": preconditions}
        await self._unless(HTTPStatus.NOT_FOUND, "DELETE", kind.path(namespace, name), options)

    async def request(
        self,
        method: str,
        path: str,
        body: Any = None,
        *,
        query: dict[str, str] | None = None,
        content_type: str = "application/json",
    ) -> Json:
        headers = {"Accept": "application/json", "Content-Type": content_type}
        request = await self._prepare(method, path, headers, query, body)
        try:
            response = await self._client.call_api(*request, _request_timeout=REQUEST_SECONDS)
            data = await response.read()
        except (aiohttp.ClientError, TimeoutError) as error:
            raise ApiError(None, f"the API server does not answer: {_cause(error)}") from None
        with suppress(ValueError):
            self.answered_at = parsedate_to_datetime(response.headers.get("Date", ""))
        is_json = response.headers.get("Content-Type", "").startswith("application/json")
        answer: Json = json.loads(data) if is_json else {}
        if response.status >= HTTPStatus.BAD_REQUEST:
            # A proxy on the way, such as kubectl's, answers in plain text.
            is_text = response.headers.get("Content-Type", "").startswith("text/plain")
            cause = data.decode(errors="replace").strip()[:MAX_CAUSE] if is_text else ""
            raise ApiError(
                response.status, answer.get("message", f"{method} {path}: {cause or response.reason}")
            )
        return answer

    @asynccontextmanager
    async def stream(
        self, method: str, path: str, *, headers: dict[str, str] | None = None, data: Any = None
    ) -> AsyncIterator[aiohttp.ClientResponse]:
        """Makes a request whose bodies are streamed. The library's own calls would hold them in memory."""
        _, url, headers, *_ = await self._prepare(method, path, headers or {})
        configuration = self._client.configuration
        timeout = aiohttp.ClientTimeout(connect=REQUEST_SECONDS, sock_read=WATCH_SECONDS + REQUEST_SECONDS)
        connector = (configuration.client_session_kwargs or {}).get("connector")
        try:
            async with (
                # A watch's line is a whole resource.
                aiohttp.ClientSession(
                    connector=connector, connector_owner=not connector, timeout=timeout, read_bufsize=2**22
                ) as session,
                session.request(
                    method,
                    url,
                    headers=headers,
                    data=data,
                    ssl=self._client.rest_client.ssl_context,
                    server_hostname=configuration.tls_server_name,
                ) as response,
            ):
                yield response
        except (aiohttp.ClientError, TimeoutError) as error:
            raise ApiError(None, f"the connection through the API server broke: {_cause(error)}") from None

    async def _prepare(
        self,
        method: str,
        path: str,
        headers: dict[str, str],
        query: dict[str, str] | None = None,
        body: Any = None,
    ) -> RequestSerialized:
        is_ours = self._token is None
        return await self._client.param_serialize(
            method,
            path,
            query_params=list((query or {}).items()),
            header_params={**headers} if is_ours else headers | {"Authorization": f"Bearer {self._token}"},
            body=body,
            auth_settings=["BearerToken"] if is_ours else [],
        )

    async def _unless(self, status: int, method: str, path: str, body: Any = None) -> Json | None:
        """Makes a request, and returns None if it is answered with `status`."""
        try:
            return await self.request(method, path, body)
        except ApiError as error:
            if error.status == status:
                return None
            raise


def _cause(error: Exception) -> str:
    """Words for an error. A timeout has none of its own."""
    return str(error) or ("timed out" if isinstance(error, TimeoutError) else type(error).__name__)
