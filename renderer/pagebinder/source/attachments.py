"""Loads the files of `pdf.attachments` and `pdf.facturX`, under the same rules and limits as assets."""

import shutil
from pathlib import Path, PurePosixPath
from urllib.parse import unquote, urlsplit

from pagebinder.contract.errors import ConversionError, Reason
from pagebinder.contract.spec.pdf import Pdf
from pagebinder.exchange.finishing import AttachedFile
from pagebinder.network import urls
from pagebinder.source.download import LoadError
from pagebinder.source.loader import Loader


def load_attachments(wanted: Pdf, base_url: str, loader: Loader, folder: Path) -> list[AttachedFile]:
    files: dict[str, AttachedFile] = {}
    if wanted.factur_x:
        # Few conversions need its imports.
        from pagebinder.source.invoice import load_invoice

        invoice = load_invoice(wanted.factur_x, base_url, loader, folder)
        files[invoice.name] = invoice
    for number, attachment in enumerate(wanted.attachments):
        field = f"pdf.attachments[{number}]"
        url = urls.resolve(base_url, attachment.url)
        try:
            download = loader.load(url)
        except LoadError as error:
            problem = error.problem(f"{field}: {urls.shown(url)}")
            raise ConversionError(Reason(problem.reason), problem.message, error.transient) from None
        name = attachment.name or PurePosixPath(unquote(urlsplit(url).path)).name[:255] or "attachment"
        if name in files:
            raise ConversionError(Reason.INVALID_SPEC, f"two attachments are called {name}: set {field}.name")
        description = attachment.description or ""
        stored = f"attachment-{number}"
        files[name] = AttachedFile(name, description, attachment.relationship, download.media_type, stored)
        folder.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(download.path, folder / stored)
    return list(files.values())
