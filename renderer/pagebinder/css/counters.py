"""The value of every CSS counter at every element, as the engine counts."""

from collections.abc import Iterable

from selectolax.lexbor import LexborHTMLParser, LexborNode

from pagebinder import css
from pagebinder.css import Token, arithmetic
from pagebinder.css.cascade import Cascade, Style, lineage
from pagebinder.exchange.counters import Counter, State

_PROPERTIES = ("counter-reset", "counter-increment", "counter-set")
_LISTS = ("ol", "ul", "menu")
# By property: the names and numbers that it lists.
Changes = dict[str, list[tuple[str, int]]]


def pairs(value: Iterable[Token], default: int) -> list[tuple[str, int]]:
    """The names and numbers of a `counter-*` value."""
    found: list[tuple[str, int]] = []
    for token in value:
        if token.type == "ident" and token.lower_value not in ("none", "initial", "inherit", "unset", "auto"):
            found.append((token.serialize(), default))
        elif found and (number := arithmetic.integer(token)) is not None:
            found[-1] = (found[-1][0], number)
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
        # Why the values may not be the engine's.
        self.doubts: list[str] = []
        # The depth of the innermost element with style containment, whose content counts by itself.
        self._contained_at = -1
        self._cascade = cascade
        self._engine = cascade.engine
        self._before: dict[int, State] = {}
        self._inside: dict[int, State] = {}
        self._at_end: dict[int, State] = {}
        self._after: dict[int, State] = {}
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
            self._visit(tree.root, (Counter("footnote", 0, 0),) if self._engine.has_footnotes else (), 0)

    def before(self, node: LexborNode) -> State:
        """Returns the counters just before an element or a text."""
        if not node.is_element_node and (parent := node.parent) is not None:
            following = node.next
            while following is not None and not following.is_element_node:
                following = following.next
            if following is None:
                return self._at_end.get(parent.mem_id) or self.before(parent)
            node = following
        return next(self._before[e.mem_id] for e in lineage(node) if e.mem_id in self._before)

    def inside(self, node: LexborNode) -> State:
        """Returns the counters where its content starts: after its own changes and its `::before`'s."""
        state = self._inside.get(node.mem_id)
        return self.before(node) if state is None else state

    def keeps_outer(self, node: LexborNode) -> bool:
        """Whether an element and its content change only counters that they make themselves."""
        before = self.before(node)
        return {*before} <= {*self._after.get(node.mem_id, before)}

    def _visit(self, node: LexborNode, state: State, depth: int) -> State:
        key = node.mem_id
        self._before[key] = state
        if key not in self._branches or (display := self._cascade.display(node)) == "none":
            return state
        state = self._change(state, self._with_defaults(node, display), depth)
        outer = self._contained_at
        if self._cascade.contains_style(node):
            self._contained_at = depth
        state = self._inside[key] = self._pseudo(node, "before", state, depth + 1)
        for child in node.iter():
            if child.is_element_node:
                state = self._visit(child, state, depth + 1)
        self._at_end[key] = state
        state = self._pseudo(node, "after", state, depth + 1)
        self._contained_at = outer
        self._after[key] = self._leave(state, depth)
        return self._after[key]

    def _pseudo(self, node: LexborNode, pseudo: str, state: State, depth: int) -> State:
        if not self._cascade.generates(node, pseudo):
            return state
        return self._leave(self._change(state, _changes(self._cascade.style(node, pseudo)), depth), depth)

    def _leave(self, state: State, depth: int) -> State:
        """The counters that outlast an element at this depth."""

        def lasts(name: str, made_at: int) -> bool:
            if made_at != depth or self._engine.hands_nested_counters_to_siblings:
                return made_at <= depth
            return not any(other == name and other_depth < depth for other, other_depth, _ in state)

        return tuple(counter for counter in state if lasts(counter.name, counter.depth))

    def _with_defaults(self, node: LexborNode, display: str) -> Changes:
        """The element's own changes, with those that lists and footnotes make by themselves."""
        own = _changes(self._cascade.style(node))
        if self._engine.counts_lists_by_declarations:
            changes = _list_declarations(node, display) | own
        else:
            changes = _with_implied_list_counting(node, display, own)
        if self._cascade.word(node, "float") == "footnote":
            changes["counter-increment"] = [*changes.get("counter-increment", []), ("footnote", 1)]
        return changes

    def _change(self, state: State, changes: Changes, depth: int) -> State:
        counters = list(state)
        self.names.update(name for found in changes.values() for name, _ in found)
        for name, value in changes.get("counter-reset", ()):
            counters = [c for c in counters if (c.name, c.depth) != (name, depth)]
            counters.append(Counter(name, depth, value))
        order = ("counter-increment", "counter-set")
        for operation in order if self._engine.increments_before_setting else reversed(order):
            for name, amount in changes.get(operation, ()):
                if not values_of(tuple(counters), name):
                    counters.append(Counter(name, depth, 0))
                index = max(i for i, counter in enumerate(counters) if counter.name == name)
                if counters[index].depth <= self._contained_at and name != "list-item" and not self.doubts:
                    self.doubts.append(
                        f"the counter {name[:60]} is changed inside an element with style containment"
                    )
                value = amount if operation == "counter-set" else counters[index].value + amount
                counters[index] = counters[index]._replace(value=value)
        return tuple(counters)


def _list_declarations(node: LexborNode, display: str) -> Changes:
    """The default stylesheet's declarations for lists, which an author's replace."""
    start = integer_attribute(node, "start") if node.tag == "ol" else None
    value = integer_attribute(node, "value") if node.tag == "li" else None
    changes: Changes = {}
    if node.tag in ("ol", "ul"):
        changes["counter-reset"] = [("list-item", start or 0)]
    if start is not None:
        changes["counter-increment"] = [("list-item", -1)]
    elif "list-item" in display:
        changes["counter-increment"] = [("list-item", 1)]
    if value is not None:
        changes |= {"counter-reset": [("list-item", value)], "counter-increment": []}
    return changes


def _with_implied_list_counting(node: LexborNode, display: str, own: Changes) -> Changes:
    """Adds what a list or an item does to `list-item`, unless the author's own changes name that counter."""
    naming = {operation for operation, found in own.items() if any(name == "list-item" for name, _ in found)}
    implied: Changes = {}
    if node.tag in _LISTS:
        if naming:
            return own
        start = integer_attribute(node, "start") if node.tag == "ol" else None
        implied["counter-reset"] = [("list-item", 0 if start is None else start - 1)]
    if "list-item" in display and "counter-increment" not in naming:
        implied["counter-increment"] = [("list-item", 1)]
    return own | {operation: found + own.get(operation, []) for operation, found in implied.items()}


def _changes(style: Style) -> Changes:
    return {
        name: pairs(css.significant(style[name]), int(name == "counter-increment"))
        for name in _PROPERTIES
        if name in style
    }
