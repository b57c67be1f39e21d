"""The few CSS properties that planning needs, resolved for each element as its engine would."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from functools import cache

from selectolax.lexbor import LexborHTMLParser, LexborNode

from pagebinder import css
from pagebinder.css import Declaration, Group, OtherRule, Rule, Sheet, StyleRule, Token, selectors
from pagebinder.css.conditions import Medium
from pagebinder.css.matching import Matcher

Style = dict[str, list[Token]]

_ALIASES = {
    "page-break-before": "break-before",
    "page-break-after": "break-after",
    "-webkit-column-count": "column-count",
    "-webkit-column-width": "column-width",
    "-webkit-columns": "columns",
    "-webkit-writing-mode": "writing-mode",
    "background": "background-image",
    "block-size": "height",
    "overflow-x": "overflow",
    "inset": "top",
    "inset-block": "top",
    "inset-block-start": "top",
    "inset-block-end": "bottom",
}
_PROPERTIES = {
    *_ALIASES,
    *_ALIASES.values(),
    *("display", "position", "float", "page", "transform", "filter", "min-height", "max-height", "content"),
    *("counter-reset", "counter-increment", "counter-set", "string-set", "bookmark-level", "font-size"),
    *("white-space", "width", "overflow-y"),
}
_BLOCK_TAGS = """address article aside blockquote body center dd details dir div dl dt fieldset figcaption
figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr html legend listing main menu nav ol p pre search
section summary ul xmp"""
_HIDDEN_TAGS = "area base datalist head link meta noembed noframes param rp script style template title"
_DEFAULT_DISPLAY = {
    **dict.fromkeys(_BLOCK_TAGS.split(), "block"),
    **dict.fromkeys(_HIDDEN_TAGS.split(), "none"),
    "li": "list-item",
    "table": "table",
    "caption": "table-caption",
    "colgroup": "table-column-group",
    "thead": "table-header-group",
    "tbody": "table-row-group",
    "tfoot": "table-footer-group",
    "tr": "table-row",
}
_BROWSER_RULES = """
[hidden], dialog:not([open]), details:not([open]) > :not(summary) { display: none }
:is(img, table, iframe, object, embed):is([align=left i], [align=right i]) { float: left }
"""
_NO_STYLE: Style = {}


class Cascade:
    def __init__(self, tree: LexborHTMLParser, sheets: list[Sheet], medium: Medium) -> None:
        self.engine = medium.engine
        # By pseudo-element ("" for the element itself), then by `mem_id`.
        self._styles: dict[str, dict[int, Style]] = defaultdict(dict)
        self._nodes: dict[int, LexborNode] = {}
        self.own = self._styles[""]
        layers: dict[str, int] = {}
        ranked = [(-1, rule) for rule in css.parse_sheet(_BROWSER_RULES) if isinstance(rule, StyleRule)]
        ranked += [found for sheet in sheets for found in _layered(sheet, medium, layers, "")]
        self._uses_variables = any(
            d.name in _PROPERTIES - {"background", "font-size", "white-space", "width"}
            and any(css.is_call(t, "var") for t in d.value)
            for _, rule in ranked
            for d in rule.declarations
        )
        self._has_images = any(
            d.name.startswith("background") and any(map(css.is_image, d.value))
            for _, rule in ranked
            for d in rule.declarations
        )
        with closing(Matcher(tree)) as matcher:
            for important in (False, True):
                self._apply_rules(matcher, ranked, important)
                for node in tree.css("[style]"):
                    self._apply([node], "", self._wanted(_inline(node.attrs["style"] or ""), important))
        if self._uses_variables:
            self._substitute_variables()

    def style(self, node: LexborNode, pseudo: str = "") -> Style:
        return self._styles[pseudo].get(node.mem_id, _NO_STYLE)

    def word(self, node: LexborNode, name: str, default: str = "") -> str:
        """Returns a property's value in lower case, or `default` where it is unset."""
        value = self.own.get(node.mem_id, _NO_STYLE).get(name)
        if value is None:
            return default
        text = css.text_of(value).lower()
        return default if text in ("initial", "unset", "revert", "inherit", "auto") else text

    def override(self, node: LexborNode, name: str, value: str) -> None:
        self._apply([node], "", {name: css.significant(css.tokens_of(value))})

    def having(self, *names: str, pseudo: str = "") -> list[LexborNode]:
        return [self._nodes[key] for key, style in self._styles[pseudo].items() if style.keys() & names]

    def display(self, node: LexborNode) -> str:
        return self.word(node, "display", _DEFAULT_DISPLAY.get(node.tag or "", "inline"))

    def is_out_of_flow(self, node: LexborNode) -> bool:
        position = self.word(node, "position", "static")
        return self.word(node, "float", "none") != "none" or position not in ("static", "relative", "sticky")

    def is_running(self, node: LexborNode) -> bool:
        return self.word(node, "position").startswith("running(")

    def is_shown(self, node: LexborNode) -> bool:
        return all(self.display(element) != "none" for element in lineage(node))

    def generates(self, node: LexborNode, pseudo: str) -> bool:
        style = self.style(node, pseudo)
        is_empty = css.keywords(style.get("content", [])) in (["none"], ["normal"])
        return "content" in style and not is_empty and css.keywords(style.get("display", [])) != ["none"]

    def _apply_rules(self, matcher: Matcher, rules: list[tuple[int, StyleRule]], important: bool) -> None:
        matches = []
        for layer, rule in rules:
            if values := self._wanted(rule.declarations, important):
                for selector in filter(None, map(selectors.parse, rule.selectors)):
                    matches.append(((-layer if important else layer, selector.specificity), selector, values))
        for _, selector, values in sorted(matches, key=lambda match: match[0]):
            # Only the size of the body's text is of interest.
            if values.keys() != {"font-size"} or selector.element in ("html", "body", ":root"):
                self._apply(matcher.select(selector.element), selector.pseudo, values)

    def _apply(self, nodes: list[LexborNode], pseudo: str, values: Style) -> None:
        styles = self._styles[pseudo]
        for node in nodes if values else ():
            key = node.mem_id
            # Most elements match one rule, and then share its values.
            styles[key] = styles[key] | values if key in styles else values
            self._nodes[key] = node

    def _wanted(self, declarations: list[Declaration], important: bool) -> Style:
        return {
            _ALIASES.get(d.name, d.name): css.significant(d.value)
            for d in declarations
            if d.important == important and self._is_understood(d)
        }

    def _is_understood(self, declaration: Declaration) -> bool:
        name, value = declaration.name, declaration.value
        if name not in _PROPERTIES:
            return self._uses_variables and name.startswith("--")
        if name.startswith("background"):
            # A plain colour matters only where it may replace an image.
            return self._has_images or any(map(css.is_image, value))
        words = css.keywords(value)
        if name == "float":
            return not {"top", "bottom"} & {*words} and ("footnote" not in words or self.engine.has_footnotes)
        if name == "position":
            # Without a keyword it is `running()`.
            return bool(words) or self.engine.has_running_elements
        if name.startswith("break-"):
            return words != ["always"] or self.engine.has_break_always
        if name.startswith("page-break-"):
            return words != ["page"]
        return True

    def _substitute_variables(self) -> None:
        for pseudo, styles in list(self._styles.items()):
            for key, style in styles.items():
                if any(css.is_call(token, "var") for value in style.values() for token in value):
                    node = self._nodes[key]
                    scopes = (
                        [style, *map(self.style, lineage(node))] if pseudo else map(self.style, lineage(node))
                    )
                    known = {name: value for scope in reversed(list(scopes)) for name, value in scope.items()}
                    styles[key] = {name: _substituted(value, known) for name, value in style.items()}


def lineage(node: LexborNode | None) -> Iterator[LexborNode]:
    """Yields the element, then its ancestors."""
    while node is not None and node.is_element_node:
        yield node
        node = node.parent


def _substituted(value: list[Token], known: Style) -> list[Token]:
    result = []
    for token in value:
        if css.is_call(token, "var") and (parts := css.significant(token.arguments)):
            name = parts[0].serialize()
            # Leaving the name out ends a cycle.
            others = {other: tokens for other, tokens in known.items() if other != name}
            result += _substituted(known.get(name, parts[2:]), others)
        else:
            result.append(token)
    return result


@cache
def _inline(style: str) -> list[Declaration]:
    return css.parse_declarations(style)


def _layered(
    rules: list[Rule], medium: Medium, layers: dict[str, int], layer: str
) -> Iterator[tuple[int, StyleRule]]:
    unlayered = 1_000_000
    for rule in rules:
        if isinstance(rule, StyleRule):
            yield layers.get(layer, unlayered), rule
        elif isinstance(rule, OtherRule) and rule.keyword == "layer":
            for name in css.split_commas(rule.prelude):
                layers.setdefault(f"{layer}.{css.text_of(name)}", len(layers))
        elif isinstance(rule, Group) and rule.keyword == "layer":
            inner = f"{layer}.{css.text_of(rule.condition) or len(layers)}"
            layers.setdefault(inner, len(layers))
            yield from _layered(rule.rules, medium, layers, inner)
        elif isinstance(rule, Group) and medium.applies(rule):
            yield from _layered(rule.rules, medium, layers, layer)
