"""Finds the main column of a flex, grid, float or positioned page layout, and what stands beside it.

A window that is cut inside a column carries its sides whole, so that the engine gives the column its real
place. Whether the sides have ended, and whether the column is as wide in every window, is measured.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field

from selectolax.lexbor import LexborNode

from pagebinder import css
from pagebinder.css.cascade import lineage
from pagebinder.css.properties import GRID_ROWS
from pagebinder.exchange.flow import ContainerKind
from pagebinder.plan.backdrop import runs_across_pages
from pagebinder.plan.estimate import Estimator
from pagebinder.plan.prepare.blank_pages import sided_elements
from pagebinder.plan.prepare.document import Document

_SHORTEST_COLUMN_PAGES = 1.5
# Every window lays the sides out again, so they must be short, and short beside the column.
_LONGEST_SIDES_PAGES = 20
_LARGEST_SIDES_SHARE = 0.4
_STACKED = ("block", "flow-root", "list-item", "table", "flex", "grid")
_FITTING_ROWS = {"auto", "none", "min-content", "max-content"}

# An element, with the sides before and after it.
_Level = tuple[LexborNode, list[LexborNode], list[LexborNode]]


@dataclass
class Columns:
    """Elements go by their `mem_id`."""

    mains: dict[int, LexborNode] = field(default_factory=dict)
    # The flex and grid containers that may be cut through.
    containers: dict[int, ContainerKind] = field(default_factory=dict)
    sides: dict[int, LexborNode] = field(default_factory=dict)
    # By main column, or ancestor of one: the sides among its siblings.
    before: dict[int, list[LexborNode]] = field(default_factory=dict)
    after: dict[int, list[LexborNode]] = field(default_factory=dict)
    # What holds a named page or a break to a side. Inside a column, the engines follow those only in part.
    holding_page_rules: set[int] = field(default_factory=set)

    def holds_as_side(self, node: LexborNode) -> bool:
        return bool(self.sides) and any(outer.mem_id in self.sides for outer in lineage(node))


def find_columns(document: Document, *, keeps_reading_order: bool) -> Columns:
    """With `keeps_reading_order`, no text may follow a column among its sides.

    It would be tagged with the first window, in the middle of the column.
    """
    return _Finder(document, keeps_reading_order).find()


class _Finder:
    def __init__(self, document: Document, keeps_reading_order: bool) -> None:
        self._document = document
        self._cascade = document.cascade
        self._estimator = Estimator(document)
        self._keeps_reading_order = keeps_reading_order
        paging = [*self._cascade.having("page"), *sided_elements(self._cascade)]
        self._found = Columns(holding_page_rules={e.mem_id for node in paging for e in lineage(node.parent)})

    def find(self) -> Columns:
        cascade = self._cascade
        for node in cascade.having("display", "float", "position"):
            for kind in self._kinds(node):
                if kind not in cascade.engine.cuts_columns_of or not self._may_be_cut(node):
                    continue
                if kind == "float":
                    self._add(node, self._around_float(node))
                elif kind == "absolute":
                    self._add(node, self._around_positioned(node))
                else:
                    self._enter(node)
        return self._found

    def _may_be_cut(self, node: LexborNode) -> bool:
        return (
            self._pages(node) >= _SHORTEST_COLUMN_PAGES
            and node.mem_id not in self._found.holding_page_rules
            and self._cascade.is_shown(node)
            # A column may keep the width that it has on its first page.
            and not self._document.has_mixed_widths
        )

    def _kinds(self, node: LexborNode) -> Iterator[str]:
        cascade = self._cascade
        if (display := cascade.display(node)) in ("flex", "grid") and node.tag != "html":
            yield display
        if node.tag in ("html", "body") or node.parent is None:
            return
        position = cascade.word(node, "position", "static")
        if position == "absolute" and not cascade.word(node, "bottom"):
            yield "absolute"
        is_float = cascade.word(node, "float") in ("left", "right") and self._takes_room(node)
        if is_float and cascade.display(node.parent) not in ("flex", "grid"):
            yield "float"

    def _enter(self, container: LexborNode) -> None:
        """Takes a flex or grid container as the frame of its longest item, or else as a stack."""
        children = self._siblings(container.first_child, "next")
        items = [node for node in children if node.is_element_node]
        if not items or len(items) < len(children) or self._shares_out_rows(container):
            return
        main = max(items, key=self._pages)
        place = [item.mem_id for item in items].index(main.mem_id)
        is_box = self._cascade.display(main) != "contents"
        if is_box and self._add(main, [(main, items[:place], items[place + 1 :])]):
            self._found.containers[container.mem_id] = "frame"
        elif self._is_stack(container, items):
            self._found.containers[container.mem_id] = "stack"

    def _shares_out_rows(self, container: LexborNode) -> bool:
        """Whether a grid row's height may follow another row's, or be too low for the column."""
        style = self._cascade.style(container)
        sizes = []
        for name in GRID_ROWS if self._cascade.display(container) == "grid" else ():
            for token in style.get(name, ()):
                if token == "/":
                    break
                if token.type not in ("string", "[] block"):
                    sizes += [token.serialize().lower()] * (2 if name == "grid-auto-rows" else 1)
        flexible = [size for size in sizes if "fr" in size or "(" in size]
        if len(flexible) > 1 or any(size.startswith(("repeat", "var")) for size in flexible):
            return True
        # A header and a footer of a set height are usual, around one row that grows.
        return bool(sizes) and not flexible and _FITTING_ROWS.isdisjoint(sizes)

    def _is_stack(self, container: LexborNode, items: list[LexborNode]) -> bool:
        cascade = self._cascade
        direction = css.keywords(cascade.style(container).get("flex-direction", []))
        return (
            cascade.display(container) == "flex"
            and "column" in direction
            and not any(cascade.word(item, "order", "0") != "0" for item in items)
            and all(cascade.display(item) in _STACKED and not cascade.is_out_of_flow(item) for item in items)
        )

    def _around_float(self, column: LexborNode) -> list[_Level]:
        """Lists the floats just before it, and all that follows until something clears it."""
        cascade = self._cascade
        clearing = ("both", cascade.word(column, "float"))
        earlier = self._siblings(column.prev, "prev")
        is_float = [cascade.word(node, "float") in ("left", "right") for node in earlier]
        before = earlier[: [*is_float, False].index(False)][::-1]
        levels: list[_Level] = []
        for node in list(lineage(column))[:-2]:
            later = self._siblings(node.next, "next")
            clears = [cascade.word(sibling, "clear") in clearing for sibling in later]
            levels.append((node, before, later[: [*clears, True].index(True)]))
            if any(clears) or node.parent is None or self._ends_floats(node.parent, clearing):
                break
            before = []
        return levels

    def _ends_floats(self, parent: LexborNode, clearing: tuple[str, ...]) -> bool:
        cascade = self._cascade
        last_clears = css.text_of(cascade.style(parent, "after").get("clear", [])).lower() in clearing
        return (
            (last_clears and cascade.generates(parent, "after"))
            or cascade.display(parent) == "flow-root"
            or cascade.word(parent, "overflow") in ("hidden", "scroll")
            or cascade.is_out_of_flow(parent)
            or (parent.parent is not None and cascade.display(parent.parent) in ("flex", "grid"))
        )

    def _around_positioned(self, column: LexborNode) -> list[_Level]:
        """Lists the rest of the document, any of which may lie under it."""
        return [
            (node, self._siblings(node.prev, "prev")[::-1], self._siblings(node.next, "next"))
            for node in list(lineage(column))[:-2]
        ]

    def _add(self, column: LexborNode, levels: list[_Level]) -> bool:
        """Takes a column, unless its sides cannot be carried."""
        later = [side for _, _, after in levels for side in after]
        sides = [side for _, before, _ in levels for side in before] + later
        longest = min(_LONGEST_SIDES_PAGES, self._pages(column) * _LARGEST_SIDES_SHARE)
        if (
            not all(map(self._can_be_carried, sides))
            or sum(map(self._pages, sides)) > longest
            or (self._keeps_reading_order and any(map(self._pages, later)))
        ):
            return False
        self._found.mains[column.mem_id] = column
        self._found.sides |= {side.mem_id: side for side in sides}
        for node, before, after in levels:
            # An inner column may have been given a part of the same siblings.
            self._found.before[node.mem_id] = max(before, self._found.before.get(node.mem_id, []), key=len)
            self._found.after[node.mem_id] = max(after, self._found.after.get(node.mem_id, []), key=len)
        return True

    def _can_be_carried(self, side: LexborNode) -> bool:
        cascade = self._cascade
        if not side.is_element_node:
            return False
        # One without a set height may be stretched to the column's.
        return cascade.word(side, "height").endswith("px") or not runs_across_pages(side, cascade)

    def _siblings(self, node: LexborNode | None, step: str) -> list[LexborNode]:
        """Lists what takes room, from this node onwards or backwards."""
        found = []
        while node is not None:
            if self._takes_room(node):
                found.append(node)
            node = getattr(node, step)
        return found

    def _takes_room(self, node: LexborNode) -> bool:
        if not node.is_element_node:
            return node.is_text_node and bool((node.text_content or "").strip())
        is_placed = self._cascade.word(node, "position", "static") not in ("static", "relative", "sticky")
        return self._cascade.display(node) != "none" and not is_placed

    def _pages(self, node: LexborNode) -> float:
        return self._estimator.of_whole(node)
