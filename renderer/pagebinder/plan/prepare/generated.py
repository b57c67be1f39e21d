"""Generated text that depends on other parts of the document: cross-references and running strings."""

import json
from contextlib import closing
from dataclasses import dataclass
from urllib.parse import unquote, urldefrag

from selectolax.lexbor import LexborHTMLParser, LexborNode

from pagebinder import css
from pagebinder.css import Declaration, Sheet, StyleRule, Token, selectors
from pagebinder.css.cascade import Cascade, lineage
from pagebinder.css.counters import Counters, values_of
from pagebinder.css.matching import Matcher
from pagebinder.css.numerals import numeral
from pagebinder.css.stylesheets import url_in
from pagebinder.exchange.attributes import REFERENCE_PREFIX, STRINGS
from pagebinder.exchange.counters import State
from pagebinder.exchange.placeholders import page_reference
from pagebinder.network.urls import resolve
from pagebinder.plan.prepare.anchors import Anchors

_TARGETS = ("target-counter", "target-counters", "target-text")
_PAGE_COUNTERS = ("page", "pages")


def plain_text(node: LexborNode, cascade: Cascade) -> str:
    """Returns an element's text on one line, without hidden parts or footnotes."""

    def parts(parent: LexborNode) -> str:
        return "".join(map(part, parent.iter(include_text=True)))

    def part(child: LexborNode) -> str:
        if not child.is_element_node:
            return child.text_content or ""
        if (display := cascade.display(child)) == "none" or cascade.word(child, "float") == "footnote":
            return ""
        return parts(child) if display.startswith("inline") and child.tag != "br" else f" {parts(child)} "

    return " ".join(filter(None, parts(node).translate({9: 32, 10: 32, 13: 32}).split(" ")))


@dataclass
class Generator:
    tree: LexborHTMLParser
    base_url: str
    cascade: Cascade
    counters: Counters
    anchors: Anchors
    counter_styles: str

    def rewrite_references(self, sheets: list[Sheet]) -> None:
        """Turns `target-counter()` and its kin into `attr()`, and puts the value on each element."""
        rules = [rule for sheet in sheets for rule in css.walk(sheet) if isinstance(rule, StyleRule)]
        count = 0
        for rule in rules:
            for declaration in rule.declarations:
                if declaration.name == "content" and any(map(self._is_reference, declaration.value)):
                    count += 1
                    self._rewrite(rule, declaration, f"{REFERENCE_PREFIX}{count}")
            if not self.cascade.engine.has_leaders:
                _imitate_leader(rule)

    def attach_strings(self) -> None:
        """Writes on each element the strings that it sets, for an engine without `string-set`."""
        for node in self.cascade.having("string-set"):
            settings = [
                (setting[0].value, self._text(node, setting[1:], self.counters.inside(node)))
                for setting in css.split_commas(self.cascade.style(node)["string-set"])
                if len(setting) > 1 and setting[0].type == "ident"
            ]
            if settings:
                node.attrs[STRINGS] = json.dumps(settings)

    def _is_reference(self, token: Token) -> bool:
        if css.is_call(token, "counter"):
            # An author may count something else under the name `page`.
            names = css.keywords(css.arguments(token)[:1])
            return any(name in _PAGE_COUNTERS and name not in self.counters.names for name in names)
        return css.is_call(token, *_TARGETS)

    def _rewrite(self, rule: StyleRule, declaration: Declaration, prefix: str) -> None:
        parsed = filter(None, map(selectors.parse, rule.selectors))
        with closing(Matcher(self.tree)) as matcher:
            nodes = [node for selector in parsed for node in matcher.select(selector.element)]
        # A running element is drawn in the margins, where the engine itself knows the page.
        is_running = any(self.cascade.is_running(element) for node in nodes for element in lineage(node))
        tokens = css.significant(declaration.value)
        written = []
        for index, token in enumerate(tokens):
            follows_target = any(css.is_call(earlier, *_TARGETS) for earlier in tokens[:index])
            is_rewritten = self._is_reference(token) and not (is_running and token.lower_name == "counter")
            if not is_rewritten and not (follows_target and token.type == "string"):
                written.append(token.serialize())
                continue
            written.append(f"attr({prefix}-{index})")
            for node in nodes:
                # As in WeasyPrint, the text ends at a reference that has no target.
                calls = (call for call in tokens[: index + 1] if css.is_call(call, *_TARGETS))
                is_whole = all(self._target(node, call) for call in calls)
                node.attrs[f"{prefix}-{index}"] = self._reference(node, token) if is_whole else ""
        declaration.value = css.tokens_of(" ".join(written))

    def _target(self, node: LexborNode, call: Token) -> tuple[str, LexborNode] | None:
        for address in css.arguments(call)[:1]:
            href = self._attribute(node, address) if css.is_call(address, "attr") else url_in(address)
            document, name = urldefrag(resolve(self.base_url, href or ""))
            if document == self.base_url and (target := self.anchors.find(unquote(name))) is not None:
                return (unquote(name), target) if self.cascade.is_shown(target) else None
        return None

    def _reference(self, node: LexborNode, token: Token) -> str:
        if token.type == "string":
            return str(token.value)
        arguments = css.arguments(token)
        if token.lower_name == "counter":
            return page_reference(self.anchors.name(node), arguments[0].value, _style(arguments[1:]))
        name, target = self._target(node, token) or ("", node)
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
            return plain_text(node, self.cascade)[: 1 if part == "first-letter" else None]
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


def _style(arguments: list[Token]) -> str:
    return next((token.value for token in arguments if token.type == "ident"), "decimal")


def _imitate_leader(rule: StyleRule) -> None:
    """Sends what follows a `leader()` to the line's end. Chromium would drop the whole `content`."""
    for declaration in list(rule.declarations):
        tokens = css.significant(declaration.value)
        if declaration.name == "content" and any(css.is_call(token, "leader") for token in tokens):
            css.replace_tokens(declaration.value, lambda t: '" "' if css.is_call(t, "leader") else None)
            if all(token.type == "string" for token in tokens[: _first_leader(tokens)]):
                rule.declarations.insert(0, css.declare("float", "inline-end"))


def _first_leader(tokens: list[Token]) -> int:
    return next(index for index, token in enumerate(tokens) if css.is_call(token, "leader"))
