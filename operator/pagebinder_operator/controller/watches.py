"""kopf keeps the watches open. Its handlers only pass on what they see."""

from collections.abc import Callable
from typing import Any

import kopf

from pagebinder_operator.controller.loop import Loop
from pagebinder_operator.kube.client import PAGE_SIZE, cluster_configuration
from pagebinder_operator.kube.kinds import CONVERSIONS, JOBS, PODS, SCHEDULES, Kind
from pagebinder_operator.resources import names


async def watch(loop: Loop) -> None:
    """Runs the watches until the process is asked to stop."""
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


async def _login(**_: Any) -> kopf.ConnectionInfo:
    """Gives kopf the pod's credentials. It is called again whenever the token has expired."""
    configuration = cluster_configuration()
    scheme, _space, token = configuration.api_key["BearerToken"].partition(" ")
    return kopf.ConnectionInfo(
        server=configuration.host, ca_path=configuration.ssl_ca_cert, scheme=scheme.title(), token=token
    )
