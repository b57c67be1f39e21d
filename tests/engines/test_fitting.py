"""`page.overflow`, on both engines. Words that must be seen are red, and are looked for in the pixels."""

import re
import subprocess

import pytest
from PIL import Image, ImageChops
from selectolax.lexbor import LexborHTMLParser

from tests.support.pdf import ENGINES, convert, differences

both_engines = pytest.mark.parametrize("engine", ENGINES)

DPI = 144
START = "<!doctype html><meta charset=utf-8><style>b { color: red; font-weight: normal }</style>"
SMALL = "<style>@page { size: A6; margin: 10mm } body { font: 9pt serif }</style>"
CUT = {"chunking__pages": 2}


def red_words(pdf):
    """The height of each word that lies on its page, and is red from its first letter to its last."""
    boxes = subprocess.run(["pdftotext", "-bbox", pdf.path, "-"], capture_output=True, check=True).stdout
    found = {}
    for page, image in zip(LexborHTMLParser(boxes).css("page"), pdf.images(DPI), strict=True):
        red = ImageChops.subtract(*image.split()[:2]).point(lambda level: 255 * (level > 60))
        for word in page.css("word"):
            left, top, right, bottom = (
                float(word.attrs[n]) * DPI / 72 for n in ("xmin", "ymin", "xmax", "ymax")
            )
            ink = red.crop((left, top, right, bottom)).getbbox()
            if ink and ink[2] - ink[0] > (right - left) * 0.85 and ink[3] - ink[1] > (bottom - top) * 0.4:
                found[word.text()] = (bottom - top) * 72 / DPI
    return found


def marked(html):
    return set(re.findall(r"<b>([\w-]+)</b>", html))


def cells(count, last):
    return "".join(f"<td>{n},000.00" for n in range(10, 10 + count)) + f"<td><b>{last}</b>"


def lines(count, name="Line"):
    return "".join(f"<p><b>{name}{n}</b> of the text" for n in range(count)) + "</p>"


CODE = "restore --from /var/backups/ledger.tar.gz --into /srv/ledger --owner ledger --verify --quiet --force"
ADDRESS = "https://example.com/" + "a1b2c3d4e5" * 14
CARD = '<div style="flex: none; width: 200px">{}</div>'
WIDE = f"""{START}<h1><b>Heading</b></h1>
    <table><tr>{cells(13, "Table")}</table>
    <div style="overflow-x: auto"><table style="width: 100%"><tr>{cells(13, "Scrolled")}</table></div>
    <table><tr><td>{ADDRESS}<td><b>Beside</b></table>
    <table style="table-layout: fixed; width: 300px">
      <tr><td style="overflow: hidden; white-space: nowrap">{CODE} <b>Cell</b><td>Next</table>
    <pre>{CODE} <b>Code</b></pre>
    <div style="overflow: hidden">
      <pre><code style="white-space: pre">{CODE} <b>Notebook</b></code></pre></div>
    <table><tr><td><pre>{CODE} <b>Listing</b></pre></table>
    <div style="display: flex"><nav style="width: 90px; flex: none">Menu</nav>
      <main style="flex: 1"><p><b>Column</b></p><pre>{CODE} <b>Flexed</b></pre></main></div>
    <p>{ADDRESS.replace("/", "")} <b>Word</b>
    <p style="white-space: nowrap">{CODE} {CODE} <b>Unbroken</b>
    <div style="width: 1100px; text-align: right"><b>Layout</b></div>
    <div style="display: flex; overflow-x: auto">
      {CARD.format("Card") * 4}{CARD.format("<b>Cards</b>")}
    </div>
    <div style="position: relative; height: 30px">
      <span style="position: absolute; left: 1000px"><b>Placed</b></span></div>
    <svg width=1300 height=60><text x=1100 y=40 font-size=30 fill=red>Drawing</text></svg>
    <p><b>After</b>"""


@both_engines
def test_what_is_too_wide_wraps_or_is_scaled_by_itself(engine, tmp_path):
    sizes = red_words(convert(WIDE, tmp_path, "--engine", engine, "--strict"))
    assert sizes.keys() >= marked(WIDE) | {"Drawing"}
    usual = red_words(convert(f"{START}<h1><b>Heading</b></h1><p><b>After</b>", tmp_path, "--engine", engine))
    assert sizes["Heading"] == pytest.approx(usual["Heading"], abs=0.05)
    for name in ("After", "Beside", "Column", "Word", "Unbroken"):
        assert sizes[name] == pytest.approx(usual["After"], abs=0.05), name
    assert sizes["Listing"] == pytest.approx(sizes["Code"], abs=0.05)
    assert max(sizes["Table"], sizes["Layout"]) < 0.8 * usual["After"]


@both_engines
def test_a_root_of_fixed_width_is_scaled_once(engine, tmp_path):
    html = f"{START}<html style='min-width: 1200px'><p style='text-align: right'><b>Right</b>"
    pdf = convert(html, tmp_path, "--engine", engine, "--strict")
    assert "Right" in red_words(pdf) and 500 < pdf.words[0][0].x < 540


@both_engines
def test_clip_keeps_the_engines_pages_and_names_what_they_lose(engine, tmp_path):
    html = (
        f"{START}<p>One<div style='break-before: page'><table id=sales><tr>{cells(30, 'Table')}</table></div>"
    )
    pdf = convert(html, tmp_path, "--engine", engine, page__overflow="Clip")
    assert "Table" not in red_words(pdf)
    ((reason, message),) = pdf.warnings
    assert reason == "ContentClipped" and message.startswith("<table#sales> on page 2 ")


@both_engines
def test_what_cannot_be_mended_is_a_warning(engine, tmp_path):
    html = f"""{START}<table id=ledger><tr>{cells(34, "Table")}</table>
        <div class=card style="break-before: page; height: 60px; overflow: hidden">{lines(6)}</div>"""
    pdf = convert(html, tmp_path, "--engine", engine)
    assert "Table" in pdf.texts[0]
    (shrunk, why), (clipped, where) = pdf.warnings
    assert (shrunk, clipped) == ("ContentShrunk", "ContentClipped")
    assert why.startswith("<table#ledger> on page 1 ") and "page.orientation" in why and "page.size" in why
    assert where.startswith("<div.card> on page 2 ")


@both_engines
def test_boxes_and_fields_grow_to_their_content(engine, tmp_path):
    rows = "".join(f"<tr><td><b>Row{n}</b>" for n in range(60))
    notes = "\n".join(f"Note{n}" for n in range(70))
    html = f"""{START}<div style="height: 60px; overflow-y: scroll; overflow: auto">{lines(5, "Box")}</div>
        <div style="height: 120px; border: 1px solid"><div style="max-height: 100px; overflow: auto">
          {lines(7, "Inner")}</div></div>
        <div style="overflow: auto"><table>{rows}</table></div>
        <details name=faq><summary>Why?</summary><b>Answer</b></details>
        <details name=faq><summary>How?</summary><b>Another</b></details>
        <p><input style="color: red" value="{CODE} {CODE} Value">
        <p><textarea style="color: red">{notes}</textarea><p><b>After</b>"""
    seen = red_words(convert(html, tmp_path, "--engine", engine, "--strict"))
    assert seen.keys() >= marked(html) | {"Value", *notes.split()}


SHELLS = {
    "flex": """html, body { height: 100%; margin: 0 }
        #app { display: flex; flex-direction: column; height: 100vh; overflow: hidden }
        main { flex: 1 1 0; overflow: auto }""",
    "panes": """body { overflow: hidden }
        header { position: absolute; top: 0; left: 0; right: 0; height: 30px }
        main { position: absolute; top: 30px; bottom: 40px; left: 20px; right: 0; overflow: auto }
        footer { position: absolute; bottom: 0; width: 100%; height: 40px; background: white }""",
    "float": "header { float: left; width: 20% } main { float: left; width: 70% }",
    "hidden": "html, body, #app { height: 100%; overflow: hidden; margin: 0 }",
}


@both_engines
@pytest.mark.parametrize("shell", SHELLS)
def test_a_window_high_shell_grows(engine, shell, tmp_path):
    html = f"{START}{SMALL}<style>{SHELLS[shell]}</style><div id=app><header><b>Top</b></header>"
    html += f"<main>{lines(50)}</main><footer><b>Bottom</b></footer>"
    assert red_words(convert(html, tmp_path, "--engine", engine, "--strict")).keys() == marked(html)


@both_engines
def test_a_long_scrolling_box_is_cut_like_any_other(engine, tmp_path):
    text = f"<p>{'A lantern hung beyond the mill. ' * 9}" * 50
    html = f"{START}{SMALL}<div style='height: 100px; overflow: auto'>{text}<b>Last</b></div><p><b>After</b>"
    cut = convert(html, tmp_path, "--engine", engine, "--strict", **CUT)
    assert red_words(cut).keys() == {"Last", "After"}
    assert cut.status["cuts"] >= 2
    assert differences(cut, convert(html, tmp_path, "--engine", engine, chunking__enabled=False)) == {}


@both_engines
def test_each_picture_is_whole_on_one_page(engine, tmp_path):
    for name, size in {"wide": (2000, 300), "tall": (300, 3000)}.items():
        picture = Image.new("RGB", size, "blue")
        picture.paste("red", (size[0] - 100, size[1] - 100, *size))
        picture.save(tmp_path / f"{name}.png")
    html = f"{START}<img src=wide.png><p style='break-before: page'><img src=tall.png style=max-width:100%>"
    pdf = convert(html, tmp_path, "--engine", engine, "--strict")
    for page, ratio in zip(pdf.images(100), (2000 / 300, 300 / 3000), strict=True):
        left, top, right, bottom = ImageChops.invert(page).getbbox()
        assert (right - left) / (bottom - top) == pytest.approx(ratio, rel=0.03)
        assert page.getpixel((right - 5, bottom - 5)) == pytest.approx((255, 0, 0), abs=5)


@both_engines
@pytest.mark.parametrize(("width", "height", "points"), [("210mm", "297mm", 595), ("8.5in", "11in", 612)])
def test_paper_sized_sheets_get_their_paper_and_no_margin(engine, width, height, points, tmp_path):
    sheets = "".join(f"<section>Sheet<span><b>Corner{n}</b></span></section>" for n in range(3))
    html = f"""{START}<style>
        section {{ position: relative; width: {width}; height: {height}; margin: 1cm auto }}
        span {{ position: absolute; right: 5mm; bottom: 5mm }}</style>{sheets}"""
    pdf = convert(html, tmp_path, "--engine", engine, "--strict")
    assert pdf.texts == [f"Sheet Corner{n}" for n in range(3)]
    assert pdf.reader.pages[0].mediabox.width == pytest.approx(points, abs=1)
    assert red_words(pdf).keys() == marked(html)
    assert all(words[0].x < 1 and words[1].x > points - 70 for words in pdf.words)


@both_engines
def test_a_page_break_as_word_writes_it_breaks_the_page(engine, tmp_path):
    style = "mso-special-character:line-break;page-break-before:always"
    html = f"<p>One</p><span><br clear=all style='{style}'></span><p>Two"
    assert convert(html, tmp_path, "--engine", engine).texts == ["One", "Two"]


BAR = "position: fixed; background: navy; color: white"


@both_engines
def test_bars_that_would_cover_text_are_printed_once(engine, tmp_path):
    html = f"""{START}{SMALL}<body style="padding: 40px 0">
        <header style="position: fixed; top: 0">Site {"<a href=#top>Link</a> " * 3}</header>{lines(130)}
        <footer style="position: fixed; bottom: 0; left: 0; right: 0">
          <div style="background: navy">Legal</div></footer>"""
    cut = convert(html, tmp_path, "--engine", engine, "--strict", **CUT)
    assert red_words(cut).keys() == marked(html)
    assert (cut.text.count("Site"), cut.text.count("Legal"), cut.status["cuts"] > 0) == (1, 1, True)
    assert differences(cut, convert(html, tmp_path, "--engine", engine, chunking__enabled=False)) == {}


@both_engines
def test_bars_with_page_numbers_get_room_on_every_page(engine, tmp_path):
    html = f"""{START}{SMALL}<style>.folio::after {{ content: "Page " counter(page) }}
        .folio {{ {BAR}; left: 0; right: 0; padding: 12px }}</style>
        <div class=folio style="top: 0"></div>{lines(130)}<div class=folio style="bottom: 0"></div>"""
    cut = convert(html, tmp_path, "--engine", engine, "--strict", **CUT)
    assert red_words(cut).keys() == marked(html)
    assert [text.count(f"Page {n}") for n, text in enumerate(cut.texts, 1)] == [2] * len(cut.texts)
    assert cut.status["cuts"] > 0
    assert differences(cut, convert(html, tmp_path, "--engine", engine, chunking__enabled=False)) == {}


ROOMY = {
    "beside": f"<nav style='{BAR}; left: 0; top: 0; bottom: 0; width: 50px'>Bar</nav>"
    "<main style='margin-left: 60px'>",
    "spacer": f"<div style='{BAR}; top: 0; left: 0; right: 0; height: 30px'>Bar</div>"
    "<table><thead><tr><td><div style='height: 40px'></div></thead><tr><td>",
    "short pages": f"<style>p {{ break-after: page }} p + p + p + p {{ display: none }}</style>"
    f"<div style='{BAR}; bottom: 0; left: 0; right: 0'>Bar</div>",
    "behind": f"<div style='{BAR}; z-index: -1; top: 0; left: 0; right: 0; text-align: right'>Bar</div>",
}


@both_engines
@pytest.mark.parametrize("layout", ROOMY)
def test_a_bar_that_has_room_repeats_on_each_page(engine, layout, tmp_path):
    pdf = convert(f"{START}{SMALL}{ROOMY[layout]}{lines(45)}", tmp_path, "--engine", engine, "--strict")
    assert len(pdf.texts) >= 3 and all("Bar" in text for text in pdf.texts)


@both_engines
def test_what_fits_or_is_hidden_on_purpose_stays_as_it_is(engine, tmp_path):
    Image.new("RGB", (1500, 1500), "blue").save(tmp_path / "large.png")
    slides = "".join(
        f"<div style='flex: none; width: 300px'>{text}</div>" for text in ("One", "<b>Slide</b>")
    )
    html = f"""{START}<style>@page wide {{ size: A4 landscape }}</style><p>Shown
        <p hidden><b>Hidden</b></p>
        <span style="position: absolute; width: 1px; height: 1px; overflow: hidden; white-space: nowrap">
          <b>Reader</b></span>
        <a style="position: absolute; left: -9999px"><b>Skip</b></a>
        <div style="max-height: 0; overflow: hidden">
          <div style="height: 9px; overflow: auto">{lines(3, "Panel")}</div></div>
        <p style="width: 200px; overflow: hidden; white-space: nowrap; text-overflow: ellipsis">
          {CODE} <b>Ellipsis</b>
        <div style="width: 200px; height: 80px; overflow: hidden"><img src=large.png></div>
        <div style="width: 300px; overflow: hidden">
          <div style="display: flex; width: 600px">{slides}</div></div>
        <div style="position: fixed; left: 100%; top: 0; width: 200px; background: white"><b>Drawer</b></div>
        <h1 style="width: 90px; text-indent: 100%; white-space: nowrap; overflow: hidden"><b>Logo</b></h1>
        <details><summary>Menu</summary>
          <ul style="position: absolute; display: none"><li><b>Entry</b></ul></details>
        <p><span style="display: inline-block; width: 1em">1000.</span>
        <table><tr><td><pre>short code</pre><td>{CODE} {CODE}</table>
        <table style="page: wide"><tr>{cells(8, "Fits")}</table>"""
    fitted = convert(html, tmp_path, "--engine", engine, "--strict")
    assert red_words(fitted).keys() <= {"Fits", "Drawer"} and "Fits" in fitted.texts[-1]
    assert differences(fitted, convert(html, tmp_path, "--engine", engine, page__overflow="Clip")) == {}


@both_engines
def test_a_wide_table_has_one_scale_in_every_window(engine, tmp_path):
    rows = "".join(f"<tr>{cells(6, f'Row{n}' + 'x' * (9 if n == 210 else 0))}" for n in range(260))
    html = f"{START}{SMALL}<h1>Ledger</h1><table style='font-size: 11pt'>{rows}</table><p>After"
    cut = convert(html, tmp_path, "--engine", engine, **CUT)
    assert red_words(cut).keys() == marked(html)
    assert cut.status["cuts"] >= 2
    assert differences(cut, convert(html, tmp_path, "--engine", engine, chunking__enabled=False)) == {}


@both_engines
def test_a_top_bar_in_a_flex_row_stays_above_the_first_page(engine, tmp_path):
    bar = "<nav style='position: fixed; top: 0; left: 0; right: 0; height: 40px; background: #eee'>"
    bar += "<div style='position: absolute; right: 0; width: 200px'><b>Search</b></div></nav>"
    html = f"{START}<div style='display: flex'>{bar}<main style='padding-top: 50px'>{lines(60)}</main></div>"
    pdf = convert(html, tmp_path, "--engine", engine, "--strict")
    assert red_words(pdf).keys() == marked(html)
    assert pdf.text.count("Search") == 1


@both_engines
def test_a_scaled_table_may_have_any_kind_of_length(engine, tmp_path):
    styles = [
        *(f"line-height: {value}" for value in ("1.3", "normal", "150%", "20px", "calc(1em + 2px)")),
        *("font: 9pt/1 serif", "vertical-align: 3px", "letter-spacing: .1em", "text-indent: 5%"),
        *("padding: calc(2px + 1%)", "border-radius: 3px / 10%", "background: url(data:,) 1px 5% / cover"),
    ]
    rows = "".join(f"<tr><td style='{style}'>Styled{cells(15, f'Row{n}')}" for n, style in enumerate(styles))
    html = f"{START}<table>{rows}</table>"
    assert red_words(convert(html, tmp_path, "--engine", engine)).keys() == marked(html)


@both_engines
def test_a_table_that_is_too_wide_for_a_right_to_left_page_fits(engine, tmp_path):
    html = f"<!doctype html><html dir=rtl>{START}<table><tr>{cells(15, 'Leftmost')}</table>"
    assert "Leftmost" in red_words(convert(html, tmp_path, "--engine", engine))


@pytest.mark.parametrize(
    "outer",
    [
        "<p>Before</p><iframe src=files/sheet.html width=400 height=100></iframe>",
        "<frameset rows='*,39'><frame src=files/sheet.html><frame src=files/tabs.html></frameset>",
    ],
    ids=["iframe", "frameset"],
)
def test_a_frame_grows_to_its_content_with_its_own_styles_and_files(outer, tmp_path):
    (tmp_path / "files").mkdir()
    Image.new("RGB", (30, 30), "blue").save(tmp_path / "files/dot.png")
    (tmp_path / "files/sheet.css").write_text(":root { --ink: red } body b { color: var(--ink) }")
    (tmp_path / "files/tabs.html").write_text("<p>Tabs")
    inner = f"<link rel=stylesheet href=sheet.css><img src=dot.png>{lines(60)}"
    (tmp_path / "files/sheet.html").write_text(inner)
    pdf = convert(f"<html>{outer}", tmp_path, "--engine", "chromium", "--strict")
    assert red_words(pdf).keys() == marked(inner)
    assert (0, 0, 255) in {colour for _, colour in next(pdf.images()).getcolors(1 << 16)}
