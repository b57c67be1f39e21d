"""Writes values as PDF syntax, several times faster than pypdf's objects write themselves.

`bytes` are syntax already, `str` is text, and a dictionary's keys are names such as "/Type".
"""

from collections.abc import Callable
from functools import cache
from typing import Any

from pypdf.generic import (
    BooleanObject,
    ByteStringObject,
    IndirectObject,
    NameObject,
    NullObject,
    TextStringObject,
)

# Such as b"12 0 R".
ObjectId = bytes
Follow = Callable[[IndirectObject], ObjectId]


def object_id(item: Any) -> ObjectId:
    return b"%d 0 R" % item.idnum


def written(value: Any, follow: Follow = object_id) -> bytes:
    # `isinstance` is slow for pypdf's classes, which are protocols.
    kind = type(value)
    if kind is bytes:
        return bytes(value)
    if kind is NameObject:
        return name(value)
    if kind is IndirectObject:
        return follow(value)
    if isinstance(value, dict):
        pairs = (b"%b %b" % (name(key), written(item, follow)) for key, item in dict.items(value))
        return b"<<%b>>" % b"".join(pairs)
    if isinstance(value, list | tuple):
        return b"[%b]" % b" ".join([written(item, follow) for item in value])
    if kind is bool or kind is BooleanObject:
        return b"true" if getattr(value, "value", value) else b"false"
    if isinstance(value, int):
        return b"%d" % value
    if isinstance(value, float):
        return (b"%.11f" % value).rstrip(b"0").rstrip(b".")
    if value is None or kind is NullObject:
        return b"null"
    return _string(value.original_bytes if kind in (TextStringObject, ByteStringObject) else encoded(value))


@cache
def name(text: str) -> bytes:
    return NameObject(text).renumber()


def encoded(text: str) -> bytes:
    is_plain = text.isascii() and text.isprintable()
    return text.encode() if is_plain else b"\xfe\xff" + text.encode("utf-16-be", "replace")


def _string(data: bytes) -> bytes:
    for special, escape in ((b"\\", b"\\\\"), (b"(", b"\\("), (b")", b"\\)"), (b"\r", b"\\r")):
        data = data.replace(special, escape)
    return b"(%b)" % data
