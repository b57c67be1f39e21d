"""Makes the finished PDF, once all its pages are known."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from pagebinder.contract.engine_name import EngineName
from pagebinder.contract.errors import Problem, Reason, naming
from pagebinder.contract.spec.pdf import is_accessible, is_archival
from pagebinder.contract.status import Result
from pagebinder.contract.steps import Secret
from pagebinder.engines.registry import TRAITS
from pagebinder.exchange import progress
from pagebinder.exchange.assets import at_hand
from pagebinder.exchange.book import Book, Member
from pagebinder.exchange.plan import Plan
from pagebinder.merge import navigation, watermark
from pagebinder.merge.attachments import attach
from pagebinder.merge.backdrop import backdrop_html, lay_under
from pagebinder.merge.chain import Placed
from pagebinder.merge.encryption import encrypt
from pagebinder.merge.inserted import Inserter
from pagebinder.merge.join import Binder, PageHook
from pagebinder.merge.links import Links
from pagebinder.merge.margin_drawing import Drawing
from pagebinder.merge.metadata import describe
from pagebinder.merge.numbering import Numbering
from pagebinder.merge.standards import Standard
from pagebinder.pdf.copier import Inspector
from pagebinder.pdf.output import Output
from pagebinder.workers.errands import draw_backdrop
from pagebinder.workers.pool import Workers

if TYPE_CHECKING:
    from pagebinder.merge.fonts.pool import FontPool


def bind(
    book: Book,
    numbering: Numbering,
    *,
    margins: list[Drawing],
    assets: Path,
    workers: Workers,
    secrets: Mapping[str, Secret],
    target: Path,
) -> tuple[Result, list[Problem]]:
    finishing = book.finishing
    warnings: list[Problem] = []
    with TemporaryDirectory(prefix="pagebinder-") as scratch, target.open("wb") as file:
        # The workers draw the layers while this process joins the pages.
        strip, language = Path(scratch, "watermark.pdf"), finishing.description.language
        if finishing.watermark:
            lettering = workers.submit(
                watermark.draw, finishing.watermark, language, book.options, assets, strip
            )

        backdrops = []
        for (member, chain), span in zip(numbering.members, numbering.spans, strict=True):
            if member.plan and member.plan.backdrop:
                path, options = Path(scratch, f"backdrop-{span.start}.pdf"), member.plan.options
                html = backdrop_html(member.plan.backdrop, chain, numbering.pages[span.start : span.stop])
                painting = workers.submit(draw_backdrop, html, chain[0].window.scale, options, assets, path)
                backdrops.append((painting, path, span, options.engine))

        output = Output(file)
        encrypt(output, finishing.encryption, secrets)
        joiner = _Joiner(output, book, numbering)
        joiner.add_members(assets)
        binder = joiner.binder
        navigation.add_destinations(binder, numbering.places.named)
        navigation.add_outline(binder, numbering)
        navigation.add_labels(binder, numbering)
        attach(output, finishing.attachments, assets)

        for drawing in margins:
            first, found = drawing.drawn.result()
            joiner.add_margins(drawing, first)
            warnings += found
            progress.tell(f"margins drawn on {drawing.pages[-1] + 1:,} of {len(numbering.pages):,} pages")
        if finishing.watermark:
            width, found = lettering.result()
            joiner.read_as(book.options.engine)
            watermark.stamp(binder, strip, width)
            warnings += found
        for painting, path, span, engine in backdrops:
            warnings += painting.result()
            joiner.read_as(engine)
            lay_under(binder, path, span)
        warnings += joiner.broken_links()
        joiner.finish(warnings)
        size, digest = output.finish(describe(output, finishing))
    return Result(pages=len(numbering.pages), bytes=size, sha256=digest), warnings


class _Joiner:
    """A binder, with those of the font pools, the standard and the structure tree that are needed."""

    def __init__(self, output: Output, book: Book, numbering: Numbering) -> None:
        self.binder = Binder(output)
        self._book = book
        self._numbering = numbering
        self._links: list[Links] = []
        self._is_cut = sum(len(laid.chain) for laid in numbering.members) > 1
        self._fonts: dict[EngineName, FontPool] = {}
        variant, language = book.finishing.variant, book.finishing.description.language
        self._inserter = Inserter(self.binder, is_archival=is_archival(variant))
        self._standard = Standard(variant) if variant else None
        self._checks: list[PageHook] = [self._standard.check_pages] if self._standard else []
        self._structure = None
        if book.options.tagged:
            from pagebinder.merge.tags.tree import Structure

            self._structure = Structure(output, language, is_strict=is_accessible(variant))

    def read_as(self, engine: EngineName) -> None:
        """Says which engine wrote the PDFs that come next."""
        inspectors: list[Inspector] = [self._standard.inspect] if self._standard else []
        if self._is_cut:
            # Imports fontTools, which one window has no use for.
            from pagebinder.merge.fonts.pool import FontPool

            if engine not in self._fonts:
                self._fonts[engine] = FontPool(self.binder.output, TRAITS[engine])
            inspectors.append(self._fonts[engine].take)
        self.binder.inspectors = inspectors

    def add_members(self, assets: Path) -> None:
        numbering, binder = self._numbering, self.binder
        for number, ((member, chain), span) in enumerate(
            zip(numbering.members, numbering.spans, strict=True)
        ):
            base_url = (member.plan or self._book).options.base_url
            self._links.append(
                links := Links(numbering.places, number, base_url, is_in_book=self._book.has_parts)
            )
            for blank in numbering.pages[len(binder.output_pages) : span.start]:
                binder.add_empty_page(blank.page.width, blank.page.height, links)
            with naming(member.name):
                if member.inserted:
                    self._add_inserted(member, at_hand(assets / member.inserted.file), links)
                elif member.plan:
                    self._add_windows(member.plan, chain, links)

    def add_margins(self, drawing: Drawing, first: int) -> None:
        tagging = [self._structure.add_links] if self._structure else []
        self.read_as(drawing.engine)
        self.binder.add_margins(drawing.path, first, drawing.pages, drawing.prefix, [*self._checks, *tagging])

    def broken_links(self) -> list[Problem]:
        """Lists each address once, with the first document that links to it."""
        found: dict[str, Problem] = {}
        for member, links in zip(self._book.members, self._links, strict=True):
            for address, cause in links.broken.items():
                message = f"{member.name}: the link to {address} {cause}"
                found.setdefault(address, Problem(Reason.LINK_BROKEN, message))
        return list(found.values())

    def finish(self, warnings: list[Problem]) -> None:
        self.binder.close_pages()
        self._inserter.finish()
        if self._structure:
            self._structure.finish()
        for pool in self._fonts.values():
            pool.store()
        if self._standard:
            self._standard.check_warnings(warnings)
            self._standard.finish(self.binder.output)

    def _add_inserted(self, member: Member, path: Path, links: Links) -> None:
        hooks: list[PageHook] = []
        if self._structure:
            from pagebinder.merge.tags.foreign import graft

            hooks.append(partial(graft, self._structure, self.binder.output))
        self._inserter.add(path, links, takes_layers=member.plan is not None, hooks=hooks)

    def _add_windows(self, plan: Plan, chain: list[Placed], links: Links) -> None:
        flow, total = plan.flow, len(self._numbering.pages)
        self.read_as(plan.options.engine)
        for placed in chain:
            window, path, hooks = placed.window, placed.folder / placed.window.file, [*self._checks]
            if self._standard:
                self._standard.check_warnings(window.warnings)
            if self._structure:
                cut_through = [] if placed is chain[-1] else flow.chain(flow.blocks[placed.end].parent)
                containers = [flow.containers[number] for number in cut_through]
                hooks.append(partial(self._structure.add, path=path, open_at_end=containers))
            first = window.first_in_file
            self.binder.add_pages(path, range(first, first + len(window.pages)), links, hooks)
            progress.tell(f"{len(self.binder.output_pages):,} of {total:,} pages joined")
