"""Puts declarations in the order in which they win, and asks the engine about those that are in question."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache, cached_property
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from pagebinder import css
from pagebinder.css import Declaration, Group, OtherRule, Sheet, StyleRule, Token, selectors, values
from pagebinder.css.conditions import Medium, question
from pagebinder.css.layers import Placed, place_rules
from pagebinder.css.matching import Matcher
from pagebinder.css.pseudo_classes import browser_accepts

Style = dict[str, list[Token]]
# Gives the properties that a declaration sets, of those that are wanted.
Expand = Callable[[Declaration], Style]

# Below the author's layers: what `revert` takes back too, and what it goes back to.
HINTS, BROWSER = -1, -2
_HINTS = """
[hidden] { display: none }
:is(img, table, iframe, object, embed):is([align=left i], [align=right i]) { float: left }
"""
_BROWSER_RULES = "dialog:not([open]), details:not([open]) > :not(summary) { display: none }"
_ABOVE_ALL = 1_000_000


class Match(NamedTuple):
    """Declarations of one importance, and the elements that they are for."""

    rank: tuple[bool, int, tuple[int, int, int], int]
    layer: int
    # A selector, or the elements with one `style` attribute.
    elements: str | list[LexborNode]
    pseudo: str
    values: Style
    # Around it: the `@container` and `@scope` rules, of which not even the engine can be asked.
    open_groups: tuple[Group, ...] = ()

    @property
    def is_important(self) -> bool:
        return self.rank[0]

    def select(self, matcher: Matcher) -> list[LexborNode]:
        return matcher.select(self.elements) if isinstance(self.elements, str) else self.elements

    def doubt(self, matcher: Matcher) -> str:
        """Names what it depends on that is not known, if anything."""
        if self.open_groups:
            return " ".join(question(self.open_groups[-1]).split())[:80]
        is_certain = not isinstance(self.elements, str) or matcher.is_certain(self.elements)
        return "" if is_certain else f"the selector {self.elements[:80]}"


class Ranking:
    def __init__(self, tree: LexborHTMLParser, sheets: list[Sheet], medium: Medium) -> None:
        self.tree = tree
        self.sheets = sheets
        self.medium = medium
        authors, self._unlayered = place_rules(sheets, medium)
        defaults = [(_BROWSER_RULES if medium.is_browser else "", BROWSER), (_HINTS, HINTS)]
        self.rules = [
            Placed(rule, layer, ())
            for text, layer in defaults
            for rule in css.parse_sheet(text)
            if isinstance(rule, StyleRule)
        ] + authors

    @cached_property
    def inline(self) -> list[tuple[list[Declaration], list[LexborNode]]]:
        """The different `style` attributes, each with its elements."""
        nodes = defaultdict(list)
        for node in self.tree.css("[style]"):
            nodes[node.attrs["style"] or ""].append(node)
        return [(_parsed(text), found) for text, found in nodes.items()]

    @cached_property
    def _has_namespaces(self) -> bool:
        rules = (rule for sheet in self.sheets for rule in sheet)
        return any(isinstance(rule, OtherRule) and rule.keyword == "namespace" for rule in rules)

    def declarations(self) -> Iterator[Declaration]:
        yield from (declaration for placed in self.rules for declaration in placed.rule.declarations)
        yield from (declaration for declarations, _ in self.inline for declaration in declarations)

    def matches(self, matcher: Matcher, expand: Expand) -> list[Match]:
        """Lists what sets the wanted properties, the weakest first. The engine is asked at most once."""
        questions: set[str] = set()
        rules = []
        for placed in self.rules:
            if found := self._candidates(placed.rule.declarations, expand):
                conditions = self._conditions(placed)
                if asked := conditions | {text for *_, text in found if text}:
                    parsed = filter(None, map(selectors.parse, placed.rule.selectors))
                    if not any(matcher.select(selector.element) for selector in parsed):
                        continue
                    questions |= asked
                rules.append((placed, conditions, found))
        inline = [(found, nodes) for own, nodes in self.inline if (found := self._candidates(own, expand))]
        questions |= {text for found, _ in inline for *_, text in found if text}
        confirmed = self.medium.confirmed(questions)

        matches: list[Match] = []
        for order, (placed, conditions, found) in enumerate(rules):
            if conditions <= confirmed:
                matches += self._of_rule(placed, order, _by_importance(found, confirmed))
        for found, nodes in inline:
            matches += self._of_attribute(nodes, _by_importance(found, confirmed))
        return sorted(matches, key=lambda match: match.rank)

    def _candidates(self, declarations: list[Declaration], expand: Expand) -> list[tuple[bool, Style, str]]:
        """For each declaration that may be valid: its importance, its properties, and a question if any."""
        found = []
        for declaration in declarations:
            if style := expand(declaration):
                name, value = declaration.name, css.significant(declaration.value)
                if (verdict := values.accepts(self.medium.engine, name, value)) is not False:
                    found.append((declaration.important, style, "" if verdict else supports(name, value)))
        return found

    def _conditions(self, placed: Placed) -> set[str]:
        """What the engine must confirm for a rule to apply. One selector that it does not know voids it."""
        found = {question(group) for group in placed.open_groups if group.keyword in ("media", "supports")}
        for text in placed.rule.selectors:
            # One with a namespace is for a drawing, or for nothing.
            if "|" in text and self._has_namespaces and not selectors.parse(text):
                continue
            if not selectors.parse(text) or (self.medium.is_browser and not browser_accepts(text)):
                found.add(f"@supports selector({text})")
        return found

    def _of_rule(self, placed: Placed, order: int, styles: dict[bool, Style]) -> Iterator[Match]:
        groups = tuple(group for group in placed.open_groups if group.keyword not in ("media", "supports"))
        for is_important, style in styles.items():
            # Only a browser turns the layers around for `!important`.
            layer = -placed.layer if is_important and self.medium.is_browser else placed.layer
            for selector in filter(None, map(selectors.parse, placed.rule.selectors)):
                rank = (is_important, layer, selector.specificity, order)
                yield Match(rank, placed.layer, selector.element, selector.pseudo, style, groups)

    def _of_attribute(self, nodes: list[LexborNode], styles: dict[bool, Style]) -> Iterator[Match]:
        # To an engine that is no browser, the attribute is the first rule and weighs as much as an id.
        layer = _ABOVE_ALL if self.medium.is_browser else self._unlayered
        for is_important, style in styles.items():
            yield Match((is_important, layer, (1, 0, 0), -1), layer, nodes, "", style)


def supports(name: str, value: list[Token]) -> str:
    """Writes the question whether the engine accepts a declaration."""
    return f"@supports ({name}: {' '.join(token.serialize() for token in value)})"


def _by_importance(found: list[tuple[bool, Style, str]], confirmed: set[str]) -> dict[bool, Style]:
    styles: dict[bool, Style] = defaultdict(dict)
    for is_important, style, text in found:
        if not text or text in confirmed:
            styles[is_important] |= style
    return styles


@cache
def _parsed(style: str) -> list[Declaration]:
    return css.parse_declarations(style)
