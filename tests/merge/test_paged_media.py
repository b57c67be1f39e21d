"""Running elements, blank pages, restarts, leaders and hyphens: the same on both engines, cut or not."""

import re
import subprocess
from pathlib import Path

import pytest
from PIL import Image

from tests.support.pdf import ENGINES, convert, differences

PAGE = """<!doctype html><html lang=en><meta charset=utf-8><title>Book</title><style>
    @page { size: 120mm 100mm; margin: 18mm 20mm } body { font: 9pt/1.3 'DejaVu Sans'; margin: 0 }
    h1 { font-size: 10pt }"""
CUT = {"chunking__pages": 1}
NEXT = "<p style='break-before: page'>"

RUNNING = f"""{PAGE}
    @page {{ font-size: 7pt; color: gray;
        @top-left {{ content: element(head) }} @top-right {{ content: string(title) " n" counter(page) }}
        @bottom-left {{ content: element(tab, first) }} @bottom-center {{ content: element(tab, last) }}
        @bottom-right {{ content: element(tab, first-except) }} @left-middle {{ content: "side" }}
        @top-right-corner {{ content: element(logo) }} }}
    body > header {{ position: running(head); color: #f00; display: flex; gap: 3mm; white-space: nowrap }}
    header b::after {{ content: counter(page, upper-roman) "/" counter(pages) "/" string(title) }}
    .tab {{ position: running(tab) }}
    img {{ position: running(logo); width: 8mm }} h1 {{ string-set: title content() }}
    footer {{ position: fixed; right: 0; bottom: 0 }}
    footer::after {{ counter-increment: page; content: "fixed" counter(page) "of" counter(pages) }}
    </style><header><b></b><i><a href="https://example.com/">out</a> <a href="#end">in</a></i></header>
    <img src=logo.png alt=Logo><footer></footer>
    <h1>One</h1><div class=tab>tab1</div><p>a</p><div class=tab>tab2</div><p>b</p>
    {NEXT}c</p><h1 style="break-before: page">Two</h1><div class=tab>tab3</div><p>d</p>
    {NEXT}<i id=end>e</i>"""


def band(pdf, page, top, bottom):
    """The words between two heights in mm, from the left."""
    words = (word for word in pdf.words[page] if top <= word.y / 72 * 25.4 < bottom)
    return [word.text for word in sorted(words, key=lambda word: word.x)]


def has_colour(image, colour):
    return any(found == pytest.approx(colour, abs=3) for _, found in image.getcolors(1 << 24))


@pytest.mark.parametrize("engine", ENGINES)
def test_running_and_fixed_elements_show_each_pages_values(engine, tmp_path):
    Image.new("RGB", (20, 20), (0, 255, 0)).save(tmp_path / "logo.png")
    whole = convert(RUNNING, tmp_path, "--engine", engine)
    assert [band(whole, page, 0, 18) for page in range(4)] == [
        [f"{numeral}/4/{title}", "out", "in", title, f"n{number}"]
        for number, (numeral, title) in enumerate(
            [("I", "One"), ("II", "One"), ("III", "Two"), ("IV", "Two")], 1
        )
    ]
    tabs = [["tab1", "tab2"], ["tab2"] * 3, ["tab3"] * 2, ["tab3"] * 3]
    assert [band(whole, page, 82, 100) for page in range(4)] == tabs
    assert [band(whole, page, 70, 82) for page in range(4)] == [[f"fixed{n}of4"] for n in range(1, 5)]
    assert band(whole, 1, 18, 70) == ["side", "c"]
    for image, links in zip(whole.images(200), whole.links, strict=True):
        assert has_colour(image, (0, 255, 0)) and has_colour(image, (255, 0, 0))
        assert [target if isinstance(target, str) else target[0] for _, target in links] == [
            "https://example.com/",
            3,
        ]
    cut = convert(RUNNING, tmp_path, "--engine", engine, **CUT)
    assert cut.status["cuts"] >= 2
    assert differences(whole, cut) == {}


def test_a_running_element_has_modern_css_and_passes_pdf_ua(tmp_path, verapdf):
    html = f"""{PAGE}
        @page {{ margin: 18% 10%; padding: 1%; border: 1em solid transparent;
            @top-center {{ content: element(head, start); width: 100% }}
            @right-middle {{ content: "mid" }} @right-bottom {{ content: element(head, last) }} }}
        .head {{ position: running(head); display: grid; grid-auto-flow: column;
        justify-content: space-between;
            &:has(svg) {{ background: color-mix(in srgb, #00f 100%, red) }} }}
        body {{ counter-reset: head }} .head {{ counter-increment: head }}
        h1::after {{ content: counter(head) }}
        section {{ break-before: right }} p {{ hyphens: auto; width: 30mm }}
        a::after {{ content: leader(dotted) target-counter(attr(href), page) }}
        </style><svg width=0 height=0><defs><rect id=mark width=9 height=9 fill=lime /></defs></svg>
        <section><div class=head><b>A</b><svg width=9 height=9 aria-hidden=true><use href=#mark /></svg></div>
        <h1>One</h1><div class=head><b>B</b><b>Z</b></div><a href=#two>Two</a>
        <p>Administrative responsibilities notwithstanding</section><section><h1 id=two>Two</h1></section>"""
    pdf = convert(html, tmp_path, "--engine", "chromium", "--toc", "--page-numbers", pdf__variant="PDF/UA-1")
    assert [band(pdf, page, 0, 18) for page in range(5)] == [[], [], ["A"], ["B", "Z"], ["B", "Z"]]
    assert [pdf.page_of(heading) for heading in ("One1", "Two2")] == [2, 4]
    first, last = (word.x / 72 * 25.4 for word in pdf.words[3] if word.y < 50)
    assert first == pytest.approx(12, abs=0.5) and last == pytest.approx(106, abs=1)
    image = next(pdf.images(100, range(2, 3)))
    assert has_colour(image, (0, 0, 255)) and has_colour(image, (0, 255, 0))
    assert verapdf(pdf.path) == {pdf.path: ("PDF/UA-1", [])}


BOOK = f"""{PAGE}
    @page {{ @bottom-center {{ content: counter(page) "of" target-counter(url(#end), page) }}
        @top-left {{ content: target-text("#end") target-counter("#none", page) "lost" }} }}
    @page :left {{ @top-right {{ content: "left" }} }} @page :right {{ @top-right {{ content: "right" }} }}
    @page :blank {{ background: #00f; @top-center {{ content: "blank" }} }}
    @page :nth(1 of main) {{ counter-reset: page 1; @top-center {{ content: "opens" }} }}
    @page :nth(1) {{ margin-left: 40mm }}
    section {{ page: main }} h1 {{ break-before: right }} h1 + p {{ color: #f00 }}
    </style><p>Title</p><section><h1>One</h1><p>a</p><h1>Two</h1>{NEXT}b</p></section>
    <section><h1>Three</h1><p style="break-after: recto">c</p>bare text<p style="break-after: left">d</p>
    <div style="break-before: verso">Four</div><p style="break-after: left">e</p>
    <p id=end>End</p></section>"""


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("chunking", [{}, CUT], ids=["whole", "cut"])
def test_blank_pages_sides_and_restarts(engine, chunking, tmp_path):
    pdf = convert(BOOK, tmp_path, "--engine", engine, **chunking)
    assert (pdf.status["cuts"] >= 3) == bool(chunking)
    assert pdf.texts == [
        "End right Title 1of6",
        "End blank left 2of6",
        "End opens right One a 1of6",
        "End blank left 2of6",
        "End right Two 3of6",
        "End left b 4of6",
        "End opens right Three c 1of6",
        "End blank left 2of6",
        "End right bare text d 3of6",
        "End left Four e 4of6",
        "End blank right 5of6",
        "End left End 6of6",
    ]
    assert pdf.reader.page_labels == list("121234123456")
    assert [has_colour(image, (0, 0, 255)) for image in pdf.images(20)] == ["blank" in t for t in pdf.texts]
    assert next(word.x for word in pdf.words[0] if word.text == "Title") == pytest.approx(113.4, abs=1)


def test_leaders_fill_their_lines_on_chromium(tmp_path):
    html = f"""{PAGE}
        @page wide {{ size: 150mm 100mm; @top-left {{ content: "a" leader(dotted) "b" }} }}
        nav {{ page: wide }}
        a {{ display: block }} a::after {{ content: leader(dotted) " " target-counter(attr(href), page) }}
        .solid::after {{ content: leader(solid) " 2" }} .space::after {{ content: leader(space) " 2" }}
        .text::after {{ content: target-text(attr(href)) leader("-+") " 2" }}
        .plain::after {{ content: " 2" }}
        .flex {{ display: flex }} .flex::after {{ flex: 1 }} td:first-child::after {{ content: leader(".") }}
        </style><nav><a href=#end>Dots</a><a class=solid>Line</a><a class=space>Gap</a>
        <a href=#end class=text></a>
        <a href=#end class=flex>Flex</a><a href=#end>{"Long entry " * 9}</a><a class=plain>Plain</a>
        <table width=100%><tr><td>Cell<td width=20>x</table></nav><p id=end>End</p><a href=#end>Narrow</a>"""
    pdf = convert(html, tmp_path, "--engine", "chromium")
    patterns = [
        *("a ?b", r"Dots ?\.{60,} 2", "Line ?_{40,} 2", "Gap 2", r"End(-\+){15,} 2", r"Flex ?\.{60,} 2"),
        *("Long entry[^.]*", r".*entry ?\.{9,} 2", "Plain 2", r"Cell ?\.{60,} ?x"),
    ]
    assert [line for line, p in zip(pdf.lines[0], patterns, strict=True) if not re.fullmatch(p, line)] == []
    digit = 5.7
    ends = [[(w.x + digit) / 72 * 25.4 for w in words if w.text == "2" and w.x > 150] for words in pdf.words]
    assert ends == [[pytest.approx(130, abs=0.6)] * 6, [pytest.approx(100, abs=0.6)]]


def test_hyphens_follow_the_language_and_stay_out_of_the_text(tmp_path):
    word = "Haftpflichtversicherungsbedingungen"
    html = f"""{PAGE} body {{ hyphens: auto }} p {{ width: 35mm }} h1 {{ string-set: title content() }}
        @page {{ @top-left {{ content: string(title) }} }}</style><h1>Official responsibilities</h1>
        <p lang=de-AT>{word}<p lang=de style="hyphens: manual">{word}<p lang=tlh>{word}
        <p style="opacity: .5; width: auto">Translucent difficulties"""
    pdf = convert(html, tmp_path, "--engine", "chromium", "--toc", page__overflow="Clip")
    assert pdf.lines[0] == ["Contents", "Official responsibilities 2"]
    title, heading, *parts, manual, unknown, faint = pdf.lines[1]
    assert title == heading == pdf.outline[0][1] == "Official responsibilities"
    assert len(parts) > 1 and "".join(part.removesuffix("‐") for part in parts) == manual == unknown == word
    assert faint == "Translucent difficulties"
    assert "Official responsibilities" in pdf.reader.pages[1].extract_text()


def test_a_vertical_document_has_its_running_title(tmp_path):
    html = f"""{PAGE} html {{ writing-mode: vertical-rl }} h1 {{ string-set: title content();
        break-before: page }}
        @page {{ @right-middle {{ content: string(title) }} }}
        @page :left {{ @left-middle {{ content: "L" }} }}
        </style><h1>First</h1><h1>Second</h1>"""
    pdf = convert(html, tmp_path, "--engine", "chromium")
    assert [sorted(word.text for word in words) for words in pdf.words] == [
        ["First", "First", "L"],
        ["Second", "Second"],
    ]


@pytest.mark.parametrize("engine", ENGINES)
def test_the_layer_has_the_images_fonts_and_ranks_of_the_engines_own_margins(engine, tmp_path):
    Image.new("RGB", (20, 20), (0, 255, 0)).save(tmp_path / "logo.png")
    Image.new("RGB", (20, 20), (0, 0, 255)).save(tmp_path / "back.png")
    font = subprocess.check_output(["fc-match", "-f", "%{file}", "DejaVu Sans Mono"], text=True)
    (tmp_path / "own.ttf").write_bytes(Path(font).read_bytes())
    html = f"""{PAGE} @page :first {{ @top-center {{ content: none }} }}
        @page front {{ @bottom-center {{ content: counter(page, lower-roman) }} }}</style><style>
        @font-face {{ font-family: Own; src: url(own.ttf) }}
        @media print {{ @page {{ font-family: Own; @top-center {{ content: "Head" }}
            @top-left {{ content: url(logo.png) }} @top-right {{ content: "";
        width: 1cm; background: url(back.png) }} }} }}
        </style><p style="page: front">a</p>{NEXT}b{NEXT}c"""
    whole, cut = (convert(html, tmp_path, "--engine", engine, "--page-numbers", **how) for how in ({}, CUT))
    assert cut.status["cuts"] and differences(whole, cut) == {}
    assert [text.replace(" ", "") for text in cut.texts] == ["ai", "Headb2/3", "Headc3/3"]
    assert all(has_colour(image, (0, 255, 0)) and has_colour(image, (0, 0, 255)) for image in cut.images())
    assert re.search("Mono|Own", subprocess.check_output(["pdffonts", cut.path], text=True))


def test_a_running_element_keeps_its_size_and_place_on_mixed_papers(tmp_path):
    html = f"""{PAGE} @page {{ @bottom-right {{ content: element(foot) }} }}
        footer {{ position: running(foot) }} i {{ position: running(tab) }}
        @page {{ @right-middle {{ content: element(tab) }} }}
        @page wide {{ size: 200mm 80mm }} @page odd {{ size: 298.1pt 398.1pt }}</style>
        <footer>Foot</footer><i>t</i>
        <p>a</p><p style="page: wide">b</p><p style="page: odd">c</p>
        <div style="page: wide">d{NEXT}e</div>"""
    pdf = convert(html, tmp_path, "--engine", "chromium")
    feet = [next(word for word in words if word.text == "Foot") for words in pdf.words]
    boxes = [page.mediabox for page in pdf.reader.pages]
    gaps = [
        (float(box.width) - foot.x, float(box.height) - foot.y) for foot, box in zip(feet, boxes, strict=True)
    ]
    assert gaps == [pytest.approx((76, 31), abs=1.5)] * 5
