"""Makes the finished PDF from a complete chain of windows."""

from collections.abc import Callable, Mapping
from functools import partial
from math import ceil
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec.structs import replace

from pagebinder.assemble import margins, navigation, watermark
from pagebinder.assemble.attachments import attach
from pagebinder.assemble.join import Arrival, Binder
from pagebinder.assemble.links import Links
from pagebinder.assemble.metadata import describe
from pagebinder.assemble.numbering import Destination, Numbering
from pagebinder.assemble.output import Output
from pagebinder.assemble.passwords import passwords
from pagebinder.assemble.standards import Standard
from pagebinder.engines import open_engine
from pagebinder.engines.base import Notice, Options
from pagebinder.errors import ConversionError, Reason
from pagebinder.plan.flow import fill
from pagebinder.plan.plan import Plan
from pagebinder.plan.schedule import Placed
from pagebinder.source.assets import Assets
from pagebinder.status import Result
from pagebinder.steps import Secret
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
    secrets: Mapping[str, Secret],
    target: Path,
) -> tuple[Result, list[Notice]]:
    finishing = plan.finishing
    notices: list[Notice] = []
    with TemporaryDirectory(prefix="pagebinder-") as scratch, target.open("wb") as file:
        # The workers draw the layers while this process joins the pages.
        layers = []
        for batch in margins.batches(plan.margins, numbering, _batch_size(numbering)) if plan.margins else ():
            path = Path(scratch, f"{batch.pages.start}.pdf")
            html = fill(batch.html, references, plan.blank)
            drawn = workers.submit(draw_margins, html, len(batch.pages), plan.options, assets, path)
            layers.append((path, batch.pages, drawn))
        strip, language = Path(scratch, "watermark.pdf"), finishing.description.language
        if finishing.watermark:
            lettering = workers.submit(
                watermark.draw, finishing.watermark, language, plan.options, assets, strip
            )

        output = Output(file)
        if finishing.secret:
            output.encrypt(*passwords(finishing.secret, secrets), algorithm="AES-256")
        binder = Binder(output, Links(plan.options.base_url, places))
        standard = Standard(finishing.variant) if finishing.variant else None
        fonts = None
        if len(chain) > 1:
            # Imports fontTools, which one window has no use for.
            from pagebinder.assemble.fonts.pool import FontPool

            fonts = FontPool(output, plan.options.engine)
            binder.inspectors.append(fonts.take)
        _join(binder, plan, chain, standard)
        navigation.add_destinations(binder, places)
        navigation.add_outline(binder, numbering)
        navigation.add_labels(binder, numbering)
        attach(output, finishing.attachments, assets)

        for path, pages, drawn in layers:
            first, found = workers.result(drawn)
            for layer in binder.add_margins(path, first, pages):
                if standard:
                    standard.check_content(layer.content, "the page margins")
            notices += found
        if finishing.watermark:
            width, found = workers.result(lettering)
            watermark.stamp(binder, strip, width)
            notices += found
        binder.close_pages()
        if fonts:
            fonts.store()
        if standard:
            standard.check_notices(notices)
            standard.finish(output)
        size, digest = output.finish(describe(output, finishing.description, finishing.variant))
    return Result(pages=len(numbering.pages), bytes=size, sha256=digest), notices


def draw_margins(
    html: str, count: int, options: Options, assets: Path, path: Path
) -> tuple[int, list[Notice]]:
    plain = replace(options, restore_script=None, tagged=False)
    draft = open_engine(options.engine).lay_out(html, plain, Assets.load(assets))
    if len(draft.layout.pages) != count + 1:
        draft.finish()
        message = (
            "the document's CSS keeps its page margins from being drawn apart: set chunking.enabled to false"
        )
        raise ConversionError(Reason.RENDER_FAILED, message)
    return draft.save(path, range(1, count + 1)), draft.finish()


def _join(binder: Binder, plan: Plan, chain: list[Placed], standard: Standard | None) -> None:
    flow, finishing = plan.flow, plan.finishing
    structure = None
    if plan.options.tagged:
        from pagebinder.assemble.tags.tree import Structure

        is_strict = finishing.variant == "PDF/UA-1"
        structure = Structure(binder.output, finishing.description.language, is_strict=is_strict)
    if standard:
        standard.check_notices(notice for placed in chain for notice in placed.window.notices)
        binder.inspectors.append(standard.inspect)
    for placed in chain:
        window, path = placed.window, placed.folder / placed.window.file
        steps: list[Callable[[Arrival], None]] = [standard.check_pages] if standard else []
        if structure:
            cut_through = flow.chain(flow.blocks[placed.end].parent) if placed is not chain[-1] else []
            steps.append(
                partial(structure.add, path=path, open_at_end=[flow.containers[n] for n in cut_through])
            )
        binder.add_pages(path, range(window.first_in_file, window.first_in_file + len(window.pages)), steps)
    if structure:
        structure.finish()


def _batch_size(numbering: Numbering) -> int:
    total = len(numbering.pages)
    # Not by the number of workers, so that the same input gives the same bytes on any machine.
    count = 1 if total < 2 * _FEWEST_MARGIN_PAGES else 2 * ceil(total / _MOST_MARGIN_PAGES / 2)
    return ceil(total / count)
