"""Finds where lines start in a long `<pre>`, or in a long run of text with `<br>`."""

import re
from collections import Counter

from selectolax.lexbor import LexborNode

from pagebinder.css.cascade import Cascade, lineage
from pagebinder.plan.prepare.document import Document

# Fewer lines than this are no burden, and stay in one block.
_MANY_LINES = 50
_KEEPING_SPACES = ("pre", "pre-wrap", "break-spaces")
# Their text is read as it stands, or as a whole.
_UNSPLIT_TAGS = {"h1", "h2", "h3", "h4", "h5", "h6", "xmp", "plaintext", "textarea", "iframe"}
_SPACES = " \t\n"


class Lines:
    def __init__(self, document: Document) -> None:
        self._cascade = document.cascade
        breaks = [node.parent for node in document.tree.css("br") if node.parent is not None]
        counts = Counter(parent.mem_id for parent in breaks)
        crowded = {parent.mem_id: parent for parent in breaks if counts[parent.mem_id] >= _MANY_LINES}
        self._broken = {outer.mem_id for parent in crowded.values() for outer in lineage(parent)}

    def are_many(self, node: LexborNode) -> bool:
        if node.tag in _UNSPLIT_TAGS:
            return False
        if node.mem_id in self._broken:
            return True
        return node.text().count("\n") >= _MANY_LINES and self.keeps_spaces(node)

    def keeps_spaces(self, node: LexborNode) -> bool:
        return white_space(node, self._cascade) in _KEEPING_SPACES

    def starts_in(self, node: LexborNode, *, keeps_spaces: bool) -> list[int]:
        """Lists the offsets in a text at which a line starts, or gives 0 for an element that starts one.

        Empty lines are left out: in quirks mode, our mark would take away their height.
        """
        is_first = _follows_break(node, keeps_spaces)
        if node.is_element_node:
            # WeasyPrint would keep a space that follows our mark.
            is_safe = is_first and node.text()[:1] not in ("\n" if keeps_spaces else _SPACES)
            return [0] if is_safe and self._cascade.display(node) == "inline" else []
        text = node.text_content or ""
        starts = [0 if keeps_spaces else len(text) - len(text.lstrip(_SPACES))] if is_first else []
        if keeps_spaces:
            starts += [match.end() for match in re.finditer("\n", text)]
        return [start for start in starts if text[start : start + 1] not in "\n"]


def white_space(node: LexborNode, cascade: Cascade) -> str:
    words = (cascade.word(e, "white-space", "pre" if e.tag == "pre" else "") for e in lineage(node))
    return next(filter(None, words), "normal")


def _follows_break(node: LexborNode, keeps_spaces: bool) -> bool:
    earlier = node.prev
    if not keeps_spaces and earlier is not None and earlier.is_text_node:
        earlier = None if (earlier.text_content or "").strip(_SPACES) else earlier.prev
    if earlier is None:
        return False
    text = earlier.text() if earlier.is_element_node else earlier.text_content or ""
    return earlier.tag == "br" or (keeps_spaces and text.endswith("\n"))
