"""The style rules and at-rules that need a browser. Only those count that apply to something printed."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache, cached_property

from pagebinder import css
from pagebinder.css import Declaration, Group, OtherRule, PageRule, StyleRule, Token
from pagebinder.engines.weasyprint.known import css as known
from pagebinder.engines.weasyprint.known import svg
from pagebinder.source.engine_choice import pictures, selectors, values
from pagebinder.source.engine_choice.elements import HIGH_TABLE
from pagebinder.source.engine_choice.needs import Need, doubt
from pagebinder.source.engine_choice.printed import Printed
from pagebinder.source.engine_choice.values import CSS

_CONDITIONS = "conditional CSS"
_STYLED_SVG = Need("SVG that the page's CSS styles")


def needs(page: Printed) -> Iterator[Need]:
    return _Rules(page).needs()


class _Rules:
    def __init__(self, page: Printed) -> None:
        self._page = page
        self._variable = cache(self._values_of)
        self._picture = cache(lambda url: pictures.needs_of_file(page, url))
        self._found: set[Need] = set()

    def needs(self) -> Iterator[Need]:
        for rule, dropped_with in self._page.rules:
            if isinstance(rule, StyleRule):
                found = self._of_style(rule, dropped_with)
            elif isinstance(rule, PageRule):
                found = self._of_page(rule, dropped_with)
            elif isinstance(rule, OtherRule):
                found = self._of_at_rule(rule)
            for need in found:
                if need not in self._found:
                    self._found.add(need)
                    yield need

    def _of_style(self, rule: StyleRule, dropped_with: Group | None) -> Iterator[Need]:
        if not (declarations := values.effective(rule.declarations)):
            return
        suspects = list(self._suspects(rule, declarations))
        if not (suspects or dropped_with or ":" in "".join(rule.selectors)):
            return
        reading = selectors.read(rule.selectors)
        if dropped_with:
            suspects = [(_condition(dropped_with), "")]
        elif reading.unknown:
            suspects = [(Need("CSS selectors", reading.unknown), "")]
        elif part := next(iter(reading.parts & known.UNRELIABLE_PARTS), None):
            suspects.append((doubt("CSS selectors", f"::{part}"), ""))
        # A rule that hides an element counts, although the element does not show.
        is_dropped = bool(dropped_with or reading.unknown)
        may_hide = is_dropped and any(d.name == "display" for d in declarations)
        for need, condition in suspects:
            narrowed = (element + condition for element in reading.elements)
            if need not in self._found and any(self._page.shows(s, or_hides=may_hide) for s in narrowed):
                yield need

    def _suspects(self, rule: StyleRule, declarations: list[Declaration]) -> Iterator[tuple[Need, str]]:
        """Yields what the rule needs if it applies, each with a selector that the element must match too."""
        has_drawings, has_tables = "svg" in self._page.tags, "table" in self._page.tags
        # A drawing's own stylesheet is followed in that drawing.
        outside = ":not(svg:has(style), svg:has(style) *)" if has_drawings and self._is_from_svg(rule) else ""
        for declaration in declarations:
            if declaration.name.startswith(svg.PAINT_PROPERTIES):
                if has_drawings:
                    yield _STYLED_SVG, f":is(svg, svg *, :has(svg)){outside}"
                continue
            if has_drawings and declaration.name.startswith(svg.SHARED_PROPERTIES):
                yield _STYLED_SVG, f":is(svg *){outside}"
            if has_tables and declaration.name == "height" and not css.keywords(declaration.value):
                yield HIGH_TABLE, ":is(table)"
            yield from ((need, outside) for need in values.needs(declaration, self._variable, self._picture))

    def _of_page(self, rule: PageRule, dropped_with: Group | None) -> Iterator[Need]:
        if dropped_with:
            yield _condition(dropped_with)
        for declarations in (rule.declarations, *(own for _, own in rule.boxes)):
            for declaration in values.effective(declarations):
                yield from values.needs(declaration, self._variable, self._picture)

    def _of_at_rule(self, rule: OtherRule) -> Iterator[Need]:
        keyword = rule.keyword.removeprefix("-webkit-")
        if keyword == "font-face":
            yield from self._of_font(css.parse_declarations(_block(rule)))
        elif keyword == "scope":
            group = Group(keyword, rule.prelude, [])
            for inner in css.walk(css.parse_sheet(_block(rule))):
                yield from self._of_style(inner, group) if isinstance(inner, StyleRule) else ()
        elif keyword not in known.AT_RULES and not keyword.startswith("-"):
            yield doubt(CSS, f"@{keyword}")

    def _of_font(self, descriptors: list[Declaration]) -> Iterator[Need]:
        family = next((_names(d.value) for d in descriptors if d.name == "font-family"), "")
        for descriptor in descriptors:
            is_range = descriptor.name in known.FONT_AXES and len(css.significant(descriptor.value)) > 1
            is_unlisted = is_range or descriptor.name not in known.FONT_DESCRIPTORS
            if is_unlisted and family in self._named_fonts:
                yield doubt(CSS, f"{descriptor.name} in @font-face")

    @cached_property
    def _named_fonts(self) -> str:
        """The text of all that may name a font."""
        rules = (rule for rule, _ in self._page.rules if isinstance(rule, StyleRule | PageRule))
        naming = (d for rule in rules for d in rule.declarations if d.name.startswith(("font", "--")))
        return " ".join(_names(declaration.value) for declaration in naming)

    def _values_of(self, variable: str) -> list[list[Token]]:
        # The typesetter knows no @property, so such a variable is read as one that `initial` resets.
        found = [css.tokens_of("initial")] if variable in self._registered else []
        for rule, value in self._definitions[variable]:
            if any(map(self._page.shows, selectors.read(rule.selectors).elements)):
                found.append(value)
        return found

    @cached_property
    def _definitions(self) -> dict[str, list[tuple[StyleRule, list[Token]]]]:
        found = defaultdict(list)
        for rule, _ in self._page.rules:
            if isinstance(rule, StyleRule):
                for declaration in rule.declarations:
                    if declaration.name.startswith("--"):
                        found[declaration.name].append((rule, declaration.value))
        return found

    @cached_property
    def _registered(self) -> set[str]:
        rules = (rule for rule, _ in self._page.rules if isinstance(rule, OtherRule))
        return {
            css.text_of(r.prelude) for r in rules if r.keyword == "property" and "initial-value" in r.text
        }

    def _is_from_svg(self, rule: StyleRule) -> bool:
        return bool(self._svg_rules) and str(rule) in self._svg_rules

    @cached_property
    def _svg_rules(self) -> set[str]:
        texts = {style.text() for style in self._page.select("svg style")}
        return {str(rule) for text in texts for rule in css.walk(css.parse_sheet(text))}


def _condition(group: Group) -> Need:
    return Need(_CONDITIONS, f"@{group.keyword} {' '.join(css.text_of(group.condition).split())}".strip())


def _block(rule: OtherRule) -> list[Token]:
    return css.inner_tokens(css.tokens_of(rule.text)[-1])


def _names(tokens: list[Token]) -> str:
    return " ".join(token.value.lower() for token in tokens if token.type in ("ident", "string"))
