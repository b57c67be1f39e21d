"""The printing browser's proxy, which serves the document's own files and leads nowhere else.

Through Playwright's driver a file is copied and encoded several times, which takes longer than printing it.
"""

import secrets
import threading
from collections.abc import Callable
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from socketserver import ThreadingTCPServer
from typing import NamedTuple

_KEY_HEADER = "X-Pagebinder-Key"


class Reply(NamedTuple):
    body: Path | bytes
    headers: dict[str, str]
    status: int = HTTPStatus.OK


class FileServer(ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 64

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        # Any user of the machine can connect, and only the browser has this.
        self.headers = {_KEY_HEADER: secrets.token_hex()}
        self.reply_to: Callable[[str], Reply] = lambda _: Reply(b"", {}, HTTPStatus.NOT_FOUND)
        threading.Thread(target=self.serve_forever, daemon=True).start()


class _Handler(BaseHTTPRequestHandler):
    server: FileServer
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self) -> None:
        with suppress(ConnectionError):
            super().handle()

    def do_GET(self) -> None:
        key = self.headers.get(_KEY_HEADER, "").encode(errors="replace")
        if not secrets.compare_digest(key, self.server.headers[_KEY_HEADER].encode()):
            self.send_error(HTTPStatus.FORBIDDEN)
            return
        body, headers, status = self.server.reply_to(self.path)
        self.send_response_only(status)
        size = body.stat().st_size if isinstance(body, Path) else len(body)
        for name, value in {**headers, "Content-Length": str(size), "Cache-Control": "no-store"}.items():
            self.send_header(name, value)
        self.end_headers()
        if isinstance(body, Path):
            with body.open("rb") as file:
                self.connection.sendfile(file)
        else:
            self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        """Logs nothing, since a request line names the document's files."""
