"""Plans each document of a book by itself, and last the one that holds the contents."""

import gc
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from hashlib import sha256
from html import escape
from itertools import groupby, takewhile
from math import ceil
from typing import Literal

from msgspec.structs import replace as replace_fields

from pagebinder.contract.engine_name import EngineChoice
from pagebinder.contract.errors import Problem, naming
from pagebinder.contract.margin_texts import prints_chapter
from pagebinder.contract.spec import ConversionSpec
from pagebinder.contract.spec.layout import Contents
from pagebinder.contract.spec.parts import Part
from pagebinder.contract.steps import Request
from pagebinder.engines.chromium.traits import CHROMIUM
from pagebinder.engines.registry import TRAITS
from pagebinder.exchange import progress
from pagebinder.exchange.book import TOP, Book, Entry, Member, address_in_book, under_title
from pagebinder.exchange.findings import Findings
from pagebinder.exchange.finishing import Description
from pagebinder.plan.book.bands import Bands
from pagebinder.plan.book.inserted import read_inserted
from pagebinder.plan.book.specs import counter_styles, is_unnumbered, spec_for
from pagebinder.plan.planner import make_plan
from pagebinder.plan.prepare.finishing import plan_finishing
from pagebinder.plan.prepare.margin_text import chapter_tags
from pagebinder.plan.prepare.surroundings import Surroundings
from pagebinder.plan.row_measuring import measure_tables
from pagebinder.source import markdown
from pagebinder.source.attachments import load_attachments
from pagebinder.source.gather import Gatherer, Settled, Wanted
from pagebinder.source.loader import Loader
from pagebinder.source.original import Original
from pagebinder.source.pages import Found
from pagebinder.source.parts import find_documents
from pagebinder.source.shared_css import SharedCss
from pagebinder.workers.pool import Workers

_SIDES: dict[str, Literal["", "left", "right"]] = {"Any": "", "Left": "left", "Right": "right"}


@dataclass
class _Draft:
    """A member, while it is planned."""

    part: Part
    # None for the contents.
    found: Found | None
    opens_part: bool
    member: Member
    entries: list[Entry] = field(default_factory=list)
    findings: Findings = field(default_factory=lambda: Findings({}))
    description: Description | None = None
    warnings: list[Problem] = field(default_factory=list)

    @property
    def is_page(self) -> bool:
        return bool(self.found and self.found.original)


class PartsPlanner:
    def __init__(
        self, request: Request, gatherer: Gatherer, strangers: Loader, workers: Workers, chunk_workers: int
    ) -> None:
        spec = self._spec = request.spec
        self._today = request.today
        self._gatherer = gatherer
        self._workers = workers
        self._chunk_workers = chunk_workers
        listing = self._listing = find_documents(request, gatherer.loader, strangers)
        self._css = SharedCss(listing.base_url, gatherer.loader)
        self._drafts, self._holder = _drafts(spec, listing.documents)
        glances = [draft.found.glance for draft in self._drafts if draft.found]
        self._title = spec.pdf.metadata.title or next((g.title for g in glances if g.title), "")
        self._around = Surroundings(
            contents=None,
            addresses={address for draft in self._drafts for address in draft.member.addresses},
            prints_chapter=prints_chapter(spec),
            chapter_tags=chapter_tags([tag for glance in glances for tag in glance.headings]),
            language=next((glance.language for glance in glances if glance.language), ""),
        )
        needs_browser = spec.engine == "Auto" and (spec.browser or any(g.has_scripts for g in glances))
        engine: EngineChoice = CHROMIUM.name if needs_browser else spec.engine
        self._bands = Bands(gatherer, workers, listing.base_url, self._title, request.today, engine)
        self._indexes: Counter[str] = Counter()
        self._started: set[str] = set()

    def plan(self) -> tuple[Book, list[Findings]]:
        spec, gatherer, drafts = self._spec, self._gatherer, self._drafts
        attachments = load_attachments(spec.pdf, self._listing.base_url, gatherer.loader, gatherer.folder)
        # A PDF that cannot be used is refused before any page is worked on.
        for number, draft in enumerate(drafts):
            if draft.found and not draft.is_page:
                self._read_pdf(draft, draft.found, number)
        engines = {}
        for part, own in groupby(drafts, lambda draft: draft.member.part):
            engines[part] = self._plan_site([d for d in own if d.is_page], held_back=self._holder)
        for draft in drafts:
            if draft.member.inserted and (draft.part.header or draft.part.footer):
                self._plan_own(draft, "<pb-filler></pb-filler>", None)
        if holder := self._holder:
            contents = partial(self._contents, holder)
            if holder.found:
                self._plan_page(holder, engines[holder.member.part], contents)
            else:
                style = f"{markdown.stylesheet()}{self._usual_paper()}"
                self._plan_own(holder, f"<style>{style}</style><div data-toc></div>", contents)
        if not (main := self._main()):
            # A watermark needs an engine, even over PDFs alone.
            main = replace(drafts[0], member=replace_fields(drafts[0].member))
            self._plan_own(main, "<pb-filler></pb-filler>", None)
        assert main.member.plan and main.description
        described = replace_fields(main.description, title=self._title, language=self._around.language)
        book = Book(
            [draft.member for draft in drafts],
            self._bands.planned,
            main.member.plan.options,
            self._engine_reason(main),
            plan_finishing(described, spec.pdf, attachments),
            list(spec.fail_on),
            self._warnings(),
            has_parts=True,
        )
        return book, [draft.findings for draft in drafts]

    def _read_pdf(self, draft: _Draft, found: Found, number: int) -> None:
        with naming(found.name):
            stored = self._gatherer.folder / f"inserted-{number}"
            draft.member.inserted, draft.warnings = read_inserted(found.file, stored, self._spec.pdf)
        draft.entries = draft.member.inserted.outline

    def _plan_site(self, pages: list[_Draft], held_back: _Draft | None) -> Settled | None:
        """Plans a part's pages for one engine: that of the first page which needs one."""
        settled: Settled | None = None
        if len(pages) > 1 and any(page.found and page.found.glance.has_scripts for page in pages):
            settled = CHROMIUM, "the site has scripts"
        pages = [page for page in pages if page is not held_back]
        for position, page in enumerate(pages):
            needed = self._plan_page(page, settled, None)
            if needed and not settled:
                settled = needed
                for earlier in pages[:position]:
                    if _engine_of(earlier) != _engine_of(page):
                        self._plan_page(earlier, settled, None)
        return settled or (_engine_with_reason(pages[0]) if pages else None)

    def _plan_page(
        self, draft: _Draft, engine: Settled | None, contents: Callable[[list[Entry]], list[Entry]] | None
    ) -> Settled | None:
        assert draft.found
        found, spec = draft.found, self._spec_of(draft)
        return self._plan(
            draft, Wanted(found.read(), spec, found.loader, "", draft.part.select, engine), contents
        )

    def _plan_own(
        self, draft: _Draft, html: str, contents: Callable[[list[Entry]], list[Entry]] | None
    ) -> None:
        """Plans a document of our own, for the engine that the book has anyway."""
        main, spec = self._main(), self._spec_of(draft).model_copy(update={"browser": None})
        language = f' lang="{escape(self._around.language)}"' if self._around.language else ""
        original = Original(
            draft.member.name, self._listing.base_url, f"<!doctype html><html{language}>{html}"
        )
        if draft.member.inserted:
            spec = spec.model_copy(update={"toc": None, "pdf": spec.pdf.model_copy(update={"variant": None})})
        kept = draft.entries, draft.warnings
        engine = _engine_with_reason(main) if main else None
        self._plan(draft, Wanted(original, spec, self._gatherer.loader, "", None, engine), contents)
        draft.entries, draft.warnings = kept[0], kept[1] + draft.warnings

    def _plan(
        self, draft: _Draft, wanted: Wanted, contents: Callable[[list[Entry]], list[Entry]] | None
    ) -> Settled | None:
        """Plans one document. Returns its engine, unless any would have done."""
        member, spec = draft.member, wanted.spec
        placed = self._bands.place(spec)
        with naming(member.name):
            spec = spec.model_copy(update={"css": self._css.as_import(spec.css, wanted.loader)})
            bundle = self._gatherer.bundle(replace(wanted, spec=spec, index=self._index_for(wanted)))
            if bundle.engine.name not in self._started:
                self._started.add(bundle.engine.name)
                self._workers.warm_up(bundle.engine.name, max(1, self._chunk_workers))
            around = replace(self._around, contents=contents, rooms=placed.rooms)
            planned = make_plan(bundle, spec, self._today, self._workers, around)
            needed = None if bundle.is_engine_free else (bundle.engine, bundle.engine_reason)
            del bundle
            draft.findings = measure_tables(planned, self._gatherer.folder, self._workers)
        member.plan, member.bands = planned.plan, placed.bands
        draft.entries, draft.description = planned.entries, planned.description
        draft.warnings = planned.plan.warnings
        # The collector is off. Only what was made since the last time has to be looked at.
        gc.collect(0)
        done = sum(bool(other.member.plan or other.member.inserted) for other in self._drafts)
        progress.tell(f"{done:,} of {len(self._drafts):,} documents planned")
        return needed

    def _spec_of(self, draft: _Draft) -> ConversionSpec:
        return spec_for(
            self._spec,
            draft.part,
            self._title,
            opens_part=draft.opens_part,
            opens_book=draft is self._drafts[0],
            is_pdf=bool(draft.member.inserted),
        )

    def _index_for(self, wanted: Wanted) -> str:
        """Names a document's index of assets by its address, so that other parts do not change its chunks."""
        digest = sha256(wanted.original.url.partition("?")[0].encode(errors="replace")).hexdigest()[:16]
        self._indexes[digest] += 1
        return f"index-{digest}-{self._indexes[digest]}.json"

    def _contents(self, holder: _Draft, own: list[Entry]) -> list[Entry]:
        """Lists the lines of the contents. A page without a number is listed only by its part's title."""
        holder.entries = own
        lines: list[Entry] = []
        for _, group in groupby(enumerate(self._drafts), lambda pair: pair[1].member.part):
            numbered = list(group)
            first, part = numbered[0][0], numbered[0][1].part
            entries = [
                entry._replace(target=address_in_book(number, str(entry.target)))
                for number, draft in numbered
                for entry in draft.entries
                if entry.label and not is_unnumbered(part)
            ]
            lines += under_title(Entry(1, part.title or "", address_in_book(first, TOP)), entries)
        options = self._spec_of(holder).toc
        return [line for line in lines if options and line.level <= options.depth]

    def _usual_paper(self) -> str:
        """Writes a rule for the paper that most pages have."""
        papers: Counter[tuple[float, float]] = Counter()
        for plan in (draft.member.plan for draft in self._drafts if draft.is_page):
            if plan:
                papers[plan.options.paper] += ceil(plan.weight)
        return "".join(f"@page{{size:{width}px {height}px}}" for (width, height), _ in papers.most_common(1))

    def _main(self) -> _Draft | None:
        """The first document that has a plan."""
        planned = [draft for draft in self._drafts if draft.member.plan]
        return next((draft for draft in planned if draft.is_page), planned[0] if planned else None)

    def _engine_reason(self, main: _Draft) -> str:
        engine, reason = _engine_with_reason(main)
        others = (d for d in self._drafts if d.is_page and _engine_of(d) != engine.name)
        if other := next(others, None):
            reason += f"; {other.member.name} has {_engine_of(other)}, as {_engine_with_reason(other)[1]}"
        return reason

    def _warnings(self) -> list[Problem]:
        """Lists each warning once, with the first document that has it."""
        own: dict[tuple[str, str], Problem] = {}
        for name, warning in ((draft.member.name, one) for draft in self._drafts for one in draft.warnings):
            named = Problem(warning.reason, f"{name}: {warning.message}")
            own.setdefault((warning.reason, warning.message.replace(name, "")), named)
        return self._listing.warnings + list(own.values()) + self._bands.warnings


def _engine_with_reason(draft: _Draft) -> Settled:
    assert draft.member.plan
    return TRAITS[draft.member.plan.options.engine], draft.member.plan.engine_reason


def _engine_of(draft: _Draft) -> str:
    return _engine_with_reason(draft)[0].name


def _drafts(spec: ConversionSpec, documents: list[list[Found]]) -> tuple[list[_Draft], _Draft | None]:
    """Lists the members, and finds the one that holds the contents."""
    parts: list[tuple[Part, list[Found]]] = list(zip(spec.parts, documents, strict=True))
    slot = next((one for found in documents for one in found if one.glance.has_contents_slot), None)
    if spec.toc and not slot and not any(part.toc for part in spec.parts):
        covers = len(list(takewhile(is_unnumbered, spec.parts)))
        parts.insert(covers, (Part(toc=True), []))
    drafts = []
    styles = counter_styles([part for part, _ in parts])
    for number, ((part, found), style) in enumerate(zip(parts, styles, strict=True)):
        for position, one in enumerate(found or [None]):
            member = Member(one.name if one else "the contents", number, one.addresses if one else [], None)
            member.style = style
            if not position:
                member.title = part.title or ("" if one else spec.toc.title if spec.toc else Contents().title)
                member.start = part.numbering.start if part.numbering else None
                member.side = _SIDES[part.start_on]
            drafts.append(_Draft(part, one, not position, member))
    holder = next((draft for draft in drafts if draft.part.toc), None)
    return drafts, holder or next((d for d in drafts if spec.toc and slot and d.found is slot), None)
