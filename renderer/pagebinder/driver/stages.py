"""The plan and merge stages, functions from stored inputs to stored outputs. See steps.py for their order.

Where the driver gives no `workers`, a stage starts its own. Whatever goes wrong, it raises a ConversionError.
"""

import gc
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext
from pathlib import Path

from pagebinder.contract.margin_texts import refuse_misspellings
from pagebinder.contract.passwords import passwords
from pagebinder.contract.settings import Settings
from pagebinder.contract.steps import Outcome, Request, Secret
from pagebinder.driver.failures import explaining
from pagebinder.exchange import progress
from pagebinder.exchange.book import PLAN_FILE, Book
from pagebinder.exchange.findings import Findings
from pagebinder.exchange.storage import load, save
from pagebinder.merge.rounds import FINDINGS_FILE, Round
from pagebinder.plan.book.whole import plan_book
from pagebinder.source.gather import Gatherer, gathering
from pagebinder.workers.pool import Workers


def plan(
    request: Request,
    out: Path,
    *,
    cores: int,
    workers: Workers | None = None,
    settings: Settings | None = None,
    gatherer: Gatherer | None = None,
) -> Outcome:
    """Plans a request. Where the driver gives a `gatherer`, that is for `out` and has the source open."""
    # These fail before any work is done.
    refuse_misspellings(request.spec)
    if (encryption := request.spec.pdf.encryption) and encryption.secret_ref:
        passwords(encryption.secret_ref.name, request.secrets)
    # The driver's workers will render the chunks too. A Job needs its memory for a large tree.
    chunk_workers = cores if workers else 0
    with _working(workers, cores, out) as workers:
        settings = settings or Settings.from_environment()
        with nullcontext(gatherer) if gatherer else gathering(request, settings, out) as gatherer:
            if request.spec.each:
                from pagebinder.batch.planning import BatchPlanner

                # It makes and drops something for each record.
                gc.enable()
                return BatchPlanner(request, gatherer, workers, out).plan(request.earlier_chunks)
            book, findings = plan_book(request, gatherer, workers, chunk_workers)
        outcome = Round(book, findings, out, out, workers, request.secrets).run({}, None)
        if outcome.result is None:
            save(out / PLAN_FILE, book)
        return outcome


def merge(
    *,
    plan: Path,
    previous: Path,
    chunks: Mapping[str, Path],
    out: Path,
    secrets: Mapping[str, Secret],
    cores: int,
    workers: Workers | None = None,
) -> Outcome:
    with _working(workers, cores, out) as workers:
        if not (plan / PLAN_FILE).exists():
            from pagebinder.batch.collecting import collect

            return collect(plan, chunks, out, secrets)
        progress.tell("checking the cuts")
        book = load(plan / PLAN_FILE, Book)
        findings = load(previous / FINDINGS_FILE, list[Findings])
        return Round(book, findings, plan, out, workers, secrets).run(chunks, previous)


@contextmanager
def _working(workers: Workers | None, cores: int, out: Path) -> Iterator[Workers]:
    # A driver's folders are all below its workers', which are gone by the time that the user looks.
    folder = workers.scratch.parent if workers else out
    with explaining(folder), nullcontext(workers) if workers else Workers(cores) as running:
        # These stages build millions of lasting objects, which the collector would scan again and again.
        gc.disable()
        try:
            yield running
        finally:
            gc.enable()
