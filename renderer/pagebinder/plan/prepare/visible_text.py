"""An element's text as a reader sees it, for the contents, running titles and `target-text()`."""

from contextlib import closing
from functools import cached_property

from selectolax.lexbor import LexborHTMLParser, LexborNode

from pagebinder import css
from pagebinder.css import Declaration, Sheet, StyleRule, selectors
from pagebinder.css.cascade import Cascade
from pagebinder.css.conditions import Medium
from pagebinder.css.matching import Matcher

# By property: the values that leave a box in the layout and nothing of it on paper, written without spaces.
_UNSEEN = {
    "visibility": ("hidden", "collapse"),
    "opacity": ("0", "0.0", "0%"),
    "font-size": ("0", "0px", "0em"),
    "clip": ("rect(0,0,0,0)", "rect(0000)", "rect(1px,1px,1px,1px)", "rect(1px1px1px1px)"),
    "clip-path": ("inset(50%)", "inset(100%)"),
}
# A child may undo these.
_INHERITED = ("visibility", "font-size")
_SOFT_HYPHEN = "\N{SOFT HYPHEN}"
_SPACES = str.maketrans("\t\n\r", "   ", _SOFT_HYPHEN)


class VisibleText:
    def __init__(self, tree: LexborHTMLParser, sheets: list[Sheet], medium: Medium, cascade: Cascade) -> None:
        self._tree = tree
        self._sheets = sheets
        self._medium = medium
        self._cascade = cascade

    def of(self, node: LexborNode) -> str:
        """Returns an element's text on one line, without footnotes, soft hyphens or unseen parts."""
        return " ".join(filter(None, self._inside(node, {}).translate(_SPACES).split(" ")))

    def hides_part_of(self, node: LexborNode) -> bool:
        inner = (child for child in node.traverse() if child.mem_id != node.mem_id)
        return _SOFT_HYPHEN in node.text() or any(any(self._hiding(child).values()) for child in inner)

    def _inside(self, parent: LexborNode, hiding: dict[str, bool]) -> str:
        parts = []
        for child in parent.iter(include_text=True):
            if child.is_element_node:
                parts.append(self._element(child, hiding))
            elif not any(hiding.values()):
                parts.append(child.text_content or "")
        return "".join(parts)

    def _element(self, node: LexborNode, inherited: dict[str, bool]) -> str:
        cascade, hiding = self._cascade, inherited | self._hiding(node)
        display = cascade.display(node)
        is_gone = any(hides for name, hides in hiding.items() if name not in _INHERITED)
        is_note = cascade.word(node, "float") == "footnote" or node.tag in ("title", "desc")
        if display == "none" or is_gone or is_note:
            return ""
        text = self._inside(node, hiding)
        return text if display.startswith(("inline", "contents")) and node.tag != "br" else f" {text} "

    def _hiding(self, node: LexborNode) -> dict[str, bool]:
        """Tells, for each property of `_UNSEEN` that the element sets, whether its value hides it."""
        own = css.parse_declarations(style) if (style := node.attrs.get("style")) else []
        declarations = sorted([*self._matched.get(node.mem_id, ()), *own], key=lambda d: d.important)
        values = {
            d.name: css.text_of(d.value).lower().replace(" ", "") for d in declarations if d.name in _UNSEEN
        }
        return {name: value in _UNSEEN[name] for name, value in values.items() if value != "inherit"}

    @cached_property
    def _matched(self) -> dict[int, list[Declaration]]:
        """The declarations that may hide, by element, the weakest first. Few documents need them."""
        rules = [
            r for s in self._sheets for r in css.walk(s, self._medium.applies) if isinstance(r, StyleRule)
        ]
        found = [
            (selector, wanted)
            for rule in rules
            if (wanted := [d for d in rule.declarations if d.name in _UNSEEN])
            for selector in map(selectors.parse, rule.selectors)
            if selector and not selector.pseudo
        ]
        matched: dict[int, list[Declaration]] = {}
        with closing(Matcher(self._tree)) as matcher:
            for selector, wanted in sorted(found, key=lambda pair: pair[0].specificity):
                for node in matcher.select(selector.element):
                    matched.setdefault(node.mem_id, []).extend(wanted)
        return matched
