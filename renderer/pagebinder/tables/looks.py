"""Reduces a tag to what may change a size, so that cells which are laid out alike can be told."""

import re
from collections.abc import Mapping

from pagebinder.exchange.attributes import PINNED_PREFIX
from pagebinder.exchange.rows import PAINT_PROPERTIES

_ATTRIBUTE = re.compile(r' ([^\s=]+)="([^"]*)"')
_SHAPING_ATTRIBUTES = {
    "colspan",
    "rowspan",
    "width",
    "height",
    "nowrap",
    "hidden",
    "lang",
    "dir",
    "size",
    "face",
}


def without_paint(tags: str, shaping: Mapping[str, int]) -> str:
    """Takes out the attributes that change no size. `shaping` has the names that CSS sizes by."""

    def look(attribute: re.Match[str]) -> str:
        name, value = attribute.groups()
        if name == "id":
            return f" {number}" if (number := shaping.get(f"#{value.lower()}")) else ""
        if name == "class":
            return "".join(
                f" {shaping[key]}" for own in value.lower().split() if (key := f".{own}") in shaping
            )
        if name == "style":
            parts = (part.strip() for part in value.split(";"))
            return "".join(f" {part}" for part in parts if part and not part.startswith(PAINT_PROPERTIES))
        if name.startswith(PINNED_PREFIX):
            return f" {number}" if (number := shaping.get(f"[{name}")) else ""
        return attribute[0] if name in _SHAPING_ATTRIBUTES or f"[{name}" in shaping else ""

    return _ATTRIBUTE.sub(look, tags)
