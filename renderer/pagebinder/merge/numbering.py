"""Numbers the pages of the whole document by its `@page` rules, and resolves references to them."""

from dataclasses import dataclass, replace
from functools import cache
from math import dist

from pagebinder import css
from pagebinder.css import Declaration, PageRule
from pagebinder.css.conditions import pixels
from pagebinder.css.counters import pairs
from pagebinder.css.numerals import numeral
from pagebinder.css.page_rules import PageKind, combine, ranked, winner
from pagebinder.exchange.layout import Page
from pagebinder.exchange.placeholders import read_reference

_PIXELS_PER_POINT = 4 / 3
_MOST_ROUNDING = 3

# A page index, and a point on that page.
Destination = tuple[int, float, float]


@dataclass(frozen=True)
class NumberedPage:
    page: Page
    # All the rules that apply to it, as one.
    rule: PageRule
    counters: dict[str, int]
    # The counter style in which it prints its number, or would.
    style: str


class Numbering:
    def __init__(
        self,
        pages: list[Page],
        starts_left: bool,
        page_rules: str,
        counter_styles: str,
        destinations: dict[str, Destination],
    ) -> None:
        self.counter_styles = counter_styles
        self._destinations = destinations
        rules = ranked(css.parse_sheet(page_rules))

        @cache
        def combined(indexes: tuple[int, ...]) -> tuple[PageRule, str]:
            rule = combine(rules[index][1] for index in indexes)
            return rule, _number_style(rule)

        found: list[tuple[PageRule, str]] = []
        in_group = 0
        for index, page in enumerate(pages):
            if page.opens_group:
                in_group = 1
            elif in_group and page.name == pages[index - 1].name:
                in_group += 1
            else:
                in_group = 0
            side = "left" if bool(index % 2) != starts_left else "right"
            kind = PageKind(page.name, index + 1, in_group, side, page.is_blank)
            found.append(
                combined(tuple(i for i, (selector, _) in enumerate(rules) if selector.matches(kind)))
            )
        # A page that prints no number takes the style of the others with its name.
        styles = {page.name: style for page, (_, style) in zip(pages, found, strict=True) if style}
        self.pages: list[NumberedPage] = []
        counters: dict[str, int] = {}
        for page, (rule, style) in zip(pages, found, strict=True):
            counters = _counted(counters, rule.declarations)
            own_style = style or styles.get(page.name, "decimal")
            self.pages.append(NumberedPage(page, _on_paper_of(page, rule), counters, own_style))

    def text(self, index: int, counter: str = "page", style: str = "") -> str:
        page = self.pages[index]
        value = len(self.pages) if counter == "pages" else page.counters.get(counter, 0)
        return numeral(value, style or page.style, self.counter_styles)

    def text_at(self, target: str, counter: str, style: str) -> str:
        place = self._destinations.get(target)
        return self.text(place[0], counter, style) if place else ""

    def resolve(self, placeholder: str) -> str:
        return self.text_at(*read_reference(placeholder))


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
