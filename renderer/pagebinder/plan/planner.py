"""Decides whether a document is cut, and makes its plan."""

from datetime import date
from typing import NamedTuple

from pagebinder import css
from pagebinder.contract.spec import ConversionSpec
from pagebinder.css import geometry, page_rules
from pagebinder.css.names import shaping_names
from pagebinder.engines.traits import Traits
from pagebinder.exchange.book import Entry
from pagebinder.exchange.finishing import Description
from pagebinder.exchange.layout import Fit, Options
from pagebinder.exchange.plan import Plan
from pagebinder.exchange.task import WindowSize
from pagebinder.network import urls
from pagebinder.plan import build, doubts, fitting
from pagebinder.plan.boundaries import MOST_RESTARTS, choose_boundaries, chunk_limit, thin_out_restarts
from pagebinder.plan.environment import fingerprint, stamp_images
from pagebinder.plan.prepare.document import Document, prepare
from pagebinder.plan.prepare.finishing import describe, prepare_tags
from pagebinder.plan.prepare.paper_sheets import with_paper_sheets
from pagebinder.plan.prepare.styles import read_styles
from pagebinder.plan.prepare.surroundings import ALONE, Surroundings
from pagebinder.plan.probe import Probe
from pagebinder.plan.survey import Survey
from pagebinder.source.bundle import Bundle
from pagebinder.workers.pool import Workers

_LONG_DOCUMENT_PAGES = 1500
# Cutting a document little longer than a window costs more than it saves.
_LONGEST_WHOLE_WINDOWS = 1.25


class Planned(NamedTuple):
    plan: Plan
    # By table that may be cut: its blocks.
    rows: dict[int, list[int]]
    # The names in the CSS that may change a size, if a table is to be measured.
    shaping: dict[str, int]
    description: Description
    entries: list[Entry]


def make_plan(
    bundle: Bundle, spec: ConversionSpec, today: date, workers: Workers, around: Surroundings = ALONE
) -> Planned:
    probe = Probe(workers, page_options(bundle, spec), bundle.assets.folder)
    styles = read_styles(bundle, spec, today, probe, around)
    fits = spec.page.overflow == "Fit"
    if fits:
        fitting.unfold_markup(bundle.tree, styles)
        styles = with_paper_sheets(bundle.tree, styles, spec)
        probe.use_page((styles.geometry.width, styles.geometry.height), styles.geometry.margins)
    document = prepare(bundle, spec, styles, around)
    if fits:
        fitting.settle_before_cutting(document)
    description = describe(document)
    prepare_tags(document, spec.pdf, description.language or around.language)
    rules = css.join(page_rules.applying(document.sheets, document.medium))
    chunking = spec.chunking
    survey = build.survey(document, chunking, is_tagged=spec.pdf.is_tagged)
    weight = build.rough_weight(document, survey)
    window_size = WindowSize(
        chunking.pages or _default_window(bundle.engine, weight, survey), bool(chunking.pages)
    )
    is_long = chunking.enabled and weight > (chunking.pages or _longest_whole(bundle.engine, survey))
    obstacle = _obstacle(bundle, document) if is_long else ""
    is_whole = not is_long or bool(obstacle)
    if not is_whole:
        doubts.bar_doubtful(document, survey)
    environment = ""
    if spec.parts or not is_whole:
        environment = fingerprint(bundle.engine, bundle.assets, stamp_images(document, bundle.assets))
    built = (
        build.whole_flow(document, is_part=bool(spec.parts))
        if is_whole
        else build.cut_flow(document, survey, chunking, window_size.pages)
    )
    if thin_out_restarts(built.flow):
        reason = f"seams: PageBreak adds at most {MOST_RESTARTS} breaks inside columns, flex and grid"
        built.notes.append(build.kept_whole(reason))
    limit = chunk_limit(built.flow.running_weights()[-1], window_size.pages)
    fit = fitting.fit_options(document, survey, mends=fits, is_whole=is_whole)
    plan = Plan(
        options=_options(document, bundle, spec, fit),
        engine_reason=bundle.engine_reason,
        window_size=window_size,
        environment=environment,
        flow=built.flow,
        is_whole=is_whole,
        weight=weight,
        boundaries=choose_boundaries(built.flow, limit),
        chunk_limit=limit,
        # Most of a document's page numbers have as many digits as its middle page.
        unknown_number="0" * len(str(int(weight / 2) + 1)),
        page_rules=rules,
        counter_styles=document.counter_styles,
        margins=built.margins,
        backdrop=built.backdrop,
        warnings=bundle.warnings + document.warnings,
        notes=[build.kept_whole(obstacle)] if obstacle else built.notes,
    )
    has_long_table = any(container.is_sampled for container in built.flow.containers)
    shaping = shaping_names(document.sheets) if has_long_table else {}
    return Planned(plan, built.rows, shaping, description, document.entries)


def _obstacle(bundle: Bundle, document: Document) -> str:
    """Says why the document cannot be cut at all, or nothing."""
    return bundle.whole_because or build.page_obstacle(document) or doubts.whole_because(document)


def _default_window(engine: Traits, weight: float, survey: Survey) -> float:
    if weight <= _LONG_DOCUMENT_PAGES:
        return engine.windows.usual
    is_mostly_rows = 2 * sum(map(len, survey.rows.values())) > len(survey.blocks)
    return engine.windows.in_long_table if is_mostly_rows else engine.windows.in_long_document


def _longest_whole(engine: Traits, survey: Survey) -> float:
    """The weight up to which a document is not cut."""
    if any(block.forced for block in survey.blocks):
        return engine.windows.usual * _LONGEST_WHOLE_WINDOWS
    return engine.windows.longest_whole_unbroken


def page_options(bundle: Bundle, spec: ConversionSpec, base_url: str = urls.LOCAL_ORIGIN) -> Options:
    """Describes the spec's page, whatever the document's own is."""
    medium = geometry.medium_for(bundle.engine, spec)
    page = geometry.measure(geometry.impose([], spec.page), medium)
    return Options(
        bundle.engine.name,
        base_url,
        medium.type,
        (page.width, page.height),
        page.margins,
        spec.browser.locale if spec.browser else None,
        asset_index=bundle.assets.index,
    )


def _options(document: Document, bundle: Bundle, spec: ConversionSpec, fit: Fit) -> Options:
    page = document.geometry
    return Options(
        bundle.engine.name,
        document.base_url,
        document.medium.type,
        (page.width, page.height),
        page.margins,
        spec.browser.locale if spec.browser else None,
        bundle.restore_script,
        spec.pdf.is_tagged,
        fit,
        bundle.assets.index,
    )
