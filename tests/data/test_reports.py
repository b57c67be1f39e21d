"""One PDF from a template and its data, and what an invoice must be."""

import subprocess
from pathlib import Path

import facturx
import pytest
import segno
from pypdf import PdfReader

from tests.books.books import bind, error_of, page, parts, write
from tests.support.pdf import ENGINES, convert
from tests.support.server import Server

INVOICE = Path(__file__).parents[2] / "examples/kubernetes/invoice"


def test_the_source_and_its_parts_are_templates(tmp_path):
    files = {
        "index.html": '{% extends "layout/base.html" %}'
        "{% block main %}{{ data | length }} rows{% endblock %}",
        "layout/base.html": '<html lang="de"><h1>{% block main %}{% endblock %}</h1>',
        "rows.md": "{% for row in data %}\n"
        "- {{ row.id }}: {{ row.sum | money('EUR', locale='de') }}\n{% endfor %}",
        "rows.csv": "id;sum\r\n007;1234.5\r\n*8*;0\r\n",
    }
    pdf = bind(tmp_path, files, parts=parts({}, "rows.md"), data={"url": "rows.csv"})
    assert [text.replace("\xa0", " ") for text in pdf.texts] == ["2 rows", "• 007: 1.234,50 € • *8*: 0,00 €"]


def test_data_comes_with_its_own_headers_and_a_template_reads_only_its_own_files(tmp_path):
    secret = write(tmp_path / "secret", {"Authorization": "Bearer token"})
    write(
        tmp_path,
        {"site/a.html": "<p>{{ data.name }}{% include data.file %}", "site/b.html": "!", "out.html": "x"},
    )
    write(tmp_path, {"site/notes.txt": "private"})
    with Server({"/d.json": '{"name": "Ed", "file": "b.html"}', "/c.html": "remote"}) as server:
        flags = ("--allow-network", "127.0.0.1", "--secret", f"s={secret}")
        data = {"url": server.url("/d.json"), "headersSecretRef": {"name": "s"}}
        assert bind(tmp_path, tmp_path / "site/a.html", *flags, data=data).text == "Ed!"
        assert server.requests[0].headers["Authorization"] == "Bearer token"
        for file in ("../out.html", "notes.txt", server.url("/c.html")):
            error = error_of(
                tmp_path, tmp_path / "site/a.html", *flags, data={"values": {"name": "", "file": file}}
            )
            assert error == "TemplateError: a.html, line 1: what it includes is not among the source's files"
        assert not server.count("/c.html")


@pytest.mark.parametrize("engine", ENGINES)
def test_a_qr_code_has_its_modules(engine, tmp_path):
    style = "@page { size: 132px 132px; margin: 0 } body, svg { margin: 0; display: block }"
    files = {"index.html": f"<style>{style}</style>" + "{{ data | qr('132px') }}"}
    pdf = bind(tmp_path, files, "--engine", engine, data={"values": "https://example.com/ž"})
    image, code = (
        next(pdf.images(96)).convert("L"),
        segno.make_qr("https://example.com/ž", "M", boost_error=False, encoding="utf-8"),
    )
    seen = [[image.getpixel((18 + 4 * x, 18 + 4 * y)) < 128 for x in range(25)] for y in range(25)]
    assert seen == [[*map(bool, row)] for row in code.matrix]


def test_an_invoice_is_archival_accessible_and_electronic(tmp_path, verapdf):
    spec = ("--spec", INVOICE / "conversion.yaml")
    made = [convert(INVOICE, tmp_path, *spec, "--engine", engine) for engine in ENGINES]
    made.append(convert(INVOICE, tmp_path, *spec, pdf__variant="PDF/A-2a+PDF/UA-1", pdf__facturX="null"))
    paths = [pdf.path for pdf in made]
    assert [*verapdf(*paths, flavour="ua1").values()] == [("PDF/UA-1", [])] * 3
    assert [*verapdf(*paths[:2], flavour="3a").values()] == [("PDF/A-3a", [])] * 2
    assert [*verapdf(paths[2], flavour="2a").values()] == [("PDF/A-2a", [])]
    name, xml = facturx.get_xml_from_pdf(paths[0].read_bytes(), check_xsd=True)
    assert (
        name == "factur-x.xml"
        and b"Bakery &amp; Caf" in xml
        and b">421.32<" in xml
        and "421.32" in made[0].text
    )
    root = made[0].reader.root_object
    assert root["/AF"][0]["/AFRelationship"] == "/Data"
    assert b"<fx:ConformanceLevel>MINIMUM<" in root["/Metadata"].get_data()


@pytest.mark.parametrize(
    ("guideline", "expected"),
    [
        ("urn:cen.eu:en16931:2017", "EN 16931"),
        ("urn:cen.eu:en16931:2017#compliant#urn:factur-x.eu:1p0:basic", "BASIC"),
        ("urn:cen.eu:en16931:2017#conformant#urn:factur-x.eu:1p0:extended", "EXTENDED"),
        ("other", None),
    ],
)
def test_the_profile_is_read_from_the_xml(guideline, expected, tmp_path):
    files = {file.name: file.read_bytes() for file in INVOICE.iterdir()}
    files["invoice.xml"] = files["invoice.xml"].replace(b"urn:factur-x.eu:1p0:minimum", guideline.encode())
    pdf = bind(
        tmp_path,
        files,
        data={"url": "invoice.yaml"},
        pdf={"facturX": {"url": "invoice.xml"}},
        fails=not expected,
    )
    if not expected:
        assert "names no known profile" in pdf.status["error"]["message"]
        return
    xmp = pdf.reader.root_object["/Metadata"].get_data().decode()
    assert f"Level>{expected}<" in xmp and "<pdfaid:part>3<" in xmp
    assert pdf.reader.root_object["/AF"][0]["/AFRelationship"] == "/Alternative"


def test_permissions_hold_for_those_with_the_users_password(tmp_path):
    env = {"PAGEBINDER_USER_PASSWORD": "open"}
    pdf = convert(page("A"), tmp_path, "--encrypt", env=env, pdf__encryption__permissions="[print, annotate]")
    info = subprocess.check_output(["pdfinfo", "-upw", "open", pdf.path], text=True)
    assert "print:yes copy:no change:no addNotes:yes" in info
    assert PdfReader(pdf.path).decrypt("open").name == "USER_PASSWORD"
