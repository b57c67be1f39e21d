"""What one SVG drawing needs."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborNode

from pagebinder import css
from pagebinder.css import Group, StyleRule
from pagebinder.engines.weasyprint.known import svg
from pagebinder.source.engine_choice.needs import Need, doubt

_FEATURES = "SVG features"
_REFERENCE = r"""(?:url\(\s*(?:["']|&quot;)?|<use\s[^>]*href=")#([^"')&\s]+)"""
_MODERN_VALUE = r"(?i)(var|calc|color-mix|light-dark|(ok)?l(ab|ch)|[a-z]+3d)\("


def needs(drawing: LexborNode, *, is_inline: bool) -> Iterator[Need]:
    names: dict[str, None] = {}
    settings: dict[tuple[str, str], None] = {}
    for node in drawing.css("*:not(metadata *, foreignObject *)"):
        tag = (node.tag or "").lower()
        # An editor's own elements and attributes have a prefix, and draw nothing.
        if ":" not in tag:
            names[tag] = None
            settings |= {(name.lower(), value or ""): None for name, value in node.attributes.items()}
    if "foreignobject" in names:
        yield Need("HTML inside SVG", "foreignObject")
    for tag in names:
        if tag not in svg.ELEMENTS and tag != "foreignobject":
            yield Need(_FEATURES, f"<{tag}>", is_certain=tag.startswith(svg.UNDRAWN_ELEMENTS))

    styles = [value for name, value in settings if name == "style"]
    declarations = [d for style in styles for d in css.parse_declarations(style)]
    for rule in (rule for style in drawing.css("style") for rule in css.parse_sheet(style.text())):
        if isinstance(rule, StyleRule):
            declarations += rule.declarations
        elif isinstance(rule, Group):
            yield doubt(_FEATURES, f"@{rule.keyword}")
    settings |= {(d.name, css.text_of(d.value)): None for d in declarations}
    has_text = "text" in names
    for name, value in settings:
        yield from _setting_needs(name, value.strip(), has_text)
    if is_inline:
        yield from _needs_of_page(drawing, {name for name, _ in settings}, has_text)


def _setting_needs(name: str, value: str, has_text: bool) -> Iterator[Need]:
    if ":" in name or name.startswith(("-", "data-", "aria-", "on")) or name in svg.UNDRAWN_SETTINGS:
        return
    if not has_text and name.startswith(svg.TEXT_SETTINGS):
        return
    if name in svg.SETTINGS:
        if "(" in value and (function := re.search(_MODERN_VALUE, value)):
            yield Need(_FEATURES, f"{function[0]})")
    elif value.lower() not in svg.KEYWORDS.get(name, svg.NEUTRAL_VALUES):
        yield doubt(_FEATURES, name)


def _needs_of_page(drawing: LexborNode, settings: set[str], has_text: bool) -> Iterator[Need]:
    """Yields what a drawing takes from the page around it, which the typesetter draws it without."""
    text = drawing.html or ""
    own_ids = {node.id for node in drawing.css("[id]")}
    if not own_ids.issuperset(re.findall(_REFERENCE, text)):
        yield Need("SVG that uses what another drawing defines")
    if "currentcolor" in text.lower() and "color" not in settings:
        yield doubt("SVG in the page's text colour")
    if has_text and not settings.issuperset(("font-family", "font-size")):
        yield doubt("SVG text in the page's font")
