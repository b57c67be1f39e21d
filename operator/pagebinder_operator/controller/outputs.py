"""Publishing and removing PDFs. Each is marked with who wrote it, and no one else's is ever touched."""

import asyncio
import hashlib
from collections.abc import AsyncIterator, Iterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from weakref import WeakValueDictionary

from pagebinder.contract.errors import ConversionError, Reason
from pagebinder.contract.spec.location import Location
from pagebinder.contract.spec.source import Upload
from pagebinder.contract.status import Result
from pagebinder_operator import names
from pagebinder_operator.controller.context import Context
from pagebinder_operator.controller.references import References
from pagebinder_operator.resource import Conversion
from pagebinder_operator.store import Bucket

# Object metadata. The name decides who may overwrite, the UID who may delete.
OWNER, OWNER_UID = "pagebinder-owner", "pagebinder-uid"

# Looking at an object's owner and then acting on it must be one step.
_locks: WeakValueDictionary[tuple[str, str], asyncio.Lock] = WeakValueDictionary()


def chosen_path(conversion: Conversion, suffix: str = "pdf") -> str:
    return f"{names.shortened(conversion.name, 200)}-{conversion.uid[:8]}.{suffix}"


class Outputs:
    """A location of None is the one that the operator chooses."""

    def __init__(self, context: Context, conversion: Conversion) -> None:
        self._context = context
        self._conversion = conversion
        # One schedule's runs may share a path.
        name = f"{names.SCHEDULE_KIND}/{conversion.schedule[0]}" if conversion.schedule else conversion.name
        self._owner = f"{conversion.namespace}/{name}"

    async def check(self, location: Location) -> None:
        """Finds a conflict before the work is done and not after."""
        async with self._open(location) as (bucket, key, metadata):
            self._refuse_foreign(bucket, key, metadata)

    async def publish(self, location: Location | None, source: str, result: Result) -> Result:
        marks = {OWNER: self._owner, OWNER_UID: self._conversion.uid}
        async with self._open(location) as (bucket, key, metadata):
            self._refuse_foreign(bucket, key, metadata)
            blocks = verified(self._context.store.blocks(source), result)
            await asyncio.to_thread(bucket.write, key, blocks, result.bytes, "application/pdf", marks)
        return result.model_copy(update={"bucket": bucket.name, "key": key})

    @asynccontextmanager
    async def published(self) -> AsyncIterator[tuple[Bucket, str] | None]:
        """Where its PDF is. None if that is gone, or another has taken its place."""
        if not (published := self._conversion.status.published):
            yield None
            return
        async with self._place(published.s3) as (bucket, key):
            metadata = await asyncio.to_thread(bucket.metadata, key)
            yield (bucket, key) if metadata and metadata.get(OWNER_UID) == self._conversion.uid else None

    async def remove(self, location: Location | None) -> None:
        async with self._open(location) as (bucket, key, metadata):
            if metadata and metadata.get(OWNER_UID) == self._conversion.uid:
                await asyncio.to_thread(bucket.remove, key)

    def is_retained(self, location: Location | None) -> bool:
        return (self._conversion.output.deletion_policy or ("Retain" if location else "Delete")) == "Retain"

    @asynccontextmanager
    async def _open(
        self, location: Location | None
    ) -> AsyncIterator[tuple[Bucket, str, dict[str, str] | None]]:
        async with (
            self._place(location) as (bucket, key),
            _locks.setdefault((bucket.name, key), asyncio.Lock()),
        ):
            yield bucket, key, await asyncio.to_thread(bucket.metadata, key)

    def _place(self, location: Location | None) -> AbstractAsyncContextManager[tuple[Bucket, str]]:
        location = location or Location(path=chosen_path(self._conversion))
        return References(self._context, self._conversion).place(location, "spec.output.s3")

    def _refuse_foreign(self, bucket: Bucket, key: str, metadata: dict[str, str] | None) -> None:
        if metadata is None or metadata.get(OWNER) == self._owner:
            return
        author = metadata[OWNER][:330] if OWNER in metadata else "something else"
        message = (
            f"{key} in the bucket {bucket.name} was written by {author}: "
            "set spec.output.s3 to another place, or remove that object and change spec.revision"
        )
        raise ConversionError(Reason.OUTPUT_CONFLICT, message)


def verified(blocks: Iterator[bytes], expected: Result | Upload) -> Iterator[bytes]:
    """Holds the last block back until the checksum is right, so that a wrong file never arrives whole."""
    checksum, size, held = hashlib.sha256(), 0, b""
    for block in blocks:
        checksum.update(block)
        if (size := size + len(block)) > expected.bytes:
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
