"""Reads all the stylesheets that apply: the document's, those that the spec compiles to, and `spec.css`."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date

from pagebinder.contract.errors import Problem
from pagebinder.contract.spec import ConversionSpec
from pagebinder.css import Sheet, dialects, geometry, page_lengths, page_rules
from pagebinder.css.conditions import Medium
from pagebinder.css.stylesheets import disable_originals
from pagebinder.plan.prepare import margin_text
from pagebinder.plan.prepare.contents import CONTENTS_CSS
from pagebinder.plan.prepare.surroundings import Surroundings
from pagebinder.plan.probe import Probe
from pagebinder.source import markup
from pagebinder.source.bundle import Bundle


@dataclass
class Styles:
    sheets: list[Sheet]
    medium: Medium
    geometry: geometry.Geometry
    title: str
    warnings: list[Problem]


def read_styles(
    bundle: Bundle, spec: ConversionSpec, today: date, probe: Probe, around: Surroundings
) -> Styles:
    """Takes the stylesheets out of the document, and imposes the spec's page on them."""
    tree, engine = bundle.tree, bundle.engine
    title = spec.pdf.metadata.title or markup.title(tree)
    margin_rules = margin_text.margin_rules(spec, title, today)

    reader = bundle.sheet_reader(knows_only_media_types=not engine.has_media_features)
    sheets = reader.read_document(tree)
    sheets += reader.read_text((CONTENTS_CSS if spec.toc and around.contents else "") + margin_rules)
    sheets += reader.read_text(spec.css or "")
    disable_originals(tree)
    medium = replace(geometry.medium_for(engine, spec), ask=probe.ask)
    sheets = dialects.adapt(tree, [page_rules.normalise(sheet, medium) for sheet in sheets], medium)
    medium = page_lengths.inherit_from_root(tree, sheets, medium)
    sheets = geometry.impose(sheets, spec.page, medium.font_size)
    if around.rooms and not spec.page.margin:
        sheets += reader.read_text("".join(_wider_margins(sheets, medium, around.rooms)))
    page = geometry.measure(sheets, medium)
    medium = geometry.on_page(medium, page)
    probe.use_page((page.width, page.height), page.margins)
    if engine.stretches_backgrounds_across_pages and page_rules.has_page_image(sheets, medium):
        # A page's background is fitted to the root element, which would be as tall as all the pages.
        sheets = [*reader.read_text("html{height:100%}"), *sheets]
    warnings = [problem for groups, problem in reader.missing if all(map(medium.applies, groups))]
    return Styles(sheets, medium, page, title, warnings)


def _wider_margins(sheets: list[Sheet], medium: Medium, rooms: dict[str, float]) -> Iterator[str]:
    """Writes the rules that make room for a tall header or footer. A page that is all picture stays so."""
    for selector in dict.fromkeys(rule.selector for rule in page_rules.applying(sheets, medium)):
        top, _, bottom, _ = geometry.measure(sheets, medium, selector).margins
        for edge, margin in (("top", top), ("bottom", bottom)):
            if margin < rooms.get(edge, 0) and (margin or not selector):
                yield f"@page {selector}{{margin-{edge}:{rooms[edge]}px}}"
