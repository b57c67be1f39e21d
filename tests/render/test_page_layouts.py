"""What sites are made of is cut, and equals one render: main columns, long listings and body backgrounds."""

import pytest

from tests.support.generated import BASE, Author
from tests.support.pdf import ENGINES, convert, differences

START = f"<!doctype html><style>{BASE} nav {{ background: #cfc }} main {{ border: 1px solid }}</style>"
_author = Author(1, [])
TEXT = "".join(_author.heading(2) + _author.prose(6) for _ in range(10))
LINES = [f"line {n} " + "word " * (n % 7) ** 2 for n in range(150)]
# Some start with a word that is longer than a line.
LISTING = "\n".join("x" * 70 * (n % 9 == 0) + line for n, line in enumerate(LINES))
MARKED_UP = "".join(f"<b>def</b> f{n}()\n" if n % 7 else f"<i># {n}\n# more\n</i>" for n in range(220))


def links(count):
    return "".join(f"<div><a href=#h{n % 9 + 1}>link {n}</a></div>" for n in range(count))


FLOATS = f"""<style>#page {{ float: left; width: 100% }} main {{ margin-left: 60px }}
    nav {{ float: left; width: 60px; margin-left: -100% }} footer {{ clear: both }}</style>
    <div><div id=page><main>{TEXT}</main></div><nav>{links(9)}</nav></div><footer>The end</footer>"""
CASES = {
    "flex, with three pages of links after the column": f"""<header>Top</header><div style="display: flex">
        <main style="flex: 1">{TEXT}</main><nav style="flex: 0 0 60px">{links(70)}</nav></div><p>The end""",
    "grid": f"""<body style="display: grid; grid-template: auto 1fr auto / 50px 1fr">
        <header style="grid-column: span 2">Top</header><nav>{links(9)}</nav><main>{TEXT}</main><p>End""",
    "flex items one below the other": f"<body style='display: flex; flex-direction: column'>{TEXT}",
    "floats": FLOATS,
    "a positioned wrapper": f"<main style='position: absolute; width: 90%; height: 100%'>{TEXT}</main>",
    "a gradient": f"<body style='background: linear-gradient(yellow, cyan)'>{TEXT}",
    "tiles on a body with a canvas around it": f"""<html style="background: #ccc; padding: 9px">
        <body style="background: radial-gradient(white, cyan) 0 0 / 50px 70px">{TEXT}""",
    "a listing": f"<pre style='background: #eee; border: 1px solid'>{LISTING}</pre><p>The end",
    "a listing at the end of a gradient": f"""<body style="background: linear-gradient(yellow, cyan)">
        <pre style="background: #eee">{LISTING}\n</pre>""",
    "highlighted code": f"<pre><code style='padding: 2px; background: #fee'>{MARKED_UP}</code></pre>",
    "lines with br": f"<p>{'<br> '.join(LINES)}</p>",
}
ON_WEASYPRINT = ("floats", "a listing", "highlighted code", "lines with br")


def cut_and_whole(html, engine, folder, *flags):
    ways = ({"chunking__pages": 2}, {"chunking__enabled": False})
    return [convert(START + html, folder, "--engine", engine, "--jobs", 1, *flags, **way) for way in ways]


@pytest.mark.parametrize(
    ("engine", "case"),
    [*(("chromium", case) for case in CASES), *(("weasyprint", case) for case in ON_WEASYPRINT)],
)
def test_it_is_cut_and_equals_one_render(engine, case, tmp_path):
    cut, whole = cut_and_whole(CASES[case], engine, tmp_path, "--strict")
    assert differences(whole, cut) == {}
    assert cut.status["cuts"] >= 2


UNSTEADY = {
    "as wide as its widest content": f"""<div style="display: flex"><nav style="flex: 1">Links</nav>
        <main style="flex: none"><div style="width: 150px">{TEXT}</div><p style="width: 220px">Wide</main>""",
    "beside something halfway down": f"""<div style="display: flex; align-items: center">
        <nav style="flex: none">Links</nav><main style="flex: 1">{TEXT}</main></div>""",
    "overflowing into what follows": f"""<div style="display: grid; grid-template-rows: 300px auto">
        <main>{TEXT}</main></div><p>Overlapped""",
}


@pytest.mark.parametrize("case", UNSTEADY)
def test_a_column_that_a_cut_would_change_stays_whole(case, tmp_path):
    cut, whole = cut_and_whole(UNSTEADY[case], "chromium", tmp_path)
    assert differences(whole, cut) == {}
    assert cut.status["cuts"] == 0
    assert ["<main> changes its size" in note for note in cut.status["notes"]] == [True]


@pytest.mark.parametrize("engine", ENGINES)
def test_what_fitting_scales_for_one_late_element_loses_its_cuts_at_once(engine, tmp_path):
    beyond = "<p style='position: relative; left: 400px; width: 80px'>Beyond the paper</p>"
    cut, whole = cut_and_whole(f"{TEXT}<section>{TEXT * 2}{beyond}</section>", engine, tmp_path)
    assert differences(whole, cut) == {}
    assert "Beyond" in cut.text
    assert cut.status["cuts"] >= 2 and cut.status["chunks"]["total"] <= 3
    assert ["<section> changes its size" in note for note in cut.status["notes"]] == [True]
