"""With default settings, a document that WeasyPrint would draw wrongly comes out as a browser shows it."""

from pathlib import Path

from tests.engines.pages import fonts, inked, share_of, word
from tests.support.pdf import convert

EMOJI_STACK = 'Arial, sans-serif, "Apple Color Emoji", "Noto Color Emoji"'


def on_chromium(page, folder: Path, reason):
    pdf = convert(f"<!doctype html><meta charset=utf-8>{page}", folder)
    assert (pdf.status["engine"], pdf.warnings) == ("Chromium", [])
    assert reason in pdf.status["engineReason"]
    return pdf


def test_a_component_framework(tmp_path):
    page = f"""<style>
        body {{ font: 20px {EMOJI_STACK} }} .row {{ display: flex; flex-wrap: wrap }}
        .row > * {{ width: 100% }} .d-none {{ display: none }}
        @media (min-width: 576px) {{ .row > * {{ width: 50% }} .d-sm-block {{ display: block }} }}
        table {{ --state: initial; --text: #0f0 }}
        th {{ background: #000; font-size: 90px; color: var(--state, var(--text)) }}
        </style><div class=row><div>Seller</div><div>Buyer</div></div>
        <p class="d-none d-sm-block">Terms 1,234.50</p><table><th>HEAD</table>"""
    pdf = on_chromium(page, tmp_path, "@media (min-width: 576px)")
    assert pdf.lines == [["Seller Buyer", "Terms 1,234.50", "HEAD"]]
    assert "Emoji" not in fonts(pdf)
    assert share_of(pdf, (0, 255, 0)) > 0.002


def test_a_utility_framework(tmp_path):
    page = r"""<style>@layer base, utilities;
        @property --from { syntax: "*"; inherits: false; initial-value: #00f }
        @layer base { *, ::backdrop { margin: 0 } }
        @layer utilities {
          .hidden { display: none } .sm\:block { @media (width >= 40rem) { display: block } }
          .print\:hidden { @media print { display: none } }
          .banner { height: 200px; color: #fff; background: linear-gradient(in oklab, var(--from), #00f) }
        }</style><p class="hidden sm:block">Terms<p class=print:hidden>Button<p class=banner>Due"""
    pdf = on_chromium(page, tmp_path, "::backdrop")
    assert pdf.text == "Terms Due"
    assert share_of(pdf, (0, 0, 255)) > 0.1


def test_mathml_is_a_fraction(tmp_path):
    page = """<p style="font-size: 90px"><math><semantics><mfrac><mn>1</mn><mn>2</mn></mfrac>
        <annotation encoding="application/x-tex">SOURCE</annotation></semantics></math>"""
    pdf = on_chromium(page, tmp_path, "the document has MathML, which WeasyPrint cannot draw")
    left, top, right, bottom = inked(next(pdf.images()))
    assert bottom - top > 2 * (right - left)
    assert "SOURCE" not in pdf.text


def test_svg_has_its_html_labels_and_the_pages_colours(tmp_path):
    svg = """<svg xmlns="http://www.w3.org/2000/svg" width="300" height="100">{}<foreignObject width="300"
        height="40"><div xmlns="http://www.w3.org/1999/xhtml">{}</div></foreignObject></svg>"""
    (tmp_path / "flow.svg").write_text(svg.format("", "Filed"))
    inline = svg.format("<rect class=bar width=300 height=100 />", "Inline")
    pdf = on_chromium(f"<style>.bar {{ fill: #fc6 }}</style>{inline}<p><img src=flow.svg>", tmp_path, "SVG")
    assert pdf.text == "Inline Filed"
    assert share_of(pdf, (255, 204, 102)) > 0.02


def test_latin_words_keep_their_order_in_arabic(tmp_path):
    page = "<p dir=rtl>مرحبا <b>FIRST</b> <i>SECOND</i> <u>THIRD</u> شكرا"
    pdf = on_chromium(page, tmp_path, "right-to-left")
    assert word(pdf, "FIRST").x < word(pdf, "SECOND").x < word(pdf, "THIRD").x


def test_indic_scripts_and_thai_have_fonts_and_thai_wraps(tmp_path):
    page = f"<p>धन्यवाद ধন্যবাদ நன்றி<p lang=th style='width: 100px'>{'ขอบคุณมาก' * 6}"
    pdf = on_chromium(page, tmp_path, "dictionary")
    assert all(name in fonts(pdf) for name in ("Devanagari", "Bengali", "Tamil", "Loma"))
    assert len(pdf.lines[0]) > 3


def test_vertical_text_runs_down_from_the_right(tmp_path):
    pdf = on_chromium(
        "<html style='writing-mode: vertical-rl'><p>縦書きの文をここに書きます", tmp_path, "vertical"
    )
    page = next(pdf.images())
    left, top, right, bottom = inked(page)
    assert bottom - top > 5 * (right - left) and left > page.width * 0.8


def test_footnotes_keep_weasyprint_and_the_loss_is_named(tmp_path):
    page = "<p>Text<span style='float: footnote'>Note</span> <math><mn>1</mn></math>"
    pdf = convert(page, tmp_path)
    assert pdf.status["engine"] == "WeasyPrint" and word(pdf, "Note").y > 700
    assert [(reason, "MathML" in message) for reason, message in pdf.warnings] == [("NotSupported", True)]
