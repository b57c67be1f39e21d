"""Several inputs, `--spec`, standard output, and what a wrong value is told."""

import pytest

from pagebinder.cli.spec import build_spec
from pagebinder.contract.errors import ConversionError
from tests.books.books import page, targets, write
from tests.source.helpers import png
from tests.support.pdf import Pdf, convert, run_command


def spec_with(*assignments, **fields):
    options = {"engine": None, "toc": False, "page_numbers": False, "strict": False, "css": None}
    return build_spec({"source": {"html": ""}, **fields}, assignments, **options)


def test_several_inputs_read_only_their_own_folders(tmp_path):
    files = {
        "one/a #1.html": page("A", '<a href="../two/b.md">B</a><img src="../other/p.png">'),
        "two/b.md": "# B\n\n![](p.png)",
        "two/p.png": png(),
        "other/p.png": png(),
        "three/index.html": page("C"),
    }
    write(tmp_path, files)
    pdf = convert(tmp_path / "one/a #1.html", tmp_path, tmp_path / "two/b.md", tmp_path / "three")
    assert pdf.texts == ["A B", "B", "C"] and targets(pdf) == {0: [1]} and list(pdf.pictures) == [1]
    assert [reason for reason, _ in pdf.warnings] == ["AddressBlocked"]


def test_the_pdf_can_go_quietly_to_standard_output(tmp_path):
    spec = "source: {configMapRef: {name: x, key: b.html}}\npage: {orientation: landscape}"
    write(tmp_path, {"site/a.html": page("A"), "site/b.html": page("B"), "spec.yaml": spec})
    done = run_command("convert", "site", "--spec", "spec.yaml", "-o", "-", "--quiet", cwd=tmp_path)
    assert (done.returncode, done.stderr) == (0, b"") and not (tmp_path / "-").exists()
    pdf = Pdf(write(tmp_path, {"out.pdf": done.stdout}) / "out.pdf")
    assert pdf.texts == ["B"] and pdf.reader.pages[0].mediabox.width > 800
    failed = run_command("convert", "site", "-o", "-", "--quiet", cwd=tmp_path)
    assert (failed.returncode, failed.stdout) == (1, b"") and b"holds several documents" in failed.stderr
    assert run_command("convert", "site", "-o", "-", "--json", cwd=tmp_path).returncode == 2


def test_a_choice_may_be_in_any_case():
    spec = spec_with(
        "page.orientation=landscape",
        "failOn=[linkbroken]",
        "parts.0.numbering.style=none",
        "pdf.variant=pdf/a-2B",
    )
    assert (spec.page.orientation, spec.fail_on) == ("Landscape", ["LinkBroken"])
    assert (spec.parts[0].numbering.style, spec.pdf.variant) == ("None", "PDF/A-2b")


@pytest.mark.parametrize(
    ("assignment", "expected"),
    [
        ("page.orientaton=Portrait", "page.orientaton: is no field: did you mean orientation?"),
        ("pagenumbers=true", "pagenumbers: is no field: did you mean pageNumbers?"),
        ("parts.0.starton=Left", "parts.0.starton: is no field: did you mean startOn?"),
        ("toc.colour=red", "toc.colour: is no field: use depth, title"),
        ("page.orientation=sideways", "page.orientation: Input should be 'Portrait' or 'Landscape'"),
        (
            "page.size=A9",
            "page.size: must be A3 to A6, B4, B5, Letter, Legal, Ledger, or two lengths such as 150mm 200mm",
        ),
        ("page.margin=20", "page.margin: must be one to four lengths with units, such as 20mm or 1in 15mm"),
        ("timeout=5 min", "timeout: must be a duration such as 30s or 1h30m"),
        ("resources.limits.memory=2GB", "resources.limits.memory: must be a quantity such as 2, 500m or 2Gi"),
        ("toc=true", "toc: must be a mapping of fields, or {}"),
    ],
)
def test_a_wrong_value_or_field_is_told_what_is_right(assignment, expected):
    with pytest.raises(ConversionError) as raised:
        spec_with(assignment)
    assert raised.value.message == expected
