import gzip
from dataclasses import replace

import httpx
import pytest

from pagebinder.contract.errors import ConversionError
from pagebinder.contract.settings import Settings
from pagebinder_operator.worker.sources import inflate, stored_charset

LIMIT = replace(Settings().limits.source_bytes, value=100)
GZIP = httpx.Headers({"Content-Encoding": "gzip"})


@pytest.mark.parametrize(
    ("stored", "headers"), [(gzip.compress(b"<p>x", mtime=0), GZIP), (b"<p>x", httpx.Headers())]
)
def test_a_source_is_inflated_if_its_header_says_so(tmp_path, stored, headers):
    (file := tmp_path / "a.html").write_bytes(stored)
    inflate(file, headers, LIMIT)
    assert file.read_bytes() == b"<p>x"


@pytest.mark.parametrize(
    ("stored", "reason"),
    [
        (gzip.compress(bytes(101)), "SourceTooLarge"),
        (gzip.compress(b"<p>x", mtime=0)[:-5], "SourceUnreachable"),
        (b"<p>x", "SourceUnreachable"),
    ],
    ids=["too large", "cut short", "not compressed"],
)
def test_a_source_that_cannot_be_inflated(tmp_path, stored, reason):
    (file := tmp_path / "a.html").write_bytes(stored)
    with pytest.raises(ConversionError, match=reason):
        inflate(file, GZIP, LIMIT)


@pytest.mark.parametrize(
    ("media_type", "stored", "charset"),
    [
        ("text/html; charset=ISO-8859-2", b"<p>x", "iso-8859-2"),
        ("text/html; charset=iso-8859-2", b"\xef\xbb\xbf<p>x", None),
        ("application/zip; charset=utf-8", b"PK\x03\x04", None),
        ("text/html; charset=binary", b"<p>x", None),
        ("text/html", b"<p>x", None),
    ],
)
def test_the_stored_charset(tmp_path, media_type, stored, charset):
    (file := tmp_path / "a.html").write_bytes(stored)
    assert stored_charset(file, httpx.Headers({"Content-Type": media_type})) == charset
