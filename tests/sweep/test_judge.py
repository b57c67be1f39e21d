"""The judge's two readers, on pages and PDFs whose words are known."""

from contextlib import closing

import pytest
from weasyprint import HTML

from benchmarks.sweep.browser import Recorder, load
from benchmarks.sweep.corpus import mend_links
from benchmarks.sweep.printed import printed_words
from benchmarks.sweep.shown import expected_words
from benchmarks.sweep.words import Expected, compare

BOX = "width: 100px; height: 20px; white-space: nowrap"
FAR = "margin: 0 0 0 900px"
# Markup, and its words that a browser shows.
SHOWN = [
    ("<p>pl<b>ain</b></p>", "plain"),
    (
        "<style>.a::before { content: 'step ' counter(n); counter-increment: n 7 }</style><p class=a>",
        "step 7",
    ),
    ("<style>.b::first-letter { color: red }</style><p class=b>initial</p>", "initial"),
    ("<div><template shadowrootmode=open>shadow</template></div>", "shadow"),
    ("<iframe srcdoc='<p style=margin-top:900px>framed'></iframe>", "framed"),
    ("<p><script>document.write('scr' + 'ipted')</script></p>", "scripted"),
    (f"<div style='{BOX}; overflow: auto'><p style='{FAR}'>scrolled</p></div>", "scrolled"),
    (f"<p style='{FAR}'>wide</p>", "wide"),
    ("<details><summary>question</summary>answer</details>", "question"),
    ("<style>@media print { .c { display: none } }</style><p class=c>screen</p>", ""),
    ("<p style='visibility: hidden'>invisible</p><p style='opacity: 0'>clear</p>", ""),
    ("<p style='position: absolute; clip: rect(0 0 0 0)'>reader</p>", ""),
    ("<p style='position: absolute; left: -999px'>offside</p>", ""),
    ("<p style='position: fixed; top: 0; left: 100%'>drawer</p>", ""),
    ("<div style='height: 0; overflow: hidden'>collapsed</div>", ""),
    (f"<p style='{BOX}; overflow: hidden; text-overflow: ellipsis'>much too long for its box</p>", ""),
    ("<input value=typed><input type=password value=secret>", "typed"),
    ("<input type=submit value=send><input type=reset value=undo style='font-size: 0'>", "send"),
    ("<select><option>first<option selected>chosen</select>", "chosen"),
]


def test_words_that_the_browser_shows(tmp_path):
    path = tmp_path / "page.html"
    path.write_text("<!doctype html>" + "".join(f"<div>{markup}</div>" for markup, _ in SHOWN))
    with closing(Recorder(tmp_path, tmp_path / "cache")) as recorder:
        expected = expected_words(load(recorder.record(path)))
    assert sorted(expected.shown) == sorted(" ".join(words for _, words in SHOWN).split())
    assert "answer" in expected.allowed and "secret" not in expected.allowed


@pytest.mark.parametrize(
    ("css", "lost", "extra"),
    [
        ("", [], []),
        ("p { width: 30px; overflow-wrap: anywhere; text-transform: uppercase }", [], []),
        ("p { font-size: 4pt; color: #999 }", [], []),
        ("p { color: white; background: navy }", [], []),
        ("p { margin-left: 900px }", ["grandtotal"], []),
        ("p { margin-left: 680px }", ["grandtotal"], []),
        ("p { width: 20px; overflow: hidden }", ["grandtotal"], []),
        ("p { height: 1px; overflow: hidden }", ["grandtotal"], []),
        ("p::after { content: ''; position: absolute; inset: 0; background: navy }", ["grandtotal"], []),
        ("p { color: black; background: #212529 }", ["grandtotal"], []),
        ("p { font-size: 1pt }", ["grandtotal"], []),
        ("p::after { content: ' probe' }", [], ["probe"]),
    ],
)
def test_words_that_a_pdf_loses_or_adds(tmp_path, css, lost, extra):
    html = f"<style>p {{ position: relative }} {css}</style><h1>Invoice</h1><p>grandtotal</p>"
    HTML(string=html).write_pdf(tmp_path / "page.pdf")
    comparison = compare(Expected(["invoice", "grandtotal"], []), printed_words(tmp_path / "page.pdf"))
    assert (comparison.lost, comparison.extra) == (lost, extra)


def test_absolute_links_lead_into_the_root(tmp_path):
    (tmp_path / "doc").mkdir()
    (tmp_path / "theme.css").write_text("theme")
    (tmp_path / "doc/link.css").symlink_to("/theme.css")
    mend_links(tmp_path)
    assert (tmp_path / "doc/link.css").read_text() == "theme"
