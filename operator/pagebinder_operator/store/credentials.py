"""The keys that requests are signed with: fixed ones, or those lent to the pod's cloud identity."""

import os
import threading
import time
from collections.abc import Mapping
from datetime import UTC, datetime, timedelta
from pathlib import Path

import httpx
import urllib3
from minio.credentials.credentials import Credentials
from minio.credentials.providers import IamAwsProvider, Provider, StaticProvider

from pagebinder.contract.errors import ConversionError, Reason
from pagebinder.contract.settings import Settings
from pagebinder.network.client import tls_context
from pagebinder_operator.store.answers import parse, read_fault
from pagebinder_operator.store.transfer import direct_client

KEY_NAMES = ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY")
RENEW_SECONDS, RETRY_SECONDS = 300, 15
_RENEW_AFTER_SHARE = 1 / 4
# A role allows between one hour and twelve, and does not say how many.
SESSION_HOURS = (12, 8, 6, 4, 3, 2, 1)
_TOO_LONG = ("ValidationError", "InvalidParameterValue")


def static_keys(values: Mapping[str, str]) -> Provider:
    """Makes credentials from a Secret's or the environment's values. Raises KeyError if one is missing."""
    # A key read from a file often ends in a newline.
    access, secret = (values[name].strip() for name in KEY_NAMES)
    return StaticProvider(access, secret, values.get("AWS_SESSION_TOKEN", "").strip() or None)


def time_left(keys: Credentials, now: datetime) -> timedelta:
    """How long the keys last, and with them every URL that they sign."""
    # The library keeps the time in UTC, without a zone.
    return keys.expiration.replace(tzinfo=UTC) - now if keys.expiration else timedelta.max


class Identity(Provider):
    """The pod's cloud identity. Its keys are asked for as long as may be, and renewed early."""

    def __init__(self, sts_endpoint: str | None, region: str, settings: Settings) -> None:
        self._sts_endpoint = sts_endpoint
        self._region = os.environ.get("AWS_REGION") or region
        self._settings = settings
        self._hours = list(SESSION_HOURS)
        self._lock = threading.Lock()
        self._keys: Credentials | None = None
        self._renewal = 0.0

    def retrieve(self) -> Credentials:
        with self._lock:
            if self._keys and self._keys.is_expired():
                self._keys = None
            if not self._keys or time.monotonic() >= self._renewal:
                try:
                    self._keys = self._borrow()
                    # A platform may hand out keys that are about to be replaced.
                    left = time_left(self._keys, datetime.now(UTC)).total_seconds()
                    pause = min(RENEW_SECONDS, left * _RENEW_AFTER_SHARE)
                except ConversionError:
                    # The keys at hand bridge an outage of the token service.
                    if not self._keys:
                        raise
                    pause = RETRY_SECONDS
                self._renewal = time.monotonic() + pause
            return self._keys

    def _borrow(self) -> Credentials:
        try:
            if token_file := os.environ.get("AWS_WEB_IDENTITY_TOKEN_FILE"):
                return self._exchange_token(Path(token_file).read_text(encoding="utf-8").strip())
            return self._ask_platform()
        # Only the error's type is shown, since its text may quote a token.
        except (httpx.HTTPError, urllib3.exceptions.HTTPError, OSError, ValueError, KeyError) as error:
            raise _no_keys(
                f"{type(error).__name__}. It takes an AWS identity, or AWS_WEB_IDENTITY_TOKEN_FILE "
                "and storage.stsEndpoint. For Google Cloud Storage, put an HMAC key in storage.existingSecret"
            ) from None

    def _ask_platform(self) -> Credentials:
        """Fetches the container's credentials, or those of the node's role."""
        with urllib3.PoolManager(
            timeout=urllib3.Timeout(connect=5, read=20),
            retries=urllib3.Retry(1),
            ssl_context=tls_context(self._settings),
        ) as pool:
            return IamAwsProvider(custom_endpoint=self._sts_endpoint, http_client=pool).retrieve()

    def _exchange_token(self, token: str) -> Credentials:
        """Trades a web identity token for the longest session that the role allows."""
        suffix = ".cn" if self._region.startswith("cn-") else ""
        endpoint = self._sts_endpoint or f"https://sts.{self._region}.amazonaws.com{suffix}"
        form = {"Action": "AssumeRoleWithWebIdentity", "Version": "2011-06-15", "WebIdentityToken": token}
        if role := os.environ.get("AWS_ROLE_ARN"):
            session = os.environ.get("AWS_ROLE_SESSION_NAME") or "pagebinder"
            form |= {"RoleArn": role, "RoleSessionName": session}
        with direct_client(self._settings, endpoint) as http:
            for hours in self._hours:
                response = http.post(endpoint, data=form | {"DurationSeconds": str(hours * 3600)})
                if response.is_success:
                    self._hours = [shorter for shorter in self._hours if shorter <= hours]
                    return _lent_keys(response.content)
                fault = read_fault(response.content)
                if fault.code not in _TOO_LONG:
                    break
        raise _no_keys(f"the token service answered {response.status_code} {fault}")


def _lent_keys(answer: bytes) -> Credentials:
    root = parse(answer)
    access, secret, token, end = (
        root.findtext(f".//Credentials/{name}", "")
        for name in ("AccessKeyId", "SecretAccessKey", "SessionToken", "Expiration")
    )
    return Credentials(access, secret, token, datetime.fromisoformat(end))


def _no_keys(cause: str) -> ConversionError:
    return ConversionError(Reason.STORAGE_UNAVAILABLE, f"storage.workloadIdentity got no keys: {cause}", True)
