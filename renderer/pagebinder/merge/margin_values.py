"""What the margins of each page print: its strings, its running elements and page numbers."""

from collections.abc import Mapping, Sequence
from html import escape

from pagebinder import css
from pagebinder.css import Token
from pagebinder.css.stylesheets import url_in
from pagebinder.exchange.book import UNNUMBERED
from pagebinder.exchange.layout import Assignment
from pagebinder.exchange.placeholders import BRACKET, CHAPTER, THIS_PAGE, fill, placeholders, read_reference
from pagebinder.merge.numbering import Numbering

# Stands in for `pages`, which no rule may set.
TOTAL = "pb-pages"


class _Store:
    """Named values that pages assign: those of the current page, and the latest from before it."""

    def __init__(self) -> None:
        self.carried: dict[str, str] = {}
        self.assigned: Sequence[Assignment] = ()

    def turn(self, assigned: Sequence[Assignment]) -> None:
        self.carried |= {assignment.name: assignment.value for assignment in self.assigned}
        self.assigned = assigned

    def value(self, call: Token) -> str:
        """Gives the value of a `string()` or an `element()`."""
        return self.named(*_words(call))

    def named(self, name: str, which: str = "") -> str:
        here = [assignment for assignment in self.assigned if assignment.name == name]
        if not here or (which.lower() == "start" and not here[0].opens_page):
            return self.carried.get(name, "")
        return "" if which.lower() == "first-except" else here[-1 if which.lower() == "last" else 0].value


class PageValues:
    """Goes through the pages in order. `style` is the one that the spec gives their numbers, if any."""

    def __init__(self, numbering: Numbering, running: Mapping[str, tuple[str, str]], style: str) -> None:
        self._numbering = numbering
        self._running = running
        self._style = style
        self._index = -1
        self._filled: dict[str, str] = {}
        self.strings = _Store()
        self.elements = _Store()

    def turn_to(self, index: int) -> None:
        """Goes on to a later page. The strings of those between carry over, also from part to part."""
        while self._index < index:
            self._index += 1
            numbered = self._numbering.pages[self._index]
            strings = numbered.page.strings
            if self._index == self._numbering.spans[numbered.member].start:
                strings = self._opening_strings(numbered.member, strings)
                self._filled.clear()
            if self.strings.assigned or strings:
                self._filled.clear()
            self.strings.turn([Assignment(a.name, self.numbered(a.value), a.opens_page) for a in strings])
        page = self._numbering.pages[index].page
        running = page.running if self._running else ()
        self.elements.turn([Assignment(*self._running[key], key in page.opened_by) for key in running])

    def counters(self) -> str:
        """Writes the page's counters, as a value for `counter-reset` or `counter-set`."""
        page = self._numbering.pages[self._index]
        return " ".join(f"{name} {value}" for name, value in (page.counters | {TOTAL: page.total}).items())

    def numbered(self, text: str) -> str:
        """Fills in the page numbers that a text holds placeholders for."""
        return fill(text, {name: self._number(name) for name in placeholders(text)}, "")

    def in_css(self, text: str) -> str:
        """Replaces in CSS what depends on other pages."""
        if text not in self._filled:
            tokens = css.tokens_of(text)
            css.replace_tokens(tokens, self._value)
            self._filled[text] = css.text_of(tokens)
        return self._filled[text]

    def _number(self, placeholder: str) -> str:
        target, counter, style = read_reference(placeholder)
        if counter == CHAPTER:
            return escape(self.strings.named(CHAPTER))
        if target == THIS_PAGE:
            return self._numbering.text(self._index, counter, style)
        return self._numbering.resolve(self._member, placeholder)

    @property
    def _member(self) -> int:
        return self._numbering.pages[self._index].member

    def _opening_strings(self, member: int, own: list[Assignment]) -> list[Assignment]:
        """Makes a part's title its chapter, until a heading of its own is."""
        title = self._numbering.members[member].member.title
        has_chapter = any(assignment.name == CHAPTER for assignment in own)
        return (
            [Assignment(CHAPTER, title.replace(BRACKET, ""), True), *own]
            if title and not has_chapter
            else own
        )

    def _value(self, token: Token) -> str | None:
        if css.is_call(token, "string"):
            return css.quoted(self.strings.value(token))
        if css.is_call(token, "target-counter"):
            # The plan has left only those that name a page, each with its target's id.
            target = (url_in(css.arguments(token)[0]) or "")[1:]
            counter, style = _words(token)
            return css.quoted(self._numbering.text_at(self._member, target, counter, style or "decimal"))
        return page_counter(token, self._style)


def page_counter(token: Token, imposed: str) -> str | None:
    """Gives what replaces a `counter(page)` whose style the spec has `imposed`, and any `counter(pages)`.

    In a layer, that would count the layer's own pages.
    """
    name, style = _words(token) if css.is_call(token, "counter") else ("", "")
    if name != "pages" and not (name == "page" and imposed):
        return None
    if imposed == UNNUMBERED:
        return '""'
    style = (imposed or "decimal") if style in ("", "decimal") else style
    return f"counter({TOTAL if name == 'pages' else name},{style})"


def _words(call: Token) -> tuple[str, str]:
    first, second, *_ = *(a.value for a in css.arguments(call) if a.type == "ident"), "", ""
    return first, second
