"""Where no cut is safe."""

import pytest

from tests.support.pdf import ENGINES, convert, differences

PAGE = "<!doctype html><style>@page { size: A6; margin: 12mm } body { font: 9pt serif }</style>"
TEXT = "<p>" + "A lantern hung beyond the mill. " * 9


@pytest.mark.parametrize(
    ("engine", "style", "why"),
    [
        ("weasyprint", "columns: 2", "columns"),
        ("weasyprint", "display: flex; flex-direction: column", "flex"),
        ("chromium", "display: grid", "grid"),
        ("chromium", "transform: scale(0.9)", "transformed"),
        ("chromium", "background: linear-gradient(red, blue)", "background image"),
    ],
)
def test_an_unsafe_stretch_stays_whole_and_the_status_says_why(engine, style, why, tmp_path):
    html = f'{PAGE}{TEXT * 40}<div id=hard style="{style}">{TEXT * 50}</div>{TEXT * 40}'
    cut = convert(html, tmp_path, "--engine", engine, "--strict", chunking__pages=2)
    assert differences(convert(html, tmp_path, "--engine", engine, chunking__enabled=False), cut) == {}
    assert cut.status["cuts"] >= 2
    (note,) = cut.status["notes"]
    assert "<div#hard>" in note and why in note


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("style", ["", "columns: 2"])
def test_page_break_seams_run_anything_in_parallel_and_break_before_headings(engine, style, tmp_path):
    body = "".join(f"<section><h2>Heading {n}</h2>{TEXT * 4}<p>end {n}</section>" for n in range(24))
    html = f'{PAGE}<div style="{style}">{body}</div>'
    pdf = convert(html, tmp_path, "--engine", engine, chunking__pages=3, chunking__seams="PageBreak")
    assert pdf.status["chunks"]["total"] >= 3
    assert sum(words[0].text == "Heading" for words in pdf.words) > pdf.status["cuts"]
    assert [title for _, title, *_ in pdf.outline] == [f"Heading {n}" for n in range(24)]
    assert sum(word.text == "lantern" for words in pdf.words for word in words) == 24 * 4 * 9
    assert all(pdf.words)
