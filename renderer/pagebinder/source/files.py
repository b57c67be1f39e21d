"""The files that came with a document: a folder, or a zip. Nothing outside them can be named."""

import contextlib
import os
import posixpath
import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from pagebinder.contract.errors import ConversionError, Reason
from pagebinder.contract.settings import Limits
from pagebinder.source.download import Budget, LoadError, store

_HTML_SUFFIXES = (".html", ".htm", ".xhtml")
MARKDOWN_SUFFIXES = (".md", ".markdown")
# A zip's names are UTF-8 (macOS does not say so) or in the code page of the Windows that made it.
# Each reading is indexed, and the document's own references pick the right one.
_NAME_ENCODINGS = ("utf-8", "cp437", "cp850", "cp852", "cp857", "cp866", "cp932", "gbk", "cp949", "cp950")
_NAMES_ARE_UTF8 = 0x800
_ENCRYPTED = 0x1


def _loosely(name: str) -> str:
    """Windows and macOS ignore case, and macOS stores accents apart from their letters."""
    return unicodedata.normalize("NFC", name).casefold()


class Folder:
    def __init__(self, root: Path, readable: Sequence[Path] = ()) -> None:
        """Opens a folder. If any are named, only the `readable` ones below it give their files."""
        self.root = root.resolve()
        self._readable = [folder.resolve() for folder in readable] or [self.root]
        self._listings: dict[Path, dict[str, str]] = {}

    def read(self, name: str, budget: Budget) -> Path:
        try:
            path = self._find(name).resolve()
            if not any(map(path.is_relative_to, self._readable)):
                raise LoadError("leads outside the document's folder; --root can widen that", blocked=True)
            if not path.is_file():
                raise LoadError(
                    "was not found below the document's folder (--root can name one above it)", is_absent=True
                )
            path.open("rb").close()
        except (OSError, ValueError, RuntimeError) as error:
            raise LoadError(f"could not be read: {getattr(error, 'strerror', 'bad name')}") from None
        budget.spend(path.stat().st_size)
        return path

    def _find(self, name: str) -> Path:
        if (absolute := Path("/", name)).is_relative_to(self.root) and not (self.root / name).exists():
            name = str(absolute.relative_to(self.root))
        path = self.root
        for part in filter(None, name.split("/")):
            if not (path / part).exists() and path.is_dir() and path.resolve().is_relative_to(self.root):
                if path not in self._listings:
                    self._listings[path] = {_loosely(file.name): file.name for file in path.iterdir()}
                part = self._listings[path].get(_loosely(part), part)
            path /= part
        return path


def visible_files(folder: Path) -> Iterator[Path]:
    """Yields the files below a folder, but for hidden ones."""
    for parent, folders, files in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        yield from (Path(parent, name) for name in sorted(files) if not name.startswith("."))


def folder_entry(folder: Path, chosen: str | None, *, is_needed: bool = True) -> Path:
    """Finds the document in a folder, as in a zip. One that is not needed only says where addresses start."""
    if not is_needed:
        return folder / _normal(chosen or "index.html")
    if chosen and (folder / _normal(chosen)).is_file():
        return folder / _normal(chosen)
    names = (file.relative_to(folder).as_posix() for file in visible_files(folder))
    return folder / _entry(names, chosen, folder.resolve().name, "folder")


class Archive:
    """Members are read by name and never unpacked under it, so a name cannot point anywhere."""

    def __init__(self, path: Path, name: str, limits: Limits, scratch: Path) -> None:
        self._name = name
        self._scratch = scratch
        # Before zipfile builds an object for each of what may be millions of entries.
        Budget(limits.asset_files, f"the number of files in {name}").check(_count_entries(path) - 1)
        try:
            self._zip = zipfile.ZipFile(path)
        except (zipfile.BadZipFile, ValueError, NotImplementedError, OSError) as error:
            raise ConversionError(Reason.SOURCE_NOT_HTML, f"{name} is a damaged zip: {error}") from None
        readings = [(names, member) for member in self._zip.infolist() if (names := _names(member))]
        Budget(limits.asset_bytes, f"the unpacked size of {name}").check(
            sum(member.file_size for _, member in readings)
        )
        self._members = {names[0]: member for names, member in readings}
        self._loose = {_loosely(name): member for names, member in reversed(readings) for name in names}
        # Zipping a folder puts everything below its name, where "/style.css" is then meant to start.
        tops = {name.partition("/")[0] + "/" if "/" in name else "" for name in self._members}
        self._top = tops.pop() if len(tops) == 1 else ""

    def close(self) -> None:
        self._zip.close()

    def start(self, entry: str | None) -> str:
        """Gives the path that relative addresses start from, in a zip whose own document is not printed."""
        return _normal(entry) if entry else self._top

    def entry(self, chosen: str | None) -> str:
        """Finds the document's path in the zip."""
        if chosen and self._member(_normal(chosen)):
            return _normal(chosen)
        return _entry(self._members, chosen, self._name, "zip")

    def read(self, name: str, budget: Budget) -> Path:
        if (member := self._member(name)) is None:
            raise LoadError(f"is not in {self._name}", is_absent=True)
        if member.flag_bits & _ENCRYPTED:
            raise LoadError(f"is encrypted: make {self._name} without a password")
        # Only for these does zipfile bound what one read inflates.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise LoadError(f"has an unusual compression method: make {self._name} with Deflate")
        try:
            with self._zip.open(member) as file:
                return store(iter(lambda: file.read(1 << 18), b""), self._scratch, budget, member.file_size)
        except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError):
            raise LoadError(f"is damaged in {self._name}") from None

    def _member(self, name: str) -> zipfile.ZipInfo | None:
        for path in (name, self._top + name):
            if member := self._members.get(path) or self._loose.get(_loosely(path)):
                return member
        return None


def _normal(name: str) -> str:
    return posixpath.normpath("/" + name.replace("\\", "/")).lstrip("/")


def _entry(names: Iterable[str], missing: str | None, holder: str, kind: str) -> str:
    """Chooses the document among the files of a zip or a folder, or says that the one named is `missing`."""
    pages = sorted(name for name in names if name.lower().endswith(_HTML_SUFFIXES + MARKDOWN_SUFFIXES))
    # A README beside HTML is not the document.
    pages = [name for name in pages if name.lower().endswith(_HTML_SUFFIXES)] or pages
    listed = ", ".join(pages[:10]) + (", …" if len(pages) > 10 else "")
    if missing:
        message = f"source.entry {missing} is not in {holder}, which holds: {listed}"
        raise ConversionError(Reason.INVALID_SPEC, message)
    if not pages:
        message = f"{holder} is a {kind} with no HTML file in it, and no Markdown"
        raise ConversionError(Reason.SOURCE_NOT_HTML, message)
    depth = min(page.count("/") for page in pages)
    highest = [page for page in pages if page.count("/") == depth]
    candidates = [page for page in highest if Path(page).stem.lower() == "index"] or highest
    if len(candidates) > 1:
        message = f"{holder} holds several documents: set source.entry to one of {listed}"
        raise ConversionError(Reason.INVALID_SPEC, message)
    return candidates[0]


def _count_entries(path: Path) -> int:
    with path.open("rb") as file:
        return sum(block.count(b"PK\x01\x02") for block in iter(lambda: file.read(1 << 20), b""))


def _names(member: zipfile.ZipInfo) -> list[str]:
    """Lists the readings of a member's name, the likeliest first.

    There are none for a folder, a link, macOS's metadata, or a path that leaves the zip.
    """
    names = [member.filename]
    if not member.flag_bits & _NAMES_ARE_UTF8 and not member.filename.isascii():
        names = [] if member.filename == member.orig_filename else names
        for encoding in _NAME_ENCODINGS:
            with contextlib.suppress(UnicodeError):
                names.append(member.orig_filename.encode("cp437").decode(encoding))
    is_folder = names[0].endswith(("/", "\\"))
    names = [posixpath.normpath(name.replace("\\", "/")).lstrip("/") for name in names]
    parts = names[0].split("/")
    is_litter = "__MACOSX" in parts or parts[-1] == ".DS_Store" or parts[-1].startswith("._")
    return (
        [] if is_folder or is_litter or ".." in parts or stat.S_ISLNK(member.external_attr >> 16) else names
    )
