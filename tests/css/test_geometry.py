"""Page size and margins, from the spec, the document and the defaults."""

import pytest
from selectolax.lexbor import LexborHTMLParser

from pagebinder import css
from pagebinder.contract.spec.layout import Page
from pagebinder.css import geometry, page_lengths
from pagebinder.engines.chromium.traits import CHROMIUM
from pagebinder.engines.weasyprint.traits import WEASYPRINT
from tests.support.flows import medium

PRINT = medium(WEASYPRINT)


def imposed(style, **fields):
    return geometry.impose([css.parse_sheet(style)], Page(**fields))


def millimetres(*lengths):
    return tuple(round(length / 96 * 25.4) for length in lengths)


@pytest.mark.parametrize(
    ("style", "fields", "size"),
    [
        ("", {}, (210, 297)),
        ("@page { size: A5 }", {}, (148, 210)),
        ("@page { size: landscape }", {}, (297, 210)),
        ("@page { size: 10cm }", {}, (100, 100)),
        ("@page { size: 4in 2in }", {}, (102, 51)),
        ("@page { size: A5 !important } @page { size: A3 }", {}, (148, 210)),
        ("@media screen { @page { size: A5 } }", {}, (210, 297)),
        ("@page { size: A5 }", {"size": "Letter"}, (216, 279)),
        ("@page { size: A5 landscape }", {"size": "A4"}, (297, 210)),
        ("@page { size: A5 landscape }", {"size": "100mm 150mm"}, (100, 150)),
        ("@page { size: A5 landscape }", {"orientation": "Portrait"}, (148, 210)),
        ("@page { size: calc(100mm + 6mm) calc((100mm - 25mm) * 2) }", {}, (106, 150)),
        (
            "@page { size: min(10cm, 2in) clamp(1cm, 50cm / 2, 20cm) }",
            {"orientation": "Landscape"},
            (200, 51),
        ),
        ("@page { size: A5; size: 50% 50%; size: 0; size: bogus; size: 1cm 2cm 3cm }", {}, (148, 210)),
        ("@page { size: JIS-B5 }", {}, (182, 257)),
        ("@page { size: A2 }", {}, (420, 594)),
        ("", {"orientation": "Landscape"}, (297, 210)),
    ],
)
def test_size(style, fields, size):
    page = geometry.measure(imposed(style, **fields), PRINT)
    assert millimetres(page.width, page.height) == size


@pytest.mark.parametrize(
    ("style", "fields", "margins"),
    [
        ("", {}, (20, 20, 20, 20)),
        ("@page { margin: 0 }", {}, (0, 0, 0, 0)),
        ("@page { margin: 1cm 2cm }", {}, (10, 20, 10, 20)),
        ("@page { margin: 1cm 2cm 3cm }", {}, (10, 20, 30, 20)),
        ("@page { size: 100mm 200mm; margin: 10% calc(10% + 1mm) }", {}, (20, 11, 20, 11)),
        ("@page { margin: 1cm; margin: 5 5; margin: red }", {}, (10, 10, 10, 10)),
        ("@page { margin: auto; margin-inline: 1cm 2cm; margin-block-end: 3cm }", {}, (0, 20, 30, 10)),
        ("@page { margin-left: 5mm }", {}, (20, 20, 20, 5)),
        ("@page { margin: 1cm; margin-left: 5mm }", {"margin": "3mm"}, (3, 3, 3, 3)),
    ],
)
def test_margins(style, fields, margins):
    assert millimetres(*geometry.measure(imposed(style, **fields), PRINT).margins) == margins


@pytest.mark.parametrize(
    ("style", "expected"),
    [
        (":root { --w: 400px; --m: 5px } @page { size: var(--w); margin: calc(2 * var(--m)) }", (400, 10)),
        ("@page { size: var(--none); margin: var(--none) }", (794, 0)),
        ("@page { size: var(--none, 300px); margin: 2em }", (300, 32)),
        ("html { font-size: 125% } p { font-size: 5px } @page { size: 20em; margin: 2rem }", (400, 40)),
        ("html { font: bold 10px/2 serif } @page { font-size: 2em; size: 20em; margin: 1rem }", (400, 10)),
        ("html { font-size: var(--none) } @page { size: 20em; margin: 1em }", (320, 16)),
        ("html { font-size: 2vw } @page { margin: 2em }", "margin: 2em"),
        ("@container (width) { html { font-size: 9px } } @page { size: 20em }", "size: 20em 20em"),
        ("@page { margin: 5vw }", "margin: 5vw"),
        ("@page { margin: calc(1px * 1px) }", "margin: calc(1px * 1px)"),
        ("@page { --m: 1cm; margin: var(--m) }", "margin: var(--m)"),
    ],
)
def test_lengths_come_from_the_root_element_or_are_in_doubt(style, expected):
    sheets = [css.parse_sheet(style)]
    inheriting = page_lengths.inherit_from_root(LexborHTMLParser("<p>"), sheets, medium(CHROMIUM))
    page = geometry.measure(geometry.impose(sheets, Page(), inheriting.font_size), inheriting)
    assert (page.doubt or (round(page.width), round(page.margins[0]))) == expected


@pytest.mark.parametrize(
    ("style", "is_mixed", "is_uneven"),
    [
        ("@page :first { margin-top: 5cm }", False, False),
        ("@page wide { size: A4 landscape }", True, False),
        ("@page :left { margin-left: 3cm } @page :right { margin-right: 3cm }", True, False),
        ("@page :left { margin-left: 3cm }", True, True),
    ],
)
def test_pages_of_several_widths(style, is_mixed, is_uneven):
    sheets = imposed(style)
    assert geometry.has_mixed_widths(sheets, PRINT) == is_mixed
    assert geometry.has_uneven_sides(sheets, PRINT) == is_uneven
