"""Fetches the Debian packages, unpacks them into one root, and picks pages from them."""

import os
import random
import re
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from selectolax.lexbor import LexborHTMLParser

from benchmarks.sweep.packages import LINKED, PACKAGES, Package

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "pagebinder" / "sweep"
ROOT = CACHE / "root"
_ARCHIVES = CACHE / "debs"
_LISTINGS = CACHE / "listings"

# In characters of text. The bounds keep a sweep to minutes, and make a long page fill over ten sheets.
_SHORT = range(500, 9_000)
_LONG = range(22_000, 40_000)
_ANY = range(1, sys.maxsize)
_MAX_BYTES = 220_000


@dataclass(frozen=True)
class Page:
    name: str
    package: str
    generator: str
    path: Path


def debian_pages(seed: int) -> list[Page]:
    """Picks pages from every package, fetching those that are not in the cache."""
    _unpack([*(package.name for package in PACKAGES), *LINKED])
    return [page for package in PACKAGES for page in _pick(package, seed)]


def mend_links(root: Path) -> None:
    """Points absolute symbolic links into `root`, as if it were the file system's root."""
    for folder, folders, files in os.walk(root):
        for link in (Path(folder, name) for name in [*folders, *files]):
            if link.is_symlink() and (target := link.readlink()).is_absolute():
                link.unlink()
                link.symlink_to(os.path.relpath(root / target.relative_to("/"), link.parent.resolve()))


def _unpack(names: list[str]) -> None:
    missing = [name for name in names if not (_LISTINGS / name).exists()]
    if not missing:
        return
    for folder in (ROOT, _ARCHIVES, _LISTINGS):
        folder.mkdir(parents=True, exist_ok=True)
    if wanted := [name for name in missing if not any(_ARCHIVES.glob(f"{name}_*.deb"))]:
        subprocess.run(["apt-get", "download", "-qq", *wanted], cwd=_ARCHIVES, check=True)
    listings = {}
    for name in missing:
        # -X is -x that also lists the files.
        command = ["dpkg", "-X", max(_ARCHIVES.glob(f"{name}_*.deb")), ROOT]
        listings[name] = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout
    mend_links(ROOT.resolve())
    # Written last, so that an interrupted run starts again.
    for name, listing in listings.items():
        (_LISTINGS / name).write_bytes(listing)


def _pick(package: Package, seed: int) -> Iterator[Page]:
    wanted = {_ANY: 1} if package.is_one_page else {_SHORT: package.short, _LONG: package.long}
    paths = sorted(_candidates(package))
    random.Random(f"{seed} {package.name}").shuffle(paths)
    names = set()
    for path in paths:
        if not any(wanted.values()):
            return
        length = _text_length(path)
        bounds = next((bounds for bounds in wanted if length in bounds and wanted[bounds]), None)
        name = re.sub(r"[^\w.+-]", "_", f"{package.name}--{path.parent.name}-{path.stem}")
        if bounds and name not in names:
            wanted[bounds] -= 1
            names.add(name)
            yield Page(name, package.name, package.generator, path)


def _candidates(package: Package) -> Iterator[Path]:
    for line in (_LISTINGS / package.name).read_text(errors="replace").splitlines():
        path = ROOT / line
        is_page = line.endswith((".html", ".htm")) and re.search(package.within, line)
        if not is_page or not path.is_file() or path.is_symlink():
            continue
        if package.is_one_page or path.stat().st_size <= _MAX_BYTES:
            yield path


def _text_length(path: Path) -> int:
    """Counts the characters of a page's main text. A redirect or a template has none."""
    html = path.read_text(errors="replace")
    if re.search(r"(?i)http-equiv=.?refresh|\{%-? (extends|block) ", html):
        return 0
    tree = LexborHTMLParser(html)
    tree.strip_tags(["script", "style", "nav"])
    main = tree.css_first("main, [role=main]") or tree.body
    return len(" ".join(main.text().split())) if main else 0
