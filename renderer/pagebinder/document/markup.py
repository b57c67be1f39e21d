"""Small pieces of HTML that pagebinder writes itself."""

from collections import Counter
from collections.abc import Mapping
from html import escape

from selectolax.lexbor import LexborHTMLParser, LexborNode

from pagebinder.document.cascade import lineage
from pagebinder.document.counters import State

Attributes = Mapping[str, str | None]

# No parsed document holds a NUL, so a pair of them safely brackets our own placeholders.
BRACKET = "\0"


def forced(declarations: str) -> str:
    return "".join(f"{declaration}!important;" for declaration in declarations.split(";") if declaration)


_INERT = forced(
    "display:block;margin:0;padding:0;border:0;outline:0;background:none;box-shadow:none;height:auto;"
    "min-height:0;float:none;position:static;columns:auto;break-before:auto;break-after:auto;page:auto;"
    "counter-reset:none;counter-increment:none;counter-set:none;string-set:none;bookmark-level:none"
)
# For elements that only hold something up: `pb-filler`, and copies of ancestors.
INERT_CSS = (
    f"pb-filler,[data-pb-shell]{{{_INERT}}}"
    "pb-filler::before,pb-filler::after,[data-pb-shell]::before,[data-pb-shell]::after{content:none!important}"
)


def start_tag(tag: str, attributes: Attributes, style: str = "") -> str:
    """`style` holds declarations that win over the element's own."""
    if style:
        attributes = {**attributes, "style": forced(style) + (attributes.get("style") or "")}
    written = "".join(f' {name}="{escape(value or "")}"' for name, value in attributes.items())
    return f"<{tag}{written}>"


def filler(style: str, content: str = "", attributes: Attributes | None = None) -> str:
    return f"{start_tag('pb-filler', attributes or {}, style)}{content}</pb-filler>"


def counter_values(state: State) -> str:
    """For `counter-reset` or `counter-set`: the innermost counter of each name."""
    return " ".join(f"{name} {value}" for name, value in {c[0]: c[2] for c in state}.items()) or "none"


def detached(node: LexborNode, counters: State) -> str:
    """A copy that looks the same anywhere in the body: inside empty copies of its ancestors."""
    html = node.html or ""
    for ancestor in list(lineage(node))[1:-2]:
        tag = ancestor.tag or "div"
        html = f"{start_tag(tag, {**ancestor.attributes, 'data-pb-shell': ''})}{html}</{tag}>"
    return filler("", filler(f"counter-reset:{counter_values(counters)}", html))


def add_style(node: LexborNode, name: str, value: str) -> None:
    node.attrs["style"] = f"{name}:{value}!important;{node.attrs.get('style') or ''}"


class Anchors:
    """Finds the target of a fragment, and gives elements ids that edits elsewhere do not change."""

    def __init__(self, tree: LexborHTMLParser) -> None:
        self._tree = tree
        self._targets = {node.attrs["name"]: node for node in reversed(tree.css("a[name]"))}
        self._targets |= {node.id: node for node in reversed(tree.css("[id]"))}
        self._uses: Counter[str] = Counter()

    def find(self, name: str) -> LexborNode | None:
        return self._targets.get(name)

    def name(self, node: LexborNode) -> str:
        if (own := node.id) and self._targets[own].mem_id == node.mem_id:
            return own
        words = "".join(letter if letter.isalnum() else " " for letter in node.text()[:60].lower())
        stem = name = "-".join(words.split()) or "place"
        while name in self._targets:
            self._uses[stem] += 1
            name = f"{stem}-{self._uses[stem] + 1}"
        if own:
            # A repeated id stays, since the author's CSS may select it.
            marker = self._tree.create_node("pb-anchor")
            marker.attrs["id"] = name
            if node.first_child is None:
                node.insert_child(marker)
            else:
                node.first_child.insert_before(marker)
        else:
            node.attrs["id"] = name
        self._targets[name] = node
        return name
