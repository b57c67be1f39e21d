"""What the planner asks the engine, and what it leaves alone."""

from datetime import date

import pytest

from pagebinder.contract.settings import Settings
from pagebinder.contract.spec import ConversionSpec
from pagebinder.contract.steps import Request
from pagebinder.plan.planner import make_plan
from pagebinder.source.gather import gather
from pagebinder.workers.pool import Workers
from tests.support.pdf import ENGINES, convert, differences

BOOK = """<!doctype html><style>@page { size: A7; margin: 8mm } body { counter-reset: c }
h1 { break-before: page; font-size: 12pt } h1::before { content: "No. " counter(c) }</style>"""
CARD = "<div class=box><div class=card><p>One</p><p>Two <i>more</i><input></p></div></div>"
CHAPTERS = f"<main>{f'<section><h1></h1>{CARD}</section>' * 6}</main>"
QUERY = ".box { container-type: inline-size } @container (width > 1px)"


def numbers(pdf):
    return [int(text.split()[1]) for text in pdf.texts]


def planned(style, folder):
    """The plan for Chromium, made without asking it."""
    fields = {"source": {"html": f"{BOOK}<style>{style}</style>{CHAPTERS}"}, "engine": "Chromium"}
    spec = ConversionSpec.model_validate({**fields, "chunking": {"pages": 2}})
    request = Request(spec, date.today())
    workers = Workers(0)
    workers.submit = lambda *_: pytest.fail("the engine was asked")
    return make_plan(gather(request, Settings(), folder), spec, request.today, workers).plan


@pytest.mark.parametrize(
    ("style", "why"),
    [
        (
            f"{QUERY} {{ p {{ counter-increment: d }} }}",
            "the counter-increment of <p> depends on @container (width > 1px)",
        ),
        (f"{QUERY} {{ p {{ break-before: page }} }}", "the break-before of <p>"),
        (f"{QUERY} {{ i {{ position: fixed }} }}", "the position of <i>"),
        (f"{QUERY} {{ .card {{ --d: d }} }} p {{ counter-reset: var(--d) }}", "the counter-reset of <p>"),
        (f"{QUERY} {{ .card {{ display: none }} }} i {{ counter-reset: d }}", "the display of <div.card>"),
        (
            f"{QUERY} {{ .card {{ position: relative }} }} i {{ position: absolute }}",
            "the position of <div.card>",
        ),
        (f"{QUERY} {{ i::before {{ content: '' }} }} i::before {{ counter-reset: d }}", "the content of <i>"),
        ("@container style(--a: b) { p { page: other } }", "the page of <p>"),
        ("@scope (section) { :scope > h1 { counter-increment: c } }", "depends on @scope (section)"),
        (
            "main { @scope (section) to (.card) { h1 + div { color: red } } }",
            "depends on an element's neighbours",
        ),
        ("p:has(:invalid) { counter-increment: c }", "depends on the selector p:has(:invalid)"),
        (".box { contain: style } p { counter-increment: c }", "the counter c is changed inside"),
        ("@page :first { margin: 5vw }", "only the engine can work out margin: 5vw"),
        ("@media (min-width: 600px) { @page { size: A6 } }", "its own @media depends on"),
    ],
)
def test_a_document_is_left_whole_and_the_note_says_why(style, why, tmp_path):
    plan = planned(style, tmp_path)
    assert plan.is_whole
    assert why in plan.notes[0]


@pytest.mark.parametrize(
    ("style", "cuts_cards"),
    [
        (f"{QUERY} {{ p {{ color: red; font-size: 9px; break-after: avoid }} .absent {{ page: a }} }}", True),
        (f"{QUERY} {{ .card {{ display: flex; height: 5cm }} }}", False),
        (f"{QUERY} {{ i {{ display: none }} i::before {{ content: 'x' }} }}", True),
        (f"{QUERY} {{ .card {{ display: flex }} }} div.card {{ display: block }}", True),
        (f"{QUERY} {{ i {{ counter-increment: c }} }} i {{ display: none }}", True),
        (f"{QUERY} {{ h1 {{ counter-increment: c }} }}", True),
        (".box { contain: style } .card { counter-reset: d } p { counter-increment: d }", True),
        ("@scope (.absent) { p + p { counter-increment: c } }", True),
        ("input:invalid { display: block } @media (hover) { p { color: red } }", True),
    ],
)
def test_a_doubt_that_stays_inside_its_element_spares_the_other_cuts(style, cuts_cards, tmp_path):
    plan = planned(style, tmp_path)
    assert (plan.is_whole, plan.notes) == (False, [])
    assert {block.can_cut for block in plan.flow.blocks if block.html.startswith("<p>Two")} == {cuts_cards}
    assert len(plan.boundaries) >= 3


@pytest.mark.parametrize(("engine", "step"), [("weasyprint", 1), ("chromium", 3)])
def test_chapter_numbers_under_conditions_are_the_engines_own(engine, step, tmp_path):
    style = """h1 { --step: 1; counter-increment: c calc(var(--step) * 1) }
        @media print, (min-width: 1px) { h1 { --step: 2 } }
        @media print and (color) and (min-resolution: 1dppx) { h1 { --step: 3 } }
        @supports (bogus: 1) { h1 { --step: 4 } } h1 { counter-increment: 5 c }"""
    pdf = convert(f"{BOOK}<style>{style}</style>{CHAPTERS}", tmp_path, "--engine", engine, chunking__pages=2)
    assert numbers(pdf) == [step * number for number in range(1, 7)]
    assert pdf.status["cuts"] >= 2


@pytest.mark.parametrize(("engine", "step"), [("weasyprint", 1), ("chromium", 2)])
def test_chapter_numbers_follow_the_conditions_of_imports(engine, step, tmp_path):
    for number in range(1, 5):
        (tmp_path / f"{number}.css").write_text(f"h1 {{ counter-increment: c {number} }}")
    style = """@import "4.css" layer(b) screen; @import "1.css" layer(a);
        @import "2.css" layer(b) supports(aspect-ratio: 1) print and (hover);
        @import "3.css" supports(bogus: 1);"""
    html = f"{BOOK}<style>{style}</style>{CHAPTERS}"
    pdf = convert(html, tmp_path, "--engine", engine, chunking__pages=2)
    assert numbers(pdf) == [step * number for number in range(1, 7)]
    assert pdf.status["cuts"] >= 2


def test_cards_that_a_container_query_lays_out_come_out_as_in_one_render(tmp_path):
    style = f"{QUERY} {{ .card {{ display: flex }} i {{ display: none }} }} h1 {{ counter-increment: c }}"
    html = f"{BOOK}<style>{style}</style>{f'<h1></h1>{CARD * 12}' * 3}"
    whole = convert(html, tmp_path, "--engine", "chromium", chunking__enabled=False)
    cut = convert(html, tmp_path, "--engine", "chromium", chunking__pages=2)
    assert differences(whole, cut) == {}
    assert cut.status["cuts"] >= 2


def test_a_bare_scope_keeps_its_root_and_its_numbers(tmp_path):
    scoped = CHAPTERS.replace("<main>", "<main><style>@scope { h1 { counter-increment: c } }</style>")
    pdf = convert(f"{BOOK}{scoped}<h1></h1>", tmp_path, "--engine", "chromium", chunking__pages=2)
    assert numbers(pdf) == [1, 2, 3, 4, 5, 6, 6]
    assert "depends on @scope" in pdf.status["notes"][0]


@pytest.mark.parametrize("engine", ENGINES)
def test_a_calculated_page_size_and_a_nested_reference(engine, tmp_path):
    html = """<!doctype html><style>:root { --bleed: 3mm; font-size: 10mm } body { font-size: 9pt }
        @page { size: calc(100mm + 2 * var(--bleed)) 15em; margin: 10% }
        nav { a::after { content: target-text(attr(href)) } }</style>
        <nav><p>See <a href=#one></a></p></nav><p id=one>Harbour"""
    pdf = convert(html, tmp_path, "--engine", engine)
    box = pdf.reader.pages[0].mediabox
    assert [round(side / 72 * 25.4) for side in (box.width, box.height)] == [106, 150]
    assert pdf.lines == [["See Harbour", "Harbour"]]
