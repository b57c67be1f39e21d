"""A fingerprint of what pages depend on besides their HTML, so that a stored chunk is reused only if right."""

import hashlib
import shutil
import subprocess
from importlib.metadata import version
from pathlib import Path

import pagebinder
from pagebinder.source.assets import Assets
from pagebinder.spec import EngineName


def fingerprint(engine: EngineName, assets: Assets) -> str:
    parts = [_engine_version(engine), _fonts()]
    parts += sorted(f"{url} {asset.media_type} {asset.digest}" for url, asset in assets.found.items())
    parts += sorted(f"{url} {problem.message}" for url, problem in assets.failed.items())
    digest = hashlib.sha256("\n".join(parts).encode(errors="replace"))
    for path in sorted(Path(pagebinder.__file__).parent.rglob("*.*")):
        if path.suffix in (".py", ".js"):
            digest.update(path.read_bytes())
    return digest.hexdigest()


def _engine_version(engine: EngineName) -> str:
    if engine == "WeasyPrint":
        return version("weasyprint")
    from pagebinder.browser import find_browser

    return _output(find_browser(), "--version")


def _fonts() -> str:
    if not shutil.which("fc-list"):
        return ""
    return "\n".join(sorted(_output("fc-list", "--format", "%{file} %{index} %{fontversion}\n").splitlines()))


def _output(*command: str) -> str:
    return subprocess.run(command, capture_output=True, text=True, errors="replace", check=False).stdout
