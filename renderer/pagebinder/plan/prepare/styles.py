"""Reads all the stylesheets that apply: the document's, those that the spec compiles to, and `spec.css`."""

from dataclasses import dataclass, replace
from datetime import date
from urllib.parse import urldefrag

from selectolax.lexbor import LexborHTMLParser

from pagebinder.contract.errors import Problem
from pagebinder.contract.spec import ConversionSpec
from pagebinder.css import Sheet, dialects, geometry, page_lengths, page_rules
from pagebinder.css.conditions import Medium
from pagebinder.css.stylesheets import SheetReader, disable_originals
from pagebinder.plan.prepare import margin_text
from pagebinder.plan.prepare.contents import CONTENTS_CSS
from pagebinder.plan.probe import Probe
from pagebinder.source.bundle import Bundle


@dataclass
class Styles:
    sheets: list[Sheet]
    medium: Medium
    geometry: geometry.Geometry
    # The document's title, and the `@page` rules that `header` and `footer` became.
    title: str
    margin_rules: str
    warnings: list[Problem]


def read_styles(bundle: Bundle, spec: ConversionSpec, today: date, probe: Probe) -> Styles:
    """Takes the stylesheets out of the document, and imposes the spec's page on them."""
    tree, engine = bundle.tree, bundle.engine
    title = spec.pdf.metadata.title or _title(tree)
    margin_rules = margin_text.margin_rules(spec, title, today)

    base_url = urldefrag(bundle.base_url).url
    reader = SheetReader(bundle.assets, base_url, knows_only_media_types=not engine.has_media_features)
    sheets = reader.read_document(tree)
    sheets += reader.read_text((CONTENTS_CSS if spec.toc else "") + margin_rules)
    sheets += reader.read_text(spec.css or "")
    disable_originals(tree)
    medium = replace(geometry.medium_for(engine, spec), ask=probe.ask)
    sheets = dialects.adapt(tree, [page_rules.normalise(sheet, medium) for sheet in sheets], medium)
    medium = page_lengths.inherit_from_root(tree, sheets, medium)
    sheets = geometry.impose(sheets, spec.page, medium.font_size)
    page = geometry.measure(sheets, medium)
    medium = geometry.on_page(medium, page)
    probe.use_page((page.width, page.height), page.margins)
    if engine.stretches_backgrounds_across_pages and page_rules.has_page_image(sheets, medium):
        # A page's background is fitted to the root element, which would be as tall as all the pages.
        sheets = [*reader.read_text("html{height:100%}"), *sheets]
    warnings = [problem for groups, problem in reader.missing if all(map(medium.applies, groups))]
    return Styles(sheets, medium, page, title, margin_rules, warnings)


def _title(tree: LexborHTMLParser) -> str:
    titles = (tree.css_first(selector) for selector in ("title:not(svg *)", "h1"))
    return next(filter(None, (" ".join(node.text().split()) for node in titles if node is not None)), "")
