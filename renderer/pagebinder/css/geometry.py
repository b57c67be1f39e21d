"""Page size and margins: a field of `spec.page`, else the document's `@page`, else A4 with 20 mm."""

from dataclasses import dataclass

from selectolax.lexbor import LexborHTMLParser

from pagebinder import css
from pagebinder.contract.spec import ConversionSpec
from pagebinder.contract.spec.layout import Page
from pagebinder.css import PageRule, Sheet, Token, page_rules
from pagebinder.css.conditions import Medium, pixels
from pagebinder.css.stylesheets import SheetReader
from pagebinder.engines.chromium.traits import CHROMIUM
from pagebinder.engines.traits import Traits
from pagebinder.exchange.assets import Assets

_PAPERS = {
    "a3": "297mm 420mm",
    "a4": "210mm 297mm",
    "a5": "148mm 210mm",
    "a6": "105mm 148mm",
    "b4": "250mm 353mm",
    "b5": "176mm 250mm",
    "letter": "8.5in 11in",
    "legal": "8.5in 14in",
    "ledger": "11in 17in",
}
_SIDES = ("margin-top", "margin-right", "margin-bottom", "margin-left")


@dataclass(frozen=True)
class Geometry:
    """Of an ordinary page, in CSS pixels."""

    width: float
    height: float
    margins: tuple[float, ...]

    @property
    def area(self) -> tuple[float, float]:
        top, right, bottom, left = self.margins
        return max(self.width - left - right, 50), max(self.height - top - bottom, 50)


def medium_for(engine: Traits, spec: ConversionSpec, geometry: Geometry | None = None) -> Medium:
    width, height = geometry.area if geometry else (643, 972)
    return Medium(engine, spec.browser.media.lower() if spec.browser else "print", width, height)


def impose(sheets: list[Sheet], page: Page) -> list[Sheet]:
    """The sheets with the defaults before them and the spec's fields written into their `@page` rules."""
    default = PageRule("", [css.declare("size", "A4")])
    sheets = [[default], *sheets]
    for rule in css.walk(rule for sheet in sheets for rule in sheet):
        if not isinstance(rule, PageRule):
            continue
        if page.margin:
            rule.declarations = [d for d in rule.declarations if d.name not in ("margin", *_SIDES)]
        for declaration in rule.declarations:
            if declaration.name == "size":
                declaration.value = _imposed_size(declaration.value, page)
    default.declarations.append(css.declare("margin", page.margin or "20mm"))
    return sheets


def measure(sheets: list[Sheet], medium: Medium, selector: str = "") -> Geometry:
    """Works out the size and margins of the pages with this selector, from sheets that `impose` made."""
    rules = page_rules.applying(sheets, medium)
    declarations = [
        d for wanted in ("", selector) for r in rules if r.selector == wanted for d in r.declarations
    ]
    size = [0.0, 0.0]
    margins = dict.fromkeys(_SIDES, 0.0)
    for declaration in sorted(declarations, key=lambda d: d.important):
        lengths = [pixels(token) or 0 for token in css.significant(declaration.value)]
        if declaration.name == "size" and (sides := _dimensions(declaration.value)):
            size = [pixels(side) or 0 for side in sides]
        elif declaration.name == "margin" and 1 <= len(lengths) <= 4:
            lengths = [*lengths, lengths[1]] if len(lengths) == 3 else lengths * 4
            margins = dict(zip(_SIDES, lengths, strict=False))
        elif declaration.name in _SIDES and lengths:
            margins[declaration.name] = lengths[0]
    return Geometry(size[0], size[1], tuple(margins.values()))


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


def printable_size(
    tree: LexborHTMLParser, base_url: str, assets: Assets, spec: ConversionSpec
) -> tuple[int, int]:
    reader = SheetReader(assets, base_url)
    sheets = impose([*reader.read_document(tree), *reader.read_text(spec.css or "")], spec.page)
    width, height = measure(sheets, medium_for(CHROMIUM, spec)).area
    return round(width), round(height)


def _dimensions(size: list[Token]) -> list[Token] | None:
    words = css.keywords(size)
    if lengths := [token for token in size if pixels(token)]:
        return [lengths[0], lengths[-1]]
    papers = [word for word in words if word not in ("portrait", "landscape", "auto")] or ["a4"]
    if papers[0] not in _PAPERS:
        return None
    sides = css.significant(css.tokens_of(_PAPERS[papers[0]]))
    return sides[::-1] if "landscape" in words else sides


def _imposed_size(size: list[Token], page: Page) -> list[Token]:
    """Always two lengths, since the engines know different paper names."""
    own = _dimensions(size)
    sides = _dimensions(css.tokens_of(page.size)) if page.size else own
    if sides is None:
        return css.tokens_of(f"{css.text_of(size[:2])} {page.orientation}") if page.orientation else size
    is_paper = bool(page.size and page.size.lower() in _PAPERS)
    keeps_landscape = is_paper and own is not None and _length(own[0]) > _length(own[1])
    if page.orientation or keeps_landscape:
        sides = sorted(sides, key=_length, reverse=page.orientation != "Portrait")
    return css.tokens_of(" ".join(side.serialize() for side in sides))


def _length(token: Token) -> float:
    return pixels(token) or 0
