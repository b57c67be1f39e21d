"""What keeps an element from being cut through."""

from selectolax.lexbor import LexborNode

from pagebinder import css
from pagebinder.css.cascade import Cascade, lineage
from pagebinder.engines.fitting.measures import label
from pagebinder.plan.backdrop import backdrop_elements, runs_across_pages
from pagebinder.plan.columns import Columns
from pagebinder.plan.prepare.document import Document

_FLOWING = {"block", "list-item", "flow-root", "inline", "contents", "block flow", "block flow-root"}
_TABLE_PARTS = {
    "caption": "table-caption",
    "colgroup": "table-column-group",
    "thead": "table-header-group",
    "tbody": "table-row-group",
    "tfoot": "table-footer-group",
}
_OPAQUE_TAGS = {"svg", "math", "select", "button", "fieldset", "object", "video", "canvas", "marquee"}


def obstacle(node: LexborNode, document: Document, columns: Columns) -> str:
    """Why a window cannot start inside it, or nothing."""
    cascade, engine = document.cascade, document.cascade.engine
    if node.parent is not None and columns.containers.get(node.parent.mem_id) == "stack":
        # The engine keeps it as high as it would be with no pages, which moves the items after it.
        return "is one of many flex items"
    if node.tag == "table":
        if reason := _irregular_table(node, cascade):
            return reason
        if engine.keeps_first_page_width and document.has_uneven_sides and node.css_first("thead, tfoot"):
            return "repeats its header, and left and right pages differ in width"
    elif node.tag in _OPAQUE_TAGS or _is_shadow_host(node):
        return "is laid out as one piece"
    elif (display := cascade.display(node)) not in _FLOWING and node.mem_id not in columns.containers:
        if display in ("flex", "grid") and display in engine.cuts_columns_of:
            return f"has display: {display}{_why_no_column(node, document, columns)}"
        return f"has display: {display}"
    if runs_across_pages(node, cascade) and not (
        node.tag in ("html", "body") and backdrop_elements(document)
    ):
        return "has a background image that runs across its pages"
    if not (style := cascade.style(node)):
        return ""
    if cascade.is_out_of_flow(node) and node.mem_id not in columns.mains:
        return "is a float" if cascade.word(node, "float", "none") != "none" else "is positioned"
    counts = {cascade.word(node, name, "1") for name in ("columns", "column-count", "column-width")}
    if counts - {"1"}:
        return "is set in columns"
    if cascade.word(node, "writing-mode").startswith(("vertical", "sideways", "tb")):
        return "uses vertical writing"
    if cascade.word(node, "transform", "none") != "none":
        return "is transformed"
    # A wrapper such as `#app { height: 100% }` simply overflows, unless something is placed after it.
    heights = set_heights(node, cascade)
    is_wrapper = heights == {"100%"} or (heights and node.tag in ("html", "body"))
    if heights and (not is_wrapper or _is_followed(node, cascade, columns)):
        return "has a fixed height"
    if any(css.is_call(token, "content") for token in style.get("string-set", [])):
        return "sets a running string from its whole text"
    clips = cascade.word(node, "overflow", "visible") != "visible" and node.tag not in ("html", "body")
    if engine.keeps_first_page_width and clips and document.has_mixed_widths:
        return "hides its overflow, and the pages differ in width"
    return ""


def set_heights(node: LexborNode, cascade: Cascade) -> set[str]:
    return {cascade.word(node, name, "none") for name in ("height", "max-height")} - {"none"}


def holder(node: LexborNode, cascade: Cascade) -> LexborNode | None:
    """The ancestor that a positioned element's offsets start from, unless that is the page."""
    is_fixed = cascade.word(node, "position") == "fixed"
    for ancestor in list(lineage(node))[1:]:
        is_positioned = not is_fixed and cascade.word(ancestor, "position", "static") != "static"
        if is_positioned or cascade.word(ancestor, "transform", "none") != "none":
            return ancestor
    return None


def describe(node: LexborNode) -> str:
    return label(node.tag or "", node.attributes)


def _why_no_column(node: LexborNode, document: Document, columns: Columns) -> str:
    if document.has_mixed_widths:
        return ", and the pages differ in width"
    if node.mem_id in columns.holding_page_rules:
        return ", and holds a named page or a break to a left or right page"
    return ", and no main column with only short items beside it"


def _is_followed(node: LexborNode, cascade: Cascade, columns: Columns) -> bool:
    for element in lineage(node):
        following = element.next
        while following is not None:
            if following.is_element_node:
                is_apart = cascade.is_out_of_flow(following) or following.mem_id in columns.sides
                if cascade.display(following) != "none" and not is_apart:
                    return True
            elif (following.text_content or "").strip():
                return True
            following = following.next
    return False


def _is_shadow_host(node: LexborNode) -> bool:
    first = node.first_child
    while first is not None and not first.is_element_node:
        first = first.next
    return first is not None and first.tag == "template" and "shadowrootmode" in first.attrs


def _irregular_table(table: LexborNode, cascade: Cascade) -> str:
    parts = [part for part in table.iter() if part.tag in _TABLE_PARTS]
    if cascade.display(table) != "table":
        return f"has display: {cascade.display(table)}"
    for part in parts:
        is_plain_section = part.tag in ("thead", "tfoot") and cascade.display(part) == "table-row-group"
        if cascade.display(part) not in (_TABLE_PARTS[part.tag or ""], "none") and not is_plain_section:
            return f"has a <{part.tag}> with display: {cascade.display(part)}"
    return ""
