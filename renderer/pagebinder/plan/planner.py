"""Decides whether a document is cut, and makes its plan."""

from datetime import date

from pagebinder import css
from pagebinder.contract.engine_name import EngineName
from pagebinder.contract.spec import ConversionSpec
from pagebinder.css import page_rules
from pagebinder.exchange.layout import Options
from pagebinder.exchange.plan import Plan
from pagebinder.exchange.task import Sizing
from pagebinder.plan import build
from pagebinder.plan.boundaries import choose_boundaries, chunk_limit
from pagebinder.plan.environment import fingerprint, stamp_images
from pagebinder.plan.prepare.document import Document, prepare
from pagebinder.plan.prepare.finishing import plan_finishing
from pagebinder.plan.survey import Survey
from pagebinder.source.bundle import Bundle

# In pages of prose. The overlap at a cut is then a few percent.
_WINDOW = {"WeasyPrint": 60, "Chromium": 120}


def make_plan(bundle: Bundle, spec: ConversionSpec, today: date) -> tuple[Plan, dict[int, list[int]]]:
    """Also gives, by table, the rows that may set its column widths."""
    document = prepare(bundle, spec, today)
    finishing = plan_finishing(document, spec.pdf, bundle.attachments)
    rules = css.join(page_rules.applying(document.sheets, document.medium))
    chunking = spec.chunking
    survey = build.survey(document, chunking)
    weight = build.rough_weight(document, survey)
    sizing = Sizing(chunking.pages or _default_window(bundle.engine, weight, survey), bool(chunking.pages))
    is_long = chunking.enabled and weight > (chunking.pages or _longest_whole(bundle.engine, survey))
    obstacle = bundle.whole_because or build.page_obstacle(document) if is_long else ""
    is_whole = not is_long or bool(obstacle)
    environment = (
        "" if is_whole else fingerprint(bundle.engine, bundle.assets, stamp_images(document, bundle.assets))
    )
    built = (
        build.whole_flow(document) if is_whole else build.cut_flow(document, survey, chunking, sizing.window)
    )
    limit = chunk_limit(built.flow.running_weights()[-1], sizing.window)
    plan = Plan(
        options=_options(document, bundle, spec),
        sizing=sizing,
        environment=environment,
        flow=built.flow,
        is_whole=is_whole,
        boundaries=choose_boundaries(built.flow, limit),
        chunk_limit=limit,
        # Most of a document's page numbers have as many digits as its middle page.
        blank="0" * len(str(int(weight / 2) + 1)),
        page_rules=rules,
        counter_styles=document.counter_styles,
        margins=built.margins,
        finishing=finishing,
        fail_on=list(spec.fail_on),
        warnings=bundle.warnings + document.warnings,
        notes=[build.kept_whole(obstacle)] if obstacle else built.notes,
    )
    return plan, built.witnesses


def _default_window(engine: EngineName, weight: float, survey: Survey) -> float:
    """Each window costs Chromium a tenth of a second, which adds up in a very long document."""
    if engine != "Chromium" or weight <= 1500:
        return _WINDOW[engine]
    # Its memory for a table grows with the square of the rows.
    is_mostly_rows = 2 * sum(map(len, survey.rows.values())) > len(survey.blocks)
    return 180 if is_mostly_rows else 300


def _longest_whole(engine: EngineName, survey: Survey) -> float:
    """Cutting a document little longer than a window costs more than it saves."""
    # Without forced breaks, Chromium gains only memory from a cut.
    is_serial = engine == "Chromium" and not any(block.forced for block in survey.blocks)
    return _WINDOW[engine] * (3 if is_serial else 1.25)


def _options(document: Document, bundle: Bundle, spec: ConversionSpec) -> Options:
    page = document.geometry
    return Options(
        bundle.engine,
        document.base_url,
        document.medium.type,
        (page.width, page.height),
        page.margins,
        spec.browser.locale if spec.browser else None,
        bundle.restore_script,
        spec.pdf.is_tagged,
    )
