"""A stream that is not what it should be, and a refusal that must not be quoted."""

import hashlib

import httpx
import pytest

from pagebinder.contract.errors import ConversionError
from pagebinder.contract.status import Result
from pagebinder_operator.store.checksums import verified
from pagebinder_operator.store.transfer import exchange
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
