"""Leaves alone what the planner cannot know: one element where that is enough, or else the document."""

from collections.abc import Iterator
from contextlib import closing

from selectolax.lexbor import LexborNode

from pagebinder import css
from pagebinder.css import OtherRule, StyleRule, geometry, page_rules, scopes, selectors, values
from pagebinder.css.cascade import Cascade, Doubt, lineage
from pagebinder.css.matching import Matcher
from pagebinder.exchange.attributes import OVERHANG
from pagebinder.plan.obstacles import describe
from pagebinder.plan.prepare.document import Document
from pagebinder.plan.survey import Survey

# These reach beyond their element, to later pages or into the margins.
_FAR_REACHING = (*values.COUNTING, "page", "string-set", "bookmark-level")
_BREAKS = ("break-before", "break-after")
_HEIGHTS = ("height", "max-height")
# No cut depends on these.
_HARMLESS = (
    "font-size",
    "width",
    "min-height",
    "filter",
    "content",
    "clear",
    "background-color",
    "z-index",
    *_BREAKS,
)
_IN_FLOW = ("static", "relative", "sticky", "none", "")


def whole_because(document: Document) -> str:
    """Says why no cut of this document is certain to be exact, or nothing."""
    return next(_reasons(document), "")


def bar_doubtful(document: Document, survey: Survey) -> None:
    """Forbids cuts inside the elements whose layout is in doubt. In one piece they are right either way."""
    barred = {}
    for doubt in document.cascade.doubts:
        key = doubt.node.mem_id
        if doubt.name not in _HARMLESS and not doubt.pseudo and key not in barred:
            barred[key] = _reason(doubt)
        if (
            doubt.name in _HEIGHTS
            and not doubt.pseudo
            and document.medium.engine.reports_only_flagged_elements
        ):
            doubt.node.attrs[OVERHANG] = doubt.node.attrs.get(OVERHANG) or "sized"
    # By container. Each comes after its parent.
    reasons: list[str] = []
    for container, node in zip(survey.containers, survey.container_nodes, strict=True):
        reasons.append(barred.get(node.mem_id) or (reasons[container.parent] if reasons else ""))
    for index, block in enumerate(survey.blocks[:-1]):
        if reasons[block.parent]:
            block.can_cut = False
            survey.obstacles[index] = reasons[block.parent]


def _reasons(document: Document) -> Iterator[str]:
    sheets, medium = document.sheets, document.medium
    for selector in dict.fromkeys(rule.selector for rule in page_rules.applying(sheets, medium)):
        if doubt := geometry.measure(sheets, medium, selector).doubt:
            yield f"only the engine can work out {doubt} in @page"
    if geometry.measure(sheets, medium) != document.geometry:
        yield "an @page rule changes the page size that its own @media depends on"
    yield from document.counters.doubts
    if document.cascade.doubts:
        holding = _holding_far_reaching(document.cascade)
        yield from (_reason(d) for d in document.cascade.doubts if _reaches_far(d, document.cascade, holding))
    yield from _scopes_with_structure(document)


def _reason(doubt: Doubt) -> str:
    return f"the {doubt.name} of {describe(doubt.node)} depends on {doubt.cause}"


def _reaches_far(doubt: Doubt, cascade: Cascade, holding: set[int]) -> bool:
    node, name = doubt.node, doubt.name
    style = cascade.style(node, doubt.pseudo)
    # Both what it is believed to be, and what it may be. A variable may be anything.
    words = {css.text_of(value).lower() for value in (style.get(name, []), doubt.value or css.tokens_of("?"))}
    if name in _FAR_REACHING:
        return True
    if doubt.pseudo:
        return name in ("display", "content") and not style.keys().isdisjoint(values.COUNTING)
    if name in _BREAKS:
        return not all(word in ("", "auto") or word.startswith("avoid") for word in words)
    if name in ("position", "float") and not words <= {*_IN_FLOW}:
        return True
    if name == "display":
        is_numbered = node.tag == "li" and node.parent is not None and node.parent.tag == "ol"
        changes_counting = any(word == "?" or word == "none" or "list-item" in word for word in words)
        return is_numbered or (changes_counting and node.mem_id in holding)
    return name in ("position", "transform", "contain", "container-type") and node.mem_id in holding


def _holding_far_reaching(cascade: Cascade) -> set[int]:
    """Finds the elements that hold something that counts, names a page or is placed from outside them."""
    nodes: list[LexborNode] = [
        node for pseudo in ("", "before", "after") for node in cascade.having(*_FAR_REACHING, pseudo=pseudo)
    ]
    found = {outer.mem_id for node in nodes for outer in lineage(node)}
    for node in cascade.having("position"):
        if (position := cascade.word(node, "position")) not in _IN_FLOW:
            for outer in lineage(node):
                found.add(outer.mem_id)
                if (
                    position == "absolute"
                    and outer is not node
                    and cascade.word(outer, "position", "static") != "static"
                ):
                    break
    return found


def _scopes_with_structure(document: Document) -> Iterator[str]:
    """Names each `@scope` in use with a selector that a cut would change, since none is pinned there."""
    rules = (rule for sheet in document.sheets for rule in css.walk(sheet))
    for rule in rules if document.medium.is_browser else ():
        if isinstance(rule, OtherRule) and rule.keyword == "scope":
            root = css.text_of(scopes.root_of(rule)) or ":root"
            texts = [css.text_of(css.inner_tokens(token)) for token in rule.prelude]
            inner = css.walk(scopes.widened(rule).rules)
            texts += [text for found in inner if isinstance(found, StyleRule) for text in found.selectors]
            with closing(Matcher(document.tree)) as matcher:
                may_apply = selectors.depends_on_neighbours(root) or matcher.select(root)
            if may_apply and any(map(selectors.depends_on_neighbours, texts)):
                scope = css.text_of(rule.prelude)[:60]
                yield f"a selector in @scope {scope} depends on an element's neighbours"
