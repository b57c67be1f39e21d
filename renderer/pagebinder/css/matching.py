"""Finds the elements that a selector matches, with lexbor, in time that grows with the document alone."""

from collections import Counter
from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError
from tinycss2.nth import parse_nth

from pagebinder import css
from pagebinder.css import Token
from pagebinder.exchange.attributes import IN_CROWD, NTH_PREFIX

# States that nothing on paper is in, and that lexbor cannot parse.
_NEVER = {"target", "visited", "focus-visible", "focus-within", "autofill", "user-invalid", "user-valid"}
_NTH = ("nth-child", "nth-last-child", "nth-of-type", "nth-last-of-type")
# lexbor counts an element's siblings anew for each element. Beyond this many, they are counted here.
_CROWD = 64


class Matcher:
    """Marks elements while it works, so `close` it before the tree is written out or changed."""

    def __init__(self, tree: LexborHTMLParser) -> None:
        self._tree = tree
        self._crowds: list[list[LexborNode]] | None = None
        self._attributes: dict[str, str] = {}
        self._marked: list[tuple[str, list[LexborNode]]] = []

    def select(self, selector: str) -> list[LexborNode]:
        try:
            return self._tree.css(self._for_lexbor(css.tokens_of(selector)))
        except SelectolaxError:
            return []

    def close(self) -> None:
        for name, nodes in self._marked:
            for node in nodes:
                del node.attrs[name]

    def _for_lexbor(self, tokens: list[Token]) -> str:
        parts = []
        tag = ""
        for before, token in zip([None, *tokens], tokens, strict=False):
            if before is None or before.type == "whitespace" or before in (">", "+", "~", ","):
                tag = token.lower_value if token.type == "ident" else ""
            if before == ":" and css.is_call(token, "lang", "dir") and (values := css.arguments(token)):
                test = f"[{token.lower_name}|={values[0].serialize()} i]"
                parts.append(f"is({test},{test} *)")
            elif before == ":" and _NEVER & {*css.keywords([token])}:
                parts.append("not(*)")
            elif css.is_call(token, "is", "not", "where", "has"):
                parts.append(f"{token.lower_name}({self._for_lexbor(token.arguments)})")
            elif css.is_call(token, *_NTH) and (attribute := self._count(token, tag)):
                parts.append(f"is([{attribute}],:not([{IN_CROWD}]):{token.serialize()})")
            else:
                parts.append(token.serialize())
        return "".join(parts)

    def _count(self, call: Token, tag: str) -> str:
        """Marks the elements in crowds that `call` matches. Nothing if no crowd has this tag."""
        formula = parse_nth(call.arguments)
        crowds = [crowd for crowd in self._find_crowds() if not tag or any(n.tag == tag for n in crowd)]
        if formula is None or not crowds:
            return ""
        key = f"{tag}:{call.serialize()}"
        if key not in self._attributes:
            self._attributes[key] = f"{NTH_PREFIX}{len(self._attributes)}"
            self._mark(self._attributes[key], [n for crowd in crowds for n in _nth(crowd, call, *formula)])
        return self._attributes[key]

    def _find_crowds(self) -> list[list[LexborNode]]:
        if self._crowds is None:
            parents = (node.parent for node in self._tree.css(":first-child" + "+*" * _CROWD))
            self._crowds = [[n for n in parent.iter() if n.is_element_node] for parent in parents if parent]
            self._mark(IN_CROWD, [node for crowd in self._crowds for node in crowd])
        return self._crowds

    def _mark(self, name: str, nodes: list[LexborNode]) -> None:
        self._marked.append((name, nodes))
        for node in nodes:
            node.attrs[name] = ""


def is_nth(number: int, step: int, offset: int) -> bool:
    distance = number - offset
    return distance * step >= 0 and distance % step == 0 if step else distance == 0


def _nth(siblings: list[LexborNode], call: Token, step: int, offset: int) -> Iterator[LexborNode]:
    is_by_type = call.lower_name.endswith("type")
    counts: Counter[int] = Counter()
    for node in reversed(siblings) if "last" in call.lower_name else siblings:
        kind = node.tag_id if is_by_type else 0
        counts[kind] += 1
        if is_nth(counts[kind], step, offset):
            yield node
