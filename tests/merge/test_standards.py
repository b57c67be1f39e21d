import subprocess

import pytest
from PIL import Image
from pydantic import ValidationError
from pypdf import PdfWriter

from pagebinder.contract.spec.pdf import Pdf
from tests.merge.documents import page
from tests.support.pdf import ENGINES, convert

VARIANTS = ("PDF/A-2b", "PDF/A-3b", "PDF/UA-1")


@pytest.mark.parametrize("engine", ENGINES)
def test_verapdf_passes_a_cut_document_in_each_variant(engine, converted, verapdf, tmp_path):
    pdfs = {variant: converted(engine, variant) for variant in VARIANTS}
    spoiled = PdfWriter(clone_from=pdfs["PDF/A-2b"].path)
    del spoiled.root_object["/OutputIntents"]
    spoiled.write(tmp_path / "spoiled.pdf")

    verdicts = verapdf(tmp_path / "spoiled.pdf", *(pdf.path for pdf in pdfs.values()))

    assert verdicts[tmp_path / "spoiled.pdf"][1]
    for variant, pdf in pdfs.items():
        assert verdicts[pdf.path] == (variant, [])
        assert pdf.status["cuts"] >= 3
        assert "Contents" in pdf.texts[0]
        assert "row44" in pdf.text
        subprocess.run(["qpdf", "--check", pdf.path], check=True, capture_output=True)


@pytest.mark.parametrize(
    ("variant", "html", "cause"),
    [
        ("PDF/UA-1", page("<img src=chart.png>"), "chart.png has no alternative text"),
        ("PDF/UA-1", page("<svg><circle r=5 /></svg>"), "an <svg> has no alternative text"),
        ("PDF/UA-1", page('<img src=print.jpg alt=" ">'), "a picture on page 1 has no alternative text"),
        ("PDF/UA-1", page("<h1>Text</h1>", head=""), "pdf.metadata.title"),
        ("PDF/UA-1", page("Text", language=""), "pdf.metadata.language"),
        ("PDF/UA-1", page("<iframe srcdoc=Text></iframe>"), "what a frame shows"),
        ("PDF/A-2b", page("Text \U000f0001"), "U+F0001"),
        ("PDF/A-2b", page("<img src=print.jpg>"), "an image of 30 by 20 pixels is in CMYK"),
        ("PDF/A-3b", page("Text", "body { color: device-cmyk(1 0 0 0) }"), "a colour on page 1 is in CMYK"),
    ],
    ids=["image", "drawing", "blank-alt", "title", "language", "frame", "glyph", "cmyk-image", "cmyk-colour"],
)
def test_a_document_that_prevents_the_standard_fails_with_the_cause(variant, html, cause, tmp_path):
    engine = "Chromium" if "frame" in cause else "WeasyPrint"
    Image.new("CMYK", (30, 20)).save(tmp_path / "print.jpg")
    pdf = convert(html, tmp_path, engine=engine, pdf__variant=variant, fails=True)
    assert pdf.status["error"]["reason"] == "NotConformant"
    assert cause in pdf.status["error"]["message"]
    assert not pdf.path.exists()


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"variant": "PDF/A-2b", "encryption": {"secretRef": {"name": "a"}}}, "forbids encryption"),
        ({"variant": "PDF/A-3b", "encryption": {"secretRef": {"name": "a"}}}, "forbids encryption"),
        ({"variant": "PDF/A-2b", "attachments": [{"url": "a.csv"}]}, "set variant to PDF/A-3b"),
        ({"variant": "PDF/UA-1", "tagged": False}, "needs tags"),
    ],
)
def test_forbidden_combinations_are_refused(fields, message):
    with pytest.raises(ValidationError, match=message):
        Pdf.model_validate(fields)
