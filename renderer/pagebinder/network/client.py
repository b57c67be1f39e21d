"""An httpx client that can connect only through the guard."""

import logging
import ssl

import httpcore
import httpx

from pagebinder.contract.network_policy import Resolver, resolve
from pagebinder.contract.settings import Settings
from pagebinder.network.dialer import Dialer

# httpx logs whole URLs at INFO and httpcore whole headers at DEBUG, signatures and cookies included.
logging.getLogger("httpx").setLevel(logging.WARNING)
logging.getLogger("httpcore").setLevel(logging.WARNING)

TIMEOUT = httpx.Timeout(60, connect=10)


class _GuardedTransport(httpx.HTTPTransport):
    def __init__(self, settings: Settings, resolver: Resolver) -> None:
        # httpx has no parameter for the backend. Its constructor is not called, so that no unguarded
        # pool exists to fall back on should this attribute ever be renamed.
        self._pool = httpcore.ConnectionPool(
            ssl_context=tls_context(settings),
            max_connections=None,
            max_keepalive_connections=32,
            keepalive_expiry=5,
            network_backend=Dialer(settings, resolver),
        )


def guarded_client(settings: Settings, *, resolver: Resolver = resolve) -> httpx.Client:
    """Makes a client that connects only where the policy allows.

    A refused address raises ConversionError(AddressBlocked) from the request.
    It follows no redirect. Stream untrusted bodies with `iter_raw`, since `iter_bytes` inflates without
    bound, and avoid `raise_for_status`, whose message holds the whole URL.
    """
    return httpx.Client(
        transport=_GuardedTransport(settings, resolver),
        timeout=TIMEOUT,
        trust_env=False,
        headers={"User-Agent": "pagebinder", "Accept-Encoding": "identity"},
    )


def tls_context(settings: Settings) -> ssl.SSLContext:
    """Trusts the public authorities, and those of the administrator's bundle."""
    context = httpx.create_ssl_context()
    if settings.ca_bundle:
        context.load_verify_locations(cadata=settings.ca_bundle)
    return context
