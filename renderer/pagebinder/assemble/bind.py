"""Makes the finished PDF from a complete chain of windows."""

from math import ceil
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec.structs import replace

from pagebinder.assemble import margins, navigation
from pagebinder.assemble.join import Binder
from pagebinder.assemble.links import Links
from pagebinder.assemble.numbering import Destination, Numbering
from pagebinder.assemble.output import Output
from pagebinder.engines import open_engine
from pagebinder.engines.base import Notice, Options
from pagebinder.errors import ConversionError, Reason
from pagebinder.plan.flow import fill
from pagebinder.plan.plan import Plan
from pagebinder.plan.schedule import Placed
from pagebinder.source.assets import Assets
from pagebinder.status import Result
from pagebinder.workers import Workers

# Bounds the memory that drawing margins takes.
_MOST_MARGIN_PAGES = 500
_FEWEST_MARGIN_PAGES = 50


def bind(
    plan: Plan,
    chain: list[Placed],
    numbering: Numbering,
    places: dict[str, Destination],
    *,
    references: dict[str, str],
    assets: Path,
    workers: Workers,
    target: Path,
) -> tuple[Result, list[Notice]]:
    notices: list[Notice] = []
    with TemporaryDirectory(prefix="pagebinder-") as scratch, target.open("wb") as file:
        layers = []
        for batch in margins.batches(plan.margins, numbering, _batch_size(numbering)) if plan.margins else ():
            path = Path(scratch, f"{batch.pages.start}.pdf")
            html = fill(batch.html, references, plan.blank)
            drawn = workers.submit(draw_margins, html, len(batch.pages), plan.options, assets, path)
            layers.append((path, batch.pages, drawn))
        output = Output(file)
        fonts = None
        if len(chain) > 1:
            # Imports fontTools, which one window has no use for.
            from pagebinder.assemble.fonts.pool import FontPool

            fonts = FontPool(output, plan.options.engine)
        binder = Binder(output, Links(plan.options.base_url, places), [fonts.take] if fonts else [])
        for placed in chain:
            window = placed.window
            pages = range(window.first_in_file, window.first_in_file + len(window.pages))
            binder.add_pages(placed.folder / window.file, pages)
        navigation.add_destinations(binder, places)
        navigation.add_outline(binder, numbering)
        navigation.add_labels(binder, numbering)
        for path, pages, drawn in layers:
            first, found = workers.result(drawn)
            binder.add_margins(path, first, pages)
            notices += found
        binder.close_pages()
        if fonts:
            fonts.store()
        if plan.language:
            output.catalog["/Lang"] = plan.language
        size, digest = output.finish(
            {"/Producer": "pagebinder"} | ({"/Title": plan.title} if plan.title else {})
        )
    return Result(pages=len(numbering.pages), bytes=size, sha256=digest), notices


def draw_margins(
    html: str, count: int, options: Options, assets: Path, path: Path
) -> tuple[int, list[Notice]]:
    draft = open_engine(options.engine).lay_out(
        html, replace(options, restore_script=None), Assets.load(assets)
    )
    if len(draft.layout.pages) != count + 1:
        draft.finish()
        message = (
            "the document's CSS keeps its page margins from being drawn apart: set chunking.enabled to false"
        )
        raise ConversionError(Reason.RENDER_FAILED, message)
    return draft.save(path, range(1, count + 1)), draft.finish()


def _batch_size(numbering: Numbering) -> int:
    total = len(numbering.pages)
    # Not by the number of workers, so that the same input gives the same bytes on any machine.
    count = 1 if total < 2 * _FEWEST_MARGIN_PAGES else 2 * ceil(total / _MOST_MARGIN_PAGES / 2)
    return ceil(total / count)
