"""Finds what reaches beyond its own place in the document: windows carry it along, or are not cut there."""

from collections.abc import Iterator

from selectolax.lexbor import LexborNode

from pagebinder import css
from pagebinder.css.cascade import lineage
from pagebinder.exchange.attributes import COLUMN, COPY, OVERHANG, SIDE
from pagebinder.exchange.counters import counter_values
from pagebinder.exchange.flow import SIDES, Carried
from pagebinder.exchange.markup import filler, with_attributes
from pagebinder.plan.obstacles import describe, holder
from pagebinder.plan.prepare.document import Document
from pagebinder.plan.prepare.elements import detached, override_style
from pagebinder.plan.survey import Survey

_SVG_DEFINITIONS = (
    "svg :is(defs *, symbol, linearGradient, radialGradient, pattern, clipPath, mask, filter, marker)"
)


def body_fixtures(document: Document, survey: Survey) -> list[Carried]:
    cascade = document.cascade
    carried = [
        Carried(survey.position(node), detached(node, document.counters.before(node)))
        for node in _positioned(document, "fixed")
        if holder(node, cascade) is None
        and not any(cascade.word(outer, "position") == "fixed" for outer in list(lineage(node))[1:])
    ]
    if cascade.engine.shares_svg_definitions:
        carried += [
            Carried(survey.position(svg), html, texts) for svg, html, texts in svg_definitions(document)
        ]
    return sorted(carried, key=lambda item: item.position)


def table_fixtures(table: LexborNode, document: Document, survey: Survey) -> list[Carried]:
    def copy(part: LexborNode) -> str:
        # Counters of its own are in no block's state, so the copy must count them again.
        return with_attributes(part.html or "", "" if document.counters.keeps_outer(part) else f" {COPY}")

    return [
        Carried(survey.position(part), copy(part))
        for part in table.iter()
        if part.tag in ("caption", "colgroup", "thead", "tfoot")
    ]


def attach_sides(document: Document, survey: Survey) -> None:
    """Flags the main columns and their sides, and gives each container the sides that it brings along."""
    columns = survey.columns
    for side in columns.sides.values():
        side.attrs[SIDE] = ""
    # Windows carry these by themselves.
    fixed = [node for node in _positioned(document, "fixed") if columns.holds_as_side(node)]
    styles = [node.attrs.get("style") or "" for node in fixed]
    for node in fixed:
        if holder(node, document.cascade) is None:
            override_style(node, "display:none")
    for container, node in zip(survey.containers, survey.container_nodes, strict=True):
        if node.mem_id in columns.mains:
            node.attrs[COLUMN] = ""
        before, after = (sides.get(node.mem_id, []) for sides in (columns.before, columns.after))
        container.sides_before = "".join(with_attributes(side.html or "", f" {COPY}") for side in before)
        if after:
            # They count on from the end of the column, which the window may not hold.
            counting = f"position:absolute;counter-set:{counter_values(document.counters.before(after[0]))}"
            container.sides_after = filler(counting) + "".join(side.html or "" for side in after)
    for node, style in zip(fixed, styles, strict=True):
        node.attrs["style"] = style


def bar_anchored_stretches(document: Document, survey: Survey) -> None:
    """Forbids cuts between an absolutely positioned element and the edge that it is measured from."""
    cascade = document.cascade
    for node in _positioned(document, "absolute"):
        outer = holder(node, cascade)
        is_carried = node.mem_id in survey.columns.mains or survey.columns.holds_as_side(node)
        if is_carried or (outer is not None and outer.mem_id not in survey.last_block):
            continue
        position = survey.position(node)
        first = last = position
        is_stretched = cascade.word(node, "height").endswith("%")
        # The bottom of a box that is as high as its content does not depend on where the box began.
        is_from_top = outer is None or cascade.word(outer, "height") or cascade.word(outer, "max-height")
        if cascade.word(node, "top") or (cascade.word(node, "bottom") and is_from_top) or is_stretched:
            first = 0 if outer is None else survey.position(outer)
        if outer is not None and (cascade.word(node, "bottom") or is_stretched):
            last = survey.last_block[outer.mem_id]
        for index in range(first + 1, last + 1):
            survey.blocks[index].can_cut = False
            survey.obstacles[index] = f"{describe(node)} is positioned from another page"


def bar_spills_of_fixtures(document: Document, survey: Survey) -> None:
    """Forbids a cut at a break to a side after a named page, if there are fixed elements.

    From lower paper they spill onto the next page, and a window cannot tell whether that is a blank one.
    """
    if document.has_mixed_widths and any(_positioned(document, "fixed")):
        for block in survey.blocks:
            block.can_cut = block.can_cut and not (block.forced in SIDES and block.page_name)


def flag_overhanging(document: Document, survey: Survey) -> None:
    """Flags the elements that may still be on a page after the flow has moved on."""
    cascade = document.cascade
    for node in cascade.having("float", "position", "height", "max-height"):
        if cascade.is_running(node) or node.mem_id in survey.columns.mains:
            continue
        is_loose = cascade.is_out_of_flow(node) and cascade.word(node, "position") != "fixed"
        is_sized = node.mem_id in survey.first_block and node.mem_id not in survey.last_block
        if is_loose or (is_sized and node.tag not in ("tr", "html", "body")):
            node.attrs[OVERHANG] = "loose" if is_loose else "sized"


def _positioned(document: Document, position: str) -> Iterator[LexborNode]:
    cascade = document.cascade
    for node in cascade.having("position"):
        if cascade.word(node, "position") == position and cascade.is_shown(node):
            yield node


def svg_definitions(document: Document) -> Iterator[tuple[LexborNode, str, list[str]]]:
    """Yields each drawing that others may refer to, an unseen copy, and the texts that such a reference has.

    There are no texts if a stylesheet refers to it.
    """
    used = {
        (use.attrs.get("href") or use.attrs.get("xlink:href") or "")[1:] for use in document.tree.css("use")
    }
    definitions = {node.mem_id for node in document.tree.css(_SVG_DEFINITIONS)}
    stylesheets = css.join(rule for sheet in document.sheets for rule in sheet)
    seen: set[str] = set()
    for svg in document.tree.css("svg:not(svg svg)"):
        # Of a repeated id, the first in the document is the one that every reference finds.
        ids = {n.id for n in svg.css("[id]") if n.id and (n.mem_id in definitions or n.id in used)} - seen
        seen |= ids
        if ids and svg.parent is not None:
            hiding = "height:0;overflow:clip" if document.cascade.is_shown(svg.parent) else "display:none"
            needles = [f"#{name}" for name in sorted(ids)]
            is_styled_in = any(f"url({needle})" in stylesheets.replace('"', "") for needle in needles)
            yield svg, filler(hiding, detached(svg, ())), [] if is_styled_in else needles
