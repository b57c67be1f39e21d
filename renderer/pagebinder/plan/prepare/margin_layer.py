"""Collects what is needed to draw the page margins apart from the pages, once their numbers are known."""

from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser, LexborNode

from pagebinder import css
from pagebinder.css import PageRule, Rule, StyleRule, page_rules, selectors
from pagebinder.css.cascade import Cascade, lineage
from pagebinder.css.matching import Matcher
from pagebinder.exchange.attributes import BODY_COPY, NUMBERED, REFERENCE_PREFIX, RUNNING
from pagebinder.exchange.plan import MarginSource
from pagebinder.plan.prepare.document import Document
from pagebinder.plan.prepare.elements import detached, override_style
from pagebinder.source.markup import doctype, root_tags

# An element with no box would stop counting.
_UNSEEN = "position:absolute;visibility:hidden;overflow:hidden;width:0;height:0;margin:0;padding:0;border:0"


def needs_layer(document: Document) -> bool:
    """Whether the engine cannot draw the margins by itself, even in one window."""
    engine = document.medium.engine
    rules = page_rules.applying(document.sheets, document.medium)
    lacked = ("target-counter",) if engine.has_string_set else ("target-counter", "string")
    tokens = (token for rule in rules for _, own in rule.boxes for d in own for token in d.value)
    return (
        any(css.is_call(token, *lacked) for token in tokens)
        or (not engine.has_nth_page and any(selector.nth for selector, _ in page_rules.ranked(rules)))
        or (not engine.places_running_elements and bool(_running(document.cascade)))
        or document.has_numbered_fixtures
    )


def split_off_margins(document: Document, definitions: str) -> MarginSource | None:
    """Takes out of the document all that the layer draws. None if no page has anything in its margins.

    `definitions` are the drawings that others may refer to.
    """
    tree, cascade = document.tree, document.cascade
    running = _running(cascade)
    for number, node in enumerate(running):
        node.attrs[RUNNING] = str(number)
    fixed = tree.css(f"[{NUMBERED}]") if document.has_numbered_fixtures else []
    has_boxes = any(map(page_rules.margin_boxes, page_rules.applying(document.sheets, document.medium)))
    source = _source(document, running, fixed, definitions) if has_boxes or fixed else None
    page_rules.remove_margin_boxes(document.sheets)
    _hide(fixed if cascade.engine.places_running_elements else fixed + running, cascade)
    return source


def reach_copies(document: Document) -> None:
    """Lets selectors such as `body > header` match a detached copy, which is no child of the body."""
    outline = Matcher(LexborHTMLParser("".join(root_tags(document.tree))))
    for rule in css.walk(rule for sheet in document.sheets for rule in sheet):
        if isinstance(rule, StyleRule):
            rule.selectors += [new for old in rule.selectors if ">" in old for new in _for_copy(old, outline)]


def _for_copy(selector: str, outline: Matcher) -> Iterator[str]:
    tokens = css.tokens_of(selector)
    for index, token in enumerate(tokens):
        parent = css.text_of(tokens[:index])
        if token == ">" and any(node.tag == "body" for node in outline.select(parent)):
            yield f"{parent} :where([{BODY_COPY}]){css.text_of(tokens[index:])}"


def _running(cascade: Cascade) -> list[LexborNode]:
    return [
        node for node in cascade.having("position") if cascade.is_running(node) and cascade.is_shown(node)
    ]


def _source(
    document: Document, running: list[LexborNode], fixed: list[LexborNode], definitions: str
) -> MarginSource:
    root_tag, body_tag = root_tags(document.tree)
    outline = Matcher(LexborHTMLParser(root_tag + body_tag))

    def is_needed(rule: Rule) -> bool:
        if not isinstance(rule, StyleRule):
            return not isinstance(rule, PageRule)
        # Margin boxes inherit from the root element, and from nothing else.
        parsed = filter(None, map(selectors.parse, rule.selectors))
        return bool(running or fixed) or any(
            n.tag == "html" for s in parsed for n in outline.select(s.element)
        )

    def copy(node: LexborNode) -> str:
        return detached(node, document.counters.before(node))

    def name(node: LexborNode) -> str:
        return "".join(a.value for a in css.arguments(document.cascade.style(node)["position"][0])[:1])

    sheets = [css.join(css.filtered(sheet, is_needed)) for sheet in document.sheets]
    return MarginSource(
        doctype(document.tree),
        root_tag,
        body_tag,
        [sheet for sheet in sheets if sheet],
        {str(number): (name(node), copy(node)) for number, node in enumerate(running)},
        [copy(node) for node in fixed],
        definitions if running or fixed else "",
    )


def _hide(nodes: list[LexborNode], cascade: Cascade) -> None:
    counting = {
        outer.mem_id
        for pseudo in (("", "before", "after") if nodes else ())
        for node in cascade.having("counter-increment", "counter-set", pseudo=pseudo)
        for outer in lineage(node)
    }
    for node in nodes:
        is_fixed = NUMBERED in node.attrs
        if not is_fixed:
            override_style(node, _UNSEEN if node.mem_id in counting else "display:none")
        for inner in node.traverse():
            # A fixed element keeps its box, so that fitting can tell whether it covers text.
            if is_fixed and inner.is_element_node:
                override_style(inner, "visibility:hidden")
            # The page numbers in it would have its window rendered twice.
            for attribute in [name for name in inner.attributes if name.startswith(REFERENCE_PREFIX)]:
                inner.attrs[attribute] = "0"
