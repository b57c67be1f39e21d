"""Zips a local document with the files that it refers to, and with nothing else from its folder."""

import re
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePosixPath
from urllib.parse import quote, unquote, urlsplit

from tinycss2.bytes import decode_stylesheet_bytes

from pagebinder.contract.settings import Limits
from pagebinder.contract.spec import ConversionSpec
from pagebinder.network import urls
from pagebinder.source import addresses, markup
from pagebinder.source.addresses import Kind
from pagebinder.source.decode import decode
from pagebinder.source.download import Budget, Download, LoadError
from pagebinder.source.files import Folder
from pagebinder.source.loader import named_type
from pagebinder.source.static import make_static

_CSS, _SCRIPT, _MARKUP = ".css", ".js", ".html"
_SYNTAX = {".mjs": _SCRIPT, ".htm": _MARKUP, ".xhtml": _MARKUP, ".svg": _MARKUP}
_SYNTAX_OF_KIND = {Kind.STYLESHEET: _CSS}
# What a script loads is known only once it runs. A file whose name it spells out is a fair guess.
_QUOTED_FILE = re.compile(r"""["'`]([^"'`\n<>?#]{1,255}\.\w{1,12})(?=["'`?#])""")

# An address, and the syntax in which it may refer to further files if its name does not say.
Found = tuple[str, str | None]


class Pack:
    def __init__(self, spec: ConversionSpec, root: Path, limits: Limits) -> None:
        self._spec = spec
        self._folder = Folder(root)
        self._limits = limits
        self._bytes = Budget(limits.asset_bytes, "the size of the document's assets")
        self._count = Budget(limits.asset_files, "the number of the document's assets")
        self._files: dict[str, Path] = {}
        self._base = ""

    def write(self, document: Path, extras: Iterable[Path], archive: Path) -> str:
        """Returns the document's path in the zip. `extras` are files below the root."""
        document, root = document.parent.resolve() / document.name, self._folder.root
        entry = document.relative_to(root).as_posix() if document.is_relative_to(root) else document.name
        Budget(self._limits.source_bytes, f"the size of {document.name}").check(document.stat().st_size)
        self._files[entry] = document
        pending = list(self._in_markup(_address(entry), document, self._spec.source.encoding))
        pending += self._in_css(self._base, self._spec.css or "")
        pending += ((urls.resolve(self._base, one.url), None) for one in self._spec.pdf.attachments)
        pending += ((_address(extra.relative_to(root).as_posix()), None) for extra in extras)
        while pending:
            pending += self._add(*pending.pop())
        with zipfile.ZipFile(
            archive, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False
        ) as out:
            for name, path in self._files.items():
                out.write(path, name)
        return entry

    def _add(self, url: str, syntax: str | None) -> Iterable[Found]:
        if urls.origin(url) != urls.LOCAL_ORIGIN or (name := unquote(urlsplit(url).path)[1:]) in self._files:
            return ()
        try:
            path = self._files[name] = self._folder.read(name, self._bytes)
        except LoadError:
            # The conversion warns of it, if it is really needed.
            return ()
        self._count.spend(1)
        suffix = PurePosixPath(name).suffix.lower()
        syntax = syntax or _SYNTAX.get(suffix, suffix)
        if syntax == _CSS:
            return self._in_css(url, decode_stylesheet_bytes(path.read_bytes())[0])
        if syntax == _SCRIPT:
            return self._in_script(url, path.read_text(encoding="utf-8", errors="replace"))
        return self._in_markup(url, path) if syntax == _MARKUP else ()

    def _in_markup(self, url: str, path: Path, encoding: str | None = None) -> Iterator[Found]:
        pages = [decode(Download(url, path, named_type(path.name)), encoding)[1]]
        is_document, base = not self._base, url
        while pages:
            tree = markup.parse(pages.pop(), self._limits.nesting, path.name)
            # `baseUrl` replaces the document's <base>, and its own files are still tried first.
            base = url if is_document and self._spec.source.base_url else addresses.base_url(tree, base)
            self._base = self._base or base
            make_static(tree, None)
            yield from _resolved(base, addresses.in_tree(tree))
            for scope in markup.scopes(tree):
                pages += (frame.attrs.sget("srcdoc") for frame in scope.css("iframe[srcdoc]"))
                for script in scope.css("script"):
                    yield urls.resolve(base, script.attrs.sget("src")), _SCRIPT
                    yield from self._in_script(base, script.text())

    def _in_css(self, url: str, css: str) -> Iterator[Found]:
        return _resolved(url, addresses.in_css(css))

    def _in_script(self, url: str, code: str) -> Iterator[Found]:
        for name in set(_QUOTED_FILE.findall(code)):
            if not any(part.startswith(".") and part != ".." for part in PurePosixPath(name).parts):
                # An import starts from the script, and a fetch from the page.
                yield from ((urls.resolve(base, name), None) for base in {url, self._base})


def _address(name: str) -> str:
    return f"{urls.LOCAL_ORIGIN}/{quote(name)}"


def _resolved(base: str, found: Iterable[addresses.Reference]) -> Iterator[Found]:
    return ((urls.resolve(base, address), _SYNTAX_OF_KIND.get(kind)) for address, kind in set(found))
