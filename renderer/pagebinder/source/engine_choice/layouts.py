"""The flex and grid layouts that need a browser, although each of their declarations is listed."""

from collections.abc import Iterator
from functools import cache, partial

from selectolax.lexbor import LexborNode

from pagebinder import css
from pagebinder.css import Declaration, StyleRule
from pagebinder.css.cascade import lineage
from pagebinder.source.engine_choice import selectors
from pagebinder.source.engine_choice.needs import Need, doubt
from pagebinder.source.engine_choice.printed import Printed

# What is likely to run over pages, where the typesetter may lose an item.
_LONG_CONTENT = "table, pre, main, article, nav"
# Where a page ends inside a grid or among aligned items, it loses lines of all but a short text.
_SHORT_TEXT = 200
_PICTURES = ("img", "svg", "picture", "object", "embed")
_NEUTRAL = ("0", "auto", "none", "normal", "100%")
# Each kind of element, by the properties that make it one and their keywords. None is any but a neutral one.
_KINDS = {
    "flex": ("display", "flex"),
    "grid": ("display", "grid"),
    "gapped": ("gap column-gap grid-gap grid-column-gap", None),
    "wrapping": ("flex-wrap flex-flow", "wrap"),
    "aligned": ("align-items align-self", "center end flex-end start flex-start"),
    "spread": ("align-content", None),
    "border box": ("box-sizing", "border-box"),
    "positioned": ("position", "absolute fixed"),
    "fitted": ("position float display", "absolute fixed left right inline-block"),
    "bounded": ("min-width max-width min-inline-size max-inline-size", None),
    "sized": ("width inline-size", None),
    "pushed": ("margin margin-left margin-right margin-inline margin-inline-start margin-inline-end", "auto"),
}


def needs(page: Printed) -> Iterator[Need]:
    layouts = _Layouts(page)
    containers = layouts.elements("flex") | layouts.elements("grid")
    if any(page.is_shown(node) for key, node in layouts.elements("spread").items() if key not in containers):
        yield doubt("CSS", "align-content on a block")
    for container in containers.values():
        if (fault := layouts.fault(container)) and page.is_shown(container):
            yield doubt(f"flex or grid layout {fault}")
            return


class _Layouts:
    def __init__(self, page: Printed) -> None:
        self.elements = cache(partial(_elements, page))

    def fault(self, container: LexborNode) -> str:
        """Says what about this container the typesetter is known to lay out differently, if anything."""
        items = [child for child in container.iter() if child.is_element_node]
        is_grid = self._has("grid", container)
        if container.tag in ("html", "body") or any(item.css_first(_LONG_CONTENT) for item in items):
            return "around long content"
        if (is_grid or self._has("aligned", container, *items)) and _length(container) > _SHORT_TEXT:
            return "around long content"
        if self._has("positioned", *items):
            return "with a positioned item"
        if self._has("bounded", *items):
            return "with a limit on an item's width"
        is_picture = any(item.tag in _PICTURES for item in items)
        if is_grid and (is_picture or self._has("sized", *items) or self._has("pushed", *items)):
            return "with an item that does not fill its cell"
        if self._has("wrapping", container) and self._has("border box", *items):
            return "that wraps border boxes"
        if (is_grid or self._has("gapped", container)) and any(map(self._is_fitted, lineage(container))):
            return "in a box as wide as its content"
        return ""

    def _has(self, kind: str, *nodes: LexborNode) -> bool:
        return any(node.mem_id in self.elements(kind) for node in nodes)

    def _is_fitted(self, node: LexborNode) -> bool:
        is_item = node.parent is not None and self._has("flex", node.parent)
        return is_item or node.tag in ("td", "th") or self._has("fitted", node)


def _elements(page: Printed, kind: str) -> dict[int, LexborNode]:
    """The elements that any rule makes of this kind, even one that another rule overrides."""
    names, keywords = _KINDS[kind]
    properties = names.split()
    found: dict[int, LexborNode] = {}
    for rule, _ in page.rules:
        if isinstance(rule, StyleRule) and any(
            d.name in properties and _says(d, keywords) for d in rule.declarations
        ):
            for selector in selectors.read(rule.selectors, parts={""}).elements:
                found |= {node.mem_id: node for node in page.select(selector)}
    return found


def _length(node: LexborNode) -> int:
    return len(" ".join(node.text().split()))


def _says(declaration: Declaration, keywords: str | None) -> bool:
    if keywords is None:
        return css.text_of(declaration.value).lower() not in _NEUTRAL
    return not set(keywords.split()).isdisjoint(css.keywords(declaration.value))
