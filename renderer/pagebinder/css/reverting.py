"""Finds the value that `revert` or `revert-layer` goes back to."""

from collections import defaultdict
from contextlib import closing

from selectolax.lexbor import LexborHTMLParser, LexborNode

from pagebinder.css import Token, values
from pagebinder.css.matching import Matcher
from pagebinder.css.ranking import HINTS, Match


class Reverter:
    def __init__(self, tree: LexborHTMLParser, matches: list[Match]) -> None:
        self._tree = tree
        self._matches = matches
        self._by_name: dict[str, dict[tuple[str, int], list[Match]]] = {}

    def reverted(self, node: LexborNode, pseudo: str, name: str) -> list[Token]:
        """Returns the value from the layers below. It is empty if they have none."""
        below = None
        for match in reversed(self._setting(name)[pseudo, node.mem_id]):
            if below is None or (match.layer < below and not match.is_important):
                if not (keyword := values.wide_keyword(match.values[name])).startswith("revert"):
                    return match.values[name]
                below = HINTS if keyword == "revert" else match.layer
        return []

    def _setting(self, name: str) -> dict[tuple[str, int], list[Match]]:
        if name not in self._by_name:
            found = self._by_name[name] = defaultdict(list)
            with closing(Matcher(self._tree)) as matcher:
                for match in self._matches:
                    for node in (
                        match.select(matcher) if name in match.values and not match.doubt(matcher) else ()
                    ):
                        found[match.pseudo, node.mem_id].append(match)
        return self._by_name[name]
