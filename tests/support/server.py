"""A web server on loopback that records what it is asked.

with Server({"/": "<h1>Hi</h1>", "/old": redirect("/"), "/a.png": png_bytes}) as server:
    server.url("/"), server.requests, server.count("/")
"""

import contextlib
import mimetypes
import ssl
import threading
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit


@dataclass
class Reply:
    """`body` is text, bytes, or an iterator of bytes that is streamed."""

    body: object = b""
    status: int = 200
    headers: dict = field(default_factory=dict)


@dataclass
class Received:
    method: str
    path: str
    query: str
    headers: Message
    body: bytes


def redirect(location, status=302, **headers):
    return Reply(status=status, headers={"Location": location, **headers})


def in_turn(*replies):
    """A route that gives each reply once, and then the last for ever."""
    waiting = list(replies)
    return lambda _request: waiting.pop(0) if len(waiting) > 1 else waiting[0]


class Server:
    """A route is a body, a Reply, or a function from Received to either."""

    def __init__(self, routes=None, *, host="127.0.0.1", certificate=None):
        self.routes = dict(routes or {})
        self.requests = []
        self.connections = 0
        self._http = _HttpServer((host, 0), _Handler)
        self._http.owner = self
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(certificate)
            self._http.socket = context.wrap_socket(self._http.socket, server_side=True)
        self.port = self._http.server_address[1]
        self.origin = f"{'https' if certificate else 'http'}://{host}:{self.port}"

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._http.shutdown()
        self._http.server_close()

    def url(self, path="/"):
        return self.origin + path

    def count(self, path):
        return sum(request.path == path for request in self.requests)


class _HttpServer(ThreadingHTTPServer):
    request_queue_size = 64

    def process_request(self, request, client_address):
        self.owner.connections += 1
        super().process_request(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        # A client that has seen enough hangs up.
        with contextlib.suppress(OSError):
            super().handle()

    def _answer(self):
        server, target = self.server.owner, urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = Received(self.command, unquote(target.path), target.query, self.headers, body)
        server.requests.append(request)
        reply = server.routes.get(request.path, Reply("<h1>Not found</h1>", 404))
        reply = reply(request) if callable(reply) else reply
        reply = reply if isinstance(reply, Reply) else Reply(reply)
        content = reply.body.encode() if isinstance(reply.body, str) else reply.body
        is_whole = isinstance(content, bytes)
        headers = {
            "Content-Type": mimetypes.guess_type(request.path)[0] or "text/html",
            **({"Content-Length": len(content)} if is_whole else {"Connection": "close"}),
            **reply.headers,
        }
        self.send_response(reply.status)
        for name, value in headers.items():
            if value is not None:
                self.send_header(name, str(value))
        self.end_headers()
        for piece in [] if self.command == "HEAD" else [content] if is_whole else content:
            self.wfile.write(piece)

    do_GET = do_HEAD = do_POST = do_PUT = do_DELETE = do_OPTIONS = _answer  # noqa: N815

    def log_message(self, *_):
        pass
