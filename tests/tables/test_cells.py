"""Reading rows from their HTML."""

import pytest

from pagebinder.tables.cells import kinds_in, read_patterns

SHAPING = {"#bold": 1, ".wide": 2}


def kinds(*blocks):
    found = kinds_in(read_patterns(blocks, SHAPING))
    return sorted((kind.columns[0], sorted(kind.texts)) for kind in found)


@pytest.mark.parametrize(
    ("attributes", "is_alike"),
    [
        (' id="plain" class="row7 data" title="Seven"', True),
        (' style="color: red; background: url(a.png)"', True),
        (' id="bold"', False),
        (' class="row7 WIDE"', False),
        (' style="color: red; font-weight: bold"', False),
        (' nowrap=""', False),
    ],
)
def test_cells_are_of_one_kind_unless_something_may_change_their_size(attributes, is_alike):
    found = kinds("<tr><td>a</td></tr>", f"<tr><td{attributes}>b</td></tr>")
    assert found == ([(0, ["a", "b"])] if is_alike else [(0, ["a"]), (0, ["b"])])


@pytest.mark.parametrize(
    ("block", "expected"),
    [
        ("<tr>\n<td> a &amp; b\n</td><td></td></tr>", [(0, ["a & b"]), (1, [])]),
        ("<tr><td><b>a</b> b<br>c</td></tr>", [(0, ["a b", "c"])]),
        ('<tr><td colspan="2">a</td><th>b</th></tr>', [(0, ["a"]), (2, ["b"])]),
        ('<tr><td rowspan="2">a</td><td>b</td></tr><tr><td>c</td></tr>', [(0, ["a"]), (1, ["b", "c"])]),
        (
            "<tr><td><table><tbody><tr><td>a</td></tr></tbody></table></td><td>b</td></tr>",
            [(0, ["a"]), (1, ["b"])],
        ),
    ],
)
def test_texts_are_sorted_into_their_columns(block, expected):
    assert kinds(block) == expected
