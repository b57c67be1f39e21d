"""Reads selectors, and pins those whose answer a cut would change."""

import re
from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

from cssselect2 import parser
from selectolax.lexbor import LexborHTMLParser

from pagebinder import css
from pagebinder.css import Sheet, StyleRule, Token
from pagebinder.css.matching import Matcher
from pagebinder.css.pseudo_classes import LEGACY_PSEUDO_ELEMENTS
from pagebinder.exchange.attributes import PINNED_PREFIX

# Generated sheets have these by the hundred thousand, and they need no parser.
_ONE_NAME = re.compile(r"[#.][a-zA-Z_][\w-]*", re.ASCII)
_STRUCTURAL = ("first-", "last-", "only-", "nth-", "has", "empty")
# No cut falls inside a row, so its cells keep their neighbours.
_NEVER_CUT_APART = ("td", "th")


@dataclass(frozen=True)
class Selector:
    element: str
    pseudo: str  # such as "before", or ""
    specificity: tuple[int, int, int]


@cache
def parse(text: str) -> Selector | None:
    if _ONE_NAME.fullmatch(text):
        return Selector(text, "", (1, 0, 0) if text.startswith("#") else (0, 1, 0))
    tokens = css.tokens_of(text)
    element, pseudo = _split_pseudo_element(tokens)
    if pseudo and (not element or element[-1].type == "whitespace" or _is_combinator(element[-1])):
        element = [*element, *css.tokens_of("*")]
    try:
        (parsed,) = parser.parse(element)
    except (parser.SelectorError, ValueError):
        return None
    return Selector(css.text_of(element), css.text_of(pseudo).lstrip(":").lower(), parsed.specificity)


def pin_structure(tree: LexborHTMLParser, sheets: Iterable[Sheet]) -> None:
    """Replaces `:nth-child`, `+` and their kin by attributes on the elements that they match."""
    attributes: dict[str, str] = {}
    with closing(Matcher(tree)) as matcher:
        for rule in css.walk(rule for sheet in sheets for rule in sheet):
            if isinstance(rule, StyleRule):
                rule.selectors = [_pinned(matcher, selector, attributes) for selector in rule.selectors]


def depends_on_neighbours(selector: str) -> bool:
    """Whether a cut could change what it matches."""
    return _is_structural(css.tokens_of(selector))


def _pinned(matcher: Matcher, selector: str, attributes: dict[str, str]) -> str:
    if not any(sign in selector for sign in ":+~"):
        return selector
    tokens = css.tokens_of(selector)
    end, tag = _structural_prefix(_split_pseudo_element(tokens)[0])
    prefix = css.text_of(tokens[:end])
    if not end or not (parsed := parse(prefix)) or not matcher.is_certain(prefix):
        return selector
    if prefix not in attributes:
        attributes[prefix] = f"{PINNED_PREFIX}{len(attributes)}"
        for node in matcher.select(prefix):
            node.attrs[attributes[prefix]] = ""
    ids, classes, types = parsed.specificity
    test = f"[{attributes[prefix]}]"
    same_specificity = ":not(#pb-none)" * ids + ":not(pb-none)" * (types - bool(tag))
    rest = "".join(token.serialize() for token in tokens[end:])
    return f"{tag}{test * classes or f':where({test})'}{same_specificity}{rest}"


def _structural_prefix(tokens: list[Token]) -> tuple[int, str]:
    """The end of the last compound selector that depends on neighbours or content, and its tag."""
    found = (0, "")
    start = 0
    after_sibling = False
    for index, token in enumerate([*tokens, None]):
        if token is not None and token.type != "whitespace" and not _is_combinator(token):
            continue
        if compound := tokens[start:index]:
            has_tag = compound[0].type == "ident" and compound[1:2] != ["|"]
            tag = compound[0].serialize() if has_tag else ""
            if (after_sibling or _is_structural(compound)) and not _stays_in_row(compound, tag):
                found = (index, tag)
            after_sibling = False
        after_sibling = after_sibling or token in ("+", "~")
        start = index + 1
    return found


def _stays_in_row(compound: list[Token], tag: str) -> bool:
    return tag.lower() in _NEVER_CUT_APART and not any(css.is_call(t, "is", "not", "where") for t in compound)


def _is_structural(tokens: list[Token]) -> bool:
    for before, token in zip([None, *tokens], tokens, strict=False):
        if token in ("+", "~"):
            return True
        if before == ":" and token.type in ("ident", "function"):
            name = token.lower_name if token.type == "function" else token.lower_value
            if name.startswith(_STRUCTURAL) or _is_structural(css.inner_tokens(token)):
                return True
    return False


def _is_combinator(token: Token) -> bool:
    return token in (">", "+", "~")


def _split_pseudo_element(tokens: list[Token]) -> tuple[list[Token], list[Token]]:
    for index, (token, following) in enumerate(pairwise(tokens)):
        if token == ":" and (following == ":" or LEGACY_PSEUDO_ELEMENTS & {*css.keywords([following])}):
            return tokens[:index], tokens[index:]
    return tokens, []
