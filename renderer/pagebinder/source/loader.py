"""Loads any address that a document names, once, from its own files or through the guard."""

import mimetypes
import threading
from contextlib import suppress
from hashlib import sha256
from http import HTTPStatus
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import unquote, urlsplit

from pagebinder.contract.settings import Settings
from pagebinder.network import urls
from pagebinder.source.credentials import Credentials
from pagebinder.source.download import Budget, Download, LoadError, store
from pagebinder.source.files import MARKDOWN_SUFFIXES, Archive, Folder

if TYPE_CHECKING:
    from http.cookiejar import Cookie

    from pagebinder.source.fetch import Fetcher

# Where systems disagree, or know nothing.
_MEDIA_TYPES = {".js": "text/javascript", ".mjs": "text/javascript", ".xhtml": "application/xhtml+xml"}
_MEDIA_TYPES |= dict.fromkeys(MARKDOWN_SUFFIXES, "text/markdown")
INDEX_PAGES = ("index.html", "index.md", "README.md")
SHUT_OFF = "the page has read a file from its folder, and could send it away. --root allows that"


def named_type(name: str) -> list[tuple[str, str]]:
    """The headers that a web server would send for a file of this name."""
    suffix = Path(name).suffix.lower()
    media_type = _MEDIA_TYPES.get(suffix) or mimetypes.types_map.get(suffix)
    return [("content-type", media_type)] if media_type else []


class Loader:
    def __init__(self, settings: Settings, credentials: Credentials, scratch: Path) -> None:
        self.settings = settings
        self.credentials = credentials
        self.scratch = scratch
        self.files: Folder | Archive | None = None
        # With `source.baseUrl`: that URL's folder, and the document's folder among `files`.
        self.mount: tuple[str, str] | None = None
        # Whether `files` are a user's, and not only the document's.
        self.has_private_files = False
        # Set once a script could read one of those: nothing new is then asked of the network.
        self.is_shut_off = False
        self._bytes = Budget(settings.limits.asset_bytes, "the size of the document's assets")
        self._count = Budget(settings.limits.asset_files, "the number of the document's assets")
        self._answers: dict[str, Download | LoadError] = {}
        # Filled templates, which stand in the place of their files.
        self._replaced: dict[str, Download] = {}
        # If set, it gets every answer but those.
        self.recorded: dict[str, Download | LoadError] | None = None
        self._fetcher: Fetcher | None = None
        self._lock = threading.Lock()

    def close(self) -> None:
        if self._fetcher:
            self._fetcher.close()
        if isinstance(self.files, Archive):
            self.files.close()

    def for_strangers(self) -> "Loader":
        """Makes a loader for another site's pages. It has these limits, and no file, header or cookie."""
        other = Loader(self.settings, Credentials(), self.scratch)
        other._bytes, other._count = self._bytes, self._count
        other._replaced, other.recorded = self._replaced, self.recorded
        return other

    @property
    def cookies(self) -> list["Cookie"]:
        return self._fetcher.cookies if self._fetcher else []

    def provide(self, url: str, content: bytes, media_type: str) -> None:
        """Gives an address to something that no server has, such as what a script made."""
        path = store([content], self.scratch, self._bytes)
        self._answers[urls.key(url)] = Download(url, path, [("content-type", media_type)])

    def replace(self, url: str, final_url: str, content: bytes, media_type: str) -> None:
        """Answers for an address with a filled template from now on."""
        path = self.scratch / f"filled-{sha256(url.encode(errors='replace')).hexdigest()}"
        path.write_bytes(content)
        self._replaced[urls.key(url)] = Download(final_url, path, [("content-type", media_type)])

    def own_page(self, url: str, budget: Budget) -> Download | None:
        """Loads a page from the document's own files, where a folder stands for its index page."""
        if replaced := self._replaced.get(urls.key(url)):
            return replaced
        path, found = url.partition("#")[0].partition("?")[0], None
        for index in INDEX_PAGES:
            with suppress(LoadError):
                found = found or self._own_file(f"{path.removesuffix('/')}/{index}", budget)
        if (found := found or self._own_file(path, budget)) and self.recorded is not None:
            self.recorded[urls.key(path)] = found
        return found

    def load(self, url: str, budget: Budget | None = None, *, anonymous: bool = False) -> Download:
        """Follows redirects, and raises LoadError for an error page. The source brings its own budget."""
        limit = self.settings.limits.redirects
        first = url
        for _ in range(limit.value + 1):
            # Once a redirect has left the origin, a stranger chooses what is asked of it.
            anonymous = anonymous or urls.origin(url) != self.credentials.origin
            try:
                download = self.step(url, budget, anonymous=anonymous)
                if not download.redirect:
                    raise_for_status(download)
                    return download
            except LoadError as error:
                if url == first:
                    raise
                cause = f"redirects to {urls.shown(url)}, which {error.cause}"
                raise LoadError(
                    cause, blocked=error.blocked, transient=error.transient, is_absent=error.is_absent
                ) from None
            url = download.redirect
        raise LoadError(f"redirects more often than {limit}")

    def step(
        self,
        url: str,
        budget: Budget | None = None,
        *,
        anonymous: bool = False,
        method: str = "GET",
        browser_headers: dict[str, str] | None = None,
        body: bytes | None = None,
        fresh: bool = False,
    ) -> Download:
        """Loads an address without following a redirect.

        `fresh` asks again for what was loaded before, as a script's data call must.
        """
        key = urls.key(url)
        if key in self._replaced:
            return self._replaced[key]
        answer = None if (fresh and not self.is_shut_off) or method != "GET" else self._answers.get(key)
        if answer is None:
            if budget is None:
                self._count.spend(1)
            try:
                answer = self._own_file(url, budget or self._bytes) or self._network().exchange(
                    url,
                    budget or self._bytes,
                    {} if anonymous else self.credentials.headers_for(url),
                    method=method,
                    browser_headers=browser_headers,
                    body=body,
                )
            except LoadError as error:
                answer = error
            # A redirect of the source may set a cookie and lead back to the same address.
            if method == "GET" and budget is None and not (browser_headers and "range" in browser_headers):
                self._answers[key] = answer
        if self.recorded is not None and method == "GET":
            self.recorded[key] = answer
        if isinstance(answer, LoadError):
            raise answer
        return answer

    def _own_file(self, url: str, budget: Budget) -> Download | None:
        """Loads one of the document's own files. None if the address is one for the network."""
        if not urls.is_http(url):
            if urls.scheme(url) in ("http", "https"):
                raise LoadError("is not a valid URL")
            raise LoadError.other_scheme()
        address = f"{urls.origin(url)}{unquote(urlsplit(url).path)}"
        if urls.origin(url) == urls.LOCAL_ORIGIN:
            if self.files is None:
                raise LoadError("has no address to start from: set source.baseUrl")
            name = address.removeprefix(urls.LOCAL_ORIGIN).lstrip("/")
            return Download(url, self.files.read(name, budget), named_type(name), is_own_file=True)
        if self.files and self.mount and address.startswith(self.mount[0]):
            name = self.mount[1] + address.removeprefix(self.mount[0])
            try:
                return Download(url, self.files.read(name, budget), named_type(name), is_own_file=True)
            except LoadError:
                return None
        return None

    def _network(self) -> "Fetcher":
        if self.is_shut_off:
            raise LoadError(f"was refused: {SHUT_OFF}", blocked=True)
        with self._lock:
            if self._fetcher is None:
                # httpx takes longer to import than a small local file takes to gather.
                from pagebinder.source.fetch import Fetcher

                self._fetcher = Fetcher(self.settings, self.scratch)
            return self._fetcher


def raise_for_status(download: Download) -> None:
    if not 200 <= download.status < 300:
        from pagebinder.source.fetch import may_pass

        phrase = next((known.phrase for known in HTTPStatus if known == download.status), "")
        raise LoadError(
            f"answered {download.status} {phrase}".strip(),
            transient=may_pass(download.status),
            is_absent=download.status in (404, 410),
        )
