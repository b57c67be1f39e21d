"""Object stores: the operator's own bucket, and those that users name. Every call blocks."""

import os
import time
from collections.abc import Generator, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import timedelta
from functools import partial
from io import BytesIO

import httpx
import urllib3
from minio import Minio
from minio.commonconfig import CopySource
from minio.credentials.credentials import Credentials
from minio.credentials.providers import IamAwsProvider, Provider, StaticProvider
from minio.deleteobjects import DeleteObject
from minio.error import MinioException, S3Error

from pagebinder.contract.errors import ConversionError, Reason
from pagebinder.contract.settings import Settings
from pagebinder.network.client import tls_context
from pagebinder_operator.config import Config
from pagebinder_operator.store.transfer import BLOCK, MissingObjectError, direct_client, exchange

KEY_NAMES = ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY")
DEFAULT_REGION = "us-east-1"
LONGEST_SIGNATURE = timedelta(days=7)
_META = "x-amz-meta-"


def static_keys(values: Mapping[str, str]) -> Provider:
    """Makes credentials from a Secret's or the environment's values. Raises KeyError if one is missing."""
    # A key read from a file often ends in a newline.
    access, secret = (values[name].strip() for name in KEY_NAMES)
    return StaticProvider(access, secret, values.get("AWS_SESSION_TOKEN", "").strip() or None)


class _Identity(Provider):
    """The pod's cloud identity. A signed URL dies with its keys, so they are renewed early."""

    RENEW_SECONDS = 300

    def __init__(self, config: Config, pool: urllib3.PoolManager) -> None:
        self._new = partial(
            IamAwsProvider,
            custom_endpoint=config.storage_sts_endpoint,
            http_client=pool,
            region=config.storage_region,
        )
        self._provider, self._since = self._new(), time.monotonic()

    def retrieve(self) -> Credentials:
        if time.monotonic() - self._since > self.RENEW_SECONDS:
            self._provider, self._since = self._new(), time.monotonic()
        return self._provider.retrieve()


class Bucket:
    """Signs each request and sends it through `http`, which for a user's store is the network guard."""

    def __init__(
        self,
        endpoint: str,
        name: str,
        region: str | None,
        credentials: Provider,
        http: httpx.Client,
        pool: urllib3.PoolManager | None = None,
    ) -> None:
        self.name = name
        self._http = http
        url = httpx.URL(endpoint)
        # Given the region, signing asks the store nothing.
        self._minio = Minio(
            url.netloc.decode(),
            secure=url.scheme == "https",
            region=region or DEFAULT_REGION,
            credentials=credentials,
            http_client=pool,
        )

    def sign(
        self,
        method: str,
        key: str,
        valid: timedelta = timedelta(hours=1),
        query: dict[str, str] | None = None,
    ) -> str:
        with self._faults():
            return self._minio.get_presigned_url(
                method, self.name, key, min(valid, LONGEST_SIGNATURE), extra_query_params={**(query or {})}
            )

    def metadata(self, key: str) -> dict[str, str] | None:
        """Reads an object's user metadata, or returns None if there is no such object."""
        try:
            with exchange(self._http, "HEAD", self.sign("HEAD", key)) as response:
                headers = response.headers.items()
        except MissingObjectError:
            return None
        return {name.removeprefix(_META): value for name, value in headers if name.startswith(_META)}

    def blocks(self, key: str) -> Generator[bytes]:
        with exchange(self._http, "GET", self.sign("GET", key)) as response:
            yield from response.iter_raw(BLOCK)

    def link(self, key: str, valid: timedelta) -> str:
        """Signs a download URL for someone outside the cluster."""
        return self.sign("GET", key, valid)

    def write(
        self, key: str, blocks: Iterable[bytes], size: int, media_type: str, metadata: dict[str, str]
    ) -> None:
        """Stores an object with one PUT, so the key holds the old one or the whole new one, never a part."""
        url = self.sign("PUT", key, query={_META + name: value for name, value in metadata.items()})
        headers = {"Content-Length": str(size), "Content-Type": media_type}
        with exchange(self._http, "PUT", url, content=blocks, headers=headers):
            pass

    def remove(self, key: str) -> None:
        with exchange(self._http, "DELETE", self.sign("DELETE", key)):
            pass

    @contextmanager
    def _faults(self) -> Iterator[None]:
        where = f"the bucket {self.name}"
        try:
            yield
        except S3Error as error:
            kind = MissingObjectError if error.code in ("NoSuchKey", "NoSuchBucket") else ConversionError
            message = f"{where} answered {error.code}: check the chart's storage values"
            raise kind(Reason.STORAGE_UNAVAILABLE, message, True) from None
        # A credentials provider that gets no answer raises ValueError.
        except (MinioException, urllib3.exceptions.HTTPError, OSError, ValueError) as error:
            cause = type(getattr(error, "reason", None) or error).__name__
            message = f"{where} cannot be reached ({cause}): check the store, and the chart's storage values"
            raise ConversionError(Reason.STORAGE_UNAVAILABLE, message, True) from None


class Store(Bucket):
    """The operator's own bucket."""

    def __init__(self, config: Config, settings: Settings) -> None:
        pool = urllib3.PoolManager(
            maxsize=16,
            timeout=urllib3.Timeout(connect=5, read=60),
            retries=urllib3.Retry(1),
            ssl_context=tls_context(settings),
        )
        credentials = _Identity(config, pool) if config.storage_workload_identity else static_keys(os.environ)
        http = direct_client(settings, config.storage_endpoint)
        super().__init__(
            config.storage_endpoint, config.storage_bucket, config.storage_region, credentials, http, pool
        )
        # A signature covers the host, so a link cannot be rewritten afterwards.
        public = config.storage_public_endpoint or config.storage_endpoint
        self._public = Bucket(public, self.name, config.storage_region, credentials, http, pool)

    def link(self, key: str, valid: timedelta) -> str:
        return self._public.link(key, valid)

    def put(self, key: str, content: bytes) -> None:
        """Stores a small object, and makes the bucket if it is missing."""
        try:
            self._put(key, content)
        except MissingObjectError:
            self.create()
            self._put(key, content)

    def _put(self, key: str, content: bytes) -> None:
        with self._faults():
            self._minio.put_object(self.name, key, BytesIO(content), len(content))

    def create(self) -> None:
        with self._faults():
            if not self._minio.bucket_exists(self.name):
                self._minio.make_bucket(self.name)

    def read(self, key: str, limit: int) -> bytes:
        """Reads an object, and stops at the first block past `limit` bytes."""
        content = b""
        for block in self.blocks(key):
            content += block
            if len(content) > limit:
                break
        return content

    def copy(self, source: str, key: str) -> None:
        with self._faults():
            self._minio.copy_object(self.name, key, CopySource(self.name, source))

    def keys(self, prefix: str) -> list[str]:
        with suppress(MissingObjectError), self._faults():
            listed = self._minio.list_objects(self.name, prefix, recursive=True)
            return [entry.object_name for entry in listed if entry.object_name]
        return []

    def remove_all(self, keys: Iterable[str]) -> None:
        with suppress(MissingObjectError), self._faults():
            # Nothing is deleted until the answer is read.
            if refusals := list(self._minio.remove_objects(self.name, map(DeleteObject, keys))):
                message = f"the bucket {self.name} answered {refusals[0].code} to a deletion"
                raise ConversionError(Reason.STORAGE_UNAVAILABLE, message, True)
