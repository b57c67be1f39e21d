"""Collects what is needed to draw the page margins apart from the pages, once their numbers are known."""

from selectolax.lexbor import LexborHTMLParser

from pagebinder import css
from pagebinder.css import PageRule, Rule, StyleRule, page_rules, selectors
from pagebinder.css.matching import Matcher
from pagebinder.exchange.attributes import RUNNING
from pagebinder.exchange.markup import start_tag
from pagebinder.exchange.plan import MarginSource
from pagebinder.plan.prepare.document import Document
from pagebinder.plan.prepare.elements import detached
from pagebinder.source.markup import doctype


def uses_strings(document: Document) -> bool:
    return any(
        css.is_call(token, "string")
        for rule in page_rules.applying(document.sheets, document.medium)
        for _, declarations in rule.boxes
        for declaration in declarations
        for token in declaration.value
    )


def number_running_elements(document: Document) -> None:
    cascade = document.cascade
    for number, node in enumerate(filter(cascade.is_running, cascade.having("position"))):
        node.attrs[RUNNING] = str(number)


def margin_source(document: Document) -> MarginSource | None:
    """Collects what the margin layer is drawn from. None if no page has anything in its margins."""
    if not any(map(page_rules.margin_boxes, page_rules.applying(document.sheets, document.medium))):
        return None
    tree, cascade = document.tree, document.cascade
    root_tag, body_tag = (
        start_tag(tag, n.attributes if (n := tree.css_first(tag)) else {}) for tag in ("html", "body")
    )
    running = {
        node.attrs[RUNNING] or "": (
            cascade.word(node, "position"),
            detached(node, document.counters.before(node)),
        )
        for node in tree.css(f"[{RUNNING}]")
    }
    empty = Matcher(LexborHTMLParser(root_tag + body_tag))

    def is_needed(rule: Rule) -> bool:
        if not isinstance(rule, StyleRule):
            return not isinstance(rule, PageRule)
        # Margin boxes inherit from the root element, and from nothing else.
        parsed = filter(None, map(selectors.parse, rule.selectors))
        return bool(running) or any(node.tag == "html" for s in parsed for node in empty.select(s.element))

    sheets = [css.join(css.filtered(sheet, is_needed)) for sheet in document.sheets]
    return MarginSource(doctype(tree), root_tag, body_tag, [sheet for sheet in sheets if sheet], running)
