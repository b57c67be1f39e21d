"""Page size and margins: a field of `spec.page`, else the document's `@page`, else A4 with 20 mm."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from selectolax.lexbor import LexborHTMLParser

from pagebinder import css
from pagebinder.contract.spec import ConversionSpec
from pagebinder.contract.spec.layout import Page
from pagebinder.css import Declaration, PageRule, Sheet, Token, arithmetic, page_lengths, page_rules, values
from pagebinder.css.conditions import Medium
from pagebinder.css.stylesheets import SheetReader
from pagebinder.engines.chromium.traits import CHROMIUM
from pagebinder.engines.traits import Traits


def _series(name: str, width: int, height: int) -> Iterator[tuple[str, str]]:
    """Yields the papers of a series, each of which is half of the one before."""
    for number in range(11):
        yield f"{name}{number}", f"{width}mm {height}mm"
        width, height = height // 2, width


_PAPERS = {
    **dict(_series("a", 841, 1189)),
    **dict(_series("b", 1000, 1414)),
    **dict(_series("c", 917, 1297)),
    **dict(_series("jis-b", 1030, 1456)),
    "letter": "8.5in 11in",
    "legal": "8.5in 14in",
    "ledger": "11in 17in",
}
_SIDES = ("margin-top", "margin-right", "margin-bottom", "margin-left")
# By property: the sides that it sets, as places in `_SIDES`. Logical sides are those of left-to-right text.
_MARGINS = {
    "margin": (0, 1, 2, 3),
    **{name: (place,) for place, name in enumerate(_SIDES)},
    "margin-block": (0, 2),
    "margin-inline": (3, 1),
    "margin-block-start": (0,),
    "margin-inline-end": (1,),
    "margin-block-end": (2,),
    "margin-inline-start": (3,),
}


@dataclass(frozen=True)
class Geometry:
    """Of an ordinary page, in CSS pixels."""

    width: float
    height: float
    margins: tuple[float, ...]
    # A declaration that could not be worked out, such as "margin: 5vw". The rest is then a guess.
    doubt: str = ""

    @property
    def area(self) -> tuple[float, float]:
        top, right, bottom, left = self.margins
        return max(self.width - left - right, 50), max(self.height - top - bottom, 50)


def medium_for(engine: Traits, spec: ConversionSpec, geometry: Geometry | None = None) -> Medium:
    width, height = geometry.area if geometry else (643, 972)
    return Medium(engine, spec.browser.media.lower() if spec.browser else "print", width, height)


def on_page(medium: Medium, page: Geometry) -> Medium:
    width, height = page.area
    return replace(medium, width=width, height=height)


def impose(sheets: list[Sheet], page: Page, font_size: float | None = 16) -> list[Sheet]:
    """The sheets with the defaults before them and the spec's fields written into their `@page` rules."""
    default = PageRule("", [css.declare("size", "A4")])
    sheets = [[default], *sheets]
    units = page_lengths.units(font_size, font_size)
    for rule in css.walk(rule for sheet in sheets for rule in sheet):
        if not isinstance(rule, PageRule):
            continue
        if page.margin:
            rule.declarations = [d for d in rule.declarations if d.name not in _MARGINS]
        for declaration in rule.declarations:
            if declaration.name == "size":
                declaration.value = _imposed_size(declaration.value, page, units)
    default.declarations.append(css.declare("margin", page.margin or "20mm"))
    return sheets


def measure(sheets: list[Sheet], medium: Medium, selector: str = "") -> Geometry:
    """Works out the size and margins of the pages with this selector, from sheets that `impose` made."""
    rules = page_rules.applying(sheets, medium)
    name, colon, classes = selector.partition(":")
    weakest_first = dict.fromkeys(("", colon + classes, name, selector))
    declarations = [
        d for wanted in weakest_first for r in rules if r.selector == wanted for d in r.declarations
    ]
    declarations.sort(key=lambda d: d.important)
    em = medium.font_size
    for declaration in declarations:
        if declaration.name in ("font", "font-size"):
            em = page_lengths.font_size(declaration, medium.font_size, medium.font_size)
    units = page_lengths.units(em, medium.font_size)

    size, doubt = [0.0, 0.0], ""
    for declaration in declarations:
        if declaration.name == "size" and (sides := _dimensions(declaration.value)):
            width, height = (arithmetic.length(side, units) for side in sides)
            size, doubt = ([width, height], "") if width and height else (size, _shown(declaration))
    margins = [0.0] * 4
    doubts = [""] * 4
    for declaration in declarations:
        for place, token in _margins(declaration):
            # A percentage is of the page's height at the top and the bottom, and of its width at the sides.
            known = units | {"%": size[1 - place % 2] / 100}
            length = 0 if token.type == "ident" else arithmetic.length(token, known)
            margins[place], doubts[place] = length or 0, _shown(declaration) if length is None else ""
    return Geometry(size[0], size[1], tuple(margins), doubt or max(doubts))


def has_mixed_widths(sheets: list[Sheet], medium: Medium) -> bool:
    selectors = {rule.selector for rule in page_rules.applying(sheets, medium)}
    return len({round(measure(sheets, medium, selector).area[0], 2) for selector in selectors}) > 1


def has_uneven_sides(sheets: list[Sheet], medium: Medium) -> bool:
    """Whether left and right pages differ in width."""
    names = {rule.selector.partition(":")[0] for rule in page_rules.applying(sheets, medium)}
    widths = (
        [measure(sheets, medium, name + side).area[0] for side in (":left", ":right")] for name in names
    )
    return any(abs(left - right) > 0.01 for left, right in widths)


def printable_size(tree: LexborHTMLParser, reader: SheetReader, spec: ConversionSpec) -> tuple[int, int]:
    sheets = [*reader.read_document(tree), *reader.read_text(spec.css or "")]
    medium = page_lengths.inherit_from_root(tree, sheets, medium_for(CHROMIUM, spec))
    width, height = measure(impose(sheets, spec.page, medium.font_size), medium).area
    return round(width), round(height)


def _shown(declaration: Declaration) -> str:
    return f"{declaration.name}: {css.text_of(declaration.value)[:60]}"


def _is_length(token: Token) -> bool:
    return bool(token.type in ("dimension", "function") or (token.type == "number" and not token.value))


def _margins(declaration: Declaration) -> list[tuple[int, Token]]:
    """Lists the sides that a declaration sets, each with its value. Empty if the engines ignore it."""
    places, tokens = _MARGINS.get(declaration.name, ()), css.significant(declaration.value)
    is_valid = values.wide_keyword(tokens) or all(
        _is_length(token) or token.type == "percentage" or css.keywords([token]) == ["auto"]
        for token in tokens
    )
    if not is_valid or len(tokens) > len(places):
        return []
    return list(zip(places, [*tokens, tokens[1]] if len(tokens) == 3 else tokens * 4, strict=False))


def _dimensions(size: list[Token]) -> list[Token] | None:
    """Gives the width and the height that a `size` stands for. None if the engines ignore it."""
    size = css.significant(size)
    if 1 <= len(size) <= 2 and all(map(_is_length, size)):
        return None if any(getattr(side, "value", 1) <= 0 for side in size) else [size[0], size[-1]]
    words = css.keywords(size)
    papers = [word for word in words if word not in ("portrait", "landscape", "auto", "initial")] or ["a4"]
    if not size or len(words) != len(size) or len(papers) > 1 or papers[0] not in _PAPERS:
        return None
    sides = css.significant(css.tokens_of(_PAPERS[papers[0]]))
    return sides[::-1] if "landscape" in words else sides


def _imposed_size(size: list[Token], page: Page, units: dict[str, float]) -> list[Token]:
    """Always two lengths, since the engines know different paper names."""

    def length(token: Token) -> float:
        return arithmetic.length(token, units) or 0

    own = _dimensions(size)
    sides = _dimensions(css.tokens_of(page.size)) if page.size else own
    if sides is None or (not page.size and values.uses_variables(size)):
        return size
    is_paper = bool(page.size and page.size.lower() in _PAPERS)
    keeps_landscape = is_paper and own is not None and length(own[0]) > length(own[1])
    if page.orientation or keeps_landscape:
        sides = sorted(sides, key=length, reverse=page.orientation != "Portrait")
    return css.tokens_of(" ".join(side.serialize() for side in sides))
