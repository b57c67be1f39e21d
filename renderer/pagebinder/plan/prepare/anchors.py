"""The targets of links inside the document."""

import re
from collections import Counter
from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser, LexborNode

from pagebinder import css
from pagebinder.css import Sheet, StyleRule, Token
from pagebinder.exchange.attributes import OWN_ID

_ID_TEST = re.compile(r"\[\s*id\b", re.IGNORECASE)
_CELLS = ("td", "th")
_MANY_CELLS = 10_000


def keep_own_ids(tree: LexborHTMLParser, sheets: list[Sheet]) -> None:
    """Makes `[id]` and `attr(id)` read a copy of the author's ids, so that they do not see those we add."""
    is_read = False
    for rule in _style_rules(sheets):
        for index, selector in enumerate(rule.selectors):
            if _ID_TEST.search(selector):
                is_read |= _read_copy(tokens := css.tokens_of(selector))
                rule.selectors[index] = css.text_of(tokens)
        for declaration in rule.declarations:
            if declaration.name in ("content", "string-set", "bookmark-label"):
                is_read |= _read_copy(declaration.value)
    for node in tree.css("[id]") if is_read else ():
        node.attrs[OWN_ID] = node.id or ""


def _style_rules(sheets: list[Sheet]) -> Iterator[StyleRule]:
    return (rule for sheet in sheets for rule in css.walk(sheet) if isinstance(rule, StyleRule))


def _read_copy(tokens: list[Token]) -> bool:
    """Renames the attribute `id` in selectors and in `attr()`, and tells whether it was named."""
    is_named = False
    for token in tokens:
        inner = css.inner_tokens(token)
        first = css.significant(inner)[:1]
        if (token.type == "[] block" or css.is_call(token, "attr")) and css.keywords(first) == ["id"]:
            inner[inner.index(first[0])] = css.tokens_of(OWN_ID)[0]
            is_named = True
        else:
            is_named |= _read_copy(inner)
    return is_named


class Anchors:
    """Finds the target of a fragment, and gives elements ids that edits elsewhere do not change."""

    def __init__(self, tree: LexborHTMLParser, sheets: list[Sheet]) -> None:
        self._tree = tree
        self._sheets = sheets
        self._replaced: set[str] = set()
        self._targets = {node.attrs["name"]: node for node in reversed(tree.css("a[name]"))}
        self._targets |= {node.id: node for node in reversed(tree.css("[id]"))}
        self._uses: Counter[str] = Counter()
        self._is_cell_wanted = False

    def find(self, name: str) -> LexborNode | None:
        found = self._targets.get(name)
        self._is_cell_wanted |= found is not None and found.tag in _CELLS
        return found

    def has_idle_cells(self) -> bool:
        """Whether very many cells have an id, as for their styles, and none has been looked for."""
        cells = (node.tag in _CELLS for node in self._targets.values())
        return not self._is_cell_wanted and sum(cells) > _MANY_CELLS

    def name(self, node: LexborNode) -> str:
        if (own := node.id) and self._targets[own].mem_id == node.mem_id:
            return own
        words = "".join(letter if letter.isalnum() else " " for letter in node.text()[:60].lower())
        stem = name = "-".join(words.split()) or "place"
        while name in self._targets:
            self._uses[stem] += 1
            name = f"{stem}-{self._uses[stem] + 1}"
        if own:
            self._keep_selecting(own)
        node.attrs["id"] = name
        self._targets[name] = node
        return name

    def _keep_selecting(self, repeated: str) -> None:
        """Lets the rules for a repeated id find its elements by a copy of it, with the same specificity."""
        if repeated in self._replaced:
            return
        self._replaced.add(repeated)
        for node in self._tree.css(f"[id={css.quoted(repeated)}]"):
            node.attrs[OWN_ID] = repeated
        test = f"[{OWN_ID}={css.quoted(repeated)}]"

        def replacement(token: Token) -> str | None:
            return (
                f":where({test}):not(#pb-none)" if token.type == "hash" and token.value == repeated else None
            )

        for rule in _style_rules(self._sheets):
            for index, selector in enumerate(rule.selectors):
                if "#" in selector:
                    css.replace_tokens(tokens := css.tokens_of(selector), replacement)
                    rule.selectors[index] = css.text_of(tokens)
