"""The stylesheets that the pages of a book share. Each is parsed once, and a page gets what it can use."""

import pickle
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import pairwise

from selectolax.lexbor import LexborHTMLParser

from pagebinder import css
from pagebinder.css import Group, Rule, Sheet, StyleRule
from pagebinder.css.stylesheets import Parse, has_addresses, parse_at

# A theme has a few, and a book a few themes.
_MOST_SHEETS = 32
# Our own elements are added after the sheets are read.
_OURS = (".pb-", "#pb-")


class _Kept:
    """A rule, which pages get copies of since they change theirs."""

    def __init__(self, rule: Rule) -> None:
        self._inner = [_Kept(inner) for inner in rule.rules] if isinstance(rule, Group) else []
        self._rule = Group(rule.keyword, rule.condition, []) if isinstance(rule, Group) else rule
        self._needs = [_needed(text) for text in rule.selectors] if isinstance(rule, StyleRule) else [set()]

    def copies(self, names: set[str]) -> Iterator[Rule]:
        if any(needed <= names for needed in self._needs):
            copy = pickle.loads(self._pickled)
            if self._inner:
                copy.rules = [rule for inner in self._inner for rule in inner.copies(names)]
            yield copy

    @cached_property
    def _pickled(self) -> bytes:
        return pickle.dumps(self._rule)


class Library:
    def __init__(self) -> None:
        self._kept = lru_cache(_MOST_SHEETS)(_keep)

    def parser_for(self, tree: LexborHTMLParser) -> Parse:
        """Gives a parser that leaves out the rules for ids and classes that the page lacks."""
        names = {f"#{node.id}".lower() for node in tree.css("[id]")}
        lists = {node.attrs.sget("class") for node in tree.css("[class]")}
        names |= {f".{name}" for name in " ".join(lists).lower().split()}

        def parse(text: str, url: str) -> Sheet:
            # Where nothing depends on the address, the same text in each page is one sheet.
            kept = self._kept(text, url if has_addresses(text) else "")
            return [rule for one in kept for rule in one.copies(names)]

        return parse


def _keep(text: str, url: str) -> list[_Kept]:
    return [_Kept(rule) for rule in parse_at(text, url)]


def _needed(selector: str) -> set[str]:
    """Lists the ids and classes without which a selector matches nothing."""
    tokens = css.tokens_of(selector)
    names = {f"#{token.value}" for token in tokens if token.type == "hash"}
    names |= {f".{token.value}" for dot, token in pairwise(tokens) if dot == "." and token.type == "ident"}
    return {name.lower() for name in names if not name.startswith(_OURS)}
