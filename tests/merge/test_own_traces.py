"""What pagebinder adds to a document leaves no trace, and what it copies is what a reader sees."""

import pytest
from playwright.sync_api import sync_playwright

from pagebinder.engines.chromium.blank_pages import wants_odd_index, wrong_breaks
from pagebinder.engines.chromium.browser import launch_options
from pagebinder.engines.chromium.hyphenation import SOFT_HYPHEN, divide
from tests.merge.documents import page
from tests.merge.test_tags import structure
from tests.support.pdf import ENGINES, Pdf, convert, differences

PRYING = """
    a[href]::after { content: " <" attr(href) ">" } html > :not(head, body)::before { content: "stranger" }
    h2[id]::before, :is(p[id^=p]) + p::before { content: "id " } h2::after { content: attr(id) }
    #same { color: #f00 } #same > :first-child::after { content: "!" } body:last-child { font-style: italic }
    body * { counter-increment: all } section::after { content: " " counter(all) }
    section { break-after: page } div > * { margin: 2mm !important }"""


def test_the_authors_css_sees_nothing_of_ours_on_chromium(tmp_path):
    section = "<section><h2>Bare</h2><h2 id=same><b>Twin</b></h2><p id=''>empty<p>next</section>"
    html = page(f"<div>{section * 3}</div>", PRYING)
    with sync_playwright() as playwright:
        tab = playwright.chromium.launch(**launch_options("http://127.0.0.1:9")).new_page()
        tab.set_content(html)
        tab.pdf(path=tmp_path / "alone.pdf", prefer_css_page_size=True, print_background=True)
    alone = Pdf(tmp_path / "alone.pdf")
    assert len(alone.texts) == 3
    for chunking in ({}, {"chunking__pages": 1}):
        pdf = convert(html, tmp_path, "--engine", "chromium", **chunking)
        assert differences(alone, pdf, navigation=False) == {}
        assert [entry[2] for entry in pdf.outline] == [0, 0, 1, 1, 2, 2]


@pytest.mark.parametrize("engine", ENGINES)
def test_contents_and_titles_hold_visible_text_and_links_keep_their_addresses(engine, tmp_path):
    css = """h1 { break-before: page; font-size: 10pt } h1[id]::before { content: "own " }
        #same { margin-left: 2cm }
        h1 { string-set: own content() } @page { @top-right { content: string(own) } }
        .link { visibility: hidden } .link b { visibility: visible } .faint { opacity: 0 }
        .reader { position: absolute; clip: rect(0, 0, 0, 0) }"""
    addresses = ["go.html?to=https://example.com/x/", "docs/", "./", "a/b#c/../d", "./a:b"]
    body = "<h1>One<a class=link>¶<b>A</b></a></h1>" + "".join(f'<a href="{a}">x</a> ' for a in addresses)
    body += "<h1 id=same>Two<i class=faint>#</i></h1><h1 id=same>Th&shy;ree<i class=reader>link</i></h1>"
    pdf = convert(page(body, css), tmp_path, "--engine", engine, "--toc", header__left="{chapter}")
    assert pdf.lines[0] == ["Contents", "OneA 2", "Two 3", "Three 4"]
    assert [lines[0] for lines in pdf.lines[1:]] == ["OneA OneA", "Two Two", "Three Three"]
    second, third = (next(word.x for word in words if word.text == "own") for words in pdf.words[2:])
    assert second == third > 90 and "own" not in pdf.texts[1]
    assert [target for _, target in pdf.links[1] if isinstance(target, str)] == addresses


@pytest.mark.parametrize("engine", ENGINES)
def test_a_labelled_wrapper_is_one_figure(engine, tmp_path):
    drawing = '<svg width="20" height="20"><rect width="20" height="20" /></svg>'
    (tmp_path / "chart.svg").write_text(drawing.replace("<svg", "<svg xmlns='http://www.w3.org/2000/svg'"))
    body = f"""<div role=img aria-label=Sales>{drawing}</div><p id=name>Costs</p>
        <div role=img aria-labelledby=name><img src=chart.svg alt="" aria-hidden=true></div>
        <div role=img aria-label=Pair>{drawing}{drawing}</div>"""
    pdf = convert(page(body), tmp_path, "--engine", engine, pdf__variant="PDF/UA-1")
    objects = [found for n in pdf.reader.xref_objStm if isinstance(found := pdf.reader.get_object(n), dict)]
    assert sorted(item["/Alt"] for item in objects if item.get("/S") == "/Figure") == [
        "Costs",
        "Pair",
        "Sales",
    ]
    assert len(structure(pdf).all("Figure")) == 3


@pytest.mark.parametrize(
    ("pages", "sides", "starts_left", "wrong"),
    [
        ([1, 2, 4], "right right right", False, [0, 1]),
        ([0, 1, 1], "left left right", False, []),
        ([1, 2], "right recto", True, []),
        ([2, 4], "verso left", False, [0]),
    ],
)
def test_a_blank_page_moves_all_later_breaks(pages, sides, starts_left, wrong):
    assert wrong_breaks(pages, [wants_odd_index(side, starts_left) for side in sides.split()], 0) == wrong


@pytest.mark.parametrize(
    ("limits", "divided"),
    [
        ("auto", ["Sil-ben-tren-nung"]),
        ("auto 4", ["Silben-tren-nung"]),
        ("5 2 5", ["Sil-ben-trennung"]),
        ("20", []),
    ],
)
def test_words_are_divided_within_the_limits(limits, divided):
    found = divide(["Silbentrennung", "Igel"], "de", *limits.split())
    assert [text.replace(SOFT_HYPHEN, "-") for _, text in found] == divided
