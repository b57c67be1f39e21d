"""What went wrong while the scripts ran: warnings for the status, and diagnostics for a failure."""

from collections import deque
from pathlib import Path
from urllib.parse import urlsplit

from playwright.async_api import ConsoleMessage, Error, Page, Request, WebSocket

from pagebinder.contract.errors import ConversionError, Problem, Reason
from pagebinder.network import urls
from pagebinder.source.credentials import Credentials
from pagebinder.source.download import LoadError

# A script in a loop can report without end.
_MOST_KEPT = 200
_DATA_CALLS = ("xhr", "fetch", "eventsource", "websocket")


class Journal:
    def __init__(self, credentials: Credentials, refusals: dict[str, str]) -> None:
        self._credentials = credentials
        self._refusals = refusals
        self._console: deque[str] = deque(maxlen=_MOST_KEPT)
        self._errors: list[Problem] = []
        self.failures: dict[str, tuple[str, LoadError]] = {}
        # The last address that the window itself asked for.
        self.visited = ""
        # What ends the run at once.
        self.fatal: Exception | None = None

    def watch(self, page: Page) -> None:
        def on_request(request: Request) -> None:
            if request.is_navigation_request() and request.frame == page.main_frame:
                self.visited = request.url

        page.on("request", on_request)
        page.on("pageerror", self._on_error)
        page.on("console", self._on_console)
        page.on("requestfailed", self._on_request_failed)
        page.on("websocket", self._on_socket)
        page.on("crash", lambda _: self.abort(crashed()))

    def abort(self, error: Exception) -> None:
        self.fatal = self.fatal or error

    def failed(self, url: str, kind: str, error: LoadError) -> None:
        if not urlsplit(url).path.endswith("/favicon.ico"):
            self.failures[url] = (kind.lower(), error)

    def succeeded(self, url: str) -> None:
        """Forgets an address's failure. A script may try again, say after renewing its token."""
        self.failures.pop(url, None)

    def scrubbed(self, text: str) -> str:
        return self._credentials.scrubbed(text[:5000])[:500]

    @property
    def script_errors(self) -> list[Problem]:
        calls = [self._problem(url) for url, (kind, _) in self.failures.items() if kind in _DATA_CALLS]
        return [*calls, *self._errors]

    @property
    def missing_assets(self) -> dict[str, Problem]:
        return {
            url: self._problem(url) for url, (kind, _) in self.failures.items() if kind not in _DATA_CALLS
        }

    def first_trouble(self) -> str:
        """A likely cause, to end a failure's message with."""
        problems = [*self.missing_assets.values(), *self.script_errors]
        return f". The first problem was: {problems[0].message}" if problems else ""

    def write(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        failed = [self._problem(url).message for url in self.failures]
        for name, lines in (("console.txt", self._console), ("failed-requests.txt", failed)):
            text = "".join(f"{line}\n" for line in lines)
            (folder / name).write_text(text, encoding="utf-8", errors="replace")

    def _problem(self, url: str) -> Problem:
        kind, error = self.failures[url]
        name = self.scrubbed(urls.shown(url))
        if kind in _DATA_CALLS:
            return error.problem(f"a script's call to {name}", Reason.SCRIPT_ERROR)
        return error.problem(name)

    def _on_error(self, error: Error) -> None:
        place = next((line.strip() for line in (error.stack or "").splitlines() if "://" in line), "")
        text = self.scrubbed(f"{error.name or 'Error'}: {error.message[:300]} {place}".strip())
        self._console.append(f"uncaught {text}")
        problem = Problem(Reason.SCRIPT_ERROR, f"a script stopped with {text}")
        if len(self._errors) < _MOST_KEPT and problem not in self._errors:
            self._errors.append(problem)

    def _on_console(self, message: ConsoleMessage) -> None:
        if message.type in ("error", "warning", "assert"):
            self._console.append(f"{message.type}: {self.scrubbed(message.text)}")

    def _on_request_failed(self, request: Request) -> None:
        """Records a refusal of the browser's own, such as CORS, which never passes the relay."""
        if request.url not in self.failures and request.failure != "net::ERR_ABORTED":
            cause = f"was stopped by the browser ({request.failure}), as by CORS or a content security policy"
            self.failed(request.url, request.resource_type, self._refusal(request.url) or LoadError(cause))

    def _on_socket(self, socket: WebSocket) -> None:
        def on_error(_: str) -> None:
            self.failed(socket.url, "websocket", self._refusal(socket.url) or LoadError("could not connect"))

        socket.on("socketerror", on_error)

    def _refusal(self, url: str) -> LoadError | None:
        if urls.scheme(url) == "file":
            return LoadError.other_scheme()
        refusal = self._refusals.get(urlsplit(url).hostname or "")
        return LoadError(f"was refused: {refusal}", blocked=True) if refusal else None


def crashed() -> ConversionError:
    return ConversionError(
        Reason.OUT_OF_MEMORY,
        "Chromium crashed while running the document's scripts, most likely for lack of memory: "
        "raise resources.limits.memory",
    )
