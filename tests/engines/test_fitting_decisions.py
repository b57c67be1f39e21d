"""What the fitter makes of measurements, with no engine. The page area is 600 by 900 pixels."""

import pytest

from pagebinder.engines.fitting.fitter import Fitter
from pagebinder.engines.fitting.measures import Bar, Box, Measures, PageEdges, Patch, Text
from pagebinder.exchange.layout import Fit

ROOT, OUTER, INNER = range(3)
FLAGS = ("is_too_low", "is_shifted", "has_set_width", "has_set_height", "hides_on_purpose", "keeps_lines")


def box(number, *children, right=600, **changes):
    facts = {
        **dict.fromkeys(FLAGS, False),
        **{
            "kind": "block",
            "position": "flow",
            "items": "",
            "overflow_x": "visible",
            "overflow_y": "visible",
        },
        **{"left": 0, "top": 0, "bottom": 100, "text_right": 0, "inner_right": right, "content_right": right},
        **{"has_content": True, "font_size": 16, "smallest_font_size": 16, "zoom": 1},
    }
    edges = PageEdges(600, 680, 900)
    return Box(
        id=number, name=f"<{number}>", page=edges, right=right, children=[*children], **facts | changes
    )


def fitter(*, mends=True, fills_pages=False):
    return Fitter(Fit(mends, {"": (600, 900)}, None, fills_pages))


def measures(outer):
    return Measures([box(ROOT, outer)])


CLIPS = {"overflow_x": "hidden", "overflow_y": "hidden"}


@pytest.mark.parametrize(
    ("outer", "changed", "style", "zoom"),
    [
        (box(OUTER, kind="table", right=1200), OUTER, "", 0.5),
        (box(OUTER, kind="table", right=1200, breakable=[Text(INNER, True)]), INNER, "pre-wrap", 1),
        (box(OUTER, right=800, has_set_width=True), OUTER, "", 0.75),
        (box(OUTER, right=800), OUTER, "max-width:100%", 1),
        (box(OUTER, kind="picture", bottom=1728), OUTER, "height:1728.00px", 0.5),
        (box(OUTER, left=700, right=1000, position="absolute"), ROOT, "", 0.6),
        (box(OUTER, text_right=900), OUTER, "white-space:normal", 1),
        (box(OUTER, is_too_low=True, overflow_y="scroll"), OUTER, "height:auto", 1),
        (box(OUTER, box(INNER, kind="picture", right=1200), **CLIPS), INNER, "width:1200.00px", 0.5),
    ],
)
def test_the_first_remedy(outer, changed, style, zoom):
    change = fitter().changes(measures(outer))[0]
    assert (change.id, change.zoom) == (changed, zoom) and style in change.style


@pytest.mark.parametrize(
    "outer",
    [
        pytest.param(box(OUTER, kind="table", right=610), id="within the slack"),
        pytest.param(box(OUTER, right=670, is_shifted=True), id="hangs into the margin"),
        pytest.param(box(OUTER, right=1200, has_content=False), id="empty"),
        pytest.param(box(OUTER, kind="picture", right=1200, position="absolute"), id="bleeds"),
        pytest.param(box(OUTER, right=16, text_right=40), id="a hanging number"),
        pytest.param(box(OUTER, left=9999, right=10_200, position="absolute"), id="far away"),
        pytest.param(box(OUTER, bottom=0, is_too_low=True, has_set_height=True, **CLIPS), id="collapsed"),
        pytest.param(
            box(OUTER, box(INNER, kind="picture", right=900), has_set_height=True, **CLIPS), id="crop"
        ),
    ],
)
def test_what_is_left_alone(outer):
    fitting = fitter()
    assert (fitting.changes(measures(outer)), fitting.losses) == ([], [])


@pytest.mark.parametrize(
    "outer",
    [
        box(OUTER, kind="table", right=700),
        box(OUTER, text_right=900),
        box(OUTER, is_unbroken=True),
        box(OUTER, kind="field", is_too_low=True),
    ],
)
@pytest.mark.parametrize("mends", [True, False])
def test_what_no_remedy_helps_ends_as_a_loss(outer, mends):
    fitting = fitter(mends=mends)
    layouts = next(count for count in range(1, 9) if not fitting.changes(measures(outer)))
    assert (layouts > 1) == mends
    assert [(number, loss.reason) for number, loss in fitting.losses] == [(OUTER, "ContentClipped")]


@pytest.mark.parametrize(
    ("bar", "fills_pages", "is_unpinned"),
    [
        (Patch(0, 600, 0, 40, 0), False, True),
        (Patch(0, 600, 0, 40, -1), False, False),
        (Patch(0, 90, 0, 900, 0), True, False),
        (Patch(0, 600, 860, 900, 0), False, False),
        (Patch(0, 600, 860, 900, 0), True, True),
        (Patch(0, 600, -50, -10, 0), True, False),
    ],
)
def test_a_bar_is_unpinned_only_where_it_covers_a_line(bar, fills_pages, is_unpinned):
    measured = Measures([], [Bar(OUTER, "<nav>", bar)], [Patch(100, 500, 10, 30, -0.5)])
    assert bool(fitter(fills_pages=fills_pages).changes(measured)) == is_unpinned
