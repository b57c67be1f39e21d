"""Writes the margin layer: empty pages with the document's own margin boxes, and their values filled in."""

from collections.abc import Iterator
from dataclasses import dataclass

from pagebinder import css
from pagebinder.css import Declaration, PageRule, Token
from pagebinder.exchange.layout import Assignment
from pagebinder.exchange.markup import INERT_CSS, filler, forced, start_tag
from pagebinder.exchange.plan import MarginSource
from pagebinder.merge.numbering import NumberedPage, Numbering

# Stands in for `pages`, which no rule may set.
_TOTAL = "pb-pages"
_CLEAR_PAGE = forced("background:none;border-color:transparent;marks:none")
_CLEAR_ROOT = forced(
    "display:block;margin:0;padding:0;border:0;outline:0;box-shadow:none;background:none;width:auto;"
    "min-width:0;height:auto;min-height:0;columns:auto;page:auto"
)
_CLEAR_CSS = (
    f"{INERT_CSS}:is(html,body,#a){{{_CLEAR_ROOT}}}"
    ":is(html,body,#a)::before,:is(html,body,#a)::after{content:none!important}"
)


@dataclass(frozen=True)
class Batch:
    """Its first page is a throwaway, which holds the running elements of earlier pages."""

    html: str
    pages: range


def batches(source: MarginSource, numbering: Numbering, size: int) -> Iterator[Batch]:
    filling = _Filling(numbering)
    sheets = [filling.with_values(sheet) for sheet in source.sheets] if source.running else source.sheets
    head = css.style_elements([sheet] for sheet in [*sheets, _CLEAR_CSS])
    latest: dict[str, str] = {}
    for first in range(0, len(numbering.pages), size):
        pages = range(first, min(first + size, len(numbering.pages)))
        names: dict[str, str] = {}
        body = [filler("height:1px", "".join(latest.values()))]
        for index in pages:
            name = names.setdefault(filling.rule(index, is_first=index == first), f"p{len(names)}")
            running = [source.running[key] for key in numbering.pages[index].page.running]
            latest |= dict(running)
            body.append(
                filler(f"height:1px;break-before:page;page:{name}", "".join(html for _, html in running))
            )
        rules = css.style_elements([[f"@page {name}{rule}" for rule, name in names.items()]])
        opening = (
            f"{source.doctype}{source.root_tag}{start_tag('head', {})}{head}{rules}</head>{source.body_tag}"
        )
        yield Batch(opening + "".join(body), pages)


class _Filling:
    """Goes through the pages in order."""

    def __init__(self, numbering: Numbering) -> None:
        self._numbering = numbering
        self._carried: dict[str, str] = {}
        self._assigned: list[Assignment] = []
        self._templates: dict[int, str] = {}
        self._filled: dict[str, str] = {}

    def rule(self, index: int, *, is_first: bool) -> str:
        """Writes the block of this page's `@page` rule. Pages with equal ones share it."""
        page = self._numbering.pages[index]
        if self._assigned or page.page.strings:
            self._filled.clear()
        self._carried |= {assignment.name: assignment.value for assignment in self._assigned}
        self._assigned = page.page.strings
        template = self._template(page)
        if template not in self._filled:
            self._filled[template] = self.with_values(template)
        counting = ""
        if is_first or page.counters != _next(self._numbering.pages[index - 1].counters):
            values = " ".join(f"{name} {value}" for name, value in page.counters.items())
            counting = f"counter-increment:page 0;counter-set:{values} {_TOTAL} {len(self._numbering.pages)};"
        return f"{{{counting}{_CLEAR_PAGE}{self._filled[template]}}}"

    def with_values(self, text: str) -> str:
        tokens = css.tokens_of(text)
        css.replace_tokens(tokens, self._value)
        return css.text_of(tokens)

    def _template(self, page: NumberedPage) -> str:
        if id(page.rule) not in self._templates:
            kept = [d for d in page.rule.declarations if not _is_handled(d)]
            self._templates[id(page.rule)] = PageRule("", kept, page.rule.boxes).content
        return self._templates[id(page.rule)]

    def _value(self, token: Token) -> str | None:
        if not css.is_call(token, "string", "counter"):
            return None
        name, modifier, *_ = *(a.value for a in css.arguments(token) if a.type == "ident"), "", ""
        if token.lower_name == "string":
            return css.quoted(self._string(name, modifier.lower()))
        if name != "pages":
            return None
        return f"counter({_TOTAL},{modifier or 'decimal'})"

    def _string(self, name: str, which: str) -> str:
        here = [assignment for assignment in self._assigned if assignment.name == name]
        if not here or (which == "start" and not here[0].opens_page):
            return self._carried.get(name, "")
        return "" if which == "first-except" else here[-1 if which == "last" else 0].value


def _is_handled(declaration: Declaration) -> bool:
    return declaration.name.startswith(("counter-", "background", "marks"))


def _next(counters: dict[str, int]) -> dict[str, int]:
    return counters | {"page": counters.get("page", 0) + 1}
