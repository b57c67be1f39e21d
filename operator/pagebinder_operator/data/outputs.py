"""Publishing and removing PDFs. Each is marked with who wrote it, and no one else's is ever touched."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from typing import NamedTuple
from weakref import WeakValueDictionary

from pagebinder.contract.errors import ConversionError, Reason
from pagebinder.contract.spec.location import Location
from pagebinder.contract.status import Result
from pagebinder_operator.data.dependencies import Dependencies, Place
from pagebinder_operator.jobs import task
from pagebinder_operator.resources import names
from pagebinder_operator.resources.conversion import Conversion
from pagebinder_operator.runtime.context import Context
from pagebinder_operator.store.buckets import Bucket
from pagebinder_operator.store.checksums import verified

# Object metadata. The name decides who may overwrite, the UID who may delete.
OWNER, OWNER_UID = "pagebinder-owner", "pagebinder-uid"
# A namespace, a kind and a name: 63 + 1 + 12 + 253, and one to spare.
MAX_OWNER = 330

# Looking at an object's owner and then acting on it must be one step.
_locks: WeakValueDictionary[tuple[str, str], asyncio.Lock] = WeakValueDictionary()


class _Target(NamedTuple):
    bucket: Bucket
    key: str
    # Of the object that is there now. None if there is none.
    metadata: dict[str, str] | None


def chosen_path(conversion: Conversion, suffix: str = "pdf") -> str:
    """The path in the namespace's folder for a file whose place the spec does not name."""
    return f"{names.shortened(conversion.name, 200)}-{conversion.uid[:8]}.{suffix}"


def diagnostics_key(conversion: Conversion) -> str:
    return f"{conversion.namespace}/{chosen_path(conversion, task.DIAGNOSTICS)}"


class Outputs:
    """Publishes, finds and removes one conversion's PDFs. A location of None is the operator's choice."""

    def __init__(self, context: Context, conversion: Conversion) -> None:
        self._context = context
        self._conversion = conversion
        # One schedule's runs may share a path.
        name = f"{names.SCHEDULE_KIND}/{conversion.schedule.name}" if conversion.schedule else conversion.name
        self._owner = f"{conversion.namespace}/{name}"

    async def check(self, location: Location) -> None:
        """Raises OutputConflict if someone else's object is there, so that no work is wasted on it."""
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
    async def published(self) -> AsyncIterator[Place | None]:
        """Yields the place of its PDF, or None if that is gone or another has taken its place."""
        if not (published := self._conversion.status.published):
            yield None
            return
        async with self._place(published.s3) as place:
            metadata = await asyncio.to_thread(place.bucket.metadata, place.key)
            yield place if metadata and metadata.get(OWNER_UID) == self._conversion.uid else None

    async def remove(self, location: Location | None) -> None:
        async with self._open(location) as (bucket, key, metadata):
            if metadata and metadata.get(OWNER_UID) == self._conversion.uid:
                await asyncio.to_thread(bucket.remove, key)

    def is_retained(self, location: Location | None) -> bool:
        """Whether the PDF outlasts the conversion. By default, one in a place that the user chose does."""
        if policy := self._conversion.output.deletion_policy:
            return policy == "Retain"
        return location is not None

    @asynccontextmanager
    async def _open(self, location: Location | None) -> AsyncIterator[_Target]:
        async with (
            self._place(location) as (bucket, key),
            _locks.setdefault((bucket.name, key), asyncio.Lock()),
        ):
            yield _Target(bucket, key, await asyncio.to_thread(bucket.metadata, key))

    def _place(self, location: Location | None) -> AbstractAsyncContextManager[Place]:
        location = location or Location(path=chosen_path(self._conversion))
        return Dependencies(self._context, self._conversion).place(location, "spec.output.s3")

    def _refuse_foreign(self, bucket: Bucket, key: str, metadata: dict[str, str] | None) -> None:
        if metadata is None or metadata.get(OWNER) == self._owner:
            return
        author = metadata[OWNER][:MAX_OWNER] if OWNER in metadata else "something else"
        message = (
            f"{key} in the bucket {bucket.name} was written by {author}: "
            "set spec.output.s3 to another place, or remove that object and change spec.revision"
        )
        raise ConversionError(Reason.OUTPUT_CONFLICT, message)
