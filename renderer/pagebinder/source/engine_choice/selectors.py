"""Reads a rule's selectors: which elements it may style, and whether the typesetter follows it."""

from collections.abc import Container, Iterator
from typing import NamedTuple

from pagebinder import css
from pagebinder.css import Token, selectors
from pagebinder.engines.weasyprint.known import css as known

_OTHER_BROWSERS = ("-moz-", "-ms-", "-o-", "-khtml-")
_FORM_CONTROL = "is(input, select, textarea)"
# What a state that lexbor does not know may be true of.
_STAND_INS = {
    **dict.fromkeys(("host", "host-context", "modal", "fullscreen", "popover-open", "state"), "not(*)"),
    **dict.fromkeys(("-webkit-full-screen", "-webkit-autofill", "autofill", "picture-in-picture"), "not(*)"),
    **dict.fromkeys(("valid", "invalid", "required", "optional", "in-range", "out-of-range"), _FORM_CONTROL),
    **dict.fromkeys(("read-only", "read-write", "placeholder-shown", "indeterminate"), _FORM_CONTROL),
    "default": _FORM_CONTROL,
    "open": "is([open])",
}
_PRINTED_PARTS = known.NOTE_PARTS | {
    "",
    "before",
    "after",
    "marker",
    "first-line",
    "first-letter",
    "details-content",
}


class Reading(NamedTuple):
    # Selectors for the elements that a browser may style by the rule, or whose parts it may.
    elements: list[str]
    # The parts that it styles, such as "before".
    parts: set[str]
    # What makes the typesetter drop the rule, with all of its selectors.
    unknown: str


def read(texts: list[str], parts: Container[str] = _PRINTED_PARTS) -> Reading:
    """Reads the selectors that end in one of these parts. "" is the element itself."""
    names = [name for text in texts if ":" in text for name in _pseudo_names(css.tokens_of(text))]
    if any(name.lstrip(":").startswith(_OTHER_BROWSERS) for name in names):
        # Chromium drops it too.
        return Reading([], set(), "")
    unknown = next((name for name in names if name.lstrip(":") not in known.PSEUDO_NAMES), "")
    parsed = (selectors.parse(_widened(text) if unknown else text) for text in texts)
    printed = [found for found in parsed if found and found.pseudo in parts]
    return Reading([found.element for found in printed], {found.pseudo for found in printed}, unknown)


def _pseudo_names(tokens: list[Token]) -> Iterator[str]:
    colons = ""
    for token in tokens:
        if colons and token.type in ("ident", "function"):
            yield colons + (token.lower_value if token.type == "ident" else token.lower_name)
            yield from _pseudo_names(css.inner_tokens(token))
        colons = colons + ":" if token == ":" else ""


def _widened(text: str) -> str:
    """Replaces each unknown pseudo-class by one that matches at least as much."""
    tokens = css.tokens_of(text)
    parts = []
    for index, token in enumerate(tokens):
        before = tokens[max(index - 2, 0) : index]
        is_class = before[-1:] == [":"] and before != [":", ":"]
        names = [name.lstrip(":") for name in _pseudo_names([*before[-1:], token])] if is_class else []
        if known.PSEUDO_NAMES.issuperset(names) or names == ["dir"]:
            parts.append(token.serialize())
        else:
            parts.append(_STAND_INS.get(names[0], "is(*)"))
    return "".join(parts)
