"""Writes the margin layer: empty pages with the document's own margin boxes, and their values filled in."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from pagebinder import css
from pagebinder.css import Declaration, PageRule, Token
from pagebinder.engines.registry import TRAITS
from pagebinder.exchange.layout import Options
from pagebinder.exchange.markup import INERT_CSS, OUTRANK, filler, forced
from pagebinder.exchange.plan import MarginSource
from pagebinder.merge import margin_sheets
from pagebinder.merge.margin_sheets import SHEET_CSS, Boxes
from pagebinder.merge.margin_values import PageValues, page_counter
from pagebinder.merge.numbering import NumberedPage, Numbering

_CLEAR_PAGE = forced("background:none;border-color:transparent;marks:none")
_CLEAR_ROOT = forced(
    "display:block;margin:0;padding:0;border:0;outline:0;box-shadow:none;background:none;width:auto;"
    "min-width:0;max-width:none;height:auto;min-height:0;max-height:none;columns:auto;page:auto;"
    "overflow:visible;transform:none;zoom:1"
)
_ROOTS = f":is(html,body,#pb-none){OUTRANK}"
_CLEAR_CSS = f"{INERT_CSS}{_ROOTS}{{{_CLEAR_ROOT}}}{_ROOTS}::before,{_ROOTS}::after{{content:none!important}}"
# It takes room in vertical writing too.
_SPECK = "width:1px;height:1px"


class Overlay(NamedTuple):
    """What one source draws over some pages of the book."""

    source: MarginSource
    options: Options
    # The counter style that the spec gives their numbers, if any.
    style: str
    pages: list[int]
    # The prefix of a band, which draws its own element and none of the pages' margin boxes.
    band: str = ""


@dataclass(frozen=True)
class Batch:
    """Its first page is a throwaway, which holds the running elements of earlier pages."""

    html: str
    pages: tuple[int, ...]
    # Sets its resources apart from those of the other batch for the same pages.
    prefix: str


@dataclass
class _Pages:
    """The pages of a batch so far. Those with equal `@page` rules share one."""

    body: list[str]
    names: dict[str, str] = field(default_factory=dict)
    is_empty: bool = True

    def start(self, rule: str) -> str:
        """Gives the style of an element that starts a page with this rule."""
        return forced(f"break-before:page;page:{self.names.setdefault(rule, f'p{len(self.names)}')}")


def batches(overlay: Overlay, numbering: Numbering, size: int) -> Iterator[Batch]:
    layer = _Layer(overlay, numbering)
    for first in range(0, len(overlay.pages), size):
        yield from layer.batches(tuple(overlay.pages[first : first + size]))


class _Layer:
    """Goes through the pages in order."""

    def __init__(self, overlay: Overlay, numbering: Numbering) -> None:
        source = self._source = overlay.source
        self._overlay = overlay
        self._numbering = numbering
        self._engine = TRAITS[overlay.options.engine]
        self._values = PageValues(numbering, source.running, overlay.style)
        self._rules: dict[int, tuple[str, bool, Boxes]] = {}
        # The `string()` calls in the rules for running elements, by the name that holds each page's value.
        self._strings: dict[str, Token] = {}
        sheets = [*map(self._rewritten, source.sheets)] if source.running or source.fixed else source.sheets
        self._head = css.style_elements([sheet] for sheet in [*sheets, _CLEAR_CSS])

    def batches(self, pages: tuple[int, ...]) -> Iterator[Batch]:
        """Writes the batch that `@page` rules draw, and the one that elements draw, where each is needed."""
        values, source = self._values, self._source
        is_placed = self._engine.places_running_elements
        latest = values.elements.carried | {a.name: a.value for a in values.elements.assigned}
        ruled = _Pages([filler(_SPECK, values.numbered("".join(latest.values())) if is_placed else "")])
        sheets = _Pages([filler(_SPECK, source.definitions)])
        has_sheets = bool(source.fixed) or any(self._rule(self._numbering.pages[i])[2] for i in pages)
        before = None
        for index in pages:
            values.turn_to(index)
            page = self._numbering.pages[index]
            template, has_boxes, imitated = self._rule(page)
            counting = ""
            if not before or (page.counters, page.total) != (_next(before.counters), before.total):
                counting = f"counter-increment:page 0;counter-set:{values.counters()};"
            before = page
            style = (
                ruled.start(f"{{{counting}{_CLEAR_PAGE}{values.in_css(template)}}}") + self._string_style()
            )
            running = "".join(a.value for a in values.elements.assigned) if is_placed else ""
            ruled.body.append(filler(_SPECK, values.numbered(running), {"style": style}))
            ruled.is_empty &= not has_boxes
            if has_sheets:
                style = sheets.start(margin_sheets.paper_rule(page)) + self._string_style()
                sheets.body.append(margin_sheets.sheet(page, imitated, source.fixed, values, style))
                sheets.is_empty = False
        for prefix, written, own_css in (("M", ruled, ""), (self._overlay.band or "E", sheets, SHEET_CSS)):
            if not written.is_empty:
                rules = css.style_elements([[own_css, *(f"@page {n}{r}" for r, n in written.names.items())]])
                opening = (
                    f"{source.doctype}{source.root_tag}<head>{self._head}{rules}</head>{source.body_tag}"
                )
                yield Batch(opening + "".join(written.body), pages, prefix)

    def _rule(self, page: NumberedPage) -> tuple[str, bool, Boxes]:
        """Gives the content of a page's rule, whether it has margin boxes, and the boxes left to elements."""
        if id(page.rule) not in self._rules:
            own, imitated = page.rule.boxes, Boxes()
            if self._overlay.band:
                own = []
            elif not self._engine.places_running_elements:
                own, imitated = margin_sheets.split_boxes(page.rule)
            kept = [d for d in page.rule.declarations if not _is_handled(d)]
            self._rules[id(page.rule)] = PageRule("", kept, own).content, bool(own), imitated
        return self._rules[id(page.rule)]

    def _rewritten(self, sheet: str) -> str:
        def replacement(token: Token) -> str | None:
            if not css.is_call(token, "string"):
                return page_counter(token, self._overlay.style)
            name = f"pb-string-{len(self._strings)}"
            self._strings[name] = token
            return f"string({name})" if self._engine.has_string_set else f"var(--{name})"

        tokens = css.tokens_of(sheet)
        css.replace_tokens(tokens, replacement)
        return css.text_of(tokens)

    def _string_style(self) -> str:
        texts = {name: css.quoted(self._values.strings.value(call)) for name, call in self._strings.items()}
        if texts and self._engine.has_string_set:
            return f"string-set:{','.join(f'{name} {text}' for name, text in texts.items())}!important;"
        return "".join(f"--{name}:{text};" for name, text in texts.items())


def _is_handled(declaration: Declaration) -> bool:
    return declaration.name.startswith(("counter-", "background", "marks"))


def _next(counters: dict[str, int]) -> dict[str, int]:
    return counters | {"page": counters.get("page", 0) + 1}
