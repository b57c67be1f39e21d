"""Replaces `var()` by its value. A custom property is matched only once something asks for it."""

from collections.abc import Iterator
from contextlib import closing
from copy import copy
from functools import cached_property
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from pagebinder import css
from pagebinder.css import OtherRule, Token, values
from pagebinder.css.matching import Matcher
from pagebinder.css.ranking import Ranking

# An element's `mem_id`, and its pseudo-element or "".
Key = tuple[int, str]
# Variables that each use the one before twice would fill any memory.
_MOST_TOKENS = 10_000


class Value(NamedTuple):
    # None where a variable is missing, which voids the declaration.
    tokens: list[Token] | None
    # What it depends on that is not known, if anything.
    doubt: str = ""


class Variables:
    def __init__(self, ranking: Ranking) -> None:
        self._ranking = ranking
        self._declared: dict[str, dict[Key, Value]] = {}
        self._computed: dict[tuple[str, Key], Value] = {}

    def substitute(self, tokens: list[Token], node: LexborNode, pseudo: str = "") -> Value:
        result: list[Token] = []
        doubt = ""
        for token in tokens:
            if css.is_call(token, "var"):
                parts = css.significant(token.arguments)
                found = self._value(parts[0].serialize(), node, pseudo) if parts else Value(None)
                doubt = doubt or found.doubt
                if found.tokens is None and len(parts) > 1:
                    found = self.substitute(parts[2:], node, pseudo)
            elif values.uses_variables(inner := css.inner_tokens(token)):
                found = self.substitute(inner, node, pseudo)
                found = found if found.tokens is None else Value([_holding(token, found.tokens)], found.doubt)
            else:
                found = Value([token])
            doubt = doubt or found.doubt
            if found.tokens is None or len(result) > _MOST_TOKENS:
                return Value(None, doubt)
            result += found.tokens
        return Value(result, doubt)

    def _value(self, name: str, node: LexborNode, pseudo: str) -> Value:
        declared = self._declarations(name)
        inherits, initial = self._registered.get(name, (True, None))
        doubt = ""
        for holder, part in _outwards(node, pseudo) if declared else ():
            key = (holder.mem_id, part)
            own = declared.get(key, Value(None))
            doubt = doubt or own.doubt
            keyword = "unset" if own.tokens is None else ""
            # Another engine passes `inherit` and its kin on as plain words.
            if own.tokens and self._ranking.medium.is_browser:
                keyword = values.wide_keyword(own.tokens)
            if own.tokens is not None and not keyword:
                if (name, key) not in self._computed:
                    # A cycle finds this.
                    self._computed[name, key] = Value(None)
                    self._computed[name, key] = self.substitute(own.tokens, holder, part)
                found = self._computed[name, key]
                return Value(initial if found.tokens is None else found.tokens, doubt or found.doubt)
            if keyword.startswith("revert"):
                doubt = doubt or f"{name}: {keyword}"
            if keyword == "initial" or (keyword != "inherit" and not inherits):
                break
        return Value(initial, doubt)

    def _declarations(self, name: str) -> dict[Key, Value]:
        if name not in self._declared:
            found = self._declared[name] = {}
            with closing(Matcher(self._ranking.tree)) as matcher:
                for match in self._ranking.matches(
                    matcher, lambda d: {name: css.significant(d.value)} if d.name == name else {}
                ):
                    doubt, value = match.doubt(matcher), Value(match.values[name])
                    for node in match.select(matcher):
                        key = (node.mem_id, match.pseudo)
                        found[key] = found.get(key, Value(None))._replace(doubt=doubt) if doubt else value
        return self._declared[name]

    @cached_property
    def _registered(self) -> dict[str, tuple[bool, list[Token] | None]]:
        """By `@property`: whether it inherits, and its initial value."""
        medium, found = self._ranking.medium, {}
        rules = (rule for sheet in self._ranking.sheets for rule in css.walk(sheet, medium.applies))
        for rule in rules if medium.is_browser else ():
            if isinstance(rule, OtherRule) and rule.keyword == "property":
                block = css.inner_tokens(css.tokens_of(rule.text)[-1])
                own = {d.name: css.significant(d.value) for d in css.parse_declarations(block)}
                if {"syntax", "inherits"} <= own.keys():
                    inherits = css.keywords(own["inherits"]) == ["true"]
                    found[css.text_of(rule.prelude)] = (inherits, own.get("initial-value"))
        return found


def _outwards(node: LexborNode | None, pseudo: str) -> Iterator[tuple[LexborNode, str]]:
    while node is not None and node.is_element_node:
        yield node, pseudo
        node, pseudo = node if pseudo else node.parent, ""


def _holding(token: Token, inner: list[Token]) -> Token:
    """Copies a function or a block, with other tokens inside."""
    changed = copy(token)
    setattr(changed, "arguments" if token.type == "function" else "content", inner)
    return changed
