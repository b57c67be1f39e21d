"""Numbers the pages of all documents by their `@page` rules, and resolves references to them."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from math import dist

from pagebinder import css
from pagebinder.contract.errors import ConversionError, Reason
from pagebinder.css import Declaration, PageRule
from pagebinder.css.conditions import pixels
from pagebinder.css.counters import pairs
from pagebinder.css.numerals import numeral
from pagebinder.css.page_rules import PageKind, combine, ranked, winner
from pagebinder.exchange.book import UNNUMBERED
from pagebinder.exchange.layout import Page
from pagebinder.exchange.placeholders import read_reference
from pagebinder.merge.places import Laid, Places

_PIXELS_PER_POINT = 4 / 3
_MOST_ROUNDING = 3


@dataclass
class NumberedPage:
    page: Page
    # All the rules that apply to it, as one.
    rule: PageRule
    counters: dict[str, int]
    # The counter style in which it prints its number, or would.
    style: str
    # Its place in the book. A blank page between two members belongs to the first.
    member: int
    # What `counter(pages)` is on it.
    total: int = 0


class Numbering:
    def __init__(self, members: list[Laid]) -> None:
        self.members = members
        self.pages: list[NumberedPage] = []
        # For each member: the indexes of its pages.
        self.spans: list[range] = []
        self._starts_left = next((chain[0].window.starts_left for _, chain in members if chain), False)
        for number, laid in enumerate(members):
            if _wanted_side(laid) not in ("", self._side(len(self.pages))):
                self._add_blank(laid)
            first = len(self.pages)
            self._add(number, laid)
            self.spans.append(range(first, len(self.pages)))
        self._count_totals()
        self.places = Places((laid, span.start) for laid, span in zip(members, self.spans, strict=True))

    def text(self, index: int, counter: str = "page", style: str = "") -> str:
        page = self.pages[index]
        member = self.members[page.member].member
        if counter in ("page", "pages"):
            if page.style == UNNUMBERED:
                return ""
            style = member.style if member.style and style == "decimal" else style
        value = page.total if counter == "pages" else page.counters.get(counter, 0)
        return numeral(value, style or page.style, member.plan.counter_styles if member.plan else "")

    def text_at(self, member: int, target: str, counter: str, style: str) -> str:
        """Writes a counter as it is at a target that this member refers to."""
        place = self.places.find(member, target)
        return self.text(place[0], counter, style) if place else ""

    def resolve(self, member: int, placeholder: str) -> str:
        return self.text_at(member, *read_reference(placeholder))

    def _side(self, index: int) -> str:
        return "left" if bool(index % 2) != self._starts_left else "right"

    def _add_blank(self, following: Laid) -> None:
        size, before = following.pages[0], self.pages[-1] if self.pages else None
        self.pages.append(
            NumberedPage(
                Page(size.width, size.height, is_blank=True),
                PageRule("", []),
                _counted(before.counters if before else {}, []),
                before.style if before else UNNUMBERED,
                before.member if before else 0,
            )
        )

    def _add(self, number: int, laid: Laid) -> None:
        member, pages = laid.member, laid.pages
        rules = _rules(member.plan.page_rules if member.plan else "")
        found: list[tuple[PageRule, str]] = []
        in_group = 0
        for index, page in enumerate(pages):
            if page.opens_group:
                in_group = 1
            elif in_group and page.name == pages[index - 1].name:
                in_group += 1
            else:
                in_group = 0
            kind = PageKind(
                page.name, index + 1, in_group, self._side(len(self.pages) + index), page.is_blank
            )
            found.append(rules(kind))
        # A page that prints no number takes the style of the others with its name.
        styles = {page.name: style for page, (_, style) in zip(pages, found, strict=True) if style}
        counters = self.pages[-1].counters if self.pages else {}
        for index, (page, (rule, style)) in enumerate(zip(pages, found, strict=True)):
            counters = _counted(counters, rule.declarations)
            if index == 0 and member.start is not None:
                counters["page"] = member.start
            own_style = member.style or style or styles.get(page.name, "decimal")
            self.pages.append(NumberedPage(page, _on_paper_of(page, rule), counters, own_style, number))

    def _count_totals(self) -> None:
        """Gives each page the last number before the next restart. With none, it is the count of pages."""
        restarts = {
            s.start
            for (member, _), s in zip(self.members, self.spans, strict=True)
            if member.start is not None
        }
        total = len(self.pages)
        for index, page in reversed(list(enumerate(self.pages))):
            if restarts and (index + 1 in restarts or index + 1 == len(self.pages)):
                total = page.counters.get("page", 0)
            page.total = total


def _wanted_side(laid: Laid) -> str:
    """Tells which side a member must start on. If its sides differ, it was laid out as it would be alone."""
    member = laid.member
    if not (laid.chain and member.plan and member.plan.flow.needs_side):
        return member.side
    own = "left" if laid.chain[0].window.starts_left else "right"
    if member.side not in ("", own):
        message = (
            f"{member.name}: its left and right pages differ, so it starts on the {own}: drop its startOn"
        )
        raise ConversionError(Reason.INVALID_SPEC, message)
    return own


@lru_cache(maxsize=16)
def _rules(page_rules: str) -> Callable[[PageKind], tuple[PageRule, str]]:
    """Makes the function that gives a page's rule, the same object for like pages, and its number's style."""
    rules = ranked(css.parse_sheet(page_rules))

    @cache
    def combined(indexes: tuple[int, ...]) -> tuple[PageRule, str]:
        rule = combine(rules[index][1] for index in indexes)
        return rule, _number_style(rule)

    return lambda kind: combined(tuple(i for i, (selector, _) in enumerate(rules) if selector.matches(kind)))


def paper_size(page: Page, rule: PageRule) -> tuple[float, float]:
    """Gives in pixels the size that the page's rule asks for, since an engine may round the PDF's up."""
    printed = page.width * _PIXELS_PER_POINT, page.height * _PIXELS_PER_POINT
    asked = _asked_size(rule)
    return asked if asked and dist(asked, printed) < _MOST_ROUNDING else printed


def _asked_size(rule: PageRule) -> tuple[float, float] | None:
    lengths = [pixels(token) or 0 for token in css.significant(winner(rule.declarations, "size"))]
    return (lengths[0], lengths[1]) if len(lengths) == 2 and all(lengths) else None


def _on_paper_of(page: Page, rule: PageRule) -> PageRule:
    """Corrects the rule's size, which Chromium may not apply where content overflows into the page."""
    if _asked_size(rule) in (None, size := paper_size(page, rule)):
        return rule
    own = Declaration("size", css.tokens_of(f"{size[0]}px {size[1]}px"), important=True)
    return replace(rule, declarations=[*rule.declarations, own])


def _number_style(rule: PageRule) -> str:
    for _, declarations in rule.boxes:
        for token in winner(declarations, "content"):
            names = (
                [a.value for a in css.arguments(token) if a.type == "ident"]
                if css.is_call(token, "counter")
                else []
            )
            if names[:1] == ["page"]:
                return str([*names, "decimal"][1])
    return ""


def _counted(before: dict[str, int], declarations: list[Declaration]) -> dict[str, int]:
    values = dict(
        pairs(winner(declarations, "counter-reset"), 0) + pairs(winner(declarations, "counter-set"), 0)
    )
    increments = pairs(winner(declarations, "counter-increment"), 1)
    if "page" not in values and all(name != "page" for name, _ in increments):
        increments.append(("page", 1))
    counters = before | values
    for name, amount in increments:
        counters[name] = counters.get(name, 0) + amount
    counters.pop("pages", None)
    return counters
