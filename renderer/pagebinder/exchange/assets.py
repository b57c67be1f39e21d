"""The document's assets on disk. Later stages read them from here and never use the network."""

import hashlib
import json
import shutil
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

from pagebinder.contract.errors import Problem, Reason
from pagebinder.network import urls

ASSETS_FOLDER = "assets"
INDEX_FILE = "index.json"

# Not an argument, because it must reach the processes that engines run in, and those get it by forking.
_fetch: Callable[[Path], None] | None = None


@contextmanager
def fetched_by(fetch: Callable[[Path], None]) -> Iterator[None]:
    """Lets a stage run on a folder that holds only the index. `fetch` writes a file when it is first needed.

    It must not raise: an engine would take that for a fault of the document's, or wait for ever.
    """
    global _fetch
    _fetch = fetch
    try:
        yield
    finally:
        _fetch = None


def at_hand(file: Path) -> Path:
    """Returns a file of the assets' folder, once it is there to be read."""
    if _fetch and not file.exists():
        _fetch(file)
    return file


@dataclass(frozen=True)
class Asset:
    url: str  # after redirects: what its own relative URLs start from
    media_type: str
    digest: str


class Assets:
    """Stylesheets are stored as UTF-8, whatever they were saved in.

    The documents of a book share the folder, and each has an index of its own.
    """

    def __init__(self, folder: Path, index: str = INDEX_FILE) -> None:
        self.folder = folder
        self.index = index
        self.found: dict[str, Asset] = {}
        self.failed: dict[str, Problem] = {}
        # How many references lead to each. Not stored.
        self.uses: Counter[str] = Counter()

    def add(self, url: str, content: bytes, media_type: str, final_url: str | None = None) -> Asset:
        asset = Asset(final_url or url, media_type, hashlib.sha256(content).hexdigest())
        self.folder.mkdir(parents=True, exist_ok=True)
        (self.folder / asset.digest).write_bytes(content)
        self.found[urls.key(url)] = asset
        return asset

    def add_file(self, url: str, file: Path, media_type: str, final_url: str | None = None) -> Asset:
        with file.open("rb") as content:
            asset = Asset(final_url or url, media_type, hashlib.file_digest(content, "sha256").hexdigest())
        self.folder.mkdir(parents=True, exist_ok=True)
        if not (self.folder / asset.digest).exists():
            shutil.copyfile(file, self.folder / asset.digest)
        self.found[urls.key(url)] = asset
        return asset

    def fail(self, url: str, problem: Problem) -> None:
        self.failed[urls.key(url)] = problem

    def get(self, url: str) -> Asset | Problem:
        """The asset, or the warning to give now that something needs it."""
        key = urls.key(url)
        if found := self.found.get(key) or self.failed.get(key):
            return found
        return Problem(Reason.ASSET_MISSING, f"{urls.shown(url)} was not fetched")

    def path(self, asset: Asset) -> Path:
        return at_hand(self.folder / asset.digest)

    def save(self) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        index = {
            "found": {key: asdict(asset) for key, asset in self.found.items()},
            "failed": {key: asdict(problem) for key, problem in self.failed.items()},
        }
        (self.folder / self.index).write_text(json.dumps(index))

    @classmethod
    def load(cls, folder: Path, name: str) -> Self:
        assets = cls(folder, name)
        index = json.loads(at_hand(folder / name).read_text())
        assets.found = {key: Asset(**asset) for key, asset in index["found"].items()}
        assets.failed = {key: Problem(**problem) for key, problem in index["failed"].items()}
        return assets
