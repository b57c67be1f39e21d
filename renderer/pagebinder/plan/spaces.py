"""WeasyPrint keeps the space in `<p><a id=x></a> Text` only if none came before the `<p>`."""

from selectolax.lexbor import LexborNode

from pagebinder.css.cascade import Cascade, lineage
from pagebinder.plan.lines import white_space

_SPACES = tuple(" \t\n")


def follows_space(block: LexborNode, cascade: Cascade) -> bool:
    """Whether the last text before it ends in a space that collapses, with no block in between."""
    for node in lineage(block):
        earlier = node.prev
        while earlier is not None:
            if earlier.is_text_node:
                return (earlier.text_content or "").endswith(_SPACES) and _collapses(node, cascade)
            is_in_flow = earlier.is_element_node and not cascade.is_out_of_flow(earlier)
            if is_in_flow and (display := cascade.display(earlier)) != "none":
                if display != "inline" or earlier.tag in ("img", "svg", "br"):
                    return False
                if text := earlier.text():
                    return text.endswith(_SPACES) and _collapses(node, cascade)
            earlier = earlier.prev
    return False


def _collapses(sibling: LexborNode, cascade: Cascade) -> bool:
    return sibling.parent is None or white_space(sibling.parent, cascade) in ("normal", "nowrap")
