"""Turns a prepared document into a flow of blocks."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise
from math import ceil

from selectolax.lexbor import LexborNode

from pagebinder import css
from pagebinder.contract.errors import ConversionError, Reason
from pagebinder.contract.spec.layout import Chunking
from pagebinder.css import page_rules, selectors
from pagebinder.css.counters import integer_attribute
from pagebinder.css.names import head_of
from pagebinder.exchange.flow import BODY, RESTART, Block, Container, Flow
from pagebinder.exchange.head import Head
from pagebinder.exchange.placeholders import BRACKET, ROW_END
from pagebinder.exchange.plan import BackdropSource, MarginSource
from pagebinder.plan import carried
from pagebinder.plan.added_breaks import ADDED_BREAK_CSS, add_page_breaks
from pagebinder.plan.backdrop import backdrop_elements, split_off_backdrop
from pagebinder.plan.columns import Columns, find_columns
from pagebinder.plan.estimate import Estimator
from pagebinder.plan.obstacles import set_heights
from pagebinder.plan.prepare.blank_pages import blank_page_rules, sided_elements
from pagebinder.plan.prepare.document import Document
from pagebinder.plan.prepare.margin_layer import needs_layer, reach_copies, split_off_margins
from pagebinder.plan.survey import Survey, Surveyor
from pagebinder.source.markup import doctype

_SEPARATOR = f"{BRACKET}|{BRACKET}"
# A box as high as a page reaches into the next one. The third allows for a poor estimate.
_WRAPPER_PAGES = 3
# Every window of a table this short holds all its rows, which is exact.
_ALL_ROWS = 200
_NO_BLOCKS = "it has no block element that a page could start at"


@dataclass
class Built:
    flow: Flow
    margins: MarginSource | None
    # By table that may be cut: its blocks.
    rows: dict[int, list[int]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    backdrop: BackdropSource | None = None


def whole_flow(document: Document, *, is_part: bool) -> Built:
    """Makes a flow of one block. It draws its own margins, unless they need the book or a better engine."""
    has_layer = is_part or needs_layer(document)
    # Copies in the margins have other neighbours, and so has what stands beside an element of ours.
    if (has_layer and _has_copies(document)) or _gets_helpers(document):
        selectors.pin_structure(document.tree, document.sheets)
    margins = _split_off_margins(document) if has_layer else None
    root, body = _root_and_body(document)
    containers = [Container(-1, "html", root.attributes), Container(0, body.tag or "", body.attributes)]
    blocks = [Block(BODY, body.inner_html or "", can_cut=False), Block(BODY)]
    flow = Flow(doctype(document.tree), _head(document), containers, blocks)
    if is_part:
        flow.needs_side = _needs_side(document)
        # Each page of a site would otherwise hold the whole theme.
        flow = flow.slice(0, flow.end, {})
    return Built(flow, margins)


def survey(document: Document, chunking: Chunking, *, is_tagged: bool) -> Survey:
    # Added breaks need no check, and so bound the memory of any layout.
    adds_breaks = chunking.seams == "PageBreak"
    columns = Columns() if adds_breaks else find_columns(document, keeps_reading_order=is_tagged)
    return Surveyor(document, columns, enters_obstacles=adds_breaks).survey(*_root_and_body(document))


def rough_weight(document: Document, found: Survey) -> float:
    """Estimates the document's weight without changing it, since a whole render needs it as it is."""
    pages, weight = Estimator(document).of_markup(_root_and_body(document)[1].html or "", is_row=False)
    # A forced break leaves half a page empty, on average.
    return max(weight, pages + sum(block.pages + (0.5 if block.forced else 0) for block in found.blocks))


def page_obstacle(document: Document) -> str:
    """Why no page of this document can be laid out without knowing its number."""
    for rule in page_rules.applying(document.sheets, document.medium):
        selector = page_rules.parse_selector(rule.selector)
        if selector and selector.nth and not selector.nth[2] and page_rules.shapes_body(rule):
            return f"@page {rule.selector[:60]} shapes pages by their number"
    return ""


def cut_flow(document: Document, found: Survey, chunking: Chunking, window: float) -> Built:
    """Changes the document's tree and sheets for good."""
    selectors.pin_structure(document.tree, document.sheets)
    margins = _split_off_margins(document)
    is_cut = any(block.can_cut for block in found.blocks[:-1])
    backdrop = split_off_backdrop(document, backdrop_elements(document)) if is_cut else None
    engine = document.medium.engine
    if engine.positions_across_pages:
        carried.bar_anchored_stretches(document, found)
        carried.bar_spills_of_fixtures(document, found)
    if engine.reports_only_flagged_elements:
        carried.flag_overhanging(document, found)
    if engine.numbers_markers_by_position:
        _number_list_items(document, found)
    carried.attach_sides(document, found)
    for container, node in zip(found.containers, found.container_nodes, strict=True):
        container.attributes = node.attributes
    found.containers[BODY].carried = carried.body_fixtures(document, found)
    for table, rows in found.rows.items():
        found.containers[table].carried = carried.table_fixtures(
            found.container_nodes[table], document, found
        )
        found.containers[table].is_sampled = len(rows) > _ALL_ROWS
        found.containers[table].counts_rows = len({found.blocks[index].counters for index in rows}) > 1

    needs_side = _needs_side(document)
    head = _head(document, ADDED_BREAK_CSS if chunking.seams == "PageBreak" else "")
    _distribute_html(document, found)
    flow = Flow(
        doctype(document.tree), head, found.containers, found.blocks, found.blocks[0].page_name, needs_side
    )
    if chunking.seams == "PageBreak":
        add_page_breaks(flow, found, window)
    else:
        flow.is_whole_if_shrunk = document.has_uneven_sides
    notes = _uncut_stretches(flow, found, window)
    _bar_boxes_of_wrappers(document, found, flow)
    return Built(flow, margins, found.rows, notes, backdrop)


def _bar_boxes_of_wrappers(document: Document, found: Survey, flow: Flow) -> None:
    """Allows no cut until the box of an overflowing wrapper has ended, as a later window cannot draw it."""
    for node in found.container_nodes:
        if set_heights(node, document.cascade):
            first = found.first_block.get(node.mem_id, 0)
            for block in flow.blocks[first + 1 : flow.advance(first, pages=_WRAPPER_PAGES)]:
                block.can_cut = block.can_cut and block.forced == RESTART


def _has_copies(document: Document) -> bool:
    """Whether it has running or fixed elements, which are copied to other places."""
    cascade = document.cascade
    return any(
        cascade.is_running(n) or cascade.word(n, "position") == "fixed" for n in cascade.having("position")
    )


def _gets_helpers(document: Document) -> bool:
    """Whether the engine's adapter adds elements to the flow, for blank pages or for leaders."""
    lacks_blanks = not document.medium.engine.adds_blank_page_for_side
    return document.has_imitated_leaders or (lacks_blanks and _has_sided_breaks(document))


def _split_off_margins(document: Document) -> MarginSource | None:
    definitions = ""
    if _has_copies(document):
        reach_copies(document)
        if document.medium.engine.shares_svg_definitions:
            definitions = "".join(html for _, html, _ in carried.svg_definitions(document))
    return split_off_margins(document, definitions)


def _head(document: Document, own_css: str = "") -> Head:
    sheets, medium = document.sheets, document.medium
    if not medium.engine.adds_blank_page_for_side and _has_sided_breaks(document):
        sheets = [*sheets, blank_page_rules(sheets, medium, document.cascade)]
    return head_of([*sheets, css.parse_sheet(own_css)])


def _root_and_body(document: Document) -> tuple[LexborNode, LexborNode]:
    root, body = document.tree.root, document.tree.css_first("html > :is(body, frameset)")
    if root is None or body is None:
        raise ConversionError(Reason.SOURCE_EMPTY, "the document has no body")
    return root, body


def _distribute_html(document: Document, found: Survey) -> None:
    for row in found.section_ends:
        row.insert_after(ROW_END)
    for node in found.block_nodes:
        if node is not None:
            node.insert_before(_SEPARATOR)
    for node, starts in found.line_starts:
        if node.is_element_node:
            node.insert_before(_SEPARATOR)
        else:
            text = node.text_content or ""
            node.replace_with(_SEPARATOR.join(text[a:b] for a, b in pairwise([0, *starts, len(text)])))
    pieces = (_root_and_body(document)[1].inner_html or "").split(_SEPARATOR)
    estimator = Estimator(document)
    pages = 0.0
    for index, (block, html) in enumerate(zip(found.blocks, pieces, strict=False)):
        if block.forced and pages:
            found.blocks[index - 1].weight += ceil(pages) - pages
            pages = 0
        added, weight = estimator.of_markup(html, block.is_row)
        block.html = html
        block.pages += 0 if block.is_line else added
        block.weight = max(block.pages, weight)
        pages += block.pages


def _number_list_items(document: Document, found: Survey) -> None:
    """Gives each list item its number, for an engine that numbers markers by their position."""
    for parent in found.container_nodes:
        items = [node for node in parent.iter() if node.tag == "li"] if parent.tag != "tbody" else []
        items = [node for node in items if "list-item" in document.cascade.display(node)]
        step = -1 if parent.tag == "ol" and "reversed" in parent.attrs else 1
        number = integer_attribute(parent, "start") if parent.tag == "ol" else None
        number = (1 if step > 0 else len(items)) if number is None else number
        for item in items:
            own = integer_attribute(item, "value")
            number = number if own is None else own
            item.attrs["value"] = str(number)
            number += step


def _needs_side(document: Document) -> bool:
    for rule in page_rules.applying(document.sheets, document.medium):
        selector = page_rules.parse_selector(rule.selector)
        if selector and {"left", "right"} & {*selector.classes} and page_rules.shapes_body(rule):
            return True
    return _has_sided_breaks(document)


def _has_sided_breaks(document: Document) -> bool:
    return bool(sided_elements(document.cascade))


def _uncut_stretches(flow: Flow, found: Survey, window: float) -> list[str]:
    weights = flow.running_weights()
    cuts = [0, *(index for index, block in enumerate(flow.blocks) if block.can_cut)]
    notes = []
    for first, end in pairwise(cuts):
        if weights[end] - weights[first] > window:
            reasons: Counter[str] = Counter()
            for index in range(first, end):
                reasons[found.obstacles.get(index, _NO_BLOCKS)] += round(1000 * flow.blocks[index].weight)
            notes.append(kept_whole(reasons.most_common(1)[0][0]))
    return list(dict.fromkeys(notes))


def kept_whole(reason: str) -> str:
    return f"a long stretch was laid out in one piece: {reason}"
