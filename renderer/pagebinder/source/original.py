"""Gets the document as its author wrote it, from whichever origin the spec names."""

import posixpath
from dataclasses import dataclass, field, replace
from pathlib import Path
from urllib.parse import quote, urlsplit

from selectolax.lexbor import LexborHTMLParser

from pagebinder.contract.errors import ConversionError, Problem, Reason
from pagebinder.contract.steps import Request
from pagebinder.network import urls
from pagebinder.source import addresses, markup, xhtml
from pagebinder.source.decode import decode, is_markdown, refuse_unless_html, refuse_unless_text
from pagebinder.source.download import ZIP_SIGNATURES, Budget, Download, LoadError, SourceBudget, store
from pagebinder.source.files import Archive, Folder, folder_entry
from pagebinder.source.loader import Loader, named_type


@dataclass
class Original:
    name: str  # for messages
    url: str = field(repr=False)
    text: str = field(repr=False)
    encoding: str = "utf-8"
    headers: list[tuple[str, str]] = field(default_factory=list, repr=False)
    # The address that was asked for, if the document came from a web server.
    requested_url: str | None = field(default=None, repr=False)
    warnings: list[Problem] = field(default_factory=list)
    # Only a template is still Markdown.
    is_markdown: bool = False


def check_addresses(request: Request) -> None:
    source = request.spec.source
    for name, url in (("url", None if request.file else source.url), ("baseUrl", source.base_url)):
        if url is not None and not urls.is_http(url):
            is_other_scheme = "://" in url and urls.scheme(url) not in ("http", "https")
            raise ConversionError(
                Reason.ADDRESS_BLOCKED if is_other_scheme else Reason.INVALID_SPEC,
                f"source.{name} must be a valid http or https address, and {urls.shown(url)} is not",
            )


def read_source(request: Request, loader: Loader) -> tuple[Original, LexborHTMLParser]:
    """Reads and parses the document. A served page that refreshes at once to another is a redirect."""
    limits = loader.settings.limits
    original = read_original(request, loader)
    requested_url, name = original.requested_url, original.name
    has_left_origin = False
    for _ in range(limits.redirects.value + 1):
        tree = markup.parse(original.text, limits.nesting, name)
        target = original.requested_url and refresh_target(tree, original.url)
        if not target:
            return original, tree
        has_left_origin = has_left_origin or urls.origin(original.url) != loader.credentials.origin
        original = read_url(request, target, loader, anonymous=has_left_origin)
        original.requested_url, original.name = original.requested_url and requested_url, name
    raise ConversionError(Reason.SOURCE_UNREACHABLE, f"{name} redirects more often than {limits.redirects}")


def refresh_target(tree: LexborHTMLParser, url: str) -> str | None:
    meta = tree.css_first('meta[http-equiv="refresh" i]:not(noscript *)')
    delay, _, target = (meta.attrs.sget("content") if meta else "").partition(";")
    if target.strip().lower().startswith("url"):
        target = target.partition("=")[2]
    target = urls.resolve(addresses.base_url(tree, url), target.strip(" '\""))
    return target if delay.strip() in ("0", "1") and urls.key(target) != urls.key(url) else None


def read_original(request: Request, loader: Loader) -> Original:
    """Opens the source. If no part prints its document, only the address counts, and the text is empty."""
    source = request.spec.source
    if url := request.filled_url:
        return (
            as_page(loader.load(url), urls.shown(url), None)
            if request.spec.prints_source
            else Original("", url, "")
        )
    if request.root:
        loader.files = Folder(request.root, request.readable)
        loader.has_private_files = request.has_private_files
    if request.file:
        original = _from_file(request, request.file, loader)
    elif request.signed_url:
        path = (source.s3 and (source.s3.key or source.s3.path)) or "index.html"
        download = _download(request.signed_url, f"source.s3 {path}", loader, anonymous=True)
        local = replace(download, url=_local_url(posixpath.basename(path)))
        original = _from_download(request, local, path, loader)
    elif source.url:
        return (read_url if request.spec.prints_source else _open_url)(request, source.url, loader)
    elif source.html is not None:
        is_needed = request.spec.prints_source
        original = _from_inline(source.html, loader) if is_needed else Original("", _local_url(""), "")
    else:
        raise ConversionError(
            Reason.INVALID_SPEC, "source.configMapRef and source.s3 need a cluster: give a file or source.url"
        )
    _mount(original, source.base_url, loader)
    return original


def read_url(request: Request, url: str, loader: Loader, *, anonymous: bool = False) -> Original:
    # The address's own scripts and styles have no claim on this machine's files.
    loader.files = None
    download = _download(without_login(url), urls.shown(url), loader, anonymous=anonymous)
    download = replace(download, url=without_login(download.url))
    original = _from_download(request, download, urls.shown(url), loader)
    if loader.files is None:
        original.requested_url = url
    else:
        _mount(original, request.spec.source.base_url, loader)
    return original


def _open_url(request: Request, url: str, loader: Loader) -> Original:
    """Finds where relative parts start. The address may be a zip, or may lead to no page at all."""
    given = Original("", without_login(request.spec.source.base_url or url), "")
    if all(urls.is_http(part.url) for part in request.spec.parts if part.url):
        return given
    try:
        opened = read_url(request, url, loader)
    except ConversionError as error:
        if error.transient or error.reason != Reason.SOURCE_UNREACHABLE:
            raise
        return given
    # Such as from /docs to /docs/, but not to a login form.
    return opened if loader.files or opened.url.startswith(given.url) else given


def without_login(url: str) -> str:
    """Removes the user and password from an address, so that no link in the PDF carries them."""
    parts = urlsplit(url.strip())
    return parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl()


def _mount(original: Original, base_url: str | None, loader: Loader) -> None:
    """Moves a document that has no address to `source.baseUrl`, with its own files still beside it."""
    if base_url:
        folder = urls.key(urls.resolve(original.url, ".")).removeprefix(urls.LOCAL_ORIGIN + "/")
        original.url = without_login(base_url)
        loader.mount = (urls.key(urls.resolve(original.url, ".")), folder)


def _local_url(path: str) -> str:
    return f"{urls.LOCAL_ORIGIN}/{quote(path, errors='surrogateescape')}"


def _download(url: str, name: str, loader: Loader, *, anonymous: bool) -> Download:
    try:
        return loader.load(url, SourceBudget(loader.settings.limits, name), anonymous=anonymous)
    except LoadError as error:
        raise unreachable(name, error, anonymous=anonymous) from None


def unreachable(name: str, error: LoadError, *, anonymous: bool = False) -> ConversionError:
    reason = Reason.ADDRESS_BLOCKED if error.blocked else Reason.SOURCE_UNREACHABLE
    wants_login = error.cause.endswith(("401 Unauthorized", "403 Forbidden")) and not anonymous
    advice = "; source.headersSecretRef gives the source's origin its credentials" if wants_login else ""
    return ConversionError(reason, f"{name} {error.cause}{advice}", error.transient)


def _from_inline(html: str, loader: Loader) -> Original:
    name = "source.html"
    SourceBudget(loader.settings.limits, name).check(len(html.encode(errors="replace")))
    text = html.removeprefix("\ufeff")
    if not text.strip():
        raise ConversionError(Reason.SOURCE_EMPTY, f"{name} is empty")
    return Original(name, _local_url("index.html"), xhtml.as_html(text, "text/html"))


def _from_file(request: Request, file: Path, loader: Loader) -> Original:
    if file.is_dir():
        file = folder_entry(file, request.spec.source.entry, is_needed=request.spec.prints_source)
    path = file.parent.resolve() / file.name
    root = request.root and request.root.resolve()
    place = path.relative_to(root).as_posix() if root and path.is_relative_to(root) else file.name
    if not request.spec.prints_source and not file.exists():
        return Original("", _local_url(place), "")
    budget = SourceBudget(loader.settings.limits, file.name)
    try:
        if not file.is_file():
            with file.open("rb") as pipe:
                path = store(iter(lambda: pipe.read(1 << 18), b""), loader.scratch, budget)
        download = Download(_local_url(place), path, named_type(file.name))
        budget.for_content(download.start()).check(path.stat().st_size)
    except OSError as error:
        raise ConversionError(Reason.SOURCE_UNREACHABLE, f"{file} cannot be read: {error.strerror}") from None
    return _from_download(request, download, file.name, loader)


def _from_download(request: Request, download: Download, name: str, loader: Loader) -> Original:
    source, limits = request.spec.source, loader.settings.limits
    if download.start().startswith(ZIP_SIGNATURES):
        loader.files = archive = Archive(download.path, name, limits, loader.scratch)
        # A zip holds only what is the document's, unless the plugin filled it from a user's folder.
        loader.has_private_files = bool(source.upload and source.upload.private)
        if not request.spec.prints_source:
            return Original("", _local_url(archive.start(source.entry)), "")
        name = archive.entry(source.entry)
        try:
            path = archive.read(name, Budget(limits.source_bytes, f"the size of {name}"))
        except LoadError as error:
            raise ConversionError(Reason.SOURCE_NOT_HTML, f"{name} {error.cause}") from None
        download = Download(_local_url(name), path, named_type(name))
    if not request.spec.prints_source:
        return Original("", download.url, "")
    if request.spec.data:
        return Original(
            name, download.url, decode(download, source.encoding)[1], is_markdown=is_markdown(download)
        )
    return as_page(download, name, source.encoding)


def as_page(download: Download, name: str, stated_encoding: str | None) -> Original:
    """Reads HTML or Markdown."""
    encoding, text = decode(download, stated_encoding)
    if is_markdown(download):
        # Few documents need its libraries.
        from pagebinder.source import markdown

        refuse_unless_text(text, name, "Markdown")
        html = markdown.to_html(text, name)
    else:
        refuse_unless_html(text, name, download.media_type)
        html = xhtml.as_html(text, download.media_type)
    original = Original(name, download.url, html, encoding, download.headers)
    if (at := text.find("\ufffd")) >= 0 and not _is_valid(download, encoding):
        line = text.count("\n", 0, at) + 1
        message = (
            f"line {line} of {name} has bytes that are not {encoding}: set source.encoding to its real one"
        )
        original.warnings.append(Problem(Reason.GLYPH_MISSING, message))
    return original


def _is_valid(download: Download, encoding: str) -> bool:
    try:
        download.path.read_bytes().decode(encoding)
    except (UnicodeError, LookupError):
        return False
    return True
