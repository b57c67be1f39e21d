"""The chain of windows, against an engine that is only a list of page starts."""

from pathlib import Path

import pytest
from msgspec.structs import replace

from pagebinder.contract.errors import ConversionError
from pagebinder.contract.steps import MAX_ROUNDS
from pagebinder.engines.chromium.traits import CHROMIUM
from pagebinder.exchange.attributes import COLUMN
from pagebinder.exchange.findings import Findings
from pagebinder.exchange.flow import RESTART
from pagebinder.exchange.layout import Page
from pagebinder.exchange.placeholders import page_reference
from pagebinder.exchange.rows import Cell, Heights, Room, Row
from pagebinder.exchange.task import CutPage, Report, Window
from pagebinder.merge.chain import MOST_CHUNKS, ChainBuilder
from tests.support.flows import TABLE, flow_of, page, row

AGREED = CutPage((100, 100), "", {0: (0, 0)}, column_widths=(90,), text=[1, 2])
ROWS_PER_PAGE = 50


class Rounds:
    def __init__(self, flow, boundaries, limit=10, widest_rows=None, heights=None):
        self.flow = flow
        self.findings = Findings(widest_rows or {}, heights=heights or {})
        self.builder = ChainBuilder(flow, self.findings, boundaries, limit, CHROMIUM)
        self.chain, self.orders = self.builder.walk()

    @property
    def ordered(self):
        return [(order.start, order.stop) for order in self.orders]

    def answer(self, changes=None, **for_all):
        """Reports one window for each order. `changes` are by its start, and count in the whole flow."""
        reports = {}
        for order in self.orders:
            key = f"{len(self.findings.orders)}"
            self.findings.orders[key] = [order]
            reports[key] = (
                Path(key),
                Report([self._window(order, **for_all, **(changes or {}).get(order.start, {}))]),
            )
        self.builder.learn(reports)
        self.chain, self.orders = self.builder.walk()

    def _window(self, order, end=None, pages=2, scale=None, entry=AGREED, wider=(), row_starts=()):
        offset = self.flow.first_needed(order.start)
        end = (end or order.stop) - offset
        return Window(
            start=order.start - offset,
            end=end,
            laid_end=end,
            is_odd=order.is_odd,
            starts_left=False,
            scale=scale or order.scale,
            pages=[Page(100, 100)] * pages,
            entry=entry,
            exit=AGREED,
            spilled_anchors={},
            wider_rows=[index - offset for index in wider],
            row_starts=[(index - offset, page) for page, index in enumerate(row_starts)],
        )


def chapters(*, forced="page", second="text", needs_side=False):
    """Three chapters, which start at blocks 0, 3 and 5. The flow ends at 7."""
    flow = flow_of(page(), page(), page(second, forced=forced), page(), page(forced=forced), page())
    flow.needs_side = needs_side
    return Rounds(flow, [3, 5, 7])


def test_chapters_are_ordered_together_and_chain_in_one_round():
    rounds = chapters()
    assert rounds.ordered == [(0, 3), (3, 5), (5, 7)]
    rounds.answer()
    assert rounds.ordered == []
    assert [(placed.start, placed.end) for placed in rounds.chain] == [(0, 3), (3, 5), (5, 7)]


@pytest.mark.parametrize(
    ("changes", "again"),
    [
        pytest.param({3: {"entry": replace(AGREED, blocks={0: (0, 9)})}}, [(0, 5)], id="block moved"),
        pytest.param({3: {"entry": replace(AGREED, size=(100, 90))}}, [(0, 5)], id="page size"),
        pytest.param({3: {"entry": replace(AGREED, name="wide")}}, [(0, 5)], id="page name"),
        pytest.param({3: {"entry": replace(AGREED, text=[1, 3])}}, [(0, 5)], id="other text"),
        pytest.param({3: {"entry": replace(AGREED, text=[1, 2, 3])}}, [], id="text that the first lacked"),
        pytest.param({3: {"entry": None}}, [(0, 5)], id="no page at the cut"),
        pytest.param({3: {"entry": replace(AGREED, blocks={0: (0, 0.01)})}}, [], id="rounding"),
        pytest.param({0: {"end": 4}}, [(4, 5)], id="ran past its stop"),
        pytest.param({0: {"end": 2}}, [(2, 5)], id="ended early"),
        pytest.param({3: {"scale": 0.8}}, [(0, 3), (5, 7)], id="shrunk"),
    ],
)
def test_only_what_a_report_disproves_is_ordered_again(changes, again):
    rounds = chapters()
    rounds.answer(changes)
    assert rounds.ordered == again
    rounds.answer()
    assert rounds.ordered == []
    assert [placed.start for placed in rounds.chain] == [0, *(placed.end for placed in rounds.chain[:-1])]
    assert rounds.chain[-1].end == 7


def test_a_page_that_both_windows_filled_must_have_the_same_text():
    assert not replace(AGREED, is_full=True).matches(replace(AGREED, text=[1, 2, 3]))


def test_a_column_of_changing_width_loses_all_its_cuts_in_one_round():
    flow = flow_of(*(replace(page(forced="page"), parent=TABLE) for _ in range(9)))
    flow.containers[TABLE].attributes[COLUMN] = ""
    rounds = Rounds(flow, [3, 5, 7, 10])
    rounds.answer({7: {"entry": replace(AGREED, column_widths=(80,))}})
    assert rounds.ordered == [(0, 10)]


def test_the_smallest_scale_is_imposed_on_all():
    rounds = chapters()
    rounds.answer({0: {"scale": 0.9}, 3: {"scale": 0.8}})
    assert [order.scale for order in rounds.orders] == [0.8, 0.8]


def test_a_document_on_pages_of_two_widths_is_not_cut_once_it_shrinks():
    rounds = chapters()
    rounds.flow.is_whole_if_shrunk = True
    rounds.answer({3: {"scale": 0.8}})
    assert [(order.start, order.stop, order.scale) for order in rounds.orders] == [(0, 7, 1)]
    rounds.answer(scale=0.9)
    assert [(placed.start, placed.end) for placed in rounds.chain] == [(0, 7)]


@pytest.mark.parametrize(
    ("forced", "needs_side", "again"),
    [("page", True, [(3, 5), (5, 7)]), ("page", False, []), ("right", True, [])],
)
def test_a_chunk_on_the_wrong_side_is_ordered_again_only_if_sides_differ(forced, needs_side, again):
    rounds = chapters(forced=forced, needs_side=needs_side)
    rounds.answer({0: {"pages": 3}})
    assert rounds.ordered == again
    assert all(order.is_odd for order in rounds.orders)


def test_a_new_page_number_outdates_only_the_chunk_that_prints_it():
    reference = page_reference("target")
    rounds = chapters(second=reference)
    rounds.answer()
    rounds.findings.references = {reference.strip("\0"): "12"}
    _, orders = rounds.builder.walk()
    assert [(order.start, [*order.references.values()]) for order in orders] == [(3, ["12"])]


def test_an_order_that_was_of_no_use_is_never_repeated():
    rounds = Rounds(flow_of(page(), page()), [3])
    rounds.findings.orders["key"] = rounds.orders
    rounds.builder.learn({"key": (Path("key"), Report([]))})
    with pytest.raises(ConversionError, match="did not settle"):
        rounds.builder.walk()


def test_a_stretch_is_ordered_again_once_it_has_lost_a_cut():
    rounds = Rounds(flow_of(page(), page(), page()), [4])
    rounds.answer(end=2)
    rounds.answer(entry=None)
    assert rounds.ordered == [(0, 4)]


@pytest.mark.parametrize("every", [1, 2, 7])
def test_the_chunks_of_all_rounds_are_bounded_though_page_numbers_never_settle(every):
    reference = page_reference("target")
    flow = flow_of(*(page("text" if n % every else reference, forced="page") for n in range(64)))
    rounds = Rounds(flow, [*range(2, 66)])
    assert len(rounds.orders) == 64
    for number in range(MAX_ROUNDS - 1):
        rounds.findings.references = {reference.strip("\0"): f"{number}"}
        rounds.answer()
        assert rounds.orders
    rounds.answer()
    assert rounds.ordered == []
    assert [placed.start for placed in rounds.chain] == [0, *(placed.end for placed in rounds.chain[:-1])]
    assert rounds.chain[-1].end == flow.end
    assert len(rounds.findings.orders) <= MOST_CHUNKS


@pytest.mark.parametrize(("forced", "joined"), [("page", [(0, 7)]), (RESTART, [(0, 3), (3, 5), (5, 7)])])
def test_the_last_chunks_are_joined_but_never_across_a_restart(forced, joined):
    rounds = chapters(forced=forced)
    rounds.findings.orders = {f"{number}": [] for number in range(MOST_CHUNKS)}
    assert [(order.start, order.stop) for order in rounds.builder.walk()[1]] == joined


def table(*, room=1000, is_uneven=False, rows=3000):
    """Rows from block 1 on, fifty to a page. In an uneven table every tenth has five lines."""
    low, high = (Row(20, (Cell(lines, 20 / lines, 0, 0, 2, 2),)) for lines in (1, 5))
    blocks = [(int(is_uneven and number % 10 == 0),) for number in range(rows)]
    heights = Heights(Room(room), [low, high][: 1 + is_uneven], blocks, is_complete=not is_uneven)
    flow = flow_of(*(row() for _ in range(rows)))
    return Rounds(flow, [rows + 1], widest_rows={TABLE: [1, 2, rows]}, heights={TABLE: heights})


def after_sample(room=1000, **options):
    rounds = table(room=room, **options)
    assert rounds.ordered == [(0, {1000: 112, 700: 79}[room])]
    rounds.answer(end=151, row_starts=[51, 101, 151])
    return rounds


@pytest.mark.parametrize("room", [1000, 700], ids=["as measured", "on pages that hold more"])
def test_even_rows_are_sampled_and_then_all_ordered_in_whole_pages(room):
    rounds = after_sample(room=room)
    assert len(rounds.ordered) >= 5
    assert all((stop - start) % ROWS_PER_PAGE == 0 for start, stop in rounds.ordered[:-1])
    assert (rounds.ordered[0][0], rounds.ordered[-1][1]) == (151, 3001)


def test_a_sample_grows_if_no_page_in_it_starts_with_a_row():
    rounds = table()
    rounds.findings.orders["key"] = rounds.orders
    rounds.builder.learn({"key": (Path("key"), Report([]))})
    assert [(order.start, order.stop) for order in rounds.builder.walk()[1]] == [(0, 302)]


def test_chunks_keep_their_side_where_sides_differ():
    rounds = table()
    rounds.flow.needs_side = True
    rounds.answer(end=151, row_starts=[51, 101, 151])
    assert all((stop - start) % (2 * ROWS_PER_PAGE) == 0 for start, stop in rounds.ordered[:-1])


def test_a_wrong_prediction_costs_one_wave_and_the_rest_stays_parallel():
    rounds = after_sample(is_uneven=True, rows=15_000)
    first_wave = rounds.ordered
    assert len(first_wave) == 6
    (start, stop) = first_wave[2]
    rounds.answer({start: {"end": stop + 7}})
    assert rounds.ordered[0][0] == stop + 7
    sizes = []
    while rounds.ordered:
        sizes.append(len(rounds.ordered))
        rounds.answer()
    assert sizes[:2] == [4, 8]
    assert len(rounds.findings.orders) - len(rounds.chain) == 3


def test_a_table_whose_predictions_keep_failing_is_left_to_one_chunk():
    rounds = after_sample(is_uneven=True, rows=15_000)
    for _ in range(6):
        assert len(rounds.ordered) > 1
        start, stop = rounds.ordered[0]
        rounds.answer({start: {"end": stop + 7}})
    assert rounds.ordered == [(stop + 7, 15_001)]


def test_heights_that_do_not_explain_the_sample_leave_the_table_to_one_chunk():
    rounds = table()
    rounds.answer(end=151, row_starts=[21, 41, 71, 111, 151, 152])
    assert rounds.ordered == [(151, 3001)]


def test_a_wider_row_joins_every_later_order_and_voids_the_windows_without_it():
    rounds = table()
    rounds.answer(end=151, wider=[77])
    assert rounds.chain == []
    assert [(order.stop, order.widest_rows) for order in rounds.orders] == [(112, {TABLE: [1, 2, 77, 3000]})]
