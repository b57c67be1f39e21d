"""Reads YAML event by event, so that a long list is never held whole. It knows only the types of JSON."""

import re
from collections.abc import Callable, Iterator
from decimal import Decimal
from typing import Any

import yaml

from pagebinder.data.file import DataFile

# Not NO, 007 or 12:30, which YAML 1.1 takes for a truth value and two numbers.
_NUMBER = re.compile(r"-?(0|[1-9]\d*)(\.\d+)?")
_WORDS = {"": None, "~": None, "null": None, "true": True, "false": False}
# Aliases of aliases multiply.
_MOST_ALIASED = 5_000_000


def read_yaml(file: DataFile, path: list[str] | None, take: Callable[[Any], None]) -> Any:
    """Returns the data. The items of the list at `path` go to `take`, and leave it empty."""
    with file.text() as text:
        try:
            return _Reader(file, yaml.parse(text, yaml.CBaseLoader), path, take).document()
        except yaml.YAMLError as error:
            mark = getattr(error, "problem_mark", None)
            raise file.invalid(f"is not YAML{f' in line {mark.line + 1}' if mark else ''}") from None


class _Reader:
    def __init__(
        self, file: DataFile, events: Iterator[Any], path: list[str] | None, take: Callable[[Any], None]
    ) -> None:
        self._file = file
        self._events = events
        self._path = path
        self._take = take
        # Each with how many values it stands for.
        self._anchors: dict[str, tuple[Any, int]] = {}
        self._count = self._aliased = 0

    def document(self) -> Any:
        starts = (event for event in self._events if isinstance(event, yaml.DocumentStartEvent))
        found = [self._value(next(self._events), []) for _ in starts]
        if len(found) != 1:
            raise self._file.invalid(
                "has several YAML documents: make them one list" if found else "is empty"
            )
        return found[0]

    def _value(self, event: Any, place: list[str] | None) -> Any:
        before = self._count
        self._count += 1
        if isinstance(event, yaml.AliasEvent):
            return self._alias(event)
        if isinstance(event, yaml.ScalarEvent):
            value = event.value if event.style or event.tag else _plain(event.value)
        elif isinstance(event, yaml.SequenceStartEvent):
            value = []
            keep = self._take if place is not None and place == self._path else value.append
            for inner in self._until(yaml.SequenceEndEvent):
                keep(self._value(inner, None))
        else:
            value = self._mapping(place)
        if event.anchor:
            self._anchors[event.anchor] = value, self._count - before
        return value

    def _mapping(self, place: list[str] | None) -> dict[str, Any]:
        own: dict[str, Any] = {}
        for key in self._until(yaml.MappingEndEvent):
            if not isinstance(key, yaml.ScalarEvent) or key.value in own:
                raise self._file.invalid(
                    f"has a key in line {key.start_mark.line + 1} that is repeated or no text"
                )
            own[key.value] = self._value(next(self._events), None if place is None else [*place, key.value])
        merged = own.pop("<<", [])
        for other in merged if isinstance(merged, list) else [merged]:
            own = {**other, **own} if isinstance(other, dict) else own
        return own

    def _alias(self, event: Any) -> Any:
        value, count = self._anchors.get(event.anchor, (None, _MOST_ALIASED))
        self._count += count
        self._aliased += count
        if self._aliased >= _MOST_ALIASED:
            line = event.start_mark.line + 1
            raise self._file.invalid(f"has an alias in line {line} that is unknown, or stands for too much")
        return value

    def _until(self, end: type) -> Iterator[Any]:
        while not isinstance(event := next(self._events), end):
            yield event


def _plain(text: str) -> Any:
    if number := _NUMBER.fullmatch(text):
        return Decimal(text) if number[2] else int(text)
    return _WORDS.get(text.lower(), text)
