"""A proxy on loopback that is the browser's only way out, so that the policy covers all it can do."""

import contextlib
import selectors
import socket
import threading
from collections.abc import Iterator
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import httpcore

from pagebinder.contract.errors import ConversionError
from pagebinder.network.dialer import Dialer

_CONNECT_SECONDS = 10
_IDLE_SECONDS = 300


class GuardProxy(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self, dialer: Dialer) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.dialer = dialer
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        # Why a host was refused.
        self.refusals: dict[str, str] = {}

    def server_bind(self) -> None:
        # HTTPServer would look up this machine's name.
        self.socket.bind(self.server_address)
        self.server_address = self.socket.getsockname()


@contextlib.contextmanager
def guard_proxy(dialer: Dialer) -> Iterator[GuardProxy]:
    with GuardProxy(dialer) as proxy:
        threading.Thread(target=proxy.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield proxy
        finally:
            proxy.shutdown()


class _Handler(BaseHTTPRequestHandler):
    server: GuardProxy
    # What follows the headers must stay on the socket, to be passed on.
    rbufsize = 0

    def do_CONNECT(self) -> None:
        with contextlib.suppress(OSError):
            if upstream := self._dial(f"//{self.path}"):
                with upstream:
                    self.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
                    _splice(self.connection, upstream)

    def do_GET(self) -> None:
        """Passes an event stream on. The browser's other requests are answered before they leave."""
        with contextlib.suppress(OSError):
            if upstream := self._dial(self.path):
                target = urlsplit(self.path)._replace(scheme="", netloc="").geturl() or "/"
                headers = [f"{name}: {value}" for name, value in self.headers.items() if not _is_hop(name)]
                # One request per connection, or the next, for another host, would follow this one.
                lines = [f"GET {target} HTTP/1.1", *headers, "Connection: close", "", ""]
                with upstream:
                    upstream.sendall("\r\n".join(lines).encode("latin-1"))
                    _splice(self.connection, upstream, both_ways=False)

    def _dial(self, url: str) -> socket.socket | None:
        host = ""
        try:
            parts = urlsplit(url)
            host = parts.hostname or ""
            stream = self.server.dialer.connect_tcp(host, parts.port or 80, _CONNECT_SECONDS)
        except ConversionError as refusal:
            self.server.refusals[host] = refusal.message
            self.send_error(HTTPStatus.FORBIDDEN)
        except (httpcore.NetworkError, httpcore.TimeoutException, ValueError):
            self.send_error(HTTPStatus.BAD_GATEWAY)
        else:
            upstream: socket.socket = stream.get_extra_info("socket")
            return upstream
        return None

    def log_message(self, format: str, *args: object) -> None:
        """Logs nothing, since a request line may hold a signed URL."""


def _is_hop(header: str) -> bool:
    return header.lower() == "connection" or header.lower().startswith("proxy-")


def _splice(browser: socket.socket, upstream: socket.socket, both_ways: bool = True) -> None:
    with selectors.DefaultSelector() as selector:
        selector.register(upstream, selectors.EVENT_READ, (upstream, browser))
        selector.register(browser, selectors.EVENT_READ, (browser, upstream if both_ways else None))
        while ready := selector.select(_IDLE_SECONDS):
            for key, _ in ready:
                sender, receiver = key.data
                if not (data := sender.recv(1 << 16)) or receiver is None:
                    return
                receiver.sendall(data)
