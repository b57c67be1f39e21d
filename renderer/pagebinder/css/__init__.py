"""A stylesheet as a tree of rules that can be rewritten and written out again."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

import tinycss2
from tinycss2 import ast
from tinycss2.serializer import serialize_string_value

Token = Any  # tinycss2 has no types

_GROUPS = {"media", "supports", "layer", "container"}


@dataclass
class Declaration:
    name: str
    value: list[Token]
    important: bool = False

    def __str__(self) -> str:
        return f"{self.name}:{text_of(self.value)}{'!important' if self.important else ''};"


@dataclass
class StyleRule:
    selectors: list[str]
    declarations: list[Declaration]

    def __str__(self) -> str:
        return f"{','.join(self.selectors)}{{{join(self.declarations)}}}"


@dataclass
class PageRule:
    selector: str
    declarations: list[Declaration]
    # By at-keyword: the margin boxes, and areas such as `footnote`.
    boxes: list[tuple[str, list[Declaration]]] = field(default_factory=list)

    @property
    def content(self) -> str:
        return join(self.declarations) + "".join(f"@{name}{{{join(own)}}}" for name, own in self.boxes)

    def __str__(self) -> str:
        return f"@page {self.selector}{{{self.content}}}"


@dataclass
class Group:
    keyword: str
    condition: list[Token]
    rules: list["Rule"]

    def __str__(self) -> str:
        return f"@{self.keyword} {text_of(self.condition)}{{{join(self.rules)}}}"


@dataclass
class OtherRule:
    """Passed through as it is, such as `@font-face`."""

    keyword: str
    prelude: list[Token]
    text: str

    def __str__(self) -> str:
        return self.text


Rule = StyleRule | PageRule | Group | OtherRule
Sheet = list[Rule]


def join(parts: Iterable[object]) -> str:
    return "".join(map(str, parts))


def text_of(tokens: Iterable[Token]) -> str:
    return str(tinycss2.serialize(tokens)).strip()


def tokens_of(text: str) -> list[Token]:
    return list(tinycss2.parse_component_value_list(text, skip_comments=True))


def quoted(text: str) -> str:
    return f'"{serialize_string_value(text)}"'


def significant(tokens: Iterable[Token]) -> list[Token]:
    return [token for token in tokens if token.type not in ("whitespace", "comment")]


def keywords(tokens: Iterable[Token]) -> list[str]:
    return [token.lower_value for token in tokens if token.type == "ident"]


def split_commas(tokens: Iterable[Token]) -> list[list[Token]]:
    parts: list[list[Token]] = [[]]
    for token in tokens:
        if token.type == "literal" and token.value == ",":
            parts.append([])
        else:
            parts[-1].append(token)
    return parts


def arguments(function: Token) -> list[Token]:
    """The first token of each argument."""
    return [part[0] for part in split_commas(significant(function.arguments)) if part]


def is_call(token: Token, *names: str) -> bool:
    return bool(token.type == "function" and token.lower_name in names)


def is_image(token: Token) -> bool:
    is_function = token.type == "function" and token.lower_name.endswith(("url", "gradient", "image-set"))
    return bool(is_function or token.type == "url")


def inner_tokens(token: Token) -> list[Token]:
    return getattr(token, "arguments", None) or getattr(token, "content", None) or []


def replace_tokens(tokens: list[Token], replacement: Callable[[Token], str | None]) -> None:
    """Swaps each token, at any depth, for the CSS text that `replacement` gives for it."""
    replaced = []
    for token in tokens:
        if (text := replacement(token)) is None:
            if inner := inner_tokens(token):
                replace_tokens(inner, replacement)
            replaced.append(token)
        else:
            replaced.extend(tokens_of(text))
    tokens[:] = replaced


def declare(name: str, value: str) -> Declaration:
    return Declaration(name, tokens_of(value))


def parse_declarations(source: str | list[Token]) -> list[Declaration]:
    return [_declaration(item) for item in _contents(source) if item.type == "declaration"]


def parse_sheet(source: str | list[Token]) -> Sheet:
    """Parses a stylesheet. Nested style rules come out flat."""
    return list(_rules(tinycss2.parse_stylesheet(source, skip_comments=True, skip_whitespace=True), []))


def walk(rules: Iterable[Rule], enter: Callable[[Group], bool] = lambda _: True) -> Iterator[Rule]:
    for rule in rules:
        if not isinstance(rule, Group):
            yield rule
        elif enter(rule):
            yield from walk(rule.rules, enter)


def filtered(rules: Iterable[Rule], keep: Callable[[Rule], bool]) -> Sheet:
    return [
        Group(rule.keyword, rule.condition, filtered(rule.rules, keep)) if isinstance(rule, Group) else rule
        for rule in rules
        if isinstance(rule, Group) or keep(rule)
    ]


def style_elements(sheets: Iterable[Iterable[Rule | str]]) -> str:
    texts = (join(sheet).replace("</", "<\\/") for sheet in sheets)
    return "".join(f"<style>{text}</style>" for text in texts if text)


def _contents(source: str | list[Token]) -> list[Token]:
    return list(tinycss2.parse_blocks_contents(source, skip_comments=True, skip_whitespace=True))


def _declaration(item: Token) -> Declaration:
    name = item.name if item.name.startswith("--") else item.lower_name
    return Declaration(tinycss2.serialize_identifier(name), list(item.value), item.important)


def _rules(items: Iterable[Token], parents: list[str]) -> Iterator[Rule]:
    run: StyleRule | None = None
    for item in items:
        if item.type == "declaration" and parents:
            if run is None:
                yield (run := StyleRule(list(parents), []))
            run.declarations.append(_declaration(item))
        elif item.type == "qualified-rule":
            run = None
            selectors = [_nested(part, parents) for part in split_commas(item.prelude)]
            yield from _rules(_contents(item.content), selectors)
        elif item.type == "at-rule":
            run = None
            yield _at_rule(item, parents)


def _at_rule(item: Token, parents: list[str]) -> Rule:
    keyword = item.lower_at_keyword
    if item.content is not None and keyword in _GROUPS:
        return Group(keyword, item.prelude, list(_rules(_contents(item.content), parents)))
    if item.content is not None and keyword == "page":
        boxes = [
            (box.lower_at_keyword, parse_declarations(box.content))
            for box in _contents(item.content)
            if box.type == "at-rule" and box.content is not None
        ]
        return PageRule(text_of(item.prelude), parse_declarations(item.content), boxes)
    root = significant(item.prelude)[:1]
    if keyword == "scope" and parents and root and root[0].type == "() block":
        root[0].content = tokens_of(
            ",".join(_nested(part, parents) for part in split_commas(root[0].content))
        )
    return OtherRule(keyword, item.prelude, item.serialize())


def _nested(selector: list[Token], parents: list[str]) -> str:
    if not parents and "&" not in selector:
        return text_of(selector)
    parent = f":is({','.join(parents)})" if parents else ":where(:root)"
    written = text_of(selector)
    replace_tokens(
        selector, lambda token: parent if isinstance(token, ast.LiteralToken) and token == "&" else None
    )
    if text_of(selector) == written:
        return f"{parent} {written}"
    # One that starts with a combinator is relative to the parent, even if it names it again.
    return f"{parent} {text_of(selector)}" if written.startswith((">", "+", "~")) else text_of(selector)
