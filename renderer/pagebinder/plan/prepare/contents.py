"""The table of contents that `spec.toc` asks for."""

from html import escape
from urllib.parse import quote

from selectolax.lexbor import LexborHTMLParser

from pagebinder.css.cascade import Cascade, lineage
from pagebinder.exchange.book import MEMBER_ADDRESS, Entry
from pagebinder.exchange.placeholders import page_reference
from pagebinder.plan.prepare.anchors import Anchors
from pagebinder.plan.prepare.visible_text import VisibleText

# Elements of our own, so that the author's rules for `nav`, `li` or `span` leave them alone.
# The numbers hang in a column of fixed width: filling them in moves nothing.
# The dots are one underlined space: WeasyPrint would draw a dotted border dot by dot.
CONTENTS_CSS = """
pb-toc { display: block; text-align: start; text-indent: 0; line-height: 1.35 }
pb-toc.pb-toc-first { break-after: page }
pb-toc-title { display: block; margin: 0 0 .9em; font-size: 1.8em; font-weight: bold; break-after: avoid }
a.pb-toc-entry.pb-toc-entry {
  display: block; position: relative; margin: .18em 0 0; padding: 0; padding-inline-end: 3em; border: 0;
  color: inherit; background: none; text-decoration: none; break-inside: avoid;
}
a.pb-toc-entry.pb-toc-entry::before, a.pb-toc-entry.pb-toc-entry::after { content: none }
a.pb-toc-entry.pb-toc-1 { margin-top: .75em; font-weight: bold }
a.pb-toc-entry.pb-toc-2 { margin-inline-start: 1.2em }
a.pb-toc-entry.pb-toc-3 { margin-inline-start: 2.4em }
a.pb-toc-entry.pb-toc-4 { margin-inline-start: 3.6em }
a.pb-toc-entry.pb-toc-5 { margin-inline-start: 4.8em }
a.pb-toc-entry.pb-toc-6 { margin-inline-start: 6em }
pb-toc-text { display: block; position: relative; overflow: hidden }
pb-toc-text::after {
  content: "\\a0"; position: absolute; margin-inline-start: .5em; letter-spacing: 100em;
  text-decoration: underline dotted #777 1px; text-underline-offset: -1px;
}
pb-toc-page { position: absolute; bottom: 0; inset-inline-end: 0; font-variant-numeric: tabular-nums }
"""


def own_entries(
    tree: LexborHTMLParser, depth: int, cascade: Cascade, anchors: Anchors, visible: VisibleText
) -> list[Entry]:
    """Lists the document's headings, and gives each an id."""
    return [
        Entry(int((node.tag or "")[1]), text, anchors.name(node))
        for node in tree.css(f":is({','.join(f'h{level + 1}' for level in range(depth))})")
        if (text := visible.of(node))
        and cascade.is_shown(node)
        and not any("data-toc" in e.attrs or cascade.is_running(e) for e in lineage(node))
    ]


def insert_contents(tree: LexborHTMLParser, title: str, entries: list[Entry]) -> None:
    contents = tree.create_node("pb-toc")
    levels = sorted({entry.level for entry in entries})
    targets = [str(entry.target) for entry in entries]
    lines = "".join(
        f'<a class="pb-toc-entry pb-toc-{levels.index(entry.level) + 1}" href="{_href(target)}">'
        f"<pb-toc-text>{escape(entry.label)}</pb-toc-text><pb-toc-page></pb-toc-page></a>"
        for entry, target in zip(entries, targets, strict=True)
    )
    contents.inner_html = (f"<pb-toc-title>{escape(title)}</pb-toc-title>" if title else "") + lines
    for number, target in zip(contents.css("pb-toc-page"), targets, strict=True):
        number.insert_child(page_reference(target))
    if (slot := tree.css_first("[data-toc]")) is not None:
        slot.insert_child(contents)
    elif tree.body is not None and (first := tree.body.first_child) is not None:
        contents.attrs["class"] = "pb-toc-first"
        first.insert_before(contents)


def _href(target: str) -> str:
    return target if target.startswith(MEMBER_ADDRESS) else f"#{quote(target)}"
