"""Plans the whole PDF: one document, or a book of parts."""

import gc
from contextlib import closing

from pagebinder.contract.engine_name import EngineChoice
from pagebinder.contract.steps import Request
from pagebinder.exchange import progress
from pagebinder.exchange.book import Book, Member
from pagebinder.exchange.findings import Findings
from pagebinder.plan.book.bands import Bands
from pagebinder.plan.planner import make_plan
from pagebinder.plan.prepare.finishing import plan_finishing
from pagebinder.plan.prepare.surroundings import Surroundings
from pagebinder.plan.row_measuring import measure_tables
from pagebinder.source import markup
from pagebinder.source.gather import Gatherer
from pagebinder.workers.pool import Workers

# So much HTML will be cut into chunks.
_SURELY_CUT_BYTES = 1_500_000


def plan_book(
    request: Request, gatherer: Gatherer, workers: Workers, chunk_workers: int
) -> tuple[Book, list[Findings]]:
    """Returns the book, and what the first round starts from for each of its members.

    `chunk_workers` of the workers will render the chunks too, and so may start their engines early.
    """
    progress.tell("reading the document")
    # Most conversions have no use for the imports below.
    if request.spec.data:
        from pagebinder.data.filling import filled_request

        request = filled_request(request, gatherer.loader, workers)
    if not request.spec.parts:
        return _plan_lone(request, gatherer, workers, chunk_workers)
    from pagebinder.plan.book.parts import PartsPlanner

    with closing(gatherer.loader.for_strangers()) as strangers:
        return PartsPlanner(request, gatherer, strangers, workers, chunk_workers).plan()


def _plan_lone(
    request: Request, gatherer: Gatherer, workers: Workers, chunk_workers: int
) -> tuple[Book, list[Findings]]:
    spec = request.spec
    bundle = gatherer.lone(request)
    is_large = len(bundle.tree.raw_html) > _SURELY_CUT_BYTES
    workers.warm_up(bundle.engine.name, chunk_workers if is_large else 1)
    progress.tell("choosing the cuts")
    title = spec.pdf.metadata.title or markup.title(bundle.tree)
    engine: EngineChoice = bundle.engine.name if bundle.engine.runs_scripts else spec.engine
    bands = Bands(gatherer, workers, bundle.base_url, title, request.today, engine)
    placed = bands.place(spec)
    planned = make_plan(bundle, spec, request.today, workers, Surroundings(rooms=placed.rooms))
    plan, finishing = planned.plan, plan_finishing(planned.description, spec.pdf, bundle.attachments)
    # The tree is the largest thing that this process ever holds.
    del bundle
    if not plan.is_whole:
        workers.warm_up(plan.options.engine, chunk_workers)
        gc.collect()
    progress.tell("preparing the chunks")
    member = Member("", 0, [], plan, bands=placed.bands)
    book = Book(
        [member],
        bands.planned,
        plan.options,
        plan.engine_reason,
        finishing,
        list(spec.fail_on),
        plan.warnings + bands.warnings,
        has_parts=False,
    )
    return book, [measure_tables(planned, gatherer.folder, workers)]
