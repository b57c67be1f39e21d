"""Keeps a value text wherever a template puts it. Jinja's own escaping knows only HTML's text and quotes."""

import re
from collections.abc import Callable, Iterator
from decimal import Decimal
from typing import Any

from jinja2.ext import Extension
from jinja2.lexer import Token, TokenStream
from markupsafe import Markup, escape

# By the filter that a place needs: what the template has before it.
_PLACES = {
    "pb_css": r"""<style\b[^>]*>(?:(?!</style).)*|<[^<>]*\sstyle\s*=\s*(?:"[^"]*|'[^']*)""",
    "pb_script": r"""<script\b[^>]*>(?:(?!</script).)*|<[^<>]*\son\w+\s*=\s*(?:"[^"]*|'[^']*)""",
    "pb_unquoted": r"""<\w(?:[^<>"']|"[^"]*"|'[^']*')*=[^\s"'<>]*""",
}
_PATTERNS = {
    name: re.compile(rf"(?:{before})\Z", re.IGNORECASE | re.DOTALL) for name, before in _PLACES.items()
}
_ENDED = re.compile(r"</(?:style|script)\s*>|<(?:style|script)\b|<(?=\w)", re.IGNORECASE)
# Digits pass unchanged through Markdown, links, highlighting and filters. So many start no list.
_STAND_IN = "80417396{:08}5"
_STAND_INS = re.compile(r"80417396(\d{8})5")


def as_text(value: Any) -> Any:
    """Gives what is printed for a value."""
    if isinstance(value, Decimal):
        return format(value, "f")
    return "" if value is None else value


def _escaping(unsafe: str, spelling: str) -> Callable[[Any], Markup]:
    pattern = re.compile(unsafe)

    def escaped(value: Any) -> Markup:
        if isinstance(value, Markup):
            return value
        return Markup(pattern.sub(lambda found: spelling.format(ord(found[0])), str(as_text(value))))

    return escaped


class Places(Extension):
    """Escapes a value in CSS, in a script or in an attribute without quotes as that place needs."""

    def __init__(self, environment: Any) -> None:
        super().__init__(environment)
        environment.filters |= {
            "pb_css": _escaping(r"""[\x00-\x1f{}()\[\];:!"'\\<>&@*]""", "\\{:06x}"),
            "pb_script": _escaping(r"[\x00-\x1f!-+/:-@\[-^`{-\x7f\u2028\u2029]", "\\u{:04x}"),
            "pb_unquoted": _escaping(r"""[\s"'`=<>&]""", "&#{};"),
        }

    def filter_stream(self, stream: TokenStream) -> Iterator[Token]:
        before = "<style>" if (stream.name or "").endswith(".css") else ""
        needed = None
        for token in stream:
            if token.type == "data":
                before = _still_open(before + token.value)
            elif token.type == "variable_end" and needed:
                yield from (
                    Token(token.lineno, *own) for own in (("rparen", ")"), ("pipe", "|"), ("name", needed))
                )
            yield token
            if token.type == "variable_begin":
                needed = next((name for name, pattern in _PATTERNS.items() if pattern.match(before)), None)
                yield from [Token(token.lineno, "lparen", "(")] if needed else ()


def _still_open(html: str) -> str:
    """Gives the markup from the last tag on, or from the start of a style or script that has not ended."""
    start, is_raw = 0, False
    for found in _ENDED.finditer(html):
        if found[0].startswith("</"):
            start, is_raw = found.end(), False
        elif not is_raw:
            start, is_raw = found.start(), len(found[0]) > 1
    return html[start:]


class StandIns:
    """Keeps the values out of Markdown until it is HTML. No escape holds in its text and its code alike."""

    def __init__(self) -> None:
        self._values: list[str] = []

    def replace(self, value: Any) -> Any:
        if isinstance(value, Markup):
            return value
        self._values.append(str(as_text(value)))
        return _STAND_IN.format(len(self._values) - 1)

    def restore(self, html: str) -> str:
        values, self._values = dict(enumerate(self._values)), []
        return _STAND_INS.sub(lambda found: escape(values.get(int(found[1]), found[0])), html)
