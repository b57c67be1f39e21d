"""Reads a table's rows from their HTML, and sorts their texts by the kind of cell that holds them.

Blocks with the same tags are read together, column by column, so that little is done for each cell.
A mistake here costs time and never changes a page, since every window checks its widths and its cuts.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache, partial
from html import unescape
from itertools import pairwise

from pagebinder.engines.interface import CellAt
from pagebinder.exchange.placeholders import ROW_END
from pagebinder.tables.looks import without_paint

_TAG = re.compile(r"(<[^>]*>)")
_TAG_NAME = re.compile(r"</?[\w-]*")
_ENDING_LINES = {f"<{end}{name}" for name in ("br", "div", "p", "li", "tr", "h4") for end in ("", "/")}
_SPACES = " \t\n"


@dataclass(eq=False)
class Kind:
    """The cells of one column that are marked up alike."""

    # Its first column, and how many it spans.
    columns: tuple[int, int]
    # Whether its text may be in several styles.
    is_mixed: bool
    count: int = 0
    # Each different paragraph, with a block that holds it.
    texts: dict[str, int] = field(default_factory=dict)
    # One of the cells, with text if any has some.
    example: CellAt | None = None


@dataclass
class Slot:
    """One cell of a pattern."""

    kind: Kind
    spans_rows: bool
    # For each of its paragraphs: the text in each of the pattern's blocks.
    paragraphs: list[list[str]]


@dataclass
class Pattern:
    """The blocks that differ only in their texts and their paint."""

    blocks: list[int]
    rows: list[list[Slot]]


def read_patterns(blocks: Iterable[str], shaping: Mapping[str, int]) -> list[Pattern]:
    reduced = lru_cache(1000)(partial(without_paint, shaping=shaping))
    groups: dict[str, dict[int, list[str]]] = {}
    for index, html in enumerate(blocks):
        parts = _TAG.split(html.partition(ROW_END)[0])
        groups.setdefault(reduced("\0".join(parts[1::2])), {})[index] = parts[2::2]
    kinds: dict[tuple[object, ...], Kind] = {}
    return [_Reader(group, kinds).read(tags.split("\0")) for tags, group in groups.items()]


def kinds_in(patterns: list[Pattern]) -> list[Kind]:
    """Lists the kinds of cell, the most frequent first."""
    kinds = dict.fromkeys(slot.kind for pattern in patterns for row in pattern.rows for slot in row)
    return sorted(kinds, key=lambda kind: -kind.count)


class _Reader:
    def __init__(self, group: dict[int, list[str]], kinds: dict[tuple[object, ...], Kind]) -> None:
        self._pattern = Pattern(list(group), [])
        # For each tag: the text after it, in each block.
        self._texts = list(zip(*group.values(), strict=True))
        self._kinds = kinds
        # By column: the first row that no cell from above reaches into.
        self._free_from: dict[int, int] = {}

    def read(self, tags: list[str]) -> Pattern:
        names = [match[0] if (match := _TAG_NAME.match(tag)) else "" for tag in tags]
        depth = row = cell = column = 0
        for at, name in enumerate(names):
            depth += (name == "<table") - (name == "</table")
            if depth:
                continue
            if name == "<tr":
                row, column = at, 0
                self._pattern.rows.append([])
            elif name in ("<td", "<th"):
                cell = at
            elif name in ("</td", "</th") and self._pattern.rows:
                starts = [cell, *(i for i in range(cell, at) if names[i] in _ENDING_LINES), at]
                column = self._add_cell(column, (tags[row], *tags[cell:at]), starts)
        return self._pattern

    def _add_cell(self, column: int, tags: tuple[str, ...], starts: list[int]) -> int:
        """Adds a cell at this column or the next free one, and returns the column after it."""
        blocks, rows = self._pattern.blocks, self._pattern.rows
        while self._free_from.get(column, 0) >= len(rows):
            column += 1
        width, height = (_span(tags[1], name) for name in ("colspan", "rowspan"))
        self._free_from |= dict.fromkeys(range(column, column + width), len(rows) - 1 + height)
        runs = [[t for t in self._texts[a:b] if any(t)] for a, b in pairwise(starts)]
        paragraphs = [_joined(texts) for texts in runs if texts]
        # A cell is as wide however many rows it spans.
        key = (column, *(re.sub(r' rowspan="\d+"', "", tag) for tag in tags))
        kind = self._kinds.setdefault(key, Kind((column, width), is_mixed=False))
        kind.is_mixed |= sum(map(len, runs)) > 1
        kind.count += len(blocks)
        had_text = any(kind.texts)
        for texts in paragraphs:
            kind.texts.update(zip(texts, blocks, strict=True))
        if not had_text:
            block = kind.texts.get(max(kind.texts, key=len, default=""), blocks[0])
            kind.example = CellAt(block if any(kind.texts) else blocks[0], len(rows) - 1, len(rows[-1]))
        rows[-1].append(Slot(kind, height > 1, paragraphs))
        return column + width


def _joined(runs: list[tuple[str, ...]]) -> list[str]:
    texts = runs[0] if len(runs) == 1 else map("".join, zip(*runs, strict=True))
    return [unescape(text).strip(_SPACES) if "&" in text else text.strip(_SPACES) for text in texts]


def _span(tag: str, name: str) -> int:
    found = re.search(rf' {name}="(\d{{1,3}})"', tag)
    return max(int(found[1]), 1) if found else 1
