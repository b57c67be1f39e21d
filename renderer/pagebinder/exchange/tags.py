"""The logical structure of a window's pages. It is stored beside the window's PDF, for the merge to join."""

import re
from collections.abc import Mapping
from pathlib import Path

import msgspec
from msgspec import Struct

from pagebinder.contract.errors import ConversionError, Reason
from pagebinder.contract.spec.pdf import LANGUAGE_PATTERN

# What follows it in a `lang` attribute is a role, or tells which copy of repeated content counts.
HINT = "-x-pb-"
FIRST_ONLY, LAST_ONLY = "first", "last"
UNKNOWN_LANGUAGE = "und"

_ROLES = {
    **{f"h{level}": f"H{level}" for level in range(1, 7)},
    **dict.fromkeys(("ul", "ol", "menu", "dl"), "L"),
    **dict.fromkeys(("caption", "figcaption"), "Caption"),
    **{"li": "LI", "dt": "Lbl", "dd": "LBody", "table": "Table", "tr": "TR", "th": "TH", "td": "TD"},
    **{
        "p": "P",
        "a": "Link",
        "code": "Code",
        "section": "Sect",
        "article": "Art",
        "blockquote": "BlockQuote",
    },
}
_ARIA_ROLES = {
    **dict.fromkeys(("none", "presentation"), ""),
    **dict.fromkeys(("columnheader", "rowheader"), "TH"),
    **{"list": "L", "listitem": "LI", "table": "Table", "grid": "Table", "row": "TR", "cell": "TD"},
}


class MarkedContent(Struct, array_like=True, tag=0, frozen=True, gc=False):
    """Marked content. Pages count from the start of the window's file."""

    page: int
    # The object number of the form that holds it, or 0 for the page itself.
    form: int
    id: int


class Annotation(Struct, array_like=True, tag=1, frozen=True, gc=False):
    page: int
    number: int


class Tag(Struct, array_like=True, tag=2, gc=False):
    # A standard structure type. Without meaning of its own it is "Div" for a block, and "" otherwise.
    role: str
    kids: "list[Tag | MarkedContent | Annotation]" = []
    language: str = ""
    alt: str = ""
    scope: str = ""
    rows: int = 1
    columns: int = 1


Kid = Tag | MarkedContent | Annotation


def role_of(element: str, attributes: Mapping[str, str | None]) -> str:
    return _ARIA_ROLES.get(attributes.get("role") or "", _ROLES.get(element, ""))


def is_hidden(attributes: Mapping[str, str | None]) -> bool:
    return attributes.get("aria-hidden") == "true"


def language_tag(declared: str | None) -> str:
    """Returns the language as a tag that PDF allows, or else nothing."""
    tag = (declared or "").strip().replace("_", "-")
    return tag if re.fullmatch(LANGUAGE_PATTERN, tag) else ""


def cannot_meet(variant: str, cause: str) -> ConversionError:
    return ConversionError(Reason.NOT_CONFORMANT, f"pdf.variant {variant} cannot be met: {cause}")


def save(root: Tag, pdf: Path) -> None:
    pdf.with_suffix(".tags").write_bytes(msgspec.msgpack.encode(root))


def load(pdf: Path) -> Tag:
    return msgspec.msgpack.decode(pdf.with_suffix(".tags").read_bytes(), type=Tag)
