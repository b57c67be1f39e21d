"""Zips local documents with the files that they refer to, and with nothing else from their folders."""

import re
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import quote, unquote, urlsplit

from tinycss2.bytes import decode_stylesheet_bytes

from pagebinder.contract.errors import ConversionError
from pagebinder.contract.settings import Limits
from pagebinder.contract.spec import ConversionSpec
from pagebinder.contract.spec.parts import Part
from pagebinder.network import urls
from pagebinder.source import addresses, markup
from pagebinder.source.addresses import Kind
from pagebinder.source.decode import decode
from pagebinder.source.download import Budget, Download, LoadError
from pagebinder.source.files import Folder
from pagebinder.source.loader import INDEX_PAGES, named_type
from pagebinder.source.original import as_page, refresh_target
from pagebinder.source.pages import links_to_follow
from pagebinder.source.static import make_static

_CSS, _SCRIPT, _MARKUP = ".css", ".js", ".html"
_SYNTAX = {".mjs": _SCRIPT, ".htm": _MARKUP, ".xhtml": _MARKUP, ".svg": _MARKUP}
_SYNTAX_OF_KIND = {Kind.STYLESHEET: _CSS}
# What a script loads is known only once it runs. A file whose name it spells out is a fair guess.
_QUOTED_FILE = re.compile(r"""["'`]([^"'`\n<>?#]{1,255}\.\w{1,12})(?=["'`?#])""")
_INCLUDED = re.compile(r"""\{%[-+]?\s*(?:include|extends|import|from)\s+["']([^"']+)""")

# An address, and the syntax in which it may refer to further files if its name does not say.
Found = tuple[str, str | None]


class Pack:
    def __init__(self, spec: ConversionSpec, folder: Folder, limits: Limits) -> None:
        self._spec = spec
        self._folder = folder
        self._limits = limits
        self._bytes = Budget(limits.asset_bytes, "the size of the document's assets")
        self._count = Budget(limits.asset_files, "the number of the document's assets")
        self._files: dict[str, Path] = {}
        # Of the page that is being read.
        self._base = ""
        # Of the source.
        self._start = ""

    def write(
        self, document: Path, extras: Iterable[Path], archive: Path, data_file: Path | None = None
    ) -> str:
        """Returns the document's path in the zip. `extras` are files below the root.

        A `data_file` goes beside the document, and the spec is made to name it there.
        """
        spec, root = self._spec, self._folder.root
        document = document.parent.resolve() / document.name
        entry = document.relative_to(root).as_posix() if document.is_relative_to(root) else document.name
        self._start = _address(entry)
        if spec.prints_source:
            Budget(self._limits.source_bytes, f"the size of {document.name}").check(document.stat().st_size)
            self._files[entry] = document
        for part in spec.parts or [Part()]:
            if not part.toc:
                self._add_site(urls.resolve(_address(entry), part.url or ""), part.follow)
        base = self._base = _address(entry) if spec.parts else self._base
        owners: list[ConversionSpec | Part] = [spec, *spec.parts]
        for owner in owners:
            self._add_all(self._in_css(base, owner.css or ""))
            for html in (line.html for line in (owner.header, owner.footer) if line and line.html):
                self._add_all(self._in_markup(base, html, "header.html"))
        named: list[Any] = [*spec.pdf.attachments, spec.pdf.factur_x, None if data_file else spec.data]
        self._add_all((urls.resolve(base, one.url), None) for one in named if one and one.url)
        if data_file and spec.data:
            spec.data.url = f".pagebinder-data{data_file.suffix}"
            self._files[_name(urls.resolve(_address(entry), spec.data.url))] = data_file
        self._add_all((_address(extra.relative_to(root).as_posix()), None) for extra in extras)
        with zipfile.ZipFile(
            archive, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False
        ) as out:
            for name, path in self._files.items():
                out.write(path, name)
        return entry

    def _add_site(self, url: str, follow: str | None) -> None:
        """Adds a page with its assets, and the pages that it leads to."""
        pending, seen = [url], set()
        while pending:
            folder = (url := pending.pop()).partition("#")[0].partition("?")[0].removesuffix("/")
            candidates = (*(f"{folder}/{index}" for index in INDEX_PAGES), url)
            found = next(((one, path) for one in candidates if (path := self._take(one))), None)
            if not found or found[1] in seen:
                continue
            seen.add(found[1])
            download = Download(*found, named_type(found[1].name))
            # It may be a PDF. Otherwise the conversion says what is wrong with it.
            if self._spec.data:
                self._add_included(download)
            try:
                page = as_page(download, found[1].name, self._spec.source.encoding)
            except ConversionError:
                continue
            self._base = ""
            self._add_all(self._in_markup(page.url, page.text, page.name))
            if self._spec.parts:
                tree = markup.parse(page.text, self._limits.nesting, page.name)
                pending += links_to_follow(tree, page.url, follow) if follow else ()
                pending += filter(None, [refresh_target(tree, page.url)])

    def _add_included(self, template: Download) -> None:
        """Adds the files that a template names in quotes, and those that they do."""
        for name in _INCLUDED.findall(decode(template)[1]):
            url = urls.resolve(self._start, name)
            if _name(url) not in self._files and (path := self._take(url)):
                included = Download(url, path)
                self._add_included(included)
                text = decode(included)[1]
                is_css = name.lower().endswith(_CSS)
                self._add_all(
                    self._in_css(self._start, text) if is_css else self._in_markup(self._start, text, name)
                )

    def _add_all(self, found: Iterable[Found]) -> None:
        pending = list(found)
        while pending:
            pending += self._add(*pending.pop())

    def _take(self, url: str) -> Path | None:
        """Puts a file into the zip. The conversion warns of one that is missing, if it is really needed."""
        if urls.origin(url) != urls.LOCAL_ORIGIN:
            return None
        if (name := _name(url)) not in self._files:
            try:
                self._files[name] = self._folder.read(name, self._bytes)
            except LoadError:
                return None
            self._count.spend(1)
        return self._files[name]

    def _add(self, url: str, syntax: str | None) -> Iterable[Found]:
        if (
            urls.origin(url) != urls.LOCAL_ORIGIN
            or _name(url) in self._files
            or not (path := self._take(url))
        ):
            return ()
        suffix = PurePosixPath(_name(url)).suffix.lower()
        syntax = syntax or _SYNTAX.get(suffix, suffix)
        if syntax == _CSS:
            return self._in_css(url, decode_stylesheet_bytes(path.read_bytes())[0])
        if syntax == _SCRIPT:
            return self._in_script(url, path.read_text(encoding="utf-8", errors="replace"))
        if syntax == _MARKUP:
            return self._in_markup(url, decode(Download(url, path, named_type(path.name)))[1], path.name)
        return ()

    def _in_markup(self, url: str, html: str, name: str) -> Iterator[Found]:
        pages = [html]
        is_document, base = not self._base, url
        while pages:
            tree = markup.parse(pages.pop(), self._limits.nesting, name)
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


def _name(url: str) -> str:
    return unquote(urlsplit(url).path)[1:]


def _address(name: str) -> str:
    return f"{urls.LOCAL_ORIGIN}/{quote(name)}"


def _resolved(base: str, found: Iterable[addresses.Reference]) -> Iterator[Found]:
    return ((urls.resolve(base, address), _SYNTAX_OF_KIND.get(kind)) for address, kind in set(found))
