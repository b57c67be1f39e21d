"""Publishing and removing PDFs. Each is marked with who wrote it, and no one else's is ever touched."""

import asyncio
from collections.abc import AsyncIterator, Callable, Generator, Iterator
from concurrent.futures import Executor
from contextlib import ExitStack, asynccontextmanager, closing
from typing import NamedTuple, TypeVar
from weakref import WeakValueDictionary

from pagebinder.contract.errors import ConversionError, Reason
from pagebinder.contract.parcel import INDEX_NAME, Parcel
from pagebinder.contract.spec.data import Delivery
from pagebinder.contract.spec.location import Location
from pagebinder.contract.status import Result
from pagebinder_operator.data.batch_files import BatchFiles
from pagebinder_operator.data.dependencies import Dependencies, Place
from pagebinder_operator.data.marks import OWNER, OWNER_UID, refuse_foreign
from pagebinder_operator.jobs import task
from pagebinder_operator.resources import names
from pagebinder_operator.resources.conversion import Conversion
from pagebinder_operator.runtime import reporting
from pagebinder_operator.runtime.context import Context
from pagebinder_operator.store.buckets import Bucket, Passage
from pagebinder_operator.store.checksums import matches, verified
from pagebinder_operator.store.transfer import RefusalError

T = TypeVar("T")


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


def media_type(delivery: Delivery | None) -> str:
    return {"Files": "application/json", "Zip": "application/zip"}.get(delivery or "", "application/pdf")


def diagnostics_key(conversion: Conversion) -> str:
    return f"{conversion.namespace}/{chosen_path(conversion, task.DIAGNOSTICS)}"


class Outputs:
    """Publishes, finds and removes one conversion's PDFs. A location of None is the operator's choice.

    Callers other than a reconcile bring their own `threads`, so that a slow store holds up no conversion.
    """

    def __init__(self, context: Context, conversion: Conversion, threads: Executor | None = None) -> None:
        self._threads = threads
        self._context = context
        self._conversion = conversion
        # One schedule's runs may share a path.
        name = f"{names.SCHEDULE_KIND}/{conversion.schedule.name}" if conversion.schedule else conversion.name
        self._owner = f"{conversion.namespace}/{name}"
        self._marks = {OWNER: self._owner, OWNER_UID: conversion.uid}

    async def check(self, location: Location) -> None:
        """Raises if someone else's object is there or the bucket is missing, so that no work is wasted."""
        async with self._open(location, self._conversion.delivery) as (bucket, key, metadata):
            refuse_foreign(Place(bucket, key), metadata, self._owner)
            if metadata is None and location.endpoint:
                await self._in_thread(lambda: bucket.require_bucket(key))

    async def publish(
        self, location: Location | None, source: str, result: Result, passage: Passage
    ) -> Result:
        async with self._open(location, self._conversion.delivery) as (bucket, key, metadata):
            refuse_foreign(Place(bucket, key), metadata, self._owner)
            try:
                await self._in_thread(lambda: self._write(Place(bucket, key), source, result, passage))
            finally:
                # A thread cannot be cancelled, and its PDF must not land after a later run's.
                passage.is_abandoned = True
        return result.model_copy(update={"bucket": bucket.name, "key": key})

    @asynccontextmanager
    async def published(self) -> AsyncIterator[Place | None]:
        """Yields the place of its PDF, or None if that is gone or another has taken its place."""
        if not (published := self._conversion.status.published):
            yield None
            return
        async with self._place(published.s3, published.deliver) as place:
            metadata = await self._in_thread(lambda: self._metadata(place))
            yield place if metadata and metadata.get(OWNER_UID) == self._conversion.uid else None

    def blocks(self, place: Place, result: Result) -> Generator[bytes]:
        """Reads what `published` has found. A batch's files come as a parcel, whose reader checks them."""
        published = self._conversion.status.published
        if published and published.deliver == "Files":
            yield from BatchFiles(place, self._marks).blocks(result)
        else:
            with closing(place.bucket.blocks(place.key)) as blocks:
                yield from verified(blocks, result)

    async def remove(self, location: Location | None, delivery: Delivery | None = None) -> None:
        """Removes its PDF or its files, and in a bucket with versions every version that it wrote."""
        uid = self._conversion.uid
        async with self._open(location, delivery) as (bucket, key, metadata):
            if delivery == "Files":
                await self._in_thread(BatchFiles(Place(bucket, key), self._marks).remove_all)
            if metadata and metadata.get(OWNER_UID) == uid:
                await self._in_thread(lambda: bucket.remove(key))
            try:
                await self._in_thread(lambda: bucket.erase_versions(key, OWNER_UID, uid))
            except RefusalError as error:
                # Under a retention rule that could take years, for which no resource should wait.
                message = f"the PDF stays in the bucket {bucket.name} as an old version: {error.message}"
                await reporting.event(self._context, self._conversion, "VersionKept", message, normal=False)

    def is_retained(self, location: Location | None) -> bool:
        """Whether the PDF outlasts the conversion. By default, one in a place that the user chose does."""
        if policy := self._conversion.output.deletion_policy:
            return policy == "Retain"
        return location is not None

    @asynccontextmanager
    async def _open(self, location: Location | None, delivery: Delivery | None) -> AsyncIterator[_Target]:
        async with (
            self._place(location, delivery) as (bucket, key),
            _locks.setdefault((bucket.name, key), asyncio.Lock()),
        ):
            yield _Target(bucket, key, await self._in_thread(lambda: self._metadata(Place(bucket, key))))

    async def _in_thread(self, call: Callable[[], T]) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._threads, call)

    def _metadata(self, place: Place) -> dict[str, str] | None:
        """Reads an object's marks. One with none is ours if it is the very PDF of the status.

        Earlier releases sent the marks in a way that several stores drop.
        """
        bucket, key = place
        metadata, result = bucket.metadata(key), self._conversion.status.result
        if (
            metadata is None
            or OWNER in metadata
            or not result
            or (result.bucket, result.key) != (bucket.name, key)
        ):
            return metadata
        with closing(bucket.blocks(key)) as blocks:
            return self._marks if matches(blocks, result) else metadata

    def _write(self, place: Place, source: str, result: Result, passage: Passage) -> None:
        bucket, key = place
        delivery = self._conversion.delivery
        with ExitStack() as stack:
            blocks: Iterator[bytes] = stack.enter_context(closing(self._context.store.blocks(source)))
            if delivery == "Files":
                parcel = stack.enter_context(closing(Parcel(blocks, result)))
                BatchFiles(place, self._marks).publish(parcel, passage)
                # The index comes last, so that all that it lists is there.
                blocks = parcel.index_blocks()
            bucket.write(
                key, verified(blocks, result), result.bytes, media_type(delivery), self._marks, passage
            )
        stored = bucket.metadata(key)
        if stored is not None and OWNER not in stored:
            # Left there, it would pass for someone else's, and could be neither fetched nor replaced.
            bucket.remove(key)
            message = (
                f"the bucket {bucket.name} does not keep the metadata that says whose a PDF is "
                f"(x-amz-meta-{OWNER}): set spec.output.s3 to another store"
            )
            raise ConversionError(Reason.STORAGE_UNAVAILABLE, message)

    @asynccontextmanager
    async def _place(self, location: Location | None, delivery: Delivery | None) -> AsyncIterator[Place]:
        """Yields where the result is. For a batch's files, that is their index."""
        path = chosen_path(self._conversion, "zip" if delivery == "Zip" else "pdf")
        location = location or Location(path=path.removesuffix(".pdf") if delivery == "Files" else path)
        async with Dependencies(self._context, self._conversion).place(location, "spec.output.s3") as place:
            yield (
                place._replace(key=f"{place.key.removesuffix('/')}/{INDEX_NAME}")
                if delivery == "Files"
                else place
            )
