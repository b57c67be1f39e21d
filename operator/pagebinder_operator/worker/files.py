"""Files and folders to and from the store."""

import logging
import os
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import httpx

from pagebinder.contract.errors import ConversionError, Reason
from pagebinder.contract.settings import Limit
from pagebinder.exchange import progress
from pagebinder_operator.store.transfer import BLOCK, RefusalError, content_headers, exchange
from pagebinder_operator.worker.archives import Archive, pack
from pagebinder_operator.worker.disk import read_blocks, write_blocks
from pagebinder_operator.worker.links import Links
from pagebinder_operator.worker.ranges import TAIL, Part, RangeReader

log = logging.getLogger(__name__)
T = TypeVar("T")

# About two minutes in all, so that a restart of the store does not cost a finished render.
RETRY_SECONDS = (1, 2, 4, 8, *[10] * 10)
_LARGE_TRANSFER = 10**6


class Files:
    def __init__(self, connect: Callable[[], httpx.Client], links: Links) -> None:
        self._links = links
        self._connect = connect
        self._clients: dict[int, httpx.Client] = {}

    def download(
        self, url: str, file: Path, limit: Limit | None = None, *, is_counted: bool = True
    ) -> httpx.Headers:
        """Writes an object to a file as it is stored, and returns its headers."""

        def once() -> httpx.Headers:
            with self._exchange("GET", url) as response:
                if limit and int(response.headers.get("Content-Length", 0)) > limit.value:
                    raise ConversionError(Reason.SOURCE_TOO_LARGE, f"{file.name} is larger than {limit}")
                blocks = response.iter_raw(BLOCK)
                write_blocks(file, _counted(blocks, "fetched") if is_counted else blocks)
                return response.headers

        return _with_retries(once)

    def upload(self, file: Path, url: str) -> None:
        self._put(url, partial(read_blocks, file))

    def upload_once(self, content: bytes, url: str) -> None:
        with self._exchange("PUT", url, content=content) as response:
            response.read()

    def renew_links(self, url: str) -> None:
        with self._exchange("GET", url) as response:
            self._links.replace(response.read())

    def download_folder(self, url: str, folder: Path, label: str) -> None:
        """Fetches a whole archive in one request. Raises DamagedError if it is not what was stored."""
        archive = folder.with_suffix(".zip")
        # Several come at once, so their sizes would say little.
        self.download(url, archive, is_counted=False)
        with archive.open("rb") as stream:
            archive.unlink()
            Archive(stream, label).unpack(folder, lambda _: True)

    def open_folder(self, url: str, label: str) -> Archive:
        """Opens an archive, of which only the members that are read are fetched."""
        return Archive(RangeReader(partial(self._get_range, url)), label)

    def upload_folder(self, folder: Path, url: str, label: str | None = None) -> None:
        self._put(url, partial(pack, folder, label))

    def _exchange(self, method: str, url: str, **options: Any) -> AbstractContextManager[httpx.Response]:
        # A process that was forked must not use its parent's connections.
        if os.getpid() not in self._clients:
            self._clients[os.getpid()] = self._connect()
        return exchange(self._clients[os.getpid()], method, self._links.newest(url), **options)

    def _put(self, url: str, blocks: Callable[[], Iterator[bytes]]) -> None:
        # S3 wants the length first, and with Object Lock a checksum. Going through twice spares a copy.
        headers = content_headers(_counted(blocks(), "checked"))

        def once() -> None:
            content = _counted(blocks(), "stored")
            with self._exchange("PUT", url, content=content, headers=headers) as response:
                response.read()

        _with_retries(once)

    def _get_range(self, url: str, span: str) -> Part:
        def once() -> Part:
            with self._exchange("GET", url, headers={"Range": f"bytes={span}"}) as response:
                if stated := response.headers.get("Content-Range"):
                    return Part(b"".join(response.iter_raw()), int(stated.rpartition("/")[2]))
                # A store may answer with the whole object if that is no more than was asked for.
                if int(response.headers.get("Content-Length", 0)) > TAIL:
                    message = "the store ignores the Range header, with which pods fetch parts of an object"
                    raise ConversionError(Reason.STORAGE_UNAVAILABLE, message)
                content = b"".join(response.iter_raw())
                return Part(content, len(content))

        return _with_retries(once)


def _counted(blocks: Iterator[bytes], verb: str) -> Iterator[bytes]:
    """Passes on a transfer's blocks, and tells of its progress if it is a large one."""
    size = 0
    for block in blocks:
        yield block
        if (size := size + len(block)) > _LARGE_TRANSFER:
            progress.tell(f"{size // 10**6:,} MB {verb}")


def _with_retries(transfer: Callable[[], T]) -> T:
    for delay in RETRY_SECONDS:
        try:
            return transfer()
        except ConversionError as error:
            if isinstance(error, RefusalError) or not error.transient:
                raise
            log.warning("%s; trying again", error.message)
            time.sleep(delay)
    return transfer()
