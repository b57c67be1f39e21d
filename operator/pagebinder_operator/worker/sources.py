"""Reads a source object as its headers say: inflated if it was stored compressed, and in its charset."""

import gzip
import zlib
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterator
from pathlib import Path

import httpx
import webencodings

from pagebinder.contract.errors import ConversionError, Reason
from pagebinder.contract.settings import Limit
from pagebinder_operator.store.transfer import BLOCK
from pagebinder_operator.worker.disk import write_blocks


def inflate(file: Path, headers: httpx.Headers, limit: Limit) -> None:
    """Replaces a file that was stored with `Content-Encoding: gzip` by its content."""
    if "gzip" not in headers.get("Content-Encoding", "").lower():
        return

    def blocks(content: gzip.GzipFile) -> Iterator[bytes]:
        while block := content.read(BLOCK):
            if content.tell() > limit.value:
                raise ConversionError(Reason.SOURCE_TOO_LARGE, f"{file.name} is larger than {limit}")
            yield block

    try:
        with gzip.GzipFile(file) as content:
            file.unlink()
            write_blocks(file, blocks(content))
    except (gzip.BadGzipFile, EOFError, zlib.error):
        message = f"{file.name} is stored with Content-Encoding gzip, but cannot be inflated"
        raise ConversionError(Reason.SOURCE_UNREACHABLE, message) from None


def stored_charset(file: Path, headers: httpx.Headers) -> str | None:
    """The charset that a text was stored with. As in a browser, a byte order mark comes before it."""
    charset = httpx.Response(200, headers={"Content-Type": headers.get("Content-Type", "")}).charset_encoding
    with file.open("rb") as content:
        declares_itself = content.read(4).startswith((BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE, b"PK\x03\x04"))
    return charset if charset and webencodings.lookup(charset) and not declares_itself else None
