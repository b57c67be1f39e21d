"""Reads Chromium's DOM snapshot into nodes, and decides whether a reader can see a rectangle in one."""

from dataclasses import dataclass, field
from functools import cache
from typing import Any, NamedTuple

from tinycss2.color4 import parse_color

STYLES = (
    "display",
    "visibility",
    "opacity",
    "position",
    "transform",
    "overflow-x",
    "overflow-y",
    "text-overflow",
    "clip",
    "clip-path",
    "content-visibility",
    "direction",
    "color",
    "background-color",
    "background-image",
)
# Of 255. Twice the contrast that is asked of a printed word, as a thin stroke fills half a pixel.
_FAINT = 90
_CLIPPING = ("hidden", "clip")
# In pixels: rounding, a box that is only there for screen readers, and the room that an ellipsis takes.
_SLACK, _TINY, _ELLIPSIS = 1.5, 3, 30


class Span(NamedTuple):
    start: float
    end: float

    @property
    def size(self) -> float:
        return self.end - self.start

    def holds(self, other: "Span") -> bool:
        return self.start - _SLACK <= other.start and other.end <= self.end + _SLACK

    def clamp(self, other: "Span") -> "Span":
        """Moves `other` inside, as scrolling would."""
        return Span(*(min(max(edge, self.start), self.end) for edge in other))


class Rectangle(NamedTuple):
    x: Span
    y: Span


@dataclass(eq=False)
class Node:
    name: str
    parent: "Node | None"
    text: str
    attributes: dict[str, str]
    # Of a form field.
    value: str = ""
    is_selected: bool = False
    # Empty, and no box, for a node that is not laid out.
    style: dict[str, str] = field(default_factory=dict)
    box: Rectangle | None = None


class Line(NamedTuple):
    """The part of a text that lies on one line."""

    node: Node
    text: str
    box: Rectangle
    continues: bool


class Document(NamedTuple):
    nodes: list[Node]
    lines: list[Line]


def read_documents(snapshot: dict[str, Any]) -> list[Document]:
    """Reads the page and its frames. A frame's element becomes the parent of its document."""
    strings = [*snapshot["strings"], ""]  # Index -1 stands for no string.
    documents = [_read_document(raw, strings) for raw in snapshot["documents"]]
    for raw, document in zip(snapshot["documents"], documents, strict=True):
        for index, inner in _sparse(raw["nodes"], "contentDocumentIndex"):
            documents[inner].nodes[0].parent = document.nodes[index]
    return [
        document
        for raw, document in zip(snapshot["documents"], documents, strict=True)
        if not strings[raw["documentURL"]].startswith("chrome-error:")
    ]


def is_visible(node: Node, box: Rectangle) -> bool:
    """Tells whether all of `box`, which belongs to `node`, shows or can be scrolled to."""
    if node.style["visibility"] != "visible" or min(box.x.size, box.y.size) < 1 or _blends_in(node):
        return False
    # A line's box is higher than its letters, and may stick out of a tight parent.
    inset = box.y.size / 3
    return _is_reachable(node, Rectangle(box.x, Span(box.y.start + inset, box.y.end - inset)))


def _is_reachable(node: Node, box: Rectangle | None) -> bool:
    position = "static"
    # The styles of <body> and <html>, whose overflow goes to the window.
    roots: list[dict[str, str]] = []
    while box and node.name != "#document" and node.parent:
        style, parent = node.style, node.parent
        if parent.name == "DETAILS" and "open" not in parent.attributes and node.name != "SUMMARY":
            return False
        if node.box and node.name != "#text":
            if _hides_content(style):
                return False
            if node.name in ("BODY", "HTML"):
                roots.append(style)
            elif _contains(style, position):
                box, position = _pass_through(node.box, style, box), style["position"]
        node = parent
    if not box or not node.box or not _is_in_window(node.box, roots, box, position):
        return False
    frame = node.parent
    return not frame or bool(frame.box and is_visible(frame, frame.box))


def _hides_content(style: dict[str, str]) -> bool:
    is_masked = style["clip"] != "auto" or style["clip-path"] != "none"
    return is_masked or style["content-visibility"] == "hidden"


def _contains(style: dict[str, str], position: str) -> bool:
    """Tells whether an ancestor's overflow applies to a box that has `position`."""
    if style["transform"] != "none":
        return True
    return position != "fixed" and (position != "absolute" or style["position"] != "static")


def _pass_through(outer: Rectangle, style: dict[str, str], box: Rectangle) -> Rectangle | None:
    """Gives where `box` shows in an ancestor, or None if that cuts it off."""
    if style["display"] in ("inline", "table-row", "table-row-group"):
        return box
    spans = []
    for axis, limits, span in zip("xy", outer, box, strict=True):
        overflow = style[f"overflow-{axis}"]
        if overflow == "visible":
            spans.append(span)
            continue
        is_mirrored = axis == "x" and style["direction"] == "rtl"
        if overflow in _CLIPPING and axis == "x" and style["text-overflow"] == "ellipsis":
            start, end = limits
            limits = Span(start + _ELLIPSIS, end) if is_mirrored else Span(start, end - _ELLIPSIS)
        reach = limits if overflow in _CLIPPING else _scrollable(limits, is_mirrored)
        if limits.size < _TINY or not reach.holds(span):
            return None
        spans.append(limits.clamp(span))
    return Rectangle(*spans)


def _scrollable(limits: Span, is_mirrored: bool) -> Span:
    return Span(float("-inf"), limits.end) if is_mirrored else Span(limits.start, float("inf"))


def _is_in_window(window: Rectangle, roots: list[dict[str, str]], box: Rectangle, position: str) -> bool:
    if position == "fixed":
        return window.x.holds(box.x) and window.y.holds(box.y)
    is_clipped = any(style["overflow-x"] in _CLIPPING for style in roots)
    is_mirrored = bool(roots) and roots[0]["direction"] == "rtl"
    across = window.x if is_clipped else _scrollable(window.x, is_mirrored)
    return across.holds(box.x) and box.y.start >= -_SLACK


def _blends_in(node: Node) -> bool:
    """Tells whether text is transparent, or too close to the colour behind it to be looked for."""
    *ink, strength = _colour(node.style["color"])
    papers = []
    behind: Node | None = node
    while behind:
        if behind.style and behind.name not in ("#text", "#document"):
            strength *= float(behind.style["opacity"])
            *paper, alpha = _colour(behind.style["background-color"])
            if behind.style["background-image"] != "none":
                # A picture is taken to suit its text.
                papers.append([0 if level > 127 else 255 for level in ink])
            elif alpha > 0.5:
                papers.append(paper)
        behind = behind.parent
    paper = papers[0] if papers else [255, 255, 255]
    return strength * max(abs(one - other) for one, other in zip(ink, paper, strict=True)) < _FAINT


@cache
def _colour(value: str) -> tuple[float, ...]:
    """Gives red, green and blue out of 255, and alpha out of 1."""
    colour = parse_color(value)
    if colour.space == "srgb":
        return *(255 * (level or 0) for level in colour.coordinates), colour.alpha
    # The other spaces that Chromium reports, such as oklch, start with the lightness.
    lightness = (colour.coordinates[0] or 0) / (100 if colour.space in ("lab", "lch") else 1)
    return *[255 * lightness] * 3, colour.alpha


def _read_document(raw: dict[str, Any], strings: list[str]) -> Document:
    tree, layout = raw["nodes"], raw["layout"]
    nodes: list[Node] = []
    columns = (tree[name] for name in ("nodeName", "parentIndex", "nodeValue", "attributes"))
    for name, parent, text, attributes in zip(*columns, strict=True):
        pairs = {strings[key]: strings[value] for key, value in zip(*[iter(attributes)] * 2, strict=True)}
        # XHTML has lower-case names.
        tag = strings[name] if strings[name].startswith("#") else strings[name].upper()
        nodes.append(Node(tag, nodes[parent] if parent >= 0 else None, strings[text], pairs))
    for index, value in [*_sparse(tree, "inputValue"), *_sparse(tree, "textValue")]:
        nodes[index].value = strings[value]
    for index in tree["optionSelected"]["index"]:
        nodes[index].is_selected = True
    for index, styles, bounds in zip(layout["nodeIndex"], layout["styles"], layout["bounds"], strict=True):
        # A pseudo-element is listed for its box, and again for its text.
        if not nodes[index].box:
            nodes[index].box = _rectangle(*bounds)
            nodes[index].style = dict(zip(STYLES, (strings[style] for style in styles), strict=False))
    return Document(nodes, _read_lines(raw, nodes, strings))


def _read_lines(raw: dict[str, Any], nodes: list[Node], strings: list[str]) -> list[Line]:
    layout, lines, last = raw["layout"], [], None
    columns = (raw["textBoxes"][name] for name in ("layoutIndex", "start", "length", "bounds"))
    for index, start, length, bounds in sorted(zip(*columns, strict=True)):
        # Offsets count UTF-16 units.
        units = strings[layout["text"][index]].encode("utf-16-le", "surrogatepass")
        text = units[2 * start : 2 * (start + length)].decode("utf-16-le", "ignore")
        lines.append(
            Line(nodes[layout["nodeIndex"][index]], text, _rectangle(*bounds), last == (index, start))
        )
        last = index, start + length
    return lines


def _sparse(tree: dict[str, Any], name: str) -> list[tuple[int, int]]:
    return list(zip(tree[name]["index"], tree[name]["value"], strict=True))


def _rectangle(x: float, y: float, width: float, height: float) -> Rectangle:
    return Rectangle(Span(x, x + width), Span(y, y + height))
