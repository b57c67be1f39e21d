"""Files and folders to and from the store."""

import logging
import time
import zipfile
from collections.abc import Callable
from pathlib import Path

import httpx

from pagebinder.contract.errors import ConversionError, Reason
from pagebinder.contract.settings import Limit
from pagebinder_operator.store.transfer import BLOCK, RefusalError, exchange

log = logging.getLogger(__name__)

# About two minutes in all, so that a restart of the store does not cost a finished render.
RETRY_SECONDS = (1, 2, 4, 8, *[10] * 10)


class Files:
    def __init__(self, client: httpx.Client) -> None:
        self._client = client

    def download(self, url: str, file: Path, limit: Limit | None = None) -> Path:
        def once() -> None:
            with exchange(self._client, "GET", url) as response, file.open("wb") as stream:
                if limit and int(response.headers.get("Content-Length", 0)) > limit.value:
                    raise ConversionError(Reason.SOURCE_TOO_LARGE, f"{file.name} is larger than {limit}")
                stream.writelines(response.iter_raw(BLOCK))

        _with_retries(once)
        return file

    def upload(self, file: Path, url: str) -> None:
        def once() -> None:
            with file.open("rb") as stream, exchange(self._client, "PUT", url, content=stream) as response:
                response.read()

        _with_retries(once)

    def download_folder(self, url: str, folder: Path) -> Path:
        archive = self.download(url, folder.with_suffix(".zip"))
        folder.mkdir()
        with zipfile.ZipFile(archive) as members:
            members.extractall(folder)
        archive.unlink()
        return folder

    def upload_folder(self, folder: Path, url: str) -> None:
        archive = folder.with_suffix(".zip")
        # Not compressed: most of the bytes are PDFs, images and fonts.
        with zipfile.ZipFile(archive, "w", strict_timestamps=False) as members:
            for path in sorted(folder.rglob("*")):
                members.write(path, path.relative_to(folder))
        self.upload(archive, url)


def _with_retries(transfer: Callable[[], None]) -> None:
    for delay in RETRY_SECONDS:
        try:
            return transfer()
        except ConversionError as error:
            if isinstance(error, RefusalError) or not error.transient:
                raise
            log.warning("%s; trying again", error.message)
            time.sleep(delay)
    return transfer()
