"""Gets the file that `spec.data` names."""

import json
from contextlib import closing
from pathlib import PurePosixPath
from urllib.parse import unquote, urlsplit

from w3lib.encoding import http_content_type_encoding

from pagebinder.contract.errors import ConversionError, Reason
from pagebinder.contract.spec.data import Data, DataFormat
from pagebinder.contract.steps import Request
from pagebinder.data.file import DataFile
from pagebinder.network import urls
from pagebinder.source.credentials import Credentials
from pagebinder.source.download import Budget, Download, LoadError, store
from pagebinder.source.loader import Loader
from pagebinder.source.original import unreachable, without_login

# By the end of a file's name or of its media type.
_FORMATS: dict[tuple[str, ...], DataFormat] = {
    ("jsonl", "ndjson", "jsonlines"): "JSONLines",
    ("json",): "JSON",
    ("yaml", "yml"): "YAML",
    ("csv", "tsv", "tab-separated-values", "xlsx", "xls"): "CSV",
}


def fetch_data(request: Request, data: Data, base_url: str, loader: Loader) -> DataFile:
    if data.values is not None:
        budget = Budget(loader.settings.limits.source_bytes, "the size of data.values")
        content = json.dumps(data.values, default=str).encode()
        return DataFile("data.values", store([content], loader.scratch, budget), "JSON")
    url = urls.resolve(base_url, data.url) if data.url else ""
    name = urls.shown(url) if url else str(data.s3 and (data.s3.path or data.s3.key))
    try:
        download = _download(
            request, data, url, Budget(loader.settings.limits.source_bytes, f"the size of {name}"), loader
        )
    except LoadError as error:
        raise unreachable(f"the data {name}", error, anonymous=True) from None
    suffix = PurePosixPath(unquote(urlsplit(url).path) or name).suffix[1:].lower()
    named = (kind for ends, kind in _FORMATS.items() if suffix in ends)
    served = (kind for ends, kind in _FORMATS.items() if download.media_type.endswith(ends))
    if not (kind := data.format or next(named, None) or next(served, None)):
        message = f"neither the name nor the media type of {name} tells its format: set data.format"
        raise ConversionError(Reason.DATA_INVALID, message)
    encoding = data.encoding or http_content_type_encoding(download.header("content-type"))
    return DataFile(name, download.path, kind, encoding, data.delimiter)


def _download(request: Request, data: Data, url: str, budget: Budget, loader: Loader) -> Download:
    if request.data_file:
        budget.check(request.data_file.stat().st_size)
        return Download(url, request.data_file)
    if not url and not request.data_signed_url:
        raise ConversionError(Reason.INVALID_SPEC, "data.s3 needs a cluster: give the file after --data")
    credentials = Credentials.at(request, url, data.headers_secret_ref, "data")
    if url and not credentials.headers:
        return loader.load(url, budget)
    with closing(Loader(loader.settings, credentials, loader.scratch)) as own:
        return own.load(without_login(url) if url else request.data_signed_url or "", budget)
