"""Copies and changes single elements."""

from selectolax.lexbor import LexborNode

from pagebinder.css.cascade import lineage
from pagebinder.exchange.attributes import BODY_COPY, SHELL
from pagebinder.exchange.counters import State, counter_values
from pagebinder.exchange.markup import filler, forced, start_tag


def detached(node: LexborNode, counters: State) -> str:
    """Writes a copy that looks the same anywhere in the body, inside empty copies of its ancestors."""
    html = node.html or ""
    for ancestor in list(lineage(node))[1:-2]:
        tag = ancestor.tag or "div"
        html = f"{start_tag(tag, {**ancestor.attributes, SHELL: ''})}{html}</{tag}>"
    return filler("", filler(f"counter-reset:{counter_values(counters)}", html, {BODY_COPY: ""}))


def override_style(node: LexborNode, declarations: str) -> None:
    """Adds declarations that win even over the element's own important ones."""
    node.attrs["style"] = f"{node.attrs.get('style') or ''};{forced(declarations)}"


def add_style(node: LexborNode, name: str, value: str) -> None:
    node.attrs["style"] = f"{name}:{value}!important;{node.attrs.get('style') or ''}"
