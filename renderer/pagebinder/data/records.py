"""The records of a batch, on disk. Any process can read any of them."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from pagebinder.contract.spec.data import Each
from pagebinder.data.file import DataFile
from pagebinder.data.values import decode, encode, read_values


class Records(NamedTuple):
    file: Path
    total: int
    # The data around the list, as JSON, and the keys that lead to the list.
    around: bytes
    path: list[str]
    is_grouped: bool

    def contexts(self, numbers: range) -> Iterator[tuple[int, dict[str, Any]]]:
        """Yields what the templates see of each of these records. The first has the number 1."""
        with closing(sqlite3.connect(self.file)) as database:
            data = _with_list(decode(self.around), self.path, _Rows(database))
            query = "SELECT record, json FROM rows WHERE record >= ? AND record < ? ORDER BY record, rowid"
            found = database.execute(query, (numbers.start, numbers.stop))
            for number, own in groupby(found, lambda row: row[0]):
                rows = [decode(json) for _, json in own]
                yield number, {"data": data, "record": rows[0]} | ({"rows": rows} if self.is_grouped else {})


class _Rows(Sequence[Any]):
    """The whole list, for a template that asks for it."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def __len__(self) -> int:
        return int(self._database.execute("SELECT max(rowid) FROM rows").fetchone()[0])

    def __getitem__(self, index: Any) -> Any:
        chosen = range(len(self))[index]
        if isinstance(chosen, range):
            return [self[one] for one in chosen]
        return decode(
            self._database.execute("SELECT json FROM rows WHERE rowid = ?", (chosen + 1,)).fetchone()[0]
        )


def store_records(file: DataFile, each: Each, target: Path) -> Records:
    path = each.of.split(".") if each.of else []
    groups: dict[bytes, int] = {}
    rows = 0

    def take(row: Any) -> None:
        nonlocal rows
        number = rows = rows + 1
        if each.group_by:
            if not isinstance(row, dict) or row.get(each.group_by) in (None, ""):
                raise file.invalid(
                    f"has nothing in the field {each.group_by} of row {rows}, which each.groupBy names"
                )
            number = groups.setdefault(encode(row[each.group_by]), len(groups) + 1)
        database.execute("INSERT INTO rows VALUES (?, ?)", (number, encode(row)))

    with closing(sqlite3.connect(target)) as database, database:
        database.executescript("PRAGMA synchronous = OFF; CREATE TABLE rows (record INTEGER, json BLOB)")
        around = inner = read_values(file, path, take)
        database.execute("CREATE INDEX by_record ON rows (record)")
    for key in path:
        inner = inner.get(key) if isinstance(inner, dict) else None
    if inner != []:
        raise file.invalid(
            f"has no list at {each.of}, which each.of names" if path else "is no list: set each.of"
        )
    if not rows:
        raise file.invalid("has no records")
    return Records(target, len(groups) or rows, encode(around), path, bool(each.group_by))


def _with_list(data: Any, path: list[str], rows: _Rows) -> Any:
    return {**data, path[0]: _with_list(data[path[0]], path[1:], rows)} if path else rows
