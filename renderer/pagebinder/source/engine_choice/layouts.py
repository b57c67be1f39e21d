"""The flex and grid layouts that need a browser, although each of their declarations is listed."""

from collections.abc import Iterator

from selectolax.lexbor import LexborNode

from pagebinder import css
from pagebinder.css import StyleRule
from pagebinder.css.cascade import lineage
from pagebinder.source.engine_choice import selectors
from pagebinder.source.engine_choice.needs import Need, doubt
from pagebinder.source.engine_choice.printed import Printed

# What is likely to run over pages, where the typesetter may lose an item.
_LONG_CONTENT = "table, pre, main, article, nav"
_PICTURES = ("img", "svg", "picture", "object", "embed")


def needs(page: Printed) -> Iterator[Need]:
    flexes, grids = _having(page, "display", "flex"), _having(page, "display", "grid")
    containers = flexes | grids
    if not containers:
        return
    with_gap = _having(page, "gap column-gap grid-gap grid-column-gap")
    wrapping = _having(page, "flex-wrap flex-flow", "wrap")
    border_boxes = _having(page, "box-sizing", "border-box") if wrapping else {}
    positioned = _having(page, "position", "absolute fixed")
    fitted = positioned | _having(page, "float", "left right") | _having(page, "display", "inline-block")

    def fault(container: LexborNode) -> str:
        items = [child for child in container.iter() if child.is_element_node]
        if container.tag in ("html", "body") or any(item.css_first(_LONG_CONTENT) for item in items):
            return "around long content"
        if any(item.mem_id in positioned for item in items):
            return "with a positioned item"
        if container.mem_id in grids and any(item.tag in _PICTURES for item in items):
            return "with a picture as a grid item"
        if container.mem_id in wrapping and any(item.mem_id in border_boxes for item in items):
            return "that wraps border boxes"
        if (container.mem_id in with_gap or container.mem_id in grids) and any(
            map(is_fitted, lineage(container))
        ):
            return "in a box as wide as its content"
        return ""

    def is_fitted(node: LexborNode) -> bool:
        is_item = node.parent is not None and node.parent.mem_id in flexes
        return is_item or node.mem_id in fitted or node.tag in ("td", "th")

    for container in containers.values():
        if (found := fault(container)) and page.is_shown(container):
            yield doubt(f"flex or grid layout {found}")
            return


def _having(page: Printed, names: str, keywords: str = "") -> dict[int, LexborNode]:
    """The elements to which a rule gives one of these properties, with one of these keywords if any."""
    properties, wanted = names.split(), set(keywords.split())
    found: dict[int, LexborNode] = {}
    for rule, _ in page.rules:
        if isinstance(rule, StyleRule) and any(
            d.name in properties and (not wanted or wanted.intersection(css.keywords(d.value)))
            for d in rule.declarations
        ):
            for selector in selectors.read(rule.selectors, parts={""}).elements:
                found |= {node.mem_id: node for node in page.select(selector)}
    return found
