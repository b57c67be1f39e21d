"""The author's own paged CSS gives the right values across cuts, and not merely the same as uncut."""

import re

import pytest

from tests.support.pdf import ENGINES, convert, differences

pytestmark = pytest.mark.parametrize("engine", ENGINES)

PAGE = "<!doctype html><style>@page { size: A6; margin: 12mm } body { font: 9pt serif }"
TEXT = "<p>" + "A lantern hung beyond the mill. " * 9


def test_references_and_labels_follow_roman_front_matter_and_a_reset(engine, tmp_path):
    html = f"""{PAGE}
        @page {{ @bottom-center {{ content: counter(page) }} @top-center {{ content: string(title) }} }}
        @page front {{ @bottom-center {{ content: counter(page, lower-roman) }} }}
        @page opening {{ counter-reset: page 1 }}
        h1 {{ string-set: title "in " content() }}
        a::after {{ content: target-text(attr(href)) "@" target-counter(attr(href), page) }}
        </style><div style="page: front">{TEXT * 14}</div><div style="page: opening">Opening</div>
        <div style="break-before: page">"""
    for number in range(1, 13):
        html += f"<h1 id=h{number}>T{number}</h1>{TEXT * 5}<p><a href=#h{number * 5 % 12 + 1}></a>"
    pdf = convert(html, tmp_path, "--engine", engine, chunking__pages=2)
    labels = pdf.reader.page_labels
    assert pdf.status["cuts"] >= 4
    assert labels == [lines[-1] for lines in pdf.lines]
    assert labels[:2] == ["i", "ii"] and labels[pdf.page_of("Opening")] == "1"
    page_of = {title: page for _, title, page, _ in pdf.outline}
    references = re.findall(r"(T\d+)@(\d+)", pdf.text)
    assert len(references) == 12
    assert references == [(title, labels[page_of[title]]) for title, _ in references]
    for index in range(page_of["T1"], len(labels)):
        here = [title for title, page in page_of.items() if page == index]
        before = [title for title, page in page_of.items() if page < index]
        assert pdf.lines[index][0] == f"in {here[0] if here else before[-1]}"


def test_a_page_background_does_not_depend_on_the_documents_length(engine, tmp_path):
    picture = "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 2 2' preserveAspectRatio='none'>"
    picture += "<path d='M0 1h2v1H0z' fill='blue'/></svg>"
    (tmp_path / "half.svg").write_text(picture)
    html = f"{PAGE} @page {{ background: url(half.svg) 0 0 / 100% 100% }}</style>{TEXT * 50}"
    cut = convert(html, tmp_path, "--engine", engine, chunking__pages=2)
    assert cut.status["cuts"] > 0
    assert differences(cut, convert(html, tmp_path, "--engine", engine, chunking__enabled=False)) == {}


@pytest.mark.parametrize(
    "css", ["html, body { height: 100% }", "html, body, main { height: 100% }", "main { height: 50px }"]
)
def test_nothing_is_lost_that_overflows_a_fixed_height(engine, css, tmp_path):
    pdf = convert(f"{PAGE}{css}</style><main>{TEXT * 40}</main>", tmp_path, "--engine", engine)
    assert pdf.text.count("lantern") == 40 * 9


def test_a_space_after_an_anchor_is_treated_as_in_one_render(engine, tmp_path):
    gaps = ["", "\n", "\n<!-- note -->", "<span hidden>x</span>", "<b>bold </b>"]
    chapters = "".join(f"{gaps[n % 5]}<h1><a id=c{n}></a> Chapter {n}</h1>" for n in range(11))
    html = f"<style>@page {{ size: A7 }} h1 {{ break-before: page; font-size: 9pt }}</style>{chapters}"
    cut = convert(html, tmp_path, "--engine", engine, chunking__pages=1)
    assert differences(convert(html, tmp_path, "--engine", engine, chunking__enabled=False), cut) == {}
    assert cut.status["cuts"] >= 9


def test_content_that_a_screen_would_skip_is_in_the_outline(engine, tmp_path):
    sections = "".join(f"<section><section><h2>Part {n}</h2>{TEXT * 6}</section></section>" for n in range(9))
    css = "section { content-visibility: auto; contain-intrinsic-size: auto 5000px }"
    pdf = convert(f"{PAGE}{css}</style>{sections}", tmp_path, "--engine", engine)
    assert [entry[1:3] for entry in pdf.outline] == [
        (f"Part {n}", pdf.page_of(f"Part {n}")) for n in range(9)
    ]
    assert all(len(set(image.getpixel((x, 40)))) == 1 for image in pdf.images() for x in range(image.width))
