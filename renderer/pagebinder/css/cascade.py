"""The few CSS properties that planning needs, resolved for each element as its engine would."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from pagebinder import css
from pagebinder.css import Sheet, Token, arithmetic, properties, values
from pagebinder.css.conditions import Medium
from pagebinder.css.matching import Matcher
from pagebinder.css.ranking import Match, Ranking, Style, supports
from pagebinder.css.reverting import Reverter
from pagebinder.css.variables import Variables

__all__ = ["Cascade", "Doubt", "Style", "lineage"]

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
_NO_STYLE: Style = {}
# Where the initial value differs from having none, since an element may have a default.
_INITIAL = {"display": "inline", "white-space": "normal"}
_INHERITED = ("white-space", "writing-mode")
_CONTAINER_TYPES = {"size", "inline-size"}
# Without `style()` and its kin, which any element answers.
_SIZE_QUERY = re.compile(r"@container (?!.*\w\().*\)")


class Doubt(NamedTuple):
    """A declaration that may apply, though not even the engine can be asked. The cascade leaves it out."""

    node: LexborNode
    pseudo: str
    name: str
    # None if it could be anything.
    value: list[Token] | None
    # Such as "@container (width > 20em)".
    cause: str


class _Resolver(NamedTuple):
    """What is needed only while values are worked out."""

    reverter: Reverter
    variables: Variables


class Cascade:
    def __init__(self, tree: LexborHTMLParser, sheets: list[Sheet], medium: Medium) -> None:
        self.engine = medium.engine
        self._medium = medium
        # By pseudo-element ("" for the element itself), then by `mem_id`.
        self._styles: dict[str, dict[int, Style]] = defaultdict(dict)
        self._nodes: dict[int, LexborNode] = {}
        self.own = self._styles[""]
        # These two are by pseudo-element and `mem_id`. The first has those with `var()` or `inherit`.
        self._unresolved: set[tuple[str, int]] = set()
        self._doubts: dict[tuple[str, int], list[Doubt]] = defaultdict(list)
        ranking = Ranking(tree, sheets, medium)
        with closing(Matcher(tree)) as matcher:
            expand = partial(properties.expand, has_images=_has_images(tree, ranking))
            matches = list(filter(_is_of_interest, ranking.matches(matcher, expand)))
            for match in matches:
                self._take(match, matcher)
        resolver = _Resolver(Reverter(tree, matches), Variables(ranking))
        for pseudo, key in list(self._unresolved):
            self._resolve(self._nodes[key], pseudo, resolver)
        self.doubts = [doubt for found in self._doubts.values() for doubt in found if self._matters(doubt)]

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

    def contains_style(self, node: LexborNode) -> bool:
        """Whether its content has counters of its own, as that of a query container has."""
        style = self.style(node)
        words = {word for name in properties.CONTAINING for word in css.keywords(style.get(name, ()))}
        return self._medium.is_browser and bool(
            words & {*_CONTAINER_TYPES, "style", "content", "strict", "auto", "hidden"}
        )

    def _take(self, match: Match, matcher: Matcher) -> None:
        nodes = match.select(matcher)
        if not nodes:
            return
        if cause := match.doubt(matcher):
            for node in nodes:
                self._doubts[match.pseudo, node.mem_id] += [
                    Doubt(node, match.pseudo, name, None if _is_unresolved(name, value) else value, cause)
                    for name, value in match.values.items()
                ]
            return
        self._apply(nodes, match.pseudo, match.values)
        if any(_is_unresolved(name, value) for name, value in match.values.items()):
            self._unresolved.update((match.pseudo, node.mem_id) for node in nodes)
        for node in nodes if self._doubts else ():
            # What is certain and stronger settles a doubt.
            if doubts := self._doubts.get((match.pseudo, node.mem_id)):
                doubts[:] = [doubt for doubt in doubts if doubt.name not in match.values]

    def _apply(self, nodes: list[LexborNode], pseudo: str, style: Style) -> None:
        styles = self._styles[pseudo]
        for node in nodes:
            key = node.mem_id
            # Most elements match one rule, and then share its values.
            styles[key] = styles[key] | style if key in styles else style
            self._nodes[key] = node

    def _resolve(self, node: LexborNode, pseudo: str, resolver: _Resolver) -> Style:
        """Replaces variables, and `inherit` and its kin, by the values that they stand for."""
        key = node.mem_id
        if (pseudo, key) in self._unresolved:
            self._unresolved.remove((pseudo, key))
            style = self._styles[pseudo][key] = dict(self._styles[pseudo][key])
            for name, value in list(style.items()):
                if _is_unresolved(name, value):
                    style[name] = self._resolved(node, pseudo, name, value, resolver)
                    if not style[name]:
                        del style[name]
        return self.style(node, pseudo)

    def _resolved(
        self, node: LexborNode, pseudo: str, name: str, value: list[Token], resolver: _Resolver
    ) -> list[Token]:
        """Works out one value. It is empty where the element is as if it had none."""
        if values.wide_keyword(value).startswith("revert"):
            value = resolver.reverter.reverted(node, pseudo, name)
        doubt = ""
        if values.uses_variables(value):
            found, doubt = resolver.variables.substitute(value, node, pseudo)
            value = self._validated(name, found or [])
        if name in values.COUNTING and any(
            t.type != "ident" and arithmetic.integer(t) is None for t in value
        ):
            doubt = doubt or css.text_of(value[-1:])[:80]
        if doubt:
            self._doubts[pseudo, node.mem_id].append(Doubt(node, pseudo, name, None, doubt))
        if not (keyword := values.wide_keyword(value)):
            return value
        if keyword == "inherit" or (keyword != "initial" and name in _INHERITED):
            for outer in list(lineage(node))[0 if pseudo else 1 :]:
                if inherited := self._resolve(outer, "", resolver).get(name):
                    return inherited
                if name == "display":
                    return css.tokens_of(self.display(outer))
                if name not in _INHERITED:
                    break
        return css.tokens_of(
            "none" if name in values.COUNTING and not self._medium.is_browser else _INITIAL.get(name, "")
        )

    def _validated(self, name: str, value: list[Token]) -> list[Token]:
        """Returns what variables gave, or `unset` if the engine does not accept it."""
        # It may have been written for the property's older name.
        is_old_break = name.startswith("break-") and css.keywords(value) == ["always"]
        verdict = values.accepts(self.engine, name, value)
        if verdict or (verdict is None and self._medium.confirmed([supports(name, value)])):
            return values.short_display(value) if name == "display" else value
        return value if is_old_break else css.tokens_of("unset")

    def _matters(self, doubt: Doubt) -> bool:
        """Whether it would change a value, on an element that may be shown and has a container to ask."""
        node, value = doubt.node, doubt.value
        believed = self.style(node, doubt.pseudo).get(doubt.name, [])
        if value is not None and css.text_of(value) == css.text_of(believed):
            return False
        outer = list(lineage(node))[0 if doubt.pseudo else 1 :]
        for element in (node, *outer):
            others = self._doubts.get(("", element.mem_id), ())
            if self.display(element) == "none" and not any(other.name == "display" for other in others):
                return False
        if not _SIZE_QUERY.fullmatch(doubt.cause):
            return True
        return any(
            _CONTAINER_TYPES & {*css.keywords(self.style(element).get("container-type", ()))}
            or any(other.name == "container-type" for other in self._doubts.get(("", element.mem_id), ()))
            for element in outer
        )


def lineage(node: LexborNode | None) -> Iterator[LexborNode]:
    """Yields the element, then its ancestors."""
    while node is not None and node.is_element_node:
        yield node
        node = node.parent


def _has_images(tree: LexborHTMLParser, ranking: Ranking) -> bool:
    if tree.body is not None and "background" in tree.body.attrs:
        return True
    declarations = (d for d in ranking.declarations() if d.name.startswith(("background", "--")))
    return any(any(map(css.is_image, declaration.value)) for declaration in declarations)


def _is_of_interest(match: Match) -> bool:
    """Of font sizes, only that of the body's text is."""
    return (
        match.values.keys() != {"font-size"}
        or not isinstance(match.elements, str)
        or match.elements in ("html", "body", ":root")
    )


def _is_unresolved(name: str, value: list[Token]) -> bool:
    if name in values.COUNTING and any(token.type == "function" for token in value):
        return True
    # Inside a function, as in `translate(var(--x))`, a variable changes nothing that planning reads.
    return bool(values.wide_keyword(value)) or any(css.is_call(token, "var") for token in value)
