"""The number of chunks, which is the number of Jobs, in a real conversion."""

from tests.support.pdf import convert

STYLE = """@page { size: 60mm 40mm; margin: 5mm } body { font: 8pt serif } section { break-before: page }
a::after { content: target-counter(attr(href), page) }"""


def test_a_page_reference_on_each_of_100_covers_takes_few_chunks(tmp_path):
    parts = (
        f"<section><a href=#t{n}>See </a></section><section id=t{n}>Text {n}</section>" for n in range(100)
    )
    html = f"<!doctype html><style>{STYLE}</style>{''.join(parts)}"
    pdf = convert(html, tmp_path, "--engine", "weasyprint", chunking__pages=60)
    assert pdf.texts == [text for n in range(100) for text in (f"See {2 * n + 2}", f"Text {n}")]
    assert 2 <= pdf.status["chunks"]["total"] <= 20
