"""Where one chunk ends and the next begins."""

from itertools import pairwise

import pytest

from pagebinder.exchange.flow import RESTART
from pagebinder.exchange.placeholders import page_reference
from pagebinder.plan.boundaries import (
    MOST_PLANNED_CHUNKS,
    MOST_RESTARTS,
    choose_boundaries,
    chunk_limit,
    thin_out_restarts,
)
from tests.support.flows import flow_of, page

COVER = page(page_reference("a"), forced="page")


def book(count, grown=None):
    return flow_of(*(page(f"Chapter {n}", forced="page", pages=7 if n == grown else 5) for n in range(count)))


@pytest.mark.parametrize(("total", "limit"), [(10, 60), (1920, 60), (1921, 120), (10_000, 480)])
def test_chunks_double_so_that_there_are_at_most_32(total, limit):
    assert chunk_limit(total, 60) == limit


@pytest.mark.parametrize(
    ("blocks", "boundaries"),
    [
        pytest.param([page(pages=500), page(pages=500)], [3], id="no forced break"),
        pytest.param([page(pages=9), page(forced="page", pages=9)], [3], id="fits one chunk"),
        pytest.param([page(pages=19), page(forced="page", pages=19)], [2, 3], id="too heavy for one"),
        pytest.param([page(), page(forced=RESTART)], [2, 3], id="a restart always ends one"),
        pytest.param(
            [page(), page(page_reference("a"), forced="page"), page(forced="page")], [2, 3, 4], id="contents"
        ),
    ],
)
def test_boundaries(blocks, boundaries):
    assert choose_boundaries(flow_of(*blocks), 20) == boundaries


def planned(blocks):
    flow = flow_of(*blocks)
    return choose_boundaries(flow, chunk_limit(flow.running_weights()[-1], 60))


def covered(cover):
    return [block for n in range(300) for block in (cover, page(f"Text {n}", forced="page", pages=2))]


def test_a_reference_on_every_cover_adds_no_chunk():
    assert len(planned(covered(COVER))) <= len(planned(covered(page(forced="page")))) + 3 < 32


def test_contents_still_get_their_own_chunk_among_such_covers():
    contents = [page(page_reference(f"{n}"), pages=0.02) for n in range(300)]
    assert planned([*contents, page(forced="page"), *covered(COVER)])[0] == 301


@pytest.mark.parametrize(
    "part",
    [
        pytest.param([(61, 1), (0.01, 300)], id="slivers between long stretches"),
        pytest.param([(46, 1), (16, 1)], id="no two sections fit together"),
        pytest.param([(16, 1), (0.01, 3), (45, 1), (0.01, 3)], id="both"),
    ],
)
def test_no_document_is_planned_in_too_many_chunks(part):
    sizes = [pages for pages, count in part for _ in range(count)] * 30
    boundaries = planned(page(f"{n}", forced="page", pages=pages) for n, pages in enumerate(sizes))
    assert 16 <= len(boundaries) <= MOST_PLANNED_CHUNKS


@pytest.mark.parametrize("count", [MOST_RESTARTS, MOST_RESTARTS + 1, 500])
def test_restarts_are_thinned_out_evenly(count):
    flow = flow_of(page(), *(page(forced=RESTART) for _ in range(count)))
    assert thin_out_restarts(flow) == (count > MOST_RESTARTS)
    sizes = [end - first for first, end in pairwise([1, *choose_boundaries(flow, 60)])]
    assert len(sizes) == MOST_RESTARTS + 1
    assert max(sizes) - min(sizes) <= 1


def test_no_chunk_is_over_the_limit_or_a_sliver():
    sizes = [5 * (end - first) for first, end in pairwise([1, *choose_boundaries(book(200), 60)])]
    assert sum(sizes) == 1000
    assert min(sizes) > 15 and max(sizes) <= 60


@pytest.mark.parametrize("grown", [3, 90, 170])
def test_an_edit_moves_no_distant_boundary(grown):
    before, after = (set(choose_boundaries(book(200, chapter), 60)) for chapter in (None, grown))
    assert all(abs(moved - grown) <= 24 for moved in before ^ after)
