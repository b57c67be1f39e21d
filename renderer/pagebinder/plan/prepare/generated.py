"""Generated text that depends on other parts of the document: cross-references and running strings."""

import json
from collections.abc import Container
from contextlib import closing
from dataclasses import dataclass
from urllib.parse import unquote, urldefrag

from selectolax.lexbor import LexborHTMLParser, LexborNode
from tinycss2 import serialize_identifier

from pagebinder import css
from pagebinder.css import Declaration, PageRule, Sheet, StyleRule, Token, selectors
from pagebinder.css.cascade import Cascade, lineage
from pagebinder.css.counters import Counters, values_of
from pagebinder.css.matching import Matcher
from pagebinder.css.numerals import numeral
from pagebinder.css.stylesheets import url_in
from pagebinder.exchange.attributes import NUMBERED, REFERENCE_PREFIX, STRINGS
from pagebinder.exchange.counters import State
from pagebinder.exchange.placeholders import THIS_PAGE, page_reference, placeholders, read_reference
from pagebinder.network.urls import page_key, resolve
from pagebinder.plan.prepare.anchors import Anchors
from pagebinder.plan.prepare.visible_text import VisibleText

_TARGETS = ("target-counter", "target-counters", "target-text")
_PAGE_COUNTERS = ("page", "pages")


@dataclass
class Generator:
    tree: LexborHTMLParser
    base_url: str
    cascade: Cascade
    counters: Counters
    anchors: Anchors
    visible: VisibleText
    counter_styles: str
    # Those of the book's pages.
    addresses: Container[str]
    has_numbered_fixtures: bool = False

    def rewrite_references(self, sheets: list[Sheet]) -> None:
        """Turns `target-counter()` and its kin into `attr()`, and puts the value on each element."""
        count = 0
        for rule in css.walk(rule for sheet in sheets for rule in sheet):
            if isinstance(rule, PageRule):
                for declaration in (d for _, own in rule.boxes for d in own if d.name == "content"):
                    self._rewrite_in_margin(declaration)
            elif isinstance(rule, StyleRule):
                for declaration in rule.declarations:
                    if declaration.name == "content" and any(map(_may_refer, declaration.value)):
                        count += 1
                        self._rewrite(rule, declaration, f"{REFERENCE_PREFIX}{count}")

    def attach_strings(self) -> None:
        """Writes on each element the strings that it sets, for an engine without `string-set`."""
        for node in self.cascade.having("string-set"):
            settings = [
                (setting[0].value, self._string(node, setting[1:]))
                for setting in css.split_commas(self.cascade.style(node)["string-set"])
                if len(setting) > 1 and setting[0].type == "ident"
            ]
            if settings:
                node.attrs[STRINGS] = json.dumps(settings)

    def hide_from_strings(self) -> None:
        """Spells out the text of an element with unseen parts, which an engine's `string-set` would copy."""
        for node in self.cascade.having("string-set"):
            value = self.cascade.style(node)["string-set"]
            if any(map(_is_own_text, value)) and self.visible.hides_part_of(node):
                text = css.quoted(self.visible.of(node))
                spelled = " ".join(text if _is_own_text(token) else token.serialize() for token in value)
                # Last, so that it also replaces the one that `{chapter}` added.
                node.attrs["style"] = f"{node.attrs.get('style') or ''};string-set:{spelled}!important"

    def _string(self, node: LexborNode, content: list[Token]) -> str:
        """Writes the value of a `string-set`. The merge fills in its page numbers."""
        parts = []
        for token in content:
            if css.is_call(token, *_TARGETS):
                parts.append(self._reference(node, token) if self._target(node, token) else "")
            elif self._is_reference(token):
                parts.append(_page_number(THIS_PAGE, token))
            else:
                parts.append(self._text(node, [token], self.counters.inside(node)))
        return "".join(parts)

    def _is_reference(self, token: Token) -> bool:
        # An author may count something else under the name `page`.
        is_own = css.is_call(token, "counter") and self.counters.names & {
            *css.keywords(css.arguments(token)[:1])
        }
        return _may_refer(token) and not is_own

    def _rewrite_in_margin(self, declaration: Declaration) -> None:
        """Writes out what a margin box refers to. A page number stays a call, which the merge answers."""
        root = self.tree.root
        if root is None or not any(css.is_call(token, *_TARGETS) for token in declaration.value):
            return
        written = []
        for token in css.significant(declaration.value):
            if not css.is_call(token, *_TARGETS):
                written.append(token.serialize())
            elif not self._target(root, token):
                # As in WeasyPrint, the text ends at a reference that has no target.
                break
            elif found := placeholders(text := self._reference(root, token)):
                target, *names = read_reference(found[0])
                words = ",".join(map(serialize_identifier, names))
                written.append(f"target-counter({css.quoted('#' + target)},{words})")
            else:
                written.append(css.quoted(text))
        declaration.value = css.tokens_of(" ".join(written) or '""')

    def _repeated_with(self, node: LexborNode) -> LexborNode | None:
        """Finds the running or fixed element that takes this one onto other pages."""
        cascade, found = self.cascade, None
        for element in lineage(node):
            if cascade.is_running(element):
                return element
            if cascade.word(element, "position") == "fixed":
                found = element
            elif cascade.word(element, "transform", "none") != "none":
                # What is fixed inside it stays there.
                found = None
        return found

    def _rewrite(self, rule: StyleRule, declaration: Declaration, prefix: str) -> None:
        parsed = filter(None, map(selectors.parse, rule.selectors))
        with closing(Matcher(self.tree)) as matcher:
            nodes = [node for selector in parsed for node in matcher.select(selector.element)]
        has_counter = any(_may_refer(t) and css.is_call(t, "counter") for t in declaration.value)
        holders = [self._repeated_with(node) if has_counter else None for node in nodes]
        # An engine that draws a running element in the margins knows the page there.
        is_placed = self.cascade.engine.places_running_elements and any(
            holder is not None and self.cascade.is_running(holder) for holder in holders
        )
        # `counter-increment: page` in a fixed footer is a common way to ask for the page's number.
        is_reference = _may_refer if nodes and all(h is not None for h in holders) else self._is_reference
        if not any(map(is_reference, declaration.value)):
            return
        tokens = css.significant(declaration.value)
        written = []
        for index, token in enumerate(tokens):
            follows_target = any(css.is_call(earlier, *_TARGETS) for earlier in tokens[:index])
            is_rewritten = is_reference(token) and not (is_placed and token.lower_name == "counter")
            if not is_rewritten and not (follows_target and token.type == "string"):
                written.append(token.serialize())
                continue
            written.append(f"attr({prefix}-{index})")
            for node, holder in zip(nodes, holders, strict=True):
                # As in WeasyPrint, the text ends at a reference that has no target.
                calls = (call for call in tokens[: index + 1] if css.is_call(call, *_TARGETS))
                is_whole = all(self._target(node, call) for call in calls)
                if is_whole and holder is not None and css.is_call(token, "counter"):
                    node.attrs[f"{prefix}-{index}"] = self._number_in_layer(holder, token)
                else:
                    node.attrs[f"{prefix}-{index}"] = self._reference(node, token) if is_whole else ""
        declaration.value = css.tokens_of(" ".join(written))

    def _number_in_layer(self, holder: LexborNode, counter: Token) -> str:
        """Leaves a counter in a running or fixed element to the margin layer, which knows each page."""
        if not self.cascade.is_shown(holder):
            return ""
        if not self.cascade.is_running(holder):
            holder.attrs[NUMBERED] = ""
            self.has_numbered_fixtures = True
        return _page_number(THIS_PAGE, counter)

    def _target(self, node: LexborNode, call: Token) -> tuple[str, LexborNode | None] | None:
        """Finds a call's target: its name and element, or its address if it is in another part."""
        for address in css.arguments(call)[:1]:
            href = self._attribute(node, address) if css.is_call(address, "attr") else url_in(address)
            document, name = urldefrag(url := resolve(self.base_url, href or ""))
            if document == self.base_url and (target := self.anchors.find(unquote(name))) is not None:
                return (unquote(name), target) if self.cascade.is_shown(target) else None
            is_page_number = call.lower_name == "target-counter" and "page" in css.keywords(call.arguments)
            if href and is_page_number and page_key(url) in self.addresses:
                return url, None
        return None

    def _reference(self, node: LexborNode, token: Token) -> str:
        if token.type == "string":
            return str(token.value)
        arguments = css.arguments(token)
        if token.lower_name == "counter":
            return _page_number(self.anchors.name(node), token)
        name, target = self._target(node, token) or ("", node)
        if target is None:
            return page_reference(name, "page", _style(arguments[2:]))
        if token.lower_name == "target-text":
            return self._part(target, arguments[1:])
        if not css.keywords(arguments[1:2]):
            return ""
        state = self.counters.inside(target)
        if arguments[1].value in _PAGE_COUNTERS or not values_of(state, arguments[1].serialize()):
            return page_reference(name, arguments[1].value, _style(arguments[2:]))
        return self._counter(arguments[1:], state)

    def _text(self, node: LexborNode, content: list[Token], state: State) -> str:
        parts = []
        for token in content:
            if token.type == "string":
                parts.append(token.value)
            elif css.is_call(token, "attr"):
                parts.append(self._attribute(node, token))
            elif css.is_call(token, "counter", "counters") and (arguments := css.arguments(token)):
                parts.append(self._counter(arguments, state))
            elif css.is_call(token, "content"):
                parts.append(self._part(node, css.arguments(token)))
        return "".join(parts)

    def _part(self, node: LexborNode, arguments: list[Token]) -> str:
        (part,) = css.keywords(arguments)[:1] or ["text"]
        if part not in ("before", "after"):
            return self.visible.of(node)[: 1 if part == "first-letter" else None]
        content = self.cascade.style(node, part).get("content", [])
        content = [token for token in content if not css.is_call(token, "content")]
        return self._text(node, content, self.counters.inside(node))

    def _counter(self, arguments: list[Token], state: State) -> str:
        """Writes the value for the arguments of `counter()` or, with a separator, of `counters()`."""
        values = values_of(state, arguments[0].serialize()) or [0]
        separators = [token.value for token in arguments[1:2] if token.type == "string"]
        style = _style(arguments[1:])
        numerals = [numeral(value, style, self.counter_styles) for value in values]
        return str(separators[0].join(numerals)) if separators else numerals[-1]

    @staticmethod
    def _attribute(node: LexborNode, call: Token) -> str:
        return "".join(node.attrs.get(name) or "" for name in css.keywords(css.arguments(call)[:1]))


def _is_own_text(token: Token) -> bool:
    return css.is_call(token, "content") and css.keywords(token.arguments) in ([], ["text"])


def _may_refer(token: Token) -> bool:
    if css.is_call(token, "counter"):
        return any(name in _PAGE_COUNTERS for name in css.keywords(css.arguments(token)[:1]))
    return css.is_call(token, *_TARGETS)


def _page_number(target: str, counter: Token) -> str:
    name, *rest = css.arguments(counter)
    return page_reference(target, name.lower_value, _style(rest))


def _style(arguments: list[Token]) -> str:
    return next((token.value for token in arguments if token.type == "ident"), "decimal")
