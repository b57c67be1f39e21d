"""What each pseudo-class means on paper, and which selectors a browser accepts."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from pagebinder import css
from pagebinder.css import Token

OTHER_BROWSERS = ("-moz-", "-ms-", "-o-", "-khtml-")
LEGACY_PSEUDO_ELEMENTS = {"before", "after", "first-line", "first-letter"}
NTH = ("nth-child", "nth-last-child", "nth-of-type", "nth-last-of-type")
# lexbor reads these as the engines do.
PLAIN = {"root", "first-child", "last-child", "only-child", "first-of-type", "last-of-type", "only-of-type"}
# States that nothing on paper is in.
NEVER = {
    *(
        "hover",
        "active",
        "focus",
        "focus-visible",
        "focus-within",
        "target",
        "visited",
        "host",
        "host-context",
    ),
    *("autofill", "-webkit-autofill", "user-invalid", "user-valid", "fullscreen", "-webkit-full-screen"),
    *("modal", "popover-open", "picture-in-picture", "state", "past", "future"),
}
_FIELD = ":is(input,select,textarea)"
_CONTROL = ":is(button,input,select,textarea,fieldset)"
_DISABLED = (
    f"{_CONTROL}[disabled],:is(optgroup,option)[disabled],optgroup[disabled]>option,"
    f"fieldset[disabled]>{_CONTROL},fieldset[disabled]>:not(legend:first-of-type) {_CONTROL}"
)
# States that the markup tells, as selectors without them.
TOLD_BY_MARKUP = {
    **dict.fromkeys(("link", "any-link", "-webkit-any-link"), "a[href],area[href]"),
    "scope": ":root",
    "checked": "input[type=checkbox][checked],input[type=radio][checked],option[selected]",
    "disabled": _DISABLED,
    "enabled": f":is({_CONTROL},optgroup,option):not({_DISABLED})",
    "required": f"{_FIELD}[required]",
    "optional": f"button,{_FIELD}:not([required])",
    "placeholder-shown": 'input[placeholder]:is(:not([value]),[value=""]),textarea[placeholder]:empty',
    "open": "details[open],dialog[open]",
}
# States that only an engine can tell, each with a selector for all the elements that may be in it.
TOLD_BY_ENGINE = {
    **dict.fromkeys(("valid", "invalid"), f"{_CONTROL},form"),
    **dict.fromkeys(("in-range", "out-of-range"), "input"),
    "default": "button,input,option",
    "indeterminate": "input:is([type=radio],[type=checkbox]),progress",
    "read-write": "input,textarea,[contenteditable],[contenteditable] *",
    "read-only": "*",
}
_FUNCTIONS = {"is", "where", "-webkit-any", "not", "has", "lang", "dir", "host-context", "state", *NTH}
# Those of which it is certain what they match.
UNDERSTOOD = {*PLAIN, *NEVER, *TOLD_BY_MARKUP, *_FUNCTIONS, "empty", "defined"}
_PSEUDO_ELEMENTS = {
    *LEGACY_PSEUDO_ELEMENTS,
    *("marker", "selection", "placeholder", "backdrop", "file-selector-button", "details-content"),
}


class Pseudo(NamedTuple):
    name: str
    is_element: bool
    token: Token


def pseudos(tokens: list[Token]) -> Iterator[Pseudo]:
    """Yields a selector's pseudo-classes and pseudo-elements, but not those inside them."""
    colons = 0
    for token in tokens:
        if colons and token.type in ("ident", "function"):
            name = token.lower_value if token.type == "ident" else token.lower_name
            yield Pseudo(name, colons > 1 or name in LEGACY_PSEUDO_ELEMENTS, token)
        colons = colons + 1 if token == ":" else 0


def all_pseudos(tokens: list[Token]) -> Iterator[Pseudo]:
    for pseudo in pseudos(tokens):
        yield pseudo
        yield from all_pseudos(css.inner_tokens(pseudo.token))


@cache
def browser_accepts(selector: str) -> bool | None:
    """Whether a browser knows all of a selector's pseudo-classes. None if it must be asked."""
    verdicts = {*_verdicts(css.tokens_of(selector), is_in_has=False)} if ":" in selector else set()
    return False if False in verdicts else None if None in verdicts else True


def _verdicts(tokens: list[Token], *, is_in_has: bool) -> Iterator[bool | None]:
    is_after_element = False
    for name, is_element, token in pseudos(tokens):
        is_call = token.type == "function"
        if name.startswith(OTHER_BROWSERS) or (name == "has" and is_in_has):
            yield False
        elif is_after_element:
            # Scroll bars have many states of their own.
            yield None
        elif is_element:
            yield (not is_call and (name in _PSEUDO_ELEMENTS or name.startswith("-webkit-"))) or None
        elif (name not in UNDERSTOOD and name not in TOLD_BY_ENGINE) or is_call != (name in _FUNCTIONS):
            yield None
        # `:is()` and `:where()` forgive what they hold.
        elif name not in ("is", "where"):
            for part in css.split_commas(css.inner_tokens(token)):
                yield from _verdicts(part, is_in_has=is_in_has or name == "has")
        is_after_element = is_after_element or is_element
