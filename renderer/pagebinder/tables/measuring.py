"""Measures one long table in a worker, by way of three small windows that hold only some of its rows."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeVar

from pagebinder.engines.interface import CellAt, Ruler
from pagebinder.engines.registry import open_engine
from pagebinder.exchange.assets import Assets
from pagebinder.exchange.attributes import ROW
from pagebinder.exchange.flow import Carried, Flow
from pagebinder.exchange.layout import Options
from pagebinder.exchange.placeholders import fill
from pagebinder.exchange.rows import Heights
from pagebinder.exchange.window import window_html
from pagebinder.tables.cells import Kind, kinds_in, read_patterns
from pagebinder.tables.heights import Lines, Shapes, count_lines
from pagebinder.tables.widths import measure_widths

Answer = TypeVar("Answer")

# A small window holds blocks up to this many tags, but no fewer than that many blocks.
_MOST_TAGS, _FEWEST_BLOCKS = 6000, 20


class Measured(NamedTuple):
    widest_rows: list[int]
    heights: Heights | None


class LongTable(NamedTuple):
    # Its blocks are the table's rows.
    flow: Flow
    # The names in CSS that may change a size.
    shaping: Mapping[str, int]
    options: Options
    unknown_number: str
    assets: Path


def measure_table(table: LongTable, *, needs_heights: bool) -> Measured:
    flow = table.flow
    patterns = read_patterns((block.html for block in flow.blocks[:-1]), table.shaping)
    kinds = kinds_in(patterns)
    examples = _affordable(flow, [kind.example.block for kind in kinds if kind.example])
    styles = _styles(kinds, {*examples})
    estimates, candidates = _with_ruler(table, examples, partial(measure_widths, styles))

    def narrow_down(ruler: Ruler) -> tuple[list[int], list[Lines] | None]:
        return ruler.widest_rows(), count_lines(styles, estimates, ruler) if needs_heights else None

    found, lines = _with_ruler(table, [*examples, *_affordable(flow, candidates)], narrow_down)
    widest = sorted({*_end_rows(flow), *found})
    if lines is None:
        return Measured(widest, None)
    shapes = Shapes(patterns, dict(zip(styles, lines, strict=True)))
    read = partial(shapes.heights, has_all_styles=all(styles[kind] == kind.example for kind in kinds))
    return Measured(widest, _with_ruler(table, [*found, *_affordable(flow, shapes.examples())], read))


def _styles(kinds: list[Kind], examples: set[int]) -> dict[Kind, CellAt]:
    """Gives each kind its own example, or else that of the most frequent kind in its column, or of all."""
    present = {kind: kind.example for kind in kinds if kind.example and kind.example.block in examples}
    by_column = {kind.columns: cell for kind, cell in reversed(present.items())}
    return {kind: present.get(kind) or by_column.get(kind.columns) or present[kinds[0]] for kind in kinds}


def _affordable(flow: Flow, blocks: list[int]) -> list[int]:
    kept: list[int] = []
    tags = 0
    for index in dict.fromkeys(blocks):
        tags += flow.blocks[index].html.count("<")
        if tags > _MOST_TAGS and len(kept) >= _FEWEST_BLOCKS:
            break
        kept.append(index)
    return kept


def _end_rows(flow: Flow) -> list[int]:
    """The rows that every window holds, since borders and `table-layout: fixed` go by them."""
    return [0, 1, flow.end - 1]


def _with_ruler(table: LongTable, blocks: list[int], work: Callable[[Ruler], Answer]) -> Answer:
    """Lays out the table's first two rows, these blocks under their numbers, and its last row."""
    flow = table.flow
    part = flow.slice(0, 2, {flow.table_at(0) or 0: _end_rows(flow)})
    part.head = flow.head
    carried = part.containers[part.table_at(0) or 0].carried
    last = max(index for index, item in enumerate(carried) if item.is_widest_row)
    rows = (flow.row_apart(index, f' {ROW}="{index}"', "break-inside:avoid") for index in sorted({*blocks}))
    # The first of them needs a row above it, whose border it may share.
    carried[last:last] = [Carried(2, html) for html in (flow.row_apart(1, ""), *rows)]
    html = fill(window_html(part, 1, 2, ()), {}, table.unknown_number)
    return open_engine(table.options.engine).measure(
        html, table.options, Assets.load(table.assets, table.options.asset_index), work
    )
