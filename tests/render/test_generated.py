"""The central promise, on generated documents: cut small, they equal one render."""

import os
import subprocess
import sys
from itertools import product

import pytest

from tests.support.generated import LAYOUTS, Author, features_for
from tests.support.pdf import ENGINES, Pdf, convert, differences

# For a longer search: PAGEBINDER_TEST_SEEDS=0:500
SEEDS = range(*map(int, os.environ.get("PAGEBINDER_TEST_SEEDS", "0:8").split(":")))
# A footnote that runs over under a running page count, and a table's header on pages of two widths.
KEPT = [("weasyprint", 112), ("chromium", 100)]
CUT_LAYOUTS = {"weasyprint": ["float"], "chromium": LAYOUTS}
# What can hold all of a document together: a misplaced element, and a float that outlasts the flow.
HOLDING = {
    "weasyprint": ["changes its width or its neighbours"],
    "chromium": ["positioned from another page"],
}


@pytest.mark.parametrize(("engine", "seed"), [*product(ENGINES, SEEDS), *KEPT])
def test_a_cut_document_equals_the_uncut_one(engine, seed, tmp_path):
    html = Author(seed, features_for(seed, CUT_LAYOUTS[engine])).document()
    whole = convert(html, tmp_path, "--engine", engine, "--jobs", 1, chunking__enabled=False)
    cut = convert(html, tmp_path, "--engine", engine, "--jobs", 1, chunking__pages=2 + seed % 2)
    assert differences(whole, cut) == {}
    assert whole.status["cuts"] == 0
    is_held = any(cause in note for note in cut.status["notes"] for cause in HOLDING[engine])
    assert is_held or cut.status["cuts"] >= len(whole.words) // 8


@pytest.mark.parametrize("seed", SEEDS[:4])
def test_a_cut_document_equals_what_weasyprint_makes_alone(seed, tmp_path):
    # WeasyPrint's own page references and fixed numbers can be wrong, and it drops what overflows a wrapper.
    features = set(features_for(seed)) - {"references", "targets", "numbered", "wrapper"}
    if "running" in features:
        # Under a running page count, it puts the rest of a broken float on the wrong page.
        features.discard("floats")
    source = tmp_path / "document.html"
    source.write_text(Author(seed, features).document(), encoding="utf-8")
    subprocess.run(
        [sys.executable, "-m", "weasyprint", "-q", "-p", source, tmp_path / "peer.pdf"], check=True
    )
    peer, cut = (
        Pdf(tmp_path / "peer.pdf"),
        convert(source, tmp_path, "--engine", "weasyprint", chunking__pages=3),
    )
    assert differences(peer, cut, navigation=False) == {}
    assert [entry[:3] for entry in cut.outline] == [entry[:3] for entry in peer.outline]
    assert cut.status["cuts"] > 0
