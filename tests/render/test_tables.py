"""One long table: tests/render/test_generated.py has the short ones."""

import re

import pytest

from tests.support.pdf import ENGINES, convert, differences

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


def test_rows_of_one_height_are_rendered_in_parallel(engine, tmp_path):
    assert compare(ledger(lambda n: "barrel"[: 2 + n % 5]), engine, tmp_path).status["chunks"]["total"] >= 3


def test_a_prediction_that_fails_is_mended(engine, tmp_path):
    compare(ledger(lambda n: "salt<br>and<br>tar" if n == 260 else "salt"), engine, tmp_path)


def test_a_wide_row_that_no_guess_would_find_sets_the_columns(engine, tmp_path):
    # Its text is the shortest, and its markup is like that of the others.
    compare(
        ledger(lambda n: "<i class=big>iiiiiiii</i>" if n == 377 else f"<i>salt and tar {n}</i>"),
        engine,
        tmp_path,
    )


def test_a_header_and_a_caption_count_by_themselves(engine, tmp_path):
    style = """<style>caption { caption-side: bottom } thead tr { counter-reset: column }
        caption::after { counter-increment: table; content: " " counter(table) }
        thead tr:first-child th::before { counter-increment: column; content: counter(column) ". " }
    </style>"""
    pdf = compare(ledger(lambda n: "salt") + style, engine, tmp_path)
    assert "Ledger 1" in pdf.texts[-1] and "2. Goods" in pdf.texts[-2]
