"""Page starts from row heights. tests/render/test_tables.py holds them against the engines."""

import pytest

from pagebinder.engines.chromium.traits import CHROMIUM
from pagebinder.engines.weasyprint.traits import WEASYPRINT
from pagebinder.exchange.rows import Cell, Heights, Room, Row
from pagebinder.tables.pages import Paginator


def row(lines, *, may_break=True):
    """Lines of 10 px, beside a cell of one line."""
    return Row(10 * lines, tuple(Cell(n, 10, 0, 0, 2, 2) for n in (1, lines)) if may_break else ())


def starts(engine, *blocks, forced=()):
    """On pages of 100 px. A block is a row, or a list of rows that a rowspan joins."""
    blocks = [block if isinstance(block, list) else [block] for block in blocks]
    rows = list({one: None for block in blocks for one in block})
    heights = Heights(Room(100), rows, [tuple(map(rows.index, block)) for block in blocks], is_complete=True)
    return list(Paginator(heights, forced, engine).starts(0))


KEPT = row(2, may_break=False)


@pytest.mark.parametrize(
    ("blocks", "on_weasyprint", "on_chromium"),
    [
        pytest.param([row(1)] * 25, [10, 20], [10, 20], id="even"),
        pytest.param([row(9), KEPT, row(8), row(1)], [1, 3], [1, 3], id="a row that may not break"),
        pytest.param([row(9), row(2), row(8), row(1)], [None, 3], [1, 3], id="room for one line of two"),
        pytest.param([row(8), row(3), row(8), row(1)], [None, None], [None], id="room for two of three"),
        pytest.param([row(6), row(5), row(8), row(1)], [None, 3], [None, 3], id="two lines go on"),
        pytest.param([row(25), row(5), row(1)], [None, None, 2], [None, None, 2], id="higher than a page"),
        pytest.param([row(15, may_break=False), row(1)], [1], [1], id="higher, and unbroken"),
        pytest.param([row(7), [KEPT, KEPT], row(6), row(1)], [None], [1, 3], id="a rowspan"),
    ],
)
def test_each_engine_breaks_rows_in_its_own_way(blocks, on_weasyprint, on_chromium):
    assert starts(WEASYPRINT, *blocks) == on_weasyprint
    assert starts(CHROMIUM, *blocks) == on_chromium


def test_a_row_of_three_lines_moves_on_for_its_padding_alone():
    assert starts(CHROMIUM, row(7), Row(32, (Cell(3, 10, 0, 2, 2, 2),))) == [1]


def test_a_forced_break_starts_a_page():
    assert starts(CHROMIUM, *[row(1)] * 15, forced={0, 3}) == [3, 13]
