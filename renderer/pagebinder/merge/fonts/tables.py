"""The tables of a PDF font: the widths of its glyphs, and the text that they stand for."""

from collections.abc import Mapping
from typing import Any


def agree(one: Mapping[Any, Any], other: Mapping[Any, Any]) -> bool:
    return all(one[key] == other[key] for key in one.keys() & other.keys())


def enclosing(one: list[float], other: list[float]) -> list[float]:
    xs, ys = [*one[::2], *other[::2]], [*one[1::2], *other[1::2]]
    return [min(xs), min(ys), max(xs), max(ys)]


def read_widths(array: list[Any]) -> dict[int, float]:
    widths: dict[int, float] = {}
    items = iter(array)
    for first in items:
        following = next(items)
        if isinstance(following, list):
            widths.update(enumerate(map(float, following), first))
        else:
            widths |= dict.fromkeys(range(first, following + 1), float(next(items)))
    return widths


def write_widths(widths: dict[int, float]) -> list[Any]:
    array: list[Any] = []
    for glyph in sorted(widths):
        if glyph - 1 not in widths:
            array += [glyph, []]
        array[-1].append(widths[glyph])
    return array
