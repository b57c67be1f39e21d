"""A document's stylesheets, from which each window takes only the rules that it can use."""

import re
from collections import defaultdict

from msgspec import Struct

# As lexbor and `start_tag` write them.
_IDS, _CLASSES = re.compile(r' id="([^"]*)"'), re.compile(r' class="([^"]*)"')


class Head(Struct):
    """Each piece has a number, which gives its place among the others."""

    always: dict[int, str] = {}
    # By an "#id" or ".class" in lower case: the selectors that match nothing without it, with their rules.
    selectors: dict[str, list[tuple[int, str]]] = {}
    declarations: dict[int, str] = {}

    def within(self, markup: str) -> "Head":
        """Leaves out the selectors that match nothing in this markup."""
        if not self.selectors:
            return self
        names = {f"#{name}" for name in "\n".join(_IDS.findall(markup)).lower().split("\n")}
        names |= {f".{name}" for name in " ".join({*_CLASSES.findall(markup)}).lower().split()}
        selectors = {name: self.selectors[name] for name in sorted(names) if name in self.selectors}
        declarations = {rule: self.declarations[rule] for found in selectors.values() for rule, _ in found}
        return Head(self.always, selectors, declarations)

    def html(self) -> str:
        lists = defaultdict(list)
        for found in self.selectors.values():
            for rule, selector in found:
                lists[rule].append(selector)
        pieces = self.always | {rule: ",".join(own) + self.declarations[rule] for rule, own in lists.items()}
        return "".join(pieces[number] for number in sorted(pieces))
