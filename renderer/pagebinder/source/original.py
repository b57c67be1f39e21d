"""Gets the document as its author wrote it, from whichever origin the spec names."""

import posixpath
from dataclasses import dataclass, field, replace
from pathlib import Path
from urllib.parse import quote, urlsplit

from pagebinder.contract.errors import ConversionError, Problem, Reason
from pagebinder.contract.steps import Request
from pagebinder.network import urls
from pagebinder.source import xhtml
from pagebinder.source.decode import decode, refuse_unless_html
from pagebinder.source.download import ZIP_SIGNATURES, Budget, Download, LoadError, SourceBudget, store
from pagebinder.source.files import Archive, Folder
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


def check_addresses(request: Request) -> None:
    source = request.spec.source
    for name, url in (("url", None if request.file else source.url), ("baseUrl", source.base_url)):
        if url is not None and not urls.is_http(url):
            is_other_scheme = "://" in url and urls.scheme(url) not in ("http", "https")
            raise ConversionError(
                Reason.ADDRESS_BLOCKED if is_other_scheme else Reason.INVALID_SPEC,
                f"source.{name} must be a valid http or https address, and {urls.shown(url)} is not",
            )


def read_original(request: Request, loader: Loader) -> Original:
    source = request.spec.source
    if request.root:
        loader.files = Folder(request.root)
        loader.has_private_files = request.has_private_files
    if request.file:
        original = _from_file(request, request.file, loader)
    elif request.signed_url:
        path = (source.s3 and (source.s3.key or source.s3.path)) or "index.html"
        download = _download(request.signed_url, f"source.s3 {path}", loader, anonymous=True)
        local = replace(download, url=_local_url(posixpath.basename(path)))
        original = _from_download(request, local, path, loader)
    elif source.url:
        return read_url(request, source.url, loader)
    elif source.html is not None:
        original = _from_inline(source.html, loader)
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
        reason = Reason.ADDRESS_BLOCKED if error.blocked else Reason.SOURCE_UNREACHABLE
        wants_login = error.cause.endswith(("401 Unauthorized", "403 Forbidden")) and not anonymous
        advice = "; source.headersSecretRef gives the source's origin its credentials" if wants_login else ""
        raise ConversionError(reason, f"{name} {error.cause}{advice}", error.transient) from None


def _from_inline(html: str, loader: Loader) -> Original:
    name = "source.html"
    SourceBudget(loader.settings.limits, name).check(len(html.encode(errors="replace")))
    text = html.removeprefix("\ufeff")
    if not text.strip():
        raise ConversionError(Reason.SOURCE_EMPTY, f"{name} is empty")
    return Original(name, _local_url("index.html"), xhtml.as_html(text, "text/html"))


def _from_file(request: Request, file: Path, loader: Loader) -> Original:
    path = file.parent.resolve() / file.name
    root = request.root and request.root.resolve()
    place = path.relative_to(root).as_posix() if root and path.is_relative_to(root) else file.name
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
        name = archive.entry(source.entry)
        try:
            path = archive.read(name, Budget(limits.source_bytes, f"the size of {name}"))
        except LoadError as error:
            raise ConversionError(Reason.SOURCE_NOT_HTML, f"{name} {error.cause}") from None
        download = Download(_local_url(name), path, named_type(name))
    encoding, text = decode(download, source.encoding)
    refuse_unless_html(text, name, download.media_type)
    original = Original(
        name, download.url, xhtml.as_html(text, download.media_type), encoding, download.headers
    )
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
