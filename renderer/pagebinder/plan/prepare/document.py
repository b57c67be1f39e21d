"""Adds to a gathered document what the spec asks for, and resolves what one window alone could not."""

from dataclasses import dataclass
from functools import cached_property
from urllib.parse import unquote, urldefrag

from selectolax.lexbor import LexborHTMLParser

from pagebinder import css
from pagebinder.contract.errors import Problem, Reason
from pagebinder.contract.margin_texts import prints_chapter
from pagebinder.contract.spec import ConversionSpec
from pagebinder.css import OtherRule, Sheet, geometry, page_rules
from pagebinder.css.cascade import Cascade
from pagebinder.css.conditions import Medium
from pagebinder.css.counters import Counters
from pagebinder.exchange.attributes import IDLE_CELLS, NAMES_PAGE, OUTLINE_LEVEL, SIDED
from pagebinder.exchange.book import Entry
from pagebinder.network.urls import resolve
from pagebinder.plan.prepare import margin_text
from pagebinder.plan.prepare.anchors import Anchors, keep_own_ids
from pagebinder.plan.prepare.blank_pages import sided_elements
from pagebinder.plan.prepare.contents import insert_contents, own_entries
from pagebinder.plan.prepare.generated import Generator
from pagebinder.plan.prepare.leaders import imitate_leaders
from pagebinder.plan.prepare.styles import Styles
from pagebinder.plan.prepare.surroundings import Surroundings
from pagebinder.plan.prepare.visible_text import VisibleText
from pagebinder.source.bundle import Bundle


@dataclass
class Document:
    tree: LexborHTMLParser
    base_url: str
    title: str
    sheets: list[Sheet]
    medium: Medium
    geometry: geometry.Geometry
    cascade: Cascade
    counters: Counters
    counter_styles: str
    warnings: list[Problem]
    # Of all its image files.
    image_bytes: int
    # Whether elements have the `NUMBERED` and the `LEADER` attribute.
    has_numbered_fixtures: bool
    has_imitated_leaders: bool
    # Its own lines of the contents.
    entries: list[Entry]

    @cached_property
    def has_mixed_widths(self) -> bool:
        return geometry.has_mixed_widths(self.sheets, self.medium)

    @cached_property
    def has_uneven_sides(self) -> bool:
        return geometry.has_uneven_sides(self.sheets, self.medium)


def prepare(bundle: Bundle, spec: ConversionSpec, styles: Styles, around: Surroundings) -> Document:
    tree, engine = bundle.tree, bundle.engine
    base_url = urldefrag(bundle.base_url).url
    sheets, medium = styles.sheets, styles.medium
    if engine.ranks_page_rules_by_sheet:
        sheets = page_rules.gather(sheets)
    keep_own_ids(tree, sheets)
    anchors = Anchors(tree, sheets)
    warnings = styles.warnings + _broken_links(tree, base_url, anchors)
    cascade = Cascade(tree, sheets, medium)
    visible = VisibleText(tree, sheets, medium, cascade)
    entries = own_entries(tree, spec.toc.depth, cascade, anchors, visible) if spec.toc else []
    if spec.toc and around.contents and (listed := around.contents(entries)):
        insert_contents(tree, spec.toc.title, listed)
        cascade = Cascade(tree, sheets, medium)
    if around.prints_chapter or prints_chapter(spec):
        margin_text.mark_chapters(tree, cascade, around.chapter_tags)

    counters = Counters(tree, cascade)
    at_rules = (rule for sheet in sheets for rule in css.walk(sheet, medium.applies))
    counter_styles = css.join(
        r for r in at_rules if isinstance(r, OtherRule) and r.keyword == "counter-style"
    )
    generator = Generator(
        tree, base_url, cascade, counters, anchors, visible, counter_styles, around.addresses
    )
    generator.rewrite_references(sheets)
    has_imitated_leaders = not engine.has_leaders and imitate_leaders(tree, sheets)
    if engine.has_string_set:
        generator.hide_from_strings()
    else:
        generator.attach_strings()
    _flag_for_adapter(cascade)
    if engine.reports_only_flagged_elements and tree.root is not None and anchors.has_idle_cells():
        tree.root.attrs[IDLE_CELLS] = ""
    # Each window is served at the base address instead, so that links to `#name` stay inside the PDF.
    for base in tree.css("base[href]"):
        del base.attrs["href"]
    images = {asset for asset in bundle.assets.found.values() if asset.media_type.startswith("image/")}
    image_bytes = sum(bundle.assets.path(image).stat().st_size for image in images)
    return Document(
        tree,
        base_url,
        styles.title,
        sheets,
        medium,
        styles.geometry,
        cascade,
        counters,
        counter_styles,
        warnings,
        image_bytes,
        generator.has_numbered_fixtures,
        has_imitated_leaders,
        entries,
    )


def _broken_links(tree: LexborHTMLParser, base_url: str, anchors: Anchors) -> list[Problem]:
    problems = []
    # The selector also finds a drawing's `xlink:href`.
    for href in dict.fromkeys(link.attrs.get("href") or "" for link in tree.css('a[href*="#"]')):
        address, _, name = href.strip().partition("#")
        is_internal = not address or resolve(base_url, address) == base_url
        is_found = any(anchors.find(spelling) is not None for spelling in (name, unquote(name)))
        if is_internal and not is_found and name.lower() not in ("", "top"):
            message = f"the link to #{name[:200]} has no target: no element has that id"
            problems.append(Problem(Reason.LINK_BROKEN, message))
    return problems


def _flag_for_adapter(cascade: Cascade) -> None:
    """Tells the engine's adapter which elements to ask about, and what the engine's own CSS would forget."""
    if cascade.engine.reports_only_flagged_elements:
        for node in cascade.having("page"):
            node.attrs[NAMES_PAGE] = ""
    if not cascade.engine.adds_blank_page_for_side:
        for node in sided_elements(cascade):
            node.attrs[SIDED] = ""
    if not cascade.engine.has_bookmark_level:
        for node in cascade.having("bookmark-level"):
            node.attrs[OUTLINE_LEVEL] = cascade.word(node, "bookmark-level")
