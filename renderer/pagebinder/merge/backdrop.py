"""Draws the backgrounds of `html` and `body` on empty pages, and lays them under the document's."""

from pathlib import Path

from pagebinder import css
from pagebinder.exchange.attributes import BACKDROP
from pagebinder.exchange.markup import INERT_CSS, OUTRANK, filler, forced, start_tag
from pagebinder.exchange.plan import BackdropSource
from pagebinder.merge.chain import Placed
from pagebinder.merge.join import Binder
from pagebinder.merge.layers import read_layer
from pagebinder.merge.numbering import NumberedPage

_ROOTS = f":is(html,body,#pb-none){OUTRANK}"
_ONLY_BACKGROUNDS = forced("border-color:transparent;outline:0;box-shadow:none;columns:auto;page:auto")
_CSS = (
    f"{INERT_CSS}{_ROOTS}{{{_ONLY_BACKGROUNDS}}}{_ROOTS}::before,{_ROOTS}::after{{content:none!important}}"
    f"{_ROOTS}:not([{BACKDROP}]){{background:none!important}}"
)
_CLEAR_PAGE = forced("border-color:transparent;marks:none")


def backdrop_html(source: BackdropSource, chain: list[Placed], numbered: list[NumberedPage]) -> str:
    """Writes a document whose `html` and `body` cover the same pages as the real ones, to the same point."""
    first, last = chain[0].window.body, chain[-1].window.body
    names: dict[str, str] = {}
    pages = []
    for index, page in enumerate(numbered):
        kept = css.join(d for d in page.rule.declarations if not d.name.startswith("counter-"))
        name = names.setdefault(f"{{{kept}{_CLEAR_PAGE}}}", f"p{len(names)}")
        height = last.end if index == len(numbered) - 1 else 1
        pages.append(filler(f"page:{name};height:{height}px;{'break-before:page' if index else ''}"))
    rules = css.style_elements([[_CSS, *(f"@page {name}{rule}" for rule, name in names.items())]])
    gaps = forced(f"display:block;margin-top:{first.gap_above}px;margin-bottom:{last.gap_below}px")
    root = start_tag("html", {**source.root, "style": first.root_style})
    body = start_tag("body", {**source.body, "style": f"{first.style};{gaps}"})
    return f"{source.doctype}{root}<head>{source.head}{rules}</head>{body}{''.join(pages)}"


def lay_under(binder: Binder, path: Path, span: range) -> None:
    with binder.open(path) as engine_pdf:
        for output_page, page in zip(
            binder.output_pages[span.start : span.stop], engine_pdf.pages, strict=False
        ):
            binder.underlay(output_page, read_layer(engine_pdf, page, "B"))
