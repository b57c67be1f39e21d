"""What a document needs that no browser has: footnotes, and the means of a print shop."""

import re
from collections.abc import Iterator

from pagebinder import css
from pagebinder.css import Declaration, PageRule, StyleRule, Token
from pagebinder.css.page_rules import FIRST_PAGE, parse_selector
from pagebinder.css.stylesheets import url_in
from pagebinder.network import urls
from pagebinder.source.engine_choice import pictures, selectors
from pagebinder.source.engine_choice.needs import BROWSER, TYPESETTER, Need
from pagebinder.source.engine_choice.printed import Printed

# Without one of these, the stylesheets need not be parsed.
_SIGNS = (
    r"float\s*:\s*footnote",
    r"position\s*:\s*note\(",
    r"bleed(-\w+)?\s*:",
    r"marks\s*:",
    "device-cmyk",
    "@color-profile",
)
_BREAK_SIGN = r"break-(?<!page-break-)(before|after)\s*:\s*always"
_SHAPING = ("size", "margin", "padding", "border", "background")
_PICTURE_TYPES = ("image/tiff", "image/jp2", "image/jpx")


def needs(page: Printed) -> Iterator[Need]:
    files = {key for key, asset in page.assets.found.items() if asset.media_type in _PICTURE_TYPES}
    if files:
        yield from map(_picture, pictures.shown_files(page, files))
    if not files and not _has_sign(page, *_SIGNS):
        return
    for rule, dropped_with in page.rules:
        if dropped_with:
            continue
        if isinstance(rule, PageRule):
            for declaration in (*rule.declarations, *(d for _, own in rule.boxes for d in own)):
                yield from _of_page(declaration)
                yield from _of_value(declaration.value, files)
        elif isinstance(rule, StyleRule):
            found = [need for d in rule.declarations for need in (*_of_box(d), *_of_value(d.value, files))]
            if found and any(map(page.shows, selectors.read(rule.selectors).elements)):
                yield from found


def small_needs(page: Printed) -> Iterator[Need]:
    """Yields what a browser loses too, and that is not worth a worse loss on the typesetter."""
    if not BROWSER.has_break_always and _has_sign(page, _BREAK_SIGN):
        yield from _old_breaks(page)
    if not BROWSER.has_nth_page and _has_sign(page, r":nth\("):
        yield from _shaped_pages(page)


def _shaped_pages(page: Printed) -> Iterator[Need]:
    for rule, dropped_with in page.rules:
        if isinstance(rule, PageRule) and not dropped_with:
            texts = map(css.text_of, css.split_commas(css.tokens_of(rule.selector)))
            is_counted = any(s and s.nth not in (None, FIRST_PAGE) for s in map(parse_selector, texts))
            if is_counted and any(d.name.startswith(_SHAPING) for d in rule.declarations):
                yield _need("a page that is shaped by its number", f"@page {rule.selector.strip()}")


def _old_breaks(page: Printed) -> Iterator[Need]:
    for rule, dropped_with in page.rules:
        if isinstance(rule, StyleRule) and not dropped_with:
            values = {d.name: css.keywords(d.value) for d in rule.declarations}
            for name in ("break-before", "break-after"):
                is_lost = values.get(name) == ["always"] and f"page-{name}" not in values
                if is_lost and any(map(page.shows, selectors.read(rule.selectors).elements)):
                    yield _need("page breaks by an old keyword", f"{name}: always, in place of page")


def _has_sign(page: Printed, *signs: str) -> bool:
    return any(re.search(sign, page.css_text) for sign in signs)


def _need(kind: str, example: str = "") -> Need:
    return Need(kind, example, drawn_by=TYPESETTER)


def _picture(url: str) -> Need:
    return _need("a TIFF or JPEG 2000 picture", urls.shown(url))


def _of_page(declaration: Declaration) -> Iterator[Need]:
    tokens = css.significant(declaration.value)
    if declaration.name == "marks" and {"crop", "cross"} & {*css.keywords(tokens)}:
        yield _need("printer's marks")
    if declaration.name.startswith("bleed") and any(t.type == "dimension" and t.value for t in tokens):
        yield _need("a bleed")


def _of_box(declaration: Declaration) -> Iterator[Need]:
    is_footnote = declaration.name == "float" and css.keywords(declaration.value) == ["footnote"]
    is_note = declaration.name == "position" and any(css.is_call(t, "note") for t in declaration.value)
    if is_footnote or is_note:
        yield _need("footnotes")


def _of_value(tokens: list[Token], files: set[str]) -> Iterator[Need]:
    for token in tokens:
        has_profile = css.is_call(token, "color") and css.text_of(token.arguments).startswith("--")
        if has_profile or css.is_call(token, "device-cmyk"):
            yield _need("CMYK or profiled colours")
        elif token.type == "url" or css.is_call(token, "url"):
            if files and (url := url_in(token)) and urls.key(url) in files:
                yield _picture(url)
        elif token.type == "function":
            yield from _of_value(token.arguments, files)
