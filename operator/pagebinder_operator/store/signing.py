"""Addresses a bucket's objects, and signs requests for them."""

import re
from datetime import UTC, datetime, timedelta
from typing import NamedTuple
from urllib.parse import SplitResult

import httpx
from minio.credentials.providers import Provider
from minio.helpers import BaseURL, check_bucket_name
from minio.signer import presign_v4, sign_v4_s3
from minio.time import to_amz_date

from pagebinder_operator.store.credentials import time_left

DEFAULT_REGION = "us-east-1"
LONGEST_SIGNATURE = timedelta(days=7)
_AWS_REGION = re.compile(
    r"(?:^|\.)s3(?:-fips)?(?:\.dualstack)?[.-]([a-z]{2,4}(?:-[a-z]+)+-\d+)(?:\.vpce)?\.amazonaws\.com(?:\.cn)?$"
)


class Link(NamedTuple):
    """A signed URL, and when it stops working."""

    url: str
    expiry: datetime


def region_of(endpoint: str, region: str | None) -> str:
    """The region to sign for. One that an AWS endpoint names wins over the default."""
    if region and region != DEFAULT_REGION:
        return region
    named = _AWS_REGION.search(httpx.URL(endpoint).host)
    return named[1] if named else DEFAULT_REGION


class Signer:
    """Signs for one bucket at one endpoint. Raises ValueError if either is malformed."""

    def __init__(self, endpoint: str, bucket: str, region: str | None, credentials: Provider) -> None:
        check_bucket_name(bucket)
        self.bucket = bucket
        self.region = region_of(endpoint, region)
        self._credentials = credentials
        url = httpx.URL(endpoint)
        host = url.netloc.decode()
        if _AWS_REGION.search(host):
            # The library would add a second region to the older spelling, s3-eu-west-1.
            host = host.replace(f"s3-{self.region}.", f"s3.{self.region}.")
        self._base = BaseURL(f"{url.scheme}://{host}", self.region)

    def link(self, method: str, key: str, valid: timedelta) -> Link:
        """Signs a URL that lasts for `valid`, or for as long as the keys do."""
        keys, now = self._credentials.retrieve(), datetime.now(UTC).replace(microsecond=0)
        seconds = max(int(min(valid, LONGEST_SIGNATURE, time_left(keys, now)).total_seconds()), 1)
        query = {"X-Amz-Security-Token": keys.session_token} if keys.session_token else {}
        url = self._url(method, key, query)
        url = presign_v4(
            method=method, url=url, region=self.region, credentials=keys, date=now, expires=seconds
        )
        return Link(url.geturl(), now + timedelta(seconds=seconds))

    def request(
        self, method: str, key: str, query: dict[str, str], headers: dict[str, str], sha256: str
    ) -> tuple[str, dict[str, str]]:
        """The URL and the signed headers of a request whose body has that checksum."""
        keys, now, url = self._credentials.retrieve(), datetime.now(UTC), self._url(method, key, query)
        headers = headers | {
            "Host": url.netloc,
            "x-amz-date": to_amz_date(now),
            "x-amz-content-sha256": sha256,
        }
        if keys.session_token:
            headers["x-amz-security-token"] = keys.session_token
        signed = sign_v4_s3(
            method=method,
            url=url,
            region=self.region,
            headers={**headers},
            credentials=keys,
            content_sha256=sha256,
            date=now,
        )
        return url.geturl(), headers | {"Authorization": str(signed["Authorization"])}

    def _url(self, method: str, key: str, query: dict[str, str]) -> SplitResult:
        return self._base.build(
            method=method,
            region=self.region,
            bucket_name=self.bucket,
            object_name=key,
            query_params={**query},
        )
