"""Recognises a design made of paper-sized sheets, which the default margins would push off the page."""

from dataclasses import replace

from selectolax.lexbor import LexborHTMLParser, LexborNode

from pagebinder import css
from pagebinder.contract.spec import ConversionSpec
from pagebinder.css import PageRule, StyleRule, Token, geometry, page_rules
from pagebinder.css.cascade import Cascade, lineage
from pagebinder.css.conditions import pixels
from pagebinder.plan.prepare.elements import add_style
from pagebinder.plan.prepare.styles import Styles

# In CSS pixels: A4, Letter, A3 and Legal, each both ways up.
_UPRIGHT = [(793.7, 1122.5), (816, 1056), (1122.5, 1587.4), (816, 1344)]
_PAPERS = [*_UPRIGHT, *((height, width) for width, height in _UPRIGHT)]
# Authors take off a millimetre or two, so that rounding makes no empty page.
_TOLERANCE = 8


def with_paper_sheets(tree: LexborHTMLParser, styles: Styles, spec: ConversionSpec) -> Styles:
    """Gives such a design its paper and no margin, unless the document or the spec has a use for margins."""
    rules = page_rules.applying(styles.sheets, styles.medium)
    default, *own = rules
    sets_margins = any(d.name.startswith("margin") for rule in own for d in rule.declarations)
    if spec.page.margin or sets_margins or any(map(page_rules.margin_boxes, own)):
        return styles
    is_sized = bool(spec.page.size or spec.page.orientation) or any(
        d.name == "size" for rule in own for d in rule.declarations
    )
    papers = [(styles.geometry.width, styles.geometry.height)] if is_sized else _PAPERS
    if not _mentions_width(tree, styles, papers):
        return styles
    cascade = Cascade(tree, styles.sheets, styles.medium)
    for paper in papers:
        if found := [node for node in cascade.having("width") if _is_sheet(node, cascade, paper)]:
            _clear_around(found, cascade, paper[1])
            _set_page(default, None if is_sized else paper)
            page = geometry.measure(styles.sheets, styles.medium)
            medium = replace(styles.medium, width=page.width, height=page.height)
            return replace(styles, geometry=page, medium=medium)
    return styles


def _mentions_width(tree: LexborHTMLParser, styles: Styles, papers: list[tuple[float, float]]) -> bool:
    """A quick look, which spares most documents the cascade."""
    rules = css.walk(rule for sheet in styles.sheets for rule in sheet)
    declarations = [d for rule in rules if isinstance(rule, StyleRule) for d in rule.declarations]
    inline = {
        node.attrs["style"] or "" for node in tree.css('[style*="width"][style*="height"]:not(td, img)')
    }
    declarations += [d for style in inline for d in css.parse_declarations(style)]
    values = (d.value for d in declarations if d.name == "width" or d.name.startswith("--"))
    return any(_is_about(value, width) for value in values for width, _ in papers)


def _is_about(value: list[Token], length: float) -> bool:
    return any(abs((pixels(token) or 0) - length) <= _TOLERANCE for token in value)


def _is_sheet(node: LexborNode, cascade: Cascade, paper: tuple[float, float]) -> bool:
    style = cascade.style(node)
    is_tall = any(_is_about(style.get(name, []), paper[1]) for name in ("height", "min-height"))
    return is_tall and _is_about(style["width"], paper[0]) and cascade.is_shown(node)


def _clear_around(sheets: list[LexborNode], cascade: Cascade, height: float) -> None:
    """Takes away the room that shows the sheets apart on a screen, and gives each a page."""
    around = {outer.mem_id: outer for sheet in sheets for outer in list(lineage(sheet))[1:]}
    for outer in around.values():
        add_style(outer, "margin", "0")
        add_style(outer, "padding", "0")
    for sheet in sheets:
        add_style(sheet, "margin", "0")
        add_style(sheet, "box-sizing", "border-box")
        add_style(sheet, "break-inside", "avoid")
        for name in ("height", "min-height"):
            if _is_about(cascade.style(sheet).get(name, []), height):
                # A hair less than the page, whose height an engine may round down.
                add_style(sheet, name, f"{height - 1:.1f}px")


def _set_page(default: PageRule, paper: tuple[float, float] | None) -> None:
    default.declarations.append(css.declare("margin", "0"))
    if paper and paper != _PAPERS[0]:
        default.declarations.append(css.declare("size", f"{paper[0]}px {paper[1]}px"))
