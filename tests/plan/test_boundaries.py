"""Where one chunk ends and the next begins."""

from itertools import pairwise

import pytest

from pagebinder.exchange.flow import RESTART
from pagebinder.exchange.placeholders import page_reference
from pagebinder.plan.boundaries import choose_boundaries, chunk_limit
from tests.support.flows import flow_of, page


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


def test_no_chunk_is_over_the_limit_or_a_sliver():
    sizes = [5 * (end - first) for first, end in pairwise([1, *choose_boundaries(book(200), 60)])]
    assert sum(sizes) == 1000
    assert min(sizes) > 15 and max(sizes) <= 60


@pytest.mark.parametrize("grown", [3, 90, 170])
def test_an_edit_moves_no_distant_boundary(grown):
    before, after = (set(choose_boundaries(book(200, chapter), 60)) for chapter in (None, grown))
    assert all(abs(moved - grown) <= 24 for moved in before ^ after)
