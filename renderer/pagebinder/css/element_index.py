"""Finds elements by an id or a class, so that many selectors do not each take a search of the document."""

import re
from collections import defaultdict
from functools import cached_property

from selectolax.lexbor import LexborHTMLParser, LexborNode

# The index takes about as long to make as this many searches.
_SEARCHES_BEFORE_INDEX = 100
# Trying one element takes about as long as a search takes to pass this many.
_TRY_COST = 200
# What is in brackets or quotes need not be true of the element. A name with an escape is left to a search.
_INNER = re.compile(r'"[^"]*"|\[[^\]"]*\]|\([^()"\[]*\)')
_SUBJECT_NAME = re.compile(r"[#.][\w-]+(?=[^\s>+~]*$)")
_NAME = re.compile(r"[#.][\w-]+")


class ElementIndex:
    """It holds for as long as no element is added or removed, and no id or class changes."""

    def __init__(self, tree: LexborHTMLParser) -> None:
        self._tree = tree
        self._searches = 0

    def search(self, selector: str) -> list[LexborNode]:
        """Lists what lexbor finds for a selector, in the document's order."""
        self._searches += 1
        if self._searches <= _SEARCHES_BEFORE_INDEX or not (outer := _without_brackets(selector)):
            return self._tree.css(selector)
        named, size = self._named
        if not all(name in named for name in _NAME.findall(outer)):
            return []
        lists = [named[name] for name in _SUBJECT_NAME.findall(outer)]
        if lists and len(nodes := min(lists, key=len)) * _TRY_COST < size:
            return [node for node in nodes if _matches(node, selector)]
        scopes = min((named[name] for name in _NAME.findall(outer)), key=len, default=[])
        is_nested = "+" not in outer and "~" not in outer
        return scopes[0].css(selector) if len(scopes) == 1 and is_nested else self._tree.css(selector)

    @cached_property
    def _named(self) -> tuple[dict[str, list[LexborNode]], int]:
        """The elements by "#id" and ".class" in lower case, and how many elements there are."""
        named = defaultdict(list)
        nodes = self._tree.css("*")
        for node in nodes:
            attributes = node.attributes
            if own := attributes.get("id"):
                named[f"#{own.lower()}"].append(node)
            for name in {*(attributes.get("class") or "").lower().split()}:
                named[f".{name}"].append(node)
        return dict(named), len(nodes)


def _without_brackets(selector: str) -> str:
    """Leaves only the names that must be in the document. Nothing for a list, or for one with an escape."""
    count = 1
    while count:
        selector, count = _INNER.subn("%", selector)
    return "" if any(sign in selector for sign in ",\\'(") else selector.strip().lower()


def _matches(node: LexborNode, selector: str) -> bool:
    first = node.css_first(selector)
    return first is not None and first.mem_id == node.mem_id
