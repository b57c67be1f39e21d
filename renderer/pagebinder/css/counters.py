"""The value of every CSS counter at every element, as the engine counts."""

from collections.abc import Iterable

from selectolax.lexbor import LexborHTMLParser, LexborNode

from pagebinder import css
from pagebinder.css import Token
from pagebinder.css.cascade import Cascade, Style, lineage
from pagebinder.exchange.counters import State

_PROPERTIES = ("counter-reset", "counter-increment", "counter-set")
_LISTS = ("ol", "ul", "menu")


def pairs(value: Iterable[Token], default: int) -> list[tuple[str, int]]:
    """The names and numbers of a `counter-*` value."""
    found: list[tuple[str, int]] = []
    for token in value:
        if token.type == "ident" and token.lower_value not in ("none", "initial", "inherit", "unset", "auto"):
            found.append((token.serialize(), default))
        elif token.type == "number" and token.is_integer and found:
            found[-1] = (found[-1][0], token.int_value)
    return found


def values_of(state: State, name: str) -> list[int]:
    return [value for counter, _, value in state if counter == name]


def integer_attribute(node: LexborNode, name: str) -> int | None:
    try:
        return int(node.attrs.get(name) or "")
    except ValueError:
        return None


class Counters:
    """Visits only the branches that hold something that counts."""

    def __init__(self, tree: LexborHTMLParser, cascade: Cascade) -> None:
        self.names: set[str] = set()
        self._cascade = cascade
        self._is_chromium = cascade.engine == "Chromium"
        self._before: dict[int, State] = {}
        self._inside: dict[int, State] = {}
        self._branches: set[int] = set()
        counting = tree.css("ol, ul, menu, li")
        counting += [node for node in cascade.having("float") if cascade.word(node, "float") == "footnote"]
        counting += [node for node in cascade.having("display") if "list-item" in cascade.display(node)]
        for pseudo in ("", "before", "after"):
            counting += cascade.having(*_PROPERTIES, pseudo=pseudo)
        for node in counting:
            for element in lineage(node):
                if element.mem_id in self._branches:
                    break
                self._branches.add(element.mem_id)
        if tree.root is not None:
            self._visit(tree.root, () if self._is_chromium else (("footnote", 0, 0),), 0)

    def before(self, node: LexborNode) -> State:
        return next(self._before[e.mem_id] for e in lineage(node) if e.mem_id in self._before)

    def inside(self, node: LexborNode) -> State:
        """Where its content starts: after its own changes and those of its `::before`."""
        state = self._inside.get(node.mem_id)
        return self.before(node) if state is None else state

    def _visit(self, node: LexborNode, state: State, depth: int) -> State:
        key = node.mem_id
        self._before[key] = state
        if key not in self._branches or (display := self._cascade.display(node)) == "none":
            return state
        state = self._change(state, self._with_defaults(node, display), depth)
        state = self._inside[key] = self._pseudo(node, "before", state, depth + 1)
        for child in node.iter():
            if child.is_element_node:
                state = self._visit(child, state, depth + 1)
        return self._leave(self._pseudo(node, "after", state, depth + 1), depth)

    def _pseudo(self, node: LexborNode, pseudo: str, state: State, depth: int) -> State:
        if not self._cascade.generates(node, pseudo):
            return state
        return self._leave(self._change(state, _changes(self._cascade.style(node, pseudo)), depth), depth)

    def _leave(self, state: State, depth: int) -> State:
        def lasts(name: str, made_at: int) -> bool:
            # Chromium does not hand a counter on to siblings when their parent has one of that name.
            is_shadow = self._is_chromium and any(n == name and d < made_at for n, d, _ in state)
            return made_at < depth or (made_at == depth and not is_shadow)

        return tuple(counter for counter in state if lasts(*counter[:2]))

    def _with_defaults(self, node: LexborNode, display: str) -> dict[str, list[tuple[str, int]]]:
        changes = _changes(self._cascade.style(node))
        start = integer_attribute(node, "start") if node.tag == "ol" else None
        value = integer_attribute(node, "value") if node.tag == "li" else None
        defaults: dict[str, list[tuple[str, int]]] = {}
        if node.tag in (_LISTS if self._is_chromium else _LISTS[:2]):
            defaults["counter-reset"] = [("list-item", 0 if start is None else start - self._is_chromium)]
        if "list-item" in display:
            defaults["counter-increment"] = [("list-item", 1)]
        if self._is_chromium:
            named = {name for found in changes.values() for name, _ in found}
            implied = {} if "list-item" in named and node.tag in _LISTS else defaults
            for name, found in implied.items():
                if all(counter != "list-item" for counter, _ in changes.get(name, [])):
                    changes[name] = found + changes.get(name, [])
            return changes
        # In WeasyPrint these are ordinary declarations, which the author's replace.
        if start is not None:
            defaults["counter-increment"] = [("list-item", -1)]
        if value is not None:
            defaults |= {"counter-reset": [("list-item", value)], "counter-increment": []}
        changes = defaults | changes
        if self._cascade.word(node, "float") == "footnote":
            changes["counter-increment"] = [*changes.get("counter-increment", []), ("footnote", 1)]
        return changes

    def _change(self, state: State, changes: dict[str, list[tuple[str, int]]], depth: int) -> State:
        counters = list(state)
        self.names.update(name for found in changes.values() for name, _ in found)
        for name, value in changes.get("counter-reset", ()):
            counters = [c for c in counters if c[:2] != (name, depth)] + [(name, depth, value)]
        order = ("counter-increment", "counter-set")
        for operation in order if self._is_chromium else order[::-1]:
            for name, amount in changes.get(operation, ()):
                if not values_of(tuple(counters), name):
                    counters.append((name, depth, 0))
                index = max(i for i, counter in enumerate(counters) if counter[0] == name)
                _, made_at, value = counters[index]
                counters[index] = (name, made_at, amount if operation == "counter-set" else value + amount)
        return tuple(counters)


def _changes(style: Style) -> dict[str, list[tuple[str, int]]]:
    return {
        name: pairs(css.significant(style[name]), int(name == "counter-increment"))
        for name in _PROPERTIES
        if name in style
    }
