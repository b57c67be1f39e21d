"""Finds the elements that a selector matches, in time that grows with the document alone.

lexbor does the searching, but is given only what it gets right and does quickly. The rest is worked out here,
and the elements found are marked with an attribute that lexbor can look for.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cached_property

from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError
from tinycss2.nth import parse_nth

from pagebinder import css
from pagebinder.css import Token, pseudo_classes, relatives
from pagebinder.css.element_index import ElementIndex
from pagebinder.css.relatives import is_nth
from pagebinder.exchange.attributes import IN_CROWD, NTH_PREFIX

__all__ = ["Matcher", "is_nth", "split_at_of", "steps"]

# A mark that no element gets.
_NOTHING = f"[{NTH_PREFIX}]"
# lexbor counts an element's siblings anew for each element. Beyond this many, they are counted here.
_CROWD = 64


class _InvalidError(Exception):
    """No engine accepts the selector."""


class Matcher:
    """Marks elements while it works, so `close` it before the tree is written out or changed."""

    def __init__(self, tree: LexborHTMLParser, index: ElementIndex | None = None) -> None:
        self._tree = tree
        self._index = index or ElementIndex(tree)
        # By what they stand for.
        self._marks: dict[str, str] = {}
        self._marked: list[tuple[str, list[LexborNode]]] = []

    def select(self, selector: str) -> list[LexborNode]:
        """Finds what a selector matches. Unless it `is_certain`, that is all that it may match."""
        try:
            if any(sign in selector for sign in ":~"):
                selector = self._list(css.tokens_of(selector), is_wide=True)
            return self._search(selector)
        except (SelectolaxError, _InvalidError):
            return []

    def is_certain(self, selector: str) -> bool:
        """Whether the markup alone tells what it matches, which it does not for `:invalid`."""
        found = pseudo_classes.all_pseudos(css.tokens_of(selector)) if ":" in selector else ()
        names = {pseudo.name for pseudo in found if not pseudo.name.startswith(pseudo_classes.OTHER_BROWSERS)}
        return names <= pseudo_classes.UNDERSTOOD and not ("dir" in names and self._has_automatic_direction)

    def close(self) -> None:
        for name, nodes in self._marked:
            for node in nodes:
                del node.attrs[name]

    def _search(self, selector: str) -> list[LexborNode]:
        if selector == _NOTHING:
            return []
        found = self._index.search(selector)
        # lexbor gives an element once for each selector of a list.
        return list({node.mem_id: node for node in found}.values()) if "," in selector else found

    def _list(self, tokens: list[Token], *, is_wide: bool, forgives: bool = False) -> str:
        """Writes a selector list for lexbor. What is uncertain matches if `is_wide`, and otherwise not."""
        parts = []
        for part in css.split_commas(tokens):
            with suppress(*[_InvalidError] * forgives):
                parts.append(self._complex(part, is_wide))
        return ",".join(part for part in parts if part != _NOTHING) or _NOTHING

    def _complex(self, tokens: list[Token], is_wide: bool) -> str:
        chain = steps(tokens)
        if not chain or chain[0][0] != " ":
            raise _InvalidError
        compounds = [self._compound(compound, is_wide) for _, compound in chain]
        if _NOTHING in compounds:
            return _NOTHING
        combinators = [combinator for combinator, _ in chain]
        written = compounds[0]
        for index, (combinator, compound) in list(enumerate(zip(combinators, compounds, strict=True)))[1:]:
            if combinator == "~":
                # lexbor would go through all the earlier siblings of each element.
                left = self._mark_reached(written, "~", relatives.later_siblings)
                written = compound + left
            else:
                # After `:is()` or its kin has failed on one ancestor, lexbor does not try the next.
                left = (
                    self._mark_reached(written, "", list)
                    if "(" in written and " " in combinators[index:]
                    else written
                )
                written = left + combinator + compound
            if left == _NOTHING:
                return _NOTHING
        return written

    def _compound(self, tokens: list[Token], is_wide: bool) -> str:
        tag = tokens[0].lower_value if tokens[0].type == "ident" else ""
        parts = []
        remaining = iter(tokens)
        for token in remaining:
            parts.append(
                self._pseudo(next(remaining, token), tag, is_wide) if token == ":" else token.serialize()
            )
        return _NOTHING if _NOTHING in parts else "".join(parts)

    def _pseudo(self, token: Token, tag: str, is_wide: bool) -> str:
        name = token.lower_name if token.type == "function" else getattr(token, "lower_value", "")
        if not name or name.startswith(pseudo_classes.OTHER_BROWSERS):
            raise _InvalidError
        if name in pseudo_classes.NEVER:
            return _NOTHING
        if name in pseudo_classes.PLAIN:
            # lexbor counts the doctype as the root's sibling.
            is_misled = name in ("first-child", "only-child") and tag in ("", "html")
            return f":is(:{name},:root)" if is_misled else f":{name}"
        if token.type == "function" and (written := self._call(token, tag, is_wide)):
            return written
        if name == "empty":
            return self._mark(name, lambda: filter(_is_empty, self._search(":empty")))
        if name == "defined":
            # No script runs while printing, so no custom element is defined.
            return f":not({self._mark(name, lambda: filter(_is_custom, self._search(':not(svg *)')))})"
        meaning = pseudo_classes.TOLD_BY_MARKUP.get(name)
        if meaning is None and not is_wide:
            return _NOTHING
        tokens = css.tokens_of(meaning or pseudo_classes.TOLD_BY_ENGINE.get(name, "*"))
        return self._mark(name, lambda: self._search(self._list(tokens, is_wide=True)))

    def _call(self, call: Token, tag: str, is_wide: bool) -> str:
        """Writes a pseudo-class that has arguments. Nothing if it is uncertain."""
        name, key = call.lower_name, f"{call.serialize()} {is_wide}"
        if name in ("is", "where", "-webkit-any"):
            inner = self._list(call.arguments, is_wide=is_wide, forgives=True)
            return inner if inner == _NOTHING else f":is({inner})"
        if name == "not":
            return f":not({self._list(call.arguments, is_wide=not is_wide)})"
        if name == "has":
            parts = css.split_commas(call.arguments)
            return self._mark(key, lambda: (node for part in parts for node in self._having(part, is_wide)))
        if name in pseudo_classes.NTH:
            return self._nth(call, tag)
        values = [token.serialize() for token in css.arguments(call)]
        if name == "lang" and values:
            return self._inheriting("[lang]", ",".join(f"[lang|={value} i]" for value in values))
        if name == "dir" and values and not self._has_automatic_direction:
            right_to_left = self._inheriting(":is([dir=ltr],[dir=rtl])", "[dir=rtl]")
            return {"rtl": right_to_left, "ltr": f":not({right_to_left})"}.get(values[0].lower(), _NOTHING)
        return ""

    def _having(self, tokens: list[Token], is_wide: bool) -> list[LexborNode]:
        """Finds the elements that have such a relative, from the relative backwards."""
        nodes: list[LexborNode] | None = None
        for combinator, compound in reversed(steps(tokens)):
            found = self._search(self._compound(compound, is_wide))
            if nodes is not None:
                reached = {node.mem_id for node in nodes}
                found = [node for node in found if node.mem_id in reached]
            nodes = relatives.before(found, combinator)
        if nodes is None:
            raise _InvalidError
        return nodes

    def _inheriting(self, setting: str, wanted: str) -> str:
        """Selects the elements for which the nearest one with this `setting` is one of the `wanted`."""
        if self._tree.css_first(wanted) is None:
            return _NOTHING
        origin = self._mark(wanted, lambda: self._search(wanted))
        if self._tree.css_first(f"{origin} {setting}:not({origin})") is None:
            return f":is({origin},{origin} *)"

        def heirs() -> list[LexborNode]:
            own = {node.mem_id for node in self._search(setting)}
            found = self._search(origin)
            for node in found:
                found.extend(child for child in relatives.children(node) if child.mem_id not in own)
            return found

        return self._mark(f"{wanted} *", heirs)

    def _nth(self, call: Token, tag: str) -> str:
        text, among = split_at_of(call.arguments)
        if not css.significant(text) or (formula := parse_nth(text)) is None:
            raise _InvalidError
        families = [crowd for crowd, tags in self._crowds if not tag or tag in tags]
        if among:
            by_parent = defaultdict(list)
            for node in self._search(f":is({self._list(among, is_wide=True)})"):
                by_parent[node.parent and node.parent.mem_id].append(node)
            families = list(by_parent.values())
        counted = self._mark(
            f"{tag}:{call.serialize()}",
            lambda: (
                node for family in families for node in relatives.nth(family, call.lower_name, *formula)
            ),
        )
        if among:
            return counted
        plain = f":{call.lower_name}({formula[0]}n{formula[1]:+})"
        return f":is({counted},:not([{IN_CROWD}]){plain})" if families else plain

    @cached_property
    def _crowds(self) -> list[tuple[list[LexborNode], set[str]]]:
        """The long runs of siblings, and the root, which lexbor miscounts. Each comes with its tags."""
        parents = (node.parent for node in self._tree.css(":first-child" + "+*" * _CROWD))
        crowds = [relatives.children(parent) for parent in parents if parent]
        crowds.append([self._tree.root] if self._tree.root else [])
        self._set(IN_CROWD, [node for crowd in crowds for node in crowd])
        return [(crowd, {(node.tag or "").lower() for node in crowd}) for crowd in crowds]

    @cached_property
    def _has_automatic_direction(self) -> bool:
        return self._tree.css_first("[dir=auto], bdi") is not None

    def _mark_reached(
        self, selector: str, way: str, reach: Callable[[list[LexborNode]], list[LexborNode]]
    ) -> str:
        return self._mark(f"{selector} {way}", lambda: reach(self._search(selector)))

    def _mark(self, key: str, find: Callable[[], Iterable[LexborNode]]) -> str:
        """Marks the elements found, once for each key, and returns a selector for them."""
        if key not in self._marks:
            nodes = list({node.mem_id: node for node in find()}.values())
            name = f"{NTH_PREFIX}{len(self._marked)}"
            self._set(name, nodes)
            self._marks[key] = f"[{name}]" if nodes else _NOTHING
        return self._marks[key]

    def _set(self, name: str, nodes: list[LexborNode]) -> None:
        self._marked.append((name, nodes))
        for node in nodes:
            node.attrs[name] = ""


def steps(tokens: list[Token]) -> list[tuple[str, list[Token]]]:
    """Splits a selector into its compounds, each with the combinator before it. Empty if one is missing."""
    found: list[tuple[str, list[Token]]] = []
    combinator = " "
    for token in tokens:
        if token.type == "whitespace":
            combinator = combinator or " "
        elif token in (">", "+", "~"):
            if combinator.strip():
                return []
            combinator = token.value
        elif combinator:
            found.append((combinator, [token]))
            combinator = ""
        else:
            found[-1][1].append(token)
    return [] if combinator.strip() else found


def split_at_of(arguments: list[Token]) -> tuple[list[Token], list[Token]]:
    """Splits the arguments of `:nth-child(2n of .a)` into the formula and the selectors."""
    at = next((i for i, token in enumerate(arguments) if css.keywords([token]) == ["of"]), len(arguments))
    return arguments[:at], arguments[at + 1 :]


def _is_empty(node: LexborNode) -> bool:
    return all(child.is_comment_node for child in node.iter(include_text=True))


def _is_custom(node: LexborNode) -> bool:
    return "-" in (node.tag or "")
