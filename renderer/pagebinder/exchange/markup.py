"""Small pieces of HTML that pagebinder writes itself."""

from collections.abc import Mapping
from html import escape

from pagebinder.exchange.attributes import SHELL

Attributes = Mapping[str, str | None]


def forced(declarations: str) -> str:
    return "".join(f"{declaration}!important;" for declaration in declarations.split(";") if declaration)


# Makes a selector of ours win over the author's, among important declarations. It has no id,
# since WeasyPrint 70 ranks a `style` attribute as one.
OUTRANK = ":not(.pb-none)" * 4
_INERT = forced(
    "display:block;margin:0;padding:0;border:0;outline:0;background:none;box-shadow:none;height:auto;"
    "min-height:0;float:none;position:static;columns:auto;break-before:auto;break-after:auto;page:auto;"
    "counter-reset:none;counter-increment:none;counter-set:none;string-set:none;bookmark-level:none;"
    "overflow:visible"
)
# The rest is for an engine that does not know `all`.
_UNSET = forced("all:unset;width:auto;min-width:0;max-width:none;max-height:none;transform:none;opacity:1")
_HOLDERS = (f"pb-filler{OUTRANK}", f"[{SHELL}]{OUTRANK}")
# For elements that only hold something up: `pb-filler`, and copies of ancestors.
INERT_CSS = (
    f"{_HOLDERS[0]}{{{_UNSET}}}{','.join(_HOLDERS)}{{{_INERT}}}"
    f"{','.join(f'{holder}::before,{holder}::after' for holder in _HOLDERS)}{{content:none!important}}"
)


def start_tag(tag: str, attributes: Attributes, style: str = "") -> str:
    """Writes a start tag. `style` holds declarations that win over the element's own."""
    if style:
        attributes = {**attributes, "style": forced(style) + (attributes.get("style") or "")}
    written = "".join(f' {name}="{escape(value or "")}"' for name, value in attributes.items())
    return f"<{tag}{written}>"


def filler(style: str, content: str = "", attributes: Attributes | None = None) -> str:
    return f"{start_tag('pb-filler', attributes or {}, style)}{content}</pb-filler>"


def with_attributes(html: str, attributes: str) -> str:
    """Adds attributes to the start tag that `html` begins with, as lexbor writes it."""
    end = html.find(">")
    space = html.find(" ", 0, end)
    at = end if space < 0 else space
    return html[:at] + attributes + html[at:]
