"""Stores what a loader was answered, so that a pod with no network can gather the same documents."""

import hashlib
import shutil
from pathlib import Path

from msgspec import Struct

from pagebinder.contract.settings import Settings
from pagebinder.exchange.assets import at_hand
from pagebinder.exchange.storage import load, save
from pagebinder.network import urls
from pagebinder.source.credentials import Credentials
from pagebinder.source.download import Budget, Download, LoadError
from pagebinder.source.loader import Loader

_ANSWERS_FILE = "answers.json"
# Others may hold a session, or change with every request.
_KEPT_HEADERS = ("content-type", "location", "access-control-allow-origin")


class Stored(Struct, frozen=True):
    """A file, or why there was none."""

    url: str = ""
    digest: str = ""
    headers: tuple[tuple[str, str], ...] = ()
    status: int = 200
    cause: str = ""
    is_blocked: bool = False


def store_answers(answers: dict[str, Download | LoadError], folder: Path) -> dict[str, Stored]:
    folder.mkdir(parents=True, exist_ok=True)
    stored = {key: _store(answer, folder) for key, answer in sorted(answers.items())}
    save(folder / _ANSWERS_FILE, stored)
    return stored


def _store(answer: Download | LoadError, folder: Path) -> Stored:
    if isinstance(answer, LoadError):
        return Stored(cause=answer.cause, is_blocked=answer.blocked)
    with answer.path.open("rb") as content:
        digest = hashlib.file_digest(content, "sha256").hexdigest()
    shutil.copyfile(answer.path, folder / digest)
    return Stored(
        answer.url, digest, tuple(h for h in answer.headers if h[0] in _KEPT_HEADERS), answer.status
    )


def load_answers(folder: Path) -> dict[str, Stored]:
    return load(at_hand(folder / _ANSWERS_FILE), dict[str, Stored])


class Replay(Loader):
    """Answers from what was stored, and from nothing else."""

    def __init__(self, settings: Settings, scratch: Path, folder: Path, stored: dict[str, Stored]) -> None:
        super().__init__(settings, Credentials(), scratch)
        self._folder = folder
        self._stored = stored

    def for_strangers(self) -> Loader:
        return self

    def own_page(self, url: str, budget: Budget) -> Download | None:
        is_known = urls.key(url) in self._replaced or urls.key(url) in self._stored
        return self.load(url if is_known else url.partition("?")[0], budget)

    def _own_file(self, url: str, budget: Budget) -> Download:
        if (found := self._stored.get(urls.key(url))) is None:
            raise LoadError("was not fetched: in a batch, a script can load only what the page's text names")
        if found.cause:
            raise LoadError(found.cause, blocked=found.is_blocked, is_absent=True)
        return Download(found.url, at_hand(self._folder / found.digest), [*found.headers], found.status)
