"""The central promise, on generated documents: cut small, they equal one render."""

import os
from itertools import product

import pytest

from tests.support.generated import LAYOUTS, Author, features_for
from tests.support.pdf import ENGINES, alone, convert, differences

# For a longer search: PAGEBINDER_TEST_SEEDS=0:500
SEEDS = range(*map(int, os.environ.get("PAGEBINDER_TEST_SEEDS", "0:8").split(":")))
KEPT = [
    pytest.param("chromium", 3251, id="a fixed element that spills onto a blank page"),
    pytest.param("chromium", 2203, id="a page that keeps the size of what overflows into it"),
    pytest.param("weasyprint", 2021, id="a cut between rows inside a page group"),
    pytest.param("weasyprint", 2042, id="a footnote that waits for two pages"),
    pytest.param("chromium", 2136, id="shrunk, on pages of two widths"),
    pytest.param("chromium", 4037, id="a reference whose own width moves its target"),
    pytest.param("chromium", 4127, id="positioned on the cut page from beyond the window"),
    pytest.param("chromium", 4145, id="a last page with only generated text, over a backdrop"),
]
CUT_LAYOUTS = {"weasyprint": ["float"], "chromium": LAYOUTS}
# What can hold all of a document together: each is in docs/cutting.md.
HOLDING = {
    "weasyprint": ["changes its size or its neighbours"],
    "chromium": [
        "positioned from another page",
        "pages differ in width",
        "one of many flex items",
        "has a fixed height",
    ],
}
# What an engine alone lacks or gets wrong, by docs/cutting.md.
MENDED = {
    "weasyprint": {"references", "targets", "numbered", "wrapper"},
    "chromium": {
        *("references", "targets", "numbered", "strings", "running", "tabs", "footnotes"),
        *("leaders", "hyphens", "recto", "front", "restarts"),
    },
}


@pytest.mark.parametrize(("engine", "seed"), [*product(ENGINES, SEEDS), *KEPT])
def test_a_cut_document_equals_the_uncut_one(engine, seed, tmp_path):
    html = Author(seed, features_for(seed, CUT_LAYOUTS[engine])).document()
    whole = convert(html, tmp_path, "--engine", engine, "--jobs", 1, chunking__enabled=False)
    cut = convert(html, tmp_path, "--engine", engine, "--jobs", 1, chunking__pages=2 + seed % 2)
    assert differences(whole, cut) == {}
    assert whole.status["cuts"] == 0
    is_held = any(cause in note for note in cut.status["notes"] for cause in HOLDING[engine])
    assert is_held or cut.status["cuts"] >= len(whole.words) // 16


@pytest.mark.parametrize(("engine", "seed"), [*product(ENGINES, SEEDS[: len(SEEDS) // 3])])
def test_a_cut_document_equals_what_the_engine_makes_alone(engine, seed, tmp_path):
    features = set(features_for(seed, CUT_LAYOUTS[engine])) - MENDED[engine]
    if features & {"running", "tabs"}:
        # WeasyPrint lays their pages out again, and then misplaces what ran over into them.
        features -= {"floats", "float", "footnotes"}
    source = tmp_path / "document.html"
    source.write_text(Author(seed, features).document(), encoding="utf-8")
    peer = alone(source, engine)
    cut = convert(source, tmp_path, "--engine", engine, "--jobs", 1, chunking__pages=3, page__overflow="Clip")
    assert differences(peer, cut, navigation=False) == {}
    if engine == "weasyprint":
        assert [entry[:3] for entry in cut.outline] == [entry[:3] for entry in peer.outline]
    assert cut.status["cuts"] or cut.status["notes"]
