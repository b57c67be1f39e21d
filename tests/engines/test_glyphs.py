"""Letters that no font has are one warning for each script."""

import pytest

from pagebinder.contract.errors import Problem, Reason
from pagebinder.engines.glyphs import glyph_missing, one_for_each_script
from tests.support.pdf import ENGINES, convert


@pytest.mark.parametrize(
    ("letters", "expected"),
    [
        ("ก", ["ก (U+0E01)"]),
        ("ขกก", ["2 characters of Thai, such as ก (U+0E01)"]),
        ("กकข", ["2 characters of Thai, such as ก (U+0E01)", "क (U+0915)"]),
        ("\uf001\uf002☃", ["2 characters of Private Use Area, such as (U+F001)", "☃ (U+2603)"]),
    ],
)
def test_letters_are_joined_by_script(letters, expected):
    joined = one_for_each_script([glyph_missing(letter) for letter in letters])
    assert [warning.message.removeprefix("no font has ").split(":")[0] for warning in joined] == expected


def test_other_warnings_stay():
    warnings = [Problem(Reason.GLYPH_MISSING, "line 1 has bytes"), Problem(Reason.LINK_BROKEN, "U+0E01")]
    assert one_for_each_script(warnings) == warnings


@pytest.mark.parametrize("engine", ENGINES)
def test_a_missing_script_is_one_warning_in_a_cut_document(engine, tmp_path):
    chakma = "".join(f"<p style='break-before: page'>a {chr(0x11103 + number)}" for number in range(6))
    pdf = convert(chakma, tmp_path, "--engine", engine, "--set", "chunking.pages=2")
    ((reason, message),) = pdf.warnings
    assert reason == "GlyphMissing"
    assert "6 characters of Chakma" in message
    assert pdf.status["warningCount"] == 1
