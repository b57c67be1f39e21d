"""`page`, `css`, `pageNumbers`, `header`, `footer` and `toc`, cut and whole, on both engines."""

import subprocess
from datetime import date

import pytest

from tests.support.pdf import ENGINES, convert

pytestmark = pytest.mark.parametrize("engine", ENGINES)
CUT = {"chunking__pages": 2}

TEXT = "<p>" + "The ledger lists each barrel that left the harbour. " * 12
BOOK = (
    "<title>Harbour &amp; co</title><style>h1 { break-before: page }</style>"
    + "".join(
        f"<h1>Chapter {n}</h1>{TEXT * 3}<h2 id=same>Part {n}</h2>{TEXT * 3}"
        "<h4>Deep</h4><a href=#end>to the end</a>"
        for n in range(1, 5)
    )
    + "<p id=end>The end"
)


def sizes(pdf):
    return [
        (round(page.mediabox.width / 72 * 25.4), round(page.mediabox.height / 72 * 25.4))
        for page in pdf.reader.pages
    ]


@pytest.mark.parametrize("chunking", [{}, CUT], ids=["whole", "cut"])
def test_contents_numbers_and_running_titles_are_right(engine, chunking, tmp_path):
    pdf = convert(
        BOOK, tmp_path, "--engine", engine, "--toc", "--page-numbers",
        page__size="A6", page__margin="12mm", header__left="{title}", header__right="{chapter}",
        header__skipFirstPage=True, **chunking,
    )  # fmt: skip
    total = len(pdf.lines)
    assert (pdf.status["cuts"] >= 4) == bool(chunking)
    assert [lines[-1] for lines in pdf.lines] == [f"{n} / {total}" for n in range(1, total + 1)]

    titles = [f"{kind} {n}" for n in range(1, 5) for kind in ("Chapter", "Part")]
    pages = [next(i for i, lines in enumerate(pdf.lines) if title in lines[1:]) for title in titles]
    assert pdf.lines[0][:-1] == ["Contents", *(f"{t} {p + 1}" for t, p in zip(titles, pages, strict=True))]
    assert sorted({target[0] for _, target in pdf.links[0]}) == sorted(set(pages))
    assert [(title, page) for depth, title, page, _ in pdf.outline if depth < 2] == list(
        zip(titles, pages, strict=True)
    )
    for index in range(1, total):
        assert pdf.lines[index][0] == f"Harbour & co Chapter {sum(page <= index for page in pages[::2])}"

    end = next(word for word in reversed(pdf.words[-1]) if word.text == "The")
    for page, y in (target for links in pdf.links[1:] for _, target in links):
        assert page == total - 1 and abs(y - end.y) < 4
    assert sum(map(len, pdf.links[1:])) == 4


def test_numbers_sit_right_on_mixed_sizes_and_their_fonts_are_embedded(engine, tmp_path):
    css = (
        "<style>@page wide { size: A3 landscape } @page small { size: A6 } div { break-before: page }</style>"
    )
    body = "".join(f"<div style=page:{name}>text</div>" for name in ("auto", "wide", "small", "wide"))
    pdf = convert(css + body, tmp_path, "--engine", engine, "--page-numbers", chunking__pages=1)
    assert pdf.status["cuts"] == 3
    assert sizes(pdf) == [(210, 297), (420, 297), (105, 148), (420, 297)]
    for page, words in zip(pdf.reader.pages, pdf.words, strict=True):
        slash = next(word for word in words if word.text == "/")
        assert abs(slash.x - float(page.mediabox.width) / 2) < 3
        assert 25 < float(page.mediabox.height) - slash.y < 40
    fonts = subprocess.run(["pdffonts", pdf.path], capture_output=True, text=True, check=True).stdout
    assert {line.split()[-5] for line in fonts.splitlines()[2:]} == {"yes"}


@pytest.mark.parametrize(
    ("own", "fields", "size", "margin"),
    [
        ("", {}, (210, 297), 20),
        ("size: A5; margin: 5mm", {}, (148, 210), 5),
        ("size: A5; margin: 5mm", {"page__orientation": "Landscape"}, (210, 148), 5),
        (
            "size: A5 !important; margin-left: 5mm",
            {"page__size": "Letter", "page__margin": "1in"},
            (216, 279),
            25,
        ),
    ],
)
def test_the_spec_wins_over_the_document_which_wins_over_the_default(
    engine, own, fields, size, margin, tmp_path
):
    pdf = convert(
        f"<style>@page {{ {own} }}</style><p>x",
        tmp_path,
        "--engine",
        engine,
        css="body { margin: 0 }",
        **fields,
    )
    assert sizes(pdf) == [size]
    assert abs(pdf.words[0][0].x / 72 * 25.4 - margin) < 0.6


def test_the_users_text_stays_text(engine, tmp_path):
    nasty = '"} </style><b>\\ &amp; {x}'
    pdf = convert(
        "<h1>1 &lt; 2 <i hidden>no</i></h1><p>before<div data-toc></div><p>after",
        tmp_path, "--engine", engine,
        footer__left=nasty + " {date}", toc__title="<i>List</i>",
    )  # fmt: skip
    expected = f"1 < 2 before <i>List</i> 1 < 2 1 after {nasty} {date.today()}"
    assert pdf.text.replace(" ", "") == expected.replace(" ", "")


def test_lost_content_is_a_warning_that_names_it(engine, tmp_path):
    (tmp_path / "broken.png").write_bytes(b"\x89PNG\r\n\x1a\nnothing more")
    html = "<link rel=stylesheet href=gone.css><img src=gone.png><img src=broken.png>"
    html += "<a href=#nowhere>ž \U00011103</a>"
    pdf = convert(html, tmp_path, "--engine", engine)
    expected = [
        ("AssetMissing", "gone.css"),
        ("AssetMissing", "gone.png"),
        ("AssetMissing", "broken.png"),
        ("LinkBroken", "#nowhere"),
        ("GlyphMissing", "U+11103"),
    ]
    for reason, name in expected:
        assert any(found == reason and name in message for found, message in pdf.warnings), (
            name,
            pdf.warnings,
        )
    assert pdf.status["warningCount"] == len(expected)
    failed = convert(html, tmp_path, "--engine", engine, fails=True, failOn="[GlyphMissing]")
    assert failed.status["error"]["reason"] == "GlyphMissing"


def test_emoji_and_japanese_print_and_leave_the_digits_alone(engine, tmp_path):
    pdf = convert("<p>0123456789 #<p>0123456789 # 😀 日本語", tmp_path, "--engine", engine)
    first, second = (word for word in pdf.words[0] if word.text == "#")
    assert first.x == pytest.approx(second.x, abs=0.1)
    assert "日本語" in pdf.text
    assert any(red > 200 > 100 > blue for _, (red, _, blue) in next(pdf.images(100)).getcolors(1 << 24))
    assert pdf.warnings == []


def test_contents_show_a_roman_page_number_as_its_page_prints_it(engine, tmp_path):
    html = """<style>@page { @bottom-center { content: counter(page) } }
        @page front { @bottom-center { content: counter(page, lower-roman) } }</style>
        <section style="page: front"><h1>Foreword</h1></section><h1 style="break-before: page">Voyage</h1>"""
    pdf = convert(html, tmp_path, "--engine", engine, "--toc")
    assert pdf.lines == [["Contents", "Foreword ii", "Voyage 3", "1"], ["Foreword", "ii"], ["Voyage", "3"]]


def test_a_drawing_may_link_into_the_document_as_graphviz_does(engine, tmp_path):
    drawing = '<svg width=90 height=30><a xlink:href="#end"><text y=20>Jump</text></a></svg>'
    pdf = convert(f"{drawing}<h1 id=end>Target</h1>", tmp_path, "--engine", engine, "--toc")
    assert "Jump" in pdf.text
    assert "LinkBroken" not in dict(pdf.warnings)
