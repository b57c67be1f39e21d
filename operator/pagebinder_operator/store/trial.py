"""Tries out, on a few bytes, all that the operator and its pods need of a store."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import timedelta
from io import BytesIO

import httpx

from pagebinder.contract.errors import ConversionError
from pagebinder_operator.store.s3 import S3, Version
from pagebinder_operator.store.transfer import RefusalError, exchange
from pagebinder_operator.store.versions import erase_all_versions

_CONTENT = b"pagebinder is trying out this store"
_MARK = "x-amz-meta-pagebinder-owner"
_VALID = timedelta(minutes=15)


@dataclass(frozen=True)
class Findings:
    """What is wrong with a store, in words for its administrator."""

    # Why nothing can be converted with it.
    unfit: str | None = None
    # Why deleted objects stay as old versions.
    keeps_deleted: str | None = None


class _InabilityError(Exception):
    pass


def try_out(s3: S3, http: httpx.Client, folder: str) -> Findings:
    """Finds out what the store can do. One that does not answer raises a transient ConversionError."""
    keys = marked, uploaded, copied = [f"{folder}{name}" for name in ("marked", "uploaded", "copied")]
    try:
        with _ability(s3, "be found or made (s3:ListBucket, s3:CreateBucket)"):
            s3.make_bucket()
        _try_marks(s3, marked)
        _try_signed_urls(s3, http, uploaded)
        with _ability(s3, "copy an object"):
            s3.copy(uploaded, copied)
        with _ability(s3, "list its objects (s3:ListBucket)"):
            _require(set(s3.keys(folder)) >= set(keys), "new objects are not in the list at once")
        with _ability(s3, "delete objects (s3:DeleteObject)"):
            s3.delete_all([Version(key) for key in keys])
            _require(s3.head(marked) is None, "a deleted object is still there")
    except _InabilityError as error:
        with suppress(ConversionError):
            s3.delete_all([Version(key) for key in keys])
        _try_erasing(s3, keys)
        return Findings(unfit=str(error))
    return Findings(keeps_deleted=_try_erasing(s3, keys))


def _try_marks(s3: S3, key: str) -> None:
    with _ability(s3, "store an object (s3:PutObject)"):
        s3.call("PUT", key, headers={_MARK: "trial"}, body=BytesIO(_CONTENT))
    with _ability(s3, "keep the metadata that says whose a PDF is (s3:GetObject)"):
        headers = s3.head(key)
        _require(headers is not None and headers.get(_MARK) == "trial", f"{_MARK} did not come back")


def _try_signed_urls(s3: S3, http: httpx.Client, key: str) -> None:
    with _ability(s3, "be used through signed URLs, as renderer pods do"):
        with exchange(http, "PUT", s3.signer.link("PUT", key, _VALID).url, content=_CONTENT):
            pass
        with exchange(http, "GET", s3.signer.link("GET", key, _VALID).url) as response:
            _require(response.read() == _CONTENT, "an object came back changed")
    with _ability(s3, "send part of an object"):
        url = s3.signer.link("GET", key, _VALID).url
        with exchange(http, "GET", url, headers={"Range": "bytes=-5"}) as response:
            _require(response.read() == _CONTENT[-5:], "it ignores the Range header")


def _try_erasing(s3: S3, keys: list[str]) -> str | None:
    """Erases the keys' versions, if the bucket has any. Returns why it could not."""
    needs = "s3:ListBucketVersions, s3:DeleteObjectVersion and no default retention"
    try:
        with _ability(s3, f"erase the old versions of deleted objects ({needs})"):
            if s3.keeps_versions:
                erase_all_versions(s3, keys)
    except _InabilityError as error:
        return str(error)
    return None


def _require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise _InabilityError(otherwise)


@contextmanager
def _ability(s3: S3, what: str) -> Iterator[None]:
    """Turns a refusal into a message that says what the bucket cannot do."""
    try:
        yield
    except (RefusalError, _InabilityError) as error:
        cause = error.message if isinstance(error, RefusalError) else error
        raise _InabilityError(f"the bucket {s3.signer.bucket} cannot {what}: {cause}") from None
