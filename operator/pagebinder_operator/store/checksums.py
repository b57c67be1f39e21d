"""Checks a stream against the size and checksum that it should have."""

import hashlib
from collections.abc import Iterator

from pagebinder.contract.errors import ConversionError, Reason
from pagebinder.contract.spec.source import Upload
from pagebinder.contract.status import Result


def verified(blocks: Iterator[bytes], expected: Result | Upload) -> Iterator[bytes]:
    """Passes blocks on, the last only once the checksum is right, so a wrong file never arrives whole."""
    checksum, size, held = hashlib.sha256(), 0, b""
    for block in blocks:
        checksum.update(block)
        size += len(block)
        if size > expected.bytes:
            break
        yield held
        held = block
    if (size, checksum.hexdigest()) != (expected.bytes, expected.sha256):
        if isinstance(expected, Upload):
            raise ConversionError(Reason.INVALID_SPEC, "that is not the document of spec.source.upload")
        raise ConversionError(
            Reason.RENDER_FAILED, "the PDF in the store is not the one that its pod reported"
        )
    yield held


def matches(blocks: Iterator[bytes], expected: Result) -> bool:
    """Whether the blocks are that PDF. It reads no further than the PDF's size."""
    checksum, size = hashlib.sha256(), 0
    for block in blocks:
        checksum.update(block)
        size += len(block)
        if size > expected.bytes:
            return False
    return checksum.hexdigest() == expected.sha256
