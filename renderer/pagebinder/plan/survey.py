"""Walks the document and finds the blocks that a page may start at, and the breaks that its CSS forces."""

from dataclasses import dataclass, field
from itertools import pairwise

from msgspec.structs import replace
from selectolax.lexbor import LexborNode

from pagebinder.css.cascade import lineage
from pagebinder.css.counters import integer_attribute
from pagebinder.exchange.flow import SIDES, Block, Container
from pagebinder.plan.columns import Columns
from pagebinder.plan.estimate import Estimator
from pagebinder.plan.lines import Lines
from pagebinder.plan.obstacles import describe, obstacle
from pagebinder.plan.prepare.document import Document
from pagebinder.plan.spaces import follows_space

_FORCING = ("page", "always", *SIDES)
_LEAF_TAGS = {"p", "pre", "h1", "h2", "h3", "h4", "h5", "h6", "dt", "hr", "img", "br"}
_REPLACED_TAGS = {"img", "svg", "br", "input", "video", "canvas", "iframe", "object", "embed", "math"}
_BLOCK_LEVEL = {"block", "list-item", "flow-root", "table", "flex", "grid", "block flow", "block flow-root"}


@dataclass
class Survey:
    """Blocks and containers without their HTML, beside the elements that they stand for."""

    blocks: list[Block] = field(default_factory=list)
    block_nodes: list[LexborNode | None] = field(default_factory=list)
    containers: list[Container] = field(default_factory=list)
    container_nodes: list[LexborNode] = field(default_factory=list)
    # For each table that may be cut: its blocks.
    rows: dict[int, list[int]] = field(default_factory=dict)
    # The elements and texts in which lines start that are blocks, each with their offsets.
    line_starts: list[tuple[LexborNode, list[int]]] = field(default_factory=list)
    columns: Columns = field(default_factory=Columns)
    section_ends: list[LexborNode] = field(default_factory=list)
    # By `mem_id`: the first and the last block that hold part of an element.
    first_block: dict[int, int] = field(default_factory=dict)
    last_block: dict[int, int] = field(default_factory=dict)
    # By block: why no exact cut falls inside it, or at it.
    obstacles: dict[int, str] = field(default_factory=dict)

    def position(self, node: LexborNode) -> int:
        return next(self.first_block[e.mem_id] for e in lineage(node) if e.mem_id in self.first_block)


class Surveyor:
    """With `enters_obstacles` it lists the blocks inside them as well, though not as places to cut."""

    def __init__(self, document: Document, columns: Columns, *, enters_obstacles: bool) -> None:
        self._document = document
        self._cascade = document.cascade
        self._counters = document.counters
        self._estimator = Estimator(document)
        self._enters_obstacles = enters_obstacles
        self._columns = columns
        self._lines = Lines(document)
        self._found = Survey(columns=columns)
        # The blocks that have begun since the last content, outermost first: a break moves up through them.
        self._opening: list[int] = []
        self._pending_break = ""
        self._last_page_name: str | None = None

    def survey(self, root: LexborNode, body: LexborNode) -> Survey:
        found = self._found
        container = self._add_container(body, self._add_container(root, -1))
        found.blocks.append(Block(container, can_cut=False))
        found.block_nodes.append(None)
        reason = self._obstacle(root) or self._obstacle(body)
        found.first_block[root.mem_id] = 0
        self._children(body, container, self._page_name(body, self._page_name(root, "")), reason)
        found.last_block[root.mem_id] = found.last_block[body.mem_id] = len(found.blocks) - 1
        found.blocks.append(Block(container))
        return found

    def _children(self, parent: LexborNode, container: int, page_name: str, barred: str) -> None:
        found = self._found
        if self._cascade.generates(parent, "before"):
            self._content(page_name)
        has_lines = self._lines.are_many(parent) and not self._has_block_children(parent)
        keeps_spaces = has_lines and self._lines.keeps_spaces(parent)
        for node in parent.iter(include_text=True):
            if has_lines and (starts := self._lines.starts_in(node, keeps_spaces=keeps_spaces)):
                self._add_lines(node, starts, Block(container, page_name=page_name, can_cut=not barred))
            if node.is_element_node:
                self._element(node, container, page_name, barred)
            elif (text := node.text_content) and not text.isspace():
                found.blocks[-1].pages += 0 if keeps_spaces else self._estimator.of_text(text)
                self._content(page_name)
        if self._cascade.generates(parent, "after"):
            self._content(page_name)

    def _add_lines(self, node: LexborNode, starts: list[int], like: Block) -> None:
        """Adds a block for the line that starts at this element, or for those that start in this text."""
        found = self._found
        self._content(like.page_name)
        found.line_starts.append((node, starts))
        counters = self._counters.before(node)
        for start, end in pairwise([*starts, len(node.text_content or "")]):
            pages = self._estimator.of_line(end - start)
            found.blocks.append(replace(like, pages=pages, counters=counters, is_line=True))
            found.block_nodes.append(None)

    def _element(self, node: LexborNode, container: int, page_name: str, barred: str) -> None:
        found, cascade = self._found, self._cascade
        found.first_block[node.mem_id] = len(found.blocks) - 1
        if (display := cascade.display(node)) == "none":
            return
        is_side, is_main = node.mem_id in self._columns.sides, node.mem_id in self._columns.mains
        if is_side or (cascade.style(node) and cascade.is_out_of_flow(node) and not is_main):
            found.blocks[-1].pages += self._estimator.of_leaf(node)
            if is_side:
                self._note(f"{describe(node)} may stand beside the main column")
                self._content(page_name)
            elif self._has_blocks(node):
                self._note(self._obstacle(node))
            return
        is_block = display in _BLOCK_LEVEL or is_main
        if is_block:
            page_name = self._page_name(node, page_name)
            block = self._add_block(node, container, page_name, barred)
            if is_main:
                block.can_cut = False
        has_blocks = self._has_blocks(node)
        reason = self._obstacle(node) if has_blocks else ""
        if not has_blocks or (reason and not (self._enters_obstacles and node.tag not in ("table", "svg"))):
            found.blocks[-1].pages += self._estimator.of_leaf(node) if is_block else self._inline(node)
            self._note(reason)
            # A break does not move past a line, even an empty one.
            if (
                is_block
                or cascade.engine.gives_empty_inline_a_line
                or node.tag in _REPLACED_TAGS
                or node.text()
            ):
                self._content(page_name)
        elif node.tag == "table":
            self._table(node, self._add_container(node, container), page_name, barred)
        else:
            self._children(node, self._add_container(node, container), page_name, barred or reason)
            found.last_block[node.mem_id] = len(found.blocks) - 1
        if is_block:
            self._after(node)

    def _table(self, table: LexborNode, container: int, page_name: str, barred: str) -> None:
        found, cascade = self._found, self._cascade
        rows = found.rows[container] = []
        self._content(page_name)
        for section in table.iter():
            found.first_block[section.mem_id] = len(found.blocks) - 1
            if section.tag != "tbody" or cascade.display(section) == "none":
                continue
            parent = self._add_container(section, container)
            spans = _row_spans(section)
            self._pending_break = self._pending_break or self._break(section, "break-before")
            covered = 0
            row = None
            for row in (node for node in section.iter() if node.tag == "tr"):
                is_shown = not cascade.style(row) or cascade.display(row) == "table-row"
                if covered or not is_shown:
                    found.first_block[row.mem_id] = len(found.blocks) - 1
                else:
                    block = self._add_block(row, parent, page_name, barred)
                    block.is_row = True
                    block.can_cut = block.can_cut and bool(rows)
                    rows.append(len(found.blocks) - 1)
                    self._content(page_name)
                    self._after(row)
                if is_shown:
                    covered = max(covered, spans.get(row.mem_id, 1)) - 1
            if row is not None:
                found.section_ends.append(row)
            self._after(section)
        found.last_block[table.mem_id] = len(found.blocks) - 1
        self._note(f"a row of {describe(table)} is very long")

    def _add_block(self, node: LexborNode, container: int, page_name: str, barred: str) -> Block:
        found = self._found
        index = found.first_block[node.mem_id] = len(found.blocks)
        block = Block(
            container, page_name=page_name, counters=self._counters.before(node), can_cut=not barred
        )
        if self._cascade.engine.carries_white_space_across_blocks:
            block.follows_space = follows_space(node, self._cascade)
        found.blocks.append(block)
        found.block_nodes.append(node)
        self._note(barred)
        self._opening.append(index)
        if forced := self._break(node, "break-before"):
            self._pending_break = forced if forced in SIDES else self._pending_break or forced
        return block

    def _add_container(self, node: LexborNode, parent: int) -> int:
        is_inline = self._cascade.display(node) == "inline" and node.mem_id not in self._columns.mains
        kind = self._columns.containers.get(node.mem_id, "inline" if is_inline else "block")
        self._found.containers.append(Container(parent, node.tag or "", {}, kind=kind))
        self._found.container_nodes.append(node)
        return len(self._found.containers) - 1

    def _content(self, page_name: str) -> None:
        """Notes that something takes up room here, so that the breaks since the last content take effect."""
        is_first = self._last_page_name is None
        may_break = bool(page_name) or self._cascade.engine.breaks_before_unnamed_page
        is_renamed = may_break and page_name != self._last_page_name
        for index in self._opening:
            block = self._found.blocks[index]
            block.forced = "" if is_first else self._pending_break or ("page" if is_renamed else "")
            block.can_cut = block.can_cut and not is_first
            block.page_name = (self._last_page_name or "") if block.forced else page_name
        if is_first:
            self._found.blocks[0].page_name = page_name
        self._opening, self._pending_break, self._last_page_name = [], "", page_name

    def _after(self, node: LexborNode) -> None:
        self._pending_break = self._break(node, "break-after") or self._pending_break

    def _break(self, node: LexborNode, name: str) -> str:
        if (value := self._cascade.word(node, name)) not in _FORCING:
            return ""
        return value if value in SIDES else "page"

    def _page_name(self, node: LexborNode, inherited: str) -> str:
        return (
            self._cascade.style(node)["page"][0].serialize()
            if self._cascade.word(node, "page")
            else inherited
        )

    def _has_blocks(self, node: LexborNode) -> bool:
        """Whether it holds blocks, or so many lines that each is taken as one."""
        is_frame = node.mem_id in self._columns.containers
        return is_frame or self._has_block_children(node) or self._lines.are_many(node)

    def _has_block_children(self, node: LexborNode) -> bool:
        if node.tag in _LEAF_TAGS:
            return False
        for child in node.iter():
            if child.is_element_node:
                display = self._cascade.display(child)
                if display in _BLOCK_LEVEL or display.startswith("table-"):
                    return True
                if display in ("inline", "contents") and self._has_block_children(child):
                    return True
        return False

    def _obstacle(self, node: LexborNode) -> str:
        why = obstacle(node, self._document, self._columns)
        return f"{describe(node)} {why}" if why else ""

    def _inline(self, node: LexborNode) -> float:
        return self._estimator.of_text(node.text())

    def _note(self, reason: str) -> None:
        if reason:
            self._found.obstacles.setdefault(len(self._found.blocks) - 1, reason)


def _row_spans(section: LexborNode) -> dict[int, int]:
    spans: dict[int, int] = {}
    for cell in section.css("[rowspan]"):
        if cell.parent is not None:
            span = integer_attribute(cell, "rowspan")
            # Zero reaches to the end of the section.
            spans[cell.parent.mem_id] = max(
                spans.get(cell.parent.mem_id, 1), 10**9 if span == 0 else span or 1
            )
    return spans
