"""Reads a CSV as spreadsheets save it. Every cell stays text."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from pagebinder.data.file import DataFile

_DELIMITERS = ",;\t|"
# Excel's way to name the delimiter.
_STATED = re.compile(r'"?sep=(.)"?[,;\t]*\n', re.IGNORECASE)
_SAMPLE_LINES = 200
_LONGEST_CELL = 1 << 24
_END_OF_FILE = "\x1a"


def read_rows(file: DataFile) -> Iterator[dict[str, str]]:
    csv.field_size_limit(_LONGEST_CELL)
    with file.text() as text:
        sample = list(islice(text, _SAMPLE_LINES))
        if stated := _STATED.fullmatch("".join(sample[:1])):
            sample[0] = "\n"
        delimiter = file.delimiter or (stated[1] if stated else _delimiter(file, sample))
        # Typed as "a, b". Otherwise a space may be meant.
        is_spaced = f"{delimiter} " in next(filter(str.strip, sample), "")
        reader = csv.reader(chain(sample, text), delimiter=delimiter, strict=True, skipinitialspace=is_spaced)
        try:
            rows = filter(_has_text, reader)
            names = _names(file, next(rows, []))
            width = max(column for column, name in enumerate(names) if name) + 1
            for row in rows:
                named = zip(chain(names, [""] * len(row)), row, strict=False)
                if len(row) < width or any(cell.strip() and not name for name, cell in named):
                    cause = (
                        f"has {len(row)} cells in line {reader.line_num} and {sum(map(bool, names))} names"
                    )
                    raise file.invalid(
                        f"{cause}: its first row must name the columns, and each row fill them"
                    )
                yield {name: cell for name, cell in zip(names, row, strict=False) if name}
        except csv.Error:
            cause = f"has a quote that is stray or never closed, in or before line {reader.line_num}"
            raise file.invalid(cause) from None


def _has_text(row: list[str]) -> bool:
    return any(cell.strip().strip(_END_OF_FILE) for cell in row)


def _names(file: DataFile, header: list[str]) -> list[str]:
    names = [name.strip() for name in header]
    if not names:
        raise file.invalid("is empty")
    if names[0].lower().startswith(("<!doctype", "<html", "<?xml")):
        raise file.invalid("is a web page or XML, and no CSV")
    for column, name in enumerate(names):
        if name and name in names[:column]:
            raise file.invalid(f"has one name for columns {names.index(name) + 1} and {column + 1}")
    return names


def _delimiter(file: DataFile, sample: list[str]) -> str:
    """Finds the one delimiter that splits the first row, and the others alike."""
    widths = {one: [len(row) for row in _sampled(sample, one)] for one in _DELIMITERS}
    splitting = [one for one, own in widths.items() if own and own[0] > 1]
    even = [one for one in splitting if len(set(widths[one])) == 1]
    if len(candidates := even or splitting) > 1:
        shown = " or ".join(map(repr, candidates))
        raise file.invalid(f"may have {shown} between its cells: set data.delimiter")
    return candidates[0] if candidates else ","


def _sampled(sample: Iterable[str], delimiter: str) -> Iterator[list[str]]:
    """Yields rows for as long as the quotes make sense. The sample may end inside a cell."""
    try:
        yield from filter(_has_text, csv.reader(sample, delimiter=delimiter, strict=True))
    except csv.Error:
        return
