"""Compiles `header`, `footer` and `pageNumbers` to `@page` rules."""

from collections.abc import Sequence
from datetime import date

from selectolax.lexbor import LexborHTMLParser

from pagebinder import css
from pagebinder.contract.margin_texts import PLACEHOLDER
from pagebinder.contract.spec import ConversionSpec
from pagebinder.contract.spec.layout import MarginText
from pagebinder.css.cascade import Cascade
from pagebinder.exchange.placeholders import CHAPTER
from pagebinder.plan.prepare.elements import add_style
from pagebinder.source.markup import HEADINGS

LOOK = "font:9pt/1.25 sans-serif;color:#555"


def lines_of(spec: ConversionSpec) -> dict[str, MarginText]:
    """Gives the header and the footer, by their edge."""
    footer = spec.footer or MarginText()
    if spec.page_numbers and footer.center is None and not footer.html:
        footer = footer.model_copy(update={"center": "{page} / {pages}"})
    return {"top": spec.header or MarginText(), "bottom": footer}


def margin_rules(spec: ConversionSpec, title: str, today: date) -> str:
    fields = {
        "{page}": "counter(page)",
        "{pages}": "counter(pages)",
        "{chapter}": f"string({CHAPTER})",
        "{title}": css.quoted(title),
        "{date}": css.quoted(today.isoformat()),
    }
    rules = []
    for edge, line in lines_of(spec).items():
        for place, text in (("left", line.left), ("center", line.center), ("right", line.right)):
            if not text:
                continue
            parts = filter(None, PLACEHOLDER.split(text))
            content = " ".join(fields.get(part) or css.quoted(part) for part in parts)
            rules.append(f"@page{{@{edge}-{place}{{content:{content};{LOOK};white-space:pre-line}}}}")
            if line.skip_first_page:
                rules.append(f"@page :first{{@{edge}-{place}{{content:none}}}}")
    return "".join(rules)


def mark_chapters(tree: LexborHTMLParser, cascade: Cascade, in_book: Sequence[str]) -> None:
    """Makes the headings that open a chapter set the string that {chapter} prints.

    `in_book` are the tags of such headings, if the document is one of several.
    """
    shown = [node for node in tree.css(HEADINGS) if cascade.is_shown(node)]
    tags = in_book or chapter_tags([node.tag or "" for node in shown])
    for heading in (node for node in shown if node.tag in tags):
        own = cascade.style(heading).get("string-set", [])
        written = "" if css.keywords(own) == ["none"] else " ".join(token.serialize() for token in own)
        value = ",".join(filter(None, (written, f"{CHAPTER} content()")))
        add_style(heading, "string-set", value)
        cascade.override(heading, "string-set", value)


def chapter_tags(headings: list[str]) -> list[str]:
    """Finds which headings open a chapter, from the tags of all.

    One or two headings that stand before all lower ones are titles, so the next level counts as well.
    """
    tags, seen = [], 0
    for tag in sorted(set(headings)):
        tags.append(tag)
        count = headings.count(tag)
        seen += count
        if count > 2 or (count == 2 and any(other > tag for other in headings[:seen])):
            break
    return tags
