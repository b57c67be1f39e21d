"""Holds the list of what WeasyPrint draws to WeasyPrint's own validator."""

import cssselect2
import pytest
import tinycss2
from weasyprint.css import PSEUDO_ELEMENTS
from weasyprint.css.validation import preprocess_declarations
from weasyprint.css.validation.expanders import EXPANDERS
from weasyprint.css.validation.properties import PROPERTIES

from pagebinder.engines.weasyprint.known import css as known

SAMPLES = {
    "<length>": ["2px"],
    "<percentage>": ["20%"],
    "<number>": ["2"],
    "<factor>": ["1.5"],
    "<sum>": ["calc(20% - 1px)"],
    "<colour>": ["red", "#123", "rgb(1 2 3 / 50%)", "hsla(1, 2%, 3%, 0.5)", "hwb(1 2% 3%)"],
    "<string>": ['"abcd"'],
    "<name>": ["a4"],
    "<url>": ["url(a.png)"],
    "<gradient>": ["linear-gradient(to left, red, blue 9%)", "repeating-radial-gradient(circle, red, blue)"],
    "<transform>": ["translate(1px, 2%)", "rotate(2deg)", "scaleX(2)", "skewY(1rad)"],
    "<generated>": ["counter(a)", "attr(a)"],
    "<placement>": ["running(a)"],
    "<rect>": ["rect(0, 1px, auto, 0)"],
    "<resolution>": ["2dppx"],
    "<fraction>": ["1fr"],
    "<repeat>": ["repeat(2, 1fr)"],
}
# For a token that is not a whole value.
SURROUNDINGS = (
    "{}",
    "{} {}",
    "a {}",
    '"abcd" {}',
    "{} 9px a",
    "{} a",
    '{} "abcd"',
    "9px {}",
    "9px/{} a",
    "0 0 / {}",
)
# It drops these, and the page is the same on paper, or `page.overflow` sees to it.
HARMLESS = {"position: sticky", "position: -webkit-sticky", "word-break: break-word"}


def is_accepted(name, value):
    try:
        return any(preprocess_declarations("http://a/", tinycss2.parse_blocks_contents(f"{name}: {value}")))
    except IndexError:
        # As it does on a `font` with no size.
        return False


def test_it_accepts_every_listed_value():
    dropped = {
        f"{name}: {value}"
        for name, tokens in known.PROPERTIES.items()
        for token in tokens - {",", "/"}
        for value in SAMPLES.get(token, [token])
        if name not in ("text-wrap", "unicode-bidi")
        and not any(is_accepted(name, s.format(value, value)) for s in SURROUNDINGS)
    }
    assert dropped == HARMLESS


def test_it_accepts_every_listed_length_unit():
    units = [unit for unit, kind in known.UNITS.items() if kind == "<length>"]
    assert [unit for unit in units if not is_accepted("width", f"2{unit}")] == []


def test_it_has_no_property_that_is_said_to_be_lost():
    assert [name for name in (*PROPERTIES, *EXPANDERS) if name.startswith(known.LACKED_PROPERTIES)] == []


@pytest.mark.parametrize("name", sorted(known.PSEUDO_NAMES - PSEUDO_ELEMENTS))
def test_it_knows_every_listed_pseudo_class(name):
    argument = (
        "(2)" if name.startswith("nth-") else "(a)" if name in ("is", "where", "not", "has", "lang") else ""
    )
    assert len(cssselect2.compile_selector_list(f"p:{name}{argument}")) == 1
