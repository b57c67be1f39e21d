"""Text that must wait for a float to end is printed once, which WeasyPrint alone does not manage."""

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
