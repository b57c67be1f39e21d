"""One long table: tests/render/test_generated.py has the short ones."""

import re

import pytest

from benchmarks import tables
from tests.support.pdf import ENGINES, alone, convert, differences

pytestmark = pytest.mark.parametrize("engine", ENGINES)

ROWS = 500
STYLE = """<!doctype html><style>@page { size: A6; margin: 10mm }
    table { font: 7pt serif; border-collapse: collapse }
    td { border: 1px solid; padding: 0 2px } tbody tr:nth-child(3n) { background: #ccc }
    .big { font-size: 6pt; letter-spacing: 9px }</style>"""
HEAD = "<caption>Ledger</caption><thead><tr><th rowspan=2>No.<th colspan=2>Goods<tr><th>Name<th>Sum</thead>"


def ledger(name_of):
    rows = "".join(f"<tr><td>r{n}<td>{name_of(n)}<td>{n * 37 % 1000}" for n in range(ROWS))
    return f"{STYLE}<table>{HEAD}<tbody>{rows}<tfoot><tr><td colspan=3>Total</table><p>After"


def compare(html, engine, folder):
    cut = convert(html, folder, "--engine", engine, chunking__pages=3)
    assert differences(convert(html, folder, "--engine", engine, chunking__enabled=False), cut) == {}
    assert re.findall(r"\br(\d+)\b", cut.text) == [str(n) for n in range(ROWS)]
    assert all("Goods" in text and "Name Sum" in text for text in cut.texts if re.search(r"\br\d", text))
    assert cut.text.count("Ledger") == 1
    assert cut.status["cuts"] >= 3
    return cut


def lost_chunks(pdf):
    """How many were rendered in vain, at least. Each of the others has one window or more."""
    return pdf.status["chunks"]["total"] - (pdf.status["cuts"] + 1)


def test_rows_of_one_height_are_rendered_in_parallel_and_once(engine, tmp_path):
    # The widest row's text is the shortest.
    html = ledger(lambda n: "<i class=big>iiiiiiii</i>" if n == 377 else f"<i>salt and tar {n}</i>")
    pdf = compare(html, engine, tmp_path)
    assert pdf.status["chunks"]["total"] >= 3
    assert lost_chunks(pdf) <= 0


def test_a_space_that_ends_no_line_counts_towards_the_narrowest_column(engine, tmp_path):
    html = ledger(lambda n: "salt !!! !!!" if n == 377 else "barrel of tar")
    style = "<style>table { width: 0 } tr { break-inside: avoid }</style>"
    assert lost_chunks(compare(html + style, engine, tmp_path)) <= 0


def test_uneven_rows_and_rowspans_are_rendered_in_parallel_and_once(engine, tmp_path):
    html = tables.ledger(800, seed=3, is_uneven=True)
    cut = convert(html, tmp_path, "--engine", engine, chunking__pages=4)
    assert differences(convert(html, tmp_path, "--engine", engine, chunking__enabled=False), cut) == {}
    assert cut.status["chunks"]["total"] >= 3
    assert lost_chunks(cut) <= 0


def test_a_prediction_that_fails_is_mended(engine, tmp_path):
    # Nothing that is measured tells that this cell is higher.
    style = "<style>i::after { content: attr(title); white-space: pre }</style>"
    html = ledger(lambda n: '<i title="\n\nx">salt</i>' if n == 260 else "<i>salt</i>")
    compare(html.replace("<table>", f"{style}<table>"), engine, tmp_path)


def test_a_wide_row_that_no_measure_finds_sets_the_columns(engine, tmp_path):
    # The ruler takes a cell's whole text to be in the style of its longest part.
    html = ledger(
        lambda n: "x<i class=big>i i i i i</i>" if n == 377 else f"salt and tar {n}<i class=big>i</i>"
    )
    assert lost_chunks(compare(html, engine, tmp_path)) > 0


def test_a_style_for_each_cell_is_drawn_as_by_the_engine_alone(engine, tmp_path):
    (source := tmp_path / "frame.html").write_text(tables.styled_frame(450, columns=3), encoding="utf-8")
    cut = convert(source, tmp_path, "--engine", engine, chunking__pages=3)
    assert differences(alone(source, engine), cut, navigation=False) == {}
    assert cut.status["chunks"]["total"] >= 2


def test_a_header_and_a_caption_count_by_themselves(engine, tmp_path):
    style = """<style>caption { caption-side: bottom } thead tr { counter-reset: column }
        caption::after { counter-increment: table; content: " " counter(table) }
        thead tr:first-child th::before { counter-increment: column; content: counter(column) ". " }
    </style>"""
    pdf = compare(ledger(lambda n: "salt") + style, engine, tmp_path)
    assert "Ledger 1" in pdf.texts[-1] and "2. Goods" in pdf.texts[-2]


def test_every_cell_that_is_linked_to_is_found_among_very_many(engine, tmp_path):
    count = 10_500 if engine == "chromium" else 2100
    rows = "".join(f"{'<tr>' * (n % 20 == 0)}<td id=c{n}>" for n in range(count))
    pdf = convert(f"<a href=#c2050>Go</a><table>{rows}</table>", tmp_path, "--engine", engine)
    assert len(pdf.destinations) > count
    assert [target for _, target in pdf.links[0]] == [pdf.destinations["c2050"]]
