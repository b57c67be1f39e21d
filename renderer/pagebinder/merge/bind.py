"""Makes the finished PDF from a complete chain of windows."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from pagebinder.contract.errors import Problem
from pagebinder.contract.passwords import passwords
from pagebinder.contract.status import Result
from pagebinder.contract.steps import Secret
from pagebinder.engines.registry import TRAITS
from pagebinder.exchange import progress
from pagebinder.exchange.plan import Plan
from pagebinder.merge import navigation, watermark
from pagebinder.merge.attachments import attach
from pagebinder.merge.backdrop import backdrop_html, lay_under
from pagebinder.merge.chain import Placed
from pagebinder.merge.join import Binder, PageHook
from pagebinder.merge.links import Links
from pagebinder.merge.margin_drawing import Drawing
from pagebinder.merge.metadata import describe
from pagebinder.merge.numbering import Destination, Numbering
from pagebinder.merge.standards import Standard
from pagebinder.pdf.output import Output
from pagebinder.workers.errands import draw_backdrop
from pagebinder.workers.pool import Workers


def bind(
    plan: Plan,
    chain: list[Placed],
    numbering: Numbering,
    places: dict[str, Destination],
    *,
    margins: list[Drawing],
    assets: Path,
    workers: Workers,
    secrets: Mapping[str, Secret],
    target: Path,
) -> tuple[Result, list[Problem]]:
    finishing = plan.finishing
    warnings: list[Problem] = []
    with TemporaryDirectory(prefix="pagebinder-") as scratch, target.open("wb") as file:
        # The workers draw the layers while this process joins the pages.
        strip, language = Path(scratch, "watermark.pdf"), finishing.description.language
        if finishing.watermark:
            lettering = workers.submit(
                watermark.draw, finishing.watermark, language, plan.options, assets, strip
            )

        backdrop = Path(scratch, "backdrop.pdf")
        if plan.backdrop:
            html = backdrop_html(plan.backdrop, chain, numbering)
            painting = workers.submit(
                draw_backdrop, html, chain[0].window.scale, plan.options, assets, backdrop
            )

        output = Output(file)
        if finishing.secret:
            output.encrypt(*passwords(finishing.secret, secrets), algorithm="AES-256")
        joiner = _Joiner(output, plan, places, is_cut=len(chain) > 1)
        joiner.add_windows(chain)
        binder = joiner.binder
        navigation.add_destinations(binder, places)
        navigation.add_outline(binder, numbering)
        navigation.add_labels(binder, numbering)
        attach(output, finishing.attachments, assets)

        for drawing in margins:
            first, found = drawing.drawn.result()
            joiner.add_margins(drawing, first)
            warnings += found
            progress.tell(f"margins drawn on {drawing.pages.stop:,} of {len(numbering.pages):,} pages")
        if finishing.watermark:
            width, found = lettering.result()
            watermark.stamp(binder, strip, width)
            warnings += found
        if plan.backdrop:
            warnings += painting.result()
            lay_under(binder, backdrop)
        joiner.finish(warnings)
        size, digest = output.finish(describe(output, finishing.description, finishing.variant))
    return Result(pages=len(numbering.pages), bytes=size, sha256=digest), warnings


class _Joiner:
    """A binder, with those of the font pool, the standard and the structure tree that are needed."""

    def __init__(self, output: Output, plan: Plan, places: dict[str, Destination], *, is_cut: bool) -> None:
        self.binder = Binder(output, Links(plan.options.base_url, places))
        self._flow = plan.flow
        self._fonts, self._standard, self._structure = None, None, None
        self._checks: list[PageHook] = []
        variant, language = plan.finishing.variant, plan.finishing.description.language
        if is_cut:
            # Imports fontTools, which one window has no use for.
            from pagebinder.merge.fonts.pool import FontPool

            self._fonts = FontPool(output, TRAITS[plan.options.engine])
            self.binder.inspectors.append(self._fonts.take)
        if variant:
            self._standard = Standard(variant)
            self.binder.inspectors.insert(0, self._standard.inspect)
            self._checks.append(self._standard.check_pages)
        if plan.options.tagged:
            from pagebinder.merge.tags.tree import Structure

            self._structure = Structure(output, language, is_strict=variant == "PDF/UA-1")

    def add_windows(self, chain: list[Placed]) -> None:
        flow, total = self._flow, sum(len(placed.window.pages) for placed in chain)
        for placed in chain:
            window, path, hooks = placed.window, placed.folder / placed.window.file, [*self._checks]
            if self._standard:
                self._standard.check_warnings(window.warnings)
            if self._structure:
                cut_through = [] if placed is chain[-1] else flow.chain(flow.blocks[placed.end].parent)
                containers = [flow.containers[number] for number in cut_through]
                hooks.append(partial(self._structure.add, path=path, open_at_end=containers))
            first = window.first_in_file
            self.binder.add_pages(path, range(first, first + len(window.pages)), hooks)
            progress.tell(f"{len(self.binder.output_pages):,} of {total:,} pages joined")

    def add_margins(self, drawing: Drawing, first: int) -> None:
        tagging = [self._structure.add_links] if self._structure else []
        self.binder.add_margins(drawing.path, first, drawing.pages, drawing.prefix, [*self._checks, *tagging])

    def finish(self, warnings: list[Problem]) -> None:
        self.binder.close_pages()
        if self._structure:
            self._structure.finish()
        if self._fonts:
            self._fonts.store()
        if self._standard:
            self._standard.check_warnings(warnings)
            self._standard.finish(self.binder.output)
