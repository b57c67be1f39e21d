"""Keeps what a script reads from a user's folder on this machine.

As in a browser that opens a file, a page may run the folder's scripts and show its stylesheets, fonts and
pictures. Before it is given anything else from there, its network is shut for good.
"""

import contextlib
import socket
import threading
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import urlsplit

import httpcore

from pagebinder.contract.errors import ConversionError, Reason
from pagebinder.contract.spec import ConversionSpec
from pagebinder.exchange.assets import Assets
from pagebinder.network import urls
from pagebinder.network.dialer import Dialer
from pagebinder.source import markup
from pagebinder.source.bundle import Bundle
from pagebinder.source.collect import Collector
from pagebinder.source.download import Download, LoadError
from pagebinder.source.loader import SHUT_OFF, Loader

# Pictures are served from here, so that the browser itself lets no script read their pixels.
_OTHER_ORIGIN = "http://pictures.pagebinder.localhost"
# By the browser's kind of request: the files that it only runs or shows.
_SHOWN_ONLY = {
    "Script": (".js", ".mjs"),
    "Stylesheet": (".css",),
    "Font": (".woff", ".woff2", ".ttf", ".otf"),
}


class ShutDialer(Dialer):
    """A dialer for WebSockets and event streams, whose connections can all be ended."""

    def __init__(self, loader: Loader) -> None:
        super().__init__(loader.settings)
        self._lock = threading.Lock()
        self._sockets: list[socket.socket] | None = []

    def connect_tcp(self, host: str, *arguments: Any, **options: Any) -> httpcore.NetworkStream:
        refusal = ConversionError(Reason.ADDRESS_BLOCKED, SHUT_OFF)
        # Even looking the name up would tell it to someone.
        if self._sockets is None:
            raise refusal
        stream = super().connect_tcp(host, *arguments, **options)
        with self._lock:
            if self._sockets is None:
                stream.close()
                raise refusal
            self._sockets.append(stream.get_extra_info("socket"))
        return stream

    def shut(self) -> None:
        with self._lock:
            sockets, self._sockets = self._sockets or [], None
        for connection in sockets:
            with contextlib.suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)


class PrivateFiles:
    def __init__(self, bundle: Bundle, spec: ConversionSpec, loader: Loader, encoding: str) -> None:
        self.dialer = ShutDialer(loader)
        self._bundle = bundle
        self._spec = spec
        self._loader = loader
        self._encoding = encoding
        self._lock = threading.Lock()
        self._pictures: list[Download] = []

    def hand_over(self, download: Download, kind: str) -> Download:
        """Returns what to answer the browser with, having shut the network if the page could read it."""
        if not (download.is_own_file and self._loader.has_private_files):
            return download
        if kind == "Image":
            with self._lock:
                self._pictures.append(download)
                location = f"{_OTHER_ORIGIN}/{len(self._pictures) - 1}"
            return Download(download.url, download.path, [("location", location)], status=307)
        if PurePosixPath(urlsplit(download.url).path).suffix.lower() not in _SHOWN_ONLY.get(kind, ()):
            self._shut_network()
        return download

    def picture(self, url: str, kind: str, headers: dict[str, str]) -> Download | None:
        """Answers a request that `hand_over` redirected. None for any other."""
        number = url.removeprefix(f"{_OTHER_ORIGIN}/")
        if not number.isdecimal() or int(number) >= len(self._pictures):
            return None
        picture = self._pictures[int(number)]
        if kind == "Image" and "origin" not in headers:
            return picture
        self._shut_network()
        return Download(url, picture.path, [*picture.headers, ("access-control-allow-origin", "*")])

    def _shut_network(self) -> None:
        """First loads all that the document names as it was written, which can tell nothing of a file."""
        bundle, loader = self._bundle, self._loader
        with self._lock:
            if loader.is_shut_off:
                return
            collector = Collector(loader, Assets(Path(loader.scratch, "named")), self._encoding)
            collector.collect(bundle.tree, bundle.base_url, self._spec.css)
            collector.finish(bundle.engine)
            named = [one.url for one in self._spec.pdf.attachments]
            named += [
                s.attrs.sget("src") for scope in markup.scopes(bundle.tree) for s in scope.css("script[src]")
            ]
            for address in named:
                with contextlib.suppress(LoadError):
                    loader.load(urls.resolve(bundle.base_url, address))
            loader.is_shut_off = True
            self.dialer.shut()
