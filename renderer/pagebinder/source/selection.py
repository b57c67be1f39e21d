"""Reduces a page to the elements that a part's `select` names."""

from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from pagebinder.contract.errors import ConversionError, Reason
from pagebinder.css.cascade import lineage
from pagebinder.exchange.markup import forced

# A theme has made room for the bars and menus that are now gone.
_FULL_WIDTH = (
    "float:none;position:static;width:auto;min-width:0;max-width:none;height:auto;min-height:0;max-height:none;"
    "margin-left:0;margin-right:0;overflow:visible;transform:none"
)
_BARE = f"{_FULL_WIDTH};display:block;margin:0;padding:0;border:0;box-shadow:none;columns:auto"
_TABLE_PARTS = ("table", "thead", "tbody", "tfoot", "tr")
_STYLES = 'style, link[rel~="stylesheet" i]'
_DEFINITIONS = "svg:has(symbol, defs):not(svg *)"


def matching(tree: LexborHTMLParser, selector: str, field: str) -> list[LexborNode]:
    try:
        return tree.css(selector)
    except SelectolaxError:
        raise ConversionError(Reason.INVALID_SPEC, f"{field} {selector!r} is not a CSS selector") from None


def keep_only(tree: LexborHTMLParser, selector: str) -> None:
    """Removes all else from the body. Their ancestors stay, to lend their styles, and take no room."""
    found = {node.mem_id: node for node in matching(tree, selector, "select")}
    if not found:
        raise ConversionError(Reason.UNEXPECTED_PAGE, f"no element matches select {selector!r}")
    if not any(node.tag in ("html", "body") for node in found.values()) and tree.body is not None:
        lineages = ([*lineage(node)][1:] for node in found.values())
        around = {ancestor.mem_id for ancestors in lineages for ancestor in ancestors}
        wanted = {(use.attrs.get("href") or use.attrs.get("xlink:href") or "")[1:] for use in tree.css("use")}
        _prune(tree.body, set(found), around, wanted)


def _prune(parent: LexborNode, selected: set[int], around: set[int], symbols: set[str]) -> None:
    if parent.tag not in _TABLE_PARTS:
        _restyle(parent, _BARE)
    for child in list(parent.iter(include_text=True)):
        if child.mem_id in selected:
            if child.tag not in (*_TABLE_PARTS, "td", "th", "img", "svg", "canvas"):
                _restyle(child, _FULL_WIDTH)
        elif child.mem_id in around:
            _prune(child, selected, around, symbols)
        else:
            if child.is_element_node:
                _leave_behind(child, symbols)
            child.decompose()


def _leave_behind(node: LexborNode, symbols: set[str]) -> None:
    """Puts before an element the stylesheets in it, and the drawings that others use."""
    for drawing in node.css(_DEFINITIONS):
        if any(shape.id in symbols for shape in drawing.css("[id]")):
            _restyle(drawing, "position:absolute;width:0;height:0;overflow:hidden")
            node.insert_before(drawing)
    for sheet in node.css(f":is({_STYLES}):not(svg *)"):
        node.insert_before(sheet)


def _restyle(node: LexborNode, declarations: str) -> None:
    node.attrs["style"] = f"{node.attrs.get('style') or ''};{forced(declarations)}"
