"""The calls of the S3 protocol that are used, with the stores' differences evened out. Every call blocks."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from http import HTTPStatus
from io import BytesIO
from typing import IO, NamedTuple
from urllib.parse import quote
from xml.etree.ElementTree import Element, SubElement, tostring

import httpx

from pagebinder.contract.errors import ConversionError, Reason
from pagebinder_operator.store.answers import fault_of, parse
from pagebinder_operator.store.signing import DEFAULT_REGION, Signer
from pagebinder_operator.store.transfer import (
    BLOCK,
    MissingObjectError,
    RefusalError,
    content_headers,
    exchange,
)

# A page lists 1,000 keys of at most 1 KiB.
MAX_ANSWER_BYTES = 8 * 1024 * 1024
DELETIONS_AT_ONCE = 1000
# The ID of what was stored while a bucket kept no versions.
NO_VERSION = "null"
_ABSENT = ("NoSuchKey", "NoSuchVersion", "NoSuchBucket")


class Version(NamedTuple):
    key: str
    # None: whatever the key holds now.
    id: str | None = None
    is_delete_marker: bool = False


class S3:
    """Sends each request through `http`, which for a user's store is the network guard."""

    def __init__(self, signer: Signer, http: httpx.Client) -> None:
        self.signer = signer
        self._http = http
        # Learnt from the store's answers, since asking would take one more right.
        self.keeps_versions = False
        self._deletes_in_bulk = True

    @contextmanager
    def request(
        self,
        method: str,
        key: str = "",
        query: dict[str, str] | None = None,
        headers: dict[str, str] | None = None,
        body: IO[bytes] | None = None,
    ) -> Iterator[httpx.Response]:
        """Makes a signed request, and yields its streaming response."""
        headers, checksum, content = {**(headers or {})}, hashlib.sha256(), None
        if body:
            headers |= content_headers(_from_start(body), checksum.update)
            content = _from_start(body)
        url, headers = self.signer.request(method, key, query or {}, headers, checksum.hexdigest())
        with exchange(self._http, method, url, headers=headers, content=content) as response:
            if response.headers.get("x-amz-version-id", NO_VERSION) not in (NO_VERSION, ""):
                self.keeps_versions = True
            yield response

    def call(
        self,
        method: str,
        key: str = "",
        query: dict[str, str] | None = None,
        headers: dict[str, str] | None = None,
        body: IO[bytes] | None = None,
    ) -> Element:
        """Makes a signed request, and returns its parsed answer."""
        content = b""
        with self.request(method, key, query, headers, body) as response:
            for block in response.iter_raw(BLOCK):
                content += block
                if len(content) > MAX_ANSWER_BYTES:
                    raise self._error(f"more than {MAX_ANSWER_BYTES:,} bytes to {method}")
        answer = parse(content)
        # A long request is answered with 200 before it can fail.
        if answer.tag == "Error":
            raise self._error(f"{fault_of(answer)} to {method}")
        return answer

    def head(self, key: str, version: str | None = None) -> httpx.Headers | None:
        """An object's headers, or None if there is no such object."""
        with suppress(MissingObjectError), self.request("HEAD", key, _version_query(version)) as response:
            response.read()
            return response.headers
        return None

    def copy(self, source: str, key: str) -> None:
        self.call("PUT", key, headers={"x-amz-copy-source": quote(f"/{self.signer.bucket}/{source}")})

    def make_bucket(self) -> None:
        """Makes the bucket, unless it is there."""
        if self.head("") is not None:
            return
        body = None
        if self.signer.region != DEFAULT_REGION:
            body = _document("CreateBucketConfiguration")
            SubElement(body, "LocationConstraint").text = self.signer.region
        try:
            self.call("PUT", body=None if body is None else BytesIO(tostring(body)))
        except RefusalError as error:
            # Another thread or pod may have been quicker.
            if error.status != HTTPStatus.CONFLICT or self.head("") is None:
                raise

    def keys(self, prefix: str) -> Iterator[str]:
        query = {"list-type": "2", "prefix": prefix}
        while True:
            page = self.call("GET", query=query)
            if page.tag != "ListBucketResult":
                raise self._error("something other than a list of objects")
            yield from (entry.findtext("Key", "") for entry in page.iterfind("Contents"))
            if page.findtext("IsTruncated") != "true":
                return
            if not (token := page.findtext("NextContinuationToken")):
                raise self._error("part of a list, and no way to ask for the rest")
            query["continuation-token"] = token

    def version_pages(self, prefix: str) -> Iterator[list[Version]]:
        """Lists all versions and delete markers, in the order of their keys."""
        query = {"versions": "", "prefix": prefix}
        while True:
            page = self.call("GET", query=query)
            if page.tag != "ListVersionsResult":
                raise self._error("something other than a list of versions", RefusalError)
            yield [
                Version(
                    one.findtext("Key", ""), one.findtext("VersionId") or NO_VERSION, one.tag != "Version"
                )
                for one in page
                if one.tag in ("Version", "DeleteMarker")
            ]
            if page.findtext("IsTruncated") != "true":
                return
            query["key-marker"] = page.findtext("NextKeyMarker", "")
            query.pop("version-id-marker", None)
            if marker := page.findtext("NextVersionIdMarker"):
                query["version-id-marker"] = marker

    def delete(self, version: Version) -> None:
        """Deletes an object or one version of it. Garage answers 404 if it is absent, where AWS succeeds."""
        try:
            self.call("DELETE", version.key, _version_query(version.id))
        except RefusalError as error:
            if error.status != HTTPStatus.NOT_FOUND:
                raise

    def delete_all(self, versions: Sequence[Version]) -> None:
        for start in range(0, len(versions), DELETIONS_AT_ONCE):
            batch = versions[start : start + DELETIONS_AT_ONCE]
            if not (self._deletes_in_bulk and self._delete_in_bulk(batch)):
                self._deletes_in_bulk = False
                for version in batch:
                    self.delete(version)

    def _delete_in_bulk(self, versions: Sequence[Version]) -> bool:
        """Deletes with one request. Returns False if the store has no such request."""
        order = _document("Delete")
        for version in versions:
            entry = SubElement(order, "Object")
            SubElement(entry, "Key").text = version.key
            if version.id:
                SubElement(entry, "VersionId").text = version.id
        try:
            answer = self.call("POST", query={"delete": ""}, body=BytesIO(tostring(order)))
        except RefusalError as error:
            if error.is_unsupported:
                return False
            if error.status != HTTPStatus.NOT_FOUND:
                raise
            return error.code == "NoSuchBucket"
        if any(marker.text == "true" for marker in answer.iterfind("Deleted/DeleteMarker")):
            self.keeps_versions = True
        for fault in map(fault_of, answer.iterfind("Error")):
            if fault.code not in _ABSENT:
                is_passing = fault.code in ("InternalError", "SlowDown", "ServiceUnavailable")
                raise self._error(f"a deletion with {fault}", ConversionError if is_passing else RefusalError)
        return True

    def _error(self, answer: str, kind: type[ConversionError] = ConversionError) -> ConversionError:
        return kind(Reason.STORAGE_UNAVAILABLE, f"the bucket {self.signer.bucket} answered {answer}", True)


def _from_start(file: IO[bytes]) -> Iterator[bytes]:
    file.seek(0)
    while block := file.read(BLOCK):
        yield block


def _version_query(version: str | None) -> dict[str, str]:
    return {"versionId": version} if version else {}


def _document(name: str) -> Element:
    return Element(name, xmlns="http://s3.amazonaws.com/doc/2006-03-01/")
