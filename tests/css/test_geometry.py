"""Page size and margins, from the spec, the document and the defaults."""

import pytest

from pagebinder import css
from pagebinder.contract.spec.layout import Page
from pagebinder.css import geometry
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
        ("@page { margin-left: 5mm }", {}, (20, 20, 20, 5)),
        ("@page { margin: 1cm; margin-left: 5mm }", {"margin": "3mm"}, (3, 3, 3, 3)),
    ],
)
def test_margins(style, fields, margins):
    assert millimetres(*geometry.measure(imposed(style, **fields), PRINT).margins) == margins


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
