"""What the margins of each page print: its strings, its running elements and page numbers."""

from collections.abc import Mapping, Sequence

from pagebinder import css
from pagebinder.css import Token
from pagebinder.css.stylesheets import url_in
from pagebinder.exchange.layout import Assignment
from pagebinder.exchange.placeholders import THIS_PAGE, fill, placeholders, read_reference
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
        name, which = _words(call)
        here = [assignment for assignment in self.assigned if assignment.name == name]
        if not here or (which.lower() == "start" and not here[0].opens_page):
            return self.carried.get(name, "")
        return "" if which.lower() == "first-except" else here[-1 if which.lower() == "last" else 0].value


class PageValues:
    """Goes through the pages in order."""

    def __init__(self, numbering: Numbering, running: Mapping[str, tuple[str, str]]) -> None:
        self._numbering = numbering
        self._running = running
        self._index = -1
        self._filled: dict[str, str] = {}
        self.strings = _Store()
        self.elements = _Store()

    def turn_page(self) -> None:
        self._index += 1
        page = self._numbering.pages[self._index].page
        if self.strings.assigned or page.strings:
            self._filled.clear()
        self.strings.turn([Assignment(a.name, self.numbered(a.value), a.opens_page) for a in page.strings])
        self.elements.turn([Assignment(*self._running[key], key in page.opened_by) for key in page.running])

    def counters(self) -> str:
        """Writes the page's counters, as a value for `counter-reset` or `counter-set`."""
        counters = self._numbering.pages[self._index].counters | {TOTAL: len(self._numbering.pages)}
        return " ".join(f"{name} {value}" for name, value in counters.items())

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
        if target == THIS_PAGE:
            return self._numbering.text(self._index, counter, style)
        return self._numbering.resolve(placeholder)

    def _value(self, token: Token) -> str | None:
        if css.is_call(token, "string"):
            return css.quoted(self.strings.value(token))
        if css.is_call(token, "target-counter"):
            # The plan has left only those that name a page, each with its target's id.
            target = (url_in(css.arguments(token)[0]) or "")[1:]
            counter, style = _words(token)
            return css.quoted(self._numbering.text_at(target, counter, style or "decimal"))
        return total_counter(token)


def total_counter(token: Token) -> str | None:
    """Gives what replaces a `counter(pages)`, which in a layer would count the layer's own pages."""
    if not css.is_call(token, "counter"):
        return None
    name, style = _words(token)
    return f"counter({TOTAL},{style or 'decimal'})" if name == "pages" else None


def _words(call: Token) -> tuple[str, str]:
    first, second, *_ = *(a.value for a in css.arguments(call) if a.type == "ident"), "", ""
    return first, second
