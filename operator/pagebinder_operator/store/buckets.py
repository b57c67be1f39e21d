"""Object stores: the operator's own bucket, and those that users name. Every call blocks."""

import logging
import os
import threading
from collections.abc import Generator, Iterable, Iterator
from contextlib import suppress
from datetime import timedelta
from io import BytesIO
from tempfile import SpooledTemporaryFile
from typing import IO

import httpx
from minio.credentials.providers import Provider

from pagebinder.contract.errors import ConversionError, Reason
from pagebinder.contract.settings import Settings
from pagebinder_operator.config import Config
from pagebinder_operator.store import versions
from pagebinder_operator.store.credentials import Identity, static_keys
from pagebinder_operator.store.s3 import S3, Version
from pagebinder_operator.store.signing import Link, Signer, region_of
from pagebinder_operator.store.transfer import BLOCK, MissingObjectError, RefusalError, direct_client
from pagebinder_operator.store.trial import Findings, try_out

log = logging.getLogger(__name__)

_META = "x-amz-meta-"


class Passage:
    """Lets another thread follow one `write`, and abandon it."""

    # The content is put into a file, read for its checksums, and read to be sent.
    _PASSES = 3

    def __init__(self) -> None:
        self.is_abandoned = False
        # What is being done, if the share that has passed does not say it.
        self.activity = ""
        self._passed = 0

    def add(self, block: bytes) -> bytes:
        if self.is_abandoned:
            raise ConversionError(Reason.STORAGE_UNAVAILABLE, "the upload was abandoned", True)
        self._passed += len(block)
        return block

    def share_of(self, size: int) -> float:
        return min(self._passed / (size * self._PASSES or 1), 1)


class _Spool(SpooledTemporaryFile[bytes]):
    """A temporary file that counts what is read of it."""

    def __init__(self, passage: Passage) -> None:
        super().__init__(BLOCK)
        self._passage = passage

    def read(self, size: int = -1, /) -> bytes:
        return self._passage.add(super().read(size))


class Bucket:
    """Signs each request and sends it through `http`, which for a user's store is the network guard."""

    def __init__(
        self, endpoint: str, name: str, region: str | None, credentials: Provider, http: httpx.Client
    ) -> None:
        self.name = name
        self._s3 = S3(Signer(endpoint, name, region, credentials), http)
        self._links = self._s3.signer

    def sign(self, method: str, key: str, valid: timedelta = timedelta(hours=1)) -> str:
        """Signs a URL for a pod."""
        return self._s3.signer.link(method, key, valid).url

    def link(self, key: str, valid: timedelta) -> Link:
        """Signs a download URL for someone outside the cluster."""
        return self._links.link("GET", key, valid)

    def metadata(self, key: str, version: str | None = None) -> dict[str, str] | None:
        """Reads an object's user metadata, or returns None if there is no such object."""
        if (headers := self._s3.head(key, version)) is None:
            return None
        return {name.removeprefix(_META): value for name, value in headers.items() if name.startswith(_META)}

    def blocks(self, key: str) -> Generator[bytes]:
        with self._s3.request("GET", key) as response:
            yield from response.iter_raw(BLOCK)

    @property
    def keeps_versions(self) -> bool:
        """Whether an answer has shown that it does."""
        return self._s3.keeps_versions

    def each_key(self, prefix: str) -> Iterator[str]:
        with suppress(MissingObjectError):
            yield from self._s3.keys(prefix)

    def require_bucket(self, absent_key: str) -> None:
        """Raises if a key is absent because the bucket is. Only a GET tells that from a missing object."""
        try:
            with self._s3.request("GET", absent_key):
                pass
        except MissingObjectError as error:
            if error.code == "NoSuchBucket":
                raise ConversionError(Reason.STORAGE_UNAVAILABLE, error.message, True) from None

    def write(
        self,
        key: str,
        blocks: Iterable[bytes],
        size: int,
        media_type: str,
        metadata: dict[str, str],
        passage: Passage | None = None,
    ) -> None:
        """Stores an object with one PUT, so the key holds the old one or the whole new one, never a part.

        Once the `passage` is abandoned, no further block is sent.
        """
        passage = passage or Passage()
        # Its checksums go before it, so it is first read into a file.
        with _Spool(passage) as file:
            try:
                for block in blocks:
                    file.write(passage.add(block))
            except OSError as error:
                message = f"the operator cannot hold {size:,} bytes in its temporary folder: {error.strerror}"
                raise ConversionError(Reason.STORAGE_UNAVAILABLE, message, True) from None
            self.write_file(key, file, media_type, metadata)

    def write_file(self, key: str, file: IO[bytes], media_type: str, metadata: dict[str, str]) -> None:
        # As headers: several stores drop metadata that comes in the query.
        headers = {"Content-Type": media_type} | {_META + name: value for name, value in metadata.items()}
        self._s3.call("PUT", key, headers=headers, body=file)

    def remove(self, key: str) -> None:
        """Deletes what the key holds. A bucket with versions only hides it, until `erase_versions`."""
        self._s3.delete(Version(key))

    def erase_versions(self, key: str, mark: str, value: str) -> None:
        """Erases the versions of a key whose metadata has that mark. Raises RefusalError if they stay."""

        def is_marked(version: Version) -> bool:
            return (self.metadata(key, version.id) or {}).get(mark) == value

        versions.erase_chosen(self._s3, key, is_marked)


class Store(Bucket):
    """The operator's own bucket."""

    def __init__(self, config: Config, settings: Settings) -> None:
        endpoint = config.storage_endpoint
        region = region_of(endpoint, config.storage_region)
        if config.storage_workload_identity:
            credentials: Provider = Identity(config.storage_sts_endpoint, region, settings)
        else:
            credentials = static_keys(os.environ)
        self._http = direct_client(settings, endpoint)
        super().__init__(endpoint, config.storage_bucket, region, credentials, self._http)
        # A signature covers the host, so a link cannot be rewritten afterwards.
        self._links = Signer(config.storage_public_endpoint or endpoint, self.name, region, credentials)
        self._trial_folder = f"_pagebinder/trial/{config.pod_name}/"
        self._trial_lock = threading.Lock()
        # None until the store has been tried out.
        self.findings: Findings | None = None

    def create(self) -> None:
        """Makes the bucket if it is missing, and tries out all that is needed of it. Raises if unfit."""
        findings = self.look_again()
        if findings.unfit:
            raise ConversionError(Reason.STORAGE_UNAVAILABLE, findings.unfit, True)
        if findings.keeps_deleted:
            log.warning("%s. Encrypted conversions will fail", findings.keeps_deleted)

    def look_again(self) -> Findings:
        """Tries the store out, unless it has passed already."""
        # Two trials at once would delete each other's objects.
        with self._trial_lock:
            if self.findings != Findings():
                self.findings = try_out(self._s3, self._http, self._trial_folder)
            assert self.findings
            return self.findings

    def write_file(self, key: str, file: IO[bytes], media_type: str, metadata: dict[str, str]) -> None:
        """Stores an object, and makes the bucket if it is missing."""
        try:
            super().write_file(key, file, media_type, metadata)
        except RefusalError as error:
            if error.code != "NoSuchBucket":
                raise
            self._s3.make_bucket()
            super().write_file(key, file, media_type, metadata)

    def put(self, key: str, content: bytes) -> None:
        """Stores a small object."""
        self.write_file(key, BytesIO(content), "application/octet-stream", {})

    def read(self, key: str, limit: int) -> bytes:
        """Reads an object, and stops at the first block past `limit` bytes."""
        content = b""
        for block in self.blocks(key):
            content += block
            if len(content) > limit:
                break
        return content

    def copy(self, source: str, key: str) -> None:
        """Copies an object within the bucket. Raises MissingObjectError if there is none."""
        try:
            self._s3.copy(source, key)
        except RefusalError as error:
            # Stores differ in what they answer to a source that is absent.
            if self._s3.head(source) is None:
                raise MissingObjectError(error.reason, error.message, True) from None
            raise

    def keys(self, prefix: str) -> list[str]:
        return list(self.each_key(prefix))

    def remove_all(self, keys: Iterable[str]) -> None:
        """Deletes objects, with all their versions as far as the store allows."""
        versions.erase_keys(self._s3, set(keys))
