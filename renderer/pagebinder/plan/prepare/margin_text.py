"""Compiles `header`, `footer` and `pageNumbers` to `@page` rules."""

import re
from datetime import date

from selectolax.lexbor import LexborHTMLParser, LexborNode

from pagebinder import css
from pagebinder.contract.spec import ConversionSpec
from pagebinder.contract.spec.layout import MarginText
from pagebinder.css.cascade import Cascade
from pagebinder.plan.prepare.elements import add_style

CHAPTER = "pagebinder-chapter"
_LOOK = "font:9pt/1.25 sans-serif;color:#555;white-space:pre-line"


def margin_rules(spec: ConversionSpec, title: str, today: date) -> str:
    fields = {
        "{page}": "counter(page)",
        "{pages}": "counter(pages)",
        "{chapter}": f"string({CHAPTER})",
        "{title}": css.quoted(title),
        "{date}": css.quoted(today.isoformat()),
    }
    footer = spec.footer or MarginText()
    if spec.page_numbers and footer.center is None:
        footer = footer.model_copy(update={"center": "{page} / {pages}"})
    rules = []
    for edge, line in (("top", spec.header or MarginText()), ("bottom", footer)):
        for place, text in (("left", line.left), ("center", line.center), ("right", line.right)):
            if not text:
                continue
            parts = filter(None, re.split(r"(\{\w+\})", text))
            content = " ".join(fields.get(part) or css.quoted(part) for part in parts)
            rules.append(f"@page{{@{edge}-{place}{{content:{content};{_LOOK}}}}}")
            if line.skip_first_page:
                rules.append(f"@page :first{{@{edge}-{place}{{content:none}}}}")
    return "".join(rules)


def mark_chapters(tree: LexborHTMLParser, cascade: Cascade) -> None:
    """Makes the headings that open a chapter set the string that {chapter} prints."""
    for heading in _chapter_headings(tree, cascade):
        own = cascade.style(heading).get("string-set", [])
        written = "" if css.keywords(own) == ["none"] else " ".join(token.serialize() for token in own)
        value = ",".join(filter(None, (written, f"{CHAPTER} content()")))
        add_style(heading, "string-set", value)
        cascade.override(heading, "string-set", value)


def _chapter_headings(tree: LexborHTMLParser, cascade: Cascade) -> list[LexborNode]:
    """Finds the headings that open a chapter.

    One or two headings that stand before all lower ones are titles, so the next level counts as well.
    """
    shown = [node for node in tree.css(":is(h1, h2, h3, h4, h5, h6)") if cascade.is_shown(node)]
    headings: list[LexborNode] = []
    for tag in sorted({node.tag or "" for node in shown}):
        found = [node for node in shown if node.tag == tag]
        headings += found
        if len(found) > 2 or (len(found) == 2 and any((n.tag or "") > tag for n in shown[: len(headings)])):
            break
    return headings
