"""Workload identity, against a token service on loopback."""

import asyncio
import time
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import httpx
import pytest

from pagebinder.contract.errors import ConversionError
from pagebinder_operator.notify.notifier import Notifier
from pagebinder_operator.store import credentials
from tests.operator.store.mock_s3 import MockS3, fault
from tests.operator.store.token_service import token_service
from tests.operator.wiring import conversion, publish, wired
from tests.support.server import Server

DAY = timedelta(days=1)


@pytest.fixture(autouse=True)
def web_identity(tmp_path, monkeypatch):
    (tmp_path / "token").write_text("the-pods-token")
    monkeypatch.setenv("AWS_WEB_IDENTITY_TOKEN_FILE", str(tmp_path / "token"))
    monkeypatch.setenv("AWS_ROLE_ARN", "arn:aws:iam::1:role/pdf")


def borrowing(sts, **changes):
    return wired(storage_workload_identity=True, storage_sts_endpoint=sts.url(), **changes)


@pytest.mark.parametrize("hours", [1, 4, 12])
def test_a_url_lasts_as_long_as_the_role_allows_and_claims_no_more(hours):
    with token_service(hours) as sts:
        query = httpx.URL(borrowing(sts).store.sign("GET", "a.pdf", DAY)).params
    assert query["X-Amz-Credential"].startswith("BORROWED/")
    assert query["X-Amz-Security-Token"] == "session"
    assert hours * 3600 - 300 < int(query["X-Amz-Expires"]) <= hours * 3600


def test_a_callback_tells_when_its_link_really_ends():
    with token_service(1) as sts, MockS3() as s3:
        context, report = borrowing(sts, storage_endpoint=s3.origin, link_seconds=86_400), conversion()
        publish(context, report, b"pdf")
        link = asyncio.run(Notifier(context, None)._link(report))
    left = datetime.fromisoformat(link["downloadExpiryTime"]) - datetime.now(UTC)
    assert timedelta(minutes=55) < left <= timedelta(hours=1)


def test_keys_that_are_near_their_end_are_asked_for_again_soon(monkeypatch):
    with token_service(life=300) as sts:
        store, start = borrowing(sts).store, time.monotonic()
        for seconds in (0, 60, 90):
            monkeypatch.setattr(credentials, "time", SimpleNamespace(monotonic=lambda at=start + seconds: at))
            store.sign("GET", "a")
    assert len(sts.requests) == 2


def test_the_keys_at_hand_bridge_an_outage(monkeypatch):
    monkeypatch.setattr(credentials, "RENEW_SECONDS", 0)
    with token_service(12) as sts:
        store = borrowing(sts).store
        store.sign("GET", "a")
        sts.routes["/"] = fault(500, "InternalFailure")
        assert "BORROWED" in store.sign("GET", "a")
    assert len(sts.requests) == 2


def test_a_refused_token_is_explained():
    with (
        Server({"/": fault(403, "AccessDenied", "Not authorized to assume the role")}) as sts,
        pytest.raises(
            ConversionError, match="got no keys: the token service answered 403 AccessDenied: Not auth"
        ),
    ):
        borrowing(sts).store.create()


def test_a_platform_without_an_aws_identity_is_told_what_to_use(monkeypatch):
    monkeypatch.delenv("AWS_WEB_IDENTITY_TOKEN_FILE")
    for form in ("RELATIVE", "FULL"):
        monkeypatch.delenv(f"AWS_CONTAINER_CREDENTIALS_{form}_URI", raising=False)
    # The endpoint takes the place of the node's metadata service.
    with Server() as sts, pytest.raises(ConversionError, match=r"takes an AWS identity.*HMAC key"):
        borrowing(sts).store.create()
    assert sts.requests
