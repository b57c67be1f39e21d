"""What `counters(NAME, ".")` gives inside the element #here, on each engine."""

import pytest

from pagebinder.css.counters import Counters, values_of
from pagebinder.css.numerals import numeral
from pagebinder.engines.chromium.traits import CHROMIUM
from pagebinder.engines.weasyprint.traits import WEASYPRINT
from tests.support.flows import styled

COUNTING = "body { counter-reset: n } p { counter-increment: n }"


@pytest.mark.parametrize(
    ("html", "style", "name", "on_weasyprint", "on_chromium"),
    [
        ("<p><p><p id=here>", COUNTING, "n", [3], [3]),
        ("<p><p hidden><p id=here>", COUNTING, "n", [2], [2]),
        ("<p><p id=here>", "p { counter-increment: n 5 }", "n", [10], [10]),
        ("<p><p id=here>", "body { counter-reset: n } p::before { counter-increment: n }", "n", [0], [0]),
        ("<p></p><div><p><p id=here></div>", f"{COUNTING} div {{ counter-reset: n }}", "n", [1, 2], [1, 2]),
        ("<div></div><p id=here>", f"{COUNTING} div {{ counter-reset: n 7 }}", "n", [0, 8], [1]),
        ("<p id=here>", f"{COUNTING} p {{ counter-set: n 4 }}", "n", [5], [4]),
        ("<p id=here>", ":root { --n: n 9 } p { counter-reset: var(--n) }", "n", [9], [9]),
        ("<ol start=7><li><li id=here></ol>", "", "list-item", [8], [8]),
        ("<ol><li><li><ul><li id=here></ul></ol>", "", "list-item", [2, 1], [2, 1]),
        ("<ol><li><li id=here></ol>", "li { counter-increment: other }", "list-item", [0], [2]),
        ("<ol><li><li id=here></ol>", "ol { counter-reset: list-item 4 }", "list-item", [6], [6]),
        ("<p><i></i><i id=here></i>", "i { float: footnote }", "footnote", [2], []),
    ],
)
def test_counter_values(html, style, name, on_weasyprint, on_chromium):
    found = []
    for engine in (WEASYPRINT, CHROMIUM):
        tree, cascade = styled(html, style, engine)
        found.append(values_of(Counters(tree, cascade).inside(tree.css_first("#here")), name))
    assert found == [on_weasyprint, on_chromium]


@pytest.mark.parametrize(
    ("value", "style", "text"),
    [(14, "decimal", "14"), (14, "lower-roman", "xiv"), (28, "upper-alpha", "AB"), (2, "stars", "**")],
)
def test_numerals(value, style, text):
    assert numeral(value, style, '@counter-style stars { system: symbolic; symbols: "*" }') == text
