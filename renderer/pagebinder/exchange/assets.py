"""The document's assets on disk. Later stages read them from here and never use the network."""

import hashlib
import json
import shutil
from collections import Counter
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

from pagebinder.contract.errors import Problem, Reason
from pagebinder.network import urls

ASSETS_FOLDER = "assets"


@dataclass(frozen=True)
class Asset:
    url: str  # after redirects: what its own relative URLs start from
    media_type: str
    digest: str


class Assets:
    """Stylesheets are stored as UTF-8, whatever they were saved in."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.found: dict[str, Asset] = {}
        self.failed: dict[str, Problem] = {}
        # How many references lead to each. Not stored.
        self.uses: Counter[str] = Counter()

    def add(self, url: str, content: bytes, media_type: str, final_url: str | None = None) -> Asset:
        asset = Asset(final_url or url, media_type, hashlib.sha256(content).hexdigest())
        self.folder.mkdir(parents=True, exist_ok=True)
        self.path(asset).write_bytes(content)
        self.found[urls.key(url)] = asset
        return asset

    def add_file(self, url: str, file: Path, media_type: str, final_url: str | None = None) -> Asset:
        with file.open("rb") as content:
            asset = Asset(final_url or url, media_type, hashlib.file_digest(content, "sha256").hexdigest())
        self.folder.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, self.path(asset))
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
        return self.folder / asset.digest

    def save(self) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        index = {
            "found": {key: asdict(asset) for key, asset in self.found.items()},
            "failed": {key: asdict(problem) for key, problem in self.failed.items()},
        }
        (self.folder / "index.json").write_text(json.dumps(index))

    @classmethod
    def load(cls, folder: Path) -> Self:
        assets = cls(folder)
        index = json.loads((folder / "index.json").read_text())
        assets.found = {key: Asset(**asset) for key, asset in index["found"].items()}
        assets.failed = {key: Problem(**problem) for key, problem in index["failed"].items()}
        return assets
