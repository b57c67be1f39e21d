"""Which engine `Auto` takes, and what `NotSupported` names. No engine runs."""

from urllib.parse import quote

import pytest

from benchmarks import documents, tables
from tests.source.helpers import png
from tests.support.generated import STYLES, Author

BODY = "<h1>Title</h1><p class=a>Text <b>bold</b></p>"
FOOTNOTE = "<style>.note { float: footnote }</style><span class=note>Note</span>"
MATH = "<math><mn>1</mn></math>"
SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9">{}</svg>'
BLURRED = SVG.format("<filter id='f'><feGaussianBlur/></filter>")
ROW = "<div class=row><div>One</div><div>Two</div></div>"


def styled(css, body=BODY):
    return f"<!doctype html><style>{css}</style>{body}"


def messages(bundle):
    assert {warning.reason for warning in bundle.warnings} <= {"NotSupported"}
    return [warning.message.removeprefix("the document has ") for warning in bundle.warnings]


@pytest.mark.parametrize(
    "page",
    [
        BODY,
        "<p>Žluťoučký Ελλάδα Россия 日本語 한국어 → ½ 😀",
        "<my-card>Own</my-card><o:p>Word</o:p><!-- <math> --><code>&lt;i style='filter:blur(1px)'></code>",
        "<input type=hidden value=x><div hidden><math><mn>1</mn></math><input> שלום</div>",
        # What does not matter on paper, or is for another program
        styled("p { cursor: pointer; transition: all 1s; user-select: none; -webkit-font-smoothing: none }"),
        styled(
            "p { mso-x: 1; -moz-tab-size: 2; *zoom: 1; filter: alpha(opacity=50); width: -moz-fit-content }"
        ),
        styled(
            "p:hover, p:focus { filter: blur(1px) } ::selection { color: red } p::-moz-x, p { rotate: 9deg }"
        ),
        styled("p { overflow-x: auto; position: fixed } b { position: sticky; word-break: break-word }"),
        styled("p { text-shadow: none; filter: none } @keyframes x { to { rotate: 9deg } }"),
        styled("p { display: -webkit-box; display: block; -webkit-border-radius: 2px; border-radius: 2px }"),
        # What applies to nothing that is printed
        styled(".absent { filter: blur(1px) } @media screen { p { filter: blur(1px) } }"),
        styled("@media print { .a { display: none } } b { filter: blur(1px) }"),
        styled("@media (min-width: 900px) { p { color: red } } @media (min-width: 9px) { i { color: red } }"),
        styled("@media (prefers-color-scheme: dark) { p { color: red } }"),
        styled("@media (min-width: 9px) { html { scroll-behavior: smooth } } :invalid { color: red }"),
        styled("@font-face { font-family: Unused; src: local(x); size-adjust: 90% }"),
        styled(
            ":root { --c: 0, 0, 9; --unused: 1cqw } .dark { --c: from red } p { color: rgba(var(--c), .5) }"
        ),
        styled(":root { --a: var(--b); --b: var(--a) } p { color: var(--a, red) }"),
        # What is listed
        styled(
            "p { width: calc(100% - 2em); background: linear-gradient(red, #00f 50%); font: 700 9pt/1.2 A }"
        ),
        styled("@layer base { p { & b { color: red } } } p:has(b):not(.x)::after { content: attr(class) }"),
        styled("h1 { position: running(h) } @page :nth(2) { @top-left { content: element(h) } }"),
        styled(".row { display: flex; gap: 1em; justify-content: space-between; align-items: center }", ROW),
        styled(".row { display: grid; grid-template-columns: 1fr 1fr }", ROW),
        styled("* { box-sizing: border-box } svg { width: 1cm }", SVG.format("<rect fill='red'/>")),
        SVG.format("<style>.s { fill: red }</style><rect class='s'/>"),
        SVG.format("<text font-family='serif' font-size='9' text-anchor='middle'>Label</text>"),
    ],
)
def test_auto_keeps_weasyprint(gathered, page):
    bundle = gathered(page)
    assert bundle.engine_reason == "the document has only what WeasyPrint draws as a browser does"
    assert (bundle.engine.name, bundle.warnings) == ("WeasyPrint", [])


@pytest.mark.parametrize(
    ("page", "reason"),
    [
        (MATH, "MathML, which WeasyPrint cannot draw"),
        ("<p>Name <input>", "form controls, which WeasyPrint may not draw as a browser does"),
        ("<progress></progress>", "gauges"),
        ("<ruby>漢<rt>kan</ruby>", "ruby"),
        ("<video></video>", "video"),
        ("<canvas></canvas>", "canvas"),
        ("<marquee>News</marquee>", "<marquee>"),
        ("<dialog>Closed</dialog>", "dialog"),
        ("<ol reversed><li>Last</ol>", "reversed"),
        ("<center><table><td>Middle</table></center>", "its parent aligns"),
        ("<table height=90><td>High</table>", "a table with a height"),
        ("<iframe srcdoc=Inside></iframe>", "frames"),
        ("<div><template shadowrootmode=open>Inside</template></div>", "shadow DOM"),
        ("<p dir=rtl>Right", "right-to-left"),
        ("<p>One <b>&#x5d0;</b>", "right-to-left"),
        ("<p>ขอบคุณ", "dictionary"),
        ("<details><summary>Hindi</summary><p>धन्यवाद</details>", "shaping"),
        (styled("html { writing-mode: vertical-rl }"), "vertical writing"),
        (styled("p { text-shadow: 0 0 2px red }"), "(text-shadow)"),
        (styled("p { invented-next-year: 1 }"), "(invented-next-year), which WeasyPrint may not"),
        ("<P STYLE='Width:fit-content'>Narrow", "width: fit-content"),
        (styled("p { font: 450 9pt A }"), "font: 450"),
        (styled("p { border-radius: calc(9% + 1px) }"), "calc()"),
        (styled("p { background: linear-gradient(red 0 50%, blue) }"), "two positions"),
        (styled("body { --c: color-mix(in srgb, red, blue) } p { color: var(--c) }"), "color-mix()"),
        (styled("p { --c: initial; color: var(--c, red) }"), "var(--c)"),
        (styled("p { font-family: var(--f, A, serif) }"), "var(--f)"),
        (styled("@media (min-width: 576px) { p { color: red } }"), "@media (min-width: 576px)"),
        (styled("@media (max-width: 767px) { p { display: none } }"), "@media (max-width: 767px)"),
        (styled("@page { size: A3 } @media (min-width: 900px) { p { color: red } }"), "900px"),
        (styled("@media (min-resolution: 1dppx) { p { color: red } }"), "min-resolution"),
        (styled("@supports (color: red) { p { color: red } }"), "@supports"),
        (styled("@scope (body) { p { color: red } }"), "@scope"),
        (styled("p, ::backdrop { color: red }"), "::backdrop"),
        (styled("p:defined { color: red }"), ":defined"),
        (styled("p::first-letter { color: red }"), "::first-letter"),
        (styled("@font-face { font-family: V; font-weight: 1 999 } p { font-family: V }"), "@font-face"),
        (styled("p { display: flex; flex-direction: column }"), "flex-direction: column"),
        (styled("body { display: flex }"), "around long content"),
        (styled(".row { display: grid }", ROW.replace("One", "word " * 50)), "around long content"),
        (styled(".row { display: flex; flex-wrap: wrap } * { box-sizing: border-box }", ROW), "wraps"),
        (styled(".row { display: flex; gap: 1em; float: right }", ROW), "as wide as its content"),
        (styled(".row { display: flex } .row * { min-width: 9em }", ROW), "a limit on an item"),
        (styled(".row { display: flex } .row * { position: absolute }", ROW), "positioned"),
        (styled(".row { display: grid } .row * { width: 9em }", ROW), "does not fill its cell"),
        (SVG.format("<foreignObject><p>Label</p></foreignObject>"), "HTML inside SVG"),
        (styled(".bar { fill: red }", SVG.format("<rect class='bar'/>")), "the page's CSS"),
        (styled("body { stroke: red }", SVG.format("<rect/>")), "the page's CSS"),
        (SVG.format("<rect fill='currentColor'/>"), "text colour"),
        (SVG.format("<rect style='fill: var(--c)'/>"), "var()"),
        (SVG.format("<text>Label</text>"), "the page's font"),
        (SVG.format("<rect id='r'/>") + SVG.format("<use href='#r'/>"), "another drawing"),
        (f'<img src="data:image/svg+xml,{quote(BLURRED)}">', "<fegaussianblur>"),
    ],
)
def test_auto_takes_chromium(gathered, page, reason):
    bundle = gathered(page)
    assert reason in bundle.engine_reason
    assert (bundle.engine.name, bundle.warnings) == ("Chromium", [])


@pytest.mark.parametrize(
    ("page", "engine"),
    [
        ("<img src=blurred.svg>", "Chromium"),
        (styled("p { background: url(blurred.svg) }"), "Chromium"),
        (styled(".absent { background: url(blurred.svg) }") + "<img src=plain.svg>", "WeasyPrint"),
        ("<link rel=stylesheet href=outer.css><p>Text", "Chromium"),
        ("<link rel=stylesheet href=outer.css media=screen><p>Text", "WeasyPrint"),
        ("<object data=page.html></object>", "Chromium"),
        ("<object data=plain.svg></object>", "WeasyPrint"),
        (f"<img src=scan.tif>{MATH}", "WeasyPrint"),
        (f"<img src=scan.tif hidden>{MATH}", "Chromium"),
    ],
)
def test_files_count_where_they_are_shown(gathered, site, page, engine):
    files = {
        "index.html": page,
        "blurred.svg": BLURRED,
        "plain.svg": SVG.format("<rect/>"),
        "outer.css": "@import 'inner.css';",
        "inner.css": "p { filter: blur(1px) }",
        "page.html": "<p>Inside",
        "scan.tif": png(format="TIFF"),
    }
    assert gathered(site(files)).engine.name == engine


def test_the_specs_css_and_page_count(gathered):
    wide = styled("@media (min-width: 900px) { p { color: red } }")
    assert gathered(wide, page={"orientation": "Landscape"}).engine.name == "Chromium"
    assert gathered(BODY, css="p { filter: blur(1px) }").engine.name == "Chromium"


@pytest.mark.parametrize(
    ("page", "kind"),
    [
        (FOOTNOTE, "footnotes"),
        (styled("@page { bleed: 3mm }"), "a bleed"),
        (styled("@page { marks: crop }"), "printer's marks"),
        (styled("p { color: device-cmyk(0 1 1 0) }"), "CMYK or profiled colours"),
    ],
)
def test_what_only_weasyprint_has_keeps_a_document_there(gathered, page, kind):
    bundle = gathered(page + MATH)
    assert bundle.engine_reason == f"the document has {kind}, which Chromium cannot draw"
    assert messages(bundle) == [f"MathML, which WeasyPrint cannot draw. Chromium can, but not {kind}"]
    chosen = gathered(page + MATH, engine="Chromium")
    assert messages(chosen) == [f"{kind}, which Chromium cannot draw: set engine to WeasyPrint"]


def test_a_page_that_is_shaped_by_its_number_is_kept_or_named(gathered):
    rule = "@page :nth(2) { margin: 5cm }"
    assert gathered(styled(rule, "<input>")).engine.name == "WeasyPrint"
    (warning,) = gathered(styled(rule, MATH)).warnings
    assert "@page :nth(2)" in warning.message
    assert gathered(styled("@page :nth(1) { margin: 5cm }", MATH)).warnings == []


def test_unused_print_rules_keep_nothing_on_weasyprint(gathered):
    bundle = gathered(styled(".note { float: footnote } @page { bleed: 0; marks: none }", MATH))
    assert (bundle.engine.name, bundle.warnings) == ("Chromium", [])


def test_an_old_break_keyword_outweighs_a_doubt_but_not_a_loss(gathered):
    page = styled("h1 { break-before: always }")
    assert gathered(f"{page}<input>").engine.name == "WeasyPrint"
    bundle = gathered(page + MATH)
    assert bundle.engine.name == "Chromium"
    assert "break-before: always" in messages(bundle)[0]


def test_a_chosen_engine_gives_one_warning_for_each_kind_that_it_loses(gathered, site):
    css = "p { filter: blur(1px); cursor: help; colour: red } b { text-shadow: 0 0 1px; filter: invert() }"
    body = f"{BODY}{MATH}{MATH}<input><iframe src=a.html></iframe><object data=b.html></object>"
    file = site({"index.html": styled(css, body), "a.html": "<p>A", "b.html": "<p>B"})
    bundle = gathered(file, engine="WeasyPrint")
    assert bundle.engine_reason == "spec.engine names it"
    assert messages(bundle) == [
        f"{kind}, which WeasyPrint cannot draw: set engine to Chromium"
        for kind in ("frames (a.html; b.html)", "MathML", "CSS (filter; text-shadow)")
    ]


def test_plain_documents_stay_on_weasyprint(gathered):
    features = STYLES.keys() - {"svg", "initials", "obstacles"}
    pages = [
        documents.manual(1, has_contents=True),
        tables.ledger(100),
        documents.japanese(1),
        documents.many_links(1),
        Author(1, features - {"footnotes"}).document().replace("<ol reversed>", "<ol>"),
    ]
    assert [gathered(page).engine.name for page in pages] == ["WeasyPrint"] * len(pages)


def test_choosing_leaves_the_tree_as_it_is(gathered):
    page = styled("li:nth-child(200) { filter: blur(1px) }", f"<ul>{'<li>Item' * 100}</ul>")
    assert "data-pb" not in gathered(page).tree.html


@pytest.mark.parametrize(("extra", "engine"), [("", "WeasyPrint"), ("<iframe src=f></iframe>", "Chromium")])
def test_assets_are_fetched_once_whichever_engine_wins(gathered, serve, extra, engine):
    page = f"<link rel=stylesheet href=a.css><img src=a.png>{extra}"
    routes = {"/": page, "/a.css": "p { color: red }", "/a.png": png(), "/f": "<p><img src=a.png>"}
    server = serve(routes)
    assert gathered(server).engine.name == engine
    assert [server.count(path) for path in routes] == [1, 1, 1, int(bool(extra))]
