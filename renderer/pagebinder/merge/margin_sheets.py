"""Writes a page of the margin layer as elements, for what no `@page` rule can draw.

That is a fixed element with a page number, and a running element on an engine that has none.
"""

from collections.abc import Iterable, Iterator
from itertools import groupby
from math import floor

from pagebinder import css
from pagebinder.css import Declaration, PageRule, Token, page_rules
from pagebinder.exchange.attributes import BODY_COPY, BOX, EDGE, INHERITS, NUMBERED, RUNNING, SHELL
from pagebinder.exchange.markup import OUTRANK, forced, start_tag
from pagebinder.merge.margin_values import PageValues
from pagebinder.merge.numbering import NumberedPage, paper_size

_IN_BOX = f"[{BOX}]{OUTRANK}"
_COUNTER_HOLDER = forced("all:unset;content:'';display:block;counter-reset:inherit")
SHEET_CSS = (
    f"[{NUMBERED}]{OUTRANK}{{position:absolute!important}}"
    f"{_IN_BOX} [{RUNNING}]{{position:static!important}}"
    # A running element is a child of its margin box. Its ancestors only lend their styles and counters.
    f"{_IN_BOX} :is(pb-filler,[{SHELL}]){OUTRANK}{{display:contents!important}}"
    f"{_IN_BOX} [{BODY_COPY}]{OUTRANK}::before{{{_COUNTER_HOLDER}}}"
    f"{_IN_BOX}>pb-text::before{{{forced('all:unset;content:var(--pb-content)')}}}"
    f"{_IN_BOX}>pb-text::after{{content:none!important}}"
)
# https://drafts.csswg.org/css-page-3/#margin-text-alignment
_TEXT_ALIGN = {"left": "left", "right": "right"}
_CORNER_ALIGN = {"left": "right", "right": "left"}
_VERTICAL_ALIGN = {"top": "top", "bottom": "bottom"}

Boxes = list[tuple[str, list[Declaration]]]


def split_boxes(rule: PageRule) -> tuple[Boxes, Boxes]:
    """Parts the margin boxes that an engine without running elements draws itself from the others.

    The boxes of one edge share its room, so they stay together.
    """
    shown = [box for box in rule.boxes if css.keywords(_content(box[1])) not in (["none"], ["normal"])]
    shown = [box for box in shown if _content(box[1])]
    edges = {_edge(name) for name, own in shown if any(css.is_call(t, "element") for t in _content(own))}
    return [b for b in shown if _edge(b[0]) not in edges], [b for b in shown if _edge(b[0]) in edges]


def paper_rule(page: NumberedPage) -> str:
    """Writes the block of an `@page` rule for the same paper with no margins."""
    kept = (d for d in page.rule.declarations if d.name.startswith(("size", "bleed", "--")))
    return f"{{{css.join(kept)}margin:0}}"


def sheet(page: NumberedPage, boxes: Boxes, fixed: list[str], values: PageValues, style: str) -> str:
    """Writes an element as large as the paper. Its first child stands for the page area."""
    width, height = paper_size(page.page, page.rule)
    area = _part(
        forced("position:absolute;top:0;right:0;bottom:0;left:0") + _area_style(page.rule, height),
        _part(forced("position:relative;width:100%;height:100%"), values.numbered("".join(fixed))),
    )
    # Each edge starts from the page's counters, whatever an element before it has counted.
    counting = forced(f"counter-reset:{values.counters()}")
    edges = "".join(
        _part(
            forced("position:absolute") + counting,
            "".join(_box(*box, values) for box in on_edge),
            {EDGE: edge},
        )
        for edge, on_edge in groupby(sorted(boxes, key=lambda box: box[0]), lambda box: _edge(box[0]))
    )
    boxless = forced("display:contents")
    inherited = (d for d in page.rule.declarations if not d.name.startswith(("counter-", "size", "page")))
    context = _part(boxless, _part(_winning(inherited) + boxless, edges), {INHERITS: "html"}) if edges else ""
    paper = _part(forced(f"position:absolute;top:0;left:0;width:{width}px;height:{height}px"), area + context)
    # Whole pixels fit on the page, however the engine rounds. Chromium 156 would shrink the layer
    # for a positioned box that is only clipped, and not contained.
    size = f"width:{floor(width)}px;max-width:100%;height:{floor(height)}px"
    return _part(forced(f"position:relative;overflow:hidden;contain:strict;{size}") + counting + style, paper)


def _part(style: str, content: str, attributes: dict[str, str] | None = None) -> str:
    return f"{start_tag('pb-filler', {**(attributes or {}), 'style': style})}{content}</pb-filler>"


def _winning(declarations: Iterable[Declaration]) -> str:
    """Writes declarations so that they keep their rank among themselves, and beat every rule."""
    return css.join(
        Declaration(d.name, d.value, True) for d in sorted(declarations, key=lambda d: d.important)
    )


def _content(declarations: list[Declaration]) -> list[Token]:
    return css.significant(page_rules.winner(declarations, "content"))


def _edge(box: str) -> str:
    return box if box.endswith("corner") else box.partition("-")[0]


def _area_style(rule: PageRule, height: float) -> str:
    """Gives an element the page's margins, border and padding."""

    def length(token: Token, is_vertical: bool) -> str:
        # A page's percentages follow their own axis, and its `em` is not the body's.
        if token.type == "percentage" and is_vertical:
            return f"{token.value * height / 100}px"
        is_em = token.type == "dimension" and token.lower_unit == "em"
        return f"{token.value}rem" if is_em else str(token.serialize())

    declarations = []
    for declaration in rule.declarations:
        name, tokens = declaration.name, css.significant(declaration.value)
        if name.startswith(("margin", "padding")):
            is_shorthand = "-" not in name
            if is_shorthand and len(tokens) == 1 and tokens[0].type == "percentage":
                tokens *= 2
            is_vertical = name.endswith(("top", "bottom"))
            lengths = (length(t, i % 2 == 0 if is_shorthand else is_vertical) for i, t in enumerate(tokens))
            declarations.append(Declaration(name, css.tokens_of(" ".join(lengths)), declaration.important))
        elif name.startswith(("border", "--")):
            declarations.append(declaration)
    return _winning(declarations) + forced("border-color:transparent")


def _box(name: str, declarations: list[Declaration], values: PageValues) -> str:
    place = name.partition("-")[2]
    if place.endswith("corner"):
        across, down = _CORNER_ALIGN.get(place.partition("-")[0], "center"), "middle"
    else:
        across, down = _TEXT_ALIGN.get(place, "center"), _VERTICAL_ALIGN.get(place, "middle")
    own = _winning(d for d in declarations if d.name != "content")
    style = (
        forced(f"text-align:{across};vertical-align:{down}") + own + forced("display:block;position:absolute")
    )
    return _part(style, "".join(_box_content(_content(declarations), values)), {BOX: name})


def _box_content(content: list[Token], values: PageValues) -> Iterator[str]:
    for is_element, tokens in groupby(content, lambda token: css.is_call(token, "element")):
        if is_element:
            html = "".join(map(values.elements.value, tokens))
            yield _part(forced("display:contents"), values.numbered(html), {INHERITS: "body"})
        else:
            text = values.in_css(" ".join(token.serialize() for token in tokens))
            yield f"{start_tag('pb-text', {'style': f'all:unset!important;--pb-content:{text}'})}</pb-text>"
