"""Which `@page` rules apply to a page."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from tinycss2.nth import parse_nth

from pagebinder import css
from pagebinder.css import Declaration, Group, PageRule, Rule, Sheet, Token
from pagebinder.css.conditions import Medium
from pagebinder.css.matching import is_nth

_AREAS = ("footnote", "note-area")
# `:nth(1)`, as a `PageSelector` holds it.
FIRST_PAGE = (0, 1, "")
# The properties of a page that reach only its margin boxes.
_FOR_MARGINS = ("counter-", "font", "color")


@dataclass(frozen=True)
class PageKind:
    name: str
    number: int  # its place in the PDF, from 1
    number_in_group: int
    side: str
    blank: bool


@dataclass(frozen=True)
class PageSelector:
    name: str = ""
    classes: tuple[str, ...] = ()
    # `:nth(an+b of group)`
    nth: tuple[int, int, str] | None = None

    @property
    def specificity(self) -> tuple[int, int, int]:
        sides = sum(name in ("left", "right") for name in self.classes)
        names = bool(self.name) + bool(self.nth and self.nth[2])
        return names, len(self.classes) - sides + bool(self.nth), sides

    def matches(self, page: PageKind) -> bool:
        classes = {page.side}
        if page.number == 1:
            classes.add("first")
        if page.blank:
            classes.add("blank")
        if self.name not in ("", page.name) or not classes.issuperset(self.classes):
            return False
        if self.nth is None:
            return True
        step, offset, group = self.nth
        is_on_step = is_nth(page.number_in_group if group else page.number, step, offset)
        return is_on_step and (not group or (group == page.name and page.number_in_group > 0))


def parse_selector(text: str) -> PageSelector | None:
    tokens = css.significant(css.tokens_of(text))
    name = tokens.pop(0).value if tokens and tokens[0].type == "ident" else ""
    if len(tokens) % 2 or any(colon != ":" for colon in tokens[::2]):
        return None
    nth = None
    for token in tokens[1::2]:
        if css.is_call(token, "nth"):
            formula, _, group = css.text_of(token.arguments).partition(" of ")
            if (parsed := parse_nth(formula)) is None:
                return None
            nth = (parsed[0], parsed[1], group.strip())
        elif token.type != "ident":
            return None
    return PageSelector(name, tuple(css.keywords(tokens[1::2])), nth)


def normalise(rules: Sheet, medium: Medium) -> Sheet:
    """Gives each `@page` rule one selector, and makes page counters run alike on both engines."""
    return [normal for rule in rules for normal in _normalised(rule, medium)]


def _normalised(rule: Rule, medium: Medium) -> Iterator[Rule]:
    if isinstance(rule, Group):
        yield Group(rule.keyword, rule.condition, normalise(rule.rules, medium))
    elif isinstance(rule, PageRule):
        # An engine that forgets a page's `counter-reset` on the next page still keeps its `counter-set`.
        declarations = [
            Declaration("counter-set", d.value, d.important)
            if d.name == "counter-reset" and not medium.engine.keeps_page_counter_reset
            else d
            for d in rule.declarations
        ]
        for text in map(css.text_of, css.split_commas(css.tokens_of(rule.selector))):
            selector = parse_selector(text)
            if selector:
                yield _simplified(selector, PageRule(text, declarations, rule.boxes), medium)
    else:
        yield rule


def _simplified(selector: PageSelector, rule: PageRule, medium: Medium) -> PageRule:
    """Turns `:nth(1)` into `:first`. Of an `:nth()` that the engine lacks, the margin layer's part stays."""
    if selector.nth == FIRST_PAGE:
        classes = "".join(f":{name}" for name in (*selector.classes, "first"))
        return PageRule(rule.selector.partition(":")[0] + classes, rule.declarations, rule.boxes)
    if not selector.nth or medium.engine.has_nth_page:
        return rule
    kept = [d for d in rule.declarations if d.name.startswith(_FOR_MARGINS)]
    return PageRule(rule.selector, kept, margin_boxes(rule))


def gather(sheets: list[Sheet]) -> list[Sheet]:
    """Moves all `@page` rules into one last sheet, for an engine that ranks them only within a sheet."""
    moved = [rule for sheet in sheets for rule in _page_rules(sheet)]
    return [*(css.filtered(sheet, lambda rule: not isinstance(rule, PageRule)) for sheet in sheets), moved]


def _page_rules(rules: Sheet) -> Iterator[Rule]:
    for rule in rules:
        if isinstance(rule, PageRule):
            yield rule
        elif isinstance(rule, Group) and (inner := list(_page_rules(rule.rules))):
            yield Group(rule.keyword, rule.condition, inner)


def ranked(rules: Iterable[Rule]) -> list[tuple[PageSelector, PageRule]]:
    """Lists the `@page` rules with their selectors, the weakest first."""
    pages = (rule for rule in rules if isinstance(rule, PageRule))
    found = [(selector, rule) for rule in pages if (selector := parse_selector(rule.selector))]
    return sorted(found, key=lambda pair: pair[0].specificity)


def combine(rules: Iterable[PageRule]) -> PageRule:
    """Joins ranked rules into one."""
    declarations: list[Declaration] = []
    boxes: dict[str, list[Declaration]] = {}
    for rule in rules:
        declarations += rule.declarations
        for name, own in margin_boxes(rule):
            boxes.setdefault(name, []).extend(own)
    return PageRule("", declarations, list(boxes.items()))


def winner(declarations: list[Declaration], name: str) -> list[Token]:
    found = sorted((d for d in declarations if d.name == name), key=lambda d: d.important)
    return found[-1].value if found else []


def applying(sheets: list[Sheet], medium: Medium) -> list[PageRule]:
    return [
        rule for sheet in sheets for rule in css.walk(sheet, medium.applies) if isinstance(rule, PageRule)
    ]


def has_page_image(sheets: list[Sheet], medium: Medium) -> bool:
    declarations = (d for rule in applying(sheets, medium) for d in rule.declarations)
    return any(d.name.startswith("background") and any(map(css.is_image, d.value)) for d in declarations)


def margin_boxes(rule: PageRule) -> list[tuple[str, list[Declaration]]]:
    return [box for box in rule.boxes if box[0] not in _AREAS]


def shapes_body(rule: PageRule) -> bool:
    """Whether it changes anything but the margins' text."""
    has_area = len(margin_boxes(rule)) < len(rule.boxes)
    return has_area or any(not d.name.startswith(_FOR_MARGINS) for d in rule.declarations)


def remove_margin_boxes(sheets: list[Sheet]) -> None:
    for rule in css.walk(rule for sheet in sheets for rule in sheet):
        if isinstance(rule, PageRule):
            rule.boxes = [box for box in rule.boxes if box[0] in _AREAS]
