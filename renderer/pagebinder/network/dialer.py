"""The one place where a connection is made: resolve, check, and dial the address that was checked."""

from base64 import b64encode
from collections.abc import Iterable
from typing import Any
from urllib.parse import unquote, urlsplit

import httpcore

from pagebinder.contract.network_policy import Address, Resolver, resolve
from pagebinder.contract.settings import Settings


class Dialer(httpcore.SyncBackend):
    def __init__(self, settings: Settings, resolver: Resolver = resolve) -> None:
        self._settings = settings
        self._resolver = resolver

    def connect_tcp(
        self,
        host: str,
        port: int,
        timeout: float | None = None,
        local_address: str | None = None,
        socket_options: Iterable[Any] | None = None,
    ) -> httpcore.NetworkStream:
        try:
            *others, last = self._settings.policy.addresses(host, port, self._resolver)
        except (OSError, UnicodeError, OverflowError) as error:
            raise httpcore.ConnectError(f"the name {host} could not be resolved") from error
        for address in others:
            try:
                return self._dial(host, address, port, timeout)
            except (httpcore.ConnectError, httpcore.ConnectTimeout):
                continue
        return self._dial(host, last, port, timeout)

    def _dial(self, host: str, address: Address, port: int, timeout: float | None) -> httpcore.NetworkStream:
        proxy = self._settings.proxy
        if proxy and not any(rule.matches(host, port, address) for rule in self._settings.no_proxy):
            return _tunnel(proxy, address, port, timeout)
        return super().connect_tcp(str(address), port, timeout)


def _tunnel(proxy: str, address: Address, port: int, timeout: float | None) -> httpcore.NetworkStream:
    """Connects through the administrator's proxy.

    Plain HTTP is tunnelled too: given a name, the proxy would resolve it a second time.
    """
    via = urlsplit(proxy)
    target = f"[{address}]:{port}" if address.version == 6 else f"{address}:{port}"
    headers = [("Host", target)]
    if via.username:
        login = f"{unquote(via.username)}:{unquote(via.password or '')}"
        headers.append(("Proxy-Authorization", f"Basic {b64encode(login.encode()).decode()}"))
    url = httpcore.URL(scheme="http", host=via.hostname or "", port=via.port or 80, target=target)
    timeouts = dict.fromkeys(("connect", "read", "write"), timeout)
    request = httpcore.Request("CONNECT", url, headers=headers, extensions={"timeout": timeouts})
    connection = httpcore.HTTPConnection(url.origin)
    try:
        response = connection.handle_request(request)
    except (httpcore.NetworkError, httpcore.TimeoutException, httpcore.ProtocolError) as error:
        raise httpcore.ConnectError(f"the outbound proxy could not be reached: {error}") from error
    if response.status != 200:
        connection.close()
        raise httpcore.ConnectError(f"the outbound proxy answered {response.status} to CONNECT {target}")
    stream: httpcore.NetworkStream = response.extensions["network_stream"]
    return stream
