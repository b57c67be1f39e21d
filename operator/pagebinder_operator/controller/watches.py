"""kopf keeps the watches open. Its handlers only pass on what they see."""

import ssl
from collections.abc import Callable
from http import HTTPStatus
from typing import Any

import aiohttp
import kopf

from pagebinder_operator.controller.loop import Loop, until_it_works
from pagebinder_operator.kube.client import PAGE_SIZE, ApiError, Kube, cluster_configuration
from pagebinder_operator.kube.kinds import CONVERSIONS, JOBS, PODS, SCHEDULES, Kind
from pagebinder_operator.resources import names


async def watch(loop: Loop) -> None:
    """Runs the watches until the process is asked to stop."""
    # kopf looks the kinds up only once, and silently passes over one that is not there.
    await until_it_works(lambda: _require_kinds(loop.context.kube), "watch")
    registry, settings = kopf.OperatorRegistry(), kopf.OperatorSettings()
    # Change handlers would copy each spec, inline HTML included, into an annotation of limited size.
    for kind in (CONVERSIONS, SCHEDULES, JOBS, PODS):
        kopf.on.event(kind.api_version, kind.plural, id=kind.plural, registry=registry)(_handler(loop, kind))
        if kind in (JOBS, PODS):
            settings.watching.label_selectors[kind.api_version, kind.plural] = names.STAGE_LABEL
    kopf.on.login(registry=registry)(_login)

    settings.posting.enabled = False
    settings.scanning.disabled = True
    # kopf holds each object, inline HTML and all, for this long after its last event.
    settings.queueing.idle_timeout = 0.2
    settings.watching.chunk_size = PAGE_SIZE
    settings.watching.connect_timeout = 10
    # Short at first, so that watches are back soon after the API server is. Then for days, because kopf
    # stops at their end, and a listed namespace that is gone answers 403 until the chart is upgraded.
    settings.networking.error_backoffs = [1, 2, *[3] * 100, *[30] * 10_000]
    settings.watching.reconnect_backoff = 1
    namespaces = loop.context.config.watch_namespaces
    await kopf.operator(
        registry=registry,
        settings=settings,
        standalone=True,
        clusterwide=not namespaces,
        namespaces=namespaces,
    )


def _handler(loop: Loop, kind: Kind) -> Callable[..., Any]:
    async def observe(event: Any, **_: Any) -> None:
        loop.observe(kind, event["object"], deleted=event["type"] == "DELETED")

    return observe


async def _require_kinds(kube: Kube) -> None:
    """Raises unless the API server announces both of our kinds, where kopf will look for them."""
    groups = (await kube.request("GET", "/apis"))["groups"]
    served = set()
    if any(group["name"] == names.GROUP for group in groups):
        resources = (await kube.request("GET", f"/apis/{names.API_VERSION}"))["resources"]
        served = {resource["name"] for resource in resources}
    for kind in (CONVERSIONS, SCHEDULES):
        if kind.plural not in served:
            message = f"the CRD {kind.plural}.{names.GROUP} is not installed (chart value crds.install)"
            raise ApiError(HTTPStatus.NOT_FOUND, message)


async def _login(**_: Any) -> kopf.AiohttpSession:
    """Gives kopf a session that logs itself in.

    On a 401 kopf would close its session, which can crash the other watches, and refuse the same token next.
    """
    configuration = cluster_configuration()
    tls = ssl.create_default_context(cafile=configuration.ssl_ca_cert)
    connector = aiohttp.TCPConnector(limit=0, ssl=tls)
    session = aiohttp.ClientSession(connector=connector, middlewares=[_with_token])
    return kopf.AiohttpSession(aiohttp_session=session, server=configuration.host)


async def _with_token(
    request: aiohttp.ClientRequest, send: aiohttp.ClientHandlerType
) -> aiohttp.ClientResponse:
    """Sends a request with the pod's present token. An API server that is starting may refuse a good one."""
    request.headers["Authorization"] = cluster_configuration().api_key["BearerToken"]
    response = await send(request)
    if response.status == HTTPStatus.UNAUTHORIZED:
        response.close()
        # As an error of the connection, kopf tries it again after a pause.
        raise aiohttp.ClientConnectionError("the API server answered 401 to the pod's token")
    return response
