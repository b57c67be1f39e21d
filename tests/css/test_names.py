"""Rules by the ids and classes that they name."""

from random import Random

import pytest
from selectolax.lexbor import LexborHTMLParser

from pagebinder import css
from pagebinder.css.element_index import ElementIndex
from pagebinder.css.names import head_of, shaping_names

MARKUP = '<table id="T"><tr><td id="a" class="x Y">'


@pytest.mark.parametrize(
    ("sheet", "kept"),
    [
        ("#a,#b{top:0}#c{top:1}", "#a{top:0;}"),
        (".y{top:0}p{top:1}.x{top:2}", ".y{top:0;}p{top:1;}.x{top:2;}"),
        ("#T .x{top:0}#T .z{top:1}#T>td.w::before{top:2}", "#T .x{top:0;}"),
        ("@layer one{.z{top:0}}@media print{.x{top:1}}", "@layer one{}@media print{.x{top:1;}}"),
        # The engine must go on dropping the whole rule for one selector that it does not know.
        (".x,.z:unknown{top:0}", ".x,.z:unknown{top:0;}"),
        (".x,#1{top:0}", ".x,#1{top:0;}"),
        (":not(.z){top:0}", ":not(.z){top:0;}"),
        ('.x{content:"</style>"}', '.x{content:"<\\/style>";}'),
    ],
)
def test_a_window_gets_only_the_rules_that_it_can_use(sheet, kept):
    assert head_of([css.parse_sheet(sheet)]).within(MARKUP).html() == f"<style>{kept}</style>"


def test_names_are_numbered_by_how_they_change_a_size():
    numbers = shaping_names(
        [css.parse_sheet("#a{color:red;width:1px}#b{width:1px}.c{width:2px}.d{color:red}")]
    )
    assert numbers.keys() == {"#a", "#b", ".c"}
    assert numbers["#a"] == numbers["#b"] != numbers[".c"]


@pytest.mark.parametrize("doctype", ["", "<!doctype html>"])
def test_the_index_finds_what_a_search_finds(doctype):
    random = Random(1)
    rows = (
        f"<tr id=r{n} class={random.choice('abcA')}><td class='c{n % 300} b' title='.c1 #r2'><b id=b{n}></b>"
        for n in range(600)
    )
    tree = LexborHTMLParser(f"{doctype}<table id=T>{''.join(rows)}</table><p class=c7>")
    parts = ["#T", "#t", "#r7", "#b7", "#no", ".c7", ".C7", ".a", ".A", "td", "td.b", "*", "#r7.a", "p"]
    parts += [":not(.no)", ":is(#r8,.c9)", '[title~=".c1"]', "td:not(#b7)", "tr:has(#b7)"]
    index, matched = ElementIndex(tree), 0
    for _ in range(1500):
        first, *rest = random.choices(parts, k=random.randint(1, 3))
        selector = first + "".join(random.choice([" ", " ", ">", " + "]) + part for part in rest)
        expected = [node.mem_id for node in tree.css(selector)]
        assert [node.mem_id for node in index.search(selector)] == expected, selector
        matched += bool(expected)
    assert matched > 300
