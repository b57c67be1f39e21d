"""What the cluster's MinIO cannot show: a store that misbehaves, and keys that come from an identity."""

import hashlib
from urllib.parse import parse_qs, urlsplit

import httpx
import pytest

from pagebinder.contract.errors import ConversionError
from pagebinder.contract.settings import Settings
from pagebinder.contract.status import Result
from pagebinder_operator.store.buckets import Store
from pagebinder_operator.store.checksums import verified
from pagebinder_operator.store.transfer import exchange
from tests.operator.builders import config
from tests.support.server import Reply, Server

RESULT = Result(pages=1, bytes=4, sha256=hashlib.sha256(b"abcd").hexdigest())


def test_right_pdf_passes_whole():
    assert b"".join(verified(iter([b"ab", b"cd"]), RESULT)) == b"abcd"


@pytest.mark.parametrize("blocks", [[b"ab", b"cX"], [b"ab"], [b"ab", b"cd", b"e"], []])
def test_wrong_pdf_never_reaches_its_full_length(blocks):
    sent = []
    with pytest.raises(ConversionError, match="not the one"):
        sent.extend(verified(iter(blocks), RESULT))
    assert len(b"".join(sent)) < RESULT.bytes


def test_refusal_shows_no_signature():
    answer = "<Error><Code>SignatureDoesNotMatch</Code><SignatureProvided>s3cret</SignatureProvided></Error>"
    with (
        Server({"/pdfs/a": Reply(answer, status=403)}) as server,
        httpx.Client(trust_env=False) as client,
        pytest.raises(ConversionError, match=r"403 SignatureDoesNotMatch to GET /pdfs/a$") as caught,
        exchange(client, "GET", server.url("/pdfs/a?X-Amz-Signature=s3cret")),
    ):
        pass
    assert "s3cret" not in str(caught.value)


def test_workload_identity_signs_with_the_keys_that_it_is_given(tmp_path, monkeypatch):
    answer = """<AssumeRoleWithWebIdentityResponse><AssumeRoleWithWebIdentityResult><Credentials>
        <AccessKeyId>BORROWED</AccessKeyId><SecretAccessKey>s</SecretAccessKey><SessionToken>session</SessionToken>
        <Expiration>2999-01-01T00:00:00Z</Expiration>
        </Credentials></AssumeRoleWithWebIdentityResult></AssumeRoleWithWebIdentityResponse>"""
    (tmp_path / "token").write_text("the-pods-token")
    monkeypatch.setenv("AWS_WEB_IDENTITY_TOKEN_FILE", str(tmp_path / "token"))
    monkeypatch.setenv("AWS_ROLE_ARN", "arn:aws:iam::1:role/pdf")
    with Server({"/": Reply(answer)}) as sts:
        store = Store(config(storage_workload_identity=True, storage_sts_endpoint=sts.url()), Settings())
        query = parse_qs(urlsplit(store.sign("GET", "a.pdf")).query)
    assert query["X-Amz-Credential"][0].startswith("BORROWED/")
    assert query["X-Amz-Security-Token"] == ["session"]
