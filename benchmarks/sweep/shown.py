"""Works out from a recording which words a PDF must have, and which it may have."""

import html
import re
from collections.abc import Iterator

from benchmarks.sweep.browser import Recording
from benchmarks.sweep.layout import Document, Line, Node, is_visible, read_documents
from benchmarks.sweep.words import Expected, split

_TEXT_FIELDS = ("text", "search", "email", "url", "tel", "number")
_BUTTONS = ("button", "submit", "reset")
_LETTER_WIDTH = 5  # pixels, at the least
_PRINTED_ATTRIBUTES = ("alt", "value", "placeholder", "label")
# What a browser writes on an input of each type, or on <details> with no summary.
_LABELS = {
    "submit": "Submit",
    "reset": "Reset",
    "image": "Submit",
    "file": "Choose Files File No file chosen",
    "date": "mm dd yyyy",
    "DETAILS": "Details",
}


def expected_words(recording: Recording) -> Expected:
    documents = read_documents(recording["snapshot"])
    shown = [text for document in documents for text in (_visible_text(document), *_fields(document))]
    if recording["opened"]:
        documents += read_documents(recording["opened"])
    drawings = (html.unescape(re.sub(r"<[^>]*>", " ", drawing)) for drawing in recording["drawings"])
    others = [*(text for document in documents for text in _all_text(document)), *drawings]
    return Expected(
        shown=split(" ".join(shown)),
        allowed=split(" ".join([*others, recording["margins"]])),
        has_page_numbers="counter(" in recording["margins"],
    )


def _visible_text(document: Document) -> str:
    parts = []
    before = None
    for line in document.lines:
        if not is_visible(line.node, line.box):
            before = None
            continue
        parts.append(line.text if before and (line.continues or _touch(before, line)) else f" {line.text}")
        before = line
    return "".join(parts)


def _touch(one: Line, other: Line) -> bool:
    middle = (other.box.y.start + other.box.y.end) / 2
    return abs(other.box.x.start - one.box.x.end) < 1 and one.box.y.start < middle < one.box.y.end


def _fields(document: Document) -> Iterator[str]:
    """Yields the values of form fields, which a snapshot does not lay out."""
    for node in document.nodes:
        field, text = node, ""
        if node.name == "TEXTAREA" or (node.name == "INPUT" and _kind(node) in _TEXT_FIELDS):
            text = node.value
        elif node.name == "INPUT" and _kind(node) in _BUTTONS and node.box:
            # An icon in place of the label leaves no room for it.
            text = node.value if node.box.x.size >= _LETTER_WIDTH * len(node.value) else ""
        elif node.parent and node.parent.is_selected:
            text = node.text
            while field.name != "SELECT" and field.parent:
                field = field.parent
        if text and field.box and field.style and is_visible(field, field.box):
            yield text


def _all_text(document: Document) -> Iterator[str]:
    yield from (line.text for line in document.lines)
    for node in document.nodes:
        if node.name == "#text" and node.parent and node.parent.name not in ("SCRIPT", "STYLE"):
            yield node.text
        elif _kind(node) != "password":
            yield from (node.attributes.get(name, "") for name in _PRINTED_ATTRIBUTES)
            yield from (node.value, _LABELS.get(_kind(node), ""))


def _kind(node: Node) -> str:
    return node.attributes.get("type", "text").lower() if node.name == "INPUT" else node.name
