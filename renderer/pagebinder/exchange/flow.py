"""The document as a sequence of blocks, from which any window can be written without a parser."""

from collections.abc import Iterator, Mapping
from itertools import accumulate
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from pagebinder.exchange.attributes import COLUMN, WIDEST_ROW
from pagebinder.exchange.counters import State, counter_values
from pagebinder.exchange.head import Head
from pagebinder.exchange.markup import start_tag, with_attributes
from pagebinder.exchange.placeholders import ROW_END, placeholders

BODY = 1
# The `forced` of a block at which `seams: PageBreak` simply starts over, inside flex, grid or columns.
RESTART = "restart"
SIDES = ("left", "right", "recto", "verso")
# A page break between two rows is certain once this many more rows have been laid out.
ROWS_AHEAD = 8
# A frame is a flex or grid container around a main column. The flex items of a stack stand below each other.
ContainerKind = Literal["block", "inline", "frame", "stack"]


class Block(Struct, array_like=True, gc=False):
    """An element or a line that a page may start at. Rows joined by a rowspan are one block."""

    parent: int
    # From its start tag to that of the next block, which may be its own child.
    html: str = ""
    # About how many pages `html` fills, and how many ordinary pages' memory it takes.
    pages: float = 0
    weight: float = 0
    # The CSS value that makes it start a page, if any.
    forced: str = ""
    # Of the page before it.
    page_name: str = ""
    counters: State = ()
    is_row: bool = False
    can_cut: bool = True
    follows_space: bool = False
    # One of many lines, whose `html` starts with no tag of its own.
    is_line: bool = False


class Carried(Struct, array_like=True):
    """Something that windows need although its own block lies outside them."""

    position: int
    html: str
    # Needed only by a window that holds one of these texts.
    needed_by: list[str] = []
    is_widest_row: bool = False


class Container(Struct, array_like=True):
    """An element that may be cut through, and is then opened again."""

    parent: int
    tag: str
    attributes: dict[str, str | None]
    carried: list[Carried] = []
    # A table whose widest rows are a guess, which each window must confirm.
    is_sampled: bool = False
    # A table whose rows change a counter.
    counts_rows: bool = False
    kind: ContainerKind = "block"
    # Of a main column, or an ancestor of one: the HTML of the siblings that may stand beside the column.
    sides_before: str = ""
    sides_after: str = ""


class Flow(Struct):
    doctype: str
    head: Head
    # The first two are <html> and <body>.
    containers: list[Container]
    # The last one is empty: it only says what is still open at the end.
    blocks: list[Block]
    first_page_name: str = ""
    # Whether a window must start on the same side, left or right, as in the whole.
    needs_side: bool = False
    # Whether what overflows, and so the scale, may depend on the side that it lands on.
    is_whole_if_shrunk: bool = False
    has_beginning: bool = True
    has_end: bool = True

    @property
    def end(self) -> int:
        return len(self.blocks) - 1

    def chain(self, container: int) -> list[int]:
        """Lists the containers from <html> down to this one."""
        chain = []
        while container >= 0:
            chain.append(container)
            container = self.containers[container].parent
        return chain[::-1]

    def columns_around(self, index: int) -> list[int]:
        """Lists the main columns that hold this block, from the outermost inwards."""
        chain = self.chain(self.blocks[index].parent)
        return [number for number in chain if COLUMN in self.containers[number].attributes]

    def blocks_in(self, container: int) -> list[int]:
        inside = {container}
        for number in range(container + 1, len(self.containers)):
            if self.containers[number].parent in inside:
                inside.add(number)
        return [index for index in range(self.end) if self.blocks[index].parent in inside]

    def table_at(self, index: int) -> int | None:
        block = self.blocks[index]
        return self.containers[block.parent].parent if block.is_row else None

    def is_amid_rows(self, index: int) -> bool:
        """Whether its table section has a row before it, and goes on past `ROWS_AHEAD`."""
        around = self.blocks[index - 1 : index + ROWS_AHEAD + 1]
        parent = self.blocks[index].parent
        return len(around) == ROWS_AHEAD + 2 and all(b.is_row and b.parent == parent for b in around)

    def first_needed(self, start: int) -> int:
        """Returns the first block that a window starting here must hold.

        A table continues from the row before, whose border the two may share.
        """
        return start - 1 if self.blocks[start].is_row else start

    def advance(self, index: int, *, pages: float = 0, weight: float = 0) -> int:
        """The first block that lies this much further on."""
        while index < self.end and (pages > 0 or weight > 0):
            pages -= self.blocks[index].pages
            weight -= self.blocks[index].weight
            index += 1
        return index

    def first_content_end(self, index: int) -> int:
        """Returns the position past this block, and past those inside it that come first."""
        while index + 1 < self.end and self._is_inside(index + 1):
            index += 1
        return min(index + 1, self.end)

    def _is_inside(self, index: int) -> bool:
        """Whether the block before is its ancestor."""
        outer, inner = self.blocks[index - 1].parent, self.blocks[index].parent
        return inner != outer and outer in self.chain(inner)

    def retreat(self, index: int, *, pages: float) -> int:
        while index > 0 and pages > 0:
            index -= 1
            pages -= self.blocks[index].pages
        return index

    def starts_forced_page(self, index: int) -> bool:
        """Whether the CSS starts a page here. Of nested blocks that do so together, only the outermost."""
        block = self.blocks[index]
        return (
            bool(block.forced)
            and block.can_cut
            and not (self.blocks[index - 1].forced and self._is_inside(index))
        )

    def counting_style(self, index: int) -> str:
        """Writes a style that, on an element before this block, gives all counters their values there."""
        block = self.blocks[index]
        own = made_at(block, len(self.chain(block.parent)))
        return f"counter-reset:{own};counter-increment:none;counter-set:{counter_values(block.counters)}"

    def counting_row(self, index: int) -> str:
        """An empty row with the `counting_style`."""
        if not self.containers[self.table_at(index) or 0].counts_rows:
            return ""
        return f"{start_tag('tr', {}, self.counting_style(index))}</tr>"

    def running_weights(self) -> list[float]:
        return list(accumulate((block.weight for block in self.blocks), initial=0))

    def references(self, first: int, end: int) -> Iterator[str]:
        for block in self.blocks[first:end]:
            yield from placeholders(block.html)
        for number in {*self.chain(self.blocks[first].parent), *self.chain(self.blocks[end].parent)}:
            container = self.containers[number]
            carried = [container.sides_before, container.sides_after, *(c.html for c in container.carried)]
            for text in [*container.attributes.values(), *carried]:
                yield from placeholders(text or "")

    def slice(self, first: int, end: int, widest_rows: Mapping[int, list[int]]) -> "Flow":
        """Holds nothing that depends on where in the document it lies, so that equal parts hash alike."""
        blocks = [*self.blocks[first:end], replace(self.blocks[end], html="", pages=0, weight=0)]
        parents = {block.parent for block in blocks}
        used = sorted({number for parent in parents for number in self.chain(parent)})
        renumbered = {-1: -1} | {old: new for new, old in enumerate(used)}
        containers = []
        for number in used:
            container = self.containers[number]
            carried = [*container.carried, *map(self._widest_row, widest_rows.get(number, ()))]
            carried = [
                replace(item, position=max(-1, min(item.position, end) - first))
                for item in sorted(carried, key=lambda item: item.position)
            ]
            containers.append(replace(container, parent=renumbered[container.parent], carried=carried))
        markup = [block.html for block in blocks]
        for container in containers:
            markup += [start_tag("", container.attributes), container.sides_before, container.sides_after]
            markup += (item.html for item in container.carried)
        return replace(
            self,
            head=self.head.within("".join(markup)),
            containers=containers,
            blocks=[replace(block, parent=renumbered[block.parent]) for block in blocks],
            has_beginning=first == 0,
            has_end=end == self.end,
        )

    def row_apart(self, index: int, attributes: str, section_style: str = "") -> str:
        """Writes a table's block in a section of its own."""
        block = self.blocks[index]
        section = self.containers[block.parent]
        row = with_attributes(block.html.partition(ROW_END)[0], attributes)
        before = self.counting_row(index) + (" " if block.follows_space else "")
        return f"{start_tag(section.tag, section.attributes, section_style)}{before}{row}</{section.tag}>"

    def _widest_row(self, index: int) -> Carried:
        return Carried(index, self.row_apart(index, f" {WIDEST_ROW}"), is_widest_row=True)


def made_at(block: Block, *depths: int) -> str:
    return counter_values(tuple(counter for counter in block.counters if counter.depth in depths))
