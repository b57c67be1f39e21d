"""Turns a batch's parcel into a zip while it passes."""

import asyncio
import zipfile
from collections.abc import AsyncIterator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import chain

from pagebinder.contract.parcel import INDEX_NAME, Parcel
from pagebinder.contract.status import Result
from pagebinder_operator.store.zips import Outlet


async def as_zip(blocks: AsyncIterator[bytes], result: Result) -> AsyncIterator[bytes]:
    loop = asyncio.get_running_loop()

    async def following() -> bytes:
        return await anext(blocks, b"")

    received = iter(lambda: asyncio.run_coroutine_threadsafe(following(), loop).result(), b"")
    zipped = filter(None, _zipped(received, result))
    thread = ThreadPoolExecutor(1)
    try:
        while block := await loop.run_in_executor(thread, next, zipped, b""):
            yield block
    finally:
        thread.shutdown(wait=False)


def _zipped(blocks: Iterator[bytes], result: Result) -> Iterator[bytes]:
    outlet = Outlet()
    with closing(Parcel(blocks, result)) as parcel, zipfile.ZipFile(outlet, "w") as archive:
        files = ((name, item.bytes, content) for name, item, content in parcel.files())
        for name, size, content in chain([(INDEX_NAME, result.bytes, parcel.index_blocks())], files):
            member = zipfile.ZipInfo(name)
            member.file_size, member.external_attr = size, 0o644 << 16
            with archive.open(member, "w") as stored:
                for block in content:
                    stored.write(block)
                    yield outlet.take()
    yield outlet.take()
