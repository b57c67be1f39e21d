"""The files of a batch in a store. Memory does not grow with their number. Every call blocks."""

import sqlite3
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, suppress
from tempfile import SpooledTemporaryFile
from typing import IO, TypeVar

from pagebinder.contract.parcel import INDEX_NAME, Parcel, read_index
from pagebinder.contract.status import Result
from pagebinder_operator.data.dependencies import Place
from pagebinder_operator.data.marks import OWNER, OWNER_UID, refuse_foreign
from pagebinder_operator.resources import names
from pagebinder_operator.store.buckets import Passage
from pagebinder_operator.store.transfer import BLOCK, RefusalError

Item = TypeVar("Item")
Answer = TypeVar("Answer")

# More marks. The first tells a batch's files from those of another in a folder below.
BATCH, CHECKSUM = "pagebinder-batch", "pagebinder-sha256"
CALLS_AT_ONCE = 8


class BatchFiles:
    def __init__(self, index: Place, marks: dict[str, str]) -> None:
        self._bucket = index.bucket
        self._folder = index.key.removesuffix(INDEX_NAME)
        self._marks = marks | {BATCH: names.digest(self._folder, length=16)}

    def publish(self, parcel: Parcel, passage: Passage) -> None:
        """Writes the files that are new or changed, and removes those of records that are gone.

        Nothing is touched if another's object is in the way. A second call goes on where the first ended.
        """
        # A database with no name is on disk, and goes when it is closed.
        with closing(sqlite3.connect("")) as database:
            database.executescript(
                "CREATE TABLE due (name TEXT PRIMARY KEY, sha256); CREATE TABLE gone (name)"
            )
            listed = ((item.name, item.sha256) for item in read_index(parcel.index) if item.name)
            database.executemany("INSERT OR REPLACE INTO due VALUES (?, ?)", listed)

            def checksum(name: str) -> str | None:
                """None if it is not to be written, and empty for a record that failed, whose file stays."""
                found = database.execute("SELECT sha256 FROM due WHERE name = ?", (name,)).fetchone()
                return found[0] if found else None

            for name, marks in self._present():
                passage.add(b"")
                if (wanted := checksum(name)) is None and self._is_marked(marks, OWNER):
                    database.execute("INSERT INTO gone VALUES (?)", (name,))
                elif wanted:
                    refuse_foreign(Place(self._bucket, self._folder + name), marks, self._marks[OWNER])
                    if self._is_marked(marks, OWNER_UID) and marks.get(CHECKSUM) == wanted:
                        database.execute("DELETE FROM due WHERE name = ?", (name,))
            due = ((name, item.sha256, content) for name, item, content in parcel.files() if checksum(name))
            spooled = ((name, sha256, _spooled(content, passage)) for name, sha256, content in due)
            for count, _ in enumerate(_side_by_side(self._write, spooled), 1):
                passage.activity = f"{count:,} files published"
            for _ in _side_by_side(
                self._remove, (name for (name,) in database.execute("SELECT name FROM gone"))
            ):
                passage.add(b"")

    def remove_all(self) -> None:
        """Removes the files that this very conversion has written."""
        own = (name for name, marks in self._present() if self._is_marked(marks, OWNER_UID))
        deque(_side_by_side(self._remove, own), maxlen=0)

    def blocks(self, result: Result) -> Generator[bytes]:
        """Yields the published files as a parcel."""
        with closing(Parcel(self._bucket.blocks(self._folder + INDEX_NAME), result)) as parcel:
            yield from parcel.index_blocks()
            for item in read_index(parcel.index):
                if item.name and not item.error:
                    yield from self._bucket.blocks(self._folder + item.name)

    def _present(self) -> Iterator[tuple[str, dict[str, str]]]:
        """Yields the name and the marks of each PDF in the folder."""
        keys = (key for key in self._bucket.each_key(self._folder) if key.lower().endswith(".pdf"))
        for key, marks in _side_by_side(lambda key: (key, self._bucket.metadata(key)), keys):
            if marks is not None:
                yield key.removeprefix(self._folder), marks

    def _is_marked(self, marks: dict[str, str], mark: str) -> bool:
        return all(marks.get(name) == self._marks[name] for name in (mark, BATCH))

    def _write(self, file: tuple[str, str, IO[bytes]]) -> None:
        name, sha256, content = file
        with content:
            self._bucket.write_file(
                self._folder + name, content, "application/pdf", self._marks | {CHECKSUM: sha256}
            )

    def _remove(self, name: str) -> None:
        self._bucket.remove(self._folder + name)
        if self._bucket.keeps_versions:
            # Those that a retention rule holds are reported with the index.
            with suppress(RefusalError):
                self._bucket.erase_versions(self._folder + name, OWNER_UID, self._marks[OWNER_UID])


def _spooled(blocks: Iterable[bytes], passage: Passage) -> IO[bytes]:
    file = SpooledTemporaryFile(BLOCK)  # noqa: SIM115
    for block in blocks:
        file.write(passage.add(block))
    return file


def _side_by_side(call: Callable[[Item], Answer], items: Iterable[Item]) -> Iterator[Answer]:
    """Maps in threads. Unlike an executor's own `map`, it takes no more items than it is working on."""
    with ThreadPoolExecutor(CALLS_AT_ONCE) as pool:
        running: deque[Future[Answer]] = deque()
        for item in items:
            running.append(pool.submit(call, item))
            if len(running) >= CALLS_AT_ONCE:
                yield running.popleft().result()
        yield from (future.result() for future in running)
