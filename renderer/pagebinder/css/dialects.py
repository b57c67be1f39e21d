"""Rewrites selectors so that `Matcher` reads them as the engine does, and the engine reads them as before.

A browser follows the standard. An engine that is none matches with cssselect2, which has ways of its own.
"""

import re
from collections.abc import Callable
from functools import cache, cached_property, partial

import cssselect2
from selectolax.lexbor import LexborHTMLParser

from pagebinder import css
from pagebinder.css import Sheet, StyleRule, Token, pseudo_classes
from pagebinder.css.conditions import Medium
from pagebinder.css.matching import split_at_of, steps

# HTML compares the values of these without regard to case, and cssselect2 does not.
_CASELESS_ATTRIBUTES = """accept accept-charset align alink axis bgcolor charset checked clear codetype color
compact declare defer dir direction disabled enctype face frame hreflang http-equiv lang language link media
method multiple nohref noresize noshade nowrap readonly rel rev rules scope scrolling selected shape target
text type valign valuetype vlink""".split()  # noqa: SIM905
_MAY_MISLEAD = re.compile(r" of |:(is|where)\(.*:", re.IGNORECASE | re.DOTALL)
_DRAWN_PARTS = re.compile(r"before|after|marker|first-(line|letter)|(foot)?note-(call|marker)|note-callback")


def adapt(tree: LexborHTMLParser, sheets: list[Sheet], medium: Medium) -> list[Sheet]:
    """Rewrites the sheets' selectors, and leaves out the rules that the engine drops for one of them."""
    rewrite: Callable[[list[str]], list[str]] = (
        partial(_for_browser, medium) if medium.is_browser else _Typesetter(tree).rewrite
    )
    for rule in css.walk(rule for sheet in sheets for rule in sheet):
        if isinstance(rule, StyleRule):
            rule.selectors = rewrite(rule.selectors)
    return [
        css.filtered(sheet, lambda r: not isinstance(r, StyleRule) or bool(r.selectors)) for sheet in sheets
    ]


def _for_browser(medium: Medium, selectors: list[str]) -> list[str]:
    if any(pseudo_classes.browser_accepts(text) is False for text in selectors):
        return []
    return [
        _spelt_out(css.tokens_of(text), medium) if _MAY_MISLEAD.search(text) else text for text in selectors
    ]


def _spelt_out(tokens: list[Token], medium: Medium) -> str:
    """Leaves out what `:is()` forgives, and adds the weight of `of .a`, which cssselect2 overlooks."""
    parts = []
    for token in tokens:
        if css.is_call(token, *pseudo_classes.NTH) and (among := split_at_of(token.arguments)[1]):
            parts.append(f"where(:{token.serialize()}):nth-child(n):is({_spelt_out(among, medium)})")
        elif css.is_call(token, "is", "where"):
            listed = (_spelt_out(part, medium) for part in css.split_commas(token.arguments))
            kept = ",".join(text for text in listed if _is_accepted(text, medium))
            parts.append(f"{token.lower_name}({kept or ':not(*)'})")
        elif css.is_call(token, "not", "has"):
            parts.append(f"{token.lower_name}({_spelt_out(token.arguments, medium)})")
        else:
            parts.append(token.serialize())
    return "".join(parts)


def _is_accepted(selector: str, medium: Medium) -> bool:
    verdict = pseudo_classes.browser_accepts(selector)
    return bool(medium.confirmed([f"@supports selector({selector})"])) if verdict is None else verdict


class _Typesetter:
    def __init__(self, tree: LexborHTMLParser) -> None:
        self._tree = tree
        # In quirks mode lexbor ignores the case of classes and ids, as a browser does.
        sample = tree.create_node("p")
        sample.attrs["class"] = "A"
        self._ignores_case = sample.css_matches(".a")
        self._has_dropped_comments = False

    def rewrite(self, selectors: list[str]) -> list[str]:
        if not self._ignores_case and not any(sign in text for text in selectors for sign in ":["):
            return selectors
        parsed = [css.tokens_of(text) for text in selectors]
        if not all(map(_is_readable, parsed)):
            return []
        kept = []
        for tokens in parsed:
            # It stops reading a list at a pseudo-element that it does not draw.
            if any(
                p.is_element and not _DRAWN_PARTS.fullmatch(p.name) for p in pseudo_classes.pseudos(tokens)
            ):
                break
            kept.append(self._written(tokens))
        return kept

    def _written(self, tokens: list[Token]) -> str:
        parts = []
        for before, token in zip([None, *tokens], tokens, strict=False):
            if before == ":" and token.type in ("ident", "function"):
                parts.append(self._pseudo(token))
            elif token.type == "[] block" and _is_caseless(css.significant(token.content)):
                parts.append(f"[{css.text_of(token.content)} s]")
            elif self._ignores_case and (token.type == "hash" or (before == "." and token.type == "ident")):
                parts.append(token.serialize() + self._exactly(token))
            else:
                parts.append(token.serialize())
        return "".join(parts)

    def _pseudo(self, token: Token) -> str:
        if token.type == "ident":
            if token.lower_value == "empty":
                self._drop_leading_comments()
            is_enabled = token.lower_value == "enabled"
            return "is(:enabled,:where(a[href],area[href]))" if is_enabled else str(token.serialize())
        name, parts = token.lower_name, css.split_commas(token.arguments)
        if name in pseudo_classes.NTH:
            formula, among = split_at_of(token.arguments)
            # It counts the elements that match all of the selectors, and not any.
            tests = "".join(f":is({self._written(part)})" for part in css.split_commas(among) if part)
            return f"{name}({css.text_of(formula)}{tests and ' of '}{tests})"
        if name == "has":
            return f"has({','.join(map(self._relative, parts))})"
        if name == "not":
            parts = [part for part in parts if css.text_of(part) != "*"] or parts
        return f"{name}({','.join(map(self._written, parts))})"

    def _relative(self, tokens: list[Token]) -> str:
        """Writes an argument of `:has()`, whose first combinator it takes to lead to the last compound."""
        if len(chain := steps(tokens)) < 2:
            return self._written(tokens)
        rest = "".join(combinator + self._written(compound) for combinator, compound in chain)[1:]
        return f"{chain[0][0]}:is({rest})"

    def _exactly(self, token: Token) -> str:
        """Writes a test for the case of a class or an id, if the document also spells it otherwise."""
        if self._spellings.get(token.value.lower(), set()) <= {token.value}:
            return ""
        return f":where([{'id' if token.type == 'hash' else 'class~'}={css.quoted(token.value)}])"

    @cached_property
    def _spellings(self) -> dict[str, set[str]]:
        texts = {
            node.attrs.get(name) or "" for name in ("class", "id") for node in self._tree.css(f"[{name}]")
        }
        spellings: dict[str, set[str]] = {}
        for word in (word for text in texts for word in text.split()):
            spellings.setdefault(word.lower(), set()).add(word)
        return spellings

    def _drop_leading_comments(self) -> None:
        """Keeps it from taking `<p><!-- -->Text</p>` for `:empty`, which no selector could imitate."""
        if not self._has_dropped_comments and b"<!" in self._tree.raw_html[2:]:
            for node in self._tree.css(":not(:empty)"):
                while (first := node.first_child) is not None and first.is_comment_node:
                    first.decompose()
        self._has_dropped_comments = True


def _is_caseless(test: list[Token]) -> bool:
    return len(test) == 3 and any(name in _CASELESS_ATTRIBUTES for name in css.keywords(test[:1]))


def _is_readable(tokens: list[Token]) -> bool:
    try:
        list(cssselect2.parser.parse(tokens))
    except cssselect2.SelectorError:
        return False
    # Compiling takes far longer than parsing, so it is tried first on each pseudo-class, once.
    found = (pseudo for pseudo in pseudo_classes.all_pseudos(tokens) if not pseudo.is_element)
    texts = (f":{p.token.serialize()}" for p in found if p.name not in ("is", "where", "not", "has"))
    # It does not look at what follows a part that can never match.
    return all(map(_compiles, texts)) or _compiles(css.text_of(tokens))


@cache
def _compiles(selector: str) -> bool:
    try:
        cssselect2.compile_selector_list(selector)
    except (cssselect2.SelectorError, SyntaxError):
        return False
    return True
