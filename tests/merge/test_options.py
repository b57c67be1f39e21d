import hashlib
import subprocess

import pytest
from PIL import ImageChops
from pypdf import PdfReader

from tests.merge.documents import page, report
from tests.support.pdf import ENGINES, convert, run_command
from tests.support.server import Server


def info(path, *flags):
    lines = subprocess.run(["pdfinfo", *flags, path], capture_output=True, text=True, check=True).stdout
    return {name: value.strip() for name, _, value in (line.partition(":") for line in lines.splitlines())}


@pytest.mark.parametrize("engine", ENGINES)
def test_metadata_comes_from_the_document(engine, converted):
    pdf = converted(engine, "PDF/A-2b")
    expected = {
        "Title": "Report & résumé",
        "Author": "A. <Writer>",
        "Subject": "What happened",
        "Keywords": "one, two",
    }
    assert expected.items() <= info(pdf.path).items()
    assert pdf.reader.xmp_metadata.dc_creator == ["A. <Writer>"]
    assert pdf.reader.root_object["/Lang"] == "en"


def test_metadata_in_the_spec_wins(tmp_path):
    html = page("Text", head="<title>Old</title><meta name=author content=Old>")
    given = r"{title: 'Příručka (a\b', author: ACME, subject: HR, keywords: [a, b], language: cs}"
    pdf = convert(html, tmp_path, pdf__metadata=given, header__left="{title}")
    expected = {
        "Title": r"Příručka (a\b",
        "Author": "ACME",
        "Subject": "HR",
        "Keywords": "a, b",
        "Tagged": "no",
    }
    assert expected.items() <= info(pdf.path).items()
    assert pdf.reader.root_object["/Lang"] == "cs"
    assert "Příručka" in pdf.text


@pytest.mark.parametrize("engine", ENGINES)
def test_the_same_input_gives_the_same_bytes(engine, converted):
    first, second = converted(engine, "PDF/A-3b"), converted(engine, "PDF/A-3b", "--jobs", "1")
    assert first.path != second.path
    assert first.path.read_bytes() == second.path.read_bytes()
    assert first.status["result"]["sha256"] == hashlib.sha256(first.path.read_bytes()).hexdigest()


@pytest.mark.parametrize("engine", ENGINES)
def test_the_watermark_is_text_centred_on_pages_of_any_size(engine, tmp_path):
    html = page("<p>&nbsp;<p style='page: wide'>&nbsp;", "@page wide { size: 300mm 100mm }")
    pdf = convert(html, tmp_path, "--engine", engine, pdf__watermark__text="<b>Návrh</b> 案")
    for sheet, image in zip(pdf.reader.pages, pdf.images(), strict=True):
        assert "<b>Návrh</b>案" in "".join(sheet.extract_text().split())
        left, top, right, bottom = ImageChops.invert(image).getbbox()
        assert (left + right) / 2 == pytest.approx(image.width / 2, rel=0.1)
        assert (top + bottom) / 2 == pytest.approx(image.height / 2, rel=0.1)
        assert 0.5 * image.width < right - left < 0.9 * image.width
        assert image.convert("L").getextrema()[0] > 200


@pytest.mark.parametrize("engine", ENGINES)
def test_attachments_are_embedded(engine, converted):
    assert dict(converted(engine, "PDF/A-3b").reader.attachments) == {"data.csv": [b"a,b\n1,2\n"]}


def test_attachments_pass_the_guard(tmp_path):
    (tmp_path / "private.txt").write_text("private")
    (tmp_path / "site").mkdir()
    with Server({"/a.xml": b"<a/>"}) as site:
        remote = f"[{{url: '{site.origin}/a.xml', name: účet.xml}}]"
        refused = convert("<p>Text", tmp_path, pdf__attachments=remote, fails=True)
        assert refused.status["error"]["reason"] == "AddressBlocked"
        assert not site.requests
        allowed = convert("<p>Text", tmp_path, "--allow-network", "127.0.0.1/32", pdf__attachments=remote)
    assert dict(allowed.reader.attachments) == {"účet.xml": [b"<a/>"]}
    outside = convert("<p>Text", tmp_path / "site", pdf__attachments="[{url: ../private.txt}]", fails=True)
    assert "pdf.attachments[0]" in outside.status["error"]["message"]


@pytest.mark.parametrize("engine", ENGINES)
def test_encryption_hides_everything_and_keeps_no_cache(engine, tmp_path):
    secret, cache, output = tmp_path / "secret", tmp_path / "cache", tmp_path / "out.pdf"
    secret.mkdir()
    (secret / "userPassword").write_text("heslo č\n")
    (secret / "ownerPassword").write_text("owner")
    fields = ("chunking.pages=4", "pdf.encryption.secretRef.name=keys", "pdf.attachments=[{url: data.csv}]")
    flags = [part for field in fields for part in ("--set", field)]
    flags += ["--engine", engine, "--page-numbers", "--cache", cache, "--secret", f"keys={secret}"]
    assert run_command("convert", report(tmp_path), "-o", output, *flags).returncode == 0

    assert not list(cache.glob("*"))
    assert not [
        text for text in (b"Writer", b"data.csv", b"a,b\n", b"example.com") if text in output.read_bytes()
    ]
    assert subprocess.run(["pdfinfo", output], capture_output=True).returncode
    checked = subprocess.run(
        ["qpdf", "--check", "--password=heslo č", output], capture_output=True, check=True
    )
    assert b"stream encryption method: AESv3" in checked.stdout
    assert info(output, "-opw", "owner")["Author"] == "A. <Writer>"
    reader = PdfReader(output, password="heslo č")
    assert "row44" in reader.pages[-1].extract_text()
    assert dict(reader.attachments) == {"data.csv": [b"a,b\n1,2\n"]}


def test_the_password_may_come_from_the_environment(tmp_path):
    pdf = convert("<p>Text", tmp_path, "--encrypt", env={"PAGEBINDER_USER_PASSWORD": "open"})
    assert "algorithm:AES-256" in info(pdf.path, "-upw", "open")["Encrypted"]
    missing = convert("<p>Text", tmp_path, "--encrypt", env={"PAGEBINDER_USER_PASSWORD": ""}, fails=True)
    assert "PAGEBINDER_USER_PASSWORD" in missing.status["error"]["message"]
