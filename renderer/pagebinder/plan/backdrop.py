"""Takes the backgrounds of `html` and `body` out of the windows, if an image in them runs across pages.

The merge then has them drawn once, on as many empty pages as the document has.
"""

from selectolax.lexbor import LexborNode

from pagebinder import css
from pagebinder.css import PageRule, page_rules
from pagebinder.css.cascade import Cascade
from pagebinder.exchange.attributes import BACKDROP
from pagebinder.exchange.plan import BackdropSource
from pagebinder.plan.estimate import Estimator
from pagebinder.plan.prepare.document import Document
from pagebinder.source.markup import doctype


def runs_across_pages(node: LexborNode, cascade: Cascade) -> bool:
    """Whether it has a background image that looks different when the element starts on another page."""
    has_image = any(map(css.is_image, cascade.style(node).get("background-image", [])))
    is_hinted = node.tag in ("body", "table") and bool(node.attrs.get("background"))
    return (has_image or is_hinted) and cascade.engine.stretches_backgrounds_across_pages


def backdrop_elements(document: Document) -> list[LexborNode]:
    """Lists those of `html` and `body` whose backgrounds can be drawn apart, if either has to be."""
    cascade, root, body = document.cascade, document.tree.root, document.tree.body
    if root is None or body is None or not any(runs_across_pages(node, cascade) for node in (root, body)):
        return []
    rules = page_rules.applying(document.sheets, document.medium)
    if any(d.name.startswith("background") for rule in rules for d in rule.declarations):
        return []
    # Unless `html` has a background too, that of `body` is the whole canvas's.
    has_own = runs_across_pages(body, cascade) and cascade.style(root).keys() & {
        "background-image",
        "background-color",
    }
    if has_own and any(cascade.word(node, "z-index").startswith("-") for node in cascade.having("z-index")):
        return []
    # The empty pages stand for content that the two elements enclose.
    estimator = Estimator(document)
    for node in cascade.having("position", "float"):
        is_outside = cascade.word(node, "position") == "absolute" or (
            has_own and cascade.is_out_of_flow(node)
        )
        if is_outside and cascade.is_shown(node) and estimator.of_whole(node) > 1:
            return []
    return [root, body] if runs_across_pages(body, cascade) else [root]


def split_off_backdrop(document: Document, elements: list[LexborNode]) -> BackdropSource | None:
    root, body = document.tree.root, document.tree.body
    if not elements or root is None or body is None:
        return None
    for node in elements:
        node.attrs[BACKDROP] = ""
    sheets = [css.filtered(sheet, lambda rule: not isinstance(rule, PageRule)) for sheet in document.sheets]
    return BackdropSource(
        doctype(document.tree), css.style_elements(sheets), root.attributes, body.attributes
    )
