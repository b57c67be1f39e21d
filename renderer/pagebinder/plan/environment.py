"""A fingerprint of what pages depend on besides their HTML, so that no outdated chunk is reused."""

import hashlib
import shutil
import subprocess
from collections import Counter
from functools import cache
from pathlib import Path

import pagebinder
from pagebinder.engines.traits import Traits
from pagebinder.exchange.assets import Assets
from pagebinder.exchange.attributes import DIGEST
from pagebinder.network import urls
from pagebinder.plan.prepare.document import Document


def stamp_images(document: Document, assets: Assets) -> set[str]:
    """Writes its image's hash on each `img`, so that a changed one outdates only the chunks that show it.

    Gives the assets that are accounted for in this way, since nothing else refers to them.
    """
    uses: Counter[str] = Counter()
    for image in document.tree.css('img[src]:not([src^="data:"])'):
        key = urls.key(urls.resolve(document.base_url, image.attrs["src"] or ""))
        if asset := assets.found.get(key):
            image.attrs[DIGEST] = asset.digest[:32]
            uses[key] += 1
    return {key for key, count in uses.items() if count == assets.uses[key]}


def fingerprint(engine: Traits, assets: Assets, stamped: set[str]) -> str:
    parts = [installation(engine)]
    parts += sorted(
        f"{url} {a.media_type} {a.digest}" for url, a in assets.found.items() if url not in stamped
    )
    parts += sorted(f"{url} {problem.message}" for url, problem in assets.failed.items())
    return hashlib.sha256("\n".join(parts).encode(errors="replace")).hexdigest()


@cache
def installation(engine: Traits) -> str:
    """Hashes the engine's version, the fonts and our own code."""
    digest = hashlib.sha256(f"{engine.installed_version()}\n{_fonts()}".encode(errors="replace"))
    for path in sorted(Path(pagebinder.__file__).parent.rglob("*.*")):
        if path.suffix in (".py", ".js", ".css"):
            digest.update(path.read_bytes())
    return digest.hexdigest()


def _fonts() -> str:
    if not shutil.which("fc-list"):
        return ""
    command = ["fc-list", "--format", "%{file} %{index} %{fontversion}\n"]
    listed = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False).stdout
    return "\n".join(sorted(listed.splitlines()))
