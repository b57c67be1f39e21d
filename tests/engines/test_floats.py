"""Floats that run over a page on WeasyPrint, which alone loses or repeats text there."""

import pytest

from tests.support.pdf import convert

STYLE = """<style>@page { size: 300px 200px; margin: 10px } body { font: 10px/20px serif; margin: 0 }
    aside { float: right; width: 70% }</style>"""


@pytest.mark.parametrize("seam", [" ", "<p>"], ids=["inside a paragraph", "between two"])
def test_text_waits_while_a_float_fills_a_page(seam, tmp_path):
    side, before, after = (
        [f"{letter}{n}" for n in range(1, count)] for letter, count in zip("fwx", (26, 21, 61), strict=True)
    )
    too_wide = "A" + "a" * 33
    text = f"<div><p>{' '.join(before)}{seam}{too_wide} {' '.join(after)}</div><p>end"
    pdf = convert(f"{STYLE}<aside>{'<br>'.join(side)}</aside>{text}", tmp_path, "--engine", "weasyprint")
    assert pdf.texts[1].split() == side[9:18]
    assert sorted(pdf.text.split()) == sorted([*side, *before, too_wide, *after, "end"])


def test_the_rest_of_a_float_stays_on_a_narrower_page_and_shrinks_nothing(tmp_path):
    side = [f"f{n}" for n in range(1, 16)]
    style = "<style>@page :first { size: 600px 200px } aside { width: 100px }</style>"
    html = f"{STYLE}{style}<aside>{'<br>'.join(side)}</aside>{'<p>text' * 12}"
    pdf = convert(html, tmp_path, "--engine", "weasyprint", "--strict")
    assert [word for word in pdf.text.split() if word != "text"] == side
    assert {size for fonts in pdf.fonts for _, size, _ in fonts} == {8}
