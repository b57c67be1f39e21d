"""The part of `page.overflow: Fit` that needs no layout. engines/fitting/ does the rest, by measuring."""

from selectolax.lexbor import LexborHTMLParser, LexborNode

from pagebinder import css
from pagebinder.css import geometry, page_rules
from pagebinder.css.cascade import Cascade, lineage
from pagebinder.exchange.layout import Fit
from pagebinder.plan.estimate import Estimator
from pagebinder.plan.prepare.document import Document
from pagebinder.plan.prepare.elements import add_style
from pagebinder.plan.prepare.styles import Styles
from pagebinder.plan.survey import Survey
from pagebinder.source import markup

_PAGE_BREAKS = 'br[style*="break-before" i], br[style*="break-after" i]'
# Text that is estimated at this many pages overflows any box on a screen, and reaches both ends of a page.
_SURELY_OVER_A_PAGE = 3


def unfold_markup(tree: LexborHTMLParser, styles: Styles) -> None:
    """Opens closed `details`, and turns a frameset and Word's page breaks into blocks."""
    closed = [node for scope in markup.scopes(tree) for node in scope.css("details:not([open])")]
    if closed:
        cascade = Cascade(tree, styles.sheets, styles.medium)
        for node in closed:
            # One whose content floats over the page is a menu.
            if not any(cascade.word(part, "position") in ("absolute", "fixed") for part in _content(node)):
                node.attrs["open"] = ""
        for node in tree.css("details[name]"):
            # Of those that share a name, only one could be open.
            del node.attrs["name"]
    for line_break in tree.css(_PAGE_BREAKS):
        block = tree.create_node("pb-page-break")
        block.attrs["style"] = f"display:block;{line_break.attrs['style']}"
        line_break.replace_with(block)
    if (frameset := tree.css_first("html > frameset")) is not None and styles.medium.engine.draws_frames:
        _stack_frames(tree, frameset)


def _content(details: LexborNode) -> list[LexborNode]:
    return [child for child in details.iter() if child.is_element_node and child.tag != "summary"]


def _stack_frames(tree: LexborHTMLParser, frameset: LexborNode) -> None:
    """Puts the frames one below the other. They start out too low, so each then grows to its content."""
    body = tree.create_node("body")
    for frame in frameset.css("frame[src]"):
        inline = tree.create_node("iframe")
        inline.attrs["src"] = frame.attrs["src"]
        inline.attrs["style"] = "display:block;border:0;width:100%;height:5px"
        body.insert_child(inline)
    frameset.replace_with(body)


def settle_before_cutting(document: Document) -> None:
    """Makes the changes that are certain, where leaving them to each window would cost a cut or a layout."""
    cascade = document.cascade
    estimator = Estimator(document)
    for node in cascade.having("overflow", "overflow-y"):
        if _holds_back(node, cascade) and estimator.of_text(node.text()) > _SURELY_OVER_A_PAGE:
            _release(node, cascade)
    for code in document.tree.css("pre"):
        if _is_unwrapped_in_plain_flow(code, cascade):
            add_style(code, "white-space", "pre-wrap")
            add_style(code, "overflow-wrap", "break-word")


def _holds_back(node: LexborNode, cascade: Cascade) -> bool:
    """Whether it is a scrolling box or a window-high shell in the flow."""
    overflow = cascade.word(node, "overflow-y") or cascade.word(node, "overflow", "visible")
    scrolls = not overflow or "scroll" in overflow or css.keywords(_overflow(node, cascade))[-1:] == ["auto"]
    is_shell = overflow == "hidden" and cascade.word(node, "height") in ("100vh", "100%")
    is_pinned = any(cascade.word(outer, "position") in ("absolute", "fixed") for outer in lineage(node))
    is_collapsed = any(
        cascade.word(outer, name) in ("0", "0px")
        for outer in lineage(node)
        for name in ("height", "max-height")
    )
    return (scrolls or is_shell) and not is_pinned and not is_collapsed and cascade.is_shown(node)


def _overflow(node: LexborNode, cascade: Cascade) -> list[css.Token]:
    style = cascade.style(node)
    return style.get("overflow-y") or style.get("overflow", [])


def _release(node: LexborNode, cascade: Cascade) -> None:
    """Frees the height of a box that is far too low for its text, and of its ancestors."""
    for element in lineage(node):
        changes = {"height": "auto", "max-height": "none"}
        if not any(cascade.word(element, name, "none") != "none" for name in changes):
            changes = {}
        if element.mem_id == node.mem_id and not cascade.engine.breaks_scrolling_boxes:
            changes["overflow"] = "visible"
        for name, value in changes.items():
            add_style(element, name, value)
            cascade.override(element, name, value)


def _is_unwrapped_in_plain_flow(code: LexborNode, cascade: Cascade) -> bool:
    """Whether wrapping changes nothing but the lines that are too long, since no width depends on them."""
    return (
        cascade.word(code, "white-space", "pre") == "pre"
        and not cascade.word(code, "width").endswith("content")
        and all(
            cascade.display(outer) in ("block", "list-item", "flow-root")
            and not cascade.is_out_of_flow(outer)
            for outer in lineage(code)
        )
    )


def fit_options(document: Document, survey: Survey, *, mends: bool, is_whole: bool) -> Fit:
    """Collects what each window must know of the whole document to fit as the others do."""
    sheets, medium = document.sheets, document.medium
    names = {rule.selector.partition(":")[0] for rule in page_rules.applying(sheets, medium)}
    areas: dict[str, tuple[float, float]] = {}
    for name in sorted(names | {""}):
        plain, *sides = (
            geometry.measure(sheets, medium, name + side).area for side in ("", ":left", ":right")
        )
        usual = document.geometry.area
        area = min((side for side in sides if side != usual), default=plain)
        if not name or area != areas[""]:
            areas[name] = area
    first = geometry.measure(sheets, medium, ":first").area
    run = longest = 0.0
    for block in survey.blocks:
        run = block.pages + (0 if block.forced else run)
        longest = max(longest, run)
    # One window sees all the lines. Several must agree, and so go by the estimate sooner.
    fills_pages = longest > (_SURELY_OVER_A_PAGE if is_whole else _SURELY_OVER_A_PAGE / 2)
    return Fit(mends, areas, first if first != document.geometry.area else None, fills_pages)
